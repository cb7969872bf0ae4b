"""The reference files read as their expected.json says."""

import json

import pytest

from core.files.reading import ReadOptions, read_table
from core.support.errors import GainwoodError
from tests.core.reading_checks import contents, told

NEEDS_ITS_ENCODING = {"windows1252_one_sign.csv": ReadOptions(encoding="windows-1252")}


def outcome(path, expected):
    """What was read, in the form of `expected`."""
    try:
        reading = read_table(path, NEEDS_ITS_ENCODING.get(path.name, ReadOptions()))
    except GainwoodError as error:
        return {"refuse": [word for word in expected.get("refuse", []) if word in str(error)]}
    table, cells = reading.table, contents(reading)
    assert contents(read_table(path, reading.options)) == cells, path.name
    found = {
        "rows": table.row_count,
        "columns": [{"name": c.name, "kind": c.kind, "missing": c.missing} for c in table.columns],
        "cells": [[row, name, cells[name][row]] for row, name, _ in expected.get("cells", [])],
        "notice": [word for word in expected.get("notice", []) if word in told(reading)],
    }
    return {key: value for key, value in found.items() if key in expected}


@pytest.mark.parametrize("folder", ["files", "public"])
def test_reference_files(shared, folder):
    for name, expected in json.loads((shared / folder / "expected.json").read_bytes()).items():
        del expected["why"]
        assert outcome(shared / folder / name, expected) == expected, name


def test_only_ids_and_empty_columns_of_the_classic_tables_are_ignored(shared):
    ignored = {}
    for path in [*(shared / "textbook").glob("*.csv"), *(shared / "suite").glob("*.csv")]:
        reading = read_table(path)
        table = reading.table
        assert table.target is table.columns[-1], path.name
        assert table.row_count == len(path.read_bytes().splitlines()) - 1, path.name
        assert not reading.notices, path.name
        if names := [column.name for column in table.columns if column.ignored_reason]:
            ignored[path.stem] = names
    assert ignored == {
        "buys_computer": ["RID"],
        "play_tennis": ["Day"],
        "sales_zh": ["序号"],
        **{name: ["ID"] for name in ("loan_zh", "watermelon2_en", "watermelon3_en")},
        **{name: ["编号"] for name in ("watermelon2_zh", "watermelon3_zh")},
        "hypothyroid": ["TBG"],
        "splice": ["Instance_name"],
        "titanic": ["PassengerId", "Name", "Ticket", "Cabin"],
    }
