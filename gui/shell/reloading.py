"""File > Reload: finding the table's file, asking before edits are dropped, and reporting."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.project import Project
from core.support.progress import Progress
from core.support.wording import shortened
from gui.controls import file_dialogs, questions
from gui.controls.action import make_action
from gui.controls.widgets import no_mnemonic
from gui.document.document import Document
from gui.shell.saving import file_stamp

if TYPE_CHECKING:
    from core.files.reading import Reading
    from core.project.reloading import Reloaded

_LONGEST_NAME = 40


class Reloading(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self._allowed: set[Path] = set()
        self._reload = make_action(self, "", self.reload, "Ctrl+Shift+R", name="reload")
        tip = "Put the rows of another file in this table, and keep its roles, kinds and settings"
        self._other = make_action(self, "Reload from Another &File…", self.reload_another, tip=tip)
        self.menu_actions = [self._reload, self._other]
        document.changed.connect(self._refresh)
        self._refresh()

    def reload(self) -> None:
        """A file that only a project names, outside its folder, is not touched without a yes."""
        if (origin := self._document.origin) is None:
            return
        path = origin.path
        if origin.is_foreign and path not in self._allowed:
            detail = f"The project names a file outside its own folder:\n{path}"
            if not questions.ask(self._window, f"Read “{path.name}”?", detail, ["Read"]):
                return
            self._allowed.add(path)
        if file_stamp(path):
            self._reload_from(path)
        elif questions.ask(
            self._window, f"Where is “{path.name}”?", f"It is not in {path.parent}.", ["Find It…"]
        ):
            self.reload_another()

    def reload_another(self) -> None:
        from core.files.reading import READABLE_SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in READABLE_SUFFIXES)
        filter = f"Tables ({patterns});;All files (*)"
        if path := file_dialogs.ask_open_path(self._window, "Reload from", filter):
            self._reload_from(path)

    def _reload_from(self, path: Path) -> None:
        document, outcome = self._document, []

        def work(project: Project, progress: Progress) -> tuple[Project, Reading]:
            from core.project.reloading import reload

            outcome.append(reloaded := reload(project, path, progress))
            return reloaded.project, reloaded.reading

        def start() -> None:
            origin = document.origin
            if (origin and not origin.edited) or self._may_drop_edits(path, origin is not None):
                document.reworking.start(
                    f"Reload {path.name}", work, lambda old: self._report(outcome[0], old)
                )

        document.finish_typing.emit()
        document.when_trained(start)

    def _may_drop_edits(self, path: Path, is_known: bool) -> bool:
        detail = (
            "The file's cells and rows replace those that you changed. A column that you added "
            "stays, for the rows that are still in the file. Undo brings everything back."
        )
        question = f"Reload “{path.name}” without your edits?"
        if not is_known:
            question = f"Replace the table's cells with those of “{path.name}”?"
            detail = "Any edits to them are dropped. Undo brings them back."
        return bool(questions.ask(self._window, question, detail, ["Reload"], "Reload"))

    def _report(self, reloaded: Reloaded, old: Project) -> None:
        from gui.panels.compare.reload_report import ReloadReport

        if reloaded.project.table is old.table:
            self._document.told.emit(reloaded.changes[0])
        else:
            ReloadReport(self._document, reloaded, self._window).open()

    def _refresh(self) -> None:
        origin = self._document.origin
        name = f" “{shortened(origin.path.name, _LONGEST_NAME)}”" if origin else ""
        sheet = f", sheet “{origin.options.sheet}”," if origin and origin.options.sheet else ""
        self._reload.setText(f"Reloa&d{no_mnemonic(name)}")
        self._reload.setStatusTip(f"Read {origin.path}{sheet} again" if origin else "")
        self._reload.setEnabled(origin is not None)
        self._other.setEnabled(self._document.table is not None)
