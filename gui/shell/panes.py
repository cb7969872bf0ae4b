"""Shares the window among the tree, the tabs under it and the panes at its sides."""

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.controls.action import make_action
from gui.controls.layouts import vbox
from gui.runtime.preferences import preferences
from gui.shell.folding import FoldingTabs, SidePane
from gui.style.theme import scaled, theme


class Pane(StrEnum):
    TREE = "tree"
    NODE = "node"
    TABS = "tabs"
    COLUMNS = "columns"


# Widths are in pixels, and the tabs' height is a part of theirs and the tree's together.
_USUAL_SIZES = {Pane.COLUMNS: 228, Pane.NODE: 364, Pane.TABS: 0.3}
_LEAST_WIDTHS = {Pane.COLUMNS: 210, Pane.NODE: 340}
_LEAST_TREE_WIDTH = 480
_MOST_FOR_LARGE_TEXT = 0.39  # of the width: a side pane grows with its text, but no further
_LEAST_SHARED_HEIGHT = 440  # in a lower window, the tree and the tabs take turns
_RESULTS_HEIGHT = 280  # the least in which a chart, or more than one rule, can be read
_TALL_TABS = 0.8
_COMMANDS = {
    Pane.COLUMNS: ("Column List", "Ctrl+B"),
    Pane.NODE: ("Node Panel", "Ctrl+Shift+B"),
    Pane.TABS: ("Tabs", "Ctrl+J"),
}


