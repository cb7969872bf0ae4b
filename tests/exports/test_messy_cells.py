"""Every runnable export gives the app's class for cells as people write them, or none at all."""

import random
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache

import pytest

from core.model.datasets import route_table
from core.model.prediction import predict_case
from core.model.training import train
from core.project.visible import bare_model
from core.table.column import Column, ColumnStyle, Kind
from core.table.contradictions import Contradiction
from core.table.table import Table
from tests.exports.export_cases import TEXTBOOK, table_of

SEED = 12
ROWS, NEW_ROWS = 24, 16
GERMAN = str.maketrans(",.", ".,")
WIDE = str.maketrans("0123456789.-", "０１２３４５６７８９．－")
NUMBERS = {
    "plain": "{:.2f}".format,
    "exponent": "{:.3e}".format,
    "thousands": lambda x: f"{x * 90:,.1f}",
    "dollar": lambda x: f"{'-' * (x < 0)}${abs(x):,.2f}",
    "accounts": lambda x: "$   -" if 0 < x < 90 else f"$  ({-x:,.2f})" if x < 0 else f"$ {x:,.2f}",
    "trailing minus": lambda x: f"{abs(x):.0f}{'-' * (x < 0)}",
    "comma": lambda x: f"{x:,.2f}".translate(GERMAN),
    "euro": lambda x: f"{x:,.1f}\xa0€".translate(GERMAN),
    "crowns": lambda x: f"kr. {x:,.2f}".translate(GERMAN).replace("kr,", "kr."),
    "spaced": lambda x: f"{x * 90:,.2f}".replace(",", "\u202f").replace(".", ","),
    "swiss": lambda x: f"CHF {x * 90:,.0f}.-".replace(",", "'"),
    "percent": lambda x: "0" if 0 < x < 90 else f"{x / 10:.1f} %",
    "either mark": lambda x: f"{x:.2f}".replace(".", ".,"[int(x) % 3 == 0]),
    "scales": lambda x: f"${x:.1f}K" if x < 500 else f"${x / 100:.2f}M",
    "unit": lambda x: f"{x:.0f} m2" if int(x) % 4 else f"{x:.0f}",
    "wide": lambda x: f"{x:.1f}".translate(WIDE),
}
MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
DATES = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%Y-%m-%d %H:%M-03:30",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y/%m/%d",
    "%Y-%m",
    "%Y年{m}月{d}日",
    "%d/%m/%y",
    "%d.%m.%y %H:%M",
    "{d}.{m}.%Y",
    "{m}/{d}/%Y {h}:%M %p",
    "{either}/%Y",
    "%d-%b-%y",
    "%b %Y",
    "%A, %B {d}, %Y at {h}:%M:%S %p",
    "{d}. {month} %Y",
]
LABELS = {
    "codes": (["01067", "90210", "7", "007", "1.50", "3+"], ["1067", "90210.0", "1.5", "7.0", "8"]),
    "words": (["Dark Blue", "dark  blue", "red", "?", "été"], [" RED ", "dark blue", " ? ", "x"]),
    "truths": (["Yes", "No"], ["TRUE", "false", "1", "0.0", "2", "yes"]),
}
FLAGGED = ["", "NA", "soon", "30-35", "3+", "Q3 2024", "0000-00-00", "31/02/2024", "ask Ann at 9"]
STRANGE = [
    *(
        "1,200",
        "1.200",
        "0,250",
        "1,20",
        "1.2.3",
        "12,34",
        "1 200",
        "1e3",
        "--5",
        "5e",
        "5-",
        "(5)",
    ),
    *("12%", "$7", "$-7", "-$-7", "7 €", "40-45", "12 kg", "1.5,000", ",500", "1234,567"),
    *("2024/12/25", "25/12/2024", "12/25/2024", "1/2/24", "1.2.24", "2024-02", "3 Oct 2021"),
    *("2023-02-29", "2024-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-01-05 24:00"),
    *(
        "2024-01-05 9:30 PM",
        "2024-01-05T09:30:00+09",
        "2024-01-05 10:61",
        "2024-01-055",
        "20240105",
    ),
]


def date_text(form, moment):
    day, month = moment.day, moment.month
    either = f"{month}/{day}" if day > 24 else f"{day}/{month}"
    name, hour = MONTHS.split()[month - 1], (moment.hour - 1) % 12 + 1
    return moment.strftime(form).format(d=day, m=month, h=hour, month=name, either=either)


def cells_in(form, chance):
    """The kind, training's cells, and new ones in the same form: larger, or in other months."""
    if form in LABELS:
        return Kind.CATEGORY, [*LABELS[form][0], ""], LABELS[form][1]
    if form in NUMBERS:
        old = [-750, 45, 999, 202, *(chance.uniform(-999, 999) for _ in range(ROWS))]
        new = [chance.uniform(-1, 1) * 10 ** chance.randint(1, 5) for _ in range(NEW_ROWS)]
        return Kind.NUMBER, *(list(map(NUMBERS[form], values)) for values in (old, new))
    old = [datetime(1999, month, 13 + month, 2 * month - 2) for month in range(1, 13)]
    span = timedelta(days=chance.choice([3, 400, 9000]))
    moments = [old[chance.randrange(12)] + span * chance.random() for _ in range(ROWS + NEW_ROWS)]
    texts = [date_text(form, moment) for moment in old + moments]
    return Kind.DATE, texts[:-NEW_ROWS], texts[-NEW_ROWS:]


@cache
def case_of(form):
    """A tree without its table, the cells that it must read, and their classes."""
    chance = random.Random(f"{SEED} {form}")
    kind, old, new = cells_in(form, chance)
    old += chance.sample(FLAGGED, chance.choice([0, 2, 9])) * (kind is not Kind.CATEGORY)
    classes = Column.from_text("y", [f"class {n}" for n in range(len(old))])
    table = Table((Column.from_text("x", old, ColumnStyle(kind)), classes)).with_target("y")
    model = train(table, TEXTBOOK)
    ends = [*model.sample.ends, *route_table(model.tree, Table((Column.from_text("x", new),)))]
    return bare_model(model, table), old + new, [model.tree.outcome(node) for node in ends]


@cache
def in_app(tree, text):
    with suppress(Contradiction):
        return tree.outcome(predict_case(tree, {"x": text}).node)


@pytest.mark.parametrize("form", [*NUMBERS, *DATES, *LABELS])
def test_an_export_gives_the_apps_class_or_none(form, engine):
    model, cells, classes = case_of(form)
    results = engine(model, {"x": cells + STRANGE})
    assert dict(zip(cells, results, strict=False)) == dict(zip(cells, classes, strict=True))
    given = {a: b for a, b in zip(STRANGE, results[len(cells) :], strict=True) if b is not None}
    assert given == {text: in_app(model.tree, text) for text in given}


@pytest.mark.parametrize(
    ("labels", "typed"),
    [
        (["01", "02", "10"], [Decimal("1.00"), Decimal("2.00"), Decimal("10.00")]),
        (["01067", "90210"], [1067, 90210]),
        (["0", "1.50", "3+"], [0.0, 1.5]),
        (["yes", "no"], [True, False]),
        (["TRUE", "FALSE"], [1.0, 0.0]),
    ],
)
def test_labels_may_be_stored_as_numbers_or_booleans(labels, typed, engine):
    classes = ["p", "q", "r"][: len(labels)]
    model = train(table_of({"code": ["", *labels], "y": ["blank", *classes]}), TEXTBOOK)
    assert engine(model, {"code": [None, *typed]}) == ["blank", *classes[: len(typed)]]
