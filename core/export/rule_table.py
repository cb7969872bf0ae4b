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
from core.support.progress import Progress, portion
from core.support.wording import shortened
from core.table.column import Column, ColumnStyle
from core.table.text_arrays import Text, as_text
from core.tree.rules import ANY_ROW, Rule

_RULES_PER_BATCH = 2000
_LEAF, _FALLBACK = "leaf", "blank or new value"
_COUNTS = "rows", "focus_rows", "correct_rows"
_SHARES = "coverage", "confidence", "rate", "cumulative_coverage", "cumulative_capture"
_NUMBER_FORMATS = {
    **dict.fromkeys(_SHARES, "0.0%"),
    **dict.fromkeys(("lift", "focus_lift"), "0.00"),
    "spread": "General",
}


def write_csv(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    texts = _texts(model, options, portion(progress, 0, 0.8))
    if notes := " ".join(readable.notes(model.tree)):  # CSV has no other place for them
        count = len(texts["rule"])
        texts["notes"] = as_text([notes, *[""] * count][:count])
    csv_writing.write_texts(texts, path, portion(progress, 0.8, 1))


def write_xlsx(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    """The leaves on one sheet, and the fallbacks on another."""
    from core.files.writers import xlsx_writing  # XlsxWriter is slow to import

    texts, schema = _texts(model, options, portion(progress, 0, 0.7)), model.tree.schema
    is_whole = model.tree.rows.dtype.kind == "i"
    formats = _NUMBER_FORMATS | dict.fromkeys(_COUNTS, "#,##0" if is_whole else "#,##0.00")
    if not schema.is_regression:
        factors = (texts[name].cast(pa.float64()) for name in ("rows", "confidence"))
        texts["correct_rows"] = as_text(pc.round(pc.multiply(*factors), 0 if is_whole else 3))
    numbers = [*formats] + ["rule"] * (not options.merge_siblings)
    numbers += ["prediction"] * schema.is_regression
    texts |= _with_overflow(texts["conditions"], xlsx_writing.MOST_CHARACTERS)

    def sheet_column(name: str, text: Text) -> xlsx_writing.SheetColumn:
        progress(0.75, "Writing")
        if name in numbers:
            column = xlsx_writing.sheet_column(Column.from_cells(name, text.cast(pa.float64())))
        elif name == "prediction":
            style = ColumnStyle(schema.target.kind, ".")
            column = xlsx_writing.sheet_column(Column.from_text(name, text, style))
        else:
            column = xlsx_writing.SheetColumn(name, text)
        look = {"num_format": formats.get(name, "General"), "valign": "top"}
        return column._replace(look=look | {"text_wrap": name == "conditions"})

    sheets = {}
    for title, kind in ("Rules", _LEAF), ("Fallbacks", _FALLBACK):
        kept = pc.equal(texts["kind"], kind)
        if kind == _LEAF or pc.any(kept).as_py():
            sheets[title] = [sheet_column(name, text.filter(kept)) for name, text in texts.items()]
    if notes := readable.notes(model.tree):
        notes = [shortened(note, xlsx_writing.MOST_CHARACTERS) for note in notes]
        sheets["Notes"] = [xlsx_writing.SheetColumn("notes", as_text(notes))]
    xlsx_writing.write_sheets(sheets, path, portion(progress, 0.8, 1), filter_row=True)


def _with_overflow(conditions: Text, width: int) -> dict[str, Text]:
    """Conditions too long for one cell, such as a group of thousands, go on in further columns."""
    if (pc.max(pc.binary_length(conditions)).as_py() or 0) <= width:
        return {}
    starts = range(0, pc.max(pc.utf8_length(conditions)).as_py(), width)
    return {
        f"conditions, part {part}" if start else "conditions": pc.utf8_slice_codeunits(
            conditions, start, start + width
        )
        for part, start in enumerate(starts, 1)
    }


def _texts(model: Model, options: ExportOptions, progress: Progress) -> dict[str, Text]:
    """The focus's columns come last, so that the others are where scripts expect them."""
    usual = [each.field for each in readable.prediction_statistics(model)]
    of_focus = [each.field for each in readable.focus_statistics(model)]

    def figures(rule: Rule, fields: list[str]) -> list[str]:
        values = (getattr(rule, name) for name in fields)
        return [format(value, "d" if isinstance(value, int) else ".6g") for value in values]

    rows = (
        (
            rule.label,
            " AND ".join(conditions) or ANY_ROW,
            exact_outcome(model.tree, rule.node),
            *figures(rule, usual),
            _FALLBACK if rule.is_fallback else _LEAF,
            *figures(rule, of_focus),
        )
        for rule, conditions in readable.worded_rules(model, options, progress, str)
    )
    names = ["rule", "conditions", "prediction", *usual, "kind", *of_focus]
    batches = [[as_text([])] * len(names)]  # a filter may leave no rule
    while batch := list(islice(rows, _RULES_PER_BATCH)):
        batches.append([as_text(cells) for cells in zip(*batch, strict=True)])
    return dict(zip(names, map(pa.chunked_array, zip(*batches, strict=True)), strict=True))
