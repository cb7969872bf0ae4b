"""The SQL export, run on real databases."""

import sqlite3

import pytest

from core.export.formats import Dialect
from core.model.training import train
from tests.exports.engines import by_sql, database, on_duckdb, on_sqlite, query_of
from tests.exports.export_cases import CASES, TEXTBOOK, model_of, probe_of, table_of

RUN_HERE = [Dialect.SQLITE, Dialect.DUCKDB, Dialect.POSTGRESQL, Dialect.MYSQL]


def check(run, dialect, case, typed, folder):
    probe = probe_of(case)
    results = by_sql(run, dialect, probe.model, probe.typed if typed else probe.texts, folder)
    assert probe.read(results) == probe.predictions


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("typed", [False, True], ids=["text", "typed"])
@pytest.mark.parametrize("dialect", RUN_HERE)
def test_it_agrees_with_the_app(dialect, case, typed, tmp_path, request):
    check(database(request, dialect), dialect, case, typed, tmp_path)


@pytest.mark.parametrize("case", ["messy", "regression", "hostile"])
@pytest.mark.parametrize("other", [Dialect.DUCKDB, Dialect.POSTGRESQL])
def test_the_default_dialect_also_runs_on_two_others(other, case, tmp_path, request):
    check(database(request, other), Dialect.SQLITE, case, True, tmp_path)


def test_a_missing_column_is_an_error_and_not_a_string(tmp_path):
    with pytest.raises(sqlite3.OperationalError, match="size"):
        on_sqlite(query_of(model_of("deep"), Dialect.SQLITE, tmp_path), {"other": [1]})


def test_a_column_named_prediction_is_kept_apart(tmp_path):
    cells = {"prediction": ["a", "b"], "outcome": ["x", "y"]}
    names, rows = on_sqlite(
        query_of(train(table_of(cells), TEXTBOOK), Dialect.SQLITE, tmp_path), cells
    )
    assert names == ["prediction", "outcome", "probability(x)", "probability(y)", "prediction (2)"]
    assert rows == [("a", "x", 1, 0, "x"), ("b", "y", 0, 1, "y")]


def test_control_characters_survive_being_read_as_text(tmp_path):
    cells = {"label": ["a\r\nb", "a\x07b", "a\\b"], "outcome": ["x\ry", "y", "z"]}
    model = train(table_of(cells), TEXTBOOK)
    for run, dialect in ((on_sqlite, Dialect.SQLITE), (on_duckdb, Dialect.DUCKDB)):
        _, rows = run(query_of(model, dialect, tmp_path), cells)
        assert [row[-1] for row in rows] == cells["outcome"]


@pytest.mark.parametrize(
    ("dialect", "name", "label"),
    [
        (Dialect.MYSQL, "data.`{0} %s ``x`` [y]`", "_utf8mb4'back', CHAR(92 USING utf8mb4)"),
        (Dialect.SQL_SERVER, "data.[{0} %s `x` [y]]]", "(N'two' + NCHAR(10) + N'lines')"),
    ],
)
def test_the_other_dialects_quote_in_their_own_way(dialect, name, label, tmp_path):
    query = query_of(model_of("hostile"), dialect, tmp_path)
    assert name in query
    assert label in query
    assert "'it''s'" in query


@pytest.mark.parametrize("dialect", RUN_HERE)
def test_times_with_a_zone_are_compared_in_utc(dialect, tmp_path, request):
    times = ["2024-02-01T13:00:00+05:00", "2024-02-01T09:00:00Z", "2024-02-01T08:00:00-04:00"]
    cells = {"time": [*times, "2024-02-01 13:00:00"], "outcome": list("aabb")}
    model = train(table_of(cells), TEXTBOOK)
    assert by_sql(database(request, dialect), dialect, model, cells, tmp_path) == cells["outcome"]
