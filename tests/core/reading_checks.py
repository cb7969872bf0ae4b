"""Ways for the reader's tests to open made-up files and to look at the result."""

import numpy as np

from core.files.reading import ReadOptions, read_table
from core.table.column import Kind, format_value


def read_text(folder, text, name="table.csv", **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(path, ReadOptions(**options))


def seen(column):
    """The cells as training sees them: labels, numbers, ISO dates, and None for blanks."""
    if column.kind is Kind.CATEGORY:
        return [column.labels[code] if code >= 0 else None for code in column.values]
    return [
        None if np.isnan(v) else format_value(Kind.DATE, v) if column.kind is Kind.DATE else v
        for v in column.values.tolist()
    ]


def contents(reading):
    return {column.name: seen(column) for column in reading.table.columns}


def told(reading):
    return " ".join(notice.text for notice in reading.notices)
