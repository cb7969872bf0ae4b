"""Whether a number target is classes or a quantity."""

import pytest

from core.table.column import Column
from core.table.quantity import is_quantity


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("y", [0, 1] * 9, False),
        ("y", [0.5, 7.25], False),
        ("y", [1, 2, 3, 1], False),
        ("quality", [3, 4, 5, 6, 7, 8] * 4, False),
        ("status", [200, 404, 500] * 3, False),
        ("price", [1, 2, 3] * 3, False),
        ("Class", range(101, 131), False),
        ("Klasse", [1.1, 1.2, 2.1] * 2, False),
        ("digit_label", [*range(40)] * 3, False),
        ("y", [1.5, 2.25, 4.0], True),
        ("y", [1.5, 2.0, 2.5] * 20, True),
        ("y", [12, 30, 41, 57, 30], True),
        ("y", range(1, 9), True),
        ("Price (EUR)", [100, 250, 400] * 5, True),
        ("rings", [*range(1, 20)] * 5, True),
        ("class size", [*range(15, 35)] * 2, True),
        ("label", range(1000, 9000, 37), True),
        ("y", [0] * 5000 + [*range(30)], True),
        ("y", ["a", "b", "c"], False),
    ],
)
def test_values_and_name_decide(name, values, expected):
    assert is_quantity(Column.from_text(name, ["", *map(str, values)])) is expected
