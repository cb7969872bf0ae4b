"""What the canvas says about each node of a tree."""

import math

from core.support.wording import counted, listed, measurement, percent
from core.tree.conditions import describe
from core.tree.graph import NodeData, node_data
from core.tree.tree import Stop, Tree
from gui.canvas.card import CardStyle

_FEW_ROWS = 5
_SMALL_TABLE = 100  # below this most leaves have few rows, so only a single row is unsure
_LONGEST_TIP = 2000  # characters of one condition, which is about a screenful
_MOST_CLASSES = 6


def style(tree: Tree, node: int) -> CardStyle:
    if not tree.is_leaf(node):
        return CardStyle.QUESTION
    if tree.stop.item(node) == Stop.PENDING:
        return CardStyle.PENDING
    if tree.rows[node] == 0:
        return CardStyle.EMPTY
    enough = _FEW_ROWS if tree.rows[0] >= _SMALL_TABLE else 2
    return CardStyle.LEAF if tree.rows[node] >= enough else CardStyle.UNSURE


def title(data: NodeData) -> str:
    return _outcome(data) if data["question"] is None else f"{data['question'].rstrip('?？')}?"


def rows(data: NodeData) -> str:
    return counted(data["rows"], "row") if data["rows"] else "no rows"


def figures(data: NodeData) -> str:
    if data["rows"] == 0:
        return rows(data)
    if "entropy" in data:
        return f"{rows(data)} · H {data['entropy']:.3f}"
    if data["question"] is None:
        return f"{rows(data)} · sd {_deviation(data)}"
    return f"{rows(data)} · mean {_outcome(data)}"


def gain(data: NodeData) -> str:
    if "entropy" in data:
        return f"gain {data['gain']:.3f}"
    return f"explains {percent(data['gain'] / (data['variance'] or 1))}"


def leaf_note(tree: Tree, node: int) -> str:
    """What stands on a leaf in place of the gain; usually nothing."""
    if tree.stop.item(node) == Stop.PENDING:
        return "not split yet"
    return "leaf by hand" if tree.by_hand[node] else ""


def description(tree: Tree, node: int) -> str:
    """Everything on the card and more, unshortened: for its tooltip and for screen readers."""
    condition, data = tree.condition(node), node_data(tree, node)
    heading = "All rows" if condition is None else describe(condition)
    lines = [heading if len(heading) <= _LONGEST_TIP else heading[:_LONGEST_TIP] + "…"]
    if not tree.is_leaf(node):
        lines.append(f"Asks about {data['question']}")
    lines.append(f"Predicts {tree.schema.target.name} = {_outcome(data)}")
    if data["rows"]:
        share = percent(data["rows"] / tree.rows[0])
        lines += ["", f"{rows(data)}, {share} of the table", *_statistics(data)]
    if remark := _REMARKS.get(style(tree, node)):
        lines += ["", remark]
    if tree.by_hand[node]:
        lines += ["", "Made a leaf by hand." if tree.is_leaf(node) else "Split by hand."]
    return "\n".join(lines)


_REMARKS = {
    CardStyle.PENDING: "A later step will split this node.",
    CardStyle.UNSURE: "Dashed: so few rows make the prediction unsure.",
    CardStyle.EMPTY: "No training row came this way, so it predicts as its parent does.",
}


def _statistics(data: NodeData) -> list[str]:
    if "entropy" in data:
        classes = [f"{label} {count:,}" for label, count in data["counts"].most_common()]
        lines = [
            listed(classes, most=_MOST_CLASSES),
            f"H {data['entropy']:.3f}: entropy, 0 when all rows are of one class",
        ]
        meaning = "the entropy that the question removes"
    else:
        lines = [f"sd {_deviation(data)}: how far its rows typically are from the mean"]
        meaning = "the share of this node's variance that the question removes"
    return lines if data["question"] is None else [*lines, f"{gain(data)}: {meaning}"]


def _outcome(data: NodeData) -> str:
    return data["prediction"] if "entropy" in data else measurement(data["prediction"])


def _deviation(data: NodeData) -> str:
    return measurement(math.sqrt(data["variance"]))
