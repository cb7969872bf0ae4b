"""What the canvas says about each node of a tree."""

import math
from collections.abc import Collection
from typing import NamedTuple

from core.drawing.textbook import class_counts, counts_in_brackets
from core.explanation.formulas import score
from core.export.options import Figure
from core.id3.recipe import Recipe
from core.id3.splits import measures
from core.support.wording import counted, measurement, percent, times
from core.tree.conditions import describe
from core.tree.graph import NodeData, node_data, outcome_in_figures
from core.tree.impurity import gini
from core.tree.kinds import Criterion
from core.tree.schema import Feature
from core.tree.tree import Stop, Tree
from gui.canvas.card import CardStyle, Look

_FEW_ROWS = 5
_SMALL_TABLE = 100  # below this most leaves have few rows, so only a single row is unsure
_LONGEST_TIP = 2000  # characters of one condition, which is about a screenful
_VERDICTS = {"yes", "no", "y", "n", "true", "false"}
_SCORES = {  # each criterion's name on a card, and its meaning
    Criterion.GAIN: ("gain", "the entropy that the question removes"),
    Criterion.GAIN_RATIO: (
        "gain ratio",
        "the gain before any charge, over the branch sizes' entropy",
    ),
    Criterion.GINI: ("decrease", "how much the question lowers the Gini index"),
}


class Caption(NamedTuple):
    """A card's text below its answer, from the top."""

    title: str
    counts: str  # in the textbook style
    figures: str
    note: str
    question: str  # where the title is not the question
    rows: str  # stands in for the figures when zoomed out


def usual_figures(tree: Tree, look: Look = Look.FULL) -> tuple[Figure, ...]:
    if look in (Look.TEXTBOOK, Look.SLIM):
        return ()
    return (Figure.ROWS, Figure.LIFT) if tree.focus else (Figure.ROWS, Figure.ENTROPY, Figure.GAIN)


def possible_figures(tree: Tree) -> list[Figure]:
    of_classes = Figure.COUNTS, Figure.CONFIDENCE, Figure.LIFT
    return [each for each in Figure if not (tree.schema.is_regression and each in of_classes)]


def caption(
    tree: Tree,
    node: int,
    data: NodeData,
    figures: Collection[Figure],
    look: Look,
    criterion: Criterion,
) -> Caption:
    """The title is the question or a leaf's prediction, but a focus's rate comes first."""
    rows = _rows(data)
    parts = [
        _figure(tree, node, data, each, criterion) for each in figures if each is not Figure.GAIN
    ]
    line = " · ".join(filter(None, parts)) if data["rows"] else rows
    if data["question"] is None:
        question, note = "", _leaf_note(tree, node)
    else:
        question = asking(data["question"])
        note = _score(tree, node, data, criterion) if Figure.GAIN in figures else ""
    title = question or _outcome(data)
    if look is Look.TEXTBOOK:
        note = note if question or tree.stop.item(node) == Stop.PENDING else ""
        return Caption(
            title, counts_in_brackets(tree, node), line * bool(data["rows"]), note, "", rows
        )
    if look is Look.SLIM:  # a rate needs a third line for its question, and so has one to spare
        line = rows if tree.focus and not (question or note) else ""
        note = note if tree.focus else ""
    if data["rows"] and (look is Look.SUMMARY or tree.focus):
        question = "" if look is Look.SUMMARY else question
        return Caption(outcome_in_figures(tree, node), "", line, note, question, rows)
    return Caption(title, "", line, note, "", rows)


def asking(column: str) -> str:
    return f"{column.rstrip('?？')}?"


def more_branches(count: int) -> str:
    return "+" + counted(int(count), "branch", "branches")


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


def _figure(tree: Tree, node: int, data: NodeData, figure: Figure, criterion: Criterion) -> str:
    if figure is Figure.ROWS:
        return _rows(data)
    if figure is Figure.SHARE:
        return f"{percent(data['rows'] / tree.rows[0])} of all"
    if figure is Figure.ENTROPY:
        return _impurity(tree, node, data, criterion)
    if tree.schema.is_regression:
        return ""
    if figure is Figure.COUNTS:
        return class_counts(tree, node)
    shares, predicted = tree.shares_at(node), tree.prediction[node]
    if figure is Figure.CONFIDENCE:
        return f"{percent(shares[predicted])} {data['prediction']}"
    lifted = tree.focus.index if tree.focus else predicted
    return times(shares[lifted] / (tree.shares_at(0)[lifted] or 1))


def _impurity(tree: Tree, node: int, data: NodeData, criterion: Criterion) -> str:
    if tree.schema.is_regression:
        return f"sd {_deviation(data)}" if data["question"] is None else f"mean {_outcome(data)}"
    if criterion is Criterion.GINI:
        return f"Gini {score(gini(tree.weighted_counts[node]).item(), 1)}"
    return f"H {score(data['entropy'], 1)}"


def _score(tree: Tree, node: int, data: NodeData, criterion: Criterion) -> str:
    """What the node's question scores by the criterion, before any charge."""
    if tree.schema.is_regression:
        return f"explains {percent(data['gain'] / (data['variance'] or 1))}"
    by_gain = criterion is Criterion.GAIN
    value = data["gain"] if by_gain else measures(tree, node, Recipe(criterion))[-1]
    return f"{_SCORES[criterion][0]} {score(value)}"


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


def description(tree: Tree, node: int, criterion: Criterion) -> str:
    """Everything on the card and more, unshortened: for its tooltip and for screen readers."""
    condition, data = tree.condition(node), node_data(tree, node)
    heading = "All rows" if condition is None else describe(condition)
    lines = [heading if len(heading) <= _LONGEST_TIP else heading[:_LONGEST_TIP] + "…"]
    if not tree.is_leaf(node):
        lines.append(f"Asks about {data['question']}")
    lines.append(f"Predicts {tree.schema.target.name} = {_outcome(data)}")
    if data["rows"]:
        share = percent(data["rows"] / tree.rows[0])
        lines += [
            "",
            f"{_rows(data)}, {share} of the table",
            *_statistics(tree, node, data, criterion),
        ]
        if tree.focus:
            lift = _figure(tree, node, data, Figure.LIFT, criterion)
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


def _statistics(tree: Tree, node: int, data: NodeData, criterion: Criterion) -> list[str]:
    if tree.schema.is_regression:
        lines = [f"sd {_deviation(data)}: how far its rows typically are from the mean"]
        meaning = "the share of this node's variance that the question removes"
    else:
        name = "the Gini index" if criterion is Criterion.GINI else "entropy"
        mixed = (
            f"{_impurity(tree, node, data, criterion)}: {name}, 0 when all rows are of one class"
        )
        lines, meaning = [class_counts(tree, node), mixed], _SCORES[criterion][1]
    if data["question"] is not None:
        lines.append(f"{_score(tree, node, data, criterion)}: {meaning}")
    return lines


def _outcome(data: NodeData) -> str:
    return data["prediction"] if "entropy" in data else measurement(data["prediction"])


def _deviation(data: NodeData) -> str:
    return measurement(math.sqrt(data["variance"]))
