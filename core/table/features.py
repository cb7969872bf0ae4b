"""A column as a tree's Feature, and other cells read as a Feature says."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.cell_types import CellType
from core.table.cells.contents import Contents
from core.table.cells.labels import Labels, Spellings
from core.table.cells.templates import Templates
from core.table.column import Column
from core.table.label_aliases import PLAIN_NUMBER, codes_by_value, truth_aliases
from core.table.text_arrays import (
    as_text,
    bytes_of,
    flags,
    is_plain_digits,
    joined,
    pieces,
    trimmed,
)
from core.table.typed_cells import holds_values
from core.tree.schema import Feature, Notation
from core.tree.values import BLANK, NEW, Kind

PROOF_OF: dict[str | bool, CellType] = {
    ".": CellType.POINT,
    ",": CellType.COMMA,
    True: CellType.DAY_FIRST,
    False: CellType.MONTH_FIRST,
}
"""The type of the cells that can be read only with this decimal mark, or this `day_first`."""

# An edit leaves most columns as they were, and training again need not search their cells.
_notations: WeakKeyDictionary[Contents, Notation] = WeakKeyDictionary()


def feature_of(column: Column) -> Feature:
    if column.contents not in _notations:
        _notations[column.contents] = _notation(column)
    sources = tuple(map(feature_of, column.sources))
    derivation = column.derivation.for_labels(sources[0].labels) if column.derivation else None
    notation = _notations[column.contents]
    return replace(column.feature, notation=notation, derivation=derivation, sources=sources)


def _notation(column: Column) -> Notation:
    contents = column.contents
    if labels := contents.labels:
        codes = labels.code_of_spelling
        shown = labels.shown.take(pa.array(codes, mask=codes == BLANK)).fill_null("")
        others = np.flatnonzero(pc.not_equal(labels.spellings, shown))
        texts = labels.spellings.take(others).to_pylist()
        spellings = tuple(zip(texts, codes[others].tolist(), strict=True))
        return Notation(ignores_case=labels.folded, spellings=spellings)
    if holds_values(column.cells, column.style):
        has_times = column.kind is Kind.DATE and (column.values % 86_400 > 0).any()
        return Notation(patterns=("0000-00-00 00:00:00",) * bool(has_times))
    blanks = pc.unique(column.text.filter(np.isnan(column.values))) if column.missing else []
    notation = Notation(
        is_mixed=bool(contents.tally[PROOF_OF[other_way(column)]]),
        patterns=_patterns(column),
        spellings=tuple((text, BLANK) for text in sorted(map(str, blanks)) if text),
    )
    if column.kind is Kind.DATE:
        return replace(notation, day_first=contents.day_first if column.knows_date_order else None)
    percent: bool | None = any("%" in text or "％" in text for text in notation.patterns)
    if percent and len(rows_by_percent(column, False)):
        percent = None
    return replace(
        notation,
        decimal=contents.decimal,
        knows_decimal=_has_marks(contents),
        percent=percent,
        units=column.units,
    )


def _has_marks(contents: Contents) -> bool:
    return bool(contents.tally[CellType.POINT : CellType.DATE].any())


def _patterns(column: Column) -> tuple[str, ...]:
    is_usual = column.kind is Kind.NUMBER and column.contents.decimal == "."
    patterns: dict[str, None] = {}
    for start, cells in pieces(column.text):
        if not (is_usual and is_plain_digits(cells)):
            cells = cells.filter(~np.isnan(column.values[start : start + len(cells)]))
            texts = pc.utf8_trim(Templates.of(cells).texts, " ")
            for digits, zero in (("[1-9]", "0"), ("[１-９]", "０")):
                texts = pc.replace_substring_regex(texts, digits, zero)
            patterns |= dict.fromkeys(texts.unique().to_pylist())
    return tuple(text for text in patterns if not is_usual or text.lstrip("-").strip("0."))


def other_way(column: Column) -> str | bool:
    """The decimal mark, or the `day_first`, that the column is not read with."""
    if column.kind is Kind.DATE:
        return not column.contents.day_first
    return "," if column.contents.decimal == "." else "."


def rows_by_percent(column: Column, with_sign: bool) -> np.ndarray:
    """The rows of the numbers with a percent sign, or without. 0 is 0%, and so is in neither."""
    signed = np.zeros(len(column), bool)
    if not holds_values(column.cells, column.style):
        for start, cells in pieces(column.text):
            data = bytes_of(cells)[0]
            for sign in "%％":
                if sign.encode()[0] in data:
                    signed[start : start + len(cells)] |= flags(pc.match_substring(cells, sign))
    rows = np.flatnonzero(signed == with_sign)
    return rows[np.abs(column.values[rows]) > 0]


def is_training_column(feature: Feature, column: Column) -> bool:
    same_notation = _notations.get(column.contents) is feature.notation
    return same_notation and len(feature.labels) == column.label_count


def read_as(feature: Feature, column: Column) -> np.ndarray:
    """A column's cells as values of a feature. A label that the feature lacks is NEW."""
    if is_training_column(feature, column):
        return column.values
    if feature.kind is Kind.CATEGORY:
        return _label_codes(feature, column)
    return as_in_training(feature, column).values


def as_in_training(feature: Feature, column: Column) -> Column:
    """The column as a feature's numbers or dates, wherever its own style leaves the choice."""
    notation, style = feature.notation, column.style
    style = replace(
        style,
        kind=feature.kind,
        decimal=style.decimal or (notation.decimal if notation.knows_decimal else None),
        day_first=notation.day_first if style.day_first is None else style.day_first,
        units=notation.units,
    )
    contents = column.contents
    is_alike = (column.kind, column.units) == (feature.kind, notation.units)
    if feature.kind is Kind.NUMBER:
        is_alike &= style.decimal in (None, contents.decimal) or not _has_marks(contents)
    else:
        is_alike &= (
            style.day_first in (None, contents.day_first) or not contents.has_year_last_dates
        )
    if is_alike or (column.kind is feature.kind and holds_values(column.cells, column.style)):
        return column
    return column.with_style(style)


def _label_codes(feature: Feature, column: Column) -> np.ndarray:
    notation, spellings = feature.notation, Spellings.of(column.cells)
    labels = Labels.of(Spellings.of(as_text(feature.labels)), notation.ignores_case)
    codes = labels.codes_of(spellings.texts)
    if len(new := np.flatnonzero(codes == NEW)):
        texts = joined(trimmed(spellings.texts.take(new)))
        marks = {text.strip(): BLANK for text, code in notation.spellings if code == BLANK}
        codes[new] = _looked_up(pc.ascii_lower(texts), marks | truth_aliases(feature))
        are_numbers = pc.match_substring_regex(texts, f"^{PLAIN_NUMBER}$")
        if pc.any(are_numbers).as_py() and (by_value := codes_by_value(feature)):
            numbers = pc.add(pc.if_else(are_numbers, texts, None).cast(pa.float64()), 0.0)
            codes[new] = np.maximum(codes[new], _looked_up(numbers, by_value))
    return spellings.by_cell(codes)


def _looked_up(keys: pa.Array, codes: dict[str, int] | dict[float, int]) -> np.ndarray:
    places = pc.index_in(keys, pa.array(list(codes), keys.type)).fill_null(len(codes))
    return np.array([*codes.values(), NEW])[places.to_numpy()]
