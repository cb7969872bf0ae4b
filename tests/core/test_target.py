"""Which column is guessed to be the target."""

import numpy as np
import pytest

from core.files.reading import ranked_targets, read_table
from core.table.column import Column, Role
from core.table.roles import DECLARED_REASON, with_guessed_roles
from core.table.target import likely_targets

ROWS = 120


def columns_of(**cells):
    return [Column.from_text(name, list(map(str, values))) for name, values in cells.items()]


def labels(random, choices):
    return random.choice(list(choices), ROWS)


def target_of(columns, *declarations):
    return next(c.name for c in with_guessed_roles(columns, *declarations) if c.role is Role.TARGET)


@pytest.mark.parametrize(
    "name", ["class", "Survived", "isFraud", "Ergebnis", "diagnóstico", "检查结果", "Класс", "y"]
)
def test_a_telling_name_wins_in_any_place(name):
    random = np.random.default_rng(0)
    columns = columns_of(
        **{name: labels(random, "01")},
        sex=labels(random, "mf"),
        deck=labels(random, "abcd"),
        fare=random.normal(size=ROWS),
        port=labels(random, "pqr"),
    )
    for turn in range(len(columns)):
        assert target_of(columns[turn:] + columns[:turn]) == name


def test_classes_that_the_measurements_tell_apart_win_in_any_place():
    random = np.random.default_rng(1)
    kinds = random.integers(3, size=ROWS)
    sizes = {name: kinds + random.normal(size=ROWS) / 3 for name in "abcd"}
    columns = columns_of(variety=np.array(list("pqr"))[kinds], **sizes)
    for turn in range(len(columns)):
        assert target_of(columns[turn:] + columns[:turn]) == "variety"


def test_a_yes_or_no_that_nothing_predicts_does_not_displace_the_last_column():
    random = np.random.default_rng(2)
    area, rooms, garden = random.normal(size=ROWS), random.normal(size=ROWS), labels(random, "yn")
    columns = columns_of(area=area, garden=garden, rooms=rooms, worth=area + rooms)
    assert target_of(columns) == "worth"


def test_of_two_columns_without_telling_names_the_second_is_the_target():
    assert target_of(columns_of(dose=["low"] * 9 + ["high"] * 9, effect=range(18))) == "effect"


