"""What each method means for one table: how its tree is grown, and how it is pruned."""

from dataclasses import dataclass, replace

import numpy as np

from core.id3.dataset import Dataset
from core.id3.losses import Loss
from core.id3.recipe import Recipe
from core.model.focusing import check_cut_off
from core.model.model import Model
from core.model.settings import (
    CUSTOM_FIELDS,
    METHOD_READS,
    Branching,
    Criterion,
    Method,
    Pruning,
    Settings,
    Weighting,
)
from core.model.weights import observation_count
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.tree.values import Kind, is_blank

LEAST_ROWS_TO_TUNE = 50
COST_COMPLEXITY_LOSSES = {
    Pruning.ERRORS: Loss.ERRORS,
    Pruning.ENTROPY: Loss.ENTROPY,
    Pruning.GINI: Loss.GINI,
}

# Automatic would prune such nodes anyway, and they are most of a large tree.
_NEGLIGIBLE_ERRORS = 1e-4
_NEGLIGIBLE_SQUARED_ERROR = 1e-5
_LEAST_LEAF_ROWS = 3, 6  # on a small table, and on a large one
_ROWS_PER_LEAF_ROW = 50
_LEAST_C45_ROWS = 2

_OWN_CRITERIA = {Method.C45: Criterion.GAIN_RATIO, Method.CART: Criterion.GINI}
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
    Pruning.GINI: "pruned on the Gini index",
    Pruning.EARLY: "pre-pruned on held-out rows",
    Pruning.PESSIMISTIC: "pruned on estimated errors",
}
_BLANKS_KEEP_ONE_PATH = (
    "This table has blanks, and each row with a blank keeps to one path. Quinlan's C4.5 and "
    "Weka's J48 share such a row among the branches, so their tree can differ."
)


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    pruning: Pruning
    growth: str  # in words: "Custom: gain ratio"
    pruned: str = "not pruned"
    notices: tuple[str, ...] = ()

    @property
    def loss(self) -> Loss:
        """What the tree's sequence of smaller trees weighs against size, unless tuning differs."""
        return COST_COMPLEXITY_LOSSES.get(self.pruning, Loss.ERRORS)

    def described(self, loss: Loss) -> str:
        """The method in words, once tuning has chosen what to prune on."""
        return f"{self.growth}, {'pruned for ranking' if loss is Loss.RANKING else self.pruned}"


def plan_for(data: Dataset, settings: Settings) -> Plan:
    _check(settings)
    check_cut_off(settings)
    method, is_regression = settings.method, data.schema.is_regression
    criterion = Criterion.GAIN if is_regression else criterion_of(settings)
    by = "variance reduction" if is_regression else _CRITERIA[criterion]
    places = {feature.name: place for place, feature in enumerate(data.schema.inputs)}
    # Outside Automatic, whole weights always act as repeated rows, however large they are.
    is_scaled = method is Method.AUTO or isinstance(data.total_weight, float)
    textbook = Recipe(
        criterion,
        observation_weight=data.observation_weight if is_scaled else 1.0,
        tie_order=tuple(places[n] for n in dict.fromkeys(settings.tie_order) if n in places),
    )
    if method is Method.ID3:
        return Plan(textbook, Pruning.NONE, _textbook(by))
    recipe = replace(
        textbook,
        class_weights=_class_weights(data, settings),
        max_depth=settings.max_depth,
        min_leaf_rows=settings.min_leaf_rows,
    )
    if method is Method.CUSTOM:
        return _custom(data, settings, recipe, by)
    limits = "" if recipe == textbook else ", with your limits or weights"
    if method is Method.C45:
        return _c45(data, recipe, f"C4.5: {by}{limits}")
    if method is Method.CART:
        recipe = replace(recipe, branching=Branching.TWO_WAY)
        return Plan(recipe, Pruning.GINI, f"CART: {by}{limits}", "pruned by cost-complexity")
    return _automatic(data, recipe, by, limits)


def criterion_of(settings: Settings) -> Criterion:
    """What the method ranks splits of classes by. C4.5 and CART have their own."""
    return _OWN_CRITERIA.get(settings.method, settings.criterion)


def _custom(data: Dataset, settings: Settings, recipe: Recipe, by: str) -> Plan:
    recipe = replace(
        recipe, branching=settings.branching, charge=settings.charge, min_gain=settings.min_gain
    )
    pruned = _PRUNINGS[settings.pruning]
    if settings.pruning is Pruning.PESSIMISTIC:
        _check_for_classes(data, "Pessimistic pruning", "Choose another way to prune.")
    if data.schema.is_regression and settings.pruning in COST_COMPLEXITY_LOSSES:
        pruned = "pruned on squared error"
    return Plan(recipe, settings.pruning, f"Custom: {by}", pruned)


