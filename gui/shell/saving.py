"""Saving, and asking before unsaved work is let go."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.project import SUFFIX, save_project
from gui.controls import file_dialogs, questions
from gui.document.document import Document
from gui.document.overwriting import Then, ask_to_replace, write_unless_it_loses
from gui.runtime.preferences import remember_file

_JOB = "save"
UNTITLED = "Untitled"
TABLE_FILTER = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet);;Tab-separated (*.tsv)"


class Saving(QObject):
    """Knows which file the document came from, and whether it differs from it."""

    changed = Signal()  # the name, or the list of recent files

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.name = ""
        self.project_path: Path | None = None
        self._document = document
        self._window = window
        self._saved = document.fingerprint()
        self.project_stamp: str | None = None  # of the file as this work last read or wrote it
        document.opened.connect(self._forget_file)

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def modified(self) -> bool:
        """Whether closing would lose work.

        A plain table that was only opened and trained is not work: three clicks bring it back.
        """
        now, saved = self._document.fingerprint(), self._saved
        if self._document.edits_pending:
            return True
        if self.project_path is not None:
            return now.everything != saved.everything
        return (now.cells, now.steering) != (saved.cells, saved.steering)

    @property
    def saving(self) -> bool:
        return self._document.jobs.running(_JOB)

    def save(self, then: Then | None = None) -> None:
        self._start_writing(lambda: self._save(then))

    def save_as(self, then: Then | None = None) -> None:
        filter = f"Gainwood project (*{SUFFIX})"
        if path := file_dialogs.ask_save_path(self._window, "Save", self.stem + SUFFIX, filter):
            self._write_project(path.absolute(), then)

    def save_table_as(self) -> None:
        title = "Save Table As"
        path = file_dialogs.ask_save_path(self._window, title, f"{self.stem}.csv", TABLE_FILTER)
        if path is not None:
            self._document.finish_typing.emit()
            write, again = partial(self._write_table, path), self.save_table_as
            write_unless_it_loses(
                self._document, self._window, _JOB, path, write, again, may_be_source=True
            )

    def when_safe_to_leave(self, then: Then) -> None:
        """Call `then` once the work is saved, or the user has let it go."""
        if self.saving:
            self._document.jobs.after(_JOB, lambda: self.when_safe_to_leave(then))
            return
        self._document.finish_typing.emit()
        if not self.modified:
            then()
            return
        save, discard = "Save", "Don't Save"
        answer = questions.ask(
            self._window,
            f"Save your work on “{self.name}”?",
            "Saving writes a Gainwood project. If you don't, your changes are lost.",
            [save, discard],
            discard,
        )
        if answer == save:
            self.save(lambda: self.when_safe_to_leave(then))
        elif answer == discard:
            then()

    def _forget_file(self) -> None:
        self.name = UNTITLED if self._document.table is not None else ""
        self.project_path = None
        self._saved = self._document.fingerprint()
        self.changed.emit()

    def _save(self, then: Then | None) -> None:
        path = self.project_path
        if path is None:
            self.save_as(then)
        elif file_stamp(path) in (self.project_stamp, None):
            self._write_project(path, then)
        else:
            loss = "It was changed after you opened it, perhaps in another window."
            write, again = partial(self._write_project, path, then), partial(self.save_as, then)
            ask_to_replace(self._window, path, loss, write, again)

    def _start_writing(self, write: Then) -> None:
        """Call `write` when every edit is in the table and no other save is under way."""
        document = self._document
        document.finish_typing.emit()
        if self.saving:
            document.jobs.after(_JOB, lambda: self._start_writing(write))
        elif document.edits_pending:
            document.history.in_turn(lambda: self._start_writing(write))
        elif document.table is not None:
            write()

    def _write_project(self, path: Path, then: Then | None) -> None:
        def write() -> None:
            project, fingerprint = self._document.as_project(), self._document.fingerprint()

            def saved(_: None) -> None:
                self.name, self.project_path, self._saved = path.name, path, fingerprint
                self.project_stamp = file_stamp(path)
                self._announce(path)
                if then:
                    then()

            self._document.jobs.start(
                _JOB,
                lambda progress: save_project(project, path, progress),
                saved,
                f"Saving {path.name}",
            )

        self._start_writing(write)

    def _write_table(self, path: Path) -> None:
        from core.files.writing import write_table

        def write() -> None:
            table, fingerprint = self._document.table, self._document.fingerprint()
            reading = self._document.reading
            assert table is not None

            def saved(_: None) -> None:
                if self.project_path is None:
                    self.name = path.name
                    self._saved = replace(self._saved, cells=fingerprint.cells)
                self._announce(path)

            self._document.jobs.start(
                _JOB,
                lambda progress: write_table(table, path, progress, reading=reading),
                saved,
                f"Saving {path.name}",
            )

        self._start_writing(write)

    def _announce(self, path: Path) -> None:
        remember_file(path)
        self.changed.emit()
        self._document.told.emit(f"Saved {path.name}")


def file_stamp(path: Path) -> str | None:
    """Changes whenever the file is written. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_mtime_ns} {status.st_size}"
