"""Keeping text in a CSV file from being run as a formula by a spreadsheet.

Such a cell is written behind an apostrophe, and reading takes that apostrophe off again. A cell
that already has apostrophes there gets one more, so that every text comes back as it was.
"""

import pyarrow as pa
import pyarrow.compute as pc

from core.table.text_arrays import content_of, holds_any, is_plain_digits

# A bare "-" or "+" is a common label, and harmless. The class of all letters is slow to compile.
_FORMULA = r"(?s)^'*\s*(=.|[-+@].*[^[:punct:][:space:]])"
_SIGNED_NUMBER = r"^'*\s*[-+][\p{Sc}\pZ]*\.?\d[\d.,'’\pZ]*([eE][-+]?\d+)?[%\p{Sc}\s]*$"


def guard(text: pa.Array) -> pa.Array:
    """The cells as a CSV file holds them."""
    if is_plain_digits(text) or not holds_any(content_of(text), "=+-@"):
        return text
    risky = _would_run(text)
    if not pc.any(risky).as_py():
        return text
    return pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def unguard(text: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """The inverse of `guard`."""
    marked = pc.starts_with(text, "'")
    if not pc.any(marked).as_py():
        return text
    return pc.if_else(pc.and_(marked, _would_run(text)), pc.utf8_slice_codeunits(text, 1), text)


def _would_run(text: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    formula = pc.match_substring_regex(text, _FORMULA)
    if not pc.any(formula).as_py():
        return formula
    return pc.and_not(formula, pc.match_substring_regex(text, _SIGNED_NUMBER))
