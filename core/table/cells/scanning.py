"""Finds the type and value of every cell of a column, by the quickest path that fits."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.cell_types import CellType, Scan
from core.table.cells.dates import scan_dates, scan_iso_dates
from core.table.cells.numbers import scan_numbers, scan_plain_numbers
from core.table.cells.templates import Templates, are_digits
from core.table.text_arrays import PIECE_ROWS, Text, bytes_of, flags, joined, trimmed

_MISSING_MARKS = (
    "na|n/a|n.a.|n.a|n/d|n.d.|nan|-nan|nat|null|(null)|none|nil|missing|(blank)|<na>|\\n|k.a.|"
    "?|??|-|--|---|–|—|.|..|...|…|#n/a|#na|#div/0!|#value!|#ref!|#name?|#num!|#null!|#spill!|"
    "#calc!|#error!|#nv|#wert!|#zahl!|#bezug!|#valeur!|#n/d|#¡valor!|#¡div/0!"
)
_TRIAL_CELLS = 32


def scan_cells(text: Text) -> Scan:
    scan = Scan(np.empty(len(text), np.uint8), np.empty(len(text)))
    for start in range(0, len(text), PIECE_ROWS):  # whole pieces: each compiles the patterns anew
        piece = joined(text.slice(start, PIECE_ROWS))
        scan.put(slice(start, start + len(piece)), _scan_piece(piece))
    return scan


def _scan_piece(text: pa.Array) -> Scan:
    if scan := _scan_quickly(text):
        return scan
    # Spaces and a sprinkling of NA must not cost a large column its quick path.
    text = trimmed(text)
    data, offsets = bytes_of(text)
    if len(text) > _TRIAL_CELLS and len(data):
        ends_in_digit = are_digits(data.take(offsets[1:] - 1, mode="clip"))
        if ends_in_digit.any() and (part := _scan_quickly(text.filter(ends_in_digit))):
            scan = Scan.of_words(len(text))
            scan.put(ends_in_digit, part)
            scan.put(~ends_in_digit, _scan_thoroughly(text.filter(~ends_in_digit)))
            return scan
    return _scan_thoroughly(text)


def _scan_quickly(text: pa.Array) -> Scan | None:
    if len(text) <= _TRIAL_CELLS and not are_digits(bytes_of(text)[0]).any():  # a few labels
        return None
    for quick in (scan_plain_numbers, scan_iso_dates):
        # A failing cast is slow, so a few cells go first.
        promising = len(text) <= _TRIAL_CELLS or quick(text.slice(0, _TRIAL_CELLS))
        if promising and (scan := quick(text)):
            return scan
    return None


def _scan_thoroughly(text: pa.Array) -> Scan:
    text = _with_narrow_digits(text)
    templates = Templates.of(text)
    lower = pc.utf8_lower(templates.texts)
    data, offsets = bytes_of(templates.texts)
    may_hold_numbers = len(templates.digits) or ord("-") in data
    scan = scan_numbers(text, templates) if may_hold_numbers else Scan.of_words(len(text))
    marks = flags(pc.is_in(lower, pa.array(_MISSING_MARKS.split("|"), pa.string())))
    scan.types[marks.take(templates.of_cell)] = CellType.MISSING_MARK
    scan.types[(np.diff(offsets) == 0).take(templates.of_cell)] = CellType.BLANK
    words = np.flatnonzero(scan.types == int(CellType.WORD))
    if len(templates.digits) and len(words):
        scan.put(*scan_dates(replace(templates, texts=lower), words))
    return scan


def _with_narrow_digits(text: pa.Array) -> pa.Array:
    """East Asian keyboards type １２．５."""
    if 0xEF not in bytes_of(text)[0]:
        return text
    wide = pc.match_substring_regex(text, "[０-９]")
    return pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text)
