import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.files.clipboard import Paste, copied_text
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.table.column import Column, ColumnStyle, Kind, Role
from core.table.editing.cell_edits import Block, Fill, FillDown, WriteCells
from core.table.editing.column_edits import (
    DeleteColumns,
    DropColumns,
    InsertBlankColumns,
    MoveColumn,
    RenameColumn,
    SetStyles,
)
from core.table.editing.deriving import Derive
from core.table.editing.edits import SetRoles, SetTarget, blank_table, is_untouched
from core.table.editing.entry import Entered
from core.table.editing.finding import Query, Replace
from core.table.editing.row_edits import DeleteRows, InsertRows
from core.table.table import Table
from core.tree.derivation import Derivation, Operation

WORDS = ["", "", "a", "A", " a", "b", "1", "2.5", "1,234", "NA", "2024-01-02", "01/02/2024", "好"]
AWKWARD = ["", "=1+1", "'=A", "-5", '"', 'say "no"', "a\tb", "two\nlines", " x ", "\\1", "😀"]
words = st.sampled_from(WORDS)


def ranges_of(name):
    return Derivation(Operation.RANGES, (name,), cuts=(1.5,), labels=("low", "high"))


def cells(table):
    return [[column.cell(row) for column in table.columns] for row in range(table.row_count)]


def state(table):
    return [
        (
            *(column.name, column.text.to_pylist(), column.kind, column.style, column.labels),
            *(column.role, column.ignored_reason, column.missing, column.flagged.tolist()),
            str(column.values.tolist()),
        )
        for column in table.columns
    ]


def fresh(table):
    return Table(
        tuple(
            Column.from_text(c.name, c.text.to_pylist(), c.style, *c.given_role)
            for c in table.columns
        )
    )


def typed(table, row, column, text):
    return Entered(WriteCells("Typing", {column: (np.array([row]), [text])})).apply(table)[0]


@pytest.fixture
def table():
    rows = [["sunny", "30", "no"], ["rain", "18", "yes"], ["Sunny", "", "no"]]
    return Table.from_rows(["sky", "heat", "play"], rows)


def tables(texts):
    def of_width(width):
        rows = st.lists(st.lists(texts, min_size=width, max_size=width), max_size=6)
        return rows.map(lambda rows: Table.from_rows("pqrs"[:width], rows))

    return st.integers(1, 4).flatmap(of_width)


@st.composite
def edits(draw, table):
    height, width = table.row_count, len(table.columns)
    order = np.array(draw(st.permutations(range(height))), np.int64)
    rows = order[: draw(st.integers(0, height))]
    at = draw(st.integers(0, width - 1))
    name, block = table.columns[at].name, Block(rows, range(at, draw(st.integers(at, width))))
    row = draw(st.integers(0, height))
    text = "\n".join("\t".join(line) for line in draw(st.lists(st.lists(words), max_size=3)))
    style = ColumnStyle(draw(st.sampled_from([None, *Kind])), fold_case=draw(st.booleans()))
    source = draw(st.sampled_from(table.columns))
    derivation = {
        Kind.NUMBER: draw(
            st.sampled_from(
                [ranges_of(source.name), Derivation(Operation.SUM, (source.name, name))]
            )
        ),
        Kind.DATE: Derivation(Operation.MONTH, (source.name,)),
        Kind.CATEGORY: Derivation(Operation.GROUPS, (source.name,), groups=(("a", "b"),)),
    }[source.kind]
    if draw(st.integers(0, 3)) == 0:  # so that most runs have a derived column to follow
        return Derive(f"{source.name}{width}", derivation)
    choices = [
        Entered(WriteCells("", {draw(st.integers(0, width)): (np.array([row]), [draw(words)])})),
        Entered(Paste(text, rows, at, (max(1, len(rows)), 1))),
        Fill("", [block, Block(rows[:1], range(width))], draw(words)),
        FillDown([block]),
        Replace(Query(draw(words), draw(st.booleans()), draw(st.booleans())), draw(words), block),
        InsertRows("", row + np.arange(2)),
        DeleteRows("", rows),
        InsertBlankColumns("", at, 2),
        DeleteColumns("", [table.columns[position].name for position in block.columns]),
        MoveColumn(name, draw(st.integers(0, width - 1))),
        Entered(RenameColumn(at, draw(st.sampled_from(["id", "p", "P", "new", " "])))),
        SetStyles("", {name: style}),
        SetRoles("", {name: (draw(st.sampled_from([Role.INPUT, Role.IGNORED])), "")}),
        SetTarget(name),
        DropColumns("", [name]),
        Derive(f"{name}'", derivation),
        Derive(name, derivation, former=name) if table.columns[at].derivation else SetTarget(name),
    ]
    return choices[draw(st.integers(0, len(choices) - 1))]


