"""What the canvas says about each node of a tree."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from core.support.wording import counted, listed, measurement, percent
from core.tree.conditions import describe
from core.tree.tree import Stop
from gui.canvas.card import Look

if TYPE_CHECKING:
    from core.tree.tree import Tree

_FEW_ROWS = 5
_SMALL_TABLE = 100  # below this most leaves have few rows, so only a single row is unsure
_LONGEST_TIP = 2000  # characters of one condition, which is about a screenful
_MOST_CLASSES = 6


def look(tree: Tree, node: int) -> Look:
    if not tree.is_leaf(node):
        return Look.QUESTION
    if tree.stop[node] == Stop.PENDING:
        return Look.PENDING
    if tree.rows[node] == 0:
        return Look.EMPTY
    enough = _FEW_ROWS if tree.rows[0] >= _SMALL_TABLE else 2
    return Look.LEAF if tree.rows[node] >= enough else Look.UNSURE


def title(tree: Tree, node: int) -> str:
    question = tree.question(node)
    return tree.outcome(node) if question is None else f"{question.name.rstrip('?？')}?"


def rows(tree: Tree, node: int) -> str:
    return counted(tree.rows.item(node), "row") if tree.rows[node] else "no rows"


def figures(tree: Tree, node: int) -> str:
    count = rows(tree, node)
    if tree.rows[node] == 0:
        return count
    if not tree.schema.is_regression:
        return f"{count} · H {abs(tree.impurity[node]):.3f}"
    if tree.is_leaf(node):
        return f"{count} · sd {_deviation(tree, node)}"
    return f"{count} · mean {tree.outcome(node)}"


def note(tree: Tree, node: int) -> str:
    """The last line, or "" on a card that has none."""
    if tree.is_leaf(node):
        if tree.stop[node] == Stop.PENDING:
            return "not split yet"
        return "leaf by hand" if tree.by_hand[node] else ""
    if not tree.schema.is_regression:
        return f"gain {tree.gain[node]:.3f}"
    return f"explains {percent(tree.gain[node] / (tree.impurity[node] or 1))}"


def description(tree: Tree, node: int) -> str:
    """Everything on the card and more, unshortened: for its tooltip and for screen readers."""
    condition, question = tree.condition(node), tree.question(node)
    heading = "All rows" if condition is None else describe(condition)
    lines = [heading if len(heading) <= _LONGEST_TIP else heading[:_LONGEST_TIP] + "…"]
    if question is not None:
        lines.append(f"Asks about {question.name}")
    lines.append(f"Predicts {tree.schema.target.name} = {tree.outcome(node)}")
    if tree.rows[node]:
        lines += ["", *_statistics(tree, node)]
    if remark := _REMARKS.get(look(tree, node)):
        lines += ["", remark]
    if tree.by_hand[node]:
        lines += ["", "Made a leaf by hand." if question is None else "Split by hand."]
    return "\n".join(lines)


_REMARKS = {
    Look.PENDING: "A later step will split this node.",
    Look.UNSURE: "Dashed: so few rows make the prediction unsure.",
    Look.EMPTY: "No training row came this way, so it predicts as its parent does.",
}


def _statistics(tree: Tree, node: int) -> list[str]:
    share = percent(tree.rows[node] / tree.rows[0])
    lines = [f"{rows(tree, node)}, {share} of the table"]
    if tree.schema.is_regression:
        lines.append(f"sd {_deviation(tree, node)}: how far its rows typically are from the mean")
        meaning = "the share of this node's variance that the question removes"
    else:
        counts = tree.counts[node]
        present = (-counts).argsort(kind="stable")[: (counts > 0).sum()]
        classes = [f"{tree.schema.classes[each]} {counts[each]:,}" for each in present]
        lines.append(listed(classes, most=_MOST_CLASSES))
        lines.append(f"H {abs(tree.impurity[node]):.3f}: entropy, 0 when all rows are of one class")
        meaning = "the entropy that the question removes"
    return lines if tree.is_leaf(node) else [*lines, f"{note(tree, node)}: {meaning}"]


def _deviation(tree: Tree, node: int) -> str:
    return measurement(math.sqrt(tree.impurity[node]))
