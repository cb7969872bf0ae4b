"""Whether two trees' losses on the same rows differ by more than noise."""

import math
from collections.abc import Sequence

import numpy as np

from core.id3.clusters import design_effect
from core.model.metrics import student_95

REFIT_FACTOR = 2.25
"""What the variance is multiplied by where the losses come from trees of other folds.

Their training rows overlap, so their errors are not independent. It is 1 + held out / learnt for
five folds, after Nadeau and Bengio (2003).
"""


def differs_beyond_noise(
    differences: np.ndarray,
    weights: np.ndarray | None = None,
    clusterings: Sequence[np.ndarray] = (),
    is_survey: bool = False,
    refit_share: float = 0.0,
    are_errors: bool = False,
) -> bool:
    """A two-sided test at 5% of each row's loss under one tree, less that under the other.

    It asks whether |Σd| > t · √(k · Σd²). For errors that is McNemar's test. Student's t has a
    degree of freedom for each row or cluster in which the trees differ, less one. The factor k is
    the design effect of the clusters, times REFIT_FACTOR for the `refit_share` of the rows.
    A weight counts for that many rows, unless it `is_survey`.

    >>> [differs_beyond_noise(np.repeat([1.0, -1, 0], [wins, 10, 500])) for wins in (18, 25)]
    [False, True]
    """
    if is_survey and weights is not None:
        differences, weights, are_errors = differences * weights, None, False
    counts = np.ones(len(differences)) if weights is None else weights
    differs = differences != 0
    # A count's rate of errors is a mean over rows, of which at least that share differ.
    squares = np.abs(differences) if are_errors else differences**2
    units = [counts[differs].sum(), *(len(np.unique(each[differs])) for each in clusterings)]
    factor = design_effect(differences, clusterings, weights)
    factor *= 1 + (REFIT_FACTOR - 1) * refit_share
    noise = student_95(min(units) - 1) * math.sqrt(factor * float(counts @ squares))
    return bool(abs(counts @ differences) > noise)
