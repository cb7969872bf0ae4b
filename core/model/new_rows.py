"""How a tree does, rule by rule, on rows that came after it."""

from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from core.model.datasets import column_like
from core.model.figures import Figures, Series
from core.model.metrics import Z_95, student_95, wilson_interval
from core.model.model import Model
from core.model.unseen_rows import answers_for, in_table, seen_rows_of
from core.model.weights import weights_of
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import amount, counted, measurement, percent
from core.table.table import Table
from core.tree.rules import RuleList, confidences, premise, rule_numbers

_LEAST_ROWS = 5  # in a rule, both then and now, for a change to be named
_share = partial(percent, decimals=1)


class _Premises(Sequence[str]):
    """Worded on demand, since a tree may have a million rules."""

    def __init__(self, rules: RuleList, places: np.ndarray) -> None:
        self._rules, self._places = rules, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return premise(self._rules[int(self._places[index])].conditions)


def check_on_new_rows(
    model: Model, table: Table, is_new: np.ndarray, progress: Progress = silent
) -> Figures:
    """A line for each rule that a new row reaches: those that changed, then the busiest.

    The rows are all those that training never had. `is_new` stands in for a tree that has no
    record of them. Raises GainwoodError if the tree cannot read the table.
    """
    tree, schema = model.tree, model.tree.schema
    if (seen := seen_rows_of(model)) is not None:
        is_new = ~in_table(seen, table, schema, progress).seen
    ends, truth, is_known, is_covered = answers_for(model, table)
    used = is_new & is_covered & is_known
    if not used.any():
        reason = "The tree has met every row, so none can test it."
        if (is_new & is_covered).any():
            reason = f"No new row has a value in “{schema.target.name}”, so none can test the tree."
        elif (is_new & is_known).any():
            reason = f"No new row meets the training filter, {schema.trained_on}."
        return Figures(reason, ())
    weight = column_like(schema.weight, table) if schema.weight else None
    if schema.weight and weight is None:
        raise GainwoodError(f"The table lacks the weights in “{schema.weight}”.")
    weights = used.astype(float) if weight is None else weights_of(weight, used)
    ends, truth, weights = (each[weights > 0] for each in (ends, truth, weights))
    # A count is so many observations, and a survey's row is one whatever its weight.
    is_survey = model.source.data.has_sampling_weights if model.source else (weights % 1).any()
    squares = weights**2 if is_survey else weights

    rules = RuleList(tree, progress=progress)
    by_node = np.bincount(ends, weights, tree.node_count)
    places = np.flatnonzero(by_node[rules.nodes])
    nodes = rules.nodes[places]
    rows = by_node[nodes]

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(ends, weights * values, tree.node_count)[nodes] / rows

    losses = tree.errors(tree.prediction[ends], truth).astype(float)
    if schema.is_regression:
        what, now, then, worded = "Mean", mean(truth), tree.prediction[nodes], measurement
        spread = np.maximum(mean(losses) - (now - then) ** 2, tree.impurity[nodes])
    else:
        what, now, then, worded = "Right", 1 - mean(losses), confidences(tree)[nodes], _share
        if focus := tree.focus:
            what, now, then = f"“{focus.label}”", mean(truth == focus.index), tree.rates[nodes]
    observations = rows**2 / np.bincount(ends, squares, tree.node_count)[nodes]
    learnt = np.maximum(tree.rows[nodes] * weights.sum() / squares.sum(), 1)
    if not schema.is_regression:
        pooled = (now * observations + then * learnt) / (observations + learnt)
        spread = pooled * (1 - pooled)
    is_testable = (np.minimum(observations, learnt) >= _LEAST_ROWS) & ~rules.is_fallback[places]
    has_moved = _moved(now - then, spread, observations, learnt, is_testable)
    changes = np.where(has_moved, np.where(now > then, "higher", "lower"), "")

    order = np.lexsort((-rows, ~has_moved))
    series = [
        Series("Rule", rule_numbers(tree)[nodes[order]]),
        Series("If", _Premises(rules, places[order]), is_text=True),
        Series("Then", [tree.outcome(node) for node in nodes[order]], is_text=True),
        Series("New rows", rows[order], amount),
        Series(f"{what} now", now[order], worded, "Among the new rows"),
        Series("In training", then[order], worded, "The same among the rows that it learnt from"),
        Series("Change", changes[order], str, "Beyond noise", is_text=True, is_verdict=True),
    ]
    count = len(weights) if is_survey else weights.sum().item()
    loss = float(np.average(losses, weights=weights))
    summary = _summary(model, count, loss, weights.sum() ** 2 / squares.sum())
    if moved := int(has_moved.sum()):
        verb = "differs" if moved == 1 else "differ"
        summary += f" {counted(moved, 'rule')} {verb} from training by more than noise."
    return Figures(summary, series)


def _moved(
    differences: np.ndarray,
    variance: np.ndarray,
    rows: np.ndarray,
    learnt: np.ndarray,
    is_testable: np.ndarray,
) -> np.ndarray:
    """Whether |difference| > t · √(variance · (1/rows + 1/learnt)).

    The rules share one 5% chance of a false alarm (Bonferroni), which widens Student's t.
    """
    widening = NormalDist().inv_cdf(1 - 0.025 / max(int(is_testable.sum()), 1)) / Z_95
    bars = widening * np.array([student_95(n - 1) for n in np.minimum(rows, learnt).tolist()])
    return is_testable & (np.abs(differences) > bars * np.sqrt(variance * (1 / rows + 1 / learnt)))


def _summary(model: Model, count: float, loss: float, observations: float) -> str:
    which, estimate = counted(count, "new row"), model.estimate
    worded = measurement if model.tree.schema.is_regression else _share
    if model.tree.schema.is_regression:
        found = f"On {which}, the tree has an RMSE of {measurement(loss**0.5)}."
    else:
        low, high = map(percent, wilson_interval((1 - loss) * observations, observations))
        found = f"The tree is right on {_share(1 - loss)} of {which} (likely {low} to {high})."
    return f"{found} At training, {worded(estimate.score)} was expected." if estimate else found
