"""Trees that are hard to export, and rows that probe each of their decisions."""

import math
import subprocess
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

import numpy as np

from core.export.formats import ExportOptions, export, format_named
from core.model.model import Model
from core.model.prediction import predict_table
from core.model.settings import Branching, Method, Settings, Validation
from core.model.training import train
from core.table.column import Column, ColumnStyle, Kind, format_value
from core.table.features import read_as
from core.table.table import Table

TEXTBOOK = Settings(method=Method.ID3, validation=Validation.NONE)
TWO_WAY = Settings(method=Method.CUSTOM, branching=Branching.TWO_WAY, validation=Validation.NONE)
HOSTILE = [
    "it's",
    'say "hi"',
    "back\\slash\\",
    "two\nlines",
    "<b>&amp;</b>",
    "select",
    "=1+1",
    "'); DROP TABLE data; --",
    "a|b^!*?",
    "<r>x</r>",
    "{0} %s `x` [y]",
    "ÉTÉ 西瓜",
]
_AS_LABELS = ColumnStyle(Kind.CATEGORY)
_STYLES = {"grade": _AS_LABELS, "code": _AS_LABELS, "exact": ColumnStyle(fold_case=False)}
_TYPED_LABELS = {"grade": int, "code": float, "flag": lambda text: text == "TRUE"}


def table_of(cells):
    """A table from lists of text by column name. The last is the target."""
    columns = [
        Column.from_text(name, texts, _STYLES.get(name, ColumnStyle()))
        for name, texts in cells.items()
    ]
    return Table(tuple(columns)).with_target(columns[-1].name)


def drawn(choices, rows, seed=0):
    random = np.random.default_rng(seed)
    return {
        name: [options[pick] for pick in random.integers(len(options), size=rows)]
        for name, options in choices.items()
    }


def _messy(targets, rows=90):
    start = datetime(2023, 12, 25)
    choices = {
        "colour": ["red", "Red", " RED ", "dark  blue", "Dark Blue", "None", "ÉTÉ", "été", "", " "],
        "size": [*(f"{n * 0.37 - 2:.2f}" for n in range(30)), "", "", "NA", "?"],
        "tiny": [f"{n}e-9" for n in range(1, 30)],
        "day": [*((start + timedelta(n * 3)).date().isoformat() for n in range(20)), ""],
        "moment": [(start + timedelta(minutes=n * 47)).isoformat() for n in range(30)],
        "grade": ["1", "2", "3", ""],
        "flag": ["TRUE", "FALSE", ""],
        "code": ["007", "1.50", "20"],
        "exact": ["a", "A", "b"],
        "outcome": targets,
    }
    return drawn(choices, rows)


def _each_column_alone(choices, classes=("yes", "no", "maybe")):
    """Blocks of rows in which one column decides, so that the tree must ask about all of them."""
    rows = [
        {**dict.fromkeys(choices, ""), name: text, "outcome": classes[place % len(classes)]}
        for name, texts in choices.items()
        for place, text in enumerate(texts)
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


def _hostile():
    numbers = [str(n) for n in range(4)]
    choices = {name: HOSTILE if n % 4 else numbers for n, name in enumerate(HOSTILE)}
    cells = _each_column_alone(choices, HOSTILE[::-1])
    cells['the "target"\n--'] = cells.pop("outcome")
    return cells


def _decorated():
    return _each_column_alone(
        {
            "price": ["$950.50", "$1,200.00", "($30.25)", "$12,000", "-$7", "$0.99"],
            "preis": ["1.234,50 €", "7,5 €", "980 €", "12.000 €", "-3,25 €"],
            "share": ["7.5%", "12%", "100%", "0.3%"],
            "european": ["31/01/2024", "1/2/2024", "05/3/2024", "7/11/2023"],
            "american": ["01/31/2024", "2/1/2024", "3/05/2024", "11/7/2023 10:30"],
        }
    )


_CASES = {
    "messy": lambda: train(table_of(_messy(["yes", "no", "0"])), TEXTBOOK),
    "two-way": lambda: train(table_of(_messy(["1", "0"], 150)), TWO_WAY),
    "regression": lambda: train(table_of(_messy([f"{n * 1.7:.1f}" for n in range(40)])), TWO_WAY),
    "blank or not": lambda: train(
        table_of({"size": ["1", "2", "3", ""] * 30, "outcome": ["a", "a", "a", "b"] * 30})
    ),
    "hostile": lambda: train(table_of(_hostile()), TEXTBOOK),
    "decorated": lambda: train(table_of(_decorated()), TEXTBOOK),
    "one leaf": lambda: train(table_of({"size": ["1", "2"], "outcome": ["a", "a"]}), TEXTBOOK),
    "deep": lambda: train(
        table_of({"size": [str(n) for n in range(1100)], "outcome": ["a", "b"] * 550}), TEXTBOOK
    ),
}
CASES = list(_CASES)


@cache
def model_of(case):
    return _CASES[case]()


def exported(model, key, folder, **options):
    format = format_named(key)
    path = folder / f"tree{format.suffix}"
    export(model, path, ExportOptions(**options), format=format)
    return path


def pdf_text(path):
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True)
    return " ".join(text.stdout.decode().split())


