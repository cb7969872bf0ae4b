"""Buttons, made in one line each. A `role` is one of the style sheet's looks."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QPushButton, QToolButton

from gui.controls.widgets import with_role


def push_button(text: str, run: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    button = with_role(QPushButton(text), role)
    button.setToolTip(tip)
    button.clicked.connect(lambda: run())
    return button


def tool_button(
    text: str, run: Callable[[], object] | QMenu, role: str = "", tip: str = ""
) -> QToolButton:
    """A button that calls `run`, or drops it down if it is a menu."""
    button = with_role(QToolButton(), role)
    button.setText(text)
    button.setToolTip(tip)
    if isinstance(run, QMenu):
        button.setMenu(run)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        button.clicked.connect(lambda: run())
    return button


class DialogButtons(QDialogButtonBox):
    """Cancel, and the button `confirm` that accepts the dialog."""

    def __init__(self, dialog: QDialog, confirm: str) -> None:
        super().__init__(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        self.accepted.connect(dialog.accept)
        self.rejected.connect(dialog.reject)
