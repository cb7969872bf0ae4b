"""How much less a sample tells when its rows come in clusters of similar ones."""

from collections.abc import Sequence

import numpy as np


def design_effect(
    values: np.ndarray, clusterings: Sequence[np.ndarray], weights: np.ndarray | None = None
) -> float:
    """How many rows tell as much about the mean as one independent row would (Kish, 1965).

    With d = value − mean and k clusters, it is k / (k − 1) · Σ (Σ d in a cluster)² / Σ d², and at
    least 1. Each clustering numbers the rows' clusters from 0, and the largest effect counts.
    Values that never vary are taken to be as good as one row from each cluster. A row of weight
    w counts as w equal rows.

    >>> design_effect(np.array([0, 0, 0, 1, 1, 1]), [np.array([0, 0, 0, 1, 1, 1])])
    6.0
    >>> design_effect(np.array([0, 1, 0, 1]), [np.array([0, 0, 1, 1])])
    1.0
    """
    effects = [1.0]
    for clusters in clusterings:
        count = np.count_nonzero(np.bincount(clusters))
        if count > 1 and values.min() < values.max():
            deviations = values - np.average(values, weights=weights)
            weighted = deviations if weights is None else weights * deviations
            between = (np.bincount(clusters, weighted) ** 2).sum() * count / (count - 1)
            effects.append(float(between / (weighted * deviations).sum()))
        elif count > 1:
            effects.append(float(len(values) if weights is None else weights.sum()) / count)
    return max(effects)
