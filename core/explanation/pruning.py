"""What pruning compared at one node: the node as a leaf, and with the questions below it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.explanation.arithmetic import MOST_TERMS, Line
from core.explanation.formulas import digits_needed, fraction, quantity, read, score, share_of
from core.id3.cuts import Basis, Cuts
from core.id3.losses import Loss
from core.id3.pessimistic import estimated_errors
from core.model.model import Model
from core.support.progress import Progress, silent
from core.support.wording import counted, percent
from core.tree.tree import Tree

_LOSSES = {
    Loss.ERRORS: ("errors", "The training rows that the leaves get wrong."),
    Loss.ENTROPY: ("bits", "Each leaf's rows × its entropy, added up."),
    Loss.GINI: ("Gini", "Each leaf's rows × its Gini index, added up."),
    Loss.RANKING: ("bits", "What the cut questions saved, each × √(its share of the rows)."),
}
_SQUARED_ERROR = "squared error", "Each training row's miss, squared, and all added up."


@dataclass(frozen=True)
class WorkedPruning:
    is_cut: bool
    about: str  # what is compared
    lines: tuple[Line, Line]  # with its questions, and as a leaf; the winner is the result
    verdict: str


class _Comparison(NamedTuple):
    about: str
    as_subtree: str
    as_leaf: str
    verdict: str


def worked_pruning(model: Model, node: int, progress: Progress = silent) -> WorkedPruning | None:
    """For a pruned leaf or a kept question. None where pruning had nothing to decide."""
    from core.model.pruned import cuts_of  # here, or launch would wait for the learner

    cuts = cuts_of(model, progress)
    if cuts is None:
        return None
    grown = np.flatnonzero(cuts.kept).item(node)
    if cuts.unpruned.is_leaf(grown):
        return None
    if cuts.basis is Basis.COST_COMPLEXITY:
        found = _cost_complexity(cuts, grown)
    elif cuts.basis is Basis.PESSIMISTIC:
        found = _pessimistic(model, cuts, grown)
    else:
        found = _held_out(cuts, grown)
    is_cut, leaves = bool(cuts.is_cut[grown]), counted(cuts.leaves.item(grown), "leaf", "leaves")
    about = "With the node's question, and what pruning left below it."
    return WorkedPruning(
        is_cut,
        found.about,
        (
            Line(f"As {leaves}: {found.as_subtree}", about, is_result=not is_cut),
            Line(f"As one leaf: {found.as_leaf}", "Without its question.", is_result=is_cut),
        ),
        found.verdict,
    )


def loss_in_words(tree: Tree, loss: Loss) -> tuple[str, str]:
    """The name of the loss in cost-complexity pruning, and a sentence that defines it."""
    return _SQUARED_ERROR if tree.schema.is_regression else _LOSSES[loss]


def _cost_complexity(cuts: Cuts, node: int) -> _Comparison:
    """R(T) + α·|T|, for the subtree and for the leaf."""
    sides = (cuts.as_subtree.item(node), cuts.leaves.item(node)), (cuts.as_leaf.item(node), 1)
    subtree, leaf = (loss + cuts.alpha * leaves for loss, leaves in sides)
    is_tie = math.isclose(subtree, leaf, rel_tol=1e-6)
    # Enough decimals to tell the two costs apart, and to show alpha.
    least = min(size for size in (abs(subtree - leaf) * (not is_tie), cuts.alpha, 100) if size > 0)
    decimals = max(0, 1 - math.floor(math.log10(least)))

    def write(value: float, more: int = 0) -> str:
        text = f"{value:z,.{decimals + more}f}"
        return text.rstrip("0").rstrip(".") if "." in text else text

    def digits(loss: float, leaves: int) -> int:
        def by_hand(more: int) -> float:
            return read(write(loss, more)) + read(write(cuts.alpha, more)) * leaves

        return digits_needed(by_hand, loss + cuts.alpha * leaves, write)

    def cost(loss: float, leaves: int) -> str:
        more, total = digits(loss, leaves), write(loss + cuts.alpha * leaves)
        return f"{write(loss, more)} + {write(cuts.alpha, more)} × {leaves:,} = {total}"

    _, loss = loss_in_words(cuts.unpruned, cuts.loss)
    if not cuts.is_cut[node]:
        verdict = "The questions save more than their leaves cost, so they stay."
    else:
        verdict = f"The leaf costs {'no more' if is_tie else 'less'}, so the question was cut."
    return _Comparison(
        f"Cost = loss + α × leaves, where the loss is {loss[0].lower()}{loss[1:]}",
        cost(*sides[0]),
        cost(*sides[1]),
        verdict,
    )


def _held_out(cuts: Cuts, node: int) -> _Comparison:
    assert cuts.held is not None
    is_early, is_regression = cuts.basis is Basis.EARLY, cuts.unpruned.schema.is_regression
    total, before_and_after = cuts.held.item(0), cuts.errors_around(node)
    with_question, without = before_and_after[::-1] if is_early else before_and_after

    def side(here: float, in_all: float) -> str:
        if is_regression:
            error = quantity(math.sqrt(max(in_all, 0) / total))
            return f"squared error {quantity(max(here, 0))} here, RMSE {error} in all"
        right = total - round(in_all, 9)
        accuracy = f"{fraction(right, total)} = {share_of(right / total)}"
        return f"{counted(round(here, 9), 'error')} here, accuracy {accuracy}"

    as_subtree, as_leaf = cuts.as_subtree.item(node), cuts.as_leaf.item(node)
    is_tie = math.isclose(as_subtree, as_leaf, abs_tol=1e-12)
    if cuts.is_cut[node]:
        verdict = f"The question does {'no better' if is_tie else 'worse'}, so it was "
        verdict += "not asked." if is_early else "cut."
    elif is_tie:
        verdict = "A leaf does no better, so the question stays."
    else:
        verdict = "The question does better, so it " + ("is asked." if is_early else "stays.")
    order = "from the root down" if is_early else "from the bottom up"
    return _Comparison(
        f"Of {counted(total, 'held-out row')}, {counted(cuts.held.item(node), 'comes', 'come')} "
        f"here. Nodes are tried {order}, and the last figure is the whole tree's at that point.",
        side(as_subtree, with_question),
        side(as_leaf, without),
        verdict,
    )


def _pessimistic(model: Model, cuts: Cuts, node: int) -> _Comparison:
    """Σ N·U over the leaves, where U is the upper confidence limit of a leaf's error rate."""
    tree, unit, confidence = (
        cuts.unpruned,
        model.recipe.observation_weight,
        model.settings.confidence,
    )

    def estimate(leaves: list[int], total: float) -> str:
        sizes = [tree.weighted_rows.item(leaf) for leaf in leaves if tree.rows[leaf]]
        most = [tree.weighted_counts[leaf].max() for leaf in leaves if tree.rows[leaf]]
        rates = [
            estimated_errors(size / unit, (size - right) / unit, confidence) * unit / size
            for size, right in zip(sizes, most, strict=True)
        ]
        if not math.isclose(np.dot(sizes, rates), total, rel_tol=1e-6):
            return f"{score(total)} errors"  # too many terms, or rows have moved since

        def factors(more: int) -> list[tuple[str, str]]:
            pairs = zip(sizes, rates, strict=True)
            return [(quantity(size, more), score(rate, more=more)) for size, rate in pairs]

        def by_hand(more: int) -> float:
            return sum(read(size) * read(rate) for size, rate in factors(more))

        terms = map(" × ".join, factors(digits_needed(by_hand, total, score)))
        return f"{' + '.join(terms)} = {score(total)} errors"

    as_subtree, as_leaf = cuts.as_subtree.item(node), cuts.as_leaf.item(node)
    if not cuts.is_cut[node]:
        verdict = "The questions are expected to err less, so they stay."
    elif as_leaf <= as_subtree:
        verdict = "The leaf is expected to err no more, so the question was cut."
    elif as_leaf <= as_subtree + cuts.margin + 1e-9:
        verdict = f"The questions save under {quantity(cuts.margin)} errors, so they were cut."
    else:
        verdict = "The questions correct no training row, so they were cut."
    leaves = _leaves_below(cuts, node) if cuts.leaves[node] <= MOST_TERMS else []
    return _Comparison(
        "Each leaf is expected to err on its rows × the upper limit of its error rate, at a "
        f"confidence of {percent(confidence)}.",
        estimate(leaves, as_subtree),
        estimate([node], as_leaf),
        verdict,
    )


def _leaves_below(cuts: Cuts, top: int) -> list[int]:
    """What pruning left of the subtree, from the left."""
    tree, leaves, waiting = cuts.unpruned, [], list(reversed(cuts.unpruned.children(top)))
    while waiting:
        if tree.is_leaf(node := waiting.pop()) or cuts.is_cut[node]:
            leaves.append(node)
        else:
            waiting += reversed(tree.children(node))
    return leaves
