"""Putting another table or project in the window, without ever losing work unasked."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from core.project import SUFFIX, Project, is_project, load_project
from core.support.progress import Progress
from gui.controls import file_dialogs
from gui.document.document import Document
from gui.document.overwriting import Then
from gui.document.snapshots import Fingerprint
from gui.runtime.preferences import remember_file
from gui.shell.reloading import Reloading
from gui.shell.saving import UNTITLED, Saving, file_stamp
from resources import Example

if TYPE_CHECKING:
    from core.files.reading import Reading
    from core.table.table import Table

_JOB = "open"
_NEVER_SAVED = Fingerprint(object(), object(), object())


class Files(Saving):
    loaded = Signal()

    def __init__(
        self, document: Document, window: QWidget, when_ready: Callable[[Then], None]
    ) -> None:
        super().__init__(document, window)
        self._when_ready = when_ready
        self.reloading = Reloading(document, window)

    def choose_and_open(self) -> None:
        self._when_ready(self._choose_and_open)

    def open(self, path: Path) -> None:
        stamp = None

        def read(progress: Progress) -> Project | Reading:
            nonlocal stamp
            stamp = file_stamp(path)  # first, so that a save during the reading is noticed
            return _read(path, progress)

        def opened() -> None:
            if is_project(path):
                self.project_path, self.project_stamp = path.absolute(), stamp
            remember_file(path)

        self._replace(path.name, read, opened)

    def open_example(self, example: Example) -> None:
        self._replace(example.title, example.read, self._document.train)

    def new_table(self) -> None:
        def make(progress: Progress) -> Table:
            from core.table.editing.edits import blank_table

            return blank_table()

        self._replace(UNTITLED, make)

    def paste_table(self) -> None:
        text = QApplication.clipboard().text()
        if not text or text.isspace():
            self._document.failed.emit(
                "The clipboard holds no table. Copy some cells in a spreadsheet first."
            )
            return

        def read(progress: Progress) -> Reading:
            from core.files.reading import read_clipboard

            return read_clipboard(text, progress)

        self._replace("Pasted table", read)

    def recover(
        self, copy: Path, name: str, project_path: Path | None, stamp: str | None, then: Then
    ) -> None:
        """Open an autosaved copy as unsaved work on the file that it was made from."""

        def opened() -> None:
            self.project_path, self.project_stamp = project_path, stamp
            self._saved = _NEVER_SAVED
            then()

        self._replace(name, lambda progress: _read(copy, progress), opened)

    def close(self) -> None:
        def close() -> None:
            self._document.jobs.cancel(_JOB)
            self._document.load(None)

        self.when_safe_to_leave(close)

    def _choose_and_open(self) -> None:
        from core.files.reading import READABLE_SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in (*READABLE_SUFFIXES, SUFFIX))
        filter = f"Tables and projects ({patterns});;All files (*)"
        if path := file_dialogs.ask_open_path(self._window, "Open", filter):
            self.open(path)

    def _replace(
        self,
        name: str,
        read: Callable[[Progress], Project | Reading | Table],
        opened: Then = lambda: None,
    ) -> None:
        """Read something in the document's place. If reading fails, the document stays."""
        document = self._document

        def show(content: Project | Reading | Table) -> None:
            from core.files.reading import Reading

            if isinstance(content, Project):
                document.load_project(content)
            elif isinstance(content, Reading):
                document.load(content.table, content)
            else:
                document.load(content)
            self.name = name
            opened()
            self.changed.emit()
            self.loaded.emit()

        def start() -> None:
            before = document.fingerprint()

            def arrived(content: Project | Reading | Table) -> None:
                document.finish_typing.emit()
                untouched = document.fingerprint() == before and not document.edits_pending
                if untouched and not self.saving:
                    show(content)
                else:  # the user went on working while it was read
                    self.when_safe_to_leave(lambda: show(content))

            document.jobs.start(_JOB, read, arrived, f"Opening {name}")

        self.when_safe_to_leave(lambda: self._when_ready(start))


def _read(path: Path, progress: Progress) -> Project | Reading:
    from core.files.reading import read_table

    if is_project(path):
        return load_project(path, progress)
    return read_table(path.absolute(), progress=progress)
