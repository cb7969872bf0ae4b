"""Calls every kernel once on a few rows, which makes Numba compile it or load it from disk."""

import numpy as np

from core.id3.encoding import Encoding
from core.id3.growth import grow
from core.id3.kernels.sorting import LEAST_ROWS_FOR_RADIX, sort_cases
from core.id3.losses import Loss
from core.id3.pruning import PruningSequence
from core.id3.recipe import Recipe
from core.model.dataset import Dataset
from core.table.table import Table


def rehearse() -> None:
    sort_cases(np.zeros(LEAST_ROWS_FOR_RADIX), np.empty(LEAST_ROWS_FOR_RADIX, np.int32))
    rows = [["1.5", "a"], ["2.5", "b"], ["3.5", "a"], ["3.5", "a"]]
    data = Dataset(Table.from_rows(["x", "y"], rows))
    tree = grow(Encoding(data, data.rows), Recipe())
    tree.sum_values(tree.route_rows(data.rows), data.rows)
    PruningSequence(tree, Loss.ERRORS).at(1.0)
