"""A model in a few titled lines."""

from core.export import readable
from core.model.model import Model
from core.support.wording import counted, listed


def summary(model: Model) -> list[tuple[str, str]]:
    tree, schema = model.tree, model.tree.schema
    rows = len(model.source.data.rows) if model.source else int(tree.rows[0])
    outcomes = (
        "a number" if schema.is_regression else counted(len(schema.classes), "class", "classes")
    )
    lines = [
        ("Target", f"{schema.target.name} ({outcomes})"),
        ("Table", f"{counted(rows, 'row')}, {counted(len(schema.inputs), 'input')}"),
    ]
    if ignored := readable.ignored_columns(model):
        lines.append(("Ignored", listed(ignored, most=8)))
    shape = f"{counted(tree.leaf_count, 'rule')}, depth {tree.depth.max():,}"
    if (question := tree.question(0)) is not None:
        shape += f", first asks {question.name}"
    return [*lines, ("Method", model.description), ("Tree", shape), *_scores(model)]


def _scores(model: Model) -> list[tuple[str, str]]:
    lines = [f"{score} {meaning}" for score, meaning in readable.scores(model)]
    if model.estimate is not None:
        lines[0] += f" ({model.estimate.method})"
    title = "RMSE" if model.tree.schema.is_regression else "Accuracy"
    return [(title, lines[0]), *(("", line) for line in lines[1:])]
