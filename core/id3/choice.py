"""Which column a node asks about, given each column's best split."""

import numpy as np

from core.id3.dataset import Dataset
from core.id3.kernels.records import BARRED, SPLIT_INFO
from core.tree.impurity import TIE
from core.tree.kinds import Kind

_LEAST_GAIN = 1e-6  # in bits: C4.5 asks no question that gains less
_NEAR_AVERAGE = 1e-3  # a gain this far under the average still counts as reaching it
_MANY_VALUES = 0.3  # per row


def precedence(inputs: np.ndarray, tie_order: tuple[int, ...]) -> np.ndarray:
    """The places in `inputs`, in the order in which they win ties.

    >>> precedence(np.arange(4), tie_order=(2, 1)).tolist()
    [2, 1, 0, 3]
    """
    ranks = np.full(len(inputs), len(tie_order))
    for rank, index in enumerate(tie_order):
        ranks[inputs == index] = rank
    return np.argsort(ranks, kind="stable")


def best_columns(scores: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each node, the first column in `order` that ties with the best; -1 if none can split it.

    >>> best_columns(np.array([[0.2, 0.1, -np.inf], [0.2, 0.3, -np.inf]]), np.arange(2)).tolist()
    [0, 1, -1]
    """
    if len(scores) == 0:
        return np.full(scores.shape[1], -1)
    best = scores.max(axis=0)
    return np.where(best > BARRED, order[(scores >= best - TIE)[order].argmax(axis=0)], -1)


def c45_scores(
    data: Dataset, inputs: np.ndarray, gains: np.ndarray, splits: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Columns × nodes: the gain ratios, and which of them compete; then each node's average gain.

    A ratio is high wherever a split is lopsided, so only columns of at least average gain compete
    (Quinlan, C4.5: Programs for Machine Learning, 1993). The average leaves out a number whose
    charge exceeds its gain and, unless all are such, a category with a value for every few rows.
    """
    is_number = np.array([each.kind is not Kind.CATEGORY for each in data.schema.inputs], bool)
    values = np.array([len(codes) for codes in data.codes_in_use])
    has_many = values >= _MANY_VALUES * data.total_weight / data.observation_weight
    can_split = gains > np.where(is_number[inputs], _LEAST_GAIN, BARRED)[:, None]
    averaged = can_split & (~has_many | has_many.all())[inputs, None]
    count = averaged.sum(axis=0)
    average = np.where(averaged, gains, 0).sum(axis=0) / np.maximum(count, 1)
    ratios = np.divide(gains, splits[..., SPLIT_INFO], out=gains.copy(), where=gains > BARRED)
    eligible = can_split & (gains >= np.maximum(average - _NEAR_AVERAGE, _LEAST_GAIN)) & (count > 0)
    return ratios, eligible, average
