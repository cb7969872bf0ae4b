"""Scored rows in the order in which to act on them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.model.prediction import Predictions
from core.support.progress import Progress, paced, silent
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.names import distinct_names
from core.table.table import Table
from core.tree.rules import premise
from core.tree.tree import Tree


def call_list(
    tree: Tree,
    predictions: Predictions,
    only: np.ndarray | None = None,
    progress: Progress = silent,
) -> Predictions:
    """All the rows, or `only` these, by falling probability of the focus. Ties keep their order.

    In front of the rows' own columns stand rank, that probability, prediction, and row: the row's
    number before ranking. Behind them stand rule, any note, and reason: the rule in words.
    """
    assert tree.focus is not None
    scored, probabilities = predictions.table, tree.probabilities[:, tree.focus.index]
    rows = np.arange(scored.row_count) if only is None else np.sort(only)
    rows = rows[np.argsort(-probabilities[predictions.nodes[rows]], kind="stable")]
    nodes, own = predictions.nodes[rows], scored.columns[: -len(predictions.added)]
    prediction, _, *rule_and_note = predictions.added[: 4 if predictions.stopped_early else 3]
    kept = [*own, *map(scored.column, (prediction, *rule_and_note))]
    ranked = [column.take(rows) for column in paced(kept, len(kept), progress, "Ranking the rows")]

    names = "rank", f"probability({tree.focus.label})", "row", "reason"
    *names_of_numbers, reason = distinct_names(names, [column.name for column in kept])
    numbers = np.arange(1, len(rows) + 1), probabilities[nodes].round(6), rows + 1
    rank, probability, row = (
        Column.from_cells(name, pa.array(values))
        for name, values in zip(names_of_numbers, numbers, strict=True)
    )
    front = rank, probability, ranked.pop(len(own)), row
    columns = *front, *ranked, _reasons(reason, tree, nodes, progress)
    table = Table(tuple(column.with_role(Role.IGNORED) for column in columns))
    return replace(predictions, table=table, nodes=nodes, added=tuple(c.name for c in front))


def _reasons(name: str, tree: Tree, nodes: np.ndarray, progress: Progress) -> Column:
    ends, end_of_row = np.unique(nodes, return_inverse=True)
    each_end = paced(ends.tolist(), len(ends), progress, "Writing the reasons")
    words = pa.array([premise(tree.conditions(node)) for node in each_end], pa.string())
    reasons = pa.DictionaryArray.from_arrays(end_of_row.astype(np.int32), words)
    return Column.from_text(name, reasons, ColumnStyle(Kind.CATEGORY))
