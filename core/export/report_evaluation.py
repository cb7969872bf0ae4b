"""The report's account of how good the tree is, and of the settings that made it."""

import math
from collections.abc import Iterator, Sequence

from core.export.markup import Html, muted, swatch, table, tag
from core.export.readable import columns_with_role
from core.model.evaluation import ClassEvaluation, column_importance, evaluate
from core.model.model import ROWS_ARE_GONE, Model
from core.model.ranking import Ranking
from core.model.settings import (
    BRANCHING_TITLES,
    CRITERION_TITLES,
    METHOD_TITLES,
)
from core.support.progress import Progress
from core.support.wording import amount, counted, listed, measurement, percent
from core.table.style import Role

_MOST_CLASSES_IN_MATRIX = 30
_MOST_COLUMNS = 30


def evaluation(model: Model, colours: Sequence[str], progress: Progress) -> Iterator[Html]:
    if model.estimate and model.estimate.ranking:
        yield from _gains(model.estimate.ranking)
    found = evaluate(model, progress)
    if found is None and model.estimate:
        yield muted(ROWS_ARE_GONE)
    elif found is None:
        yield muted("This tree was not tested on held-out rows, so it may do worse on new ones.")
    else:
        tested = f"{counted(found.held_out.total_weight, 'row')} tested by {found.held_out.method}"
        if isinstance(found, ClassEvaluation):
            low, high = (percent(bound, 1) for bound in found.accuracy_interval)
            right = percent(found.accuracy, 1)
            yield tag("p", f"{tested}: {right} right, with a 95% interval of {low} to {high}.")
            yield from _class_scores(found, colours)
        else:
            if bounds := model.estimate and model.estimate.interval:
                low, high = map(measurement, bounds)
                tested += f". The RMSE has a 95% interval of {low} to {high}"
            yield tag("p", f"{tested}.")
            errors = [
                ["RMSE", measurement(found.rmse), "The typical error. Large ones weigh more."],
                ["MAE", measurement(found.mae), "The average size of an error."],
                ["R²", _score(found.r2), "The share of the target's variance that is explained."],
            ]
            yield table(["Measure", "Value", "Meaning"], errors, [1], narrow=True)
    if importance := column_importance(model)[:_MOST_COLUMNS]:
        yield tag("h3", "Column importance")
        yield muted("Each column's share of all the gain in the tree.")
        rows = [
            [name, _bar(share / (importance[0][1] or 1)), percent(share, 1)]
            for name, share in importance
        ]
        yield table(["Column", "", "Share"], rows, [2], narrow=True)


def _gains(ranking: Ranking) -> Iterator[Html]:
    focus = f"“{ranking.label}”"
    yield tag("h3", "Gains")
    yield muted(f"The held-out rows in tenths, from the likeliest to be {focus} to the least.")
    rows = [
        [
            percent(band.share),
            amount(band.rows),
            percent(band.rate, 1),
            f"{band.lift:.2f}",
            percent(band.capture, 1),
            _bar(band.capture),
            f"{band.cumulative_lift:.2f}",
        ]
        for band in ranking.gains_table()
    ]
    headings = ["Top", "Rows", "Rate", "Lift", "Cumulative capture", "", "Cumulative lift"]
    yield table(headings, rows, [0, 1, 2, 3, 4, 6], narrow=True)
    yield tag("h3", "Predictions")


def _class_scores(found: ClassEvaluation, colours: Sequence[str]) -> Iterator[Html]:
    rows = [
        [
            swatch(s.label, colour),
            amount(s.rows),
            *map(_score, (s.precision, s.recall, s.f1, s.auc)),
        ]
        for s, colour in zip(found.scores, colours, strict=True)
    ]
    yield table(
        ["Class", "Rows", "Precision", "Recall", "F1", "AUC"], rows, range(1, 6), narrow=True
    )
    yield muted(
        "Precision is how often a prediction of the class is right, and recall how many of its "
        "rows are found. F1 balances the two. AUC is 0.5 for guessing and 1 for a perfect ranking."
    )
    if len(found.labels) <= _MOST_CLASSES_IN_MATRIX:
        yield tag("h3", "Confusion matrix")
        matrix = [
            [
                label,
                *(
                    tag("b", amount(n)) if true == said else amount(n)
                    for said, n in enumerate(counts)
                ),
            ]
            for true, (label, counts) in enumerate(
                zip(found.labels, found.confusion.tolist(), strict=True)
            )
        ]
        headings = ["True ↓  Predicted →", *found.labels]
        yield table(headings, matrix, range(1, len(headings)), narrow=True)


def _score(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.3f}"


def _bar(share: float) -> Html:
    return tag("div", tag("span", class_="share", style=f"width:{share:.1%}"), class_="bar")


def settings(model: Model) -> Html:
    """What training really used, which under Automatic is not what the settings dialog holds."""
    schema, recipe, chosen = model.tree.schema, model.recipe, model.settings
    weights = [
        f"{c} {w:.4g}" for c, w in zip(schema.classes, recipe.class_weights or (), strict=False)
    ]
    method = model.estimate.method if model.estimate else "none"
    rows = [
        ("Target", schema.target.name),
        ("Inputs", listed([column.name for column in schema.inputs], most=100) or "None"),
        ("Ignored", listed(columns_with_role(model, Role.IGNORED), most=100) or "None"),
        *(
            (role.capitalize(), name)
            for role in (Role.GROUP, Role.TIME, Role.WEIGHT)
            for name in columns_with_role(model, role)
        ),
        ("Method", METHOD_TITLES[chosen.method]),
        ("Training", model.method),
        (
            "Criterion",
            "Variance reduction" if schema.is_regression else CRITERION_TITLES[recipe.criterion],
        ),
        ("Categories", BRANCHING_TITLES[recipe.branching]),
        ("Charge for the cuts or values tried", "Yes" if recipe.charge else "No"),
        ("Maximum depth", "None" if recipe.max_depth is None else str(recipe.max_depth)),
        ("Minimum rows per leaf", f"{recipe.min_leaf_rows:,}"),
        ("Minimum gain", f"{recipe.min_gain:g}"),
        ("Class weights", listed(weights) or "None"),
        ("Validation", method[0].upper() + method[1:]),
        ("Seed", str(chosen.seed)),
    ]
    return table(["Setting", "Value"], rows)
