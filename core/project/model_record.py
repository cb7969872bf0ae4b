"""A model as plain facts and arrays, for the project file. Statistics are counted anew."""

from __future__ import annotations

import math
from dataclasses import asdict
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from core.id3.fitting import Fit
from core.id3.losses import Loss
from core.id3.pruning import PruningSequence
from core.id3.recipe import Recipe
from core.model.dataset import NEW, Dataset
from core.model.model import Model
from core.model.settings import Settings, Task
from core.model.validation import Fold, Folds
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.table.column import Kind
from core.tree.shape import Shape, Stop
from core.tree.tree import Tree

if TYPE_CHECKING:
    from core.table.table import Table

Facts = dict[str, Any]
Arrays = dict[str, np.ndarray]
Record = TypeVar("Record", Settings, Recipe)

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
_FAULTS = (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError)


def settings_from_plain(plain: Facts) -> Settings:
    try:
        return _record(Settings, plain)
    except _FAULTS as fault:
        raise GainwoodError("The stored settings are damaged.") from fault


def to_record(model: Model) -> tuple[Facts, Arrays]:
    arrays: Arrays = {}
    data = model.tree.data
    facts = {
        "settings": asdict(model.settings),
        "recipe": asdict(model.recipe),
        "is_regression": data.is_regression,
        "method": model.method,
        "notices": model.training_notices,
        "chosen_alpha": _alpha_to_plain(model.chosen_alpha),
        "alpha_before_edits": _alpha_to_plain(model.alpha_before_edits),
        "fit": _store_fit(model.fit, "tree", arrays),
        "validation": None,
    }
    if (folds := model.folds) is not None:
        fits = []
        for number, fold in enumerate(folds.folds):
            name = f"fold{number}"
            fits.append(None if folds.from_test_file else _store_fit(fold.fit, name, arrays))
            arrays[f"{name}_held_rows"] = fold.rows.astype(np.int32)
            if folds.from_test_file:
                arrays[f"{name}_held_ends"], arrays[f"{name}_held_truth"] = fold.ends, fold.truth
        facts["validation"] = {"method": folds.method, "fits": fits}
    return facts, arrays


def from_record(table: Table, facts: Facts, arrays: Arrays, progress: Progress = silent) -> Model:
    """Everything is checked first, since compiled loops trust their indices."""
    try:
        progress(0, "Rebuilding the tree")
        data = Dataset(table, Task.NUMBER if facts["is_regression"] else Task.CLASSES)
        recipe = _record(Recipe, facts["recipe"])
        weights = recipe.class_weights
        _demand(weights is None or (len(weights) == len(data.classes) and min(weights) > 0))
        _demand(1 <= recipe.min_leaf_rows < 2**31)
        fit = _load_fit(data, recipe, facts["fit"], "tree", arrays)
        folds = None
        if facts["validation"]:
            folds = _load_folds(
                fit, recipe, facts["validation"], arrays, portion(progress, 0.3, 0.9)
            )
        progress(0.9, "Scoring the tree")
        return Model(
            _record(Settings, facts["settings"]),
            recipe,
            fit,
            _typed(str, facts["method"]),
            _typed(tuple[str, ...], facts["notices"]),
            folds,
            _alpha_from_plain(facts["chosen_alpha"]),
            _alpha_from_plain(facts["alpha_before_edits"]),
        ).ready()
    except _FAULTS as fault:
        raise GainwoodError("The stored tree is damaged or does not fit its table.") from fault


def _store_fit(fit: Fit, name: str, arrays: Arrays) -> Facts:
    tree = fit.sequence.tree
    for field in _SHAPE_TYPES:
        arrays[f"{name}_{field}"] = getattr(tree.shape, field)
    arrays[f"{name}_trained_on"] = np.zeros(tree.data.table.row_count, bool)
    arrays[f"{name}_trained_on"][tree.sample] = True
    return {"loss": fit.sequence.loss, "alpha": _alpha_to_plain(fit.alpha)}


