"""A model's answers for the rows of a later table, with none for a row that it learnt from."""

from typing import NamedTuple

import numpy as np

from core.model.datasets import read_outcomes, route_table
from core.model.model import Model
from core.model.seen_rows import SeenRows
from core.model.training_filter import rows_meeting
from core.support.progress import Progress, silent
from core.table.row_matching import changed_cells, counterpart, match_rows
from core.table.table import Table
from core.tree.schema import Feature, Schema, given_features
from core.tree.values import BLANK


class Answers(NamedTuple):
    """For each row of a table."""

    ends: np.ndarray
    truth: np.ndarray  # class indices, with NEW for a class never trained on; or numbers
    is_known: np.ndarray  # whether it has an outcome
    is_covered: np.ndarray  # whether it meets the training filter


def seen_rows_of(model: Model) -> SeenRows | None:
    """None for a tree that was saved with neither its rows nor a record of them."""
    if model.source is None:
        saved = model.saved_rows  # another cut-off since then has dropped the estimate as well
        return saved.without_losses() if saved and model.estimate is None else saved
    table, data, held_out = model.source.table, model.source.data, model.held_out
    seen, nothing = np.zeros(table.row_count, bool), np.zeros(table.row_count)
    seen[data.rows] = True
    if held_out is None or held_out.from_test_file:
        return SeenRows(table, seen, nothing, nothing, nothing)

    rows, weights, focus = held_out.rows, held_out.weights, model.focus
    held = np.bincount(rows, weights, table.row_count).astype(float)

    def by_row(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(rows, values if weights is None else values * weights, table.row_count)
        return sums / np.where(held > 0, held, 1)

    losses, briers = by_row(model.tree.errors(held_out.predicted, held_out.truth)), nothing
    if focus:
        briers = by_row(
            (held_out.probabilities(focus.index) - (held_out.truth == focus.index)) ** 2
        )
    shares = held if data.weights is None else held / np.where(held > 0, data.weights, 1)
    return SeenRows(table, seen, shares, losses, briers, focus.label if focus else "")


def in_table(seen: SeenRows, table: Table, schema: Schema, progress: Progress = silent) -> SeenRows:
    """The record for a later table. A row whose outcome has changed is no longer held out."""
    return _moved(seen, table, (schema.target,), progress)[0]


def visible_in(seen: SeenRows, table: Table, schema: Schema, progress: Progress) -> SeenRows:
    """As `in_table`, but without any loss that could give away a cell which is gone."""
    moved, is_whole = _moved(seen, table, (*schema.inputs, schema.target), progress)
    # A squared error tells the mean of a leaf, which may be that of one deleted row.
    return moved if is_whole or not schema.is_regression else moved.without_losses()


def answers_for(model: Model, table: Table) -> Answers:
    """Raises GainwoodError if the table lacks a column, or contradicts how one was read."""
    tree = model.tree
    truth = read_outcomes(tree.schema, table, allows_new=True)
    is_known = ~np.isnan(truth) if tree.schema.is_regression else truth != BLANK
    return Answers(
        route_table(tree, table), truth, is_known, rows_meeting(model.settings.where, table)
    )


def _moved(
    old: SeenRows, table: Table, features: tuple[Feature, ...], progress: Progress
) -> tuple[SeenRows, bool]:
    """A row stays held out if it is the same in `features`. Also says whether all rows are."""
    if table is old.table:
        return old, True
    match = match_rows(old.table, table, progress)
    is_same, names = match.found, {feature.name for feature in given_features(features)}
    for column in (each for each in old.table.columns if each.name in names):
        new = counterpart(column, table)
        is_same = is_same & (new is not None and ~changed_cells(column, new, match))
    seen, count = match.carry(old.seen, False), np.count_nonzero(old.seen)
    held, losses, briers = (match.carry(a, 0) * is_same for a in (old.held, old.losses, old.briers))
    lost = old.lost + int(count - np.count_nonzero(seen))
    moved = SeenRows(table, seen | (not match.is_sure), held, losses, briers, old.focus, lost)
    return moved, bool(np.count_nonzero(seen & is_same) == count)
