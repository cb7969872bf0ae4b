"""How much each input tells about the target, as the root of the tree would measure it."""

from dataclasses import replace

import numpy as np

from core.id3.candidates import gains_at_root
from core.model.datasets import dataset_of
from core.model.methods import plan_for
from core.model.settings import Pruning, Settings
from core.support.progress import Progress, silent
from core.table.table import Table
from core.tree.kinds import Criterion
from core.tree.values import BLANK


def column_gains(
    table: Table, settings: Settings, progress: Progress = silent
) -> tuple[dict[str, float], Criterion | None]:
    """The gains by name, and the method's criterion, by which they are measured.

    Regression has none: a gain is then the share of the variance that the split explains. Rows
    that were picked for pruning are left out, as they are at the root.

    >>> table = Table.from_rows(["sky", "play"], [["sun", "no"], ["rain", "yes"]])
    >>> column_gains(table, Settings())[0]
    {'sky': 1.0}
    """
    data = dataset_of(table, settings.task, settings.where)
    plan, is_regression = plan_for(data, settings), data.schema.is_regression
    if settings.pruning_rows and plan.pruning in (Pruning.REDUCED_ERROR, Pruning.EARLY):
        is_held = np.isin(np.arange(table.row_count), settings.pruning_rows)
        if not is_held[data.rows].all():
            blank = np.nan if is_regression else BLANK
            data = replace(data, outcomes=np.where(is_held, blank, data.outcomes))
    gains = gains_at_root(data, plan.recipe, progress).tolist()
    by_name = {each.name: gain for each, gain in zip(data.schema.inputs, gains, strict=True)}
    return by_name, None if is_regression else plan.recipe.criterion
