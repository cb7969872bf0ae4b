"""Says which rows the table shows, or else which the tree learns from. A click ends either."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from core.model.training_filter import described
from core.support.wording import counted
from gui.controls.buttons import push_button
from gui.controls.layouts import hbox
from gui.controls.widgets import no_mnemonic, plain_tip
from gui.document.document import Document
from gui.style.theme import scaled
from gui.table.filters import TRAIN_HELP, can_train_on_shown_rows, train_on, train_on_shown_rows

_WIDEST_TITLE, _LONGEST_TITLE = 190, 600
_TRIMMINGS = 76  # the chip's padding, and the handle that folds the tabs


class FilterChip(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._tabs: QTabWidget | None = None
        self.button = push_button("", self._end_filter, "chip")
        self.train = push_button(
            "Train on these", lambda: train_on_shown_rows(document), "link", TRAIN_HELP
        )
        self.train.setAccessibleName("Train on these rows")
        for button in self.button, self.train:
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        hbox(self.button, self.train, parent=self, margins=(0, 4, 4, 5), spacing=2)
        for signal in document.filter_changed, document.settings_changed, document.table_changed:
            signal.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        """In the corner of some tabs, it takes only the room that their titles leave."""
        ancestor = self.parentWidget()
        while ancestor is not None and not isinstance(ancestor, QTabWidget):
            ancestor = ancestor.parentWidget()
        if ancestor is not None:
            self._tabs = ancestor
            ancestor.installEventFilter(self)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._refresh()
        return False

    def _refresh(self) -> None:
        document, metrics = self._document, self.button.fontMetrics()
        row_filter, table, where = document.row_filter, document.table, document.settings.where
        self.button.setVisible(table is not None and bool(row_filter or where))
        if table is None or not (row_filter or where):
            self.train.hide()
            return
        if row_filter:
            title, remedy = row_filter.title, "show all rows"
            before, after = "", f" · {len(row_filter.rows):,} of {counted(table.row_count, 'row')}"
            brief = counted(len(row_filter.rows), "row")
        else:
            title, remedy = described(where, table), "train on all rows"
            before, after, brief = "Training on ", "", "Training filter"
        title = " ".join(title[:_LONGEST_TITLE].splitlines())
        short = metrics.elidedText(title, Qt.TextElideMode.ElideRight, scaled(_WIDEST_TITLE))
        link = self.train.sizeHint().width() * can_train_on_shown_rows(document)
        room = self._room() - link
        texts = f"{before}{short}{after}", before + short, brief
        text = next((each for each in texts if metrics.horizontalAdvance(each) <= room), None)
        self.train.setVisible(bool(link and text))  # the Edit menu has it too
        self.button.setText(no_mnemonic(f"{text or brief}  ✕"))
        self.button.setToolTip(plain_tip(f"{before}{title}{after}\nClick to {remedy}."))
        self.button.setAccessibleName(f"{before or 'Filter: '}{title}{after}. Click to {remedy}")

    def _room(self) -> float:
        if self._tabs is None:
            return float("inf")
        return self._tabs.width() - self._tabs.tabBar().sizeHint().width() - scaled(_TRIMMINGS)

    def _end_filter(self) -> None:
        if self._document.row_filter:
            self._document.set_row_filter(None)
        else:
            train_on(self._document, (), "Train on all rows")
