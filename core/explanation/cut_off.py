"""What follows from predicting the focus at the tree's cut-off, in plain words."""

from dataclasses import dataclass

import numpy as np

from core.model.model import Model
from core.support.wording import counted, percent, shortened


@dataclass(frozen=True)
class Outcomes:
    """Rows by whether they have the focus class, and whether the tree flags them as having it."""

    caught: float
    missed: float
    false_alarms: float
    cleared: float

    @property
    def rows(self) -> float:
        return self.caught + self.missed + self.false_alarms + self.cleared

    def costs(self, miss: float, false_alarm: float) -> tuple[float, float, float]:
        """Misses × their cost + false alarms × theirs: as flagged, with none flagged, with all.

        >>> Outcomes(caught=8, missed=2, false_alarms=20, cleared=70).costs(miss=5, false_alarm=1)
        (30, 50, 90)
        """
        return (
            self.missed * miss + self.false_alarms * false_alarm,
            (self.caught + self.missed) * miss,
            (self.false_alarms + self.cleared) * false_alarm,
        )


def outcomes_of(model: Model) -> Outcomes:
    """On the held-out rows or, where there are none, on the training rows."""
    tree, held_out = model.tree, model.held_out
    assert tree.focus is not None
    index, leaves = tree.focus.index, tree.column < 0
    if held_out is None:
        flagged, rows = tree.prediction[leaves] == index, tree.rows[leaves]
        with_focus = tree.counts[leaves, index]
    else:
        flagged, weights = held_out.predicted == index, held_out.weights
        rows = np.ones(len(flagged), np.int64) if weights is None else weights
        with_focus = rows * (held_out.truth == index)
    kinds = with_focus, rows - with_focus
    return Outcomes(*(kind[side].sum().item() for kind in kinds for side in (flagged, ~flagged)))


def consequences(model: Model, outcomes: Outcomes) -> list[str]:
    """Which rules flag a row, what that catches and, given costs, whether it pays."""
    tree, settings = model.tree, model.settings
    assert tree.focus is not None
    focus, share = f"“{shortened(tree.focus.label, 40)}”", tree.focus.share
    flags = (tree.column < 0) & (tree.prediction == tree.focus.index)
    rules = f"{np.count_nonzero(flags):,} of {counted(tree.leaf_count, 'rule')}"
    if tree.cut_off is None:
        weighted = ", given the class weights" if tree.class_weights else ""
        sentences = [f"A row is flagged where {focus} is likeliest{weighted}: in {rules}."]
    else:
        least = percent(tree.cut_off, 1)
        sentences = [f"A row is flagged at a probability of {least} or more: in {rules}."]
    if share is not None and abs((taken := tree.rows[flags].sum() / tree.rows[0]) - share) > 0.005:
        sentences[0] += f" Rules are taken whole, so they hold {percent(taken)} of the table."
    sentences.append(_catch(outcomes, focus, "held-out" if model.held_out else "training"))
    if tree.focus.cut_off is not None:
        costs = outcomes.costs(settings.miss_cost or 1, settings.false_alarm_cost or 1)
        now, with_none, with_all = (_amount(100 * cost / outcomes.rows) for cost in costs)
        sentences.append(
            f"Mistakes cost {now} per 100 rows, against {with_none} if you flag none and "
            f"{with_all} if you flag all."
        )
    return sentences


def _amount(cost: float) -> str:
    return f"{cost:,.0f}" if cost >= 10 else f"{cost:.2g}"


def _catch(outcomes: Outcomes, focus: str, which: str) -> str:
    caught, flagged = outcomes.caught, outcomes.caught + outcomes.false_alarms
    if not flagged:
        return f"No {which} row is flagged, so every {focus} is missed."
    return (
        f"You act on {percent(flagged / outcomes.rows)} of the {which} rows and catch "
        f"{percent(caught / (caught + outcomes.missed or 1))} of {focus}. "
        f"Of the rows that you act on, {percent(caught / flagged)} are {focus}."
    )
