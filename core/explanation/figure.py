"""The tree as a book's figure, measured without fonts. Lengths are in em."""

from textwrap import wrap
from typing import NamedTuple

import numpy as np

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction, tidy_layout
from core.drawing.textbook import counts_in_brackets
from core.explanation.parts import Drawing, on_one_line, width
from core.support.wording import counted, shortened
from core.tree.graph import to_networkx
from core.tree.tree import Tree

ANSWER_PLACE = 0.62  # along an edge: siblings' edges lie further apart near their ends
_PAGE = 50, 56  # shrunk to a page, the small print is then six points or more
_LEEWAY = 1.25  # to be seen whole, a tree may be shrunk this much further
_MOST_ON_A_PAGE = 60  # nodes
_LINE_WIDTH, _MOST_LINES = 26, 5
_LINE_HEIGHT, _PADDING = 1.2, 1.0
_BOLD, _SMALL = 1.15, 0.85  # the sizes of a node's name, and of counts and answers


class Box(NamedTuple):
    """A node's lines of text, its centre and the room that it takes."""

    name: list[str]  # the question or the prediction
    counts: list[str]
    answer: list[str]  # on the edge into it
    centre: tuple[float, float] = (0, 0)
    size: tuple[float, float] = (0, 0)


def boxes(drawing: Drawing) -> dict[int, Box]:
    """By node, parents first."""
    folding, tree = drawing.folding, drawing.folding.tree
    graph = to_networkx(tree, np.flatnonzero(folding.shown).tolist())
    answers = {child: edge["answer"] for (_, child), edge in graph.edges.items()}
    across = 0 if drawing.direction is Direction.TOP_DOWN else 1
    found, longest_answer = {}, 0.0
    for node in graph:
        box = Box(*_lines(folding, node), _wrapped(answers.get(node, "")))
        name, counts, answer = map(_extent, box[:3], (_BOLD, _SMALL, _SMALL))
        size = [max(name[0], counts[0]) + _PADDING, name[1] + counts[1] + _PADDING]
        size[across] = max(size[across], answer[across] / ANSWER_PLACE)
        found[node] = box._replace(size=(size[0], size[1]))
        longest_answer = max(longest_answer, answer[1 - across])
    sizes, gap = {node: box.size for node, box in found.items()}, 2 + 1.4 * longest_answer
    centres = tidy_layout(graph, folding.root, sizes, drawing.direction, 0.6, 1, gap)
    return {node: box._replace(centre=centres[node]) for node, box in found.items()}


def page_drawing(tree: Tree) -> Drawing:
    """As much of the tree as can be read on a page: upright, unless more fits sideways."""

    def largest(direction: Direction) -> Drawing:
        def fits(folding: Folding, pages: float = 1) -> bool:
            if folding.at_most_shown > _MOST_ON_A_PAGE:
                return False
            laid_out = boxes(Drawing(folding, direction)).values()
            corners = [np.add(box.centre, np.divide(box.size, 2)) for box in laid_out]
            return bool((np.max(corners, axis=0) <= np.multiply(_PAGE, pages)).all())

        whole = Folding.whole(tree)
        return Drawing(whole if fits(whole, _LEEWAY) else top_part(tree, fits), direction)

    return max(map(largest, Direction), key=lambda drawing: drawing.folding.at_most_shown)


def _lines(folding: Folding, node: int) -> tuple[list[str], list[str]]:
    tree = folding.tree
    question, counts = tree.question(node), _wrapped(counts_in_brackets(tree, node))
    if question is None:
        return _wrapped(tree.outcome(node)), counts
    children = slice(tree.children(node).start, tree.children(node).stop)
    if hidden := int(tree.subtree_size[children] @ ~folding.shown[children]):
        counts.append(f"+{counted(hidden, 'node')}")
    return _wrapped(f"{question.name.rstrip('?？')}?"), counts


def _wrapped(text: str) -> list[str]:
    text = shortened(on_one_line(text), _LINE_WIDTH * _MOST_LINES)
    return wrap(text, _LINE_WIDTH * len(text) // max(width(text), 1) or 1)


def _extent(lines: list[str], scale: float) -> tuple[float, float]:
    widths = (sum(map(_letter_width, line)) for line in lines)
    return scale * max(widths, default=0), scale * _LINE_HEIGHT * len(lines)


def _letter_width(letter: str) -> float:
    if letter in "fijlrt .,:;'[]()":
        return 0.35
    if letter.isupper() or letter in "mw%&<>≤_":
        return 0.8
    return 0.53 * width(letter)
