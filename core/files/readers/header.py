"""Which of a grid's first rows name the columns, and where the data starts."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.files.readers.sample import EMPTY, NUMBER, WORD, Sample

_DEEPEST_HEADER = 60
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|in \S+|[%‰°$€£¥-]|°[cf]|:?-{2,}:?"
    r"|[kcdmµμun]?(m|g|l|s|mol)[²³23]?|[km]?(w|wh|hz)"
    r"|[khm]?pa|m?bar|m?v|mmhg|ha|t|h|hrs?|hours|min|minutes|sec|seconds|days|weeks|months|years"
    r"|yrs?|lbs?|oz|ft|in|mph|pp[mb]|[br]pm|k?cal|k?j|db|deg ?[cf]?|usd|eur|gbp|chf|pcs|units?"
    r"|count|percent|[a-zµμ$€£]{1,4}/[a-z]{1,3}[²³23]?",
    re.IGNORECASE,
)
_USUAL_NAME = re.compile(
    r"(?i)class|label|target|name|id|text|type|category|result|outcome|decision|answer|message"
)
_REMARK = re.compile("#.|//|.*:$")


@dataclass(frozen=True)
class Header:
    """Rows are counted among those given to `find_header`."""

    rows: tuple[int, ...]
    """No row, one, or a row of group names and the one below it."""
    body: int
    has_units: bool = False
    """Whether the row before `body` holds units or descriptions."""
    is_doubtful: bool = False
    """Whether the names may as well be a row of labels."""


def find_header(rows: list[list[str]], numbers: np.ndarray, chosen: int | None = None) -> Header:
    """`rows` are the first rows that aren't blank, and `numbers` their places in the grid."""
    head = _Head(rows, numbers)
    top = head.first_table_row() if chosen is None else chosen
    if chosen is None and head.is_data(top):
        above = top - 1
        if head.touches_next(above) and head.names_typed_columns(above) and any(rows[above][1:]):
            return Header((above,), top)
        return Header((), top)

    named: tuple[int, ...] = (top,)
    if chosen is None and head.continues_header(top) and not head.holds_units(top + 1):
        named = (top, top + 1)
    elif head.holds_groups(top - 1):
        named = (top - 1, top)
    body = named[-1] + 1
    has_units = head.holds_units(body)
    is_doubtful = not head.typed.any() and head.recurring(top).any()
    return Header(named, body + has_units, has_units, bool(is_doubtful))


def are_complete(names: list[str]) -> bool:
    return all(names) and len(set(names)) == len(names)


def are_units(cells: list[str]) -> bool:
    """Whether most of the cells that say anything are known units, such as kg or (EUR)."""
    said = [cell for cell in cells if cell not in ("", "-")]
    return sum(bool(_UNIT.fullmatch(cell)) for cell in said) * 2 > len(said)


def combined_names(upper: list[str], lower: list[str]) -> list[str]:
    """A group's name stands over its first column only, and counts for those to its right."""
    group = ""
    names = []
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} {below}".strip() if below and below != group else above or below)
        if not below:
            group = ""
    return names


