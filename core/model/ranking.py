"""How well a tree ranks held-out rows by the probability of one class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.model.metrics import tally
from core.support.wording import percent

_HEADLINE_SHARE = 0.2
_BANDS = 10
_BARE_ANSWERS = {"yes", "no", "y", "n", "true", "false"}  # they say nothing without the target
_LEAST_FOLD_ROWS = 5  # fewer cannot be ranked among themselves
_LEAST_EVIDENCE = 2  # standard errors by which the AUC must pass 0.5


class Band(NamedTuple):
    """A tenth of the ranked rows. `share`, `capture` and `cumulative_lift` include those above."""

    share: float
    rows: float
    rate: float
    lift: float
    capture: float
    cumulative_lift: float


@dataclass(frozen=True)
class Bin:
    """Held-out rows of similar probability: its mean, and the share that had the class."""

    rows: float
    predicted: float
    observed: float


@dataclass(frozen=True)
class Ranking:
    label: str
    target: str
    rows: float
    rate: float
    auc: float
    brier_skill: float  # 1 − Σ(y − p)² / Σ(y − rate)²
    beats_guessing: bool
    captured: tuple[float, ...]  # the share of the class in the top 0%, 1% … 100% of the rows
    calibration: tuple[Bin, ...]
    share: float = _HEADLINE_SHARE  # of the rows that the headline speaks of

    def capture(self, share: float) -> float:
        """The share of the class's rows that are among this top share of all rows."""
        shares = np.linspace(0, 1, len(self.captured))
        return round(float(np.interp(share, shares, self.captured)), 12)  # all must read 100%

    @property
    def headline(self) -> str:
        held = percent(self.capture(self.share))
        is_bare = self.label.lower() in _BARE_ANSWERS or not any(map(str.isalpha, self.label))
        subject = f"{self.target} = {self.label}" if is_bare else self.label
        return f"The riskiest {self.share * 100:.3g}% of rows hold {held} of “{subject}”"

    def gains_table(self) -> list[Band]:
        bands = []
        for band in range(1, _BANDS + 1):
            share, above = band / _BANDS, (band - 1) / _BANDS
            rows, capture = self.rows / _BANDS, self.capture(share)
            if self.rows % 1 == 0 and self.rows > 1:
                rows = round(share * self.rows) - round(above * self.rows)
            lift = (capture - self.capture(above)) * _BANDS
            bands.append(Band(share, rows, lift * self.rate, lift, capture, capture / share))
        return bands


def roc_curve(
    positive: np.ndarray,
    scores: np.ndarray,
    fold_sizes: list[int],
    weights: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray] | None:
    """False and true positive rates as more rows are taken; None without rows of both kinds.

    Tied rows are taken in proportion, so their order does not matter. Each fold is ranked on its
    own, and the curves are averaged: pooled, the differences between the folds' trees would pass
    for skill, or hide it (Forman and Scholz, 2010). Here the second fold has higher scores and
    more of the class, but neither tree tells one row from another:

    >>> positive = np.array([1, 0, 0, 0, 0, 1, 1, 1, 1, 0], bool)
    >>> scores = np.repeat([0.2, 0.8], 5)
    >>> [round(area_under(*roc_curve(positive, scores, sizes)), 2) for sizes in ([10], [5, 5])]
    [0.8, 0.5]
    """
    if positive.all() or not positive.any():
        return None
    if weights is None:
        weights = np.ones(len(scores), np.int64)
    bounds = np.cumsum(fold_sizes)[:-1]
    folds = zip(*(np.split(each, bounds) for each in (positive, scores, weights)), strict=True)
    mixed = [fold for fold in folds if fold[0].any() and not fold[0].all()]
    rows = weights.sum() if weights.dtype.kind == "i" else len(scores)
    if not mixed or rows < _LEAST_FOLD_ROWS * len(fold_sizes):
        mixed = [(positive, scores, weights)]
    reached = [_reached(*fold) for fold in mixed]
    curves = [(false / false[-1], true / true[-1]) for false, true in reached]
    pairs = [false[-1] * true[-1] for false, true in reached]
    # Averaged where the two rates have the same sum, the area is the mean of the folds' areas.
    sums = np.unique(np.concatenate([false + true for false, true in curves]))
    true_rates = np.average([np.interp(sums, f + t, t) for f, t in curves], axis=0, weights=pairs)
    return sums - true_rates, true_rates


def _reached(
    positive: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weight of the negative and of the positive rows at or above each falling cut-off."""
    cut_offs = np.unique(scores)
    places = len(cut_offs) - np.searchsorted(cut_offs, scores)
    sums = np.bincount(2 * places + positive, weights, 2 * len(cut_offs) + 2).reshape(-1, 2)
    return sums[:, 0].cumsum(), sums[:, 1].cumsum()


def area_under(false_rates: np.ndarray, true_rates: np.ndarray) -> float:
    """The AUC: the chance that a row of the class outranks another row. A tie counts half.

    It is Σ Δ(false rate) × mean true rate, over the steps of the ROC curve.

    >>> area_under(np.array([0, 0.5, 1]), np.array([0, 1, 1]))
    0.75
    """
    return float(np.trapezoid(true_rates, false_rates))


def ranking_of(
    label: str,
    target: str,
    positive: np.ndarray,
    probabilities: np.ndarray,
    fold_sizes: list[int],
    weights: np.ndarray | None = None,
    independent_rows: float | None = None,
    share: float | None = None,
) -> Ranking | None:
    """From whether each held-out row has the class, and the probability that it was given.

    The rows tell as much as `independent_rows` would. None without rows of both kinds.

    >>> positive, probabilities = np.arange(100) < 10, np.repeat([0.5, 0.0], [20, 80])
    >>> ranking = ranking_of("bad", "loan", positive, probabilities, [100])
    >>> ranking.headline, ranking.capture(0.1), round(ranking.auc, 3)
    ('The riskiest 20% of rows hold 100% of “bad”', 0.5, 0.944)
    """
    if (roc := roc_curve(positive, probabilities, fold_sizes, weights)) is None:
        return None
    rows = len(positive) if weights is None else weights.sum().item()
    rate, auc = float(np.average(positive, weights=weights)), area_under(*roc)
    brier = float(np.average((positive - probabilities) ** 2, weights=weights))
    taken = (1 - rate) * roc[0] + rate * roc[1]
    chance = (12 * (independent_rows or rows) * rate * (1 - rate)) ** -0.5  # Mann and Whitney's
    return Ranking(
        label,
        target,
        rows,
        rate,
        auc,
        1 - brier / (rate * (1 - rate)),
        auc - 0.5 > _LEAST_EVIDENCE * chance,
        tuple(np.interp(np.linspace(0, 1, 101), taken, roc[1]).tolist()),
        _calibration(positive, probabilities, weights),
        share or _HEADLINE_SHARE,
    )


def _calibration(
    positive: np.ndarray, probabilities: np.ndarray, weights: np.ndarray | None
) -> tuple[Bin, ...]:
    """Bins of about equal rows. Rows of one probability stay together."""
    level_of_row = np.searchsorted(np.unique(probabilities), probabilities)
    rows = tally(level_of_row, weights)
    middles = (np.cumsum(rows) - rows / 2) / rows.sum()
    bins, each = (middles * _BANDS).astype(int)[level_of_row], 1 if weights is None else weights
    sums = (np.bincount(bins, each * values) for values in (probabilities, positive))
    return tuple(
        Bin(count, float(predicted / count), float(observed / count))
        for count, predicted, observed in zip(tally(bins, weights).tolist(), *sums, strict=True)
        if count
    )
