"""A model in a few titled lines."""

from core.export import readable
from core.model.estimate import NO_BETTER
from core.model.model import Model
from core.support.wording import amount, counted, listed, measurement, percent
from core.table.column import Role


def summary(model: Model) -> list[tuple[str, str]]:
    tree, schema = model.tree, model.tree.schema
    total = model.source.data.total_weight if model.source else tree.rows[0].item()
    rows = len(model.source.data.rows) if model.source else total
    outcomes = (
        "a number" if schema.is_regression else counted(len(schema.classes), "class", "classes")
    )
    lines = [
        ("Target", f"{schema.target.name} ({outcomes})"),
        ("Table", f"{counted(rows, 'row')}, {counted(len(schema.inputs), 'input')}"),
    ]
    if schema.trained_on:
        of_all = f" ({rows:,} of {counted(model.table.row_count, 'row')})" if model.table else ""
        lines.append(("Where", schema.trained_on + of_all))
    if schema.weight is not None:
        name = readable.columns_with_role(model, Role.WEIGHT) or [schema.weight]
        lines.append(("Weight", f"{name[0]}: {amount(total)} in all{_as_survey(model)}"))
    for role in (Role.IGNORED, Role.GROUP, Role.TIME):
        if columns := readable.columns_with_role(model, role):
            lines.append((role.capitalize(), listed(columns, most=8)))
    shape = f"{counted(tree.leaf_count, 'rule')}, depth {tree.depth.max():,}"
    if (question := tree.question(0)) is not None:
        shape += f", first asks {question.name}"
    return [*lines, ("Method", model.description), ("Tree", shape), *_scores(model), *_focus(model)]


def _as_survey(model: Model) -> str:
    if model.source is None or not model.source.data.has_sampling_weights:
        return ""
    data = model.source.data
    rows = round(data.total_weight / data.observation_weight)
    return f". As survey weights, they tell as much as {counted(rows, 'row')}"


def _focus(model: Model) -> list[tuple[str, str]]:
    tree = model.tree
    if tree.focus is None:
        return []
    lines = [("Focus", f"{tree.focus.label}, in {percent(tree.rates[0], 1)} of the rows")]
    if model.estimate and (ranking := model.estimate.ranking):
        figures = f"{ranking.headline} {model.estimate.scope} (AUC {ranking.auc:.2f})"
        lines.append(("", figures if ranking.beats_guessing else f"{figures}. {NO_BETTER}"))
    if tree.cut_off is not None:
        flagged = (tree.column < 0) & (tree.prediction == tree.focus.index)
        share = percent(tree.rows[flagged].sum() / tree.rows[0], 1)
        reach = f"a probability of {percent(tree.cut_off, 1)} or more, in {share} of the rows"
        lines.append(("Cut-off", reach))
    return lines


def _scores(model: Model) -> list[tuple[str, str]]:
    lines = [f"{score} {meaning}" for score, meaning in readable.scores(model)]
    is_regression = model.tree.schema.is_regression
    if estimate := model.estimate:
        lines[0] += f" ({estimate.method})"
        if estimate.interval:
            low, high = (
                measurement(x) if is_regression else percent(x, 1) for x in estimate.interval
            )
            verdict = estimate.verdict and f". {estimate.verdict}"
            lines.insert(1, f"between {low} and {high}, with 95% confidence{verdict}")
    if check := model.pruning_check:
        score = measurement(check.score) if is_regression else percent(check.score, 1)
        lines.insert(-2, f"{score} on the {counted(check.rows, 'row')} held out for pruning")
    title = "RMSE" if is_regression else "Accuracy"
    return [(title, lines[0]), *(("", line) for line in lines[1:])]
