"""Rows that sum up the others. The wording alone is never enough: a company may be called Total."""

import numpy as np
import pyarrow.compute as pc

from core.files.readers.grid import Grid
from core.table.column import Column, Kind
from core.table.features import feature_of, read_as
from core.table.text_arrays import bytes_of, cells_between, flags, is_blank, joined

_SUMS = (
    r"(grand |sub-? ?|sous-)?total[seit]?|totaal|sum|summe|summa|suma|somme|soma|(ins)?gesamt\S*"
    r"|zwischensumme|razem|итого|всего|合计|总计|小计|合計|總計|小計|합계"
)
_MEANS = r"all|overall|average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|平均值?"
_STATISTICS = r"median|min(imum)?|max(imum)?|count|sd|st(d\.? ?)?dev|std"
_WHOLE_CELL = r"(?i)^[\s*]*({})[\s.:*]*$"
_SUMMARY = rf"(?i)(^|[ *])({_SUMS})([ :(*]|$)|" + _WHOLE_CELL.format(f"{_MEANS}|{_STATISTICS}")
_LABEL_COLUMNS = 3
_CLOSING_ROWS = 30
_HAND_MADE_ROWS = 50_000
"""Subtotals are looked for in tables up to this size; closing totals in any."""
_ROUNDING, _OUT_OF_DATE = 0.002, 0.2


def find_totals(grid: Grid, rows: np.ndarray) -> np.ndarray:
    if len(rows) < 3 or len(grid.columns) < 2:
        return rows[:0]
    marked = np.flatnonzero(_labelled(grid, rows, _SUMMARY))
    if not len(marked):
        return rows[-1:] if _ends_with_unlabelled_sums(grid, rows) else rows[:0]
    if len(marked) == len(rows):
        return rows[:0]

    evidence = _Evidence(grid, rows, marked)
    says_sum, says_mean, says_other = (
        _labelled(grid, rows, _WHOLE_CELL.format(words))[marked]
        for words in (_SUMS, _MEANS, _STATISTICS)
    )
    closing = marked == np.arange(len(rows) - len(marked), len(rows))
    is_total = evidence.adds_up & ~says_other
    if is_total[~closing].sum() * 2 <= (~closing).sum() and not closing.all():
        # Most rows with such a label add up to nothing, so it is a label like any other.
        is_total &= closing & evidence.exceeds
    if is_total.sum() == 1:  # among the rows, one figure may equal its neighbours' sum by chance
        is_total &= closing | evidence.lacks_labels | (evidence.sums > 1)
    is_total |= closing & says_mean & evidence.averages
    if not grid.options.needed_columns:  # a sum that was typed in before the last rows changed
        is_total |= closing & says_sum & evidence.lacks_labels & evidence.nearly_adds_up
    if is_total[closing].any():  # Min and Max are no names when they stand beside Total or Mean
        is_total |= closing & (evidence.lacks_labels | (np.cumsum(is_total & closing) > 0))
    if says_sum[-1] and closing[-1] and not is_total[-1] and len(marked) == 1:
        grid.notices.append(
            f"The last row ({grid.place(rows[-1])}) is labelled as a total, but its figures are "
            "not the sums of the others, so it is read as data."
        )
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
    """For each row with a label such as Total, how its cells compare with the other rows'."""

    def __init__(self, grid: Grid, rows: np.ndarray, marked: np.ndarray) -> None:
        plain = np.ones(len(rows), bool)
        plain[marked] = False
        numbers, sums, near, means, larger, labels, gaps = np.zeros((7, len(marked)), int)
        label_columns = 0
        for text in grid.columns:
            cells = cells_between(text, rows)
            column, own_cells = Column.from_text("", cells.filter(plain)), cells.take(marked)
            if column.kind is Kind.NUMBER:
                own = read_as(feature_of(column), Column.from_text("", own_cells))
                numbers += ~np.isnan(own)
                larger += own > np.nanmax(column.values)
                with np.errstate(over="ignore", invalid="ignore"):
                    sums += _are_sums(own, column.values, plain)
                    near += np.isclose(own, np.nansum(column.values), rtol=_OUT_OF_DATE, atol=0)
                    means += np.isclose(own, np.nanmean(column.values), rtol=10 * _ROUNDING, atol=0)
            elif column.missing < len(column):
                blank = is_blank(own_cells) | flags(pc.equal(own_cells, "-"))
                label_columns += 1
                labels += ~blank
                gaps += blank & (column.missing * 10 <= len(column))
        self.sums = sums
        self.adds_up = (sums > 0) & ((sums + means) * 2 >= numbers)
        self.is_only_sums = (sums == numbers) & (labels == 0)
        # A row with all the labels of a row of data is not given away by being average.
        self.averages = (means > 0) & (means == numbers) & ((gaps > 0) | (label_columns <= 1))
        self.nearly_adds_up = near * 2 > numbers
        self.exceeds = larger * 2 > numbers
        self.lacks_labels = (gaps > 0) & (labels <= 1)


def _are_sums(own: np.ndarray, values: np.ndarray, plain: np.ndarray) -> np.ndarray:
    """Whether each is the sum of all plain rows, of those just above it, or of those just below."""
    running = np.concatenate([[0], np.nancumsum(values)])
    edges = np.concatenate([[0], np.cumsum(plain)[~plain], [len(values)]])
    groups = np.diff(running[edges])
    if np.median(np.diff(edges)[:-1]) < 2:
        groups[np.diff(edges) < 2] = np.nan  # equal neighbours are no sum
    choices = np.array([groups[:-1], groups[1:], np.full(len(own), running[-1])])
    return np.isclose(own, choices, rtol=_ROUNDING, atol=0).any(axis=0) & (own != 0)
