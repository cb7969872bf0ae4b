"""Asking before a file is replaced, where that would lose more than a file dialog warned of."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.support.errors import GainwoodError
from core.support.progress import Progress
from gui.controls import questions
from gui.document.document import Document

Then = Callable[[], object]


def write_unless_it_loses(
    document: Document,
    parent: QWidget,
    job: str,
    path: Path,
    write: Then,
    choose_another: Then,
    may_be_source: bool = False,
) -> None:
    """Look into the file at `path`, in turn with the jobs of that key, and then write or ask."""
    known = document.reading

    def look(progress: Progress) -> str | None:
        from core.files.reading import read_table
        from core.files.writing import what_overwriting_loses

        reading = known
        if reading is None and may_be_source:  # it may be the file that a project was read from
            with suppress(GainwoodError):
                reading = read_table(path, progress=progress)
        return what_overwriting_loses(path, progress, reading=reading)

    def decide(loss: str | None) -> None:
        if loss:
            ask_to_replace(parent, path, loss, write, choose_another)
        else:
            write()

    jobs = document.jobs
    jobs.after(job, lambda: jobs.start(job, look, decide, f"Saving {path.name}"))


def ask_to_replace(
    parent: QWidget, path: Path, loss: str, write: Then, choose_another: Then
) -> None:
    other, replace = "Choose Another Name…", "Replace"
    answer = questions.ask(parent, f"Replace “{path.name}”?", loss, [other, replace], replace)
    if answer == replace:
        write()
    elif answer == other:
        choose_another()
