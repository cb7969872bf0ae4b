"""Turns rows into what the search reads: sorted orders for numbers, small codes for categories."""

import numpy as np

from core.id3.dataset import Dataset
from core.id3.kernels.records import NARROW, SORTED, WIDE
from core.id3.kernels.sorting import sort_cases
from core.support.progress import Progress, silent
from core.support.threads import in_parallel
from core.tree.values import BLANK, Kind

MOST_CELLS_KEPT_SORTED = 12_000_000  # past this, memory counts for more than sorting again


class Encoding:
    """Some rows and inputs of a dataset. The trees grown on parts of them share one sort.

    Columns are numbered by their place in `inputs`. A category's values are numbered by their
    place in `Dataset.codes_in_use`.
    """

    def __init__(
        self,
        data: Dataset,
        rows: np.ndarray,
        inputs: np.ndarray | None = None,
        progress: Progress = silent,
    ) -> None:
        self.data, self.rows = data, rows
        self.inputs = np.arange(len(data.columns)) if inputs is None else inputs
        self._every_row = rows is data.rows and len(rows) == len(data.outcomes)
        self.outcomes = self._taken(data.outcomes)
        self.weights = None if data.weights is None else self._taken(data.weights)
        self.value_count = np.array([len(data.codes_in_use[i]) for i in self.inputs], np.int64)
        features = [data.schema.inputs[i] for i in self.inputs]
        is_number = [feature.kind is not Kind.CATEGORY for feature in features]
        self.scale_length = np.zeros(len(self.inputs), np.int64)
        """For an ordered category, the number of its values that are not blank."""
        for column in np.flatnonzero([feature.is_ordered for feature in features]):
            self.scale_length[column] = np.sum(data.codes_in_use[self.inputs[column]] != BLANK)
        self.storage = np.where(is_number, SORTED, np.where(self.value_count <= 256, NARROW, WIDE))
        self.line = np.zeros(len(self.inputs), np.int64)  # of its storage's array
        self.is_small = len(rows) * len(self.inputs) <= MOST_CELLS_KEPT_SORTED
        self.numbers = np.flatnonzero(self.storage == SORTED)
        arrays = []
        for storage, dtype in (SORTED, np.int32), (NARROW, np.uint8), (WIDE, np.int32):
            members = np.flatnonzero(self.storage == storage)
            self.line[members] = np.arange(len(members))
            length = len(rows) if self.is_small or storage != SORTED else 0
            arrays.append(np.empty((len(members), length), dtype))
        self._orders, self.narrow, self.wide = arrays
        counts = np.arange(len(rows) + 2, dtype=np.float64)
        self.n_log_n = counts * np.log2(np.maximum(counts, 1))

        def encode(_: int, first: int, end: int) -> None:
            progress(first / len(self.inputs), "Sorting the columns")
            for column in range(first, end):
                if len(out := arrays[self.storage[column]][self.line[column]]):
                    self._encode(column, out)

        in_parallel(encode, len(self.inputs), len(rows))

    def order(self, line: int) -> np.ndarray:
        """The sorted cases of one of the `numbers`; after the last, the cases unsorted."""
        if line == len(self.numbers):
            return np.arange(len(self.rows), dtype=np.int32)
        if self.is_small:
            return self._orders[line]
        order = np.empty(len(self.rows), np.int32)
        self._encode(self.numbers[line], order)
        return order

    def _taken(self, values: np.ndarray) -> np.ndarray:
        return values if self._every_row else values[self.rows]

    def _encode(self, column: int, out: np.ndarray) -> None:
        index = self.inputs[column]
        values = self._taken(self.data.columns[index])
        if self.storage[column] == SORTED:
            sort_cases(values, out)
            return
        codes, labels = self.data.codes_in_use[index], self.data.schema.inputs[index].labels
        if len(codes) == len(labels) and codes[-1] != BLANK:
            out[:] = values
        else:
            places = np.zeros(len(labels) + 1, out.dtype)
            places[codes] = np.arange(len(codes))
            out[:] = places[values]
