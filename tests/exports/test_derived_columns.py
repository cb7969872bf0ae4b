"""Every runnable export works out derived columns from their sources alone, as the app does."""

import json
import random
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.model.datasets import route_table
from core.model.settings import Requirement
from core.model.training import train
from core.project.visible import bare_model
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.editing.deriving import Derive
from core.table.table import Table
from core.tree.conditions import OneOf, describe
from core.tree.derivation import MONTHS, Derivation, Operation
from core.tree.schema import Feature, Notation, given_features
from tests.exports.export_cases import HOSTILE, TEXTBOOK, TWO_WAY, exported, table_of

ROWS, NEW_ROWS = 36, 30
SIZES = ("XS", "S", "M", "L", "XL")
EDGE_DATES = [
    *("2000-02-29 23:59:59", "2000-03-01 00:00:00", "1999-12-31 23:59:59", "2100-03-01 00:00:00"),
    *("2100-02-28 23:00:00", "1969-12-31 23:30:00", "1970-01-01 00:00:00", "2024-01-01 00:00:01"),
]
BOUNDS = ("≤ 1", "> 1 and ≤ 5", "> 5")
BANDS = Derivation(
    Operation.RANGES, ("plain",), cuts=(-1, 0, 0.3, 5), labels=(*HOSTILE[:3], HOSTILE[0], "a|b")
)
# The tree may ask only about the last of a chain, in which "x" names the one before.
CHAINS = {
    **{
        str(operation): [Derivation(operation, ("price", "plain"))]
        for operation in (Operation.RATIO, Operation.DIFFERENCE, Operation.SUM, Operation.PRODUCT)
    },
    "days": [Derivation(Operation.DAYS, ("day", "moment"))],
    **{
        str(operation): [Derivation(operation, ("moment",))]
        for operation in (Operation.YEAR, Operation.MONTH, Operation.WEEKDAY, Operation.HOUR)
    },
    "ranges": [BANDS],
    "groups": [
        Derivation(
            Operation.GROUPS, ("colour",), groups=(("red", "warm"), ("pink", "warm"), ("7", "blue"))
        )
    ],
    "ranges of a ratio": [
        Derivation(Operation.RATIO, ("plain", "plain too")),
        Derivation(Operation.RANGES, ("x",), cuts=(0, 1, 3), labels=("no", "yes", "3", "YES")),
    ],
    "groups of months": [
        Derivation(Operation.MONTH, ("day",)),
        Derivation(Operation.GROUPS, ("x",), groups=(("December", "cold"), ("January", "cold"))),
    ],
    "days for each unit": [
        Derivation(Operation.DAYS, ("day", "moment")),
        Derivation(Operation.RATIO, ("x", "plain")),
    ],
    "an order": [],
}


def drawn_cells(chance, rows, are_new=False):
    def moment():
        return datetime(1950, 1, 1) + timedelta(seconds=chance.randrange(80 * 365 * 86_400))

    def cells(make, *odd):
        return [chance.choice(odd) if row % 5 == 4 else make() for row in chance.sample(*order)]

    order = range(rows), rows
    few = ["0", "0.1", "0.2", "0.3", "-1", "5", "14.99", "3", "-0.7"]
    colours = ["red", " RED", "pink", "blue", "7", "grey"] + ["warm", "7.0", "new"] * are_new
    return {
        "price": cells(lambda: f"${chance.choice([0.2, 19.99, 1200, 0, 7]):,.2f}", "", "n/a"),
        "plain": cells(lambda: chance.choice(few), "", "0", "NA"),
        "plain too": cells(lambda: chance.choice(few), "", "0"),
        "day": cells(lambda: f"{moment():%d/%m/%Y}", "", "31/12/2023", "soon"),
        "moment": [*cells(lambda: str(moment()), "")[len(EDGE_DATES) :], *EDGE_DATES],
        "colour": cells(lambda: chance.choice(colours), ""),
        "size": cells(lambda: chance.choice(SIZES), "", "XXL" if are_new else "m"),
    }


@cache
def case_of(chain, settings):
    """A tree without its table, in which each value has its own class; rows; and their classes."""
    chance = random.Random(chain)
    old, new = drawn_cells(chance, ROWS), drawn_cells(chance, NEW_ROWS, are_new=True)
    styles = {"size": ColumnStyle(order=SIZES), "colour": ColumnStyle(Kind.CATEGORY)}
    styles |= {"day": ColumnStyle(Kind.DATE), "price": ColumnStyle(Kind.NUMBER)}
    table = Table(
        tuple(Column.from_text(n, c, styles.get(n, ColumnStyle())) for n, c in old.items())
    )
    name = "size"
    for name, derivation in zip(
        ["x", "it's derived"][-len(CHAINS[chain]) :], CHAINS[chain], strict=False
    ):
        table = Derive(name, derivation).apply(table)[0]
    places = np.unique(table.column(name).values, return_inverse=True)[1]
    target = Column.from_text("y", [f"class {place}" for place in places], role=Role.TARGET)
    columns = (c.with_role(Role.INPUT if c.name == name else Role.IGNORED) for c in table.columns)
    table = Table((*columns, target))
    model = train(table, settings)
    assert [feature.name for feature in model.tree.asked] == [name]
    cells = {name: old[name] + new[name] for name in old}
    given = Table(tuple(Column.from_text(name, texts) for name, texts in cells.items()))
    ends = route_table(model.tree, given)
    assert ends[:ROWS].tolist() == model.sample.ends.tolist()
    return bare_model(model, table), cells, [model.tree.outcome(node) for node in ends]