def _c45(data: Dataset, recipe: Recipe, growth: str) -> Plan:
    _check_for_classes(data, "C4.5", "Choose CART or Automatic.")
    least = max(recipe.min_leaf_rows, _LEAST_C45_ROWS)
    pairs = zip(data.schema.inputs, data.columns, strict=True)
    has_blanks = any(is_blank(feature.kind, values)[data.rows].any() for feature, values in pairs)
    return Plan(
        replace(recipe, follows_c45=True, min_leaf_rows=least),
        Pruning.PESSIMISTIC,
        growth,
        _PRUNINGS[Pruning.PESSIMISTIC],
        (_BLANKS_KEEP_ONE_PATH,) * has_blanks,
    )


def _automatic(data: Dataset, recipe: Recipe, by: str, limits: str) -> Plan:
    recipe, count = replace(recipe, blanks_apart=True), observation_count(data)
    if count < LEAST_ROWS_TO_TUNE:
        pruned = f"not pruned: {counted(count, 'row is', 'rows are')} too few to tune on"
        return Plan(recipe, Pruning.NONE, f"{_textbook(by)}{limits}", pruned)
    is_regression = data.schema.is_regression
    recipe = replace(
        recipe,
        branching=Branching.TWO_WAY,
        charge=True,
        whole_thresholds=True,
        min_leaf_rows=max(recipe.min_leaf_rows, _least_leaf_rows(data)),
        negligible_share=_NEGLIGIBLE_SQUARED_ERROR if is_regression else _NEGLIGIBLE_ERRORS,
    )
    return Plan(recipe, Pruning.ERRORS, f"Automatic: {by}{limits}", "pruned by cross-validation")


def _least_leaf_rows(data: Dataset) -> int:
    """A threshold can cut off any stray row, but a rare combination of categories may be a rule."""
    if data.schema.is_regression:
        return _LEAST_LEAF_ROWS[0]
    if all(each.kind is Kind.CATEGORY for each in data.schema.inputs):
        return 1
    return int(np.clip(observation_count(data) // _ROWS_PER_LEAF_ROW, *_LEAST_LEAF_ROWS))


def as_custom(settings: Settings, model: Model | None) -> Settings:
    """Custom settings that grow and prune as the method in use does, as nearly as they can."""
    method, unread = settings.method, CUSTOM_FIELDS - METHOD_READS[settings.method]
    reset = {name: getattr(Settings, name) for name in unread}
    custom = replace(settings, method=Method.CUSTOM, criterion=criterion_of(settings), **reset)
    if method is Method.C45:
        rows = max(settings.min_leaf_rows, _LEAST_C45_ROWS)
        return replace(custom, min_leaf_rows=rows, pruning=Pruning.PESSIMISTIC)
    if method is Method.CART:
        return replace(custom, branching=Branching.TWO_WAY, pruning=Pruning.GINI)
    if method is not Method.AUTO:
        return custom
    rows, pruning = max(settings.min_leaf_rows, _LEAST_LEAF_ROWS[0]), Pruning.ERRORS
    if model is not None and model.settings.method is Method.AUTO:
        if not model.recipe.charge:  # the table was too small to tune on
            return custom
        rows = max(settings.min_leaf_rows, model.recipe.min_leaf_rows)
        pruning = Pruning.ERRORS if model.fit.sequence.loss is Loss.ERRORS else Pruning.ENTROPY
    return replace(
        custom, branching=Branching.TWO_WAY, charge=True, min_leaf_rows=rows, pruning=pruning
    )


def _textbook(by: str) -> str:
    return "Textbook ID3" + ("" if by == _CRITERIA[Criterion.GAIN] else f" by {by}")


def _class_weights(data: Dataset, settings: Settings) -> tuple[float, ...] | None:
    if data.schema.is_regression or settings.weighting is Weighting.NONE:
        return None
    if settings.weighting is Weighting.BALANCED:
        counts = np.bincount(data.outcomes[data.rows], data.weights_of(data.rows))
        return tuple((data.total_weight / (len(counts) * counts)).tolist())
    weights, name = dict(settings.class_weights), data.schema.target.name
    if unknown := sorted(weights.keys() - set(data.schema.classes)):
        raise GainwoodError(
            f"A weight is set for “{unknown[0]}”, which is not a class of “{name}”."
        )
    return tuple(float(weights.get(label, 1)) for label in data.schema.classes)


def _check_for_classes(data: Dataset, what: str, advice: str) -> None:
    if data.schema.is_regression:
        name = data.schema.target.name
        raise GainwoodError(f"{what} is for classes, and “{name}” is a quantity. {advice}")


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
        "The confidence of pessimistic pruning must be above 0 and at most 0.5.": 1e-15
        < settings.confidence
        <= 0.5,
        "Class weights must lie between 0.000001 and 1,000,000.": all(
            1e-6 <= weight <= 1e6 for _, weight in settings.class_weights
        ),
    }
    for complaint, met in demands.items():
        if not met:
            raise GainwoodError(complaint)
