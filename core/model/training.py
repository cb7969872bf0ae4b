"""From a table and settings to a model."""

from dataclasses import replace

import numpy as np

from core.id3.encoding import Encoding
from core.model.datasets import dataset_of
from core.model.fitting import Fitter
from core.model.focusing import check_cut_off, check_focus, default_focus
from core.model.methods import plan_for
from core.model.model import Model, Source
from core.model.scheme import Scheme
from core.model.settings import Settings
from core.model.splitting import Splitter
from core.model.training_notices import notices_about, rows_left_out
from core.support import compiling
from core.support.progress import Progress, portion, silent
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
    data = dataset_of(table, settings.task, settings.where)
    plan = plan_for(data, settings)
    splitter = Splitter(table, data, settings.seed)
    scheme = Scheme(splitter, data, settings, test_table)
    encoding = Encoding(data, data.rows, progress=portion(progress, 0, 0.1))
    fitter = Fitter(
        encoding, splitter, plan.recipe, settings, plan.pruning, portion(progress, 0.1, 1)
    )
    fitter.expect(scheme.repeats)
    compiling.prepare(fitter.rows_to_grow * len(data.schema.inputs) * _TYPICAL_DEPTH, progress)

    fit = fitter.fit(scheme.learnt)
    folds = scheme.folds(fit, [fitter.fit(each.learnt) for each in scheme.repeats])
    source = Source(table, data, encoding if encoding.is_small else None)
    del encoding, fitter  # they are most of the memory in use
    progress(1, "Scoring the tree")
    left_out = rows_left_out(table, settings.where)
    notices = (*left_out, *plan.notices, *notices_about(fit, data, splitter), *scheme.notices)
    method, focus = plan.described(fit.sequence.loss), default_focus(data)
    return Model(source, settings, plan.recipe, fit, method, notices, folds, default_focus=focus)


def refocus(model: Model, settings: Settings) -> Model:
    """The same tree with the focus and the cut-off of these settings."""
    check_focus(settings.focus, model.tree.schema)
    check_cut_off(settings)
    changed = replace(model, settings=model.settings.with_focus_of(settings))
    if model.saved_estimate and changed.focus != model.focus:  # its rows are gone
        predicts_alike = changed.tree.cut_off is None and model.tree.cut_off is None
        estimate = replace(model.saved_estimate, ranking=None) if predicts_alike else None
        changed = replace(changed, saved_estimate=estimate)
    return changed.ready()


def resize(model: Model, most_rules: int) -> Model:
    """The best tree of the pruning sequence with at most this many rules."""
    if not model.is_resizable:
        return model
    sequence = model.fit.sequence
    step = max(int(np.searchsorted(sequence.sizes, most_rules, "right")) - 1, 0)
    as_trained = sequence.sizes[step] == sequence.sizes_at(np.array([model.fit.alpha]))[0]
    alpha = None if as_trained else float(sequence.typical_alphas[step])
    return replace(model, chosen_alpha=alpha).ready()
