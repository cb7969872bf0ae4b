"""Kinds, values and labels from a column's text, and edits that agree with reading afresh."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.files.frames import table_from_frame
from core.table.cells.scanning import scan_cells
from core.table.column import Column, ColumnStyle, Kind, format_value
from core.table.features import feature_of
from core.table.text_arrays import as_text
from tests.core.learning_tables import read_like
from tests.core.reading_checks import read_text, seen

MANY = [str(number) for number in range(30)]


def column(*cells, **style):
    return Column.from_text("x", list(cells), ColumnStyle(**style))


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        " 12 ": 12, "+5": 5, ".5": 0.5, "1e-3": 0.001, "1,5E+03": 1500, "−3": -3, "0,250": 0.25,
        "1.234,5": 1234.5, "1,234.5": 1234.5, "1 234,5": 1234.5, "1'234.5": 1234.5,
        "1\u202f234": 1234, "12,34,567": 1234567, "1.234.567": 1234567, "7.5%": 0.075,
        "7,5 %": 0.075, "$1,100.25": 1100.25, "-$3": -3, "$-3": -3, "12,50 €": 12.5, "USD 5": 5,
        "(300)": -300, "($1,200.50)": -1200.5, "$ (4.50)": -4.5, "300-": -300, " $ -  ": 0,
        "１２．５": 12.5, "5,- €": 5,
    }.items(),
)  # fmt: skip
def test_number_spellings(cell, value):
    assert seen(column(cell)) == [value]


@pytest.mark.parametrize(
    "cell",
    [
        "3+", "0-10", "1,2,3", "1.2.3", "<5", "12 kg", "$$", "(5", "--5", "inf", "1e999", "0x1A",
        "007", "90071992547409931", "10²", "12:30", "May", "31/02/2024", "2024-13-01", "1/2",
        "10-11-1", "2024-01-01 25:00", "0000-01-01", "room 2024", "555-1234", "1 2 2024",
    ],
)  # fmt: skip
def test_look_alikes_stay_labels(cell):
    assert seen(column(cell)) == [cell]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        **dict.fromkeys(
            [
                "2024-03-25", "2024/3/25", "25/03/2024", "3/25/24", "25.03.2024", "25.03.24",
                "25-Mar-24", "25 March 2024", "March 25th, 2024", "Mon, 25 Mar 2024",
                "25. März 2024", "25 de marzo de 2024", "2024年3月25日", "2024-03-25 00:00:00",
            ],
            "2024-03-25",
        ),
        "3/25/2024 1:05 PM": "2024-03-25T13:05:00",
        "3/25/2024 12:05 am": "2024-03-25T00:05:00",
        "2024-03-25T10:00:00.25": "2024-03-25T10:00:00.25",
        "2024-03-25T10:00:00Z": "2024-03-25T10:00:00",
        "2024-03-25T01:00:00+05:30": "2024-03-24T19:30:00",
        "Mar 2024": "2024-03-01",
        "2024-03": "2024-03-01",
        "25/03/65": "1965-03-25",
    }.items(),
)  # fmt: skip
def test_date_spellings(cell, value):
    assert seen(column(cell)) == [value]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "0,500"], [1.234, 0.5]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["01/02/2024 9:30", "02/13/2024"], ["2024-01-02T09:30:00", "2024-02-13"]),
        (["1", "NA", "?", "#DIV/0!", " ", "-"], [1, None, None, None, None, None]),
        (["a", "NA", "None", " "], ["a", "NA", "None", None]),
        (["01", "02", "11"], ["01", "02", "11"]),
        (["05", *MANY], [5, *range(30)]),
    ],
)
def test_other_cells_settle_a_reading(cells, values):
    read = column(*cells)
    assert (seen(read), read.notices) == (values, ())


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        (["1.234", "12"], [1.234, 1234]),
        (["1,234", "12"], [1234, 1.234]),
        (["1,234", "1.5", "2,5"], [1234, 1.234]),
        (["01/02/2024"], ["2024-02-01", "2024-01-02"]),
    ],
)
def test_two_readings_are_both_offered(cells, readings):
    read = column(*cells)
    notice = read.notices[0]
    assert notice.column == "x" and "“x”" in notice.text and cells[0] in notice.text
    chosen = [read.with_style(style) for _, style in notice.choices]
    assert [seen(each)[0] for each in chosen] == readings
    assert not any("ambiguous" in notice.text for each in chosen for notice in each.notices)


def test_neighbours_and_separator_suggest_a_reading(tmp_path):
    def first(text):
        return seen(read_text(tmp_path, text).table.columns[0])[0]

    assert first("a;b\n1.250;x\n") == 1250
    assert first("a;b\n1.250;0.5\n") == 1.25
    assert first("a,b\n01/02/2024,12/31/2024\n") == "2024-01-02"


@pytest.mark.parametrize(
    ("cells", "word"),
    [
        (["$5", "€6"], "currenc"),
        (["5%", "6"], "percent"),
        (["13/01/2024", "01/14/2024"], "day first and"),
        (["1.5", "2,5"], "decimal"),
        (["25/03/65"], "two-digit years"),
        (["paid", "paid."], "two labels"),
    ],
)
def test_mixed_habits_are_told(cells, word):
    assert word in column(*cells).notices[0].text


def test_day_counts_under_the_name_of_a_date_are_told():
    assert "day counts" in column("45355", "45366").with_name("order date").notices[0].text
    assert not column("45355", "45366").with_name("salary").notices


def test_a_rare_word_is_flagged_and_a_frequent_one_makes_a_category():
    read = column(*MANY, "broken")
    assert (read.kind, read.missing, list(read.flagged)) == (Kind.NUMBER, 1, [30])
    assert "“broken”" in read.notices[0].text and read.cell(30) == "broken"
    assert column(*MANY, *["3+"] * 5).kind is Kind.CATEGORY
    assert column(*["1", "2"] * 50, "3+").kind is Kind.CATEGORY
    assert seen(column("1", "3+", kind=Kind.NUMBER)) == [1, None]


def test_labels_fold_to_their_commonest_spelling():
    cells = ["new  york", "Zoë", "New York", "New York ", "Zoe\u0308", ""]
    read = column(*cells)
    assert (read.labels, list(read.values)) == (("New York", "Zoë"), [0, 1, 0, 0, 1, -1])
    assert feature_of(read).notation.spellings[:2] == (("new  york", 0), ("New York ", 0))
    ((_, apart),) = read.notices[0].choices
    assert len(read.with_style(apart).labels) == 4
    assert column("AA", "Aa", "aa").labels == ("AA", "Aa", "aa")
    assert "spaces" in column("a", " a", "b").notices[0].text


def test_other_columns_are_read_like_the_trained_one():
    assert list(read_like(column("Yes", "No"), column("no ", "", "maybe"))) == [1, -1, -2]
    assert list(read_like(column("AA", "aa"), column("aa", "Aa"))) == [1, -2]
    assert list(read_like(column("2", "5more"), column("2", "3"))) == [0, -2]
    assert list(read_like(column("2,5"), column("1.234"))) == [1234]
    assert list(read_like(column("2,5"), column("1.234", decimal="."))) == [1.234]
    assert list(read_like(column("1"), column("007", "x"))[:1]) == [7]
    month_first = column("01/02/2024", "12/31/2024")
    assert read_like(month_first, column("01/02/2024"))[0] == month_first.values[0]
    beside_american_dates = column("01/02/2024", likely_day_first=False)
    assert read_like(column("2023-05-06"), beside_american_dates)[0] == month_first.values[0]


CELLS = st.sampled_from(
    [
        "",
        " ",
        "NA",
        "1.234",
        "1,234",
        "2,5",
        "0.5",
        "007",
        "05",
        "x",
        "X",
        "y ",
        "5%",
        "2024-01-05",
        "01/02/2024",
        "13/02/2024",
        "02/13/2024",
        "?",
        "-",
        "+",
        "7 kg",
        "2K",
        "Inf",
        *MANY[:12],
    ]
)
FILLINGS = [
    [],
    MANY,
    ["p", "Q", "q", "r "],
    ["p"],
    ["1", "2"] * 40,
    ["a", "b"] * 40,
    [f"{day}/1/2024" for day in range(1, 12)] * 3,
    [f"{number} kg" for number in range(9)],
]


@settings(max_examples=150)
@given(st.lists(CELLS, min_size=1, max_size=3), st.sampled_from(FILLINGS), st.data())
def test_an_edit_equals_reading_afresh(first, filling, data):
    cells = first + filling
    edited = column(*cells, kind=data.draw(st.sampled_from([None, None, *Kind])))
    for _ in range(3):
        changes = data.draw(st.dictionaries(st.integers(0, len(cells) - 1), CELLS, max_size=2))
        edited = edited.with_cells(np.array(list(changes)), list(changes.values()))
        cells = [changes.get(row, cell) for row, cell in enumerate(cells)]
        gone = data.draw(st.sets(st.integers(0, len(cells) - 1), max_size=min(2, len(cells) - 1)))
        edited = edited.without_rows(np.array(sorted(gone), np.int64))
        cells = [cell for row, cell in enumerate(cells) if row not in gone]
        added = data.draw(st.dictionaries(st.integers(0, len(cells)), CELLS, max_size=2))
        before = sorted(added)
        edited = edited.with_rows(np.array(before, np.int64), [added[row] for row in before])
        for row in reversed(before):
            cells.insert(row, added[row])
        fresh = Column.from_text(edited.name, cells, edited.style)
        assert set(feature_of(edited).notation.spellings) == set(
            feature_of(fresh).notation.spellings
        )
        assert edited.text.to_pylist() == cells
        for view in (seen, lambda c: (c.kind, c.labels, c.missing, list(c.flagged), c.notices)):
            assert view(edited) == view(fresh)


@settings(max_examples=200)
@given(
    st.lists(st.text("0123456789.,-+e:/ %$T", max_size=12) | CELLS, min_size=1, max_size=4),
    st.sampled_from([["word"], ["word 1"] * 300, [*MANY, "NA"] * 2, ["2024-01-05", "?"] * 20]),
)
def test_a_cell_reads_the_same_whatever_its_neighbours(cells, neighbours):
    together = scan_cells(as_text([*cells, *neighbours]))
    for row, cell in enumerate(cells):
        alone = scan_cells(as_text([cell]))
        assert alone.types[0] == together.types[row]
        np.testing.assert_equal(alone.values[0], together.values[row])


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_formatted_numbers_read_back(value):
    assert seen(column(format_value(Kind.NUMBER, value), "0.5"))[0] == value


@given(st.datetimes(datetime(1000, 1, 1)))
def test_formatted_dates_read_back(moment):
    moment = moment.replace(microsecond=0)
    seconds = (moment - datetime(1970, 1, 1)) / timedelta(seconds=1)
    assert column(format_value(Kind.DATE, seconds)).values[0] == seconds


def test_frames_keep_their_types():
    frame = pd.DataFrame(
        {
            "n": [1.234, np.nan],
            "big": [12345678901.0, 2e20],
            "day": pd.to_datetime(["2024-02-01 09:30", None]).as_unit("us"),
            "gears": pd.Categorical(["3", "1"], ["3", "1"]),
        }
    )
    table = table_from_frame(frame)
    pd.testing.assert_frame_equal(table.to_frame(), frame)
    assert table.column("big").cell(0) == "12345678901"
    assert not table.column("n").notices


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("$1,{}.05", "1{}.05"),
        ("(0,{} €)", "-0.{}"),
        ("7.{}%", "0.07{}"),
        ("${}e-2", "{}e-2"),
        ("$123,456,789,012,345.{}", "123456789012345.{}"),
    ],
)
def test_many_cells_of_one_form_are_read_exactly(form, value):
    digits = [f"{number:03}" for number in range(0, 1000, 7)]
    read = column(*map(form.format, digits))
    assert read.values.tolist() == [float(value.format(part)) for part in digits]


def test_codes_that_look_like_powers_of_ten_are_told():
    assert "not as codes" in column("1E5", "2E3", "3E1").notices[0].text
    assert not column("1E+05", "2E+03", "3.5E+01").notices
