"""The class of interest, and how likely it must be for a tree to predict it."""

from dataclasses import dataclass

import numpy as np

_MINORITY_SHARE = 0.4


@dataclass(frozen=True)
class Focus:
    """With neither a cut-off nor a share, each node predicts its likeliest class."""

    index: int  # in the schema's classes
    label: str
    cut_off: float | None = None  # the least probability at which it is predicted
    share: float | None = None  # of the rows to act on: each tree finds its own cut-off


def clear_minority(counts: np.ndarray) -> int | None:
    """The rarer of two classes, if it has under 40% of the rows.

    >>> clear_minority(np.array([70, 30])), clear_minority(np.array([55, 45]))
    (1, None)
    """
    is_clear = len(counts) == 2 and counts.min() < _MINORITY_SHARE * counts.sum()
    return int(counts.argmin()) if is_clear else None


def cut_off_for_costs(miss: float, false_alarm: float) -> float:
    """The probability p at which both mistakes cost the same: p·miss = (1 − p)·false alarm.

    See Elkan, The Foundations of Cost-Sensitive Learning (2001).

    >>> cut_off_for_costs(miss=9, false_alarm=1)
    0.1
    """
    return false_alarm / (miss + false_alarm)


def cut_off_for_share(share: float, probabilities: np.ndarray, rows: np.ndarray) -> float:
    """The cut-off at which the leaves that reach it hold nearest to this share of the rows.

    Leaves are taken whole, and the likeliest always, unless there is nothing to choose between.

    >>> cut_off_for_share(0.2, np.array([0.05, 0.6, 0.3]), rows=np.array([75, 10, 15]))
    0.3
    """
    levels, level_of_leaf = np.unique(-probabilities, return_inverse=True)
    if len(levels) == 1 and share < 0.5:
        return 1.0
    reached = np.cumsum(np.bincount(level_of_leaf, rows)) / rows.sum()
    return float(-levels[np.abs(reached - share).argmin()])
