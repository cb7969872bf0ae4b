"""The SQL export, run on real databases."""

import sqlite3
from datetime import date, datetime

import duckdb
import pyarrow as pa
import pytest

from core.export.formats import Dialect
from core.model.training import train
from tests.exports.export_cases import (
    CASES,
    TEXTBOOK,
    exported,
    kind_of_values,
    model_of,
    probe_of,
    table_of,
)

_TYPES = {
    str: "TEXT",
    int: "INTEGER",
    float: "DOUBLE PRECISION",
    bool: "BOOLEAN",
    date: "DATE",
    datetime: "TIMESTAMP",
}
every_case = pytest.mark.parametrize("case", CASES)
both_ways = pytest.mark.parametrize("typed", [False, True], ids=["text", "typed"])


def query_of(model, dialect, folder):
    return exported(model, "sql", folder, dialect=dialect).read_text("utf-8")


def create_table(cells):
    columns = (
        '"{}" {}'.format(name.replace('"', '""'), _TYPES[kind_of_values(values)])
        for name, values in cells.items()
    )
    return f"CREATE TABLE data ({', '.join(columns)})"


def on_sqlite(query, cells):
    connection = sqlite3.connect(":memory:")
    connection.execute(create_table(cells))
    rows = (
        [str(cell) if isinstance(cell, date) else cell for cell in row]
        for row in zip(*cells.values(), strict=True)
    )
    connection.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(cells))})", rows)
    cursor = connection.execute(query)
    result = [column[0] for column in cursor.description], cursor.fetchall()
    connection.close()
    return result


def on_duckdb(query, cells):
    def array(values):
        if kind_of_values(values) is datetime:
            values = [value and datetime.fromisoformat(value.isoformat()) for value in values]
        return pa.array(values)

    with duckdb.connect() as connection:
        connection.execute(create_table(cells))
        connection.from_arrow(
            pa.table({str(n): array(v) for n, v in enumerate(cells.values())})
        ).insert_into("data")
        cursor = connection.execute(query)
        return [column[0] for column in cursor.description], cursor.fetchall()


def on_postgresql(connection, query, cells):
    connection.execute("DROP TABLE IF EXISTS data")
    connection.execute(create_table(cells))
    with connection.cursor().copy("COPY data FROM STDIN") as copy:
        for row in zip(*cells.values(), strict=True):
            copy.write_row(row)
    cursor = connection.execute(query)
    return [column.name for column in cursor.description], cursor.fetchall()


def check(run, dialect, case, typed, folder):
    probe = probe_of(case)
    cells = {"id": list(range(len(probe.rules))), **(probe.typed if typed else probe.texts)}
    names, rows = run(query_of(probe.model, dialect, folder), cells)
    assert names == [*cells, "prediction"]
    assert probe.read([row[-1] for row in sorted(rows)]) == probe.predictions


@every_case
@both_ways
def test_sqlite_agrees_with_the_app(case, typed, tmp_path):
    check(on_sqlite, Dialect.SQLITE, case, typed, tmp_path)


@every_case
@both_ways
def test_duckdb_agrees_with_the_app(case, typed, tmp_path):
    check(on_duckdb, Dialect.DUCKDB, case, typed, tmp_path)


@every_case
@both_ways
def test_postgresql_agrees_with_the_app(case, typed, tmp_path, postgresql):
    check(
        lambda *given: on_postgresql(postgresql, *given), Dialect.POSTGRESQL, case, typed, tmp_path
    )


@pytest.mark.parametrize("case", ["messy", "regression", "hostile"])
def test_the_default_dialect_also_runs_on_the_other_two(case, tmp_path, postgresql):
    check(on_duckdb, Dialect.SQLITE, case, True, tmp_path)
    check(lambda *given: on_postgresql(postgresql, *given), Dialect.SQLITE, case, True, tmp_path)


def test_a_missing_column_is_an_error_and_not_a_string(tmp_path):
    with pytest.raises(sqlite3.OperationalError, match="size"):
        on_sqlite(query_of(model_of("deep"), Dialect.SQLITE, tmp_path), {"other": [1]})


def test_a_column_named_prediction_is_kept_apart(tmp_path):
    cells = {"prediction": ["a", "b"], "outcome": ["x", "y"]}
    names, rows = on_sqlite(
        query_of(train(table_of(cells), TEXTBOOK), Dialect.SQLITE, tmp_path), cells
    )
    assert names == ["prediction", "outcome", "prediction (2)"]
    assert rows == [("a", "x", "x"), ("b", "y", "y")]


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


def test_dates_that_sqlite_cannot_read_stop_the_query_and_are_not_taken_for_blanks(tmp_path):
    cells = {"day": ["1 Feb 2024", "3 Feb 2024"], "outcome": ["a", "b"]}
    query = query_of(train(table_of(cells), TEXTBOOK), Dialect.SQLITE, tmp_path)
    assert "-- day must be a date or ISO text" in query
    with pytest.raises(sqlite3.OperationalError, match="not an ISO date: 1 Feb 2024"):
        on_sqlite(query, cells)
    with pytest.raises(duckdb.Error, match="JSON path"):
        on_duckdb(query, cells)
    iso = ["2024-02-02", "2024-02-02 00:00:01", "2024-02-01T23:00", ""]
    assert [row[-1] for row in on_sqlite(query, {"day": iso})[1]] == list("abaa")
    days = [date(2024, 2, 2), date(2024, 2, 3)]
    assert [row[-1] for row in on_duckdb(query, {"day": days})[1]] == list("ab")


def test_times_with_a_zone_are_compared_in_utc(tmp_path, postgresql):
    times = ["2024-02-01T13:00:00+05:00", "2024-02-01T09:00:00Z", "2024-02-01T08:00:00-04:00"]
    cells = {"time": [*times, "2024-02-01 13:00:00"], "outcome": list("aabb")}
    model = train(table_of(cells), TEXTBOOK)
    postgresql.execute("SET TIME ZONE 'Asia/Tokyo'")
    for dialect, run in {
        Dialect.SQLITE: on_sqlite,
        Dialect.DUCKDB: on_duckdb,
        Dialect.POSTGRESQL: lambda *given: on_postgresql(postgresql, *given),
    }.items():
        _, rows = run(query_of(model, dialect, tmp_path), cells)
        assert [row[-1] for row in rows] == cells["outcome"]


def test_booleans_may_arrive_as_the_floats_of_pandas(tmp_path):
    model = train(table_of({"flag": ["TRUE", "FALSE", ""], "outcome": list("abc")}), TEXTBOOK)
    for run, dialect in ((on_sqlite, Dialect.SQLITE), (on_duckdb, Dialect.DUCKDB)):
        _, rows = run(query_of(model, dialect, tmp_path), {"flag": [1.0, 0.0, None]})
        assert [row[-1] for row in rows] == list("abc")
