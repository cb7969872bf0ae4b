"""The views around an open table, and their layout.

The views are imported and built a few at a time, so that the start page stays responsive.
"""

from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QSplitter, QTabWidget, QWidget

from gui.controls.action import make_action
from gui.controls.layouts import vbox
from gui.document.document import Document
from gui.runtime.preferences import preferences
from gui.shell.launch import define_qt_classes

_COLUMNS_WIDTH = 220
_PANEL_WIDTH = 356
_TREE_SHARE = 0.72
_SHARE_WITHOUT_TREE = 0.25
_RESULTS_HEIGHT = 290  # the least in which a chart, or more than one rule, can be read
_TAB_TIPS = {
    "Data": "The table, which you can edit",
    "Rules": "The tree as if-then rules",
    "Evaluation": "How well the tree does on rows that it has not seen",
    "Predict": "Apply the tree to one case or to a whole file",
}


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._across = QSplitter(Qt.Orientation.Horizontal, handleWidth=1)
        self._down = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        self._usual: QByteArray | None = None  # the heights to go back to, while a tab borrows some
        self._has_tree = False
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Details")
        self.menu_actions: list[QAction | None] = []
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
        self.tabs.setCornerWidget(FilterChip(document, self))
        self.rules_tab = RulesTab(document, self)
        self.evaluation_tab = EvaluationTab(document, self)
        yield
        from gui.panels.node.panel import NodePanel
        from gui.panels.predict.tab import PredictTab

        self.predict_tab = PredictTab(document, self)
        self.node_panel = NodePanel(document, self)
        yield
        self._arrange()
        self._make_actions()
        self.ensurePolished()  # now, or the first table would wait for it

    def make_room_for_table(self) -> None:
        """Until there is a tree, the table has most of its room."""
        document = self._document
        if document.model is None and not document.training:
            self._lend_height(_SHARE_WITHOUT_TREE)
        if document.table is not None and document.table.row_count == 0:
            self._show_tab(0)

    def remember_layout(self) -> None:
        settings = preferences()
        settings.setValue("across", self._across.saveState())
        settings.setValue("down", self._usual or self._down.saveState())

    def _arrange(self) -> None:
        pages = (self.editor, self.rules_tab, self.evaluation_tab, self.predict_tab)
        for page, (title, tip) in zip(pages, _TAB_TIPS.items(), strict=True):
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), tip)
        self.tabs.currentChanged.connect(self._make_room)
        self.predict_tab.file.changed.connect(self._make_room_for_rows)
        self.summary_bar.cut_off_wanted.connect(self._show_cut_off)
        self._down.splitterMoved.connect(self._keep_heights)
        self.tabs.tabBarDoubleClicked.connect(self._toggle_tall_tabs)
        tree = QWidget()
        vbox(self.summary_bar, (self.canvas, 1), parent=tree, spacing=0)
        self._down.addWidget(tree)
        self._down.addWidget(self.tabs)
        for part in (self.column_list, self._down, self.node_panel):
            self._across.addWidget(part)
        self._across.setStretchFactor(1, 1)
        self._across.setCollapsible(1, False)
        vbox(self.reading_bar, (self._across, 1), parent=self, spacing=0)
        self._reset_layout()
        for splitter, key in ((self._across, "across"), (self._down, "down")):
            if isinstance(state := preferences().value(key), QByteArray):
                splitter.restoreState(state)

    def _make_actions(self) -> None:
        for index, title in enumerate(_TAB_TIPS):
            show = partial(self._show_tab, index)
            self.menu_actions.append(make_action(self, title, show, f"Ctrl+{index + 1}"))
        self.menu_actions += [
            None,
            make_action(self, "Next Pane", self._focus_next_pane, "F6"),
            make_action(self, "Tree Only", self._toggle_tree_only, "F11"),
            make_action(self, "Tall Tabs", self._toggle_tall_tabs, "Shift+F11"),
            make_action(self, "&Reset Layout", self._reset_layout),
        ]

    def _reset_layout(self) -> None:
        middle = max(self._across.width() - _COLUMNS_WIDTH - _PANEL_WIDTH, 1)
        self._across.setSizes([_COLUMNS_WIDTH, middle, _PANEL_WIDTH])
        self._share_height(_TREE_SHARE)

    def _lend_height(self, tree_share: float) -> None:
        usual = self._usual or self._down.saveState()
        self._share_height(tree_share)
        self._usual = usual

    def _keep_heights(self) -> None:
        self._usual = None

    def _share_height(self, tree_share: float) -> None:
        self._keep_heights()
        # Far more than any screen has, so that the splitter scales them and keeps the shares.
        self._down.setSizes([round(10_000 * share) for share in (tree_share, 1 - tree_share)])

    def _toggle_tree_only(self) -> None:
        if self._down.sizes()[1] == 0:
            self._reset_layout()
        else:
            self._across.setSizes([0, self._across.width(), 0])
            self._share_height(1)

    def _toggle_tall_tabs(self) -> None:
        tree, tabs = self._down.sizes()
        self._share_height(_TREE_SHARE if tabs > tree else _SHARE_WITHOUT_TREE)

    def _show_tab(self, index: int) -> None:
        if self._down.sizes()[1] == 0:
            self._share_height(_TREE_SHARE)
        self.tabs.setCurrentIndex(index)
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

    def _start_afresh(self) -> None:
        self._has_tree = False
        self.tabs.setCurrentIndex(0)
        self._give_room_back()

    def _follow_model(self) -> None:
        had_tree, self._has_tree = self._has_tree, self._document.model is not None
        if not had_tree:
            self._make_room()

    def _make_room(self) -> None:
        """In a low window, rules and charts borrow height from the tree while they are shown."""
        if not self._has_tree:
            return
        self._give_room_back()
        tree, tabs = self._down.sizes()
        tab = self.tabs.currentWidget()
        if tab in (self.rules_tab, self.evaluation_tab) or self._lists_predictions():
            wanted = min(_RESULTS_HEIGHT, (tree + tabs) / 2)
            if 0 < tabs < wanted:
                self._lend_height(1 - wanted / (tree + tabs))

    def _lists_predictions(self) -> bool:
        tab = self.predict_tab
        return self.tabs.currentWidget() is tab and tab.file.reading is not None

    def _make_room_for_rows(self) -> None:
        is_lent = self._usual is not None
        if self.tabs.currentWidget() is self.predict_tab and self._lists_predictions() != is_lent:
            self._make_room()

    def _give_room_back(self) -> None:
        if self._usual is not None:
            self._down.restoreState(self._usual)
            self._usual = None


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
