"""Tables whose trees are awkward to draw."""

import numpy as np

from core.model.settings import Method, Settings, Validation
from core.table.table import Table

UNPRUNED = Settings(method=Method.ID3, validation=Validation.NONE)
HOSTILE = [
    "<b>bold</b> & co",
    "two\nlines",
    "bell\x07",
    "=SUM(A1)",
    "\"quoted\" 'twice'",
    "纹理清晰",
]


def _table(names, rows):
    return Table.from_rows(names, [[str(cell) for cell in row] for row in rows])


def noisy(rows=300):
    """Its unpruned tree has about half as many nodes as it has rows."""
    random = np.random.default_rng(1)
    cells = []
    for _ in range(rows):
        size, age = random.integers(100, size=2)
        colour = random.choice(["red", "green", "blue"])
        chance = 0.15 + 0.45 * (colour == "red") + 0.3 * (size > 50)
        cells.append([colour, size, age, "yes" if random.random() < chance else "no"])
    return _table(["colour", "size", "age", "sold"], cells)


def wide(values=40, classes=19):
    rows = [
        [
            f"Department with a remarkably long name, number {value}",
            f"disease-of-kind-{value % classes}",
        ]
        for value in range(values)
        for _ in range(6 + value % 5)
    ]
    return _table(["department " * 8, "diagnosis"], rows)


def hostile():
    rows = [[label, HOSTILE[(place + 1) % 3]] for place, label in enumerate(HOSTILE)] * 3
    return _table(["x<a and y>b & c", "<i>&target"], rows)


def prices():
    random = np.random.default_rng(2)
    rows = [
        [rooms, town, round(rooms * 45_000 + (town == "Oslo") * 90_000 + random.normal() * 900, 2)]
        for rooms in range(1, 6)
        for town in ("Oslo", "Bergen")
        for _ in range(12)
    ]
    return _table(["rooms", "town", "price"], rows)


def one_leaf():
    return _table(["colour", "sold"], [["red", "yes"], ["blue", "yes"]] * 2).with_target("sold")
