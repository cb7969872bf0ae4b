"""Several trees, scored on the same rows, of which none learnt from any."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.model.datasets import column_like, dataset_of
from core.model.estimate import score_of
from core.model.figures import BETTER, SAME, WITHIN_NOISE, WORSE, Figures, Series
from core.model.model import Model
from core.model.paired_test import differs_beyond_noise
from core.model.settings import Task, Validation
from core.model.splitting import Splitter
from core.model.unseen_rows import answers_for, in_table, seen_rows_of
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.support.wording import amount, counted, measurement, percent
from core.table.column import Role
from core.table.table import Table
from core.tree.schema import Schema
from core.tree.tree import Tree

_GONE_VALUES = "Its branches still name labels that are no longer in the table."
_ENOUGH_ROWS = 30  # a tree that would leave the others fewer to share is set apart


@dataclass(frozen=True, eq=False)
class _Losses:
    """One tree's, for each row of the table."""

    held: np.ndarray  # the share of the row that can score it
    is_refit: np.ndarray  # whether the loss is that of a fold's tree, which stands in for it
    losses: np.ndarray
    briers: np.ndarray | None


class _Rows:
    """The rows that may score trees of one target: their weights, and how they hang together."""

    def __init__(self, table: Table, schema: Schema, is_test_file: bool) -> None:
        target = column_like(schema.target.name, table)
        if target is None:
            raise GainwoodError(f"The table has no column “{schema.target.name}”.")
        self.table = table if target is table.target else table.with_target(target.name)
        self.is_test_file = is_test_file
        self.data = dataset_of(self.table, Task.NUMBER if schema.is_regression else Task.CLASSES)
        splitter = Splitter(self.table, self.data, seed=0)
        self.units = self._by_row(splitter.units_of(splitter.everything))
        self.clusterings = [self._by_row(c) for c in splitter.clusterings(splitter.everything)]
        self.has_outcome = np.zeros(table.row_count, bool)
        self.has_outcome[self.data.rows] = True

    def losses_of(self, model: Model, progress: Progress) -> _Losses:
        """Raises GainwoodError, which says why, if no row can score the model."""
        tree, focus, nothing = model.tree, model.focus, np.zeros(self.table.row_count)
        held, losses, briers, is_unseen = nothing, nothing, nothing, self.has_outcome
        has_briers = focus is not None
        if not self.is_test_file:
            if (seen := seen_rows_of(model)) is None:
                raise GainwoodError(
                    "It was saved without a record of the rows that it learnt from."
                )
            seen = in_table(seen, self.table, tree.schema, progress)
            held, losses, briers = seen.held * self.has_outcome, seen.losses, seen.briers
            has_briers &= not held.any() or seen.focus == (focus and focus.label)
            is_unseen = is_unseen & ~seen.seen
            if self.units is not None:  # it has learnt from the row's copy, or from its group
                is_unseen &= ~np.isin(self.units, self.units[seen.seen & self.has_outcome])
        is_refit = (held > 0) & (model.folds is None or not model.folds.scores_own(model.fit))
        if is_unseen.any():
            try:
                ends, truth, is_known, is_covered = answers_for(model, self.table)
            except GainwoodError:
                if not held.any():
                    raise
            else:
                is_unseen = is_unseen & is_known & is_covered
                held = np.where(is_unseen, 1, held)
                losses = np.where(is_unseen, tree.errors(tree.prediction[ends], truth), losses)
                if focus:
                    misses = tree.probabilities[ends, focus.index] - (truth == focus.index)
                    briers = np.where(is_unseen, misses**2, briers)
        if not held.any():
            raise GainwoodError(_why_no_rows(model))
        return _Losses(held, is_refit, losses, briers if has_briers else None)

    def _by_row(self, values: np.ndarray | None) -> np.ndarray | None:
        if values is None:
            return None
        spread = np.zeros(self.table.row_count, values.dtype)
        spread[self.data.rows] = values
        return spread


