"""Running an export. Each engine takes a model and cells by column, and gives one result a row."""

import runpy
import sqlite3
from contextlib import closing, suppress
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from unittest import mock

import duckdb
import ironcalc
import pandas as pd
import pyarrow as pa

from core.export import workbook
from core.export.formats import Dialect
from tests.exports.export_cases import exported, kind_of_values

_TYPES = {
    str: "TEXT",
    int: "INTEGER",
    float: "DOUBLE PRECISION",
    bool: "BOOLEAN",
    date: "DATE",
    datetime: "TIMESTAMP",
    Decimal: "DECIMAL(12, 2)",
}


def rows_of(cells):
    return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def query_of(model, dialect, folder):
    return exported(model, "sql", folder, dialect=dialect).read_text("utf-8")


def create_table(cells, quote='"', types=_TYPES):
    columns = (
        f"{quote}{name.replace(quote, quote * 2)}{quote} {types[kind_of_values(values)]}"
        for name, values in cells.items()
    )
    return f"CREATE TABLE data ({', '.join(columns)})"


def fetched(cursor):
    return [column[0] for column in cursor.description], list(cursor.fetchall())


def on_sqlite(query, cells):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(create_table(cells))
        rows = (
            [str(cell) if isinstance(cell, date | Decimal) else cell for cell in row]
            for row in zip(*cells.values(), strict=True)
        )
        connection.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(cells))})", rows)
        return fetched(connection.execute(query))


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
        return fetched(connection.execute(query))


def on_postgresql(connection, query, cells):
    connection.execute("DROP TABLE IF EXISTS data")
    connection.execute(create_table(cells))
    with connection.cursor().copy("COPY data FROM STDIN") as copy:
        for row in zip(*cells.values(), strict=True):
            copy.write_row(row)
    return fetched(connection.execute(query))


def on_mysql(connection, query, cells):
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS data")
        cursor.execute(create_table(cells, "`", _TYPES | {datetime: "DATETIME"}))
        insert = f"INSERT INTO data VALUES ({', '.join(['%s'] * len(cells))})"
        cursor.executemany(insert, list(zip(*cells.values(), strict=True)))
        cursor.execute(query)
        return fetched(cursor)


def database(request, dialect):
    """A function of a query and cells, which gives the result's column names and rows."""
    if dialect is Dialect.POSTGRESQL:
        return partial(on_postgresql, request.getfixturevalue("postgresql"))
    if dialect is Dialect.MYSQL:
        return partial(on_mysql, request.getfixturevalue("mysql"))
    return {Dialect.SQLITE: on_sqlite, Dialect.DUCKDB: on_duckdb}[dialect]


def by_sql(run, dialect, model, cells, folder):
    cells = {"id": list(range(len(next(iter(cells.values()))))), **cells}
    names, rows = run(query_of(model, dialect, folder), cells)
    assert [name for name in names if not name.startswith("probability(")] == [*cells, "prediction"]
    return [row[-1] for row in sorted(rows)]


def by_python(model, cells, folder):
    predict = runpy.run_path(str(exported(model, "python", folder)))["predict"]

    def answer(row):
        with suppress(ValueError):
            return predict(row)

    return list(map(answer, rows_of(cells)))


def pmml_results(make_evaluator, model, cells, folder):
    def plain(cell):
        cell = float(cell) if isinstance(cell, Decimal) else cell
        return cell.isoformat() if isinstance(cell, date) else cell

    rows = {name: pd.Series(list(map(plain, texts)), dtype=object) for name, texts in cells.items()}
    evaluator = make_evaluator(exported(model, "pmml", folder))
    results = evaluator.evaluateAll(pd.DataFrame(rows), parallelism=1).astype(object)
    return results.where(results.notna(), None)


def calculated(model, rows, folder, ready_rows, wanted=(1, 2, 3)):
    """Type the rows into the live workbook, and read prediction, confidence and rule, or others."""
    with mock.patch.object(workbook, "_MOST_READY_ROWS", ready_rows):
        book = ironcalc.load_from_xlsx(str(exported(model, "workbook", folder)), "en", "UTC")
    places = {column.name: n for n, column in enumerate(workbook.input_columns(model), 4)}
    results = []
    for start in range(0, len(rows), ready_rows):
        batch = list(enumerate(rows[start : start + ready_rows], 2))
        for number, row in batch:
            for name, value in ({list(places)[-1]: "?"} | row).items():
                _enter(book, number, places[name], value)
        book.evaluate()
        results += [[book.get_cell_value(0, n, place) for place in wanted] for n, _ in batch]
    return results


def _enter(book, row, place, value):
    if isinstance(value, date):
        elapsed = datetime.fromisoformat(value.isoformat()) - datetime(1899, 12, 30)
        value = elapsed.total_seconds() / 86_400
    value = float(value) if isinstance(value, Decimal) else value
    if value is None:
        book.clear_cell_contents(0, row, place)
    else:
        kind = {str: "text", bool: "bool"}.get(type(value), "number")
        getattr(book, f"update_cell_with_{kind}")(0, row, place, value)
