"""A model as plain facts and arrays. Loading checks all, since compiled loops trust indices.

The tree on show is stored with its schema and counts, and needs no table. Its training is stored
as bare shapes, into which the table's rows are counted anew.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from core.id3.dataset import Dataset
from core.id3.losses import Loss
from core.id3.pruning import UNPRUNED, PruningSequence
from core.id3.recipe import Recipe
from core.model.datasets import dataset_of
from core.model.estimate import Estimate
from core.model.focusing import check_cut_off
from core.model.model import Model, Source
from core.model.seen_rows import SeenRows
from core.model.settings import Settings, Task
from core.model.validation import Fit, Fold, Folds
from core.model.weights import reweighed
from core.support.plain import demand, typed
from core.support.progress import Progress, portion
from core.table.table import Table
from core.tree.schema import Feature, Schema
from core.tree.shape import Shape, Stop
from core.tree.tree import Tree
from core.tree.values import BLANK, NEW, Kind

Facts = dict[str, Any]
Arrays = Mapping[str, np.ndarray]

_CLUSTERINGS = "units", "periods"
_SEEN_TYPES = {"seen": np.bool_, "held": np.float64, "losses": np.float64, "briers": np.float64}
_SHAPE_TYPES = {
    "parent": np.int32,
    "column": np.int32,
    "threshold": np.float64,
    "takes_blank": np.bool_,
    "stop": np.uint8,
    "by_hand": np.bool_,
    "member_node": np.int32,
    "member_code": np.int32,
}


def store_shown(model: Model, arrays: dict[str, np.ndarray]) -> Facts:
    tree = model.tree
    _store_shape(tree.shape, "shown", arrays)
    arrays["shown_schema"] = np.frombuffer(json.dumps(tree.schema, default=vars).encode(), np.uint8)
    for name in "rows", "counts", "moments":
        values = getattr(tree, name).ravel()
        is_whole = values.dtype.kind == "i" and values.size
        arrays[f"shown_{name}"] = values.astype(np.int64 if is_whole else np.float64)
    facts = {"estimate": model.estimate and asdict(model.estimate), "shrinkage": tree.shrinkage}
    if seen := model.saved_rows:
        arrays |= {f"seen_{name}": getattr(seen, name) for name in _SEEN_TYPES}
        facts["seen"] = {"focus": seen.focus, "lost": seen.lost}
    return _common_facts(model) | facts


def load_shown(facts: Facts, arrays: Arrays, table: Table | None = None) -> Model:
    """With the `table` that it was saved beside, the model knows which of those rows it has met."""
    schema = typed(Schema, json.loads(arrays["shown_schema"].tobytes()))
    for feature in (*schema.inputs, schema.target):
        _check_feature(feature)
    recipe, shape = _load_recipe(facts, schema), _load_shape("shown", arrays, schema)
    rows = _amounts(arrays, "shown_rows")
    counts = _amounts(arrays, "shown_counts").reshape(len(shape), len(schema.classes))
    moments = _array(arrays, "shown_moments", np.float64)
    moments = moments.reshape(len(shape), 2 * schema.is_regression)
    asks = shape.column >= 0
    demand(len(rows) == len(shape) and rows[0] > 0 and (rows[asks] > 0).all())
    demand(
        np.isclose(shape.sum_children(rows), rows, 1e-9, 0)[asks].all()
        and np.isfinite(moments).all()
    )
    demand(schema.is_regression or np.allclose(counts.sum(axis=1), rows, 1e-9, 0))
    tree = Tree(schema, shape, rows, counts, moments, recipe.class_weights, _load_shrinkage(facts))
    return Model(
        None,
        _load_settings(facts),
        recipe,
        Fit(PruningSequence(tree, Loss.ERRORS), UNPRUNED, np.empty(0, np.int64)),
        typed(str, facts["method"]),
        alpha_before_edits=_alpha_from_plain(facts["alpha_before_edits"]),
        saved_estimate=typed(Estimate | None, facts["estimate"]),
        default_focus=_load_default_focus(facts, schema),
        saved_rows=_load_seen(facts["seen"], arrays, table) if table and "seen" in facts else None,
    )


def store_training(model: Model, arrays: dict[str, np.ndarray]) -> Facts:
    assert model.source is not None
    data = model.source.data
    row_count = len(data.outcomes)

    def store_weights(part: Fit | Fold, name: str, in_table: bool = True) -> None:
        """Only those that the table does not hold: the parts of counts, or a test file's."""
        own = data.weights_of(part.rows) if in_table else None
        if part.weights is not None and (own is None or (own != part.weights).any()):
            arrays[name] = part.weights

    def store_fit(fit: Fit, name: str) -> Facts:
        _store_shape(fit.sequence.tree.shape, name, arrays)
        arrays[f"{name}_trained_on"] = np.zeros(row_count, bool)
        arrays[f"{name}_trained_on"][fit.rows] = True
        store_weights(fit, f"{name}_weights")
        alpha, shrinkage = _alpha_to_plain(fit.alpha), fit.sequence.tree.shrinkage
        return {"loss": fit.sequence.loss, "alpha": alpha, "shrinkage": shrinkage}

    validation = None
    if (folds := model.folds) is not None:
        fits = []
        for number, fold in enumerate(folds.folds):
            name = f"fold{number}"
            fits.append(None if folds.scores_own(model.fit) else store_fit(fold.fit, name))
            arrays[f"{name}_held_rows"] = fold.rows.astype(np.int32)
            store_weights(fold, f"{name}_held_weights", folds.test_table is None)
            if folds.test_table:
                arrays[f"{name}_held_ends"], arrays[f"{name}_held_truth"] = fold.ends, fold.truth
        for key in _CLUSTERINGS:
            if (clusters := getattr(folds, key)) is not None:
                arrays[f"held_{key}"] = clusters.astype(np.int32)
        validation = {
            "method": folds.method,
            "fits": fits,
            "scope": folds.scope,
            "past_drift": folds.past_drift,
        }
    return _common_facts(model) | {
        "is_regression": model.tree.schema.is_regression,
        "notices": model.training_notices,
        "chosen_alpha": _alpha_to_plain(model.chosen_alpha),
        "fit": store_fit(model.fit, "tree"),
        "validation": validation,
    }


