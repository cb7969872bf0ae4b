"""The shown part of a tree, laid out: where each card, stub and edge lies."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.drawing.folding import Folding
from core.drawing.layout import Direction, tidy_layout
from core.support.progress import Progress, paced, portion, silent
from core.support.wording import counted
from core.tree.graph import to_networkx
from core.tree.tree import Tree
from gui.canvas.captions import more_branches
from gui.canvas.card import Look
from gui.canvas.card_factory import CardFactory
from gui.canvas.ghosts import Ghost, Ghosts
from gui.canvas.text_metrics import Face, text_width

STUB_FACE = Face(11)
STUB_HEIGHT = 20
STUB_OVERHANG = 17  # how far a stub hangs below its card
LABEL_PLACE = 0.6  # how far along its edge a label stands
_MORE_HEIGHT = 28
_KNOB = 18
_LEVEL_GAPS = {Direction.TOP_DOWN: (22, 58), Direction.LEFT_TO_RIGHT: (44, 72)}  # least, most
_TIGHT_LEVEL_GAPS = {Look.SLIM: (14, 42), Look.TEXTBOOK: (16, 40)}  # from the top down
_SIBLING_GAPS = {Direction.TOP_DOWN: 14, Direction.LEFT_TO_RIGHT: STUB_OVERHANG + 7}
_CLEAR_OF_STUBS = 50  # the level gap in which edges pass below their neighbours' stubs
_GRACEFUL_GAP = 42  # in a smaller one thick edges look squashed,
SQUEEZE_ZOOM = 0.8  # which is worth it only to keep the zoom from falling below this
_SQUEEZABLE = 80  # boxes: more will not fit a window anyway
_PHRASE = "Arranging the cards"


@dataclass(frozen=True, eq=False)
class Diagram:
    """Arrays indexed by box, breadth-first: a node's card, a "+N branches" stub or a ghost."""

    cards: CardFactory
    folding: Folding
    direction: Direction
    boxes: dict[int, int]  # by node, and by ~node for a node's "more branches"
    node: np.ndarray  # for "more branches" or a ghost, the node that it hangs from
    is_card: np.ndarray
    is_more: np.ndarray
    ghosts: dict[int, Ghost]  # by box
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
        return self.node[self.is_card].tolist()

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
        return bool(self.is_card[box] and self.cards.is_question[self.node[box]])

    def is_folded(self, box: int) -> bool:
        """Whether it is a card with a stub in place of all its children."""
        return not self.children[box] and self.is_question(box)

    def stub_text(self, box: int) -> str:
        node = self.node.item(box)
        if self.is_more[box]:
            return more_branches(self.tree.child_count[node] - self.children[self.parent[box]] + 1)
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
        return int(np.where(self.is_card, across**2 + down**2, np.inf).argmin())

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
        cards = np.flatnonzero(self.is_card)[1:]
        in_sight = np.bincount(self.parent[cards], inside[self.node[cards]], len(self.node))
        hides = inside[self.node] - nodes[self.node] > in_sight
        stubs = np.where(self.is_more, hides[self.parent], hides & (self.children == 0))
        return nodes[self.node] & self.is_card, stubs


