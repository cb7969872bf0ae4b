"""Orange's header: a row of names, a row of types and a row of flags such as `class`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.files.readers.grid import DECLARED_LABELS, DECLARED_NUMBERS, Grid
from core.table.style import ColumnStyle, Role
from core.table.text_arrays import trimmed

_FREE_TEXT = ("s", "string", "text", "basket")
_TYPES = {
    **dict.fromkeys(("c", "continuous", "numeric"), DECLARED_NUMBERS),
    **dict.fromkeys(("d", "discrete", "categorical", *_FREE_TEXT), DECLARED_LABELS),
    **dict.fromkeys(("t", "time", ""), ColumnStyle()),
}
_ROLES = {
    **dict.fromkeys(("c", "class"), Role.TARGET),
    **dict.fromkeys(("m", "meta", "i", "ignore"), Role.IGNORED),
    **dict.fromkeys(("w", "weight"), Role.WEIGHT),
}
_ATTRIBUTE = re.compile(r"(?:\\ |\S)+=(?:\\ |\S)*|-dc \S+")
"""Such as `unit=cm`, among the flags."""
_PREFIXED_NAME = re.compile(r"([cmi]?)([CDST]?)#(.+)")
"""The header in one row: `cD#species` is a discrete class."""
_MISSING = ("?", "~")


def take_orange_header(grid: Grid, is_expected: bool) -> int:
    """Sets the grid's names, styles and roles. Gives the header's height: 0 if there is none.

    Unless one `is_expected`, as in a .tab file, single letters alone may as well be data.
    """
    names, *below = grid.rows(np.arange(min(grid.row_count, 3))) or [[]]
    prefixed = [_PREFIXED_NAME.fullmatch(name) for name in names]
    if len(below) == 2 and _are_types_and_flags(below[0], below[1], is_expected):
        types, flags, height = below[0], list(map(_flags, below[1])), 3
    elif any(match and match[2] and (match[1] or all(prefixed)) for match in prefixed):
        parts = [m.groups() if m else ("", "", n) for m, n in zip(prefixed, names, strict=True)]
        names, height = [name for _, _, name in parts], 1
        types, flags = [type_.lower() for _, type_, _ in parts], [list(f) for f, _, _ in parts]
    else:
        return 0
    for name, type_, words in zip(names, types, flags, strict=True):
        if words or type_ in _FREE_TEXT:
            grid.roles[name] = _ROLES[words[0]] if words else Role.IGNORED
    grid.names = names
    # Any other type is a list of labels.
    grid.styles = [_TYPES.get(type_, DECLARED_LABELS) for type_ in types]
    grid.skipped.append("Orange's types and flags")
    for position, column in enumerate(grid.columns):
        is_missing = pc.is_in(trimmed(column), pa.array(_MISSING))
        grid.columns[position] = pc.if_else(is_missing, "", column)
    return height


def _flags(cell: str) -> list[str]:
    return _ATTRIBUTE.sub("", cell).split()


def _are_types_and_flags(types: list[str], cells: list[str], is_expected: bool) -> bool:
    flags = [flag for cell in cells for flag in _flags(cell)]
    known = [type_ for type_ in types if type_ and type_ in _TYPES]
    if not all(flag in _ROLES for flag in flags):
        return False
    if not all(type_ in _TYPES or " " in type_ for type_ in types):
        return False
    if is_expected and (known or flags):
        return True
    return bool(known) and any(len(word) > 1 for word in (*known, *flags)) and "" in cells
