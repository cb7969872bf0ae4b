"""A column as a tree's Feature, and other cells read as a Feature says."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.contents import Contents
from core.table.cells.labels import Labels, Spellings
from core.table.cells.templates import Templates
from core.table.column import Column
from core.table.text_arrays import as_text, is_plain_digits, pieces, trimmed
from core.tree.schema import Feature, Notation
from core.tree.values import BLANK, Kind

# An edit leaves most columns as they were, and training again need not search their cells.
_notations: WeakKeyDictionary[Contents, Notation] = WeakKeyDictionary()


def feature_of(column: Column) -> Feature:
    if column.contents not in _notations:
        _notations[column.contents] = _notation(column)
    return Feature(column.name, column.kind, column.labels, _notations[column.contents])


def _notation(column: Column) -> Notation:
    contents = column.contents
    if labels := contents.labels:
        codes = labels.code_of_spelling
        shown = labels.shown.take(pa.array(codes, mask=codes == BLANK)).fill_null("")
        others = np.flatnonzero(pc.not_equal(labels.spellings, shown))
        texts = labels.spellings.take(others).to_pylist()
        spellings = tuple(zip(texts, codes[others].tolist(), strict=True))
        return Notation(ignores_case=labels.folded, spellings=spellings)
    if column.is_typed:
        has_times = column.kind is Kind.DATE and (column.values % 86_400 > 0).any()
        return Notation(patterns=("0000-00-00 00:00:00",) * bool(has_times))
    blanks = pc.unique(column.text.filter(np.isnan(column.values))) if column.missing else []
    return Notation(
        contents.decimal,
        contents.day_first if column.knows_date_order else None,
        patterns=_patterns(column),
        spellings=tuple((text, BLANK) for text in sorted(map(str, blanks)) if text),
    )


def _patterns(column: Column) -> tuple[str, ...]:
    is_usual = column.kind is Kind.NUMBER and column.contents.decimal == "."
    patterns: dict[str, None] = {}
    for start, cells in pieces(column.text):
        if not (is_usual and is_plain_digits(cells)):
            cells = cells.filter(~np.isnan(column.values[start : start + len(cells)]))
            texts = pc.replace_substring_regex(trimmed(Templates.of(cells).texts), "[1-9]", "0")
            patterns |= dict.fromkeys(texts.to_pylist())
    return tuple(text for text in patterns if not is_usual or text.strip("0.-"))


def read_as(feature: Feature, column: Column) -> np.ndarray:
    """A column's cells as values of a feature. A label that the feature lacks is NEW."""
    notation, contents = feature.notation, column.contents
    if _notations.get(contents) is notation and len(feature.labels) == column.label_count:
        return column.values  # the training column itself
    if feature.kind is Kind.CATEGORY:
        labels = Labels.of(Spellings.of(as_text(feature.labels)), notation.ignores_case)
        return labels.codes_of(column.cells)
    is_open = contents.has_two_decimal_readings or contents.has_two_date_readings
    if column.kind is feature.kind and not is_open:
        return column.values
    day_first = contents.day_first if notation.day_first is None else notation.day_first
    style = replace(
        column.style, kind=feature.kind, likely_decimal=notation.decimal, likely_day_first=day_first
    )
    return column.with_style(style).values
