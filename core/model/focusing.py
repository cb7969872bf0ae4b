"""Which class a tree is about, and at which probability it predicts that class."""

import numpy as np

from core.id3.dataset import Dataset
from core.model.settings import NO_FOCUS, Settings
from core.model.weights import observation_count
from core.support.errors import GainwoodError
from core.support.wording import listed
from core.tree.focus import Focus, clear_minority, cut_off_for_costs
from core.tree.schema import Schema

_LEAST_ROWS = 50  # the books' tables are about entropy, and too small for rates


def default_focus(data: Dataset) -> int | None:
    if data.schema.is_regression or observation_count(data) < _LEAST_ROWS:
        return None
    return clear_minority(np.bincount(data.outcomes[data.rows], data.weights_of(data.rows)))


def focus_of(settings: Settings, classes: tuple[str, ...], default: int | None) -> Focus | None:
    """A chosen class that the target no longer has gives way to the default, with no cut-off."""
    index = classes.index(settings.focus) if settings.focus in classes else default
    if index is None or settings.focus == NO_FOCUS:
        return None
    if settings.focus not in (None, classes[index]):
        return Focus(index, classes[index])
    costs = settings.miss_cost, settings.false_alarm_cost
    cut_off = cut_off_for_costs(costs[0] or 1, costs[1] or 1) if any(costs) else None
    return Focus(index, classes[index], cut_off, settings.act_share)


def check_focus(label: str | None, schema: Schema) -> None:
    if label and label not in schema.classes:
        known = listed([f"“{each}”" for each in schema.classes], most=8)
        has = "is a quantity" if schema.is_regression else f"has {known}"
        raise GainwoodError(f"The focus “{label}” is not a class: “{schema.target.name}” {has}.")


def check_cut_off(settings: Settings) -> None:
    costs = [cost for cost in (settings.miss_cost, settings.false_alarm_cost) if cost is not None]
    if not all(0 < cost < 1e100 for cost in costs):
        raise GainwoodError("The cost of a miss or of a false alarm must be above 0.")
    if settings.act_share is not None and not 0 < settings.act_share <= 1:
        raise GainwoodError("The share of rows to act on must lie between 0 and 1, such as 0.2.")
    if settings.act_share is not None and costs:
        raise GainwoodError("Set either costs or a share of rows to act on, not both.")