class _Head(Sample):
    def __init__(self, rows: list[list[str]], numbers: np.ndarray) -> None:
        super().__init__(rows)
        self.numbers = numbers
        # The lower half of the wide rows shows what the data looks like.
        wide = np.flatnonzero(self.widths * 2 > np.percentile(self.widths, 75))
        self.body = wide[len(wide) // 2 :]
        self.width = int(self.widths[self.body].max(initial=0))
        self.column_sorts = self.sorts_of_columns(self.body)
        self.typed = self.column_sorts >= NUMBER
        self.is_wordy = self.sorts[self.body].max(axis=0, initial=EMPTY) == WORD

    def touches_next(self, row: int) -> bool:
        return 0 <= row < len(self.rows) - 1 and self.numbers[row + 1] == self.numbers[row] + 1

    def first_table_row(self) -> int:
        """Titles are narrow. Wider notes give way to a clear header below them."""
        usual = np.median(self.widths[self.body])  # a few rows may spill into spare columns
        wide = np.flatnonzero(self.widths * 2 > usual)
        top = int(wide[0]) if len(wide) else 0
        for row in range(top + 1, min(len(self.rows) - 1, _DEEPEST_HEADER)):
            if self._is_clear_header(row) and self._are_notes(top, row):
                top = row
        return top

    def _is_clear_header(self, row: int) -> bool:
        if self.typed.any():
            if not self.names_typed_columns(row) or self.holds_units(row):
                return False
        elif (self.sorts[row] >= NUMBER).any():
            return False
        cells = [cell for cell in self.rows[row] if cell]
        if not are_complete(cells) or len(cells) < max(self.width - 1, min(self.width, 2), 1):
            return False
        if cells[0].startswith("# ") or cells[0].endswith(":") or self.recurring(row).any():
            return False
        return bool(self.typed.any()) or self._stands_out(row)

    def _are_notes(self, first: int, header: int) -> bool:
        """Whether the rows from `first` up to `header` are unlike the table."""
        rows = range(first, header)
        used = self.filled[header:].any(axis=0)
        apart = not self.touches_next(header - 1)
        if apart and (len(rows) <= 2 or self.widths[first:header].max() <= 2):
            # Two columns of names and values look like a table, but are the shorter block.
            return len(rows) <= 2 or self.width > 2 or len(rows) < len(self.rows) - header
        if self.widths[header - 1] > 2 and self._fits_body(header - 1):
            return False
        return all(
            self.widths[row] < min(self.widths[header], self.width)
            or _REMARK.match(self.rows[row][0])
            or (len(rows) == 1 and (self.filled[row] & ~used).any())
            for row in rows
        )

    def _fits_body(self, row: int) -> bool:
        return bool(self._typed_cells(row).any() and not self._misfits(row).any())

    def _typed_cells(self, row: int) -> np.ndarray:
        return self.typed & (self.sorts[row] == self.column_sorts)

    def _misfits(self, row: int) -> np.ndarray:
        """Words over numbers or dates, and the like."""
        return self.typed & (self.sorts[row] != self.column_sorts) & (self.sorts[row] != EMPTY)

    def names_typed_columns(self, row: int) -> bool:
        if self._heads_with_years(row) and not self.recurring(row).any():
            return True
        return bool(self._misfits(row).any() and not self._typed_cells(row).any())

    def recurring(self, row: int) -> np.ndarray:
        """Which of the row's words stand further down their column, other than in a copy of it."""
        same = self.codes[row + 1 :] == self.codes[row]
        return same[~same.all(axis=1)].any(axis=0) & (self.sorts[row] == WORD)

    def _stands_out(self, row: int) -> bool:
        """Whether the row has a word of its own where nearly every other row repeats one."""
        for column in np.flatnonzero((self.sorts[row] == WORD) & ~self.recurring(row)):
            below = Counter(cells[column] for cells in self.rows[row + 1 :] if cells[column])
            if below and sum(count == 1 for count in below.values()) * 3 <= below.total():
                return True
        return False

    def _heads_with_years(self, row: int) -> bool:
        """2022, 2023, 2024 over values that are no years."""
        cells = self._typed_cells(row) & (self.column_sorts == NUMBER)
        own, below = self.values[row, cells], self.values[row + 1 :, cells]
        are_years = (own >= 1900) & (own <= 2100) & (own % 1 == 0)
        if not cells.any() or not are_years.all() or not len(below):
            return False
        steps = np.diff(own)
        if len(own) >= 3 and steps[0] != 0 and (steps == steps[0]).all():
            return True
        return bool(((below < 1500) | (below > 2500) | (below % 1 != 0)).mean() > 0.9)

    def is_data(self, row: int) -> bool:
        if row == len(self.rows) - 1:
            return False
        words = self.sorts[row] == WORD
        recurring = self.recurring(row)
        if not self.typed.any():
            return bool(recurring.any()) and self._odds_of_data(row) > 1
        misfits, fitting = self._misfits(row) & ~recurring, self._typed_cells(row)
        if misfits.any() or not fitting.any():
            # A first row may hold a stray word, but then the rest of it looks like data.
            like_data = (fitting | recurring).sum()
            return bool(recurring.any() and like_data > 2 * (words & ~recurring).sum())
        if recurring.any():
            return True
        if self._heads_with_years(row) or (self.is_wordy & (self.sorts[row] >= NUMBER)).any():
            return False
        return not self._numbers_its_columns(row)

    def _odds_of_data(self, row: int) -> float:
        """How much likelier a row of words is as data than as names, column by column.

        A name seldom stands again in its own column, and a label seldom stands only once.
        """
        odds = 1.0
        for column, recurs in enumerate(self.recurring(row)):
            below = [cells[column] for cells in self.rows[row + 1 :] if cells[column]]
            word, labels = self.rows[row][column], len(set(below))
            cases = {label[0].isupper() for label in below if label[0].isalpha()}
            if recurs:  # a column of two labels may well be named after one of them
                odds *= 15 if labels <= 2 else 50
            elif _USUAL_NAME.fullmatch(word) or (
                word[:1].isalpha() and cases == {word[0].islower()}
            ):
                odds *= 0.001  # a usual name, or one in another case than all the labels
            elif self.sorts[row, column] == WORD and below:
                odds *= min(labels / (labels + len(below)), 0.3)
        return odds

    def _numbers_its_columns(self, row: int) -> bool:
        """0, 1, 2… as pandas writes, or questions 1, 2, 3… beside a named column."""
        own = self.values[row, self._typed_cells(row)]
        if len(own) < 2 or own[0] not in (0, 1) or (np.diff(own) != 1).any():
            return False
        return self._stands_out(row) or len(own) >= 4 + own[0] * 2

    def holds_units(self, row: int) -> bool:
        if not 0 < row < len(self.rows) or not self.touches_next(row - 1):
            return False
        cells = [cell for cell in self.rows[row] if cell]
        if all(re.fullmatch(":?-{3,}:?|={3,}", cell) for cell in cells):
            return row < len(self.rows) - 1 and self.rows.count(self.rows[row]) == 1
        misfits = self._misfits(row)
        if row == len(self.rows) - 1 or self._typed_cells(row).any():
            return False
        if set(cells) == {"-"}:  # no column has a unit
            return bool(self.typed.any()) and len(cells) > 1
        over_numbers = [self.rows[row][column] for column in np.flatnonzero(self.typed)]
        units = [cell for cell in over_numbers if cell != "-" and _UNIT.fullmatch(cell)]
        others = [
            cell
            for cell, typed in zip(self.rows[row], self.typed, strict=True)
            if cell and not typed and not _UNIT.fullmatch(cell)
        ]
        if self.recurring(row).any():
            return False
        # Unknown units still show by standing under named numbers only, and a survey's questions
        # by standing under every name.
        names, words = ([self.rows[r][c] for c in np.flatnonzero(misfits)] for r in (row - 1, row))
        describes = all(" " in cell for cell in others) and self._stands_out(row)
        if (not others or describes) and len(set(words)) > 1 and are_complete(names):
            return not _REMARK.match(self.rows[row - 1][0])
        return len(units) * 2 >= misfits.sum() and len(units) >= (2 if others else 1)

    def continues_header(self, row: int) -> bool:
        """Whether the next row names the columns that this one only groups."""
        below = row + 1
        if not self.touches_next(row) or below == len(self.rows) - 1:
            return False
        upper, lower = self.rows[row], self.rows[below]
        has_data = self.filled[below + 1 :].any(axis=0)
        gaps = [
            column
            for column, (before, name) in enumerate(pairwise([None, *upper]))
            if (not name or name == before) and lower[column] and has_data[column]
        ]
        if not gaps or self.recurring(below).any():
            return False
        if self.typed.any():
            is_sure = self._misfits(below).sum() > 1 or self._stands_out(below)
            return self.names_typed_columns(below) and (is_sure or self._heads_with_years(below))
        return len(gaps) * 3 >= len(upper) and self._stands_out(below) and len(self.rows) > 6

    def holds_groups(self, row: int) -> bool:
        """Whether the row above the header names groups of columns, where a title would not."""
        if not self.touches_next(row) or self.rows[row][0].endswith(":"):
            return False
        used = np.flatnonzero(self.filled[row + 1 :].any(axis=0))
        names = [self.rows[row + 1][column] for column in used]
        return bool(self.filled[row, used[1:]].any()) and not are_complete(names)
