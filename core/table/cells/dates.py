"""Dates as people write them: 2024-02-01, 1/2/24 9:30 PM, 1 Feb 2024, 2024年2月1日."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.cell_types import CellType, Scan
from core.table.cells.templates import Templates, digit_counts
from core.table.text_arrays import bytes_of, matching
from core.tree.values import EPOCH

FIRST_SHORT_YEAR = 1950
"""A two-digit year is in the hundred years from this one."""

# English, German, French, Spanish, Italian, Portuguese and Dutch; any start of three letters.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_PART = r"\d{1,4}|[a-zà-ü]{3,10}"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?P<a>{_PART})(?:st|nd|rd|th|er)?(?P<gap>[-/. ]|[.,] | de | of |[年년] ?)"
    rf"(?P<b>{_PART})(?:st|nd|rd|th)?"
    r"(?:(?P<gap2>[-/. ]|\.?, |\. | de |[月월] ?)(?P<c>\d{1,4})[日일.]?|月)?"
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:\.\d{1,9})?))?"
    "[ \xa0\u202f]?"
    r"(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_EARLIEST, _LATEST = ((day - EPOCH).total_seconds() for day in (datetime.min, datetime.max))


def scan_iso_dates(text: pa.Array) -> Scan | None:
    """The quick path, for cells that are all empty or ISO dates and times."""
    empty = np.diff(bytes_of(text)[1]) == 0
    cells = pc.if_else(empty, None, text)
    try:
        moments = cells.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    microseconds = moments.cast(pa.int64()).fill_null(0).to_numpy()
    values = microseconds // 10**6 + microseconds % 10**6 / 1e6
    if not ((values >= _EARLIEST) & (values < _LATEST)).all():
        return None
    values[empty] = np.nan
    return Scan(np.where(empty, CellType.BLANK, CellType.DATE).astype(np.uint8), values)


def scan_dates(templates: Templates, rows: np.ndarray) -> tuple[np.ndarray, Scan]:
    """Those of these cells that may be dates, and their scan. The templates are in lower case."""
    texts = templates.texts
    found = np.flatnonzero(np.diff(bytes_of(texts)[1]) >= len("1/2/24"))
    found = found[matching(texts.take(found), _DATE)]
    place = np.full(len(texts), -1)
    place[found] = np.arange(len(found))
    which = place.take(templates.of_cell.take(rows))
    rows, which = rows[which >= 0], which[which >= 0]
    if not len(rows):
        return rows, Scan.of_words(0)
    parts = _Parts(templates, rows, pc.extract_regex(texts.take(found), _DATE), which)
    types, days = _read_days(parts)
    values = days * 86_400 + _read_times(parts)
    unreadable = ~((values >= _EARLIEST) & (values < _LATEST))
    types[unreadable], values[unreadable] = CellType.WORD, np.nan
    return rows, Scan(types, values)


class _Parts:
    """What the pattern's groups hold in each cell, given what they hold in its template."""

    def __init__(
        self, templates: Templates, rows: np.ndarray, matches: pa.Array, which: np.ndarray
    ) -> None:
        self._templates, self._rows, self._which = templates, rows, which
        self._texts = dict(
            zip((field.name for field in matches.type), matches.flatten(), strict=True)
        )
        self._counts = {name: digit_counts(text) for name, text in self._texts.items()}
        # Every digit is in a group, so a group's digits follow those of the groups before it.
        ends = accumulate(self._counts.values())
        self._ends = dict(zip(self._counts, ends, strict=True))

    def number(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The group's digits as a whole number, and how many they are."""
        counts = self._counts[name].take(self._which)
        skipped = self._ends[name].take(self._which) - counts
        return self._templates.read(self._rows, skipped, counts), counts

    def each(self, function: Callable[..., object], *names: str) -> np.ndarray:
        """A function of some groups' texts, whatever their digits."""
        texts = (self._texts[name].to_pylist() for name in names)
        return np.array(list(map(function, *texts))).take(self._which)


def _read_days(parts: _Parts) -> tuple[np.ndarray, np.ndarray]:
    """Types, and days since 1970 (NaN for a date that doesn't exist)."""
    (a, a_digits), (b, b_digits), (c, c_digits) = map(parts.number, "abc")
    a += parts.each(lambda name: _MONTHS.get(name, 0), "a")
    b += parts.each(lambda name: _MONTHS.get(name, 0), "b")
    a_named, b_named, two_parts = a_digits == 0, b_digits == 0, c_digits == 0
    short = ~two_parts & (c_digits == 2)
    year = np.where(short, FIRST_SHORT_YEAR + (c - FIRST_SHORT_YEAR) % 100, c)
    year_last = (a_digits <= 2) & (b_digits <= 2) & (short | (c_digits == 4))
    same_gaps = parts.each(str.__eq__, "gap", "gap2")
    spaced, slashed = (parts.each(gap.__eq__, "gap") for gap in " /")
    dashed = parts.each(lambda gap: gap in ("-", "年"), "gap")
    # 1.2.10 and 3-4-12 are versions and codes more often than dates.
    numeric = same_gaps & ~spaced & (~short | slashed | ((a_digits == 2) & (b_digits == 2)))
    numeric &= year_last & ~a_named & ~b_named

    year_first = (a_digits == 4) & (b_digits <= 2) & (c_digits <= 2)
    year_first &= np.where(two_parts, b_named | (dashed & (b_digits == 2)), b_named | ~spaced)
    year_first &= ~two_parts | ((a >= 1900) & (a < 2100))
    month_leads = year_last & a_named & ~b_named
    month_only = two_parts & a_named & (b_digits == 4)
    day_first, month_first = _days(year, b, a), _days(year, a, b)
    certain = np.select(
        [year_first | month_only, year_last & b_named & ~a_named, month_leads],
        [
            _days(np.where(a_named, b, a), np.where(a_named, a, b), np.where(two_parts, 1, c)),
            day_first,
            month_first,
        ],
        np.nan,
    )
    fits_day_first, fits_month_first = ~np.isnan(day_first), ~np.isnan(month_first)
    types = np.select(
        [~numeric | (a == b), fits_day_first & fits_month_first, fits_day_first],
        [CellType.DATE, CellType.EITHER_ORDER, CellType.DAY_FIRST],
        CellType.MONTH_FIRST,
    )
    days = np.where(numeric, np.where(fits_day_first, day_first, month_first), certain)
    return types.astype(np.uint8), days


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = year * 12 + month - 1
    first, following = (_month_starts().take(m, mode="clip") for m in (months, months + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(exists, first + day - 1, np.nan)


@cache
def _month_starts() -> np.ndarray:
    """In days since 1970, for each month from the year 0 on."""
    months = np.arange("0000-01", "10000-02", dtype="datetime64[M]")
    return months.astype("datetime64[D]").astype(np.int64)


def _read_times(parts: _Parts) -> np.ndarray:
    """Seconds since midnight in UTC (NaN for a time that doesn't exist)."""
    hour, minute, zone, zone_minute = (
        parts.number(name)[0] for name in ("hour", "minute", "zone", "zone_minute")
    )
    second = parts.number("second")[0] / parts.each(lambda text: 10 ** len(text[3:]), "second")
    morning, afternoon = (parts.each(half.__eq__, "half") for half in "ap")
    exists = (hour <= np.where(morning | afternoon, 12, 23)) & (zone < 20)
    exists &= (minute < 60) & (second < 60) & (zone_minute < 60)
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    ahead = (zone * 60 + zone_minute) * parts.each(lambda text: -1 if "-" in text else 1, "zone")
    return np.where(exists, (hour * 60 + minute - ahead) * 60 + second, np.nan)


def irregularity(values: np.ndarray) -> float:
    """The longest gap between the days over the shortest, or 0 if each is the first of a month.

    It is infinite unless at least three days are about as evenly spaced as months are.

    >>> irregularity(np.array([1, 8, 15]) * 86_400.0), irregularity(np.array([1, 2, 9]) * 86_400.0)
    (1.0, inf)
    """
    days = np.unique(values[~np.isnan(values)] // 86_400).astype(np.int64)
    if len(days) < 3:
        return np.inf
    if np.isin(days, _month_starts()).all():
        return 0
    gaps = np.diff(days)
    ratio = float(gaps.max() / gaps.min())
    return ratio if ratio <= 31 / 28 else np.inf


def with_day_and_month_swapped(values: np.ndarray) -> np.ndarray:
    days = (values // 86_400).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    day = days - months.astype("datetime64[D]").astype(np.int64) + 1
    years, month = np.divmod(months.astype(np.int64), 12)
    return values + (_days(years + 1970, day, month + 1) - days) * 86_400
