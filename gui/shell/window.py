"""The main window: the start page, or the workspace around an open table."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMainWindow, QStackedWidget, QWidget

from gui.controls import questions
from gui.controls.action import make_action
from gui.controls.layouts import vbox
from gui.document.document import Document
from gui.runtime.jobs import EXPORT_JOB
from gui.runtime.preferences import preferences
from gui.shell.export_menu import ExportMenu
from gui.shell.files import Files
from gui.shell.launch import import_for_first_tree
from gui.shell.menus import Menus
from gui.shell.presentation import Presentation
from gui.shell.recovery import Recovery
from gui.shell.recovery_bar import RecoveryBar
from gui.shell.start_page import StartPage
from gui.shell.status_bar import StatusBar
from gui.shell.toolbar import Toolbar
from gui.shell.window_commands import WindowCommands
from gui.shell.workspace import Workspace

LEAST_SIZE = QSize(900, 480)
_FIRST_SIZE = QSize(1440, 900)
_MOST_OF_SCREEN = 0.9  # the rest is for the window's frame, whose size is not known in advance


class MainWindow(QMainWindow):
    became_ready = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.document = document
        self.files = Files(document, self, self._when_ready)
        self.recovery = Recovery(document, self.files)
        self.commands = WindowCommands(document, self.files, self)
        self.status_bar = StatusBar(document, self.files)
        self.export_menu = ExportMenu(document, self.files, self)
        self.toolbar = Toolbar(document, self.commands, self.export_menu)
        self._cancel = make_action(self, "&Cancel", self.status_bar.cancel, "Ctrl+.")
        self.menus = Menus(self.commands, self.files, self.export_menu, self._cancel, self)
        self.recovery_bar = RecoveryBar(self.recovery)
        self.start_page = StartPage(self.files)
        self.workspace = Workspace(document)
        Presentation(document, self)
        self._building = self.workspace.build()
        self._ready = self._leaving = False
        self._wanted_when_ready: Callable[[], object] | None = None
        self._arrange()

        paste = QKeySequence.StandardKey.Paste
        make_action(self.start_page, "Paste", self.files.paste_table, paste, local=True)
        self.addAction(make_action(self, "Export", self._show_export_menu, "Ctrl+E"))
        document.confirm = self._confirm
        document.failed.connect(self._show_problem)
        document.finish_typing.connect(self._finish_typing)
        document.opened.connect(self._show_page)
        document.changed.connect(self._show_title)
        document.jobs.changed.connect(self._offer_cancel)
        self.files.changed.connect(self._show_title)
        self.files.loaded.connect(self.workspace.make_room_for_table)
        self._show_page()
        self._show_title()
        self._offer_cancel()

    def prepare_workspace(self) -> None:
        """Get ready for the first table without holding up the start page."""

        def start() -> None:
            self.document.jobs.start(
                "prepare",
                import_for_first_tree,
                lambda _: self._build_next_view(),
                stopped=self._build_next_view,
            )

        QTimer.singleShot(0, self, start)

    def build_workspace(self) -> None:
        """Get ready at once."""
        for _ in self._building:
            pass
        self._become_ready()

    def open_soon(self, path: Path) -> None:
        """Not at once, or a question about unsaved work would hold up the program that sent it."""
        if not self._ready:
            self.document.told.emit(f"Opening {path.name}…")
        QTimer.singleShot(0, self, lambda: self.files.open(path))

    def shut_down(self) -> None:
        """Stop all work. Unless the user let it go, unsaved work is kept for the next launch."""
        self.hide()
        self._building.close()
        self.document.jobs.close()
        self.document.jobs.wait()
        self.recovery.shut_down(keep_work=not self._leaving)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._leaving:
            self._when_exported(lambda: self.files.when_safe_to_leave(self._leave))
        event.setAccepted(self._leaving)
        if self._leaving:
            if not self.document.presenting:
                preferences().setValue("geometry", self.saveGeometry())
            if self._ready:
                self.workspace.panes.remember()
            self.document.jobs.close()
            self.recovery.discard()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An Escape that no view had a use for stops slow work, or else the presentation."""
        if not event.matches(QKeySequence.StandardKey.Cancel):
            super().keyPressEvent(event)
        elif self.document.jobs.titled:
            self.status_bar.cancel()
        else:
            self.document.set_presenting(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.start_page.show_dragging(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start_page.show_dragging(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start_page.show_dragging(False)
        if path := _dropped_file(event.mimeData()):
            self.open_soon(path)

    def _arrange(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        central = QWidget()
        vbox(self.recovery_bar, (self._pages, 1), parent=central, spacing=0)
        self.setCentralWidget(central)
        self.setMenuBar(self.menus)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status_bar)
        self.setMinimumSize(LEAST_SIZE)
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize() * _MOST_OF_SCREEN
            self.resize(_FIRST_SIZE.boundedTo(room))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _build_next_view(self) -> None:
        for _ in self._building:
            QTimer.singleShot(0, self, self._build_next_view)
            return
        if not self.document.jobs.closed:
            self._become_ready()

    def _become_ready(self) -> None:
        if self._ready:
            return
        self._ready = True
        self.menus.add_commands_of(self.workspace)
        self.export_menu.fill(self.workspace.canvas, self.workspace.rules_tab.merge)
        if self._wanted_when_ready:
            self._wanted_when_ready()
        self.became_ready.emit()

    def _when_ready(self, then: Callable[[], object]) -> None:
        if self._ready:
            then()
        else:
            self._wanted_when_ready = then

    def _when_exported(self, then: Callable[[], None]) -> None:
        jobs = self.document.jobs
        if jobs.running(EXPORT_JOB):
            self.document.told.emit("The window will close when the export has finished.")
            jobs.after(EXPORT_JOB, lambda: self._when_exported(then))
        else:
            then()

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)  # if a save or an export delayed the closing

    def _show_page(self) -> None:
        has_table = self.document.table is not None
        self._pages.setCurrentWidget(self.workspace if has_table else self.start_page)
        self.toolbar.setVisible(has_table)
        (self.toolbar.train_button if has_table else self.start_page.open_button).setFocus()

    def _show_title(self) -> None:
        name = self.files.name.replace("[*]", "[*][*]")  # doubled, Qt's marker is plain text
        self.setWindowTitle(f"{name}[*] – Gainwood" if name else "Gainwood[*]")
        self.setWindowModified(self.files.modified)

    def _show_export_menu(self) -> None:
        if self.document.model is not None:
            self.toolbar.export_button.showMenu()

    def _offer_cancel(self) -> None:
        self._cancel.setEnabled(bool(self.document.jobs.titled))

    def _show_problem(self, message: str) -> None:
        questions.show_problem(QApplication.activeModalWidget() or self, message)

    def _confirm(self, question: str, detail: str, button: str) -> bool:
        return questions.ask(self, question, detail, [button]) is not None

    def _finish_typing(self) -> None:
        """A cell's editor hands its text over when it loses the focus."""
        focused = self.focusWidget()
        viewport = focused and focused.parentWidget()
        if viewport and isinstance(view := viewport.parentWidget(), QAbstractItemView):
            view.setFocus()


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
