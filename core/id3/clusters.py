"""How much less a sample tells when its rows come in clusters of similar ones."""

from collections.abc import Sequence

import numpy as np


def design_effect(values: np.ndarray, clusterings: Sequence[np.ndarray]) -> float:
    """How many rows tell as much about the mean as one independent row would (Kish, 1965).

    With d = value − mean and k clusters, it is k / (k − 1) · Σ (Σ d in a cluster)² / Σ d², and at
    least 1. Each clustering numbers the rows' clusters from 0, and the largest effect counts.
    Values that never vary are taken to be as good as one row from each cluster.

    >>> design_effect(np.array([0, 0, 0, 1, 1, 1]), [np.array([0, 0, 0, 1, 1, 1])])
    6.0
    >>> design_effect(np.array([0, 1, 0, 1]), [np.array([0, 0, 1, 1])])
    1.0
    """
    effects = [1.0]
    for clusters in clusterings:
        deviations, count = values - values.mean(), np.count_nonzero(np.bincount(clusters))
        if count > 1 and deviations.any():
            between = (np.bincount(clusters, deviations) ** 2).sum() * count / (count - 1)
            effects.append(float(between / (deviations**2).sum()))
        elif count > 1:
            effects.append(len(values) / count)
    return max(effects)
