"""A table's rows are found again after it was edited, sorted, cut down or added to."""

import numpy as np
import pytest

from core.table.row_matching import NO_ROW, changed_cells, match_rows
from tests.core.learning_tables import table_of


def customers(count, seed=0, first_id=0):
    random = np.random.default_rng(seed)
    return {
        "id": np.arange(count) + first_id,
        "spend": random.gamma(2, 50, count).round(4),
        "months": random.integers(1, 60, count),
        "calls": random.integers(0, 9, count),
        "plan": random.choice(list("abc"), count),
        "left": random.choice(["yes", "no"], count),
    }


def answers(count, seed=0):
    random = np.random.default_rng(seed)
    return {name: random.choice(list("ab"), count) for name in "pqrs"}


def rows_of(columns, rows, without=()):
    return table_of(**{name: cells[rows] for name, cells in columns.items() if name not in without})


@pytest.mark.parametrize("without", [(), ("id",)])
@pytest.mark.parametrize("seed", range(5))
def test_rows_are_found_however_they_were_sorted_dropped_and_corrected(seed, without):
    columns, random = customers(300, seed), np.random.default_rng(seed)
    old, rows = rows_of(columns, np.arange(200), without), random.permutation(300)[:250]
    corrected = random.choice(200, 20, replace=False)
    columns["calls"][corrected] += 1
    new = rows_of(columns, rows, without)
    match = match_rows(old, new)
    is_old = rows < 200
    assert match.is_sure and match.earlier[is_old].tolist() == rows[is_old].tolist()
    # Without an id, a few new rows equal a dropped one in all cells but one, by coincidence.
    assert match.found[~is_old].mean() <= (0.05 if without else 0)
    changed = changed_cells(old.column("calls"), new.column("calls"), match)
    assert changed[is_old].tolist() == np.isin(rows[is_old], corrected).tolist()


@pytest.mark.parametrize(("without", "is_sorted"), [((), True), (("id", "spend"), False)])
def test_columns_that_are_brought_up_to_date_do_not_make_every_row_new(without, is_sorted):
    columns = customers(300)
    old = rows_of(columns, np.arange(200), without)
    columns["months"] += 1
    columns["calls"] += 1
    rows = np.argsort(columns["months"]) if is_sorted else np.arange(300)
    match = match_rows(old, rows_of(columns, rows, without))
    assert match.earlier.tolist() == np.where(rows < 200, rows, NO_ROW).tolist()


@pytest.mark.parametrize("without", [(), ("id",)])
def test_neither_row_numbers_that_start_again_nor_coincidence_pairs_strangers(without):
    match = match_rows(*(rows_of(customers(200, seed), slice(None), without) for seed in (1, 2)))
    assert match.is_sure and not match.found.any()


@pytest.mark.parametrize("dropped", [0, 70])
def test_rows_that_repeat_are_known_by_their_order(dropped):
    columns = answers(300)
    match = match_rows(rows_of(columns, np.arange(200)), rows_of(columns, np.arange(dropped, 300)))
    assert match.is_sure and match.earlier.tolist() == [*range(dropped, 200), *[NO_ROW] * 100]


def test_a_changed_cell_among_rows_that_repeat_is_no_new_row():
    columns = answers(200)
    old = table_of(**columns)
    columns["q"][7] = "c"
    assert match_rows(old, table_of(**columns)).earlier.tolist() == list(range(200))


def test_other_rows_that_repeat_cannot_be_told_from_the_old_ones():
    assert not match_rows(table_of(**answers(200, 1)), table_of(**answers(200, 2))).is_sure


def test_tables_without_rows_match():
    full, empty = table_of(**answers(3)), rows_of(answers(3), np.arange(0))
    assert match_rows(empty, full).earlier.tolist() == [NO_ROW] * 3
    assert match_rows(full, empty).earlier.tolist() == []
