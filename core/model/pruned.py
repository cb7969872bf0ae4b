"""What pruning took from a model's tree, and why."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from core.id3.cuts import Cuts, cuts_at
from core.id3.encoding import Encoding
from core.model.methods import plan_for
from core.model.model import Model
from core.model.settings import Pruning, Validation
from core.support.progress import Progress, silent

_known: WeakKeyDictionary[Model, Cuts | None] = WeakKeyDictionary()


def cuts_of(model: Model, progress: Progress = silent) -> Cuts | None:
    """None if the tree was not pruned, was changed by hand, or has outlived its table.

    The first call for a model may have to grow its tree again.
    """
    if model not in _known:
        cuts = _worked_out(model, progress) if model.is_resizable else None
        _known[model] = cuts and replace(cuts, unpruned=cuts.unpruned.focused(model.tree.focus))
    return _known[model]


def _worked_out(model: Model, progress: Progress) -> Cuts | None:
    if model.alpha >= 0:
        return cuts_at(model.fit.sequence, model.alpha)
    assert model.source is not None
    data, settings = model.source.data, model.settings
    pruning = plan_for(data, settings).pruning
    if pruning not in (Pruning.REDUCED_ERROR, Pruning.EARLY, Pruning.PESSIMISTIC):
        return None
    # These load pandas, which the window must not wait for.
    from core.model.fitting import Fitter
    from core.model.scheme import Scheme
    from core.model.splitting import Splitter

    splitter = Splitter(model.source.table, data, settings.seed)
    learnt = splitter.everything
    if settings.validation is Validation.SET_ASIDE:
        learnt = Scheme(splitter, data, settings, None).learnt
    encoding = model.source.encoding or Encoding(data, data.rows, progress=progress)
    cuts = Fitter(encoding, splitter, model.recipe, settings, pruning, progress).cuts(learnt)
    # A tree that was grown step by step has the same settings, but was never pruned.
    return cuts if cuts and np.array_equal(cuts.tree.column, model.tree.column) else None
