"""Weka's ARFF as a grid. Declared kinds win over what the cells look like."""

import re
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice

import arff
import pyarrow as pa
import pyarrow.compute as pc

from core.files.arrow_columns import text_of
from core.files.read_options import ReadOptions
from core.files.readers.decoding import as_utf8
from core.files.readers.grid import ColumnStack, Grid
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.table.limits import check_size
from core.table.style import ColumnStyle, Kind
from core.table.text_arrays import Text

_ATTRIBUTE = re.compile(
    r"""@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)\s*(.*)""", re.IGNORECASE
)
_STYLES = {
    **dict.fromkeys(("numeric", "real", "integer"), ColumnStyle(Kind.NUMBER, decimal=".")),
    **dict.fromkeys(("string", "{"), ColumnStyle(Kind.CATEGORY)),
    "date": ColumnStyle(Kind.DATE),
}
_JAVA_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "'": ""},
}
_BATCH_CELLS = 100_000


def read_arff(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    data, encoding, notices = as_utf8(data, options.encoding, portion(progress, 0, 0))
    lines = TextIOWrapper(BytesIO(data), "utf-8")
    numbered = (
        (number, text)
        for number, line in enumerate(lines, 1)
        if (text := line.strip()) and not text.startswith("%")
    )
    names, types = _read_attributes(numbered)
    # A sparse row leaves out zeros, and a category's zero is its first value.
    zeros = [
        _values(kind[1:].rpartition("}")[0], 0)[0] if kind[0] == "{" else "0" for kind in types
    ]
    stack = ColumnStack()
    while batch := list(islice(numbered, _BATCH_CELLS // len(names))):
        progress(lines.buffer.tell() / len(data), "Reading the file")
        stack.add_rows([_read_row(text, number, zeros) for number, text in batch])
    columns = stack.columns() or [pa.array([], pa.string())] * len(names)
    return Grid(
        [_with_iso_dates(column, kind) for column, kind in zip(columns, types, strict=True)],
        names,
        [_STYLES[_keyword(kind)] for kind in types],
        options=ReadOptions(encoding=encoding),
        notices=notices,
    )


def _read_attributes(lines: Iterator[tuple[int, str]]) -> tuple[list[str], list[str]]:
    """Names and declared types. The library's own reader of these refuses dates."""
    names: list[str] = []
    types: list[str] = []
    for number, text in lines:
        if text.lower().startswith("@data") and names:
            return names, types
        if text.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.match(text)
        if not match or _keyword(match[2]) not in _STYLES:
            raise GainwoodError(
                f"In the ARFF header, line {number} doesn't declare a numeric, nominal, string or "
                "date attribute."
            )
        name, kind = match.groups()
        if kind[0] == "{":
            _values(kind[1:].rpartition("}")[0], number)
        names.append(_values(name, number)[0] if name[0] in "'\"" else name)
        types.append(kind)
        check_size(0, len(names))
    raise GainwoodError("The ARFF file has no @data line.")


def _keyword(declared: str) -> str:
    return "{" if declared.startswith("{") else re.split(r"\W", declared.lower())[0]


def _split(text: str, line: int) -> list[str | None] | dict[int, str | None]:
    try:
        return arff._parse_values(text) or [None]
    except (arff.ArffException, ValueError, NameError, TypeError) as error:
        if not re.search("['\"{]", text):  # Weka itself takes tabs, and spaces within values
            cells = (cell.strip() for cell in re.split("[,\t]", text))
            return [None if cell == "?" else cell for cell in cells]
        raise GainwoodError(f"A quote or a brace is out of place on line {line}.") from error


def _values(text: str, line: int) -> list[str]:
    values = _split(text.strip(), line)
    return [""] if isinstance(values, dict) else [value or "" for value in values]


def _read_row(text: str, line: int, zeros: list[str]) -> list[str]:
    if text.endswith("}") and re.search(r",\s*\{[\d.]+\}$", text):
        raise GainwoodError(f"The row on line {line} has a weight, and weights are not supported.")
    values = _split(text, line)
    if isinstance(values, dict):
        count = max(len(zeros), max(values, default=0) + 1)
        cells = [values.get(position, zero) for position, zero in enumerate(zeros)]
    else:
        cells = values[:-1] if len(values) == len(zeros) + 1 and text.endswith(",") else values
        count = len(cells)
    if count != len(zeros):
        raise GainwoodError(
            f"The row on line {line} has {count} values, but {len(zeros)} attributes are declared."
        )
    return [cell or "" for cell in cells]


def _with_iso_dates(column: Text, declared: str) -> Text:
    """Cells in a declared format, such as yyyyMMdd, in a spelling that needs no declaration."""
    java = declared[4:].strip().strip("\"'")
    if _keyword(declared) != "date" or not java or java.startswith("yyyy-MM-dd"):
        return column
    pattern = re.sub("|".join(_JAVA_DATE_FIELDS), lambda field: _JAVA_DATE_FIELDS[field[0]], java)
    moments = pc.strptime(column, pattern, "s", error_is_null=True)
    return pc.if_else(pc.is_null(moments), column, text_of(moments))
