"""What Automatic, Textbook ID3 and Custom each mean for one table."""

from dataclasses import dataclass

import numpy as np

from core.id3.dataset import Dataset
from core.id3.recipe import Recipe
from core.model.focusing import check_cut_off
from core.model.settings import Branching, Criterion, Method, Pruning, Settings, Weighting
from core.support.errors import GainwoodError
from core.support.wording import counted

LEAST_ROWS_TO_TUNE = 50

# Automatic would prune such nodes anyway, and they are most of a large tree.
_NEGLIGIBLE_ERRORS = 1e-4
_NEGLIGIBLE_SQUARED_ERROR = 1e-5
_LEAST_ROWS_FOR_A_MEAN = 3  # or splits would be spent on cutting off single outliers

_CRITERIA = {
    Criterion.GAIN: "information gain",
    Criterion.GAIN_RATIO: "gain ratio",
    Criterion.GINI: "Gini index",
}
_PRUNINGS = {
    Pruning.NONE: "not pruned",
    Pruning.ERRORS: "pruned on errors",
    Pruning.ENTROPY: "pruned on entropy",
    Pruning.REDUCED_ERROR: "pruned on held-out rows",
}


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    pruning: Pruning
    description: str


def plan_for(data: Dataset, settings: Settings) -> Plan:
    _check(settings)
    check_cut_off(settings)
    criterion = Criterion.GAIN if data.schema.is_regression else settings.criterion
    by = "variance reduction" if data.schema.is_regression else _CRITERIA[criterion]
    if settings.method is Method.CUSTOM:
        recipe = Recipe(
            criterion,
            settings.branching,
            settings.charge,
            class_weights=_class_weights(data, settings),
            max_depth=settings.max_depth,
            min_leaf_rows=settings.min_leaf_rows,
            min_gain=settings.min_gain,
        )
        pruned = _PRUNINGS[settings.pruning]
        if data.schema.is_regression and settings.pruning in (Pruning.ERRORS, Pruning.ENTROPY):
            pruned = "pruned on squared error"
        return Plan(recipe, settings.pruning, f"Custom: {by}, {pruned}")

    if settings.method is Method.AUTO and len(data.rows) >= LEAST_ROWS_TO_TUNE:
        negligible = _NEGLIGIBLE_SQUARED_ERROR if data.schema.is_regression else _NEGLIGIBLE_ERRORS
        recipe = Recipe(
            criterion,
            Branching.TWO_WAY,
            charge=True,
            blanks_apart=True,
            min_leaf_rows=_LEAST_ROWS_FOR_A_MEAN if data.schema.is_regression else 1,
            negligible_share=negligible,
        )
        return Plan(recipe, Pruning.ERRORS, f"Automatic: {by}, pruned by cross-validation")

    description = "Textbook ID3" + ("" if by == _CRITERIA[Criterion.GAIN] else f" by {by}")
    description += ", not pruned"
    if settings.method is Method.AUTO:
        verb = "is" if len(data.rows) == 1 else "are"
        description += f": {counted(len(data.rows), 'row')} {verb} too few to tune on"
    return Plan(Recipe(criterion), Pruning.NONE, description)


def _class_weights(data: Dataset, settings: Settings) -> tuple[float, ...] | None:
    if data.schema.is_regression or settings.weighting is Weighting.NONE:
        return None
    if settings.weighting is Weighting.BALANCED:
        counts = np.bincount(data.outcomes[data.rows])
        return tuple((len(data.rows) / (len(counts) * counts)).tolist())
    weights, name = dict(settings.class_weights), data.schema.target.name
    if unknown := sorted(weights.keys() - set(data.schema.classes)):
        raise GainwoodError(
            f"A weight is set for “{unknown[0]}”, which is not a class of “{name}”."
        )
    return tuple(float(weights.get(label, 1)) for label in data.schema.classes)


def _check(settings: Settings) -> None:
    demands = {
        "Cross-validation needs at least 2 folds.": settings.folds >= 2,
        "The hold-out share must lie between 0 and 1.": 0 < settings.hold_out < 1,
        "The share held out for pruning must lie between 0 and 1.": 0 < settings.pruning_share < 1,
        "The seed cannot be negative.": settings.seed >= 0,
        "The maximum depth cannot be negative.": (settings.max_depth or 0) >= 0,
        "The minimum rows per leaf must lie between 1 and 2,000,000,000.": 1
        <= settings.min_leaf_rows
        <= 2e9,
        "The minimum gain cannot be negative.": settings.min_gain >= 0,
        "The cost of a leaf cannot be negative.": (settings.alpha or 0) >= 0,
        "Class weights must lie between 0.000001 and 1,000,000.": all(
            1e-6 <= weight <= 1e6 for _, weight in settings.class_weights
        ),
    }
    for complaint, met in demands.items():
        if not met:
            raise GainwoodError(complaint)
