"""Reading a large CSV file, and reading and saving a workbook, beside pandas; editing one cell."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.files.reading import read_table
from core.files.writing import write_table
from core.table.column import Column
from tests.benchmarks.measure import peak_megabytes, report, seconds, synthetic_frame

_READ = "from core.files.reading import read_table; read_table(path)"


def compare(title, path, peer, target):
    ours, theirs = seconds(partial(read_table, path), 3), seconds(partial(peer, path), 3)
    return [title, ours, theirs, ours / theirs, target]


def formatted(frame):
    """The numbers as amounts such as $1,234.50, and the first of them as day-first times."""
    numbers = frame.select_dtypes("float").fillna(0) * 10_000
    columns = {name: numbers[name].map("${:,.2f}".format) for name in numbers}
    times = pd.to_datetime(numbers.iloc[:, 0] * 10_000, unit="s").dt.strftime("%d/%m/%Y %H:%M")
    return frame.assign(**columns | {numbers.columns[0]: times})


def run(quick: bool) -> None:
    rows = 100_000 if quick else 1_000_000
    frame = synthetic_frame(rows, "mixed")
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "table.csv"), Path(folder, "table.xlsx")
        frame.to_csv(text, index=False)
        frame.iloc[: rows // 10, 1:].to_excel(book, index=False, engine="xlsxwriter")
        styled = Path(folder, "formatted.csv")
        formatted(frame).to_csv(styled, index=False)
        read_excel = partial(pd.read_excel, engine="calamine")
        report(
            "Reading and typing",
            ["File", "Gainwood (s)", "pandas (s)", "Ratio", "Target"],
            [
                compare(f"CSV, {rows:,} × 21", text, pd.read_csv, "at most 4"),
                compare("The same, as amounts and times", styled, pd.read_csv, "at most 4"),
                compare(f"xlsx, {rows // 10:,} × 20", book, read_excel, "under 1"),
            ],
        )
        if sys.platform == "linux":
            size, peak = text.stat().st_size / 1e6, peak_megabytes(_READ, text)
            report(
                "Peak memory of a process that reads the CSV",
                ["File (MB)", "Peak (MB)", "Ratio", "Target at a million rows"],
                [[round(size), peak, peak / size, "under 8"]],
            )
        table = read_table(text).table
        sheet, out = read_table(book).table, Path(folder, "out.xlsx")
        ours = seconds(partial(write_table, sheet, out))
        theirs = seconds(partial(read_excel(book).to_excel, out, index=False, engine="xlsxwriter"))
        report(
            "Saving a workbook",
            ["Table", "Gainwood (s)", "pandas (s)", "Ratio"],
            [[f"{rows // 10:,} × 20", ours, theirs, ours / theirs]],
        )

    ids = Column.from_text("ids", [f"Order {row}" for row in range(rows)])
    edits = [(table.columns[0], "1.5"), (table.columns[1], "new"), (ids, "Order X"), (ids, "")]
    report(
        f"Typing a column again after an edit of one cell of {rows:,}",
        ["Column", "New text", "Time (ms)"],
        [
            [
                f"{column.label_count:,} labels" if column.label_count else "numbers",
                repr(cell),
                1000 * seconds(partial(column.with_cells, np.array([rows // 2]), [cell]), 3),
            ]
            for column, cell in edits
        ],
    )
