"""Says which rows the table is filtered to, and ends the filter when clicked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.support.wording import counted
from gui.controls.buttons import push_button
from gui.controls.layouts import hbox
from gui.controls.widgets import no_mnemonic, plain_tip
from gui.document.document import Document

_WIDEST_TITLE, _LONGEST_TITLE = 190, 600


class FilterChip(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.button = push_button("", lambda: document.set_row_filter(None), "chip")
        self.button.setCursor(Qt.CursorShape.PointingHandCursor)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        hbox(self.button, parent=self, margins=(0, 4, 10, 5))
        document.filter_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        row_filter, table = self._document.row_filter, self._document.table
        self.button.setVisible(row_filter is not None)
        if row_filter is None or table is None:
            return
        title = " ".join(row_filter.title[:_LONGEST_TITLE].splitlines())
        share = f"{len(row_filter.rows):,} of {counted(table.row_count, 'row')}"
        short = self.button.fontMetrics().elidedText(
            title, Qt.TextElideMode.ElideRight, _WIDEST_TITLE
        )
        self.button.setText(no_mnemonic(f"{short} · {share}  ✕"))
        self.button.setToolTip(plain_tip(f"{title}\nClick to show all rows."))
        self.button.setAccessibleName(f"Filter: {title}, {share}. Show all rows")