class Panes(QSplitter):
    """Where not all the panes fit, those that were asked for last are shown.

    The others fold, and come back when there is room. A pane that the user folded stays so.
    """

    def __init__(
        self,
        columns: QWidget,
        summary: QWidget,
        canvas: QWidget,
        tabs: FoldingTabs,
        node_panel: QWidget,
        shows_results: Callable[[], bool],
        parent: QWidget,
    ) -> None:
        # Built from the outside in, since a view is styled afresh whenever an ancestor is moved.
        super().__init__(parent, handleWidth=1, childrenCollapsible=False)
        self._canvas, self._tabs, self._shows_results = canvas, tabs, shows_results
        self._sides = {
            Pane.COLUMNS: SidePane(columns, "Columns", Qt.Edge.LeftEdge, self),
            Pane.NODE: SidePane(node_panel, "Node", Qt.Edge.RightEdge, self),
        }
        self._middle = QWidget(self)
        self._down = QSplitter(self._middle, handleWidth=1, childrenCollapsible=False)
        self._down.setOrientation(Qt.Orientation.Vertical)
        self._down.addWidget(canvas)
        self._down.addWidget(tabs)
        vbox(summary, (self._down, 1), parent=self._middle, spacing=0)
        for part in (self._sides[Pane.COLUMNS], self._middle, self._sides[Pane.NODE]):
            self.addWidget(part)
        self.setStretchFactor(1, 1)

        self._ranking = list(Pane)  # the latest to be asked for comes first
        self._shown = set(Pane)
        self._sizes = dict(_USUAL_SIZES)
        self._folded: set[Pane] = set()
        self._folded_before_presenting: set[Pane] | None = None
        self._tall = self._dragged = False
        self._tree_count = 1
        self._restore()

        self._switches = {pane: self._make_switch(pane) for pane in _COMMANDS}
        self.menu_actions: list[QAction] = [
            *self._switches.values(),
            make_action(self, "Tree Only", self._toggle_tree_only, "F11"),
            make_action(self, "Tall Tabs", self._toggle_tall_tabs, "Shift+F11"),
            make_action(self, "&Reset Layout", self._reset),
        ]
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.arrange)
        self.splitterMoved.connect(self._keep_widths)
        self._down.splitterMoved.connect(self._keep_height)
        tabs.currentChanged.connect(self._follow_tab)
        tabs.tabBarClicked.connect(lambda: self.bring_out(Pane.TABS))
        tabs.tabBarDoubleClicked.connect(self._toggle_tall_tabs)
        theme().changed.connect(self._soon.start)

    def bring_out(self, pane: Pane) -> None:
        self._folded.discard(pane)
        self._prefer(pane)

    def favour_table(self) -> None:
        """Until there is a tree, the table has most of its room."""
        self._tall = True
        self._folded.discard(Pane.TABS)
        self._prefer(Pane.TABS, Pane.COLUMNS)

    def favour_tree(self) -> None:
        self._tall = False
        self._prefer(Pane.TREE, Pane.NODE)

    def make_room_for_trees(self, count: int) -> None:
        if count != self._tree_count:
            self._tree_count = count
            self._prefer(Pane.TREE, Pane.TABS if count > 1 else Pane.NODE)

    def set_presenting(self, on: bool) -> None:
        """A presentation starts with the tree and its arithmetic, and leaves the rest as it was."""
        if on:
            self._folded_before_presenting, self._folded = self._folded, {Pane.COLUMNS, Pane.TABS}
        elif self._folded_before_presenting is not None:
            self._folded, self._folded_before_presenting = self._folded_before_presenting, None
        self.arrange()

    def remember(self) -> None:
        settings, before = preferences(), self._folded_before_presenting
        for pane, size in self._sizes.items():
            settings.setValue(f"{pane}/size", size)
            settings.setValue(
                f"{pane}/folded", pane in (self._folded if before is None else before)
            )

    def arrange(self) -> None:
        self._shown, focused = self._choose_panes(), self.focusWidget()
        had_keys = focused and focused.hasFocus()
        self._canvas.setVisible(Pane.TREE in self._shown)
        for pane, switch in self._switches.items():
            self._sides.get(pane, self._tabs).set_folded(pane not in self._shown)
            switch.setChecked(pane in self._shown)
        if had_keys and not focused.isVisible():
            self.setFocus()  # and not whichever control happens to come next
        self._share_width()
        self._share_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest and self.isVisible():
            self._soon.start()  # a view needs more room, or less
        return super().event(event)

    def _restore(self) -> None:
        settings = preferences()
        for pane in _USUAL_SIZES:
            with suppress(ValueError):
                self._sizes[pane] = float(str(settings.value(f"{pane}/size")))
            if settings.value(f"{pane}/folded", False, bool):
                self._folded.add(pane)

    def _make_switch(self, pane: Pane) -> QAction:
        title, key = _COMMANDS[pane]
        tip = f"Fold the {title.lower()} away, or back out"
        switch = make_action(self, title, partial(self._set_shown, pane), key, tip, checked=True)
        handle = self._sides.get(pane, self._tabs).handle
        handle.setToolTip(switch.toolTip())
        handle.clicked.connect(switch.trigger)
        return switch

    def _set_shown(self, pane: Pane, on: bool) -> None:
        if on:
            self.bring_out(pane)
        else:
            self._folded.add(pane)
            self.arrange()

    def _prefer(self, *panes: Pane) -> None:
        self._ranking = list(dict.fromkeys([*panes, *self._ranking]))
        self.arrange()

    def _choose_panes(self) -> set[Pane]:
        wanted = [pane for pane in self._ranking if pane not in self._folded]
        if Pane.TABS in wanted and self.height() < scaled(_LEAST_SHARED_HEIGHT):
            wanted.remove(max(Pane.TREE, Pane.TABS, key=wanted.index))
        if Pane.TREE not in wanted and Pane.NODE in wanted[1:]:  # there is no node to click
            wanted = list(dict.fromkeys([*wanted[: wanted.index(Pane.NODE)], Pane.TABS]))
        optional = [pane for pane in wanted[1:] if pane is not Pane.TREE]
        while optional and self._spare_width(set(wanted)) < 0:
            wanted.remove(optional.pop())
        return {*wanted} if Pane.TABS in wanted else {*wanted, Pane.TREE}

    def _least_width(self, side: Pane, shown: set[Pane]) -> int:
        pane = self._sides[side]
        if side not in shown:
            return pane.handle.folded_width
        return max(self._grown(_LEAST_WIDTHS[side]), pane.view.minimumSizeHint().width())

    def _grown(self, width: float) -> int:
        return round(max(width, min(scaled(width), self.width() * _MOST_FOR_LARGE_TEXT)))

    def _spare_width(self, shown: set[Pane]) -> int:
        page = self._tabs.least_open_size().width() if Pane.TABS in shown else 0
        sides = sum(self._least_width(side, shown) + self.handleWidth() for side in self._sides)
        return self.width() - sides - max(self._tree_count * _LEAST_TREE_WIDTH, page)

    def _share_width(self) -> None:
        spare, widths = max(self._spare_width(self._shown), 0), {}
        for side in (Pane.NODE, Pane.COLUMNS):
            least = self._least_width(side, self._shown)
            more = min(self._grown(self._sizes[side]) - least, spare) if side in self._shown else 0
            widths[side], spare = least + more, spare - more
        middle = self.width() - sum(widths.values()) - 2 * self.handleWidth()
        self._middle.setMinimumWidth(max(middle - spare, 1))  # so that a drag stops there
        self.setSizes([widths[Pane.COLUMNS], middle, widths[Pane.NODE]])

    def _share_height(self) -> None:
        """Rules and charts borrow height from the tree while they are shown."""
        height = self._down.height() - self._down.handleWidth()
        tabs = round(height * (_TALL_TABS if self._tall else self._sizes[Pane.TABS]))
        if self._shows_results() and not self._dragged:
            tabs = max(tabs, min(scaled(_RESULTS_HEIGHT), height // 2))
        if Pane.TREE in self._shown:
            tabs = min(tabs, self._tabs.maximumHeight())
            self._down.setSizes([height - tabs, tabs])

    def _keep_widths(self) -> None:
        for side in self._shown & self._sides.keys():
            width = self._sides[side].width()
            is_capped = width > self.width() * _MOST_FOR_LARGE_TEXT
            self._sizes[side] = width if is_capped else width / theme().scale

    def _keep_height(self) -> None:
        if Pane.TABS in self._shown:
            self._sizes[Pane.TABS] = self._tabs.height() / (self._down.height() - 1)
            self._tall, self._dragged = False, True

    def _follow_tab(self) -> None:
        self._dragged = False
        self.arrange()

    def _toggle_tree_only(self) -> None:
        self._folded = set() if self._shown == {Pane.TREE} else set(_COMMANDS)
        self.favour_tree()

    def _toggle_tall_tabs(self) -> None:
        self._tall = not self._tall
        self.bring_out(Pane.TABS)

    def _reset(self) -> None:
        self._sizes, self._folded, self._dragged = dict(_USUAL_SIZES), set(), False
        self.favour_tree()