@settings(max_examples=100)
@given(st.one_of(tables(words), st.builds(blank_table)), st.data())
def test_any_run_of_edits_is_undone_and_redone_exactly(table, data):
    states, inverses = [state(table)], []
    for _ in range(6):
        try:
            table, inverse = data.draw(edits(table)).apply(table)
        except GainwoodError:
            continue
        assert state(table) == state(fresh(table))
        assert len({len(column) for column in table.columns}) == 1
        assert len({column.name.casefold() for column in table.columns}) == len(table.columns)
        assert sum(column.role is Role.TARGET for column in table.columns) <= 1
        states.append(state(table))
        inverses.append(inverse)
    redos = []
    for inverse, expected in zip(inverses[::-1], states[-2::-1], strict=True):
        table, redo = inverse.apply(table)
        assert state(table) == expected
        redos.append(redo)
    for redo, expected in zip(redos[::-1], states[1:], strict=True):
        table, _ = redo.apply(table)
        assert state(table) == expected


def test_a_filled_empty_column_is_empty_and_ignored_again_after_undoing_its_role():
    table = Table.from_rows(["gap", "y"], [["", "a"], ["", "b"]])
    filled, unfill = WriteCells("", {0: (np.array([0]), ["x"])}).apply(table)
    targeted, untarget = SetTarget("gap").apply(filled)
    assert state(unfill.apply(untarget.apply(targeted)[0])[0]) == state(table)


@pytest.mark.parametrize(
    "edit",
    [
        WriteCells("", {0: (np.array([7]), ["x"])}),
        Paste("x\ty\nz\tw", np.arange(50_000)[49_999:], 0),
        DeleteRows("", np.array([3, 40_000])),
        InsertRows("", np.array([5])),
        Replace(Query("49999", whole_cell=True), "0", Block(np.arange(50_000), range(2))),
        SetStyles("", {"n": ColumnStyle(Kind.CATEGORY)}),
        SetTarget("n"),
        RenameColumn(0, "m"),
        InsertBlankColumns("", 0),
        Derive("band", ranges_of("n")),
    ],
)
def test_undo_holds_only_what_was_changed(edit):
    numbers = Column.from_text("n", [str(number) for number in range(50_000)])
    table = Table((numbers, Column.from_text("c", ["a", "b"] * 25_000, role=Role.TARGET)))
    edited, inverse = edit.apply(table)
    assert edited is not table
    assert len(pickle.dumps(inverse)) < 2_500


