"""The canvas's commands: for the View menu, the buttons, the keys and the context menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.support.wording import counted
from core.tree.tree import Stop
from gui.canvas.minimap import Minimap
from gui.canvas.selection_sync import SelectionSync
from gui.controls.action import fill_menu, make_action, pop_up

_ZOOM_STEP = 1.25
_DEPTHS = range(1, 10)


class CanvasCommands(QObject):
    def __init__(
        self, selection: SelectionSync, minimap: Minimap, copy_image: Callable[[], None]
    ) -> None:
        super().__init__(selection)
        self.selection, self.arranger = selection, selection.arranger
        self.document = selection.document
        self.view = view = selection.view
        command, on_canvas = partial(make_action, self), partial(make_action, view, local=True)
        keys = QKeySequence.StandardKey
        self.fit = command("&Fit", view.fit, "Ctrl+0", "Bring all that is unfolded into sight")
        self.zoom_in = command(
            "Zoom &In", partial(self._zoom, _ZOOM_STEP), [keys.ZoomIn, "Ctrl+="], "Zoom in"
        )
        self.zoom_out = command(
            "Zoom &Out", partial(self._zoom, 1 / _ZOOM_STEP), keys.ZoomOut, "Zoom out"
        )
        self.actual_size = command("Actual &Size", partial(view.zoom_to, 1))
        self.left_to_right = command(
            "&Left to Right",
            self._restyle,
            "Ctrl+Shift+L",
            "Lay the tree out from left to right",
            checked=False,
        )
        tip = "Draw as the books do: values on the edges, and the classes' counts in the nodes"
        self.textbook = command(
            "Te&xtbook Style", self._restyle, "Ctrl+Shift+Y", tip, checked=False
        )
        tip = "Show the branches that pruning cut, as ghosts"
        self.pruned = command(
            "P&runed Branches", self._show_pruned, "Ctrl+Shift+P", tip, checked=False
        )
        self.styles = [self.textbook, self.pruned, self.left_to_right]
        self.minimap = command("&Minimap", minimap.set_wanted, checked=True)
        self.search = command("Find in &Tree", self._start_search, "Ctrl+Shift+F")
        self.toggle = on_canvas("Fold", self._toggle_selected, ["Return", "Enter"])
        self.unfold_below = on_canvas("Unfold Everything &Below", self._unfold_below, "*")
        self.unfold_all = command(
            "&Unfold All", partial(self._unfold_to, None), "Ctrl+Shift+U", "Show every node"
        )
        self.depths = [
            on_canvas(counted(depth, "Level"), partial(self._unfold_to, depth), str(depth))
            for depth in _DEPTHS
        ]
        self.depth_menu = fill_menu(QMenu("Unfold to &Depth", view), self.depths)
        self.overview = command("Fold to Fit the &Window", self._reopen, "Ctrl+9")
        self.isolate = on_canvas("Isolate This Subtr&ee", self._isolate, "F")
        self.show_whole = on_canvas("Show the W&hole Tree", self._show_whole, "Backspace")
        self.make_leaf = command("Make Leaf", self.document.make_leaf)
        self.grow = command("Grow from Here", self.document.grow_from_here)
        self.copy_image = command(
            "Co&py Tree as Image", copy_image, "Ctrl+Shift+C", "Copy what is unfolded as a picture"
        )
        on_canvas("Zoom In", self.zoom_in.trigger, ["+", "="])
        on_canvas("Zoom Out", self.zoom_out.trigger, "-")
        on_canvas("Fit", self.fit.trigger, "0")
        on_canvas("Find", self._start_search, "/")
        self.folding = [self.unfold_all, self.depth_menu.menuAction(), self.overview]
        self._of_node = [self.toggle, self.unfold_below, self.isolate]
        all_folding = [*self.folding, None, *self._of_node, self.show_whole]
        self.folding_menu = fill_menu(QMenu("Fol&ding", view), all_folding)
        self.menu_actions: list[QAction | None] = [
            *(self.fit, self.zoom_in, self.zoom_out, self.actual_size, None),
            *(self.folding_menu.menuAction(), self.search, *self.styles, self.minimap),
        ]
        view.menu_wanted.connect(self._show_menu)
        self.arranger.arranged.connect(self._enable)
        self.document.selection_changed.connect(self._enable)
        self.document.shows_pruned_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        diagram, node = self.arranger.diagram, self.document.selected_node
        self.pruned.setChecked(self.document.shows_pruned)
        others = *self.folding_menu.actions(), self.copy_image, self.make_leaf, self.grow
        for action in (*self.menu_actions, *self.depths, *others):
            if action is not None:
                action.setEnabled(diagram is not None)
        if diagram is None:
            return
        box = None if node is None else diagram.boxes.get(node)
        for action in (*self._of_node, self.make_leaf):
            action.setEnabled(box is not None and diagram.is_question(box))
        folded = box is not None and diagram.is_folded(box)
        self.toggle.setText("&Unfold" if folded else "Fold")
        self.isolate.setEnabled(self.isolate.isEnabled() and box != 0)
        self.show_whole.setEnabled(diagram.folding.root != 0)

    def _show_menu(self, node: int | None, place: QPoint) -> None:
        actions: list[QAction | None] = [self.fit, *self.folding, None, *self.styles]
        if node is not None:
            self.selection.select_in_place(node)
            actions = [*self._of_node, None, self.make_leaf, self.grow]
        show_whole = [self.show_whole] if self.show_whole.isEnabled() else []
        pop_up(fill_menu(QMenu(self.view), [*actions, None, *show_whole, self.copy_image]), place)

    def _zoom(self, factor: float) -> None:
        view, diagram, box = self.view, self.view.diagram, self.view.highlights.selected
        centre = None if diagram is None or box is None else diagram.rect(box).center()
        on_selected = centre is not None and view.in_sight().contains(centre)
        pixel = view.to_pixel(centre) if centre is not None and on_selected else None
        view.zoom_to(view.zoom * factor, pixel)

    def _restyle(self, _: bool) -> None:
        turned = self.left_to_right.isChecked()
        direction = Direction.LEFT_TO_RIGHT if turned else Direction.TOP_DOWN
        self.arranger.set_style(direction, self.textbook.isChecked())

    def _show_pruned(self, on: bool) -> None:
        self.document.set_shows_pruned(on)
        model = self.document.model
        if on and model and not (model.is_resizable and Stop.PRUNED in model.tree.stop):
            self.document.told.emit("This tree has no pruned branches to show.")

    def _start_search(self) -> None:
        self.selection.search.show()
        self.selection.search.setFocus()
        self.selection.search.selectAll()

    def _toggle_selected(self) -> None:
        if self.view.highlights.selected is not None:
            self.arranger.toggle(self.view.highlights.selected)

    def _unfold_below(self) -> None:
        if (node := self.document.selected_node) is not None:
            self.arranger.refold(lambda folding: folding.unfold_below(node), node)

    def _unfold_to(self, depth: int | None) -> None:
        if depth is None:
            self.arranger.refold(lambda folding: Folding.whole(folding.tree, folding.root))
        else:
            self.arranger.refold(
                lambda folding: Folding.to_depth(folding.tree, depth, folding.root)
            )

    def _reopen(self) -> None:
        if self.arranger.diagram is not None:
            self.arranger.isolate(self.arranger.diagram.folding.root)

    def _isolate(self) -> None:
        self.arranger.isolate(self.document.selected_node or 0)

    def _show_whole(self) -> None:
        self.arranger.isolate(0)
        if self.document.selected_node is not None:
            self.arranger.reveal(self.document.selected_node)
