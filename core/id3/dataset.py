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


@dataclass(frozen=True, eq=False)
class Dataset:
    schema: Schema
    columns: Sequence[np.ndarray]
    """For each input, its value in every row, as `core.tree.values` describes."""
    outcomes: np.ndarray
    """Each row's class index or, in regression, its number. It may be blank."""

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that have an outcome."""
        is_regression = self.schema.is_regression
        return np.flatnonzero(~np.isnan(self.outcomes) if is_regression else self.outcomes != BLANK)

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

    def tree_of(self, shape: Shape, rows: np.ndarray, weights: tuple[float, ...] | None) -> Tree:
        """Count these rows into a shape that was made elsewhere."""
        ends = Router(shape).route(self.columns, len(rows), rows)
        return Tree.of_rows(self.schema, shape, ends, self.outcomes[rows], weights)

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
