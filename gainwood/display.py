"""A tree as indented text, and as a picture in a notebook."""

from collections.abc import Iterator, Mapping

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction
from core.export.readable import one_line
from core.model.model import Model
from core.support.wording import counted, measurement, percent
from core.tree.conditions import Interval, describe
from core.tree.rules import confidences
from core.tree.tree import Tree
from gainwood.images import render_image

_MOST_NODES_DRAWN = 31
_MOST_LEAVES_ACROSS = 6  # with more, the picture runs down the page


def indented_lines(tree: Tree, most_nodes: int | None) -> Iterator[str]:
    """A line for each node. Its own signs are ASCII, which any console and any pipe can take."""
    folding, confidence = _largest_part(tree, most_nodes), confidences(tree)
    waiting = [(0, "", "")]
    while waiting:
        node, branch, indent = waiting.pop()
        children, rows = folding.shown_children(node), tree.rows[node].item()
        facts = [counted(rows, "row")]
        if rows and tree.schema.is_regression:
            facts.append(f"sd {measurement(float(tree.impurity[node]) ** 0.5)}")
        elif rows:
            facts.append(percent(confidence[node]))
        line = f"{branch}{_question(tree, node)}: {tree.outcome(node)} ({', '.join(facts)})"
        if hidden := tree.subtree_size[node] - 1 - tree.subtree_size[children].sum():
            line += f" ... {counted(int(hidden), 'more node')}"
        yield one_line(line)
        for child in reversed(children):
            fork, stem = ("`-- ", "    ") if child == children[-1] else ("|-- ", "|   ")
            waiting.append((child, indent + fork, indent + stem))


def notebook_picture(model: Model, colours: Mapping[str, str]) -> str:
    """SVG of the tree or, of a large one, of the nodes with the most rows."""
    folding = _largest_part(model.tree, _MOST_NODES_DRAWN)
    leaves = sum(not folding.shown_children(node) for node in folding.shown.nonzero()[0].tolist())
    direction = Direction.LEFT_TO_RIGHT if leaves > _MOST_LEAVES_ACROSS else Direction.TOP_DOWN
    svg = render_image(model, "svg", folding=folding, direction=direction, colours=colours).decode()
    return svg[svg.index("<svg") :]


def _largest_part(tree: Tree, most_nodes: int | None) -> Folding:
    if most_nodes is None or tree.node_count <= most_nodes:
        return Folding.whole(tree)
    return top_part(tree, lambda part: part.at_most_shown <= most_nodes)


def _question(tree: Tree, node: int) -> str:
    condition = tree.condition(node)
    if condition is None:
        return tree.schema.target.name
    words = describe(condition)
    return "<=".join(words.rsplit("≤", 1)) if isinstance(condition, Interval) else words