@dataclass(frozen=True)
class Probe:
    """Rows as text and as a program would type them, and what the app predicts for them."""

    model: Model
    texts: dict[str, list]
    typed: dict[str, list]
    predictions: list
    rules: list[int]

    def rows(self, typed):
        cells = self.typed if typed else self.texts
        return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]

    def read(self, results):
        """An export's results in the form of `predictions`."""
        return (
            [float(each) for each in results] if self.model.tree.schema.is_regression else results
        )


@cache
def probe_of(case, gap=0.0, most_rows=300):
    """`gap` is how far the values next to a threshold lie from it; 0 is the nearest float."""
    model = model_of(case)
    tree, table = model.tree, model.table
    columns = tree.asked or model.columns[:1]
    rows = [
        {c.name: table.column(c.name).cell(row) for c in columns} for row in range(table.row_count)
    ]
    for node in np.flatnonzero(tree.column >= 0).tolist():
        column, through = tree.question(node), rows[model.rows_at(node)[0]]
        rows += [through | {column.name: text} for text in _near(tree, node, gap)]
    if len(rows) > most_rows:
        rows = [rows[n] for n in np.random.default_rng(0).permutation(len(rows))[:most_rows]]
    texts = {column.name: [row[column.name] for row in rows] for column in columns}
    given = Table(tuple(Column.from_text(c.name, texts[c.name], _style(c)) for c in columns))
    scored = predict_table(model, given).table
    predictions = scored.column("prediction").text.to_pylist()
    return Probe(
        model,
        texts,
        {c.name: _typed(c, given.column(c.name)) for c in columns},
        list(map(float, predictions)) if tree.schema.is_regression else predictions,
        list(map(int, scored.column("rule").text.to_pylist())),
    )


def _style(column):
    return ColumnStyle(column.kind, column.notation.decimal, column.notation.day_first)


def _near(tree, node, gap):
    column, threshold = tree.question(node), float(tree.threshold[node])
    if column.kind is Kind.CATEGORY:
        new = {"flag": [], "grade": ["4"], "code": ["9"]}.get(column.name, ["never seen", "*"])
        seen = [*column.labels, *(text for text, _ in column.notation.spellings)]
        return ["", *new, *seen]
    if math.isinf(threshold):
        return ["", "99"]
    if column.kind is Kind.DATE:
        values = [threshold - 1, threshold, threshold + 1]
    else:
        step = max(abs(threshold), 1) * gap or math.ulp(threshold or 1e-9)
        values = [threshold - step, threshold, threshold + step]
    texts = [format_value(column.kind, value) for value in values]
    if column.notation.percent:
        texts = [f"{threshold * 100 + step:.4f}%" for step in (-0.001, 0.001)]
    return ["", "n/a", *(text.replace(".", column.notation.decimal) for text in texts)]


def _typed(column, given):
    if column.kind is Kind.CATEGORY:
        convert = _TYPED_LABELS.get(column.name, str)
        return [convert(text) if text else None for text in given.text.to_pylist()]
    values = [None if math.isnan(value) else value for value in read_as(column, given).tolist()]
    if column.kind is Kind.NUMBER:
        return values
    moments = [v if v is None else datetime(1970, 1, 1) + timedelta(seconds=v) for v in values]
    return [m.date() if m and m.time() == datetime.min.time() else m for m in moments]


def kind_of_values(values):
    """The Python type that a column of typed cells needs."""
    kinds = {type(value) for value in values if value is not None}
    return datetime if kinds == {date, datetime} else next(iter(kinds), str)
