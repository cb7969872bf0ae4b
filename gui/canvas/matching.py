"""Which nodes a search finds."""

import re

import numpy as np

from core.support.progress import Progress, paced, silent
from core.table.column import Kind
from core.tree.conditions import branch_label
from core.tree.tree import Tree


def matching_nodes(tree: Tree, query: str, progress: Progress = silent) -> np.ndarray:
    """A mask of the questions, answers and leaves that contain the query, in any case."""
    wanted = query.strip().casefold()

    def has_it(texts: list[str] | tuple[str, ...]) -> np.ndarray:
        return np.flatnonzero([wanted in text.casefold() for text in texts])

    inputs, shape = tree.schema.inputs, tree.shape
    found = np.isin(tree.column, has_it([f"{column.name}?" for column in inputs]))
    if not tree.schema.is_regression:
        found |= (tree.column < 0) & np.isin(tree.prediction, has_it(tree.schema.classes))
    asked = tree.column[tree.parent[shape.member_node]]
    for index in np.unique(asked).tolist():
        progress(0, "Searching")
        if len(codes := has_it(inputs[index].labels)):
            found[shape.member_node[(asked == index) & np.isin(shape.member_code, codes)]] = True
    if wanted == "blank":
        found |= shape.takes_blank
    if re.search(r"\d", wanted):
        ordered = [index for index, column in enumerate(inputs) if column.kind is not Kind.CATEGORY]
        answers = 1 + np.flatnonzero(np.isin(tree.column[tree.parent[1:]], ordered))
        for node in paced(answers.tolist(), len(answers), progress, "Searching"):
            condition = tree.condition(node)
            found[node] |= condition is not None and wanted in branch_label(condition)
        if tree.schema.is_regression:
            leaves = np.flatnonzero(tree.column < 0)
            found[leaves[has_it([tree.outcome(leaf) for leaf in leaves.tolist()])]] = True
    return found