def _load_fit(data: Dataset, recipe: Recipe, facts: Facts, name: str, arrays: Arrays) -> Fit:
    shape = Shape(**{key: _array(arrays, f"{name}_{key}", to) for key, to in _SHAPE_TYPES.items()})
    _check_shape(shape, data)
    sample = np.flatnonzero(_array(arrays, f"{name}_trained_on", np.bool_))
    _check_rows(sample, data)
    sample = data.rows if len(sample) == len(data.rows) else sample
    tree = Tree(data, shape, sample, class_weights=recipe.class_weights)
    _demand((shape.column[tree.ends] < 0).all() and (tree.rows[shape.column >= 0] > 0).all())
    alpha = _alpha_from_plain(facts["alpha"])
    if alpha is None:
        raise ValueError
    return Fit(PruningSequence(tree, Loss(facts["loss"])), alpha)


def _load_folds(
    fit: Fit, recipe: Recipe, facts: Facts, arrays: Arrays, progress: Progress
) -> Folds:
    tree, method = fit.sequence.tree, _typed(str, facts["method"])
    data = tree.data
    if list(facts["fits"]) == [None]:
        rows, ends = (_array(arrays, f"fold0_held_{key}", np.int32) for key in ("rows", "ends"))
        truth = _array(arrays, "fold0_held_truth", data.outcomes.dtype.type)
        _demand(
            len(rows) == len(ends) == len(truth) and 0 <= ends.min() <= ends.max() < len(tree.shape)
        )
        _demand(data.is_regression or NEW <= truth.min() <= truth.max() < len(data.classes))
        return Folds((Fold(fit, rows, ends, truth),), method, True)
    folds = []
    for number, plain in enumerate(facts["fits"]):
        progress(number / len(facts["fits"]), "Rebuilding the validation")
        rows = _array(arrays, f"fold{number}_held_rows", np.int32)
        _check_rows(rows, data)
        folds.append(Fold.of_rows(_load_fit(data, recipe, plain, f"fold{number}", arrays), rows))
    return Folds(tuple(folds), method, False)


def _check_rows(rows: np.ndarray, data: Dataset) -> None:
    _demand(len(rows) > 0 and np.isin(rows, data.rows).all())


def _check_shape(shape: Shape, data: Dataset) -> None:
    count, parent, column = len(shape), shape.parent, shape.column
    by_node = (column, shape.threshold, shape.takes_blank, shape.stop, shape.by_hand)
    _demand(all(len(array) == count for array in by_node) and parent[0] == -1)
    _demand((parent[1:] >= 0).all() and (parent < np.arange(count)).all())
    _demand((np.diff(parent) >= 0).all() and shape.stop.max() <= max(Stop))
    _demand(column.min() >= -1 and column.max() < len(data.inputs) and not shape.takes_blank[0])
    is_cut = np.array([*(source.kind is not Kind.CATEGORY for source in data.inputs), False])[
        column
    ]
    _demand(np.where(column < 0, shape.child_count == 0, shape.child_count >= 2).all())
    _demand(((column < 0) == (shape.stop != Stop.NONE)).all())
    _demand((is_cut != np.isnan(shape.threshold)).all() and (shape.child_count[is_cut] == 2).all())
    nodes, codes = shape.member_node, shape.member_code
    _demand(len(nodes) == len(codes) and (np.diff(nodes, prepend=1) >= 0).all())
    labels = np.array([len(source.labels) for source in data.inputs], np.int64)
    _demand(((codes >= 0) & (codes < labels[column[parent[nodes]]])).all())


def _array(arrays: Arrays, name: str, dtype: type) -> np.ndarray:
    _demand(arrays[name].ndim == 1)
    return arrays[name].astype(dtype, casting="same_kind")


def _record(kind: type[Record], plain: Facts) -> Record:
    hints = get_type_hints(kind)
    # A setting that is newer than the file takes its default.
    return kind(**{name: _typed(hints[name], value) for name, value in plain.items()})


def _typed(hint: Any, value: Any) -> Any:
    """A JSON value as the annotated type."""
    parts = get_args(hint)
    if type(None) in parts:
        return None if value is None else _typed(parts[0], value)
    if get_origin(hint) is tuple:
        hints = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_typed(part, item) for part, item in zip(hints, value, strict=True))
    _demand(issubclass(hint, Enum) or isinstance(value, (int, float) if hint is float else hint))
    return hint(value)


def _alpha_to_plain(alpha: float | None) -> float | str | None:
    return "inf" if alpha == math.inf else alpha  # JSON has no infinity


def _alpha_from_plain(plain: float | str | None) -> float | None:
    _demand(plain is None or float(plain) >= -1)
    return None if plain is None else float(plain)


def _demand(condition: object) -> None:
    if not condition:
        raise ValueError
