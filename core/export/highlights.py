"""What a summary says of a tree, for readers who know nothing of trees."""

import math
from typing import NamedTuple

import numpy as np

from core.export.readable import notes
from core.model.estimate import NO_BETTER
from core.model.model import Model
from core.support.wording import counted, listed, measurement, percent, shortened, times
from core.tree.conditions import Condition, Interval, OneOf, describe, in_order
from core.tree.graph import outcome_in_figures
from core.tree.tree import Tree
from core.tree.values import Kind, format_value

_LEAST_SHARE = 0.005  # of the rows: a smaller segment is an anecdote
_MOST_LABELS = 4  # the card or its key has them all
_MOST_BARE_WORDS = 3
_LONGEST_PROVENANCE = 520  # letters: it is small print at the foot of a page
_AMOUNT_WORDS = "over {}", "{} or less", "over {} and up to {}"
_DATE_WORDS = "after {}", "{} or earlier", "after {} and up to {}"


class Segment(NamedTuple):
    node: int
    finding: str  # "23% bad, 4.4× the average"
    conditions: list[str]
    size: str


def title(tree: Tree) -> str:
    target = _quoted(tree.schema.target.name)
    return (
        f"Where {target} is most often “{tree.focus.label}”"
        if tree.focus
        else f"What predicts {target}"
    )


def headline(model: Model) -> tuple[str, str]:
    """What the tree is good for, and how that was measured."""
    tree, estimate = model.tree, model.estimate
    is_regression = tree.schema.is_regression
    guess = "the mean" if is_regression else "the commonest class"
    score = model.training_score if estimate is None else estimate.score
    if is_regression:
        claim, baseline = f"Typically off by {measurement(score)}", measurement(model.baseline)
    else:
        claim, baseline = f"Right {percent(score)} of the time", percent(model.baseline)
    against = f"against {baseline} when always guessing {guess}"
    overall = f"Overall, {percent(tree.rates[0], 1)} are “{tree.focus.label}”" if tree.focus else ""
    if estimate is None:
        untested = "The tree was not tested on new rows, where it may do worse."
        return overall or f"{claim} on the training rows, {against}", untested
    scope = "" if estimate.scope in estimate.method else f" {estimate.scope},"
    measured = f"Measured{scope} by {estimate.method}."
    if (ranking := estimate.ranking) is not None:
        auc = f"AUC {ranking.auc:.2f}, where 0.5 is guessing and 1 is perfect."
        verdict = ranking.headline if ranking.beats_guessing else NO_BETTER
        return verdict, f"{overall}. {measured} {auc}"
    if not estimate.beats_guessing:
        return NO_BETTER, f"{claim}, {against}. {measured}"
    return f"{claim}, {against}", measured


def provenance(model: Model) -> str:
    tree = model.tree
    rules, rows = counted(tree.leaf_count, "rule"), counted(tree.rows[0], "row")
    about = (
        f"A decision tree of {rules}. The figures on cards and segments are those of the {rows} "
        f"that it learnt from. {model.description}."
    )
    return shortened(" ".join([about, *notes(tree)]), _LONGEST_PROVENANCE)


def segments_title(tree: Tree) -> str:
    if tree.focus:
        return "Top segments, highest rate first"
    return "Highest and lowest segments" if tree.schema.is_regression else "Largest segments"


def top_segments(tree: Tree, shown: list[int], most: int) -> list[Segment]:
    """Some of the `shown` nodes that have no sizeable child on show. No row is in two of them.

    With a focus they are those above the average rate, highest first. In regression they have
    the highest and the lowest means. Otherwise they are the largest, the classes taking turns.
    """
    large = [node for node in shown if tree.rows[node] >= _LEAST_SHARE * tree.rows[0]]
    nodes = np.setdiff1d(large, tree.parent[large])
    nodes = nodes[np.argsort(-tree.rows[nodes], kind="stable")]
    if tree.focus:
        nodes = nodes[np.argsort(-tree.rates[nodes], kind="stable")]
        nodes = nodes[: max(np.count_nonzero(tree.rates[nodes] > tree.rates[0]), 1)]
    elif tree.schema.is_regression:
        nodes = nodes[np.argsort(-tree.prediction[nodes], kind="stable")]
        nodes = np.delete(nodes, slice((most + 1) // 2, max(len(nodes) - most // 2, 0)))
    else:
        classes = tree.prediction[nodes]
        turns = [np.count_nonzero(classes[:place] == own) for place, own in enumerate(classes)]
        nodes = nodes[np.sort(np.argsort(turns, kind="stable")[:most])]
    return [_segment(tree, node) for node in nodes[:most].tolist()]


def _segment(tree: Tree, node: int) -> Segment:
    finding, rows = outcome_in_figures(tree, node), tree.rows[node]
    size = f"{counted(rows, 'row')} ({percent(rows / tree.rows[0])})"
    if tree.focus:
        hits = tree.counts[:, tree.focus.index]
        finding += f", {times(tree.rates[node] / (tree.rates[0] or 1))} the average"
        size += f" hold {percent(hits[node] / (hits[0] or 1))} of “{tree.focus.label}”"
    elif tree.schema.is_regression:
        finding = f"{finding.capitalize()} (overall {tree.outcome(0)})"
    first, *others = [*map(in_plain_words, tree.conditions(node))] or ["All rows"]
    return Segment(node, finding, [first, *(f"and {each}" for each in others)], size)


def in_plain_words(condition: Condition) -> str:
    """A condition without signs.

    >>> from core.tree.schema import Feature
    >>> in_plain_words(Interval(Feature("Age", Kind.NUMBER), at_most=40, blank=True))
    'Age is 40 or less (or blank)'
    """
    column, name = condition.column, _quoted(condition.column.name)
    if isinstance(condition, OneOf):
        if stretch := in_order(condition):
            return f"{name} is {stretch}{' (or blank)' * condition.blank}"
        labels = [*condition.labels, *["blank"] * condition.blank]
        return f"{name} is {listed(labels, 'or', _MOST_LABELS)}"
    if isinstance(condition, Interval):
        ends = condition.above, condition.at_most
        if bounds := [format_value(column.kind, end) for end in ends if math.isfinite(end)]:
            over, under, between = _DATE_WORDS if column.kind is Kind.DATE else _AMOUNT_WORDS
            words = between if len(bounds) == 2 else over if math.isfinite(ends[0]) else under
            return f"{name} is {words.format(*bounds)}{' (or blank)' * condition.blank}"
    return describe(condition)


def _quoted(name: str) -> str:
    """A name that is a sentence of its own, as in a survey, would blur the one around it."""
    return f"“{name}”" if len(name.split()) > _MOST_BARE_WORDS else name
