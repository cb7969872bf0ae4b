"""ID3. The book recurses node by node; this takes all the nodes of a level at once, as arrays.

The loops over rows are in `kernels/`, and gain is defined in `core/tree/impurity.py`.
"""

from itertools import count

import numpy as np

from core.id3.builder import OPEN, TreeBuilder
from core.id3.choice import best_columns, precedence
from core.id3.dataset import Dataset
from core.id3.encoding import Encoding
from core.id3.frontier import Frontier
from core.id3.limits import Limits
from core.id3.recipe import TEXTBOOK, Recipe
from core.support.progress import Progress, silent
from core.tree.shape import Stop
from core.tree.tree import Tree


def grow(
    encoding: Encoding,
    recipe: Recipe,
    mask: np.ndarray | None = None,
    progress: Progress = silent,
    weights: np.ndarray | None = None,
) -> Tree:
    """The unpruned tree of the encoded rows, or of those in `mask`.

    `weights`, one for each encoded row, replace those of the dataset.
    """
    nodes = Frontier(encoding, recipe, mask, progress, "Growing the tree", weights)
    tree = TreeBuilder(encoding, recipe)
    limits = Limits(recipe, nodes)  # on depth, leaf size and gain: the textbook has none
    order = precedence(encoding.inputs, recipe.tie_order)
    for depth in count():
        stops = limits.reached(depth)
        stops[nodes.errors == 0] = Stop.PURE  # 1. A leaf if all its rows are of one class,
        stops[nodes.sizes == 0] = Stop.NO_ROWS  # 2. or if it has no rows,
        tree.add_nodes(stops, nodes.counts)
        if (stops != OPEN).all():
            break
        nodes.keep(stops == OPEN)

        gains = nodes.scores()  # of every column at every node
        best = best_columns(gains, order)
        stops = np.where(best < 0, Stop.NO_COLUMN_VARIES, OPEN)  # 3. or if nothing is left to ask.

        # Any other node asks about the column of the highest gain, and gets a child per answer.
        splits = nodes.splits_on(best)
        limits.stop_splits(stops, gains, splits)
        nodes.divide(tree.add_splits(stops, best, splits, nodes))
    return tree.finish(nodes, mask)


def fit(
    data: Dataset,
    recipe: Recipe = TEXTBOOK,
    rows: np.ndarray | None = None,
    inputs: np.ndarray | None = None,
    progress: Progress = silent,
) -> Tree:
    """The unpruned tree of a dataset, or of some of its rows and inputs. See `core.id3`."""
    encoding = Encoding(data, data.rows if rows is None else rows, inputs, progress)
    return grow(encoding, recipe, None, progress)
