"""Measures of how well predictions match the truth, on plain arrays."""

import math

import numpy as np

Z_95 = 1.959963984540054


def confusion_matrix(
    truth: np.ndarray, predicted: np.ndarray, class_count: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """How many rows of each true class (down) got each prediction (across), by weight.

    >>> confusion_matrix(np.array([0, 0, 1]), np.array([0, 1, 1]), 2, np.array([5, 2, 1])).tolist()
    [[5, 2], [0, 1]]
    """
    cells = truth.astype(np.int64) * class_count + predicted
    return tally(cells, weights, class_count**2).reshape(class_count, class_count)


def tally(places: np.ndarray, weights: np.ndarray | None, count: int = 0) -> np.ndarray:
    """The rows at each of at least `count` places, by weight: whole numbers if the weights are."""
    sums = np.bincount(places, weights, count)
    return sums if weights is None else sums.astype(weights.dtype)


def precision_recall_f1(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Right / predicted, right / actual and 2·right / (predicted + actual), for each class.

    A score is NaN where it is undefined, as for a class never predicted.

    >>> [scores.round(2).tolist() for scores in precision_recall_f1(np.array([[3, 1], [0, 4]]))]
    [[1.0, 0.8], [0.75, 1.0], [0.86, 0.89]]
    """
    right = np.diag(confusion)
    predicted, actual = confusion.sum(axis=0), confusion.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return right / predicted, right / actual, 2 * right / (predicted + actual)


def variance(values: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Σw·(x − mean)² / Σw.

    >>> variance(np.array([0, 4]), np.array([3, 1]))
    3.0
    """
    return float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))


def root_mean_squared_error(
    truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """√(Σw·(truth − predicted)² / Σw).

    >>> root_mean_squared_error(np.array([1, 5]), np.array([1, 1]), np.array([3, 1]))
    2.0
    """
    return math.sqrt(np.average((truth - predicted) ** 2, weights=weights))


def mean_absolute_error(
    truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Σw·|truth − predicted| / Σw.

    >>> mean_absolute_error(np.array([1, 5]), np.array([1, 1]))
    2.0
    """
    return float(np.average(np.abs(truth - predicted), weights=weights))


def r_squared(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None) -> float:
    """1 − mean squared error / variance: the share of it explained. NaN if there is none.

    >>> r_squared(np.array([0, 4]), np.array([1, 3]))
    0.75
    """
    if truth.min() == truth.max():
        return math.nan
    return 1 - root_mean_squared_error(truth, predicted, weights) ** 2 / variance(truth, weights)


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """The 95% Wilson score interval of a share, which stays sound on few rows and at 0 or 1.

    With s successes in n trials, it is (s + z²/2 ± z·√(s·(n − s)/n + z²/4)) / (n + z²).

    >>> [round(end, 3) for end in wilson_interval(11, 14)]
    [0.524, 0.924]
    """
    if trials == 0:
        return 0.0, 1.0
    z2 = Z_95**2
    centre = (successes + z2 / 2) / (trials + z2)
    margin = Z_95 * math.sqrt(successes * (trials - successes) / trials + z2 / 4) / (trials + z2)
    low = 0.0 if successes == 0 else centre - margin
    high = 1.0 if successes == trials else centre + margin
    return low, high


def student_95(freedom: float) -> float:
    """Student's t for a 95% interval, by the first terms of its expansion in 1 / freedom.

    >>> [round(student_95(freedom), 1) for freedom in (2, 4, 9, 1000)]
    [4.3, 2.8, 2.3, 2.0]
    """
    terms = Z_95, 2.3723, 2.8225, 2.5558, 1.5895
    return sum(term / max(freedom, 1) ** power for power, term in enumerate(terms))
