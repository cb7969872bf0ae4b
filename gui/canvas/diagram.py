"""The shown part of a tree, laid out: where each card, stub and edge lies."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.drawing.folding import Folding
from core.drawing.layout import Direction, tidy_layout
from core.support.progress import Progress, paced, portion, silent
from core.support.wording import counted
from core.tree.graph import to_networkx
from core.tree.tree import Tree
from gui.canvas.card_factory import CardFactory
from gui.canvas.text_metrics import Face, text_width

STUB_FACE = Face(11)
STUB_HEIGHT = 20
STUB_OVERHANG = 17  # how far a stub hangs below its card
_MORE_HEIGHT = 28
_KNOB = 18
_LEVEL_GAPS = {Direction.TOP_DOWN: (22, 58), Direction.LEFT_TO_RIGHT: (44, 72)}  # least, most
_SIBLING_GAPS = {Direction.TOP_DOWN: 14, Direction.LEFT_TO_RIGHT: STUB_OVERHANG + 7}
_CLEAR_OF_STUBS = 50  # the level gap in which edges pass below their neighbours' stubs
_GRACEFUL_GAP = 42  # in a smaller one thick edges look squashed,
SQUEEZE_ZOOM = 0.8  # which is worth it only to keep the zoom from falling below this
_SQUEEZABLE = 80  # boxes: more will not fit a window anyway
_PHRASE = "Arranging the cards"


@dataclass(frozen=True, eq=False)
class Diagram:
    """Arrays indexed by box, breadth-first. A box is a node's card or a "+N branches" stub."""

    cards: CardFactory
    folding: Folding
    direction: Direction
    boxes: dict[int, int]  # by node, and by ~node for a node's "more branches"
    node: np.ndarray  # for "more branches", the node whose branches they are
    is_more: np.ndarray
    parent: np.ndarray  # the root's is itself
    children: np.ndarray  # how many boxes hang from it
    left: np.ndarray
    top: np.ndarray
    right: np.ndarray
    bottom: np.ndarray
    share: np.ndarray  # of the rows of the shown root
    bounds: QRectF

    @property
    def tree(self) -> Tree:
        return self.cards.tree

    def shown_nodes(self) -> list[int]:
        return self.node[~self.is_more].tolist()

    def rect(self, box: int) -> QRectF:
        left, top = self.left.item(box), self.top.item(box)
        return QRectF(left, top, self.right.item(box) - left, self.bottom.item(box) - top)

    def rect_around(self, boxes: list[int]) -> QRectF:
        left, top = self.left[boxes].min(), self.top[boxes].min()
        return QRectF(left, top, self.right[boxes].max() - left, self.bottom[boxes].max() - top)

    def child_boxes(self, box: int) -> range:
        first = 1 + int(self.parent[1:].searchsorted(box))
        return range(first, first + self.children.item(box))

    def is_question(self, box: int) -> bool:
        return not self.is_more[box] and bool(self.cards.is_question[self.node[box]])

    def is_folded(self, box: int) -> bool:
        """Whether it is a card with a stub in place of all its children."""
        return not self.children[box] and self.is_question(box)

    def stub_text(self, box: int) -> str:
        node = self.node.item(box)
        if self.is_more[box]:
            return _more_text(self.tree.child_count[node] - self.children[self.parent[box]] + 1)
        return "+" + counted(int(self.tree.subtree_size[node]) - 1, "node")

    def handle(self, box: int) -> QRectF:
        """What unfolds or folds a question: its stub, or the knob in the same place."""
        rect = self.rect(box)
        width, height = _KNOB, _KNOB
        if self.is_folded(box):
            width, height = round(text_width(self.stub_text(box), STUB_FACE)) + 22, STUB_HEIGHT
        top = rect.bottom() + STUB_OVERHANG - (STUB_HEIGHT + height) / 2
        return QRectF(rect.center().x() - width / 2, top, width, height)

    def within(self, area: QRectF) -> np.ndarray:
        """The boxes that reach into an area."""
        return np.flatnonzero(
            (self.right >= area.left())
            & (self.left <= area.right())
            & (self.bottom >= area.top() - STUB_OVERHANG)
            & (self.top <= area.bottom())
        )

    def nearest(self, point: QPointF) -> int:
        across = (self.left + self.right) / 2 - point.x()
        down = (self.top + self.bottom) / 2 - point.y()
        return int(np.where(self.is_more, np.inf, across**2 + down**2).argmin())

    def path(self, node: int | None) -> list[int]:
        """The boxes on the way to a node, as far as it is shown."""
        if node is None:
            return []
        boxes = []
        for step in self.tree.path(node):
            if step in self.boxes:
                boxes.append(self.boxes[step])
            elif boxes:
                more = self.boxes.get(~self.node.item(boxes[-1]))
                return boxes if more is None else [*boxes, more]
        return boxes

    def holding(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the boxes that show one of the masked nodes, and of those that hide one."""
        inside = self.tree.shape.summed_up(nodes.astype(np.int32))
        cards = np.flatnonzero(~self.is_more)[1:]
        in_sight = np.bincount(self.parent[cards], inside[self.node[cards]], len(self.node))
        hides = inside[self.node] - nodes[self.node] > in_sight
        stubs = np.where(self.is_more, hides[self.parent], hides & (self.children == 0))
        return nodes[self.node] & ~self.is_more, stubs


def arrange(
    cards: CardFactory,
    folding: Folding,
    direction: Direction,
    room: QSizeF | None = None,
    progress: Progress = silent,
) -> Diagram:
    """Lay out the shown nodes. A small diagram's levels close up to fit the `room`."""
    keys, parents = _boxes(folding, portion(progress, 0, 0.05))
    shown = [key for key in keys if key >= 0]
    if folding.root:  # for the branch into an isolated subtree
        shown.append(cards.tree.parent.item(folding.root))
    graph = to_networkx(cards.tree, shown, portion(progress, 0.05, 0.4))
    graph.add_edges_from((~key, key) for key in keys if key < 0)
    ids, parent = np.array(keys), np.array(parents)
    is_more = ids < 0
    node = np.where(is_more, ~ids, ids)
    children = np.bincount(parent[1:], minlength=len(keys))
    level = cards.tree.depth[node] - cards.tree.depth[folding.root] + is_more
    widths, heights = np.empty(len(keys)), np.full(len(keys), _MORE_HEIGHT)
    measuring = paced(keys, len(keys), portion(progress, 0.4, 0.65), "Measuring the cards")
    for box, key in enumerate(measuring):
        if key >= 0:
            widths[box], heights[box] = cards.add(graph, key)
        else:
            hidden = cards.tree.child_count[~key] - children[parent[box]] + 1
            widths[box] = 2 * round(text_width(_more_text(hidden), STUB_FACE) / 2) + 24
    lengths = np.zeros(level[-1] + 1)
    np.maximum.at(lengths, level, heights if direction is Direction.TOP_DOWN else widths)
    if direction is Direction.LEFT_TO_RIGHT:  # even columns keep the edges clear of the cards
        widths = np.where(is_more, widths, lengths[level])

    sizes = dict(zip(keys, zip(widths.data, heights.data, strict=True), strict=True))
    folded = cards.is_question[node] & ~is_more & (children == 0)
    least, gap = _LEVEL_GAPS[direction]
    if room is not None and len(keys) <= _SQUEEZABLE and len(lengths) > 1:
        length = room.height() if direction is Direction.TOP_DOWN else room.width()
        filled, gaps = lengths.sum() + STUB_OVERHANG * folded.any(), len(lengths) - 1
        at_full_size = (length - filled) / gaps
        zoomed_out = (length / SQUEEZE_ZOOM - filled) / gaps
        if (level[folded] < level[-1]).any():
            least = max(least, STUB_OVERHANG + 12) if cards.compact else _CLEAR_OF_STUBS
        gap = int(np.clip(max(at_full_size, min(zoomed_out, _GRACEFUL_GAP)), least, gap))
    apart = _SIBLING_GAPS[direction]
    placing = portion(progress, 0.65, 1)
    positions = tidy_layout(graph, folding.root, sizes, direction, apart, apart + 10, gap, placing)
    centres = np.rint([positions[key] for key in keys])
    left, top = centres[:, 0] - widths / 2, centres[:, 1] - heights / 2
    right, bottom = left + widths, top + heights

    rows = np.where(is_more, 0, cards.tree.rows[node])
    hidden_rows = cards.tree.rows[node] - np.bincount(parent[1:], rows[1:], len(keys))[parent]
    share = np.where(is_more, hidden_rows, rows) / max(rows[0], 1)
    bounds = QRectF(0, 0, right.max(), (bottom + STUB_OVERHANG * folded).max())
    return Diagram(
        cards=cards,
        folding=folding,
        direction=direction,
        boxes={key: box for box, key in enumerate(keys)},
        node=node,
        is_more=is_more,
        parent=parent,
        children=children,
        left=left,
        top=top,
        right=right,
        bottom=bottom,
        share=share,
        bounds=bounds,
    )


def _boxes(folding: Folding, progress: Progress) -> tuple[list[int], list[int]]:
    keys, parents = [folding.root], [0]
    for box, key in enumerate(paced(keys, folding.at_most_shown, progress, _PHRASE)):
        if key >= 0 and (count := folding.tree.child_count.item(key)):
            shown = folding.shown_children(key)
            if 0 < len(shown) < count:
                shown.append(~key)
            keys += shown
            parents += [box] * len(shown)
    return keys, parents


def _more_text(branches: int) -> str:
    return "+" + counted(int(branches), "branch", "branches")
