"""The window's own commands, each enabled only while it can be used."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from core.model.settings import Method
from gui.controls.action import make_action
from gui.controls.widgets import no_mnemonic
from gui.document.document import Document
from gui.shell.files import Files

_Key = QKeySequence.StandardKey
_LONGEST_UNDO_TITLE = 40


class WindowCommands(QObject):
    def __init__(self, document: Document, files: Files, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self._window = window
        action = partial(make_action, self)
        self.new = action("&New Table", files.new_table, _Key.New)
        self.open = action(
            "&Open…", files.choose_and_open, _Key.Open, "Open a table or a project", "open"
        )
        self.paste_table = action("&Paste a Table", files.paste_table, "Ctrl+Shift+V")
        self.save = action(
            "&Save", files.save, _Key.Save, "Save the table, settings and tree as a project", "save"
        )
        self.save_as = action("Save &As…", files.save_as, "Ctrl+Shift+S")
        self.save_table = action(
            "Save &Table As…", files.save_table_as, tip="Save only the table: CSV, Excel or Parquet"
        )
        self.close = action("C&lose", files.close, "Ctrl+W")
        self.quit = action("&Quit", window.close, "Ctrl+Q")
        self.quit.setMenuRole(self.quit.MenuRole.QuitRole)
        self.undo = action("&Undo", document.history.undo, _Key.Undo, name="undo")
        self.redo = action("&Redo", document.history.redo, [_Key.Redo, "Ctrl+Y"], name="redo")
        self.train = action(
            "&Train", document.train, ["Ctrl+R", "F5", "Ctrl+Return"], "Grow the tree", "train"
        )
        self.retrain = action(
            "&Retrain as I Edit",
            document.set_retrain_on_edit,
            tip="Let the tree follow each edit, unless you have changed it by hand",
            checked=document.retrain_on_edit,
        )
        self.settings = action(
            "&Settings…", self.show_settings, "Ctrl+,", "Criterion, pruning and validation"
        )
        self.settings.setMenuRole(self.settings.MenuRole.NoRole)  # they belong to the tree
        self.present = action(
            "Prese&ntation",
            document.set_presenting,
            "F4",
            "Fill the screen and enlarge the text, or go back",
            "present",
            checked=False,
        )
        self.undo.setIconText("Undo")  # without the name of the last step
        self.redo.setIconText("Redo")
        self.open.setIconText("Open")
        self.settings.setIconText("Settings")
        self.train.setIconText("▶  Train")

        document.presenting_changed.connect(self._refresh)
        document.opened.connect(self._refresh)  # in time for Train to take the focus
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        has_table = self._document.table is not None
        for action in (self.save, self.save_as, self.save_table, self.close):
            action.setEnabled(has_table)
        for action in (self.train, self.retrain, self.settings):
            action.setEnabled(has_table)
        self.retrain.setChecked(self._document.retrain_on_edit)
        self.present.setChecked(self._document.presenting)
        history = self._document.history
        for action, verb, steps in (
            (self.undo, "&Undo", history.done),
            (self.redo, "&Redo", history.undone),
        ):
            title = steps[-1].title.replace("\n", " ") if steps else ""
            if len(title) > _LONGEST_UNDO_TITLE:
                title = title[:_LONGEST_UNDO_TITLE] + "…"
            action.setEnabled(bool(steps) or history.working)
            action.setText(f"{verb} {no_mnemonic(title)}".strip())

    def show_settings(self, method: Method | None = None) -> QDialog:
        """Open the dialog, at another method if one is given. Nothing changes until its OK."""
        from gui.panels.settings.dialog import SettingsDialog

        dialog = SettingsDialog(self._document, self._window, method)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
        return dialog
