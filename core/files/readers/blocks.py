"""Other tables below or beside the table: a summary, a legend, a list of codes.

Only a blank row or a blank column can set one apart.
"""

import numpy as np

from core.files.readers.grid import Grid
from core.files.readers.sample import EMPTY, NUMBER, WORD, Sample
from core.table.text_arrays import is_blank

_MOST_BLOCKS = 40
_BLOCK_ROWS = 12
_TABLE_ROWS = 100
_SAMPLE_COLUMNS = 40


def find_other_tables(grid: Grid, rows: np.ndarray, header: list[str]) -> np.ndarray:
    """Those of `rows` that belong to another table, given away by a heading that is no data."""
    starts = np.flatnonzero(np.diff(rows) > 1) + 1
    starts = starts[starts >= 2][-_MOST_BLOCKS:]
    if not len(starts):
        return rows[:0]
    ends = np.append(starts[1:], len(rows))
    parts = [np.arange(min(starts[0], _TABLE_ROWS))]
    parts += map(np.arange, starts, np.minimum(ends, starts + _BLOCK_ROWS))
    places = np.concatenate(parts)
    sample = Sample(Grid(grid.columns[:_SAMPLE_COLUMNS]).rows(rows[places]))

    is_other = np.zeros(len(rows), bool)
    for start, end in zip(starts, ends, strict=True):
        block = np.flatnonzero((places >= start) & (places < end))
        if any(sample.rows[row] == header[:_SAMPLE_COLUMNS] for row in block):
            continue
        known = _KnownRows(sample, np.flatnonzero((places < start) & ~is_other[places]))
        goes_on = is_other[start - 1] and not known.could_continue(block)
        is_other[start:end] = goes_on or known.starts_other_table(block)
    return rows[is_other]


def find_tables_beside(grid: Grid, positions: np.ndarray) -> list[np.ndarray]:
    """The groups of columns that are not the fullest group's table.

    `positions` tells where each column stood before the blank ones were left out. A blank column
    may only be spacing, so a group also has to end on another row, or to repeat the names.
    """
    groups = np.split(np.arange(len(positions)), np.flatnonzero(np.diff(positions) > 1) + 1)
    groups = [group for group in groups if len(group) > 1]
    if len(groups) < 2:
        return []
    widths = [sum(~is_blank(grid.columns[column]) for column in group) for group in groups]
    main = int(np.argmax([np.sum(width) for width in widths]))
    own = np.flatnonzero(widths[main] > 1)

    def is_other(group: np.ndarray, rows: np.ndarray) -> bool:
        if len(rows) < 2 or len(own) < 2 or len(rows) * 2 <= np.ptp(rows):  # scattered cells
            return False
        shorter, longer = sorted((rows, own), key=lambda these: these[-1])
        margin = max(3, len(shorter) // 10)  # totals may stand under some of the columns only
        runs_on = np.isin(shorter[-1] + np.arange(1, margin + 1), longer).all()
        top = np.array(grid.rows(own[:1])[0])
        is_twin = own[0] == rows[0] == 0 and top[group].tolist() == top[groups[main]].tolist()
        return bool(runs_on or (is_twin and len(set(top[group])) > 1))

    return [
        group
        for place, group in enumerate(groups)
        if place != main and is_other(group, np.flatnonzero(widths[place] > 1))
    ]


class _KnownRows:
    """The rows known to be the table's, and how each row of the sample differs from them."""

    def __init__(self, sample: Sample, own: np.ndarray) -> None:
        self._sample = sample
        sorts = sample.sorts_of_columns(own)
        typed = sorts >= NUMBER
        # A column's codes are set apart from the others', so that one search serves them all.
        labels = sample.codes.astype(np.int64) * len(sorts) + np.arange(len(sorts))
        known = np.isin(labels, labels[own]) & (sample.sorts == WORD)
        different = 1 + np.count_nonzero(np.diff(np.sort(labels[own], axis=0), axis=0), axis=0)
        repeating = (sorts == WORD) & (different * 2 <= len(own))
        self._has_types = bool(typed.any())
        self._known = known.sum(axis=1)
        self._fitting = (typed & (sample.sorts == sorts)).sum(axis=1)
        self._words = typed & (sample.sorts == WORD) & ~known
        self._new = (repeating & (sample.sorts != EMPTY) & ~known).sum(axis=1)
        self._repeating = int(repeating.sum())
        self._gaps = (sample.filled[own].all(axis=0) & ~sample.filled).sum(axis=1)
        self._misplaced = ((sorts == WORD) & (sample.sorts >= NUMBER) & repeating).sum(axis=1)

    def could_continue(self, block: np.ndarray) -> bool:
        """Whether most of these rows would pass for the table's."""
        odd = self._words.any(axis=1) | (self._gaps > 0) | (self._misplaced > 0)
        odd |= (self._new == self._repeating) & (self._repeating > 1)
        return bool(odd[block].sum() * 2 < len(block))

    def starts_other_table(self, block: np.ndarray) -> bool:
        """Whether the block opens, below any title, with a row that can't be the table's."""
        wide = block[self._sample.widths[block] > 1]
        if len(wide) < 2:
            return False
        first, rest = wide[0], wide[1:]
        if self._fitting[first] or self._known[first]:
            return False
        # A row may say "absent" for all its numbers, but only a header has different words there.
        words = len(set(self._sample.codes[first, self._words[first]].tolist()))
        is_heading = words > 0 if self._has_types else self._new[first] > 0
        has_other_shape = self._gaps[wide].all() or self._misplaced[rest].all()
        return words > 1 or (
            is_heading
            and (has_other_shape if not self._has_types else not self.could_continue(rest))
        )