def load_training(
    table: Table, test_table: Table | None, facts: Facts, arrays: Arrays, progress: Progress
) -> Model:
    progress(0, "Rebuilding the tree")
    settings = _load_settings(facts)
    task = Task.NUMBER if facts["is_regression"] else Task.CLASSES
    data = dataset_of(table, task, settings.where)
    recipe = _load_recipe(facts, data.schema)
    fit, folds = _load_fit(data, recipe, facts["fit"], "tree", arrays), None
    if validation := facts["validation"]:
        method = typed(str, validation["method"])
        if "fold0_held_truth" in arrays:
            folds = Folds((_load_test_fold(fit, data, arrays),), method, test_table or Table(()))
        else:
            step = portion(progress, 0.3, 0.9)
            folds = Folds(_load_folds(data, recipe, fit, validation["fits"], arrays, step), method)
        folds = _with_clusterings(folds, validation, arrays)
    progress(0.9, "Scoring the tree")
    return Model(
        Source(table, data),
        settings,
        recipe,
        fit,
        typed(str, facts["method"]),
        typed(tuple[str, ...], facts["notices"]),
        folds,
        _alpha_from_plain(facts["chosen_alpha"]),
        _alpha_from_plain(facts["alpha_before_edits"]),
        default_focus=_load_default_focus(facts, data.schema),
    ).ready()


def _common_facts(model: Model) -> Facts:
    return {
        "settings": asdict(model.settings),
        "recipe": asdict(model.recipe),
        "method": model.method,
        "alpha_before_edits": _alpha_to_plain(model.alpha_before_edits),
        "default_focus": model.default_focus,
    }


