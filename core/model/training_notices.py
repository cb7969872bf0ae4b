"""What a user should know about a freshly trained tree."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.id3 import growth
from core.id3.dataset import Dataset
from core.id3.losses import Loss, training_losses
from core.id3.recipe import Recipe
from core.model.settings import Requirement
from core.model.splitting import Part, Splitter
from core.model.training_filter import absent_labels, rows_meeting
from core.model.validation import Fit
from core.model.weights import as_numbers, observation_count, reweighed
from core.support.wording import counted
from core.table.table import Table
from core.tree.shape import Stop
from core.tree.tree import Tree
from core.tree.values import Kind, is_blank

_LEAST_ROWS_FOR_A_LEAK = 30  # the books' tables are meant to be learnt perfectly
_LEAST_ERRORS_TO_REMOVE = 8  # a column can match fewer rows by luck
_MOST_ROWS_TO_CHECK = 20_000
_LEAKING_ERROR_SHARE = 0.02  # of the errors made by always guessing the same
_STRAY_BLANK_SHARE = 0.05  # of the rows of a class, or of all others if those are fewer


def rows_left_out(table: Table, where: Sequence[Requirement]) -> Iterator[str]:
    """Sentences on the rows that were lost unasked: to a blank, or to a label that none has."""
    yield from absent_labels(where, table)
    wanted = rows_meeting(where, table)
    for column in table.target, None if table.weight is None else as_numbers(table.weight):
        if column is not None and column.missing:
            blank = wanted & is_blank(column.kind, column.values)
            wanted &= ~blank
            if count := int(blank.sum()):
                verb = "was" if count == 1 else "were"
                yield f"{counted(count, 'row')} with a blank “{column.name}” {verb} left out."


def notices_about(fit: Fit, data: Dataset, splitter: Splitter) -> tuple[str, ...]:
    tree = fit.tree
    target = f"“{data.schema.target.name}”"
    notices = []
    if tree.node_count == 1:
        if tree.stop[0] == Stop.PURE:
            notices.append(f"{target} is the same in every row, so there is nothing to ask.")
        elif not data.schema.inputs:
            notices.append("No column is an input, so the tree is a single leaf.")
        elif tree.stop[0] == Stop.NO_COLUMN_VARIES:
            notices.append("No input varies from row to row, so the tree is a single leaf.")
        elif fit.alpha == np.inf:
            notices.append(
                f"Nothing in this table predicts {target} on rows held out from training."
            )
    elif leak := _leak(tree, data, splitter):
        notices.append(
            f"{leak} If it is only known after the outcome, it gives the answer away: ignore it "
            "and train again."
        )
    return tuple(notices)


def _leak(tree: Tree, data: Dataset, splitter: Splitter) -> str:
    """A sentence on the input that seems to hold the answer, if there is one."""
    schema, inner = data.schema, tree.column >= 0
    gained = np.bincount(tree.column[inner], (tree.gain * tree.weighted_rows)[inner])
    rows, weights = _some(splitter.part(splitter.everything))
    observations = _observations(data, rows, weights)
    if not schema.is_regression:
        for column in sorted(tree.used_inputs, key=lambda column: -gained[column]):
            blanks = is_blank(schema.inputs[column].kind, data.columns[column][rows])
            if (told := _class_told_by(blanks, data.outcomes[rows], observations)) is not None:
                return (
                    f"Whether “{schema.inputs[column].name}” is blank tells almost perfectly "
                    f"whether “{schema.target.name}” is “{schema.classes[told]}”."
                )
    main = int(gained.argmax())
    if gained[main] >= gained.sum() / 2 and _predicts_alone(main, tree, data, splitter):
        name = schema.inputs[main].name
        return f"“{name}” alone predicts “{schema.target.name}” almost perfectly."
    return ""


def _class_told_by(blanks: np.ndarray, classes: np.ndarray, observations: np.ndarray) -> int | None:
    """The class whose rows are just those that are blank, or just those that are not."""
    rows, blank_rows = (
        np.bincount(classes, observations),
        np.bincount(classes, observations * blanks),
    )
    total, mismatches = rows.sum(), rows + blank_rows.sum() - 2 * blank_rows
    mismatches = np.minimum(mismatches, total - mismatches)
    at_stake = np.minimum(rows, total - rows)
    # One small class among many is no answer to give away.
    matters = at_stake >= max(_LEAST_ERRORS_TO_REMOVE, (total - rows.max()) / 4)
    is_told = matters & (mismatches <= _STRAY_BLANK_SHARE * at_stake)
    return int(np.where(is_told, -rows, -np.inf).argmax()) if is_told.any() else None


def _predicts_alone(column: int, tree: Tree, data: Dataset, splitter: Splitter) -> bool:
    """Whether trees on this input alone hardly err on rows that they never saw."""
    losses = training_losses(tree, Loss.ERRORS) / data.observation_weight
    is_small = observation_count(data) < _LEAST_ROWS_FOR_A_LEAK
    if is_small or _errs_too_much(losses[tree.column < 0].sum(), losses[0], tree):
        return False
    recipe = Recipe(max_depth=1 if data.schema.inputs[column].kind is Kind.CATEGORY else 8)
    errors = guessing = 0.0
    for partition in splitter.trials(splitter.everything):
        learnt, held = (_some(splitter.part(side)) for side in partition)
        alone = growth.fit(reweighed(data, *learnt), recipe, learnt.rows, np.array([column]))
        truth, observations = data.outcomes[held.rows], _observations(data, *held)
        errors += tree.errors(alone.prediction[data.route(alone, held.rows)], truth) @ observations
        guessing += tree.errors(tree.prediction[0], truth) @ observations
    return not _errs_too_much(errors, guessing, tree)


def _errs_too_much(errors: float, guessing: float, tree: Tree) -> bool:
    if tree.schema.is_regression:
        return errors >= _LEAKING_ERROR_SHARE * guessing
    # Even a perfect threshold may miss the one held-out row that lies next to it.
    return guessing < _LEAST_ERRORS_TO_REMOVE or errors > _LEAKING_ERROR_SHARE * guessing + 1


def _some(part: Part) -> Part:
    if len(part.rows) <= _MOST_ROWS_TO_CHECK:
        return part
    chosen = np.random.default_rng(0).choice(len(part.rows), _MOST_ROWS_TO_CHECK, replace=False)
    return Part(part.rows[chosen], None if part.weights is None else part.weights[chosen])


def _observations(data: Dataset, rows: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return np.ones(len(rows)) if weights is None else weights / data.observation_weight
