"""The figure to expect on new rows, and how far off it may be."""

import math
from dataclasses import dataclass

import numpy as np

from core.model.evidence import Evidence
from core.model.metrics import Z_95, student_95, variance, wilson_interval
from core.model.ranking import Ranking
from core.model.validation import NEW_ROWS, PERIODS, Folds

NO_BETTER = "No better than guessing"


@dataclass(frozen=True)
class Estimate:
    """The accuracy on held-out rows, or the RMSE in regression."""

    score: float
    baseline: float  # of always guessing the same
    method: str  # "5-fold cross-validation"
    interval: tuple[float, float] | None = None  # 95%
    scope: str = NEW_ROWS  # "on customers it has not seen"
    beats_guessing: bool = True  # by more than a standard error
    ranking: Ranking | None = None  # of the focus

    @property
    def verdict(self) -> str:
        """The words to put beside a score that does not beat guessing; empty if it does."""
        ranks = self.ranking is not None and self.ranking.beats_guessing
        return "" if self.beats_guessing else NO_BETTER + ", but the ranking is of use" * ranks


def score_of(mean_loss: np.ndarray | float, is_regression: bool) -> np.ndarray:
    """The RMSE, √(mean squared error); or the accuracy, 1 − the share of errors.

    >>> float(score_of(0.25, is_regression=True)), float(score_of(0.25, is_regression=False))
    (0.5, 0.75)
    """
    return np.sqrt(mean_loss) if is_regression else 1 - np.asarray(mean_loss)


def estimate_of(
    folds: Folds,
    evidence: Evidence,
    losses: np.ndarray,
    guess_losses: np.ndarray,
    is_regression: bool,
) -> Estimate:
    """From the error (or squared error) of each held-out row, by the tree and by guessing."""
    gains, weights = guess_losses - losses, folds.weights
    doubt = math.sqrt(variance(gains, weights) / evidence.independent_rows(gains))
    return Estimate(
        float(score_of(np.average(losses, weights=weights), is_regression)),
        float(score_of(np.average(guess_losses, weights=weights), is_regression)),
        folds.method,
        _interval(folds, evidence, losses, is_regression),
        folds.scope,
        bool(np.average(gains, weights=weights) > doubt),
    )


def drift_of(
    losses: np.ndarray, periods: np.ndarray, observations: np.ndarray | None = None
) -> float:
    """The variance of the mean loss from period to period, beyond what chance gives.

    It is var(period means) − mean(var(losses) / period rows), and at least 0. A row counts for
    its `observations`.

    >>> round(drift_of(np.repeat([0.0, 1.0], 50), np.repeat([0, 1], 50)), 3)
    0.495
    """
    rows = np.bincount(periods, observations)
    sums = np.bincount(periods, losses if observations is None else losses * observations)
    means = sums[rows > 0] / rows[rows > 0]
    if len(means) < 2:
        return 0.0
    by_chance = np.mean(variance(losses, observations) / rows[rows > 0])
    return max(float(means.var(ddof=1) - by_chance), 0.0)


def _interval(
    folds: Folds, evidence: Evidence, losses: np.ndarray, is_regression: bool
) -> tuple[float, float]:
    """Rows of one unit count for less, and the next period may differ as the past ones did."""
    weights, drift = folds.weights, 0.0
    rows = evidence.independent_rows(losses, over_time=False)
    mean = float(np.average(losses, weights=weights))
    if evidence.units is not None:
        widening = student_95(int(np.count_nonzero(np.bincount(evidence.units))) - 1) / Z_95
        # The luck of the rows learnt from counts too (Nadeau and Bengio, 2003).
        learnt = folds.folds[0].fit.sequence.tree.rows[0].item()
        rows /= (1 + folds.total_weight / learnt * (folds.test_table is None)) * widening**2
    if folds.periods is not None:
        shares = np.bincount(folds.periods, weights) / folds.total_weight
        tested = 1 / (shares**2).sum()  # periods, of which a part counts for a part
        held_drift = drift_of(losses, folds.periods, evidence.observations) if tested > 3 else 0
        spread = max(held_drift, folds.past_drift)
        drift = student_95(PERIODS - 1) * math.sqrt(spread * (1 + 1 / tested))
    if is_regression:
        standard_error = math.sqrt(variance(losses, weights) / rows)
        # On a log scale, since squared errors are skewed. Halving it gives the root's margin.
        margin = math.hypot(student_95(rows - 1) * standard_error, drift)
        factor = math.exp(min(margin / mean / 2, 10)) if mean else 1.0
        return math.sqrt(mean) / factor, math.sqrt(mean) * factor
    score = 1 - mean
    if drift:  # counted as fewer rows too, since a high share has more room to fall than to rise
        spread = max(score * mean, min(drift, 0.25))
        rows = 1 / (1 / rows + drift**2 / (Z_95**2 * spread))
    low, high = wilson_interval(score * rows, rows)
    return max(min(low, score - drift), 0.0), min(max(high, score + drift), 1.0)