def _check_feature(feature: Feature) -> None:
    demand(feature.notation.decimal in (".", ","))
    demand(all(BLANK <= code < len(feature.labels) for _, code in feature.notation.spellings))
    derivation, sources = feature.derivation, feature.sources
    demand(tuple(each.name for each in sources) == (derivation.sources if derivation else ()))
    if derivation:
        demand(tuple(each.kind for each in sources) == derivation.operation.source_kinds)
        demand(feature.kind is derivation.operation.kind)
    for source in sources:
        _check_feature(source)


def _load_seen(facts: Facts, arrays: Arrays, table: Table) -> SeenRows:
    seen, *amounts = (_array(arrays, f"seen_{name}", to) for name, to in _SEEN_TYPES.items())
    demand(all(len(each) == table.row_count for each in (seen, *amounts)))
    demand(all((np.isfinite(each) & (each >= 0)).all() for each in amounts))
    held, losses, briers = amounts
    focus, lost = typed(str, facts["focus"]), typed(int, facts["lost"])
    return SeenRows(table, seen, held, losses, briers, focus, lost)


def _load_default_focus(facts: Facts, schema: Schema) -> int | None:
    index = typed(int | None, facts.get("default_focus"))
    demand(index is None or 0 <= index < len(schema.classes))
    return index


def _load_shrinkage(facts: Facts) -> float:
    shrinkage = typed(float, facts.get("shrinkage", 0))
    demand(0 <= shrinkage < math.inf)
    return shrinkage


def _load_settings(facts: Facts) -> Settings:
    settings = typed(Settings, facts["settings"])
    check_cut_off(settings)
    return settings


def _load_recipe(facts: Facts, schema: Schema) -> Recipe:
    recipe = typed(Recipe, facts["recipe"])
    weights = recipe.class_weights
    demand(weights is None or (len(weights) == len(schema.classes) and min(weights) > 0))
    demand(1 <= recipe.min_leaf_rows < 2**31 and recipe.observation_weight > 0)
    demand(all(0 <= index < len(schema.inputs) for index in recipe.tie_order))
    return recipe


def _load_fit(data: Dataset, recipe: Recipe, facts: Facts, name: str, arrays: Arrays) -> Fit:
    shape = _load_shape(name, arrays, data.schema)
    rows = np.flatnonzero(_array(arrays, f"{name}_trained_on", np.bool_))
    _check_rows(rows, data)
    rows = data.rows if len(rows) == len(data.rows) else rows
    weights = _load_weights(arrays, f"{name}_weights", rows, data.weights_of(rows))
    tree = reweighed(data, rows, weights).tree_of(shape, rows, recipe.class_weights)
    tree, asks = replace(tree, shrinkage=_load_shrinkage(facts)), shape.column >= 0
    total = len(rows) if weights is None else weights.sum()
    demand(math.isclose(tree.rows[~asks].sum(), total) and (tree.rows[asks] > 0).all())
    alpha = typed(float, _alpha_from_plain(facts["alpha"]))
    return Fit(PruningSequence(tree, Loss(facts["loss"])), alpha, rows, weights)


def _load_test_fold(fit: Fit, data: Dataset, arrays: Arrays) -> Fold:
    rows, ends = (_array(arrays, f"fold0_held_{key}", np.int32) for key in ("rows", "ends"))
    truth, classes = (
        _array(arrays, "fold0_held_truth", data.outcomes.dtype.type),
        data.schema.classes,
    )
    demand(len(rows) == len(ends) == len(truth))
    demand(0 <= ends.min() <= ends.max() < fit.sequence.tree.node_count)
    demand(not classes or NEW <= truth.min() <= truth.max() < len(classes))
    return Fold(fit, rows, ends, truth, _load_weights(arrays, "fold0_held_weights", rows, None))


def _load_weights(
    arrays: Arrays, name: str, rows: np.ndarray, otherwise: np.ndarray | None
) -> np.ndarray | None:
    if name not in arrays:
        return otherwise
    weights = _amounts(arrays, name)
    demand(len(weights) == len(rows) and weights.min() > 0)
    return weights


