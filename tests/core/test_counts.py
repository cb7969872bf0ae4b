"""Which column starts as the Weight."""

from itertools import product

import numpy as np
import pytest

from core.files.reading import read_clipboard, read_table
from core.model.training import train
from core.table.column import Role
from core.table.notices import table_notices
from core.table.table import Table


def crossed(name, **columns):
    combinations = list(product(*columns.values()))
    counts = np.random.default_rng(0).integers(0, 400, len(combinations))
    rows = [[*map(str, cells), str(n)] for cells, n in zip(combinations, counts, strict=True)]
    return Table.from_rows([*columns, name], rows)


@pytest.mark.parametrize(
    "table",
    [
        crossed("Freq", dose=[1, 2, 4], year=[2020, 2021], healed="ny"),
        crossed("Freq", sex="fmfm", healed="ny"),
        crossed("count", hair=["red", "fair", "dark"], eyes=["blue", "brown"]),
        crossed("N", deck=[1, 2, 3], sex="fm", survived=[0, 1]),
    ],
)
def test_the_counts_of_a_contingency_table_are_its_weight(table):
    assert table.weight is table.columns[-1] and table.target is not None
    notice = table_notices(table)[0]
    assert f"{int(table.weight.values.sum()):,} cases" in notice.text
    assert [role for _, role in notice.choices] == [Role.TARGET, Role.INPUT]


@pytest.mark.parametrize(
    "table",
    [
        crossed("weight", diet="abc", sex="fm"),
        crossed("count", hour=range(24), workingday="ny"),
        crossed("count", season=["spring", "summer", "autumn"], weather=["dry", "wet"]),
        crossed("count", date=["2024-01-01", "2024-01-02", "2024-01-03"], kind="ab"),
        crossed("count", spray="aabbcc", side="xy"),
        crossed("Freq", length=[10, 10, 20, 20], string="ab"),
        crossed("frequency", length=[10, 20, 30], tension=[1, 2]),
        crossed("Freq", word=["to", "be", "or", "not"]),
    ],
)
def test_a_measurement_is_no_weight(table):
    assert table.weight is None


def test_a_blank_count_leaves_it_the_weight():
    rows = [["f", "no", "3"], ["f", "yes", ""], ["m", "no", "7"], ["m", "yes", "n/a"]]
    rows += [["x", "no", "1"], ["x", "yes", "4"]]
    assert Table.from_rows(["sex", "healed", "count"], rows).weight.name == "count"


def test_a_doubtful_count_is_offered():
    (notice,) = table_notices(crossed("count", year=[2020, 2021, 2022], kind="ab"))
    assert notice.choices == (("Make it the weight", Role.WEIGHT),)


def test_orange_declares_its_weight():
    text = "x\tw\ty\ndiscrete\tcontinuous\tdiscrete\n\tweight\tclass\na\t2\tp\nb\t0.5\tq\n"
    assert read_clipboard(text).table.weight.name == "w"


def test_the_titanic_counts_predict_survival(shared):
    tree = train(read_table(shared / "faults/counts.csv").table).tree
    assert (tree.schema.target.name, tree.schema.weight, tree.rows[0]) == ("Survived", "Freq", 2201)
