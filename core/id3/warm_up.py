"""Gets the compiled kernels ready before a large table needs them."""

import numpy as np

from core.id3.dataset import Dataset
from core.id3.growth import fit
from core.id3.kernels.sorting import LEAST_ROWS_FOR_RADIX, sort_cases
from core.id3.losses import Loss
from core.id3.pessimistic import pessimistic_cuts
from core.id3.pruning import PruningSequence
from core.support import compiling
from core.tree.schema import Feature, Schema
from core.tree.values import Kind


def warm_up() -> None:
    """Load the kernels in the background."""
    compiling.load_in_background(load_kernels)


def load_kernels() -> None:
    """Call every kernel once on a few rows, which makes Numba compile it or load it from disk."""
    compiling.use_compiled()
    sort_cases(np.zeros(LEAST_ROWS_FOR_RADIX), np.empty(LEAST_ROWS_FOR_RADIX, np.int32))
    schema = Schema((Feature("x", Kind.NUMBER),), Feature("y", Kind.CATEGORY), ("a", "b"))
    data = Dataset(schema, [np.array([1.5, 2.5, 3.5, 3.5])], np.array([0, 1, 0, 0], np.int32))
    tree = fit(data)
    ends = data.route(tree, data.rows)
    tree.shape.count_rows(ends)
    tree.shape.sum_values(ends, data.rows)
    pessimistic_cuts(tree, data, data.rows, None, confidence=0.25)
    PruningSequence(tree, Loss.ERRORS).at(1.0)
