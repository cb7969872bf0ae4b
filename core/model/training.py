"""From a table and settings to a model."""

from dataclasses import replace

import numpy as np

from core.id3.candidates import gains_at_root
from core.id3.encoding import Encoding
from core.model.datasets import dataset_of, read_outcomes, route_table
from core.model.fitting import ROWS_FOR_ONE_FOLD, Fit, Fitter
from core.model.methods import plan_for
from core.model.model import Model, Source
from core.model.settings import Settings, Validation
from core.model.training_notices import notices_about
from core.model.validation import Fold, Folds
from core.support import compiling
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.support.wording import percent
from core.table.table import Table
from core.tree.values import BLANK

DEFAULTS = Settings()
_TYPICAL_DEPTH = 5


def train(
    table: Table,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    test_table: Table | None = None,
) -> Model:
    """Grow and prune a tree, and validate the whole recipe, tuning included, on other rows."""
    data = dataset_of(table, settings.task)
    plan = plan_for(data, settings)
    if settings.validation is Validation.TEST_FILE and test_table is None:
        raise GainwoodError("Choose a test file, or another way to estimate accuracy.")
    encoding = Encoding(data, data.rows, progress=portion(progress, 0, 0.1))
    fitter = Fitter(encoding, plan.recipe, settings, plan.pruning, portion(progress, 0.1, 1))
    masks, method = _held_out_masks(fitter, settings, len(data.rows))
    fitter.expect(masks)
    compiling.prepare(fitter.rows_to_grow * len(data.schema.inputs) * _TYPICAL_DEPTH, progress)

    fit = fitter.fit(np.ones(len(data.rows), bool))
    folds = None
    if test_table is not None and settings.validation is Validation.TEST_FILE:
        folds = Folds((_test_fold(fit, test_table),), "a separate test file", test_table)
    elif masks:
        each = (Fold.of_rows(fitter.fit(~held), data, data.rows[held]) for held in masks)
        folds = Folds(tuple(each), method)
    source = Source(table, data, encoding if encoding.is_small else None)
    del encoding, fitter  # they are most of the memory in use
    progress(1, "Scoring the tree")
    notices = notices_about(fit, data)
    return Model(source, settings, plan.recipe, fit, plan.description, notices, folds)


def resize(model: Model, most_rules: int) -> Model:
    """The best tree of the pruning sequence with at most this many rules."""
    if not model.is_resizable:
        return model
    sequence = model.fit.sequence
    step = max(int(np.searchsorted(sequence.sizes, most_rules, "right")) - 1, 0)
    as_trained = sequence.sizes[step] == sequence.sizes_at(np.array([model.fit.alpha]))[0]
    alpha = None if as_trained else float(sequence.typical_alphas[step])
    return replace(model, chosen_alpha=alpha).ready()


def column_gains(table: Table, settings: Settings, progress: Progress = silent) -> dict[str, float]:
    """Each input's gain over all rows, as the root of the tree would measure it."""
    data = dataset_of(table, settings.task)
    gains = gains_at_root(data, plan_for(data, settings).recipe, progress)
    return {
        column.name: gain for column, gain in zip(data.schema.inputs, gains.tolist(), strict=True)
    }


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
        truth = read_outcomes(tree.schema, table)
        ends = route_table(tree, table)
    except GainwoodError as error:
        raise GainwoodError(f"The test file cannot be used. {error}") from error
    rows = np.flatnonzero(~np.isnan(truth) if tree.schema.is_regression else truth != BLANK)
    if len(rows) == 0:
        raise GainwoodError(f"“{tree.schema.target.name}” is blank in every row of the test file.")
    return Fold(fit, rows, ends[rows], truth[rows])
