"""From a table and settings to a model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.id3.candidates import gains_at_root
from core.id3.encoding import Encoding
from core.id3.fitting import ROWS_FOR_ONE_FOLD, Fit, Fitter
from core.model.dataset import BLANK, Dataset
from core.model.methods import plan_for
from core.model.model import Model
from core.model.settings import Settings, Validation
from core.model.training_notices import notices_about
from core.model.validation import Fold, Folds
from core.support import compiling
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.support.wording import percent
from core.tree.tree import read_as_trained

if TYPE_CHECKING:
    from core.table.table import Table

DEFAULTS = Settings()
_TYPICAL_DEPTH = 5


def train(
    table: Table,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    test_table: Table | None = None,
) -> Model:
    """Grow and prune a tree, and validate the whole recipe, tuning included, on other rows."""
    data = Dataset(table, settings.task)
    plan = plan_for(data, settings)
    if settings.validation is Validation.TEST_FILE and test_table is None:
        raise GainwoodError("Choose a test file, or another way to estimate accuracy.")
    encoding = Encoding(data, data.rows, progress=portion(progress, 0, 0.1))
    fitter = Fitter(encoding, plan.recipe, settings, plan.pruning, portion(progress, 0.1, 1))
    masks, method = _held_out_masks(fitter, settings, len(data.rows))
    fitter.expect(masks)
    compiling.prepare(fitter.rows_to_grow * len(data.inputs) * _TYPICAL_DEPTH, progress)

    fit = fitter.fit(np.ones(len(data.rows), bool))
    folds = None
    if test_table is not None and settings.validation is Validation.TEST_FILE:
        folds = Folds((_test_fold(fit, test_table),), "a separate test file", True)
    elif masks:
        folds = Folds(
            tuple(Fold.of_rows(fitter.fit(~held), data.rows[held]) for held in masks), method, False
        )
    kept = encoding if encoding.is_small else None
    del encoding, fitter  # they are most of the memory in use
    progress(1, "Scoring the tree")
    notices = notices_about(fit)
    return Model(settings, plan.recipe, fit, plan.description, notices, folds, encoding=kept)


def resize(model: Model, most_rules: int) -> Model:
    """The best tree of the pruning sequence with at most this many rules."""
    if model.hand_edited or model.stepping:
        return model
    sequence = model.fit.sequence
    step = max(int(np.searchsorted(sequence.sizes, most_rules, "right")) - 1, 0)
    as_trained = sequence.sizes[step] == sequence.sizes_at(np.array([model.fit.alpha]))[0]
    alpha = None if as_trained else float(sequence.typical_alphas[step])
    return replace(model, chosen_alpha=alpha).ready()


def column_gains(table: Table, settings: Settings, progress: Progress = silent) -> dict[str, float]:
    """Each input's gain over all rows, as the root of the tree would measure it."""
    data = Dataset(table, settings.task)
    gains = gains_at_root(data, plan_for(data, settings).recipe, progress)
    return {column.name: gain for column, gain in zip(data.inputs, gains.tolist(), strict=True)}


def _held_out_masks(fitter: Fitter, settings: Settings, rows: int) -> tuple[list[np.ndarray], str]:
    validation = settings.validation
    if validation is Validation.AUTO:
        validation = Validation.FOLDS if rows < ROWS_FOR_ONE_FOLD else Validation.HOLD_OUT
    if validation is Validation.FOLDS and rows > 1:
        count = min(settings.folds, rows)
        parts = fitter.parts(count)
        return [parts == part for part in range(count)], f"{count}-fold cross-validation"
    if validation is Validation.HOLD_OUT and not (held := fitter.share_of(settings.hold_out)).all():
        return [held], f"a {percent(settings.hold_out)} hold-out"
    return [], ""


def _test_fold(fit: Fit, table: Table) -> Fold:
    tree = fit.sequence.tree
    try:
        truth = tree.data.outcomes_of(*read_as_trained([tree.data.target], table))
        ends = tree.route_table(table)
    except GainwoodError as error:
        raise GainwoodError(f"The test file cannot be used. {error}") from error
    rows = np.flatnonzero(~np.isnan(truth) if tree.schema.is_regression else truth != BLANK)
    if len(rows) == 0:
        raise GainwoodError(f"“{tree.data.target.name}” is blank in every row of the test file.")
    return Fold(fit, rows, ends[rows], truth[rows])
