"""Keeps the canvas's diagram in step with the document's tree, and with the user's folding."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, QTimer, Signal

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.model.model import Model
from core.support.progress import Progress, silent
from core.tree.tree import Stop, Tree
from gui.canvas.camera import fitting_zoom
from gui.canvas.card import Detail, Look
from gui.canvas.card_factory import CardFactory, CardOptions
from gui.canvas.diagram import Diagram, arrange
from gui.canvas.first_view import first_view, is_best_seen_whole, needs_slim_cards
from gui.canvas.view import TreeView
from gui.document.document import Document
from gui.style.theme import theme

_LEAST_MAGNIFICATION = 1.35  # in a presentation
_QUICK_NODES = 400  # more than these are laid out on a worker
_RESIZE_PAUSE_MS = 120


class Arranger(QObject):
    arranged = Signal()
    tree_arrived = Signal()

    def __init__(self, document: Document, view: TreeView, of_compared: bool = False) -> None:
        super().__init__(view)
        self.document, self.view, self._of_compared = document, view, of_compared
        self._job = "compared layout" if of_compared else "canvas layout"
        self.direction, self.textbook = Direction.TOP_DOWN, False
        self._as_opened = True  # nothing was folded or unfolded, so the window's size decides
        self._shows_pruned = False  # as last laid out
        self._before_temporary: Folding | None = None
        self._last_revealed = 0, False  # the last reveal, which may overtake a layout on the worker
        self._resize_pause = QTimer(self, singleShot=True, interval=_RESIZE_PAUSE_MS)
        self._resize_pause.timeout.connect(self._follow_size)
        view.resized.connect(self._resize_pause.start)
        view.handle_clicked.connect(self.toggle)
        document.opened.connect(self._start_afresh)
        document.shows_pruned_changed.connect(self._follow_model)
        document.compared_changed.connect(self._resize_pause.start)  # to open at the differences
        document.presenting_changed.connect(self._magnify)
        theme().changed.connect(self._magnify)
        changed = document.compared_changed if of_compared else document.model_changed
        changed.connect(self._follow_model)
        self._magnify()
        self._follow_model()

    @property
    def model(self) -> Model | None:
        return self.document.compared if self._of_compared else self.document.model

    @property
    def differing(self) -> list[int]:
        """The nodes at which this tree first parts from the one beside it."""
        comparison, model = self.document.comparison, self.model
        if comparison is None or model is None:
            return []
        nodes = (pair[self._of_compared] for pair in comparison.differences)
        # Just after the tree on show changes, the comparison is still of the last one.
        return [node for node in nodes if node < model.tree.node_count]

    @property
    def diagram(self) -> Diagram | None:
        """The diagram on show, unless it is of a tree that has just been replaced."""
        diagram, model = self.view.diagram, self.model
        return diagram if diagram and model and diagram.tree is model.tree else None

    def refold(self, change: Callable[[Folding], Folding], anchor: int | None = None) -> None:
        """Change the folding, keeping the node `anchor` where it is.

        With no anchor, the node under the pointer stays put; with neither, the result is fitted.
        """
        if self.diagram is not None:
            self._as_opened, self._before_temporary = False, None
            self._lay_out(change(self.diagram.folding), lambda new: self._hold_or_fit(new, anchor))

    def toggle(self, box: int) -> None:
        """Fold a question, or unfold what a stub stands for."""
        if (diagram := self.diagram) is not None:
            node, hides = diagram.node.item(box), diagram.is_more[box] or diagram.is_folded(box)
            self.refold(lambda folding: folding.unfold(node) if hides else folding.fold(node), node)

    def set_style(self, direction: Direction, textbook: bool) -> None:
        if (direction, textbook) != (self.direction, self.textbook):
            self.direction, self.textbook = direction, textbook
            self._restyle()

    def isolate(self, root: int) -> None:
        """Open one subtree as though it were the whole tree."""
        if self.diagram is not None:
            self.document.jobs.cancel(self._job)
            self._open(self._first_view(self._cards(), root))

    def reveal(self, node: int, temporary: bool = False) -> None:
        """Unfold and move to show a node. The next `temporary` call folds this one back."""
        diagram = self.diagram
        if diagram is None:
            return
        before = self._before_temporary if temporary and self._before_temporary else diagram.folding
        folding, self._last_revealed = before.reveal(node), (node, temporary)
        if folding is diagram.folding or (temporary and node in diagram.boxes):
            self._look_at(node, temporary)
            return

        def show(new: Diagram) -> None:
            self._display(new, self._steady_node())
            if self._last_revealed[0] in new.boxes:
                self._look_at(*self._last_revealed)

        self._as_opened, self._before_temporary = False, before if temporary else None
        self._lay_out(folding, show)

    def _start_afresh(self) -> None:
        self._before_temporary = None
        self.view.set_diagram(None)

    def _magnify(self) -> None:
        wanted = max(theme().scale, _LEAST_MAGNIFICATION) if self.document.presenting else 1
        if wanted != self.view.magnification:
            self.view.magnification = wanted
            if self.diagram is not None:
                self.isolate(self.diagram.folding.root)

    def _restyle(self) -> None:
        if self.diagram is None:
            self._follow_model()
        elif self._as_opened and self.view.highlights.hovered is None:
            self.isolate(self.diagram.folding.root)
        else:
            self.refold(lambda folding: folding)

    def _card_options(self) -> CardOptions:
        model = self.model
        assert model is not None
        is_low = needs_slim_cards(model.tree, self.direction, self.view.room())
        return CardOptions(
            look=Look.TEXTBOOK if self.textbook else Look.SLIM if is_low else Look.FULL,
            criterion=model.recipe.criterion,
            unpruned=self.diagram.cards.options.unpruned if self.diagram else None,
        )

    def _cards(self) -> CardFactory:
        """Those on show, which are measured already, unless they should now look otherwise."""
        assert self.model is not None
        diagram, options = self.diagram, self._card_options()
        if diagram is not None and diagram.cards.options == options:
            return diagram.cards
        return CardFactory(self.model.tree, options)

    def _first_view(self, cards: CardFactory, root: int = 0) -> Diagram:
        view, marked = self.view, self.differing
        return first_view(cards, self.direction, view.room(), root, view.magnification, marked)

    def _follow_size(self) -> None:
        diagram = self.diagram
        if diagram is None or self.document.jobs.running(self._job):
            return
        if self._as_opened and self.view.fitted:
            self.isolate(diagram.folding.root)
        elif diagram.cards.options != self._card_options():
            self._lay_out(diagram.folding, lambda new: self._display(new, self._steady_node()))

    def _follow_model(self) -> None:
        model, old, jobs = self.model, self.view.diagram, self.document.jobs
        if model is None:
            jobs.cancel(self._job)
            self.view.set_diagram(None)
            self.arranged.emit()
            self.tree_arrived.emit()
            return
        tree, direction, room = model.tree, self.direction, self.view.room()
        options, magnification = self._card_options(), self.view.magnification
        marked, shows_pruned = self.differing, self.document.shows_pruned
        if old is not None and not _same_start(old.tree, tree):
            old = None
        has_ghosts = shows_pruned and bool((tree.stop == Stop.PRUNED).any())
        steered = model.hand_edited or model.stepping
        reopen = old is None or (self._as_opened and self.view.fitted and not steered)

        def work(progress: Progress) -> Diagram:
            from core.model.pruned import cuts_of  # here, or launch would wait for the learner

            cuts = cuts_of(model, progress) if has_ghosts else None
            cards = CardFactory(tree, options._replace(unpruned=cuts.unpruned if cuts else None))
            if old is None or reopen:
                root = 0 if old is None else tree.counterpart(old.tree, old.folding.root)
                return first_view(cards, direction, room, root, magnification, marked)
            folding = old.folding.carried_to(tree)
            return arrange(cards, folding, direction, room / magnification, progress)

        def done(diagram: Diagram) -> None:
            self._before_temporary, self._shows_pruned = None, shows_pruned
            if reopen:
                self._open(diagram)
            else:
                self._as_opened &= not steered
                self._display(diagram, self._steady_node())
            if room != self.view.room():
                self._follow_size()
            self.tree_arrived.emit()

        jobs.start(self._job, work, done, "Laying out the tree", self._lay_out_after_cancel)

    def _lay_out_after_cancel(self) -> None:
        """Cancelling must not leave the canvas on a tree that is gone."""
        if self.diagram is None and self.model is not None:
            self._shows_pruned = self.document.shows_pruned
            self._open(self._first_view(self._cards()))
            self.tree_arrived.emit()

    def _lay_out(self, folding: Folding, show: Callable[[Diagram], None]) -> None:
        cards, direction = self._cards(), self.direction
        room = self.view.room() / self.view.magnification

        def work(progress: Progress) -> Diagram:
            return arrange(cards, folding, direction, room, progress)

        if min(folding.at_most_shown, cards.tree.subtree_size[folding.root]) > _QUICK_NODES:
            self.document.jobs.start(self._job, work, show, "Laying out the tree")
        else:
            self.document.jobs.cancel(self._job)
            show(work(silent))

    def _open(self, diagram: Diagram) -> None:
        self._as_opened, self._before_temporary = True, None
        self._display(diagram, None)

    def _hold_or_fit(self, diagram: Diagram, anchor: int | None) -> None:
        self._display(diagram, self._pointed_node() if anchor is None else anchor, firmly=True)

    def _display(self, diagram: Diagram, anchor: int | None, firmly: bool = False) -> None:
        """Show a diagram, fitted, or with a node of the one that it replaces staying put."""
        view, old = self.view, self.view.diagram
        room, old_transform = view.room(), view.transform()
        legible = (
            is_best_seen_whole(diagram, room, view.magnification)
            or fitting_zoom(diagram.bounds, room) >= view.zoom
        )
        keep_fitted = view.fitted and legible and not firmly and self._pointed_node() is None
        view.set_diagram(diagram)
        if old is None or anchor is None or keep_fitted:
            view.fit(readably=self._as_opened)
        else:
            same_tree = old.tree is diagram.tree
            match = anchor if same_tree else diagram.tree.counterpart(old.tree, anchor)
            path = [box for box in diagram.path(match) if diagram.is_card[box]] or [0]
            was = _top_middle(old, old.boxes.get(anchor, 0))
            view.pin(_top_middle(diagram, path[-1]), view.to_pixel(was))
        if old is not None and not self._as_opened:
            view.animation.begin(old, old_transform, diagram)
        self.arranged.emit()
        if self._shows_pruned != self.document.shows_pruned:  # this layout overtook the ghosts'
            self._follow_model()

    def _pointed_node(self) -> int | None:
        diagram, box = self.view.diagram, self.view.highlights.hovered
        return None if diagram is None or box is None else diagram.node.item(box)

    def _steady_node(self) -> int | None:
        """The node that the user is most likely looking at."""
        view, diagram = self.view, self.view.diagram
        if diagram is None or view.highlights.hovered is not None:
            return self._pointed_node()
        box = view.highlights.selected
        if box is None or not view.in_sight().intersects(diagram.rect(box)):
            box = diagram.nearest(view.in_sight().center())
        return diagram.node.item(box)

    def _look_at(self, node: int, with_path: bool) -> None:
        view, diagram = self.view, self.view.diagram
        assert diagram is not None
        box = diagram.boxes[node]
        if box == view.highlights.hovered:
            return
        area = diagram.rect(box)
        if view.detail is Detail.BLOCK:  # too far out to read it
            view.zoom_to(1, view.to_pixel(area.center()))
        company = diagram.path(node) if with_path else diagram.child_boxes(box)
        group = diagram.rect_around([box, *company])
        fitting = fitting_zoom(group, view.room())
        if with_path:  # all of the path if that can be read, or else as much as can be in full
            wanted = fitting if fitting >= Detail.BRIEF / 100 else Detail.FULL / 100
            if wanted < view.zoom:
                view.zoom_to(wanted)
        view.bring_into_sight(group if fitting >= view.zoom else area)


def _same_start(old: Tree, new: Tree) -> bool:
    """Whether the folding suits the new tree: not for another target or first question."""
    if old.schema.target.name != new.schema.target.name:
        return False
    before, now = old.question(0), new.question(0)
    return before is None or now is None or before.name == now.name


def _top_middle(diagram: Diagram, box: int) -> QPointF:
    """A point that stays put on a card which changes between a leaf and a question."""
    return QPointF(diagram.rect(box).center().x(), diagram.top.item(box))
