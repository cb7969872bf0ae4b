"""What a user should know about a freshly trained tree."""

import numpy as np

from core.id3 import growth
from core.id3.dataset import Dataset
from core.id3.losses import Loss, training_losses
from core.id3.recipe import Recipe
from core.model.fitting import Fit
from core.support.wording import counted
from core.table.column import Kind
from core.tree.shape import Stop
from core.tree.tree import Tree

_LEAST_ROWS_FOR_A_LEAK = 200
_MOST_ROWS_TO_CHECK = 20_000
_LEAKING_ERROR_SHARE = 0.02  # of the errors made by always guessing the same


def notices_about(fit: Fit, data: Dataset) -> tuple[str, ...]:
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
    elif (leak := _leaking_input(tree, data)) is not None:
        notices.append(
            f"“{data.schema.inputs[leak].name}” alone predicts {target} almost perfectly. If it is "
            "only known after the outcome, it gives the answer away: ignore it and train again."
        )
    return tuple(notices)


def _leaking_input(tree: Tree, data: Dataset) -> int | None:
    """The tree's main input, if a tree on it alone hardly errs on rows that it never saw."""
    inner = tree.column >= 0
    gained = np.bincount(tree.column[inner], (tree.gain * tree.weighted_rows)[inner])
    column = int(gained.argmax())
    if len(data.rows) < _LEAST_ROWS_FOR_A_LEAK or gained[column] < gained.sum() / 2:
        return None
    losses = training_losses(tree, Loss.ERRORS)
    if losses[~inner].sum() > _LEAKING_ERROR_SHARE * losses[0]:
        return None
    rows = np.random.default_rng(0).permutation(data.rows)[:_MOST_ROWS_TO_CHECK]
    held, rest = np.split(rows, [len(rows) // 3])
    depth = 1 if data.schema.inputs[column].kind is Kind.CATEGORY else 8
    alone = growth.fit(data, Recipe(max_depth=depth), rest, np.array([column]))
    truth = data.outcomes[held]
    errors, guessing = (
        tree.errors(guess, truth).sum()
        for guess in (alone.prediction[data.route(alone, held)], alone.prediction[0])
    )
    return column if guessing > 0 and errors <= _LEAKING_ERROR_SHARE * guessing else None
