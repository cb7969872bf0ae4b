"""Numbers that end in a unit, as 12 kg does, or in a letter for their scale, as 125K does."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from core.table.cells.cell_types import FIRST_DATE, FIRST_NUMBER, CellType, Scan
from core.table.cells.scanning import scan_cells
from core.table.style import Units
from core.table.text_arrays import Cells, Text, as_text, flags, joined, trimmed

_UNIT = re.compile(r"(?:[^\W\d_]|°)(?:[^\W\d_]|[°/. ]){0,11}[23]?")
_WITH_UNIT = re.compile(rf".*\d[ \xa0]?(?!(?:st|nd|rd|th)$)({_UNIT.pattern})")
_AMOUNT = re.compile(rf"\W{{0,3}}(\d[\d.,' ]*%?({_UNIT.pattern})?|inf(inity)?|∞)", re.IGNORECASE)
_INFINITY = r"(?i)^[-+]?(inf|infinity|∞)$"
_POWERS = {"k": 3, "m": 6, "b": 9, "万": 4, "亿": 8}
_FIRST_CELLS, _SAMPLE_WORDS = 32, 1000


def start_like_numbers(cells: Cells) -> bool:
    """A look at the first cells, which spares columns of labels the search for a unit."""
    first = [cell.strip() for cell in as_text(cells.slice(0, _FIRST_CELLS)).to_pylist()]
    filled = {cell for cell in first if len(cell) > 1 or cell.isalnum()}
    return 2 * sum(bool(_AMOUNT.fullmatch(cell)) for cell in filled) >= len(filled)


def find_units(text: Text, scan: Scan) -> Units:
    """The commonest unit in each of its spellings, or the letters for thousands and millions.

    >>> cells = as_text(["1 year", "3 years", "12 years", "9 days"])
    >>> find_units(cells, scan_cells(cells))
    (('year', 0), ('years', 0))
    """
    rows = np.flatnonzero(scan.types == int(CellType.WORD))[:_SAMPLE_WORDS]
    matches = map(_WITH_UNIT.fullmatch, trimmed(joined(text.take(rows))).to_pylist())
    counts = Counter(match[1] for match in matches if match)
    if not counts:
        return ()
    commonest = counts.most_common(1)[0][0]
    scales = {unit for unit in counts if unit.lower() in _POWERS}
    if commonest in scales and not scales <= {"m", "b", "B"}:  # alone, those are metres and bytes
        return tuple((unit, _POWERS[unit.lower()]) for unit in sorted(scales))
    units = tuple((unit, 0) for unit in sorted(counts) if _stem(unit) == _stem(commonest))
    return units if _suit_plain_numbers(text, scan, units) else ()


def with_units_read(text: Text, scan: Scan, units: Units) -> Scan:
    """A scan in which the words that are a number and one of these units have become numbers."""
    rows = np.flatnonzero(scan.types == int(CellType.WORD))
    words = trimmed(joined(text.take(rows)))
    for unit, power in units:
        # Scaling in the text keeps 1.1K at 1100, which multiplying would not.
        exponent = f"e{power}" if power else ""
        words = pc.replace_substring_regex(words, rf"(\d)[ \xa0]?\Q{unit}\E$", rf"\1{exponent}")
    part = scan_cells(words)
    read = _are_numbers(part)
    result = Scan(scan.types.copy(), scan.values.copy())
    result.put(rows[read], Scan(part.types[read], part.values[read]))
    return result


def are_infinite(text: Text, scan: Scan) -> np.ndarray:
    """Which cells say Inf. They can't be read, but they are no sign of a category either."""
    found = scan.types == int(CellType.WORD)
    found[found] = flags(pc.match_substring_regex(trimmed(joined(text.filter(found))), _INFINITY))
    return found


def _stem(unit: str) -> str:
    return unit.lower().rstrip(".").removesuffix("s" if len(unit) > 2 else "")


def _are_numbers(scan: Scan) -> np.ndarray:
    return (scan.types >= FIRST_NUMBER) & (scan.types < FIRST_DATE)


def _suit_plain_numbers(text: Text, scan: Scan, units: Units) -> bool:
    """Among plain minutes, "150 min" is one of them, but "2 h" and a lone "12o" are not."""
    plain = _are_numbers(scan)
    if plain.sum() <= np.count_nonzero(scan.types == int(CellType.WORD)):
        return True
    read = with_units_read(text, scan, units)
    values = read.values[_are_numbers(read) & ~plain]
    lowest, highest = scan.values[plain].min(), scan.values[plain].max()
    return len(values) > 1 and lowest <= np.median(values) <= highest
