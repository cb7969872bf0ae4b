"""The About box and the list of shortcuts."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLayout,
    QMenu,
    QMenuBar,
    QWidget,
)

from core import __version__
from gui.controls.layouts import Gap, hbox, vbox
from gui.controls.widgets import plain_label
from resources import EXAMPLES, ICON


def show_about(window: QWidget) -> None:
    icon = QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(64, 64)))
    words = vbox(
        plain_label(f"Gainwood {__version__}", "title"),
        plain_label("Decision trees that you can read, question and take with you."),
        plain_label("Your data never leaves this computer.", "muted"),
        Gap(10),
        plain_label("THE EXAMPLE TABLES", "section"),
        *(plain_label(f"{example.title}: {example.credit}", "muted") for example in EXAMPLES),
        spacing=6,
    )
    content = hbox((icon, Qt.AlignmentFlag.AlignTop), words, spacing=18)
    _show(window, "About Gainwood", content)


def show_shortcuts(window: QWidget, menu_bar: QMenuBar) -> None:
    """Listed from the menus themselves, so that the two cannot disagree."""
    content = hbox(spacing=32)
    for heading in menu_bar.actions():
        menu = heading.menu()
        assert isinstance(menu, QMenu)
        actions = [action for action in menu.actions() if not action.shortcut().isEmpty()]
        if len(actions) < 2:
            continue
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=7)
        form.addRow(plain_label(heading.iconText().upper(), "section"))
        for action in actions:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            title = action.iconText().strip("▶ …")
            form.addRow(plain_label(title), plain_label(keys, "muted"))
        content.addLayout(form)
    _show(window, "Keyboard Shortcuts", content)


def _show(window: QWidget, title: str, content: QLayout) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    vbox(content, buttons, parent=dialog, margins=(22, 20, 22, 16), spacing=16)
    dialog.open()
