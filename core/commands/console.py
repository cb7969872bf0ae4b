"""What the commands show in a terminal."""

import re
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from core.support.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


def one_line(text: str) -> str:
    """Text from a file, with line breaks and a terminal's escape codes spelled out."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(one_line(notice), file=sys.stderr)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of equal length, as lines with aligned columns."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int) -> str:
        return cell + " " * (width - _width(cell))

    return "\n".join("  ".join(map(padded, row, widths)).rstrip() for row in rows)


def tabulated(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Aligned rows under their headings, without the columns that are empty."""
    shown = [place for place in range(len(headings)) if any(row[place] for row in rows)]
    return aligned([[row[place] for place in shown] for row in (headings, *rows)]) if rows else ""


@contextmanager
def progress_line() -> Iterator[Progress]:
    """Progress on one line of a terminal, once work proves slow. It is wiped afterwards."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield silent
        return
    due, shown = time.monotonic() + _QUIET_SECONDS, 0

    def show(share: float, phrase: str) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            line = one_line(f"{share:4.0%} {phrase}")[: shutil.get_terminal_size().columns - 1]
            due, shown = time.monotonic() + _REFRESH_SECONDS, max(shown, _width(line))
            print(f"\r{line:{shown}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{'':{shown}}\r", end="", file=sys.stderr, flush=True)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else not unicodedata.combining(letter)
        for letter in text
    )