def test_more_labels_than_a_tree_can_tell_apart_are_not_guessed():
    rows = np.arange(3300)
    columns = columns_of(response=[f"call {n}" for n in rows // 3], age=rows % 61, ward=rows % 7)
    assert likely_targets(columns)[-1].name == "response"


def test_a_word_that_several_names_share_says_little():
    random = np.random.default_rng(3)
    names = ["cabin_class", "ticket_class", "seat", "moved"]
    assert target_of(columns_of(**{name: labels(random, "ab") for name in names})) == "moved"


def test_a_telling_name_is_found_among_thousands_of_columns():
    column = Column.from_text("", ["1.5", "2", "7", "3"])
    columns = [column.with_name(f"gene {number}") for number in range(2000)]
    columns[777] = Column.from_text("Outcome", ["0", "1", "1", "0"])
    assert likely_targets(columns)[0].name == "Outcome"


def test_what_the_file_declares():
    random = np.random.default_rng(4)
    columns = columns_of(a=labels(random, "ab"), price=random.normal(size=ROWS), b=range(ROWS))
    columns += columns_of(c=random.normal(size=ROWS))
    assert target_of(columns) == "price"
    assert target_of(columns, {}, "c") == "c"
    guessed = with_guessed_roles(columns, {"a": Role.TARGET, "b": Role.INPUT, "c": Role.IGNORED})
    assert [column.role for column in guessed] == ["target", "input", "input", "ignored"]
    assert guessed[3].ignored_reason == DECLARED_REASON


def test_the_name_of_the_file_decides_between_plain_columns(tmp_path):
    rows = np.random.default_rng(5).normal(size=(ROWS, 3)).round(2)
    text = "hardness,carbon,heat\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    for name, target in [("steel.csv", "heat"), ("SteelHardness_2024.csv", "hardness")]:
        (tmp_path / name).write_text(text)
        assert read_table(tmp_path / name).table.target.name == target


def test_the_one_name_outside_a_numbered_series_is_the_target():
    random = np.random.default_rng(6)
    probes = {f"probe_{number}": random.normal(size=ROWS) for number in range(30)}
    total = sum(probes.values())
    assert target_of(columns_of(viscosity=total, **probes)) == "viscosity"


def test_place_counts_for_more_where_no_column_has_a_name():
    random = np.random.default_rng(7)
    kinds = random.integers(3, size=ROWS)
    cells = [kinds, 2 - kinds, *(kinds + random.normal(size=ROWS) for _ in range(4))]
    unnamed = {f"Column {number}": values for number, values in enumerate(cells, 1)}
    assert target_of(columns_of(**unnamed)) == "Column 6"
    assert target_of(columns_of(**dict(zip("abcdef", cells, strict=True)))) == "a"


@pytest.mark.parametrize(("values", "target"), [(["good", "bad"], "lot"), (["red", "tan"], "dye")])
def test_labels_that_are_verdicts_count(values, target):
    random = np.random.default_rng(8)
    columns = columns_of(lot=labels(random, values), oven=labels(random, "abc"))
    assert target_of(columns + columns_of(dye=labels(random, "pqr"))) == target


FAULTS = [first + second for first in "bcdfg" for second in ("urn", "end", "ust", "ip")]


@pytest.mark.parametrize(
    ("name", "faults", "is_target"),
    [
        ("diagnosis", FAULTS, True),
        ("trouble", FAULTS[:16] + FAULTS[:4], True),
        ("owner", FAULTS, False),
    ],
)
def test_a_small_table_may_have_a_class_for_nearly_every_row(name, faults, is_target):
    signs = {
        sign: [row >> bit & 1 for row in range(20)]
        for bit, sign in enumerate(["hums", "smokes", "leaks", "shakes"])
    }
    last = with_guessed_roles(columns_of(**signs, **{name: faults}))[-1]
    assert last.role is (Role.TARGET if is_target else Role.IGNORED)


def test_nearly_unique_labels_stay_ignored_unless_they_win():
    towns = FAULTS[:16] + FAULTS[:4]
    for first in ({"churn": [0, 1] * 10}, {"depth": np.arange(20) * 1.5}):
        columns = columns_of(**first, side=list("llrr") * 5, town=towns)
        assert with_guessed_roles(columns)[-1].role is Role.IGNORED


@pytest.mark.parametrize("name", ["rent_in_eur", "Rent (EUR net)", "rent [€/m2]", "x (target)"])
def test_a_unit_does_not_weaken_a_name(name):
    random = np.random.default_rng(0)
    cells = {"deck": labels(random, "abc"), name: random.normal(size=ROWS)}
    assert target_of(columns_of(**cells, port=labels(random, "pqr"))) == name


def test_a_later_ranking_has_the_evidence_of_the_first(tmp_path):
    random = np.random.default_rng(0)
    rows = [",".join(map(str, row)) for row in random.normal(size=(ROWS, 3))]
    path = tmp_path / "steel_hardness.csv"
    path.write_text("\n".join(["hardness,carbon,nickel", *rows]))
    reading = read_table(path)
    assert ranked_targets(reading.table.columns, reading)[0].name == "hardness"
    assert ranked_targets(reading.table.columns, None)[0].name == "nickel"


def test_a_name_in_the_title_is_no_background():
    random = np.random.default_rng(11)
    names = ["load", "trip_time", "wind"]
    columns = columns_of(**{name: random.normal(size=60).round(2) for name in names})
    assert likely_targets(columns, None, "trip_times")[0].name == "trip_time"


def test_the_column_that_the_others_add_up_to_outweighs_the_last():
    parts = np.random.default_rng(12).normal(size=(4, 400)).round(2)
    whole = parts.sum(axis=0).round(2)
    columns = columns_of(owl=whole, pig=parts[0], elk=parts[1], bee=parts[2], cod=parts[3])
    assert target_of(columns) == "owl"


def test_naming_what_the_rows_are_does_not_make_a_target():
    random = np.random.default_rng(13)
    names = ["shade", "lamp_type", "wired", "blown"]
    columns = columns_of(**{name: labels(random, "ab") for name in names})
    assert likely_targets(columns, None, "lamps")[0].name == "blown"
