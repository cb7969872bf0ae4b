"""Rewrites single quotes, full-width commas and ditto marks as standard CSV, line for line."""

import re

from core.files.readers.decoding import blocks_of_lines
from core.support.progress import Progress
from core.support.wording import counted

FULL_WIDTH_COMMA = "，"
SINGLE_QUOTED = r"'((?:\\.|''|'(?=\w)|[^'\r\n])*+)'"
"""Inside, an apostrophe may be escaped, doubled or, as in 'O'Brien', left as it is."""

_SAMPLE_BYTES = 1 << 16
_HAND_TYPED_BYTES = 1 << 20
_DOUBLE_QUOTED = rb'"(?:[^"]++|"")*+"'
_INCHES = re.compile(rb'^[^"]*\d"')


def with_plain_commas(data: bytes) -> bytes:
    """Full-width commas outside quotes become plain ones, with which they are often mixed."""
    pattern = b"(%b)|%b" % (_DOUBLE_QUOTED, FULL_WIDTH_COMMA.encode())
    return re.sub(pattern, lambda match: match[1] or b",", data)


def with_double_quotes(data: bytes, separator: str, progress: Progress) -> bytes:
    """'a','b' becomes "a","b", unless a field near the top opens with some other quote."""
    mark = re.escape(separator)
    start = rf"(?<![^{mark}\r\n]) *+"
    field = re.compile(rf"{start}{SINGLE_QUOTED}(?= *(?:[{mark}\r\n]|\Z))".encode())
    head = data[:_SAMPLE_BYTES]
    if b"'" not in head:
        return data
    rest, count = field.subn(b"q", head if head == data else head.rpartition(b"\n")[0])
    if count < 2 or re.search(rf"""{start}["']""".encode(), rest):
        return data

    def requoted(match: re.Match[bytes]) -> bytes:
        return b'"%b"' % match[1].replace(b"\\'", b"'").replace(b"''", b"'").replace(b'"', b'""')

    return b"".join(field.sub(requoted, block) for block in blocks_of_lines(data, progress))


def with_dittos_filled(data: bytes, separator: str) -> tuple[bytes, list[str]]:
    """A cell that is a lone " takes the value above it. Also gives the notice, if any.

    Such a mark could open a quoted cell instead, so every line that has one must be as wide as
    the line above, and no quoted cell may run over a line's end.
    """
    mark = re.escape(separator.encode())
    lone = rb'(?<![^%b\r\n]) *" *(?![^%b\r\n])' % (mark, mark)
    if len(data) > _HAND_TYPED_BYTES or separator == " " or not re.search(lone, data):
        return data, []
    field = re.compile(rb"%b|(?<![^%b])(?: *%b *|[^%b]*)" % (lone, mark, _DOUBLE_QUOTED, mark))
    lines, filled = data.splitlines(), list[int]()
    for number, line in enumerate(lines):
        if b'"' not in line:
            continue
        cells, above = field.findall(line), field.findall(lines[number - 1] if number else b"")
        dittos = [place for place, cell in enumerate(cells) if cell.strip() == b'"']
        is_open = any(_INCHES.sub(b"", cell).count(b'"') % 2 for cell in cells if cell.strip(b' "'))
        if is_open or ((dittos or filled) and (len(cells) != len(above) or number < 2)):
            warning = f'The lone " on line {number + 1} is read as a quote, not as a ditto mark.'
            return data, [warning] if dittos == [0] and len(cells) > 1 and not is_open else []
        for place in dittos:
            cells[place] = above[place]
        lines[number] = separator.encode().join(cells)
        filled += [number + 1] * len(dittos)
    if not filled:
        return data, []
    marks = counted(len(filled), "ditto mark")
    return b"\n".join(lines), [f'Read {marks} (") as the value above, from line {filled[0]}.']
