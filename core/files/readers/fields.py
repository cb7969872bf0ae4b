"""Splits text into fields without ever failing: a quote that closes nothing is just a quote."""

import re
from collections.abc import Iterator

_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")


def split_fields(text: str, separator: str) -> Iterator[list[str]]:
    """One list of fields for each line. Only a field that is quoted from end to end is unquoted."""
    if '"' not in text:
        yield from (line[1].split(separator) for line in _LINE.finditer(text))
        return
    mark = re.escape(separator)
    field = re.compile(
        rf'(?:"((?:[^"]++|"")*+)"{"" if separator == " " else " *"}|([^{mark}\r\n]*))'
        rf"({mark}|\r\n?|\n|\Z)"
    )
    row: list[str] = []
    for match in field.finditer(text):
        if match.start() == len(text) and not row:
            break
        quoted, bare, end = match.groups()
        row.append(bare if quoted is None else quoted.replace('""', '"'))
        if end != separator:
            yield row
            row = []
