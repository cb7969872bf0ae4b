"""What the window shows until a table is open."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gui.controls.widgets import ElidedLabel, plain_label, plain_tip, with_role
from gui.runtime.preferences import recent_files
from gui.shell.files import Files
from resources import EXAMPLES, ICON, Example

_WIDTH = 920
_RECENT_SHOWN = 5
_CENTRE = Qt.AlignmentFlag.AlignCenter


class StartPage(QScrollArea):
    def __init__(self, files: Files) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Start page")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._files = files
        self.open_button = with_role(QPushButton("Open a Table…"), "primary")
        self._drop_zone = self._make_drop_zone()
        self._recent = with_role(QFrame(), "card")
        self._recent_rows = QVBoxLayout(self._recent)
        self._recent_rows.setContentsMargins(8, 8, 8, 8)
        self._recent_rows.setSpacing(0)
        self.recent_buttons: list[QPushButton] = []
        self.example_buttons = [self._make_example(example) for example in EXAMPLES]

        top = QHBoxLayout()
        top.setSpacing(14)
        top.addLayout(_section("START", self._drop_zone), 3)
        top.addLayout(_section("RECENT", self._recent), 2)
        column = QWidget(maximumWidth=_WIDTH)
        sections = QVBoxLayout(column)
        sections.setSpacing(26)
        sections.addLayout(_heading())
        sections.addLayout(top)
        sections.addLayout(_section("OR SEE A TREE IN ONE CLICK", *self.example_buttons))

        page = with_role(QWidget(), "backdrop")
        row = QHBoxLayout()
        row.addStretch(1)
        row.addWidget(column, 100)
        row.addStretch(1)
        centred = QVBoxLayout(page)
        centred.addStretch(2)
        centred.addLayout(row)
        centred.addStretch(3)
        self.setWidget(page)
        files.changed.connect(self._list_recent_files)
        self._list_recent_files()

    def show_dragging(self, dragging: bool) -> None:
        with_role(self._drop_zone, "drop-here" if dragging else "drop")

    def _make_drop_zone(self) -> QFrame:
        zone = with_role(QFrame(), "drop")
        zone.setMinimumHeight(230)
        buttons = QHBoxLayout()
        buttons.setSpacing(8)
        buttons.addStretch()
        for button, run, tip in (
            (self.open_button, self._files.choose_and_open, "Open a table or a saved project"),
            (QPushButton("New Table"), self._files.new_table, "Type a small table in yourself"),
            (QPushButton("Paste a Table"), self._files.paste_table, "Use cells that you copied"),
        ):
            button.setToolTip(tip)
            button.setMinimumHeight(34)
            button.setAutoDefault(True)  # so that Enter presses it
            button.clicked.connect(run)
            buttons.addWidget(button)
        buttons.addStretch()
        layout = QVBoxLayout(zone)
        layout.addStretch()
        layout.addWidget(plain_label("Drop a spreadsheet here", "title"), alignment=_CENTRE)
        kinds = "Excel, CSV, OpenDocument, Parquet or ARFF, with one row for each case"
        layout.addWidget(plain_label(kinds, "muted"), alignment=_CENTRE)
        layout.addSpacing(14)
        layout.addLayout(buttons)
        layout.addStretch()
        return zone

    def _make_example(self, example: Example) -> QPushButton:
        button = _button_of_labels("card", example.title, example.credit)
        button.setAccessibleDescription(example.description)
        button.setMinimumHeight(96)
        layout = QVBoxLayout(button)
        layout.setContentsMargins(14, 13, 12, 10)
        layout.setSpacing(5)
        layout.addWidget(plain_label(example.title, "strong"))
        layout.addWidget(plain_label(example.description, "muted", wrap=True))
        layout.addStretch()
        button.clicked.connect(lambda: self._files.open_example(example))
        return button

    def _list_recent_files(self) -> None:
        while item := self._recent_rows.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.recent_buttons = [self._make_recent(path) for path in recent_files()[:_RECENT_SHOWN]]
        for button in self.recent_buttons:
            self._recent_rows.addWidget(button)
        if self.recent_buttons:
            self._recent_rows.addStretch()
        else:
            hint = plain_label("Files that you open will be listed here.", "muted")
            self._recent_rows.addWidget(hint, alignment=_CENTRE)

    def _make_recent(self, path: Path) -> QPushButton:
        button = _button_of_labels("row", path.name, str(path))
        button.setFixedHeight(42)
        layout = QVBoxLayout(button)
        layout.setContentsMargins(10, 4, 10, 4)
        layout.setSpacing(0)
        layout.addWidget(ElidedLabel(path.name, "strong"))
        layout.addWidget(ElidedLabel(str(path.parent), "muted"))
        button.clicked.connect(lambda: self._files.open(path))
        return button


def _heading() -> QLayout:
    icon = QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(60, 60)))
    words = QVBoxLayout()
    words.setSpacing(0)
    words.addWidget(plain_label("Gainwood", "headline"))
    promise = "Open a spreadsheet, click Train, and get a decision tree that you can read."
    words.addWidget(plain_label(promise, "muted"))
    heading = QHBoxLayout()
    heading.setSpacing(16)
    heading.addWidget(icon)
    heading.addLayout(words, 1)
    return heading


def _section(title: str, *cards: QWidget) -> QLayout:
    row = QHBoxLayout()
    row.setSpacing(14)
    for card in cards:
        row.addWidget(card, 1)
    section = QVBoxLayout()
    section.setSpacing(8)
    section.addWidget(plain_label(title, "section"))
    section.addLayout(row, 1)
    return section


def _button_of_labels(role: str, name: str, tip: str) -> QPushButton:
    button = with_role(QPushButton(), role)
    button.setAccessibleName(name)
    button.setToolTip(plain_tip(tip))
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.setAutoDefault(True)
    return button
