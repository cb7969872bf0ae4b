"""Runs the window."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from core import __version__
from gui.document.document import Document
from gui.runtime.collector import collecting_on_this_thread
from gui.runtime.preferences import preferences
from gui.shell.error_dialog import reporting_errors
from gui.shell.launch import warm_up_when_idle
from gui.shell.window import MainWindow
from gui.style.theme import theme
from resources import ICON


class Application(QApplication):
    """macOS names a double-clicked file in an event, and not on the command line."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run_window(path: Path | None) -> int:
    """Show the window, with `path` opened in it, until it is closed. Returns the exit status."""
    application = QApplication.instance() or Application(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setApplicationName("Gainwood")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(ICON)))
    theme().set_mode(str(preferences().value("appearance", "system")))
    theme().set_scale(1)  # an earlier window of this process may have closed while presenting

    with collecting_on_this_thread():
        document = Document()
        window = MainWindow(document)
        window.became_ready.connect(lambda: warm_up_when_idle(document.jobs))
        if isinstance(application, Application):
            application.file_opened.connect(window.open_soon)
        try:
            with reporting_errors(window, window.recovery.request_autosave):
                window.prepare_workspace()
                if path is not None:
                    window.open_soon(path)
                window.show()
                return application.exec()
        finally:
            window.shut_down()
            window.deleteLater()
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
