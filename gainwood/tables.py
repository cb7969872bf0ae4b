"""A model's rules, candidates, columns and scores as pandas objects."""

import math

import numpy as np
import pandas as pd

from core.id3.candidates import candidates as ranked_candidates
from core.model.evaluation import ClassEvaluation, column_importance, evaluate
from core.model.model import Model
from core.model.ranking import Ranking
from core.support.errors import GainwoodError
from core.table.column import Role
from core.tree.rules import RuleList, premise
from core.tree.tree import Tree
from core.tree.values import Kind, format_value

_FOCUS_FIGURES = "focus_rows", "rate", "focus_lift", "cumulative_coverage", "cumulative_capture"


def rules(tree: Tree, fallbacks: bool) -> pd.DataFrame:
    listed = RuleList(tree, fallbacks=fallbacks)
    numbers, conditions = zip(
        *((r.number, premise(r.conditions)) for r in listed.each()), strict=True
    )
    fields = {"conditions": conditions, "rows": listed.rows, "coverage": listed.coverage}
    if tree.schema.is_regression:
        fields |= {"spread": listed.spread}
    else:
        fields |= {"confidence": listed.confidence, "lift": listed.lift}
    if tree.focus is not None:
        fields |= {name: getattr(listed, name) for name in _FOCUS_FIGURES}
    table = pd.DataFrame(fields | {"node": listed.nodes}, pd.Index(numbers, name="rule"))
    return table.take(listed.ranked)


def ranking(model: Model) -> Ranking:
    if model.estimate is None or model.estimate.ranking is None:
        raise GainwoodError("This needs a focus class, and held-out rows that have it.")
    return model.estimate.ranking


def candidates(model: Model, node: int) -> pd.DataFrame:
    ranked = ranked_candidates(model.sample, node)
    figures = ["gain"] if model.tree.schema.is_regression else ["gain", "gain_ratio", "gini"]
    fields = {name: [getattr(c, name) for c in ranked] for name in (*figures, "charge", "score")}
    if model.tree.schema.is_regression:
        fields["variance_share"] = [c.gain / (model.tree.impurity[node] or 1.0) for c in ranked]
    fields["threshold"] = [_threshold(c.column.kind, c.threshold) for c in ranked]
    fields["chosen"] = [c.chosen for c in ranked]
    return pd.DataFrame(fields, pd.Index([c.column.name for c in ranked], name="column"))


def _threshold(kind: Kind, value: float | None) -> object:
    if value is None or not math.isfinite(value):
        return math.nan
    return pd.Timestamp(format_value(kind, value)) if kind is Kind.DATE else value


def columns(model: Model) -> pd.DataFrame:
    if model.table:
        rows = [(c.name, c.kind, c.role, c.role_reason) for c in model.table.columns]
    else:
        schema = model.tree.schema
        rows = [(feature.name, feature.kind, Role.INPUT, "") for feature in schema.inputs]
        rows.append((schema.target.name, schema.target.kind, Role.TARGET, ""))
    shares = dict(column_importance(model))
    table = pd.DataFrame(
        [(*map(str, row), shares.get(row[0], 0.0)) for row in rows],
        columns=["column", "kind", "role", "reason", "importance"],
    )
    return table.set_index("column")


def scores(model: Model) -> pd.Series:
    evaluation, is_regression = evaluate(model), model.tree.schema.is_regression
    low, high = (model.estimate and model.estimate.interval) or (None, None)
    figures = {
        "expected": model.expected_score,
        "low": low,
        "high": high,
        "training": model.training_score,
        "baseline": model.baseline,
    }
    for name in ("mae", "r2") if is_regression else ("auc",):
        figures[name] = getattr(evaluation, name) if evaluation else None
    return pd.Series(figures, dtype=float, name="rmse" if is_regression else "accuracy")


def confusion_matrix(model: Model, classes: pd.Index, order: np.ndarray) -> pd.DataFrame:
    """`order` has each of the `classes`' place among the tree's."""
    evaluation = evaluate(model)
    if not isinstance(evaluation, ClassEvaluation):
        raise GainwoodError(
            "This tree has no held-out rows: they need folds, hold_out or test_file."
        )
    counts = evaluation.confusion[np.ix_(order, order)]
    return pd.DataFrame(counts, classes.rename("true"), classes.rename("predicted"))