def _load_folds(
    data: Dataset, recipe: Recipe, own: Fit, fits: list[Facts], arrays: Arrays, progress: Progress
) -> tuple[Fold, ...]:
    """A fold without a fit tests the model's `own`."""
    folds = []
    for number, plain in enumerate(fits):
        progress(number / len(fits), "Rebuilding the validation")
        rows = _array(arrays, f"fold{number}_held_rows", np.int32)
        _check_rows(rows, data)
        fit = own if plain is None else _load_fit(data, recipe, plain, f"fold{number}", arrays)
        weights = _load_weights(arrays, f"fold{number}_held_weights", rows, data.weights_of(rows))
        folds.append(Fold.of_rows(fit, data, rows, weights))
    return tuple(folds)


def _with_clusterings(folds: Folds, facts: Facts, arrays: Arrays) -> Folds:
    found: dict[str, Any] = {}
    for key in _CLUSTERINGS:
        if f"held_{key}" in arrays:
            clusters = _array(arrays, f"held_{key}", np.int32)
            demand(len(clusters) == sum(len(fold.rows) for fold in folds.folds))
            found[key] = np.unique(clusters, return_inverse=True)[1]
    scope = typed(str, facts.get("scope", folds.scope))
    return replace(folds, scope=scope, past_drift=typed(float, facts.get("past_drift", 0)), **found)


def _check_rows(rows: np.ndarray, data: Dataset) -> None:
    demand(len(rows) > 0 and np.isin(rows, data.rows).all())


def _store_shape(shape: Shape, name: str, arrays: dict[str, np.ndarray]) -> None:
    for field in _SHAPE_TYPES:
        arrays[f"{name}_{field}"] = getattr(shape, field)


def _load_shape(name: str, arrays: Arrays, schema: Schema) -> Shape:
    shape = Shape(**{key: _array(arrays, f"{name}_{key}", to) for key, to in _SHAPE_TYPES.items()})
    count, parent, column = len(shape), shape.parent, shape.column
    by_node = (column, shape.threshold, shape.takes_blank, shape.stop, shape.by_hand)
    demand(all(len(array) == count for array in by_node) and parent[0] == -1)
    demand((parent[1:] >= 0).all() and (parent < np.arange(count)).all())
    demand((np.diff(parent) >= 0).all() and shape.stop.max() <= max(Stop))
    demand(column.min() >= -1 and column.max() < len(schema.inputs) and not shape.takes_blank[0])
    is_cut = np.array([*(each.kind is not Kind.CATEGORY for each in schema.inputs), False])[column]
    demand(np.where(column < 0, shape.child_count == 0, shape.child_count >= 2).all())
    demand(((column < 0) == (shape.stop != Stop.NONE)).all())
    demand((is_cut != np.isnan(shape.threshold)).all() and (shape.child_count[is_cut] == 2).all())
    nodes, codes = shape.member_node, shape.member_code
    demand(len(nodes) == len(codes) and (np.diff(nodes, prepend=1) >= 0).all())
    labels = np.array([len(each.labels) for each in schema.inputs], np.int64)
    demand(((codes >= 0) & (codes < labels[column[parent[nodes]]])).all())
    return shape


def _array(arrays: Arrays, name: str, dtype: type) -> np.ndarray:
    return arrays[name].astype(dtype, casting="same_kind")


def _amounts(arrays: Arrays, name: str) -> np.ndarray:
    """Rows or their weights, which stay whole numbers if they were."""
    amounts = arrays[name].copy()
    demand(amounts.dtype.kind in "if" and (np.isfinite(amounts) & (amounts >= 0)).all())
    return amounts


def _alpha_to_plain(alpha: float | None) -> float | str | None:
    return "inf" if alpha == math.inf else alpha  # JSON has no infinity


def _alpha_from_plain(plain: float | str | None) -> float | None:
    demand(plain is None or float(plain) >= -1)
    return None if plain is None else float(plain)
