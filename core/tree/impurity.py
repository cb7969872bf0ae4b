"""How mixed a set of rows is, and how much a question lowers that."""

from functools import reduce
from typing import TypeVar

import numpy as np

from core.support.compiling import inlined

TIE = 1e-12
"""Scores this close are equal: they differ only by rounding."""

Amount = TypeVar("Amount", float, np.ndarray)


def entropy(counts: np.ndarray) -> np.ndarray:
    """H = −Σ p·log₂p in bits, of class counts along the last axis; 0 for no rows.

    >>> print(entropy(np.array([9, 5])).round(3))
    0.94
    """
    shares = _shares(counts)
    logs = np.log2(shares, out=np.zeros_like(shares), where=shares > 0)
    return np.abs(np.einsum("...k,...k->...", shares, logs))


def gini(counts: np.ndarray) -> np.ndarray:
    """The Gini index, Σ p·(1 − p), of class counts along the last axis; 0 for no rows.

    >>> print(gini(np.array([9, 5])).round(3))
    0.459
    """
    shares = _shares(counts)
    return np.einsum("...k,...k->...", shares, 1 - shares)


@inlined
def gain(before: Amount | float, after: Amount, rows: Amount | float) -> Amount:
    """Gain(S, A) = H(S) − Σ |Sᵥ|/|S|·H(Sᵥ), for entropy or any other impurity H.

    `before` is |S|·H(S), `after` is Σ |Sᵥ|·H(Sᵥ) over the branches, and `rows` is |S|. The
    kernels, the tree and the charts all get their gains here. This is Outlook in Quinlan,
    Induction of Decision Trees (1986):

    >>> node, branches = np.array([9, 5]), np.array([[2, 3], [4, 0], [3, 2]])
    >>> print(gain(14 * entropy(node), branches.sum(axis=1) @ entropy(branches), 14).round(3))
    0.247
    """
    return (before - after) / rows


def largest(counts: np.ndarray) -> np.ndarray:
    """The maximum of each row. NumPy reduces along a short last axis slowly."""
    return reduce(np.maximum, counts.T) if counts.shape[1] <= 8 else counts.max(axis=1)


def _shares(counts: np.ndarray) -> np.ndarray:
    totals = np.einsum("...k->...", counts)[..., None]
    return counts / np.where(totals > 0, totals, 1)
