"""What a user should know about a freshly trained tree."""

import numpy as np

from core.id3 import growth
from core.id3.dataset import Dataset
from core.id3.losses import Loss, training_losses
from core.id3.recipe import Recipe
from core.model.splitting import Splitter
from core.model.validation import Fit
from core.support.wording import counted
from core.tree.shape import Stop
from core.tree.tree import Tree
from core.tree.values import Kind, is_blank

_LEAST_ROWS_FOR_A_LEAK = 30  # the books' tables are meant to be learnt perfectly
_LEAST_ERRORS_TO_REMOVE = 8  # a column can match fewer rows by luck
_MOST_ROWS_TO_CHECK = 20_000
_LEAKING_ERROR_SHARE = 0.02  # of the errors made by always guessing the same
_STRAY_BLANK_SHARE = 0.05  # of the rows of a class, or of all others if those are fewer


def notices_about(fit: Fit, data: Dataset, splitter: Splitter) -> tuple[str, ...]:
    tree = fit.tree
    target = f"“{data.schema.target.name}”"
    notices = []
    if left_out := len(data.outcomes) - len(data.rows):
        verb = "was" if left_out == 1 else "were"
        notices.append(f"{counted(left_out, 'row')} with a blank {target} {verb} left out.")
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
    rows = _some(data.rows)
    if not schema.is_regression:
        for column in sorted(tree.used_inputs, key=lambda column: -gained[column]):
            blanks = is_blank(schema.inputs[column].kind, data.columns[column][rows])
            if (told := _class_told_by(blanks, data.outcomes[rows])) is not None:
                return (
                    f"Whether “{schema.inputs[column].name}” is blank tells almost perfectly "
                    f"whether “{schema.target.name}” is “{schema.classes[told]}”."
                )
    main = int(gained.argmax())
    if gained[main] >= gained.sum() / 2 and _predicts_alone(main, tree, data, splitter):
        name = schema.inputs[main].name
        return f"“{name}” alone predicts “{schema.target.name}” almost perfectly."
    return ""


def _class_told_by(blanks: np.ndarray, classes: np.ndarray) -> int | None:
    """The class whose rows are just those that are blank, or just those that are not."""
    rows = np.bincount(classes)
    mismatches = rows + np.count_nonzero(blanks) - 2 * np.bincount(classes, blanks)
    mismatches = np.minimum(mismatches, len(classes) - mismatches)
    at_stake = np.minimum(rows, len(classes) - rows)
    # One small class among many is no answer to give away.
    matters = at_stake >= max(_LEAST_ERRORS_TO_REMOVE, (len(classes) - rows.max()) / 4)
    is_told = matters & (mismatches <= _STRAY_BLANK_SHARE * at_stake)
    return int(np.where(is_told, -rows, -np.inf).argmax()) if is_told.any() else None


def _predicts_alone(column: int, tree: Tree, data: Dataset, splitter: Splitter) -> bool:
    """Whether trees on this input alone hardly err on rows that they never saw."""
    losses = training_losses(tree, Loss.ERRORS)
    is_small = len(data.rows) < _LEAST_ROWS_FOR_A_LEAK
    if is_small or _errs_too_much(losses[tree.column < 0].sum(), losses[0], tree):
        return False
    recipe = Recipe(max_depth=1 if data.schema.inputs[column].kind is Kind.CATEGORY else 8)
    errors = guessing = 0.0
    for partition in splitter.trials(splitter.everything):
        learnt, held = (_some(data.rows[side]) for side in partition)
        alone, truth = growth.fit(data, recipe, learnt, np.array([column])), data.outcomes[held]
        errors += tree.errors(alone.prediction[data.route(alone, held)], truth).sum()
        guessing += tree.errors(tree.prediction[0], truth).sum()
    return not _errs_too_much(errors, guessing, tree)


def _errs_too_much(errors: float, guessing: float, tree: Tree) -> bool:
    if tree.schema.is_regression:
        return errors >= _LEAKING_ERROR_SHARE * guessing
    # Even a perfect threshold may miss the one held-out row that lies next to it.
    return guessing < _LEAST_ERRORS_TO_REMOVE or errors > _LEAKING_ERROR_SHARE * guessing + 1


def _some(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= _MOST_ROWS_TO_CHECK:
        return rows
    return np.random.default_rng(0).choice(rows, _MOST_ROWS_TO_CHECK, replace=False)
