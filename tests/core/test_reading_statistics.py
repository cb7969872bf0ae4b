"""The files of SPSS, Stata, SAS and Orange, and what they declare about their columns."""

from datetime import date
from functools import partial

import pandas as pd
import pyreadstat
import pytest

from core.files.reading import READABLE_SUFFIXES, read_table
from core.support.errors import GainwoodError
from tests.core.reading_checks import contents, read_text, told

WRITERS = {
    ".sav": pyreadstat.write_sav,
    ".zsav": partial(pyreadstat.write_sav, compress=True),
    ".por": pyreadstat.write_por,
    ".dta": pyreadstat.write_dta,
    ".xpt": pyreadstat.write_xport,
}
ANSWERS = {"AGE": [31, 99, 45.5], "TOWN": ["Ayr", "", "Rye"], "VOTE": [1, 2, 1]}


def survey(folder, suffix, answers=ANSWERS, **declared):
    WRITERS[suffix](pd.DataFrame(answers), folder / f"survey{suffix}", **declared)
    return folder / f"survey{suffix}"


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_is_known_by_its_content(tmp_path, suffix):
    path = survey(tmp_path, suffix, ANSWERS | {"DAY": [date(1959, 3, 1)] * 3})
    read = contents(read_table(path.rename(tmp_path / "survey.txt")))
    assert read == ANSWERS | {"TOWN": ["Ayr", None, "Rye"], "DAY": ["1959-03-01"] * 3}
    assert suffix in READABLE_SUFFIXES


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_value_labels_stand_for_their_codes(tmp_path, suffix):
    path = survey(tmp_path, suffix, variable_value_labels={"VOTE": {1: "for", 2: "against"}})
    assert contents(read_table(path))["VOTE"] == ["for", "against", "for"]


def test_declared_missing_values_are_blank(tmp_path):
    labels = {"AGE": {99: "refused"}}
    path = survey(tmp_path, ".sav", missing_ranges={"AGE": [99]}, variable_value_labels=labels)
    reading = read_table(path)
    assert (contents(reading)["AGE"], told(reading)) == ([31, None, 45.5], "")


def test_partly_labelled_values(tmp_path):
    answers = {"scale": [1, 2, 3, 4, 5], "party": [1, 2, 3, 4, 4]}
    labels = {"scale": {1: "never", 5: "always"}, "party": {1: "red", 2: "other", 3: "other"}}
    reading = read_table(survey(tmp_path, ".sav", answers, variable_value_labels=labels))
    assert contents(reading) == answers | {"party": ["red", "other (2)", "other (3)", "4", "4"]}
    assert "1 is “never” and 5 is “always”" in told(reading)


def test_a_cut_file_is_named_by_its_program(tmp_path):
    with pytest.raises(GainwoodError, match="Stata file is damaged"):
        read_text(tmp_path, survey(tmp_path, ".dta").read_bytes()[:300])


BIRDS = "Robin\t1\t2\t0.5\tx\nWren\t0\t?\t1.5\ty\nTit\t1\t4\t~\tx\n"


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.tab", "bird\tsings\teggs\tmass\tring\ns\td\t2 4\tc\td\n\tc\t\tunit=g\ti\n"),
        (
            "a.csv",
            "bird\tsings\teggs\tmass\tring\nstring\t0 1\tdiscrete\t\t\nmeta\tclass\t\t\tmeta\n",
        ),
        ("a.txt", "mS#bird\tcD#sings\tD#eggs\tmass\tiD#ring\n"),
    ],
)
def test_oranges_types_and_flags_are_obeyed(tmp_path, name, header):
    reading = read_text(tmp_path, header + BIRDS, name)
    read, roles = contents(reading), [column.role for column in reading.table.columns]
    assert (read["eggs"], read["mass"]) == (["2", None, "4"], [0.5, 1.5, None])
    assert roles == ["ignored", "target", "input", "input", "ignored"]


def test_letters_that_spell_oranges_header_are_data_elsewhere(tmp_path):
    assert read_text(tmp_path, "cap,gill\nc,d\nm,w\nc,w\n").table.row_count == 3
    assert read_text(tmp_path, "cap\tgill\nflat\t1\nbell\t2\n", "a.tab").table.row_count == 2