@pytest.mark.parametrize(
    "edit",
    [
        WriteCells("", {0: (np.array([0]), ["sunny"])}),
        Entered(Paste("", np.arange(3), 0)),
        Replace(Query("snow"), "x", Block(np.arange(3), range(3))),
        FillDown([Block(np.array([0, 2]), range(2, 3))]),
        DeleteRows("", np.arange(0)),
        SetTarget("play"),
        RenameColumn(0, "sky"),
    ],
)
def test_an_edit_that_changes_nothing_returns_the_same_table(table, edit):
    assert edit.apply(table)[0] is table


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (RenameColumn(0, "Heat"), "already called"),
        (RenameColumn(0, " "), "needs a name"),
        (DeleteColumns("", ["sky", "heat", "play"]), "at least one column"),
        (SetTarget("wind"), "wind"),
        (Derive("band", ranges_of("sky")), "needs a number"),
        (Paste("x\t" * 2000, np.arange(3), 0), "2,000"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_cause(table, edit, words):
    with pytest.raises(GainwoodError, match=words):
        edit.apply(table)


def test_a_long_edit_can_be_cancelled(table):
    def cancel(share, phrase):
        raise Cancelled

    with pytest.raises(Cancelled):
        Paste("a\tb", np.arange(3), 0).apply(table, cancel)


def test_fill_down_follows_the_order_on_screen(table):
    filled, _ = FillDown([Block(np.array([1, 0]), range(2))]).apply(table)
    assert cells(filled) == [["rain", "18", "no"], ["rain", "18", "yes"], ["Sunny", "", "no"]]


def test_paste_goes_to_the_shown_rows_and_grows_the_table(table):
    pasted, _ = Paste("a\tb\r\nc\r\ne\tf\r\n", np.array([2, 0]), 2).apply(table)
    assert [row[2:] for row in cells(pasted)] == [["c", ""], ["yes", ""], ["a", "b"], ["e", "f"]]
    assert pasted.columns[3].name == "Column 4"


def test_paste_repeats_over_a_selection_that_it_fits(table):
    assert cells(Paste("x\n", np.arange(3), 0, (2, 2)).apply(table)[0])[:2] == [
        ["x", "x", "no"],
        ["x", "x", "yes"],
    ]


def test_paste_leaves_out_the_names_that_it_lands_under(table):
    pasted, _ = Paste("sky\theat\nfog\t5\n", np.arange(0), 0).apply(table)
    assert cells(pasted)[3:] == [["fog", "5", ""]]


@settings(max_examples=50)
@given(tables(st.sampled_from(AWKWARD)).filter(lambda table: table.row_count))
def test_copied_cells_paste_back_as_they_were(table):
    rows, columns = np.arange(table.row_count), range(len(table.columns))
    spoilt, _ = Fill("", [Block(rows, columns)], "other").apply(table)
    assert cells(Paste(copied_text(table, rows, columns), rows, 0).apply(spoilt)[0]) == cells(table)


def test_copied_text_is_what_a_spreadsheet_expects_and_never_a_formula():
    table = Table.from_rows(["=a", "b"], [["=1+1", "two\nlines"], ["-5", 'a "b"']])
    assert copied_text(table, np.array([1, 0]), [0, 1], with_names=True) == (
        '\'=a\tb\n-5\ta "b"\n\'=1+1\t"two\nlines"\n'
    )


def type_rows(rows, table=None):
    table = table or blank_table()
    for row, texts in enumerate(rows, table.row_count):
        for column, text in enumerate(texts):
            table = typed(table, row, column, text)
    return table


def test_a_narrow_typed_table_predicts_its_last_column():
    assert is_untouched(blank_table())
    table = type_rows([["a", "x", "yes"], ["b", "x", "no"]])
    assert table.target.name == "Column 3"
    assert not is_untouched(table)


def test_a_wide_typed_table_predicts_its_last_column_but_a_later_column_is_an_input():
    table = type_rows(["abcdefg", "abcdefh"])
    assert table.target is table.columns[6]
    assert typed(table, 0, 7, "x").target.name == table.target.name


def test_a_typed_id_column_is_ignored_until_the_user_wants_it():
    table = type_rows([[f"D{day}", "ab"[day % 2], "xy"[day > 2]] for day in range(1, 8)])
    assert table.columns[0].ignored_reason == "looks like an id"
    table = type_rows([["D8", "a", "x"]], table.with_role("Column 1", Role.INPUT))
    assert table.columns[0].role is Role.INPUT


def test_typed_labels_that_only_began_like_ids_become_an_input_again():
    table = type_rows([[f"A{grade}", "xy"[grade % 2]] for grade in (1, 2, 3, 4, 5, 1, 2)])
    assert table.columns[0].role is Role.INPUT
