"""Saving, and asking before unsaved work is let go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.project import SUFFIX, save_project
from gui.controls import file_dialogs, questions
from gui.document.document import Document
from gui.runtime.preferences import remember_file

Then = Callable[[], object]

_JOB = "save"
UNTITLED = "Untitled"
_TABLE_FILTER = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet);;Tab-separated (*.tsv)"


class Saving(QObject):
    """Knows which file the document came from, and whether it differs from it."""

    changed = Signal()  # the name, or the list of recent files

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.name = ""
        self.project_path: Path | None = None
        self._document = document
        self._window = window
        self._saved = document.marks()
        self._project_time = 0  # when the project was written, as far as this window knows
        document.opened.connect(self._forget_file)

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @property
    def modified(self) -> bool:
        """Whether closing would lose work.

        A plain table that was only opened and trained is not work: three clicks bring it back.
        """
        now, saved = self._document.marks(), self._saved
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
        from core.files.writing import what_overwriting_loses

        title = "Save Table As"
        path = file_dialogs.ask_save_path(self._window, title, f"{self.stem}.csv", _TABLE_FILTER)
        if path is None:
            return

        def checked(loss: str | None) -> None:
            if loss:
                self._ask_to_replace(
                    path, loss, lambda: self._write_table(path), self.save_table_as
                )
            else:
                self._write_table(path)

        self._start_writing(
            lambda: self._document.jobs.start(
                _JOB, partial(what_overwriting_loses, path), checked, f"Saving {path.name}"
            )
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
        self._saved = self._document.marks()
        self.changed.emit()

    def _belong_to(self, project_path: Path | None, read_from: Path) -> None:
        self.project_path, self._project_time = project_path, _written_at(read_from)

    def _save(self, then: Then | None) -> None:
        path = self.project_path
        if path is None:
            self.save_as(then)
        elif _written_at(path) <= self._project_time:
            self._write_project(path, then)
        else:
            loss = "It was changed after you opened it, perhaps in another window."
            self._ask_to_replace(
                path, loss, lambda: self._write_project(path, then), lambda: self.save_as(then)
            )

    def _ask_to_replace(self, path: Path, loss: str, write: Then, choose_another: Then) -> None:
        other, overwrite = "Choose Another Name…", "Replace"
        question = f"Replace “{path.name}”?"
        answer = questions.ask(self._window, question, loss, [other, overwrite], overwrite)
        if answer == overwrite:
            write()
        elif answer == other:
            choose_another()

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
            project, marks = self._document.as_project(), self._document.marks()

            def saved(_: None) -> None:
                self.name, self.project_path, self._saved = path.name, path, marks
                self._project_time = _written_at(path)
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
            table, marks = self._document.table, self._document.marks()
            assert table is not None

            def saved(_: None) -> None:
                if self.project_path is None:
                    self.name, self._saved = path.name, replace(self._saved, cells=marks.cells)
                self._announce(path)

            self._document.jobs.start(
                _JOB,
                lambda progress: write_table(table, path, progress),
                saved,
                f"Saving {path.name}",
            )

        self._start_writing(write)

    def _announce(self, path: Path) -> None:
        remember_file(path)
        self.changed.emit()
        self._document.told.emit(f"Saved {path.name}")


def _written_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
