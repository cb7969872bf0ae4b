"""Weka's ARFF as a grid. Declared kinds win over what the cells look like."""

import re
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice, zip_longest
from typing import NamedTuple

import pyarrow as pa

from core.files.read_options import ReadOptions
from core.files.readers.decoding import as_utf8
from core.files.readers.grid import DECLARED_LABELS, DECLARED_NUMBERS, ColumnStack, Grid
from core.files.readers.java_dates import with_iso_dates
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.table.limits import check_size
from core.table.style import ColumnStyle, Kind

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_WORD = re.compile(rf"""{_QUOTED}|%.*|[^\0- ,'"{{}}%]+|[^\0- ,]""")
"""Weka's words: commas count as spaces, a brace stands alone, and % starts a comment."""
_FIELD = re.compile(rf"[ \t]*({_QUOTED}|[^,]*?)[ \t]*,")
_SPECIAL = re.compile("""['"{}%]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_STYLES = {
    **dict.fromkeys(("numeric", "real", "integer"), DECLARED_NUMBERS),
    **dict.fromkeys(("string", "{"), DECLARED_LABELS),
    "date": ColumnStyle(Kind.DATE),
}
_BATCH_CELLS = 100_000


class _Attribute(NamedTuple):
    name: str
    type: str
    detail: str
    """A category's first label, or a date's format."""


def read_arff(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    data, encoding, notices = as_utf8(data, options.encoding, portion(progress, 0, 0))
    file = TextIOWrapper(BytesIO(data), "utf-8")
    lines = (
        (number, text)
        for number, line in enumerate(file, 1)
        if (text := line.strip(" \t\n\f\x1a")).strip(",") and not text.startswith("%")
    )
    attributes = _read_attributes(lines)
    # A sparse row leaves out zeros, and a category's zero is its first label.
    zeros = [attribute.detail if attribute.type == "{" else "0" for attribute in attributes]
    stack = ColumnStack()
    while batch := list(islice(lines, _BATCH_CELLS // len(attributes))):
        progress(file.buffer.tell() / len(data), "Reading the file")
        stack.add_rows([_read_row(text, number, zeros) for number, text in batch])
    columns = stack.columns() or [pa.array([], pa.string())] * len(attributes)
    for position, (name, type_, pattern) in enumerate(attributes):
        if type_ == "date" and pattern:
            columns[position] = with_iso_dates(name, columns[position], pattern, progress)
    return Grid(
        columns,
        [attribute.name for attribute in attributes],
        [_STYLES[attribute.type] for attribute in attributes],
        likely_target=attributes[-1].name,
        options=ReadOptions(encoding=encoding),
        notices=notices,
    )


def _read_attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, text in lines:
        keyword, *words = _words(text) or [""]
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() in ("@relation", "@input", "@inputs", "@output", "@outputs"):
            continue  # all but the first are KEEL's, whose .dat files are otherwise ARFF
        name, type_, detail = (*words, "", "", "")[:3]
        type_ = type_.lower().partition("[")[0]  # a range may follow
        if keyword.lower() != "@attribute" or type_ not in _STYLES:
            raise GainwoodError(
                f"In the ARFF header, line {number} doesn't declare a numeric, nominal, string or "
                "date attribute."
            )
        attributes.append(_Attribute(_value(name) or name, type_, _value(detail)))
        check_size(0, len(attributes))
    raise GainwoodError("The ARFF file has no @data line.")


def _words(text: str) -> list[str]:
    words = _WORD.findall(text)
    return words[:-1] if words and words[-1].startswith("%") else words


def _value(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"" or word[0] != word[-1]:
        return "" if word == "?" else word
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), word[1:-1])


def _read_row(text: str, line: int, zeros: list[str]) -> list[str]:
    if not _SPECIAL.search(text) and len(words := text.replace(",", " ").split()) == len(zeros):
        return [word if word != "?" else "" for word in words] if "?" in text else words
    words = _words(text)
    if len(words) > 3 and words[-3::2] == ["{", "}"]:
        raise GainwoodError(f"The row on line {line} has a weight, and weights are not supported.")
    if words[:1] == ["{"] and words[-1] == "}":
        return _read_sparse_row(words[1:-1], line, zeros)
    if len(words) != len(zeros) or not {"'", '"', "{", "}"}.isdisjoint(words):
        # Weka stops here, but files typed by hand have unquoted spaces and empty values.
        words = _FIELD.findall(text + ",") if "," in text else words
        words = words[:-1] if words[len(zeros) :] == [""] else words
        if any(word.startswith(("'", '"', "{", "}")) and _value(word) == word for word in words):
            raise GainwoodError(f"A quote or a brace is out of place on line {line}.")
    if len(words) != len(zeros):
        raise GainwoodError(
            f"The row on line {line} has {len(words)} values, but {len(zeros)} attributes are "
            "declared."
        )
    return list(map(_value, words))


def _read_sparse_row(words: list[str], line: int, zeros: list[str]) -> list[str]:
    cells = zeros.copy()
    for index, word in zip_longest(words[::2], words[1::2]):
        if word is None or not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(zeros):
            raise GainwoodError(f"On line {line}, “{index}” is not an attribute with a value.")
        cells[int(index)] = _value(word)
    return cells
