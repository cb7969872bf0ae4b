"""The About box and the list of shortcuts."""

import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QIcon, QKeySequence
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
from gui.controls.buttons import push_button
from gui.controls.layouts import FittingArea, Gap, Item, hbox, vbox
from gui.controls.widgets import plain_label
from gui.style.theme import scaled
from resources import EXAMPLES, ICON

# What Gainwood depends on, by licence.
LIBRARIES = {
    "GNU LGPL 3": "Qt, PySide6",
    "Python Software Foundation": "Python",
    "BSD": "NumPy, pandas, NetworkX, Numba, llvmlite, chardet, xlrd, olefile, XlsxWriter, lxml",
    "MIT": "PyQtGraph, python-calamine, CleverCSV, python-pptx, python-docx, Pillow, platformdirs",
    "Apache 2.0": "PyArrow, pyreadstat, LLVM",
}
_ABOUT_WIDTH = 520
_WIDEST_COLUMN = 340


def show_about(window: QWidget) -> None:
    icon = QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(64, 64)))
    libraries = [f"{names} ({licence} licence)" for licence, names in LIBRARIES.items()]
    credits = [f"{example.title}: {example.credit}" for example in EXAMPLES]
    words = QWidget()
    words.setFixedWidth(scaled(_ABOUT_WIDTH))
    vbox(
        plain_label(f"Gainwood {__version__}", "title"),
        plain_label("Decision trees that you can read, question and take with you."),
        plain_label("Your data never leaves this computer.", "muted"),
        Gap(10),
        plain_label("BUILT WITH", "section"),
        *(plain_label(line, "muted", wrap=True) for line in libraries),
        *_notices(),
        Gap(10),
        plain_label("THE EXAMPLE TABLES", "section"),
        *(plain_label(line, "muted", wrap=True) for line in credits),
        parent=words,
        spacing=6,
    )
    _show(window, "About Gainwood", hbox((icon, Qt.AlignmentFlag.AlignTop), words, spacing=18))


def _notices() -> Iterator[Item]:
    """An installer puts the licences' full texts beside its Python."""
    path = Path(sys.prefix) / "NOTICES.txt"
    if path.is_file():
        url, text = QUrl.fromLocalFile(path), f"Read the licences in {path.name}"
        button = push_button(text, lambda: QDesktopServices.openUrl(url), "link")
        button.setAutoDefault(False)
        yield button, Qt.AlignmentFlag.AlignLeft


def show_shortcuts(window: QWidget, menu_bar: QMenuBar) -> None:
    """Listed from the menus themselves, so that the two cannot disagree."""
    count = min(max(window.screen().availableSize().width() // scaled(_WIDEST_COLUMN), 1), 3)
    columns = [QFormLayout(horizontalSpacing=14, verticalSpacing=7) for _ in range(count)]
    listed: list[QAction] = []
    for heading in menu_bar.actions():
        actions = [action for action in _with_shortcuts(heading) if action not in listed]
        listed += actions
        if len(actions) < 2:
            continue
        form = min(columns, key=QFormLayout.rowCount)
        title = plain_label(heading.iconText().upper(), "section")
        title.setContentsMargins(0, 14 if form.rowCount() else 0, 0, 0)
        form.addRow(title)
        for action in actions:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            form.addRow(plain_label(action.iconText().strip("▶ …")), plain_label(keys, "muted"))
    _show(window, "Keyboard Shortcuts", hbox(*columns, spacing=32))


def _with_shortcuts(action: QAction) -> Iterator[QAction]:
    if isinstance(menu := action.menu(), QMenu):
        for item in menu.actions():
            yield from _with_shortcuts(item)
    elif not action.shortcut().isEmpty():
        yield action


def _show(window: QWidget, title: str, content: QLayout) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    page = QWidget()
    page.setLayout(content)
    vbox(FittingArea(page), buttons, parent=dialog, margins=(22, 20, 14, 14), spacing=12)
    dialog.resize(dialog.sizeHint())  # or Qt would hold it to two thirds of the screen
    dialog.open()
