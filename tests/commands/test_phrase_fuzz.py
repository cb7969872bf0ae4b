"""Whatever is typed as an order, a derivation or a filter gives a tree or a plain refusal."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from core.commands.column_phrases import requirements, with_derived, with_order
from core.model.settings import Settings, Validation
from core.model.training import train
from core.support.errors import GainwoodError
from core.table.cells.scales import scale_order
from core.table.table import Table
from core.tree.derivation import Operation

TABLE = Table.from_rows(
    ["n", "m", "cup", "on", "a=b", "y"],
    [
        [
            str(row),
            str(row % 3),
            ["low", "high", ""][row % 3],
            f"2024-03-1{row}",
            "<=5",
            "pq"[row % 2],
        ]
        for row in range(8)
    ],
).with_target("y")
WORDS = st.sampled_from(
    [
        *(column.name for column in TABLE.columns),
        "low",
        "high",
        "g=low|high",
        "g=",
        "=",
        "2",
        "-0",
        "1e999",
        "nan",
        "2024-03-12",
        "",
        " ",
        '"',
        "\n",
        "\0",
        "(",
        ")",
        "²",
        "１",
    ]
)
LISTS = st.lists(WORDS, max_size=4).map(",".join)
SIGNS = st.sampled_from(["=", "!=", "<", "<=", "≥", ">", "=="])
STEPS = ["very ", "not ", "low", "High", "agree", "none", "<", "+", "-", " to ", "(", "]", ",", "$"]
quickly = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def rows_learnt(table, **chosen):
    return train(table, Settings(validation=Validation.NONE, **chosen)).tree.rows[0]


@quickly
@given(WORDS, st.sampled_from(Operation), LISTS)
def test_any_derivation(name, operation, arguments):
    with suppress(GainwoodError):
        table = with_derived(TABLE, f"{name}={operation}({arguments})")
        assert len(table.columns) == len(TABLE.columns) + 1
        assert 0 < rows_learnt(table) <= TABLE.row_count


@quickly
@given(WORDS, LISTS)
def test_any_order(name, labels):
    with suppress(GainwoodError):
        assert rows_learnt(with_order(TABLE, f"{name}={labels}")) == TABLE.row_count


@quickly
@given(st.lists(st.tuples(WORDS, SIGNS, WORDS).map("".join), min_size=1, max_size=2))
def test_any_filter(phrases):
    with suppress(GainwoodError):
        assert 0 < rows_learnt(TABLE, where=requirements(phrases, TABLE)) <= TABLE.row_count


@quickly
@given(
    st.lists(
        st.lists(
            st.sampled_from([*STEPS, "0", "10", "1.5", "9" * 400, "²"]), min_size=1, max_size=4
        ).map("".join),
        max_size=4,
        unique=True,
    )
)
def test_a_scale_has_every_label_or_none(labels):
    assert sorted(scale_order(labels)) in ([], sorted(labels))
