"""What the user sees of an error that nobody foresaw."""

import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from types import TracebackType

from PySide6.QtCore import QTimer, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from core import __version__
from gui.controls.layouts import vbox
from gui.controls.widgets import plain_label

_QUIET_SECONDS = 3  # an error in painting comes back as soon as the dialog uncovers the window
_INTERRUPTED = 130


class ErrorDialog(QDialog):
    def __init__(self, details: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details of the error")
        self.details.setPlainText(details)
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.copy_button = buttons.addButton("Copy Details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: QApplication.clipboard().setText(details))
        advice = (
            "Your table and tree are still here, and you can carry on or save them. "
            "The details below help to find the fault; they may quote your data."
        )
        title = plain_label("Something went wrong in Gainwood", "title")
        words = title, plain_label(advice, "muted", wrap=True)
        vbox(*words, self.details, buttons, parent=self, margins=(18, 16, 18, 14), spacing=10)
        self.resize(640, 380)


@contextmanager
def reporting_errors(window: QWidget, protect_work: Callable[[], None]) -> Iterator[None]:
    """Show uncaught errors in a dialog, one at a time, instead of only printing them."""
    former_hook = sys.excepthook
    quiet_until = 0.0

    def show(details: str) -> None:
        dialog = ErrorDialog(details, window)
        dialog.finished.connect(dismissed)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        protect_work()

    def dismissed() -> None:
        nonlocal quiet_until
        quiet_until = monotonic() + _QUIET_SECONDS

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal quiet_until
        if issubclass(kind, KeyboardInterrupt):
            QApplication.exit(_INTERRUPTED)
            return
        former_hook(kind, error, trace)
        if monotonic() >= quiet_until:
            quiet_until = float("inf")
            details = f"{_versions()}\n\n{''.join(traceback.format_exception(error))}"
            QTimer.singleShot(0, window, lambda: show(details))  # never from inside a paint

    sys.excepthook = hook
    try:
        yield
    finally:
        sys.excepthook = former_hook


def _versions() -> str:
    return (
        f"Gainwood {__version__}, Python {platform.python_version()}, "
        f"Qt {qVersion()}, {platform.platform()}"
    )
