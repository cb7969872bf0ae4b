"""A notice with a button for each of its choices, and the list of all notices."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QWidget

from core.table.column import ColumnStyle, Notice, Role
from core.table.editing.column_edits import SetStyles
from core.table.editing.edits import GiveRole
from gui.controls.buttons import push_button
from gui.controls.layouts import Stretch, hbox, scrolling, vbox
from gui.controls.widgets import no_mnemonic, plain_label, with_role
from gui.document.document import Document

MOST_LISTED = 40
_LIST_WIDTH, _LIST_HEIGHT = 520, 380


def choice_buttons(document: Document, notice: Notice) -> list[QPushButton]:
    def choose(label: str, choice: ColumnStyle | Role) -> None:
        assert notice.column is not None
        if isinstance(choice, Role):
            document.edit(GiveRole(label, notice.column, choice))
        else:
            names = notice.column, *notice.more_columns
            document.edit(SetStyles(label, dict.fromkeys(names, choice)))

    buttons = []
    for label, choice in notice.choices:
        button = push_button(no_mnemonic(label), partial(choose, label, choice), "link")
        button.setAccessibleDescription(notice.text)
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        buttons.append(button)
    return buttons


class NoticeList(QFrame):
    """Drops down from the reading bar, and closes when a choice is made."""

    def __init__(self, document: Document, notices: Sequence[Notice], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName("Notices")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._page = QWidget()
        cards = (_card(document, notice) for notice in notices[:MOST_LISTED])
        rows = vbox(*cards, parent=self._page, margins=(8, 8, 8, 8))
        if more := len(notices[MOST_LISTED:]):
            hint = f"And {more:,} more. Point at a column's name to read its own."
            rows.addWidget(plain_label(hint, "muted", wrap=True))
        vbox(scrolling(QScrollArea(), self._page), parent=self)
        document.table_changed.connect(self.close)

    def open_under(self, widget: QWidget) -> None:
        self._page.ensurePolished()
        height = self._page.heightForWidth(_LIST_WIDTH - 4) + 4
        self.resize(_LIST_WIDTH, min(height, _LIST_HEIGHT))
        self.move(widget.mapToGlobal(QPoint(widget.width() - _LIST_WIDTH, widget.height() + 4)))
        self.show()
        self.focusNextChild()


def _card(document: Document, notice: Notice) -> QWidget:
    card = with_role(QWidget(), "notice")
    text = plain_label(notice.text, "warning", wrap=True)
    text.setIndent(7)
    layout = vbox(text, parent=card, margins=(4, 7, 10, 7), spacing=2)
    if notice.choices:
        layout.addLayout(hbox(*choice_buttons(document, notice), Stretch()))
    return card
