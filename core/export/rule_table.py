"""The rules and their statistics as a table, written like any other."""

from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from core.export import readable
from core.export.options import ExportOptions
from core.files.writers import csv_writing
from core.model.model import Model
from core.model.prediction import exact_outcome
from core.support.progress import Progress, paced, portion
from core.table.column import Column, ColumnStyle
from core.table.text_arrays import Text, as_text
from core.tree.rules import ANY_ROW

_RULES_PER_BATCH = 2000


def write_csv(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    texts = _texts(model, options, portion(progress, 0, 0.8))
    csv_writing.write_texts(texts, path, portion(progress, 0.8, 1))


def write_xlsx(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    from core.files.writers import xlsx_writing  # XlsxWriter is slow to import

    texts = _texts(model, options, portion(progress, 0, 0.7))
    numbers = _statistics(model) + ["rule"] * (not options.merge_siblings)
    numbers += ["prediction"] * model.tree.schema.is_regression
    texts |= _with_overflow(texts["conditions"], xlsx_writing.MOST_CHARACTERS)

    def sheet_column(name: str, text: Text) -> xlsx_writing.SheetColumn:
        if name in numbers:
            return xlsx_writing.sheet_column(Column.from_cells(name, text.cast(pa.float64())))
        if name == "prediction":
            style = ColumnStyle(model.tree.schema.target.kind, ".")
            return xlsx_writing.sheet_column(Column.from_text(name, text, style))
        return xlsx_writing.SheetColumn(name, text)

    named = paced(texts.items(), len(texts), portion(progress, 0.7, 0.8), "Writing")
    columns = [sheet_column(name, text) for name, text in named]
    xlsx_writing.write_sheet("Rules", columns, path, portion(progress, 0.8, 1))


def _with_overflow(conditions: Text, width: int) -> dict[str, Text]:
    """Conditions too long for one cell, such as a group of thousands, go on in further columns."""
    if pc.max(pc.binary_length(conditions)).as_py() <= width:
        return {}
    starts = range(0, pc.max(pc.utf8_length(conditions)).as_py(), width)
    return {
        f"conditions, part {part}" if start else "conditions": pc.utf8_slice_codeunits(
            conditions, start, start + width
        )
        for part, start in enumerate(starts, 1)
    }


def _statistics(model: Model) -> list[str]:
    return [name.lower() for name, _ in readable.glossary(model)]


def _texts(model: Model, options: ExportOptions, progress: Progress) -> dict[str, Text]:
    statistics = _statistics(model)
    rows = (
        (
            rule.label,
            " AND ".join(conditions) or ANY_ROW,
            exact_outcome(model.tree, rule.node),
            str(rule.rows),
            *(f"{getattr(rule, name):.6g}" for name in statistics[1:]),
            "blank or new value" if rule.is_fallback else "leaf",
        )
        for rule, conditions in readable.worded_rules(model, options, progress, str)
    )
    batches = []
    while batch := list(islice(rows, _RULES_PER_BATCH)):
        batches.append([as_text(cells) for cells in zip(*batch, strict=True)])
    names = ["rule", "conditions", "prediction", *statistics, "kind"]
    return dict(zip(names, map(pa.chunked_array, zip(*batches, strict=True)), strict=True))
