"""The views around an open table.

The views are imported and built a few at a time, so that the start page stays responsive.
"""

from collections.abc import Generator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.controls.action import make_action
from gui.controls.layouts import vbox
from gui.document.document import Document
from gui.shell.folding import FoldingTabs
from gui.shell.launch import define_qt_classes
from gui.shell.panes import Pane, Panes


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._has_tree = False
        self.tabs = FoldingTabs()
        self.tabs.setAccessibleName("Details")
        self.menu_actions: list[QAction] = []
        # Connected before the canvas is, so that the first tree is fitted to its final room.
        document.opened.connect(self._start_afresh)
        document.model_changed.connect(self._follow_model)

    def build(self) -> Generator[None, None, None]:
        """Build the views, pausing about every tenth of a second."""
        document = self._document
        yield from define_qt_classes()
        from gui.canvas.pane import CanvasPane
        from gui.panels.summary_bar import SummaryBar
        from gui.table.column_list import ColumnList
        from gui.table.reading_bar import ReadingBar

        self.reading_bar = ReadingBar(document, self)
        self.column_list = ColumnList(document, self)
        self.summary_bar = SummaryBar(document, self)
        self.canvas = CanvasPane(document, self)
        yield
        from gui.panels.evaluation.tab import EvaluationTab
        from gui.panels.rules.tab import RulesTab
        from gui.table.editor import TableEditor
        from gui.table.filter_chip import FilterChip

        self.editor = TableEditor(document, self)
        self.tabs.set_corner(FilterChip(document, self))
        self.rules_tab = RulesTab(document, self)
        self.evaluation_tab = EvaluationTab(document, self)
        yield
        from gui.panels.compare.tab import CompareTab
        from gui.panels.node.panel import NodePanel
        from gui.panels.partition.tab import PartitionTab
        from gui.panels.predict.tab import PredictTab

        self.predict_tab = PredictTab(document, self)
        self.partition_tab = PartitionTab(document, self)
        self.compare_tab = CompareTab(document, self)
        self.node_panel = NodePanel(document, self)
        yield
        self._arrange()
        self._make_actions()
        self.ensurePolished()  # now, or the first table would wait for it

    def make_room_for_table(self) -> None:
        document = self._document
        if document.model is None and not document.training:
            self.panes.favour_table()
        if document.table is not None and document.table.row_count == 0:
            self._show_tab(0)

    def _arrange(self) -> None:
        self.panes = Panes(
            self.column_list,
            self.summary_bar,
            self.canvas,
            self.tabs,
            self.node_panel,
            self._shows_results,
            self,
        )
        for page, title, tip in (
            (self.editor, "Data", "The table, which you can edit"),
            (self.rules_tab, "Rules", "The tree as if-then rules"),
            (self.evaluation_tab, "Evaluation", "How well the tree does on rows it has not seen"),
            (self.predict_tab, "Predict", "Apply the tree to one case or to a whole file"),
            (self.partition_tab, "Partition", "The rows and the tree’s regions, on two columns"),
            (self.compare_tab, "Compare", "Trees that you kept, scored on the same rows"),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), tip)
        vbox(self.reading_bar, (self.panes, 1), parent=self, spacing=0)
        self.predict_tab.file.changed.connect(self.panes.arrange)
        self.summary_bar.cut_off_wanted.connect(self._show_cut_off)
        self._document.presenting_changed.connect(self._follow_presenting)
        self._document.compared_changed.connect(self._follow_comparison)
        self._follow_presenting()

    def _make_actions(self) -> None:
        for index in range(self.tabs.count()):
            title, show = self.tabs.tabText(index), partial(self._show_tab, index)
            self.menu_actions.append(make_action(self, title, show, f"Ctrl+{index + 1}"))
        for action in filter(None, self.canvas.menu_actions):  # in a low window, tabs may cover it
            source = menu if isinstance(menu := action.menu(), QMenu) else action
            source.triggered.connect(lambda: self.panes.bring_out(Pane.TREE))
        self.layout_actions = [
            *self.panes.menu_actions,
            None,
            make_action(self, "Next Pane", self._focus_next_pane, "F6"),
        ]

    def _show_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.panes.bring_out(Pane.TABS)
        _focus(self.tabs.currentWidget())

    def _show_cut_off(self) -> None:
        self.evaluation_tab.open_cut_off()
        self._show_tab(self.tabs.indexOf(self.evaluation_tab))

    def _focus_next_pane(self) -> None:
        panes = [self.column_list, self.canvas, self.tabs.currentWidget(), self.node_panel]
        focused = QApplication.focusWidget()
        here = next((i for i, pane in enumerate(panes) if focused and _holds(pane, focused)), -1)
        for pane in panes[here + 1 :] + panes[: here + 1]:
            if _focus(pane):
                return

    def _follow_presenting(self) -> None:
        self.reading_bar.setHidden(self._document.presenting)
        self.panes.set_presenting(self._document.presenting)

    def _follow_comparison(self) -> None:
        self.panes.make_room_for_trees(1 if self._document.compared is None else 2)

    def _start_afresh(self) -> None:
        self._has_tree = False
        self.tabs.setCurrentIndex(0)

    def _follow_model(self) -> None:
        had_tree, self._has_tree = self._has_tree, self._document.model is not None
        if self._has_tree and not had_tree:
            self.panes.favour_tree()

    def _shows_results(self) -> bool:
        tab = self.tabs.currentWidget()
        if tab is self.predict_tab:
            return self.predict_tab.file.reading is not None
        return self._has_tree and (tab is not self.editor or self._document.presenting)


def _holds(pane: QWidget, widget: QWidget) -> bool:
    return pane is widget or pane.isAncestorOf(widget)


def _focus(pane: QWidget) -> bool:
    """Give the keyboard to a pane, or to the first control in it that takes it."""
    for widget in (pane.focusProxy() or pane, *pane.findChildren(QWidget)):
        takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if takes_keys and widget.isVisible() and widget.isEnabled():
            widget.setFocus(Qt.FocusReason.ShortcutFocusReason)
            return True
    return False
