"""A node's classes as the books list them: always in the same order."""

import numpy as np

from core.support.wording import amount, counted
from core.tree.tree import Tree

_MOST_CLASSES = 5
_MOST_WITH_ZEROS = 3  # of more classes, the absent ones would crowd out the rest


def largest_in_order(counts: np.ndarray, most: int | None = None) -> list[int]:
    """The places of the counts above zero, or of the `most` largest, in their own order.

    >>> largest_in_order(np.array([2, 0, 1, 7])), largest_in_order(np.array([2, 0, 1, 7]), 2)
    ([0, 2, 3], [0, 3])
    """
    largest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return sorted(largest_first[:most].tolist())


def class_counts(tree: Tree, node: int) -> str:
    """ "9 yes, 5 no". Of many classes, the largest and the number of the other rows."""
    classes, counts = tree.schema.classes, tree.counts[node]
    few = len(classes) <= _MOST_WITH_ZEROS
    shown = list(range(len(classes))) if few else largest_in_order(counts, _MOST_CLASSES)
    words = [f"{amount(counts.item(index))} {classes[index]}" for index in shown]
    if np.count_nonzero(counts) > len(shown):
        words.append(counted(np.delete(counts, shown).sum().item(), "other"))
    return ", ".join(words)


def counts_in_brackets(tree: Tree, node: int) -> str:
    """ "[9 yes, 5 no]" or, in regression, "[14 rows, mean 3.2]"."""
    if not (rows := tree.rows.item(node)):
        return "[no rows]"
    if not tree.schema.is_regression:
        return f"[{class_counts(tree, node)}]"
    mean = "" if tree.is_leaf(node) else f", mean {tree.outcome(node)}"  # a leaf shows it anyway
    return f"[{counted(rows, 'row')}{mean}]"