def compare(
    models: Mapping[str, Model],
    table: Table,
    test_table: Table | None = None,
    progress: Progress = silent,
    first: str | None = None,
) -> Figures:
    """A row for each named model. All are set against `first`, or else the first that has a score.

    A row of the table scores a tree by the fold that held it out, or by the tree itself if
    training never had the row. Only rows that can score every tree count. With a `test_table`,
    its rows do instead.
    """
    figures = _compared(models, table, test_table, progress, first)
    *series, notes = figures.series
    remarks = (_GONE_VALUES * _names_gone_values(model.tree, table) for model in models.values())
    joined = [" ".join(filter(None, pair)) for pair in zip(notes.values, remarks, strict=True)]
    return Figures(figures.summary, [*series, replace(notes, values=joined)])


def _compared(
    models: Mapping[str, Model],
    table: Table,
    test_table: Table | None,
    progress: Progress,
    first: str | None,
) -> Figures:
    names = sorted(models, key=lambda name: name != first)
    schema = models[names[0]].tree.schema
    notes = {name: _why_unlike(models[name].tree.schema, schema) for name in names}
    found: dict[str, _Losses] = {}
    try:
        scored = table if test_table is None else _with_roles_of(table, test_table)
        rows = _Rows(scored, schema, test_table is not None)
    except GainwoodError as error:
        return _figures(f"The trees cannot be scored. {error}", models, [], notes)
    held = rows.has_outcome.astype(float)
    for done, name in enumerate(names):
        step = portion(progress, done / len(names), (done + 1) / len(names))
        step(0, "Comparing the trees")
        if notes[name]:
            continue
        try:
            losses = rows.losses_of(models[name], step)
        except GainwoodError as error:
            notes[name] = str(error)
            continue
        shared = np.minimum(held, losses.held)
        if found and np.count_nonzero(shared) < min(_ENOUGH_ROWS, np.count_nonzero(held) / 2):
            notes[name] = "Too few of its held-out rows were held out from the others too."
        else:
            found[name], held = losses, shared
    if not found:
        return _figures("No rows are left that could score these trees fairly.", models, [], notes)
    return _scored(models, found, rows, held, notes)


def unscored(models: Mapping[str, Model], summary: str) -> Figures:
    """The trees' names and sizes alone, which take no time."""
    return _figures(summary, models, [], dict.fromkeys(models, ""))


def _scored(
    models: Mapping[str, Model],
    found: dict[str, _Losses],
    rows: _Rows,
    held: np.ndarray,
    notes: dict[str, str],
) -> Figures:
    first, used, data = next(iter(found)), np.flatnonzero(held), rows.data
    focus, is_regression = models[first].focus, data.schema.is_regression
    weights = held[used] * (1 if data.weights is None else data.weights[used])
    clusterings = [each[used] for each in rows.clusterings if each is not None]

    def verdict(name: str, losses: dict[str, np.ndarray], are_errors: bool) -> str | None:
        if name == first or name not in losses:
            return None
        differences = losses[name] - losses[first]
        refit_share = float(np.mean((found[name].is_refit | found[first].is_refit)[used]))
        if differs_beyond_noise(
            differences, weights, clusterings, data.has_sampling_weights, refit_share, are_errors
        ):
            return WORSE if weights @ differences > 0 else BETTER
        return WITHIN_NOISE if differences.any() else SAME

    def means(losses: dict[str, np.ndarray]) -> np.ndarray:
        return np.array(
            [np.average(losses[n], weights=weights) if n in losses else np.nan for n in models]
        )

    against = f"Against “{first}”, by a paired test at 5%"
    verdicts = partial(Series, help=against, is_text=True, is_verdict=True)
    losses = {name: each.losses[used] for name, each in found.items()}
    scores = score_of(means(losses), is_regression)
    series = [
        Series("RMSE", scores, measurement, "The typical error. Lower is better")
        if is_regression
        else Series("Accuracy", scores, partial(percent, decimals=1), "The share that is right"),
        verdicts("Verdict", [verdict(n, losses, not is_regression) for n in models]),
    ]
    briers = {
        name: each.briers[used]
        for name, each in found.items()
        if each.briers is not None and focus and (own := models[name].focus)
        if own.label == focus.label
    }
    if focus and first in briers and focus.label in data.schema.classes:
        is_focus = data.outcomes[used] == data.schema.classes.index(focus.label)
        if 0 < (rate := np.average(is_focus, weights=weights)) < 1:
            help = (
                f"Brier skill of the probabilities of “{focus.label}”: 0 is guessing, 1 is perfect"
            )
            series += [
                Series("Skill", 1 - means(briers) / (rate * (1 - rate)), "{:.3f}".format, help),
                verdicts("Skill verdict", [verdict(n, briers, False) for n in models]),
            ]

    count = len(used) if data.has_sampling_weights else float(weights.sum().round(6))
    which = counted(count, "row") + " of the test file"
    if not rows.is_test_file:
        which = counted(count, "held-out row")
    weighted = f", weighted by “{data.schema.weight}”" if data.schema.weight else ""
    summary = f"Scored on {which}{weighted}."
    if len(found) > 1:
        summary = f"Scored on the same {which}{weighted}. Verdicts are against “{first}”."
    return _figures(summary, models, series, notes)


