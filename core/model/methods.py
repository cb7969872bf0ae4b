"""What Automatic, Textbook ID3 and Custom each mean for one table."""

from dataclasses import dataclass, replace

import numpy as np

from core.id3.dataset import Dataset
from core.id3.losses import Loss
from core.id3.recipe import Recipe
from core.model.focusing import check_cut_off
from core.model.model import Model
from core.model.settings import (
    AUTOMATIC_READS,
    CUSTOM_FIELDS,
    Branching,
    Criterion,
    Method,
    Pruning,
    Settings,
    Weighting,
)
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.tree.kinds import Kind

LEAST_ROWS_TO_TUNE = 50

# Automatic would prune such nodes anyway, and they are most of a large tree.
_NEGLIGIBLE_ERRORS = 1e-4
_NEGLIGIBLE_SQUARED_ERROR = 1e-5
_LEAST_LEAF_ROWS = 3, 6  # on a small table, and on a large one
_ROWS_PER_LEAF_ROW = 50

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

    def described(self, loss: Loss) -> str:
        """The description, once tuning has chosen what to prune on."""
        if loss is Loss.RANKING:
            return self.description.replace("by cross-validation", "for ranking")
        return self.description


def plan_for(data: Dataset, settings: Settings) -> Plan:
    _check(settings)
    check_cut_off(settings)
    criterion = Criterion.GAIN if data.schema.is_regression else settings.criterion
    by = "variance reduction" if data.schema.is_regression else _CRITERIA[criterion]
    if settings.method is Method.ID3:
        return Plan(Recipe(criterion), Pruning.NONE, f"{_textbook(by)}, not pruned")
    recipe = Recipe(
        criterion,
        class_weights=_class_weights(data, settings),
        max_depth=settings.max_depth,
        min_leaf_rows=settings.min_leaf_rows,
    )
    if settings.method is Method.CUSTOM:
        recipe = replace(
            recipe, branching=settings.branching, charge=settings.charge, min_gain=settings.min_gain
        )
        pruned = _PRUNINGS[settings.pruning]
        if data.schema.is_regression and settings.pruning in (Pruning.ERRORS, Pruning.ENTROPY):
            pruned = "pruned on squared error"
        return Plan(recipe, settings.pruning, f"Custom: {by}, {pruned}")

    limits = "" if recipe == Recipe(criterion) else ", with your limits or weights"
    recipe = replace(recipe, blanks_apart=True)
    if len(data.rows) < LEAST_ROWS_TO_TUNE:
        rows = counted(len(data.rows), "row is", "rows are")
        description = f"{_textbook(by)}{limits}, not pruned: {rows} too few to tune on"
        return Plan(recipe, Pruning.NONE, description)
    is_regression = data.schema.is_regression
    recipe = replace(
        recipe,
        branching=Branching.TWO_WAY,
        charge=True,
        whole_thresholds=True,
        min_leaf_rows=max(settings.min_leaf_rows, _least_leaf_rows(data)),
        negligible_share=_NEGLIGIBLE_SQUARED_ERROR if is_regression else _NEGLIGIBLE_ERRORS,
    )
    return Plan(recipe, Pruning.ERRORS, f"Automatic: {by}{limits}, pruned by cross-validation")


def _least_leaf_rows(data: Dataset) -> int:
    """A threshold can cut off any stray row, but a rare combination of categories may be a rule."""
    if data.schema.is_regression:
        return _LEAST_LEAF_ROWS[0]
    if all(each.kind is Kind.CATEGORY for each in data.schema.inputs):
        return 1
    return int(np.clip(len(data.rows) // _ROWS_PER_LEAF_ROW, *_LEAST_LEAF_ROWS))


def as_custom(settings: Settings, model: Model | None) -> Settings:
    """Custom settings that grow and prune as the method in use does, as nearly as they can."""
    if settings.method is Method.CUSTOM:
        return settings
    reset = {name: getattr(Settings, name) for name in CUSTOM_FIELDS}
    textbook = replace(settings, method=Method.CUSTOM, **reset)
    if settings.method is Method.ID3:
        return textbook
    limited = replace(textbook, **{name: getattr(settings, name) for name in AUTOMATIC_READS})
    rows, pruning = max(settings.min_leaf_rows, _LEAST_LEAF_ROWS[0]), Pruning.ERRORS
    if model is not None and model.settings.method is Method.AUTO:
        if not model.recipe.charge:  # the table was too small to tune on
            return limited
        rows = max(settings.min_leaf_rows, model.recipe.min_leaf_rows)
        pruning = Pruning.ERRORS if model.fit.sequence.loss is Loss.ERRORS else Pruning.ENTROPY
    return replace(
        limited, branching=Branching.TWO_WAY, charge=True, min_leaf_rows=rows, pruning=pruning
    )


def _textbook(by: str) -> str:
    return "Textbook ID3" + ("" if by == _CRITERIA[Criterion.GAIN] else f" by {by}")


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
