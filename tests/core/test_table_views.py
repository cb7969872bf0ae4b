"""Sorting, finding, binning and the headers' bars."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.support.errors import GainwoodError
from core.table.column import Column
from core.table.editing import binning, ordering
from core.table.editing.cell_edits import Block
from core.table.editing.distribution import bars
from core.table.editing.finding import Query, Replace, find
from core.table.table import Table


def column(*texts):
    return Column.from_text("x", [str(text) for text in texts])


def in_order(column, descending=False):
    return [column.cell(row) for row in ordering.sorted_rows(column, descending).tolist()]


@pytest.mark.parametrize(
    "ascending",
    [["-3", "2", "10"], ["apple", "Banana", "D2", "D10"], ["31/01/2023", "01/02/2023"]],
)
def test_sorting_goes_by_value_with_blanks_last_both_ways(ascending):
    shuffled = column(ascending[-1], "", *ascending[:-1])
    assert in_order(shuffled) == [*ascending, ""]
    assert in_order(shuffled, descending=True) == [*ascending[::-1], ""]


@pytest.mark.parametrize("texts", ["baba", "2121"])
def test_ties_keep_the_order_of_the_table(texts):
    assert ordering.sorted_rows(column(*texts)).tolist() == [1, 3, 0, 2]
    assert ordering.sorted_rows(column(*texts), descending=True).tolist() == [0, 2, 1, 3]


@given(st.lists(st.text("abé", min_size=1, max_size=12), unique=True, min_size=1))
def test_very_many_labels_are_sorted_alphabetically(monkeypatch, labels):
    monkeypatch.setattr(ordering, "MOST_NATURAL_LABELS", 0)
    assert in_order(column(*labels)) == sorted(labels)


def test_a_filter_keeps_the_order_of_the_sort():
    assert ordering.shown_rows(4, np.array([3, 1, 0, 2]), np.array([0, 3])).tolist() == [3, 0]
    assert ordering.shown_rows(4, None, np.array([3, 0])).tolist() == [0, 3]


FOUND_IN = Table.from_rows(["p", "q"], [["a.b", "A.B"], ["axb", ""], ["École", "a.b a.b"]])
EVERYWHERE = Block(np.arange(3), range(2))


@pytest.mark.parametrize(
    ("query", "count"),
    [
        (Query("a.b"), 3),
        (Query("a.b", match_case=True), 2),
        (Query("a.b", whole_cell=True), 2),
        (Query("école"), 1),
        (Query("(["), 0),
        (Query(""), 0),
        (Query("", whole_cell=True), 1),
    ],
)
def test_a_query_is_plain_text(query, count):
    assert find(FOUND_IN, query, EVERYWHERE).count == count


@given(st.text("aAbé1.", max_size=2), st.booleans(), st.booleans(), st.sampled_from([2, 90]))
def test_find_agrees_with_python_on_labels_and_numbers(text, match_case, whole_cell, height):
    rows = [[label, number] for label in ("ab", "Ab", "", "É1") for number in ("1.5", "11", "")] * 8
    query, fold = Query(text, match_case, whole_cell), str if match_case else str.lower
    fits = str.__eq__ if whole_cell else str.__contains__
    found = sum(fits(fold(cell), fold(text)) for row in rows[:height] for cell in row)
    block = Block(np.arange(height), range(2))
    assert find(Table.from_rows("pq", rows), query, block).count == (found if query else 0)


def test_matches_are_walked_in_the_order_on_screen_and_round_again():
    matches = find(FOUND_IN, Query("a.b"), Block(np.array([2, 1, 0]), range(2)))
    round_trip = [(0, 1), (2, 0), (2, 1), (0, 1)]
    assert [matches.after(*cell) for cell in round_trip[:-1]] == round_trip[1:]
    assert [matches.after(*cell, backwards=True) for cell in round_trip[1:]] == round_trip[:-1]


def test_the_replacement_is_plain_text_and_only_the_block_changes():
    table, _ = Replace(Query("a.b"), r"\0\n", Block(np.array([2, 0]), range(1, 2))).apply(FOUND_IN)
    assert table.columns[0] is FOUND_IN.columns[0]
    assert table.columns[1].text.to_pylist() == [r"\0\n", "", r"\0\n \0\n"]


def test_suggested_cuts():
    assert binning.equal_width_cuts(np.array([0.0, 100]), 3) == [33.3, 66.7]
    assert binning.equal_count_cuts(np.arange(1.0, 10), 3) == [3, 6]
    assert binning.equal_count_cuts(np.array([0.0, 1, 1, 1, 1, 1]), 2) == [0]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.integers(2, 9))
def test_suggested_cuts_ascend_and_their_ranges_hold_every_row(numbers, ranges):
    values = np.sort(numbers)
    for suggest in (binning.equal_width_cuts, binning.equal_count_cuts):
        cuts = suggest(values, ranges)
        assert cuts == sorted(set(cuts))
        assert len(cuts) < ranges
        assert sum(binning.range_sizes(values, cuts)) == len(values)


def test_typed_cuts():
    assert binning.parse_cuts("40, −2.5;30 30") == [-2.5, 30, 40]
    for text, cause in (("30, old", "“old” is not"), ("nan", "“nan” is not"), (" ", "Give 1")):
        with pytest.raises(GainwoodError, match=cause):
            binning.parse_cuts(text)


def test_bars():
    assert bars(column("a", "b", "b", "")).tolist() == [0.5, 1]
    assert bars(column(*range(20))).tolist() == [1] * 10
    assert bars(column("", "")).tolist() == []
    assert len(bars(column("-1e308", "1e308", *range(20)))) == 10
    assert bars(column(*"ab" * 10_000)) == pytest.approx([1, 1], abs=0.1)
