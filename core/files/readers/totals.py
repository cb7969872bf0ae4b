"""Rows that sum up the others. The wording alone is never enough: a company may be called Total."""

import numpy as np
import pyarrow.compute as pc

from core.files.readers.grid import Grid
from core.table.column import Column, Kind
from core.table.text_arrays import bytes_of, cells_between, flags, is_blank, joined

_SUMS = (
    r"(grand |sub-? ?|sous-)?total[seit]?|totaal|sum|summe|summa|suma|somme|soma|(ins)?gesamt\S*"
    r"|zwischensumme|razem|итого|всего|合计|总计|小计|合計|總計|小計|합계"
)
_STATISTICS = (
    r"all|overall|average|avg|mean|median|min(imum)?|max(imum)?|count|sd|st(d\.? ?)?dev|std"
    r"|mittelwert|durchschnitt|moyenne|promedio|平均值?"
)
_BARE_SUM = rf"(?i)^[\s*]*({_SUMS})[\s:*]*$"
_SUMMARY = rf"(?i)(^|[ *])({_SUMS})([ :(*]|$)|^[\s*]*({_STATISTICS})[\s.:*]*$"
_LABEL_COLUMNS = 3
_CLOSING_ROWS = 30
_HAND_MADE_ROWS = 50_000
"""Subtotals are looked for in tables up to this size; closing totals in any."""
_ROUNDING = 0.002


def find_totals(grid: Grid, rows: np.ndarray) -> np.ndarray:
    if len(rows) < 3 or len(grid.columns) < 2:
        return rows[:0]
    marked = np.flatnonzero(_labelled(grid, rows, _SUMMARY))
    if not len(marked):
        return rows[-1:] if _ends_with_unlabelled_sums(grid, rows) else rows[:0]
    if len(marked) == len(rows):
        return rows[:0]

    evidence = _Evidence(grid, rows, marked)
    bare = _labelled(grid, rows, _BARE_SUM)[marked]
    closing = marked == np.arange(len(rows) - len(marked), len(rows))
    # With labels as a row of data has them, only the sums themselves can give a total away.
    looks_like_total = evidence.lacks_labels | evidence.has_one_label_column
    is_total = evidence.adds_up | (bare & looks_like_total & evidence.exceeds)
    if is_total[~closing].sum() * 2 <= (~closing).sum() and not closing.all():
        # Most rows with such a label add up to nothing, so it is a label like any other.
        return rows[marked[closing & is_total & evidence.exceeds & looks_like_total]]
    is_total |= closing & looks_like_total & evidence.averages
    if is_total[closing].any():  # Min and Max are no names when they stand beside Total or Mean
        is_total |= closing & (evidence.lacks_labels | (np.cumsum(is_total & closing) > 0))
    return rows[marked[is_total]]


def _labelled(grid: Grid, rows: np.ndarray, pattern: str) -> np.ndarray:
    searched = rows if len(rows) <= _HAND_MADE_ROWS else rows[-_CLOSING_ROWS:]
    found = np.zeros(len(rows), bool)
    for text in grid.columns[:_LABEL_COLUMNS]:
        cells = joined(cells_between(text, searched))
        if bytes_of(cells)[0].max(initial=0) > ord("9"):
            found[-len(searched) :] |= flags(pc.match_substring_regex(cells, pattern))
    return found


def _ends_with_unlabelled_sums(grid: Grid, rows: np.ndarray) -> bool:
    if len(rows) < 5 or grid.columns[0][rows[-1]].as_py().strip():
        return False
    evidence = _Evidence(grid, rows, np.array([len(rows) - 1]))
    return bool(evidence.adds_up[0] and evidence.is_only_sums[0])


class _Evidence:
    """For each marked row, how its cells compare with those of the unmarked rows."""

    def __init__(self, grid: Grid, rows: np.ndarray, marked: np.ndarray) -> None:
        plain = np.ones(len(rows), bool)
        plain[marked] = False
        numbers, sums, means, larger, labels, gaps = np.zeros((6, len(marked)), int)
        label_columns = 0
        for text in grid.columns:
            cells = cells_between(text, rows)
            column, own_cells = Column.from_text("", cells.filter(plain)), cells.take(marked)
            if column.kind is Kind.NUMBER:
                own = column.read_like(Column.from_text("", own_cells))
                numbers += ~np.isnan(own)
                larger += own > np.nanmax(column.values)
                with np.errstate(over="ignore", invalid="ignore"):
                    sums += _are_sums(own, column.values, plain)
                    means += np.isclose(own, np.nanmean(column.values), rtol=10 * _ROUNDING, atol=0)
            elif column.missing < len(column):
                blank = is_blank(own_cells) | flags(pc.equal(own_cells, "-"))
                label_columns += 1
                labels += ~blank
                gaps += blank & (column.missing * 10 <= len(column))
        self.adds_up = (sums > 0) & ((sums + means) * 2 >= numbers)
        self.is_only_sums = (sums == numbers) & (labels == 0)
        self.averages = (means > 0) & (means == numbers)
        self.exceeds = (larger * 2 > numbers) | (numbers == 0)
        self.lacks_labels = (gaps > 0) & (labels <= 1)
        self.has_one_label_column = (label_columns <= 1) & (numbers > 0)


def _are_sums(own: np.ndarray, values: np.ndarray, plain: np.ndarray) -> np.ndarray:
    """Whether each is the sum of all plain rows, of those just above it, or of those just below."""
    running = np.concatenate([[0], np.nancumsum(values)])
    edges = np.concatenate([[0], np.cumsum(plain)[~plain], [len(values)]])
    groups = np.diff(running[edges])
    if np.median(np.diff(edges)[:-1]) < 2:
        groups[np.diff(edges) < 2] = np.nan  # equal neighbours are no sum
    choices = np.array([groups[:-1], groups[1:], np.full(len(own), running[-1])])
    return np.isclose(own, choices, rtol=_ROUNDING, atol=0).any(axis=0) & (own != 0)
