"""A learning problem as typed arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.tree.routing import Router
from core.tree.schema import Schema
from core.tree.shape import Shape
from core.tree.tree import Tree
from core.tree.values import BLANK, Kind

MOST_WHOLE_WEIGHT = 10**15  # in all: a float holds every such sum exactly
_MANY_ROWS = 50
_SMALL_COUNT = 20


@dataclass(frozen=True, eq=False)
class Dataset:
    schema: Schema
    columns: Sequence[np.ndarray]
    """For each input, its value in every row, as `core.tree.values` describes."""
    outcomes: np.ndarray
    """Each row's class index or, in regression, its number. It may be blank."""
    weights: np.ndarray | None = None
    """How many rows each row stands for. Whole weights are kept as integers."""
    are_counts: bool = False
    """Whether whole weights are known to be counts: see `has_sampling_weights`."""

    def __post_init__(self) -> None:
        if (weights := self.weights) is not None:
            are_whole = (weights == np.floor(weights)).all() and weights.sum() <= MOST_WHOLE_WEIGHT
            object.__setattr__(self, "weights", weights.astype(np.int64 if are_whole else float))

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that have an outcome, and a weight above 0."""
        known = ~np.isnan(self.outcomes) if self.schema.is_regression else self.outcomes != BLANK
        return np.flatnonzero(known if self.weights is None else known & (self.weights > 0))

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.weights is None else self.weights[rows]

    @cached_property
    def total_weight(self) -> float:
        """The number of `rows`, each counted at its weight."""
        return len(self.rows) if self.weights is None else self.weights[self.rows].sum().item()

    @cached_property
    def has_sampling_weights(self) -> bool:
        """Whether each row is one observation, as in a survey, and not a count of several.

        Counts are whole. They are large only in a table that crosses a few categories, and lists
        each combination once. A small one may list it again for a category that is not in use.
        """
        weights = self.weights_of(self.rows)
        if weights is None or weights.dtype.kind == "f":
            return weights is not None
        if self.are_counts or weights.mean() <= _SMALL_COUNT:
            return False
        rows, cells, codes = len(weights), 1, np.zeros(len(weights), np.int64)
        for values in self.columns:
            found, places = np.unique(values[self.rows], return_inverse=True)
            cells, codes = cells * len(found), codes * len(found) + places
            if cells > 2 * rows or len(found) > max(rows / 2, 2):
                return True
        if rows < _MANY_ROWS:
            return False
        if not self.schema.is_regression:
            codes = codes * len(self.schema.classes) + self.outcomes[self.rows]
        return len(np.unique(codes)) < rows

    @cached_property
    def observation_weight(self) -> float:
        """The weight that is as much evidence as one row: 1, or Σw² / Σw for sampling weights.

        Divided by it, the weights add up to the effective sample size of Kish (1965).
        """
        if self.weights is None or not self.has_sampling_weights:
            return 1.0
        weights = self.weights[self.rows]
        return float(np.average(weights.astype(float), weights=weights))

    @cached_property
    def codes_in_use(self) -> tuple[np.ndarray, ...]:
        """For each category input, the codes in rows with an outcome, in order, with BLANK last."""
        return tuple(map(self._codes_in_use, range(len(self.columns))))

    def has_whole_numbers(self, index: int) -> bool:
        """Whether an input has only whole numbers and blanks."""
        if index not in self._is_whole:
            values = self.columns[index]
            parts = values[:1000], values  # the first rows settle most columns
            self._is_whole[index] = not any((np.floor(part) < part).any() for part in parts)
        return self._is_whole[index]

    @cached_property
    def _is_whole(self) -> dict[int, bool]:
        return {}

    def route(self, tree: Tree, rows: np.ndarray) -> np.ndarray:
        """The node where each of these rows ends."""
        return tree.route(self.columns, len(rows), rows)

    def tree_of(
        self, shape: Shape, rows: np.ndarray, class_weights: tuple[float, ...] | None
    ) -> Tree:
        """Count these rows into a shape that was made elsewhere."""
        ends = Router(shape).route(self.columns, len(rows), rows)
        outcomes, weights = self.outcomes[rows], self.weights_of(rows)
        return Tree.of_rows(self.schema, shape, ends, outcomes, class_weights, weights)

    def _codes_in_use(self, index: int) -> np.ndarray:
        feature, values = self.schema.inputs[index], self.columns[index]
        if feature.kind is not Kind.CATEGORY:
            return np.empty(0, np.int32)
        codes = np.append(np.arange(len(feature.labels)), BLANK).astype(np.int32)
        if len(self.rows) == len(values):
            return codes if values.min() == BLANK else codes[:-1]
        used = np.zeros(len(codes), bool)
        used[values[self.rows]] = True
        return codes[used]
