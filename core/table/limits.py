"""The largest table that is read, and the refusals past it."""

from core.support.errors import GainwoodError

MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 200_000_000
MOST_BYTES = 2_000_000_000
"""Bounds a text file, and what a workbook or a Parquet file unpacks to."""


def check_size(rows: int, columns: int) -> None:
    for count, most, noun in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise GainwoodError(f"The table has more than {most:,} {noun}, which is the limit.")


def check_bytes(count: int, verb: str = "holds") -> None:
    if count > MOST_BYTES:
        raise GainwoodError(
            f"The file {verb} {count / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB."
        )
