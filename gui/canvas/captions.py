"""What the canvas says about each node of a tree."""

import math
from collections.abc import Collection
from typing import NamedTuple

from core.export.options import Figure
from core.support.wording import counted, listed, measurement, percent, times
from core.tree.conditions import describe
from core.tree.graph import NodeData, node_data, outcome_in_figures
from core.tree.schema import Feature
from core.tree.tree import Stop, Tree
from gui.canvas.card import CardStyle

_FEW_ROWS = 5
_SMALL_TABLE = 100  # below this most leaves have few rows, so only a single row is unsure
_LONGEST_TIP = 2000  # characters of one condition, which is about a screenful
_MOST_CLASSES = 6
_VERDICTS = {"yes", "no", "y", "n", "true", "false"}


class Caption(NamedTuple):
    """A card's text below its answer, from the top."""

    title: str
    figures: str
    note: str
    question: str  # where the title is not the question
    rows: str  # stands in for the figures when zoomed out


def usual_figures(tree: Tree) -> tuple[Figure, ...]:
    return (Figure.ROWS, Figure.LIFT) if tree.focus else (Figure.ROWS, Figure.ENTROPY, Figure.GAIN)


def possible_figures(tree: Tree) -> list[Figure]:
    of_classes = Figure.COUNTS, Figure.CONFIDENCE, Figure.LIFT
    return [each for each in Figure if not (tree.schema.is_regression and each in of_classes)]


def caption(
    tree: Tree, node: int, data: NodeData, figures: Collection[Figure], compact: bool
) -> Caption:
    """The title is the question or a leaf's prediction, but a focus's rate comes first."""
    rows = _rows(data)
    parts = [_figure(tree, node, data, each) for each in figures if each is not Figure.GAIN]
    line = " · ".join(filter(None, parts)) if data["rows"] else rows
    if data["question"] is None:
        question, note = "", _leaf_note(tree, node)
    else:
        question, note = (
            f"{data['question'].rstrip('?？')}?",
            _gain(data) * (Figure.GAIN in figures),
        )
    if data["rows"] and (compact or tree.focus):
        return Caption(
            outcome_in_figures(tree, node), line, note, "" if compact else question, rows
        )
    return Caption(question or _outcome(data), line, note, "", rows)


def reads_like_an_outcome(tree: Tree, column: Feature) -> bool:
    """Whether a bare answer, such as "yes" above the prediction "no", could pass for one."""
    labels = {label.casefold() for label in column.labels}
    if tree.schema.is_regression:
        return any(map(str.isdecimal, labels))
    return not labels.isdisjoint(_VERDICTS | {label.casefold() for label in tree.schema.classes})


def style(tree: Tree, node: int) -> CardStyle:
    if not tree.is_leaf(node):
        return CardStyle.QUESTION
    if tree.stop.item(node) == Stop.PENDING:
        return CardStyle.PENDING
    if tree.rows[node] == 0:
        return CardStyle.EMPTY
    enough = _FEW_ROWS if tree.rows[0] >= _SMALL_TABLE else 2
    return CardStyle.LEAF if tree.rows[node] >= enough else CardStyle.UNSURE


def _rows(data: NodeData) -> str:
    return counted(data["rows"], "row") if data["rows"] else "no rows"


def _figure(tree: Tree, node: int, data: NodeData, figure: Figure) -> str:
    if figure is Figure.ROWS:
        return _rows(data)
    if figure is Figure.SHARE:
        return f"{percent(data['rows'] / tree.rows[0])} of all"
    if tree.schema.is_regression:
        spread = f"sd {_deviation(data)}" if data["question"] is None else f"mean {_outcome(data)}"
        return spread if figure is Figure.ENTROPY else ""
    if figure is Figure.ENTROPY:
        return f"H {data['entropy']:.3f}"
    if figure is Figure.COUNTS:
        return _counts(data)
    shares, predicted = tree.shares_at(node), tree.prediction[node]
    if figure is Figure.CONFIDENCE:
        return f"{percent(shares[predicted])} {data['prediction']}"
    lifted = tree.focus.index if tree.focus else predicted
    return times(shares[lifted] / (tree.shares_at(0)[lifted] or 1))


def _counts(data: NodeData) -> str:
    classes = [f"{label} {count:,}" for label, count in data["counts"].most_common()]
    return listed(classes, most=_MOST_CLASSES)


def _gain(data: NodeData) -> str:
    if "entropy" in data:
        return f"gain {data['gain']:.3f}"
    return f"explains {percent(data['gain'] / (data['variance'] or 1))}"


def _leaf_note(tree: Tree, node: int) -> str:
    """What stands on a leaf in place of the gain; usually nothing."""
    if tree.stop.item(node) == Stop.PENDING:
        return "not split yet"
    if tree.by_hand[node]:
        return "leaf by hand"
    if not tree.focus or not tree.rows[node]:
        return ""
    # The rate hides the prediction, which is worth saying unless it is the everyday one.
    predicted = tree.prediction[node]
    if predicted == tree.focus.index or predicted != tree.counts[0].argmax():
        return f"predicts {tree.outcome(node)}"
    return ""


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
        lines += ["", f"{_rows(data)}, {share} of the table", *_statistics(data)]
        if tree.focus:
            lift = _figure(tree, node, data, Figure.LIFT)
            lines.append(f"{outcome_in_figures(tree, node)}: {lift} the rate of the whole table")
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
        lines = [
            _counts(data),
            f"H {data['entropy']:.3f}: entropy, 0 when all rows are of one class",
        ]
        meaning = "the entropy that the question removes"
    else:
        lines = [f"sd {_deviation(data)}: how far its rows typically are from the mean"]
        meaning = "the share of this node's variance that the question removes"
    return lines if data["question"] is None else [*lines, f"{_gain(data)}: {meaning}"]


def _outcome(data: NodeData) -> str:
    return data["prediction"] if "entropy" in data else measurement(data["prediction"])


def _deviation(data: NodeData) -> str:
    return measurement(math.sqrt(data["variance"]))