def arrange(
    cards: CardFactory,
    folding: Folding,
    direction: Direction,
    room: QSizeF | None = None,
    progress: Progress = silent,
) -> Diagram:
    """Lay out the shown nodes. A small diagram's levels close up to fit the `room`."""
    tree, top_down = cards.tree, direction is Direction.TOP_DOWN
    keys, parents = _boxes(folding, {}, portion(progress, 0, 0.05))
    shown = [key for key in keys if key >= 0]
    cut = Ghosts(tree, cards.options.unpruned, shown)
    if cut.by_key:
        keys, parents = _boxes(folding, cut.below, portion(progress, 0.05, 0.05))
    if folding.root:  # for the branch into an isolated subtree
        shown.append(tree.parent.item(folding.root))
    graph = to_networkx(tree, shown, portion(progress, 0.05, 0.4))
    ids, parent = np.array(keys), np.array(parents)
    is_more, is_card = ids < 0, (ids >= 0) & (ids < tree.node_count)
    graph.add_edges_from((keys[parents[box]], keys[box]) for box in np.flatnonzero(~is_card))
    ghosts = {box: cut.by_key[keys[box]] for box in np.flatnonzero(~is_card & ~is_more).tolist()}
    node, level = np.where(is_more, ~ids, ids), is_more.astype(np.int64)
    for box, ghost in ghosts.items():
        node[box], level[box] = ghost.leaf, ghost.level
    level += tree.depth[node] - tree.depth[folding.root]
    children = np.bincount(parent[1:], minlength=len(keys))
    widths, heights = np.empty(len(keys)), np.full(len(keys), float(_MORE_HEIGHT))
    measuring = paced(keys, len(keys), portion(progress, 0.4, 0.65), "Measuring the cards")
    for box, key in enumerate(measuring):
        if key >= 0:
            widths[box], heights[box] = ghosts[box].size if box in ghosts else cards.add(graph, key)
        else:
            hidden = tree.child_count[~key] - children[parent[box]] + 1
            widths[box] = 2 * round(text_width(more_branches(hidden), STUB_FACE) / 2) + 24
    lengths = _most_by_level(heights if top_down else widths, level)
    if not top_down:  # even columns keep the edges clear of the cards
        widths = np.where(is_card, lengths[level], widths)

    # The layout is given room for each box and for the label on the edge before it.
    breadths, along = (widths, heights) if top_down else (heights, widths)
    lead = np.zeros(len(lengths))
    if cards.look is Look.TEXTBOOK:
        labels = np.zeros((len(keys), 2))
        for box in np.flatnonzero(is_card)[1:].tolist():
            labels[box] = cards.label(keys[box])[1:]
        label_breadths, label_lengths = labels.T if top_down else labels.T[::-1]
        breadths = np.maximum(breadths, 2 * np.ceil(label_breadths / LABEL_PLACE / 2))
        lead = 2 * np.ceil(_most_by_level(label_lengths, level) / (1 - LABEL_PLACE) / 4)
    spans = (breadths, along + lead[level]) if top_down else (along + lead[level], breadths)
    sizes = dict(zip(keys, zip(spans[0].data, spans[1].data, strict=True), strict=True))
    folded = cards.is_question[node] & is_card & (children == 0)
    squeezable = room if len(keys) <= _SQUEEZABLE else None
    gap = _level_gap(cards.look, direction, lengths + lead, level[folded], squeezable)
    apart = _SIBLING_GAPS[direction]
    placing = portion(progress, 0.65, 1)
    positions = tidy_layout(graph, folding.root, sizes, direction, apart, apart + 10, gap, placing)
    centres = np.rint([positions[key] for key in keys])
    width = (centres[:, 0] + spans[0] / 2).max()
    height = (centres[:, 1] + spans[1] / 2 + STUB_OVERHANG * folded).max()
    centres[:, int(top_down)] += lead[level] / 2
    left, top = centres[:, 0] - widths / 2, centres[:, 1] - heights / 2

    rows = np.where(is_card, tree.rows[node], 0)
    hidden_rows = tree.rows[node] - np.bincount(parent[1:], rows[1:], len(keys))[parent]
    return Diagram(
        cards=cards,
        folding=folding,
        direction=direction,
        boxes={key: box for box, key in enumerate(keys)},
        node=node,
        is_card=is_card,
        is_more=is_more,
        ghosts=ghosts,
        parent=parent,
        children=children,
        left=left,
        top=top,
        right=left + widths,
        bottom=top + heights,
        share=np.where(is_more, hidden_rows, rows) / (rows[0] or 1),
        bounds=QRectF(0, 0, width, height),
    )


def _most_by_level(values: np.ndarray, level: np.ndarray) -> np.ndarray:
    most = np.zeros(level[-1] + 1)
    np.maximum.at(most, level, values)
    return most


def _level_gap(
    look: Look, direction: Direction, lengths: np.ndarray, folded: np.ndarray, room: QSizeF | None
) -> int:
    """Between levels of these lengths. `folded` has the levels of the cards with a stub."""
    top_down = direction is Direction.TOP_DOWN
    is_tight = look in _TIGHT_LEVEL_GAPS and (top_down or look is Look.TEXTBOOK)
    least, most = _TIGHT_LEVEL_GAPS[look] if is_tight else _LEVEL_GAPS[direction]
    if room is None or len(lengths) == 1:
        return most
    length = room.height() if top_down else room.width()
    filled, gaps = lengths.sum() + STUB_OVERHANG * bool(len(folded)), len(lengths) - 1
    at_full_size = (length - filled) / gaps
    zoomed_out = (length / SQUEEZE_ZOOM - filled) / gaps
    if (folded < gaps).any():
        least = _CLEAR_OF_STUBS if look is Look.FULL else max(least, STUB_OVERHANG + 12)
    graceful = least if is_tight else _GRACEFUL_GAP
    return int(np.clip(max(at_full_size, min(zoomed_out, graceful)), least, most))


def _boxes(
    folding: Folding, ghosts_below: Mapping[int, list[int]], progress: Progress
) -> tuple[list[int], list[int]]:
    """Each box's key, and its parent's box."""
    keys, parents = [folding.root], [0]
    for box, key in enumerate(paced(keys, folding.at_most_shown, progress, _PHRASE)):
        if key in ghosts_below:
            below = ghosts_below[key]
        elif 0 <= key < folding.tree.node_count and (count := folding.tree.child_count.item(key)):
            below = folding.shown_children(key)
            if 0 < len(below) < count:
                below.append(~key)
        else:
            continue
        keys += below
        parents += [box] * len(below)
    return keys, parents
