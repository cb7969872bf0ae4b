"""Measures of how well predictions match the truth, on plain arrays."""

import math

import numpy as np

Z_95 = 1.959963984540054


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    """How many rows of each true class (down) got each prediction (across)."""
    cells = truth.astype(np.int64) * class_count + predicted
    return np.bincount(cells, minlength=class_count**2).reshape(class_count, class_count)


def precision_recall_f1(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's three scores; NaN where one is undefined, as for a class never predicted."""
    right = np.diag(confusion)
    predicted, actual = confusion.sum(axis=0), confusion.sum(axis=1)
    with np.errstate(invalid="ignore"):
        return right / predicted, right / actual, 2 * right / (predicted + actual)


def root_mean_squared_error(truth: np.ndarray, predicted: np.ndarray) -> float:
    return math.sqrt(np.mean((truth - predicted) ** 2))


def mean_absolute_error(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(np.abs(truth - predicted)))


def r_squared(truth: np.ndarray, predicted: np.ndarray) -> float:
    """The share of the variance that the predictions explain; NaN when there is none to explain."""
    if truth.min() == truth.max():
        return math.nan
    return 1 - float(np.mean((truth - predicted) ** 2) / truth.var())


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """The 95% Wilson score interval of a share, which stays sound on few rows and at 0 or 1."""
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
