"""Which character separates the fields of a text file."""

import re
from collections import Counter

from core.files.readers.dialects import FULL_WIDTH_COMMA, SINGLE_QUOTED

_CANDIDATES = ",;\t|"
_SAMPLE_LINES = 200
_QUOTED = re.compile(
    r'(?<![^,;\t|， \r\n])(?:"(?![,;\t|\r\n])(?:[^"]++|"")*+"'
    rf"|{SINGLE_QUOTED}(?![^,;\t| \r\n]))"
)
_NUMBER_WITH_COMMAS = re.compile(r"[^\w,]{0,3}\d[\d.]*(,\d+|(,\d{3})+(\.\d+)?)[^\w,]{0,3}")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)


def find_separator(sample: str, may_be_spaces: bool) -> str:
    """The likeliest separator. For a file of one column, it is one that does not split it."""
    lines = [line for line in re.split("[\r\n]+", _QUOTED.sub("q", sample)) if line.strip()]
    lines = lines[:_SAMPLE_LINES]
    shares = {mark: share for mark in _CANDIDATES if (share := _regularity(lines, mark))}
    # Chinese sentences have full-width commas too, but not the header's number on every line.
    mixed = [line.replace(FULL_WIDTH_COMMA, ",") for line in lines]
    is_tidier = mixed != lines and _regularity(mixed, ",") > max([0.8, *shares.values()])
    if is_tidier and ("," in mixed[0] or mixed[-1].count(",") > 1):
        return FULL_WIDTH_COMMA
    if may_be_spaces and set(shares) <= {"\t"} and _is_spaced(lines):
        return " "
    if not shares:
        return next((mark for mark in _CANDIDATES if all(mark not in line for line in lines)), "\t")
    best = [mark for mark, share in shares.items() if share == max(shares.values())]
    if len(best) == 1:
        return best[0]
    # Commas stand in sentences and numbers, but a tab on every line is no accident.
    if "\t" in best:
        return "\t"
    import clevercsv

    text = "".join(sample.splitlines(keepends=True)[:50])[:20_000]
    dialect = clevercsv.Detector().detect(text, delimiters=best)
    return dialect.delimiter if dialect and dialect.delimiter in best else best[-1]


def _regularity(lines: list[str], mark: str) -> float:
    """The share of lines that hold the mark equally often; 0 if it can't be the separator."""
    marked = [line for line in lines if mark in line]
    if not marked:
        return 0
    if mark not in lines[0]:
        # Under a one-word header, it is part of the cells of a single column.
        if len(marked) < 2 or len(marked) * 3 <= len(lines):
            return 0
        are_numbers = all(_NUMBER_WITH_COMMAS.fullmatch(line.strip()) for line in marked)
        if are_numbers or _is_scattered(lines, mark):
            return 0
    return Counter(line.count(mark) for line in marked).most_common(1)[0][1] / len(lines)


def _is_scattered(lines: list[str], mark: str) -> bool:
    """A table's lines stand together, between its titles and its notes."""
    marked = [number for number, line in enumerate(lines) if mark in line]
    return len(marked) < 0.8 * (marked[-1] - marked[0] + 1)


def _is_spaced(lines: list[str]) -> bool:
    """Lines of equally many words may be phrases, unless they are many or hold numbers."""
    rows = [line.split() for line in lines[1:]]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    even = [row for row in rows if len(row) == width]
    if len(even) < 2 or width < 2:
        return False
    numbers = sum(all(map(_NUMBER.fullmatch, cells)) for cells in zip(*even, strict=True))
    top = lines[0].split()
    is_top_fit = len(top) in (width, width - 1) or all(map(str.isdigit, top))  # or a line of counts
    is_all_even = len(even) == len(rows) and is_top_fit
    if any("\t" in line for line in lines):
        # Tabs may only line up the columns, with two in a row or spaces in their place.
        tabs = {line.strip().count("\t") for line in lines}
        is_mixed = len(tabs) > 1 or (numbers > tabs.pop() + 2 and len(top) == width)
        return is_all_even and is_mixed and numbers * 2 > width
    if numbers > 2:  # no phrases, whatever title or short line comes with them
        return len(even) >= 0.7 * len(rows)
    if not is_all_even or " " not in lines[0].strip():
        return False
    if width == 2 and len({row[0] for row in rows}) == 1:  # suite 1, suite 2
        return False
    ends_in_classes = 1 < len({row[-1] for row in rows}) <= len(rows) / 5
    return numbers > 0 or ends_in_classes or (width >= 3 and len(rows) >= 5)
