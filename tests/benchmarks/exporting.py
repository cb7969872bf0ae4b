"""Prediction against scikit-learn, and every export of a tree of 10,000 rules."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from core.export.formats import DIALECT_TITLES, FORMATS, ExportOptions, export, format_named
from core.files.frames import table_from_frame
from core.model.prediction import predict_table
from core.model.settings import Method, Settings, Validation
from core.model.training import train
from core.support.errors import GainwoodError
from gainwood.images import render_image
from tests.benchmarks.measure import report, seconds, synthetic_frame

TEXTBOOK = Settings(method=Method.ID3, validation=Validation.NONE)


def run(quick: bool) -> None:
    _prediction(100_000 if quick else 1_000_000, [1_000, 10_000] if quick else [1_000, 100_000])
    _exports(1_000 if quick else 10_000)
    _handouts([20, 10_000] if quick else [20, 10_000, 1_000_000])


def _prediction(rows, training_sizes):
    """Both grow a full tree on the same number columns, which gives the same tree but for ties."""
    frame = synthetic_frame(rows, "numbers")
    table = table_from_frame(frame)
    matrix = np.ascontiguousarray(frame.iloc[:, :-1], np.float32)  # as scikit-learn wants it
    lines = []
    for size in training_sizes:
        model = train(table_from_frame(frame[:size]), TEXTBOOK)
        peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
        peer.fit(matrix[:size], frame.iloc[:size, -1].astype("category").cat.codes)
        tree = model.tree
        values = {n: table.column(tree.schema.inputs[n].name).values for n in tree.used_inputs}
        ours = seconds(lambda t=tree, v=values: t.prediction[t.route(v, rows)], 5)
        theirs = seconds(partial(peer.predict, matrix), 5)
        whole = seconds(partial(predict_table, model, table), 2)
        sizes = [f"{tree.node_count:,}", f"{peer.tree_.node_count:,}"]
        lines.append(
            [*sizes, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}×", f"{whole:.3f}"]
        )
    report(
        f"Predicting {rows:,} encoded rows (target: no slower than scikit-learn)",
        ["nodes", "its nodes", "Gainwood s", "scikit-learn s", "speed-up", "as a table s"],
        lines,
    )


def _handouts(sizes):
    """Of the Automatic tree, on 20 columns of which half are categories."""
    settings = Settings(validation=Validation.NONE)
    models = [train(table_from_frame(synthetic_frame(rows, "mixed")), settings) for rows in sizes]

    def timed(model, format, folder):
        path, draw = Path(folder) / f"tree{format.suffix}", partial(render_image, model)
        work = partial(export, model, path, ExportOptions(draw=draw), format=format)
        return f"{seconds(work, 1):.2f}"

    formats = map(format_named, ("handout", "word", "latex", "tikz", "indented"))
    with tempfile.TemporaryDirectory() as folder:
        lines = [[f.title, *(timed(model, f, folder) for model in models)] for f in formats]
    headings = (
        f"{n:,} rows, {m.tree.leaf_count:,} rules" for n, m in zip(sizes, models, strict=True)
    )
    report("Seconds to export a worked solution or a figure", ["format", *headings], lines)


def _tree_with(rules, shape):
    """The first full tree with that many rules, on ever more rows."""
    rows = rules
    while True:
        model = train(table_from_frame(synthetic_frame(rows, shape)), TEXTBOOK)
        if model.tree.leaf_count >= rules:
            return model
        rows = int(rows * min(1.03 * rules / model.tree.leaf_count, 20))


def _exports(rules):
    models = [_tree_with(rules, shape) for shape in ("numbers", "mixed", "categories")]
    skipped = {"sql", "latex", "tikz", *(format.key for format in FORMATS if format.drawn)}
    choices = [(f.title, f, ExportOptions()) for f in FORMATS if f.key not in skipped]
    sql = next(format for format in FORMATS if format.key == "sql")
    choices += [(f"SQL, {name}", sql, ExportOptions(d)) for d, name in DIALECT_TITLES.items()]

    def timed(model, format, options, folder):
        path = Path(folder) / f"rules{format.suffix}"
        try:
            return f"{seconds(partial(export, model, path, options, format=format), 2):.2f}"
        except GainwoodError:
            return "refused"

    with tempfile.TemporaryDirectory() as folder:
        lines = [
            [title, *(timed(model, format, options, folder) for model in models)]
            for title, format, options in choices
        ]
    numbers, mixed, categories = (f"{model.tree.leaf_count:,}" for model in models)
    report(
        "Seconds to export a tree, by kind of column (target: each text format under 1 s)",
        ["format", f"numbers: {numbers} rules", f"mixed: {mixed}", f"categories: {categories}"],
        lines,
    )
