"""The guess of the Group and Time roles."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.files.frames import table_from_frame
from core.table.column import Kind, Role
from core.table.roles import restyled
from core.table.table import Table

ROWS = 600
RANDOM = np.random.default_rng(7)
PERSON = np.arange(ROWS) // 5
UNEVEN = RANDOM.integers(200, size=ROWS)
DAYS = pd.Series(pd.date_range("2021-03-01", periods=ROWS))
SCATTERED = DAYS[0] - pd.to_timedelta(RANDOM.integers(20_000, size=ROWS), "D")
PLAIN = pd.DataFrame({"x": RANDOM.normal(size=ROWS), "class": RANDOM.choice(list("ab"), ROWS)})
TRAITS = {"age": RANDOM.integers(18, 80, ROWS)[PERSON], "size": RANDOM.random(ROWS)[PERSON]}
ORDERS = {"oldest first": np.arange(ROWS), "newest first": np.arange(ROWS)[::-1]}
ORDERS["shuffled"] = RANDOM.permutation(ROWS)


def roles_of(columns, order=slice(None), rows=ROWS):
    frame = pd.concat([pd.DataFrame(columns), PLAIN], axis=1).iloc[order][:rows]
    typed = table_from_frame(frame)
    text = Table.from_rows(list(frame), frame.astype(str).fillna("").to_numpy().tolist())
    found = [
        {c.name: c.role for c in table.columns if c.role in (Role.GROUP, Role.TIME)}
        for table in (typed, text)
    ]
    assert found[0] == found[1]
    return found[0]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "columns",
    [
        {"customer_id": PERSON + 1000},
        {"Patient": [f"person {n}" for n in PERSON]},
        {"客户编号": PERSON},
        {"loanID": PERSON * 7919 % 10_007},
        {"Akte": [f"A{n:04}" for n in PERSON]},
        {"farm": [f"F{n}" for n in UNEVEN], "acres": UNEVEN % 7},
        {"whatever": PERSON} | TRAITS,
        {"subject": np.arange(ROWS) % 12},
        {"user_id": PERSON, "session_id": np.arange(ROWS) // 2},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_the_column_that_names_who_repeats_is_the_group(columns, order):
    assert roles_of(columns, ORDERS[order]) == {next(iter(columns)): Role.GROUP}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("columns", "times"),
    [
        ({"date": DAYS}, ["date"]),
        ({"when": DAYS}, ["when"]),
        ({"shipped": np.sort(RANDOM.choice(DAYS, ROWS))}, ["shipped"]),
        ({"birth_date": SCATTERED, "order_date": DAYS[PERSON].to_numpy()}, ["order_date"]),
        ({"Date": DAYS.dt.strftime("%Y%m%d").astype(int)}, ["Date"]),
        ({"day": DAYS.dt.day, "month": DAYS.dt.month, "year": DAYS.dt.year}, ["year"]),
        ({"date": DAYS, "year": DAYS.dt.year, "month": DAYS.dt.month}, ["date", "year"]),
        ({"quarter": [f"Q{n % 4 + 1} {1990 + n // 4}" for n in PERSON]}, ["quarter"]),
    ],
)
def test_the_date_that_orders_the_rows_is_the_time(columns, times, order):
    assert roles_of(columns, ORDERS[order]) == dict.fromkeys(times, Role.TIME)


@pytest.mark.parametrize(
    "columns",
    [
        {"date_of_birth": SCATTERED.sort_values()},
        {"joined": RANDOM.choice(DAYS, ROWS)},
        {"d": SCATTERED},
        {"cancel_date": DAYS.where(RANDOM.random(ROWS) < 0.4)},
        {"year": RANDOM.integers(1997, 2004, ROWS)},
        {"time": np.sort(RANDOM.exponential(size=ROWS)).round(2)},
        {"customer_id": np.arange(ROWS)},
        {"engine": RANDOM.choice(RANDOM.integers(600, 4000, 60), ROWS)},
        {"amount_due": [f"{n * 20:05}" for n in RANDOM.integers(100, size=ROWS)]},
        {"shop": [f"s{n}" for n in UNEVEN], "chain": [f"c{n % 40}" for n in UNEVEN]},
        {"category_id": RANDOM.integers(40, size=ROWS)},
        {"subject": RANDOM.choice(["maths", "art", "music", "law", "latin", "sport"], ROWS)},
        {"country": RANDOM.choice([f"land {letter}" for letter in "abcdefghijklmnopqrstuv"], ROWS)},
        {"age": TRAITS["age"], "band": TRAITS["age"] // 10, "is_old": TRAITS["age"] // 65},
        {"visit_id": np.concatenate([np.arange(1, n) for n in range(2, 40)])[:ROWS]},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_what_describes_a_case_gets_neither_role(columns):
    assert roles_of(columns) == {}


def test_a_small_table_keeps_its_date_and_none_loses_its_only_input():
    assert roles_of({"date": DAYS}, rows=49) == {}
    table = table_from_frame(pd.DataFrame({"date": DAYS, "class": PLAIN["class"]}))
    assert [column.name for column in table.inputs] == ["date"]


def test_a_group_in_the_last_place_is_not_the_target_and_outlasts_a_change_of_target():
    frame = pd.DataFrame({"x": PLAIN.x, "z": PLAIN["class"], "subject": PERSON.astype(str)})
    table = table_from_frame(frame)
    assert table.target.name == "z"
    assert table.with_target("x").column("subject").role is Role.GROUP


def test_a_long_shuffled_table_is_judged_on_a_sample():
    random = np.random.default_rng(0)
    person = random.integers(40_000, size=200_000)
    frame = pd.DataFrame({"k": person} | {n: random.random(40_000)[person] for n in "ab"})
    frame["y"] = random.random(len(frame))
    assert table_from_frame(frame).column("k").role is Role.GROUP


def test_reading_a_guessed_group_as_numbers_makes_it_an_input():
    table = table_from_frame(PLAIN.assign(patient=[f"{n:04}" for n in PERSON]))
    group = table.column("patient")
    numbers = restyled(group, replace(group.style, kind=Kind.NUMBER))
    assert (group.role, numbers.role) == (Role.GROUP, Role.INPUT)


def test_a_chosen_group_takes_the_place_of_the_guessed_one():
    table = table_from_frame(PLAIN.assign(patient=PERSON, ward=PERSON // 30))
    roles = {c.name: c.role for c in table.with_role("ward", Role.GROUP).columns}
    assert (roles["patient"], roles["ward"]) == (Role.INPUT, Role.GROUP)