@pytest.mark.parametrize("chain", CHAINS)
def test_an_export_needs_only_the_sources(chain, engine):
    is_category = not CHAINS[chain] or CHAINS[chain][-1].operation.kind is Kind.CATEGORY
    for settings in [TEXTBOOK, TWO_WAY][: 1 + is_category]:
        model, cells, classes = case_of(chain, settings)
        needed = {f.name: cells[f.name] for f in given_features(model.tree.asked)}
        assert engine(model, needed) == classes


def test_an_ordered_column_is_worded_by_its_ends():
    tree = case_of("an order", TWO_WAY)[0].tree
    words = {describe(c) for node in range(tree.node_count) for c in tree.conditions(node)}
    assert any(" is at least " in each or " is at most " in each for each in words)


@pytest.mark.parametrize(
    ("labels", "derivation", "codes", "words"),
    [
        (("low", "medium", "high"), None, (1, 2), "at least medium or blank"),
        (("low", "medium", "high"), None, (0, 1, 2), "low to high or blank"),
        (("low", "medium", "high"), None, (0, 2), "low, high or blank"),
        (("<10", "10 to 19", "20+"), None, (0, 1), "at most “10 to 19” or blank"),
        (MONTHS, Derivation(Operation.MONTH, ("a",)), (0, 1, 2), "January to March or blank"),
        (BOUNDS, replace(BANDS, cuts=(1, 5), labels=BOUNDS), (1, 2), "> 1 or blank"),
    ],
)
def test_neighbours_read_as_one_stretch(labels, derivation, codes, words):
    sources = (Feature("a", Kind.NUMBER),)
    column = Feature("x", Kind.CATEGORY, labels, Notation(), True, derivation, sources)
    assert describe(OneOf(column, codes, blank=True)) == f"x is {words}"


def test_json_defines_each_derived_column(tmp_path):
    model = case_of("ranges of a ratio", TWO_WAY)[0]
    document = json.loads(exported(model, "json", tmp_path).read_text("utf-8"))
    ratio, ranges = document["derived"]
    assert (ratio["operation"], ratio["sources"]) == ("ratio", ["plain", "plain too"])
    assert ranges["definition"] == (
        "“x” in ranges: no (≤ 0); yes (> 0 and ≤ 1); 3 (> 1 and ≤ 3); YES (> 3)"
    )
    assert document["orders"] == {"it's derived": ["no", "yes", "YES"]}  # no row has 3


@pytest.fixture(scope="module")
def prepared():
    """A tree on a derived column, from some rows, with fractional weights."""
    cells = {
        "town": ["Oslo"] * 4 + ["Bergen"],
        "share": ["0.5", "0.25", "1.5", "1", "7"],
        "paid": ["1", "4", "9", "4", "1"],
        "due": ["2", "8", "3", "1", "1"],
        "late": ["yes", "yes", "no", "no", "yes"],
    }
    table = table_of(cells).with_role("share", Role.WEIGHT)
    table = Derive("cover", Derivation(Operation.RATIO, ("paid", "due"))).apply(table)[0]
    table = table.with_role("paid", Role.IGNORED).with_role("due", Role.IGNORED)
    return train(table, replace(TEXTBOOK, where=(Requirement("town", ("Oslo",)),)))


@pytest.mark.parametrize(
    "key",
    ["text", "indented", "markdown", "csv", "report", "dot", "graphml", "tikz", "sql", "python"],
)
def test_an_export_says_how_the_table_was_prepared(key, prepared, tmp_path):
    path = exported(prepared, key, tmp_path, draw=lambda *_, **__: b"<svg/>")
    text = " ".join(path.read_text("utf-8").replace("\\n", " ").split())
    for words in "rows where town = Oslo", "its “share” says", "“cover” is “paid” / “due”":
        assert words in text


def test_tables_of_rules_keep_fractional_counts(prepared, tmp_path):
    sheets = pd.read_excel(exported(prepared, "xlsx", tmp_path), sheet_name=None, engine="openpyxl")
    assert sheets["Rules"][["rows", "correct_rows"]].values.tolist() == [[0.75, 0.75], [2.5, 2.5]]
    assert len(sheets["Notes"]) == 3
    document = json.loads(exported(prepared, "json", tmp_path).read_text("utf-8"))
    assert (document["weight"], document["trained_on"]) == ("share", "town = Oslo")
    assert document["nodes"][0]["counts"] == {"yes": 0.75, "no": 2.5}


def test_a_weighted_tree_runs(prepared, engine):
    assert engine(prepared, {"paid": [1.0, 5.0], "due": [9.0, 1.0]}) == ["yes", "no"]
