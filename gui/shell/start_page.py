"""What the window shows until a table is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from gui.controls.buttons import push_button
from gui.controls.layouts import Gap, Stretch, hbox, scrolling, vbox
from gui.controls.widgets import ElidedLabel, plain_label, plain_tip, with_role
from gui.runtime.preferences import recent_files
from gui.shell.files import Files
from gui.style.theme import follow_theme, scaled
from resources import EXAMPLES, ICON, Example

_WIDTH, _HEIGHT = 920, 560
_RECENT_SHOWN = 5
_CENTRE = Qt.AlignmentFlag.AlignCenter


class StartPage(QScrollArea):
    def __init__(self, files: Files) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Start page")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._files = files
        self.open_button = push_button(
            "Open a Table…", files.choose_and_open, "primary", "Open a table or a saved project"
        )
        self._drop_zone = self._make_drop_zone()
        self._recent, listing = with_role(QFrame(), "card"), QWidget()
        self._recent_rows = vbox(parent=listing, spacing=0)
        area = scrolling(QScrollArea(), listing)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        vbox(area, parent=self._recent, margins=(8, 8, 8, 8))
        self.recent_buttons: list[QPushButton] = []
        self.example_buttons = [self._make_example(example) for example in EXAMPLES]

        start, recent = _section("START", self._drop_zone), _section("RECENT", self._recent)
        top = hbox((start, 3), (recent, 2), spacing=14)
        buttons = list(zip(EXAMPLES, self.example_buttons, strict=True))
        cards = [button for example, button in buttons if example.is_featured]
        links = [button for example, button in buttons if not example.is_featured]
        examples = _section("OR SEE A TREE IN ONE CLICK", *cards)
        examples.addLayout(hbox(plain_label("More examples", "muted"), *links, Stretch()))
        column = self._column = QWidget()
        gap = Gap(10), Stretch(1)  # roomy where the window is tall enough
        vbox(_heading(), *gap, (top, 14), *gap, examples, parent=column, spacing=0)
        page = with_role(QWidget(), "backdrop")
        centred = hbox(Stretch(1), (column, 100), Stretch(1))
        vbox(Stretch(2), (centred, 1000), Stretch(3), parent=page, margins=(16, 8, 16, 6))
        self.setWidget(page)
        files.changed.connect(self._list_recent_files)
        self._list_recent_files()
        follow_theme(self._fit_text)

    def _fit_text(self) -> None:
        self._column.setMaximumSize(scaled(_WIDTH), scaled(_HEIGHT))

    def show_dragging(self, dragging: bool) -> None:
        with_role(self._drop_zone, "drop-here" if dragging else "drop")

    def _make_drop_zone(self) -> QFrame:
        zone = with_role(QFrame(), "drop")
        files = self._files
        buttons = (
            self.open_button,
            push_button("New Table", files.new_table, tip="Type a small table in yourself"),
            push_button("Paste a Table", files.paste_table, tip="Use cells that you copied"),
        )
        for button in buttons:
            button.setMinimumHeight(34)
            button.setAutoDefault(True)  # so that Enter presses it
        kinds = "Excel, CSV, SPSS, Stata, Parquet and more, with one row for each case"
        title, hint = plain_label("Drop a spreadsheet here", "title"), plain_label(kinds, "muted")
        words = (title, _CENTRE), (hint, _CENTRE)
        row = hbox(Stretch(), *buttons, Stretch(), spacing=8)
        vbox(Stretch(), *words, Gap(6), row, Stretch(), parent=zone, margins=None)
        return zone

    def _make_example(self, example: Example) -> QPushButton:
        run = partial(self._files.open_example, example)
        if not example.is_featured:
            tip = plain_tip(f"{example.description}\n{example.credit}")
            link = push_button(example.title, run, "link", tip)
            link.setAutoDefault(True)
            return link
        button = _button_of_labels("card", run, example.title, example.credit)
        button.setAccessibleDescription(example.description)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # all alike
        title = plain_label(example.title, "strong")
        description = plain_label(example.description, "muted", wrap=True)
        vbox(title, description, Stretch(), parent=button, margins=(14, 12, 12, 8), spacing=4)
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
            hint = plain_label("Files that you open will be listed here.", "muted", wrap=True)
            hint.setAlignment(_CENTRE)
            self._recent_rows.addWidget(hint)

    def _make_recent(self, path: Path) -> QPushButton:
        button = _button_of_labels("row", partial(self._files.open, path), path.name, str(path))
        name, folder = ElidedLabel(path.name, "strong"), ElidedLabel(str(path.parent), "muted")
        vbox(name, folder, parent=button, margins=(10, 4, 10, 4), spacing=0)
        return button


def _heading() -> QLayout:
    icon = QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(56, 56)))
    promise = "Open a spreadsheet, click Train, and get a decision tree that you can read."
    words = vbox(plain_label("Gainwood", "headline"), plain_label(promise, "muted"), spacing=0)
    return hbox(icon, (words, 1), spacing=16)


def _section(title: str, *cards: QWidget) -> QBoxLayout:
    row = hbox(*((card, 1) for card in cards), spacing=14)
    return vbox(plain_label(title, "section"), (row, 1), spacing=8)


class _LabelledButton(QPushButton):
    """A button that is as large as the labels in its layout need, and not as its own text."""

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)


def _button_of_labels(role: str, run: Callable[[], object], name: str, tip: str) -> QPushButton:
    button = with_role(_LabelledButton(), role)
    button.setToolTip(plain_tip(tip))
    button.clicked.connect(lambda: run())
    button.setAccessibleName(name)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    button.setAutoDefault(True)
    return button