def _figures(
    summary: str, models: Mapping[str, Model], scores: list[Series], notes: dict[str, str]
) -> Figures:
    trees = [model.tree for model in models.values()]
    series = [
        Series("Tree", list(models), is_text=True),
        Series("Rules", [tree.leaf_count for tree in trees], amount),
        Series("Depth", [int(tree.depth[-1]) for tree in trees], amount),
        *scores,
        Series("Note", [notes[name] for name in models], is_text=True, is_note=True),
    ]
    return Figures(summary, series)


def _names_gone_values(tree: Tree, table: Table) -> bool:
    askers = tree.column[tree.parent[tree.shape.member_node]]
    for index, feature in zip(tree.used_inputs, tree.asked, strict=True):
        named = {feature.labels[c] for c in np.unique(tree.shape.member_code[askers == index])}
        column = column_like(feature.name, table)
        others = table.columns if column is None else [column]  # it may have been renamed
        if named and not any(named.issubset(each.labels) for each in others):
            return True
    return False


def _why_unlike(schema: Schema, first: Schema) -> str:
    mine, theirs = schema.target, first.target
    if mine.name != theirs.name:
        return f"Not comparable: it predicts “{mine.name}”, not “{theirs.name}”."
    if schema.is_regression != first.is_regression:
        what = "a quantity" if schema.is_regression else "classes"
        return f"Not comparable: it takes “{mine.name}” for {what}."
    if mine.derivation != theirs.derivation:
        return f"Not comparable: its “{mine.name}” was computed in another way."
    return ""


def _why_no_rows(model: Model) -> str:
    if model.hand_edited or model.stepping:
        return "It was made by hand on these rows, so only new rows or a test file can score it."
    estimate = model.estimate
    if estimate is None or model.settings.validation is Validation.TEST_FILE:
        return "It learnt from all these rows, so only new rows or a test file can score it."
    is_regression = model.tree.schema.is_regression
    score = (
        f"an RMSE of {measurement(estimate.score)}" if is_regression else percent(estimate.score, 1)
    )
    return f"The rows that scored it have changed or are gone. On them it had {score}."


def _with_roles_of(table: Table, test_table: Table) -> Table:
    """The test file's columns with the roles of their namesakes, and the derived ones added."""
    columns = []
    for column in table.columns:
        if column.derivation:
            columns.append(column)
        elif (same := column_like(column.name, test_table)) is not None:
            role = Role.INPUT if column.role is Role.TIME else column.role
            columns.append(same.with_name(column.name).with_role(role))
    names = {column.name for column in columns}
    return Table(tuple(c for c in columns if names >= {source.name for source in c.sources}))
