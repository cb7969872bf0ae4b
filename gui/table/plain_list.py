"""The lists in the table's dialogs."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

from gui.controls.item_views import Index
from gui.style.theme import scaled


class IndentedCells(QStyledItemDelegate):
    """Lines the cells' text up with their header's."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return f" {value:,} " if isinstance(value, int) else f" {value} "

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(super().sizeHint(option, index).width(), scaled(24))


def plain_list(name: str, headings: Sequence[str] = ()) -> QTreeWidget:
    """Rows without branches, under columns of equal width. It shrinks to a few rows."""
    view = QTreeWidget()
    view.setAccessibleName(name)
    view.setHeaderLabels(headings)
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAllColumnsShowFocus(True)
    view.setItemDelegate(IndentedCells(view))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setMinimumHeight(scaled(90))
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.header().setSectionsMovable(False)
    return view
