"""How much held-out rows can tell, given their weights and how they hang together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.id3.clusters import design_effect


@dataclass(frozen=True)
class Evidence:
    observations: np.ndarray | None
    """How many observations each row is worth. None if each is one."""
    units: np.ndarray | None
    """Each row's cluster: its group, its set of copies or, in a survey, the row itself."""
    periods: np.ndarray | None

    @classmethod
    def of(
        cls,
        weights: np.ndarray | None,
        units: np.ndarray | None,
        periods: np.ndarray | None,
        is_survey: bool,
    ) -> Self:
        """Counts are observations. A survey's weights are scaled to add up to (Σw)² / Σw².

        That is the effective sample size of Kish (1965), whatever the scale of the weights.

        >>> Evidence.of(np.array([100, 100, 200]), None, None, is_survey=True).observations.round(2)
        array([0.67, 0.67, 1.33])
        """
        if weights is None or not (is_survey or weights.dtype.kind == "f"):
            return cls(weights, units, periods)
        observations = weights / np.average(weights.astype(float), weights=weights)
        return cls(observations, np.arange(len(weights)) if units is None else units, periods)

    def independent_rows(self, values: np.ndarray, over_time: bool = True) -> float:
        """How many independent rows would tell as much about the mean of these values."""
        clusterings = (self.units, self.periods) if over_time else (self.units,)
        known = [each for each in clusterings if each is not None]
        total = len(values) if self.observations is None else float(self.observations.sum())
        return total / design_effect(values, known, self.observations)
