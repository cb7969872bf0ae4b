"""Which columns say when each row happened, and the order that they put the rows in."""

import re
from collections.abc import Sequence

import numpy as np

from core.table.column import Column, Kind, Role
from core.table.name_words import word_set, words_in

TIME_REASON = "puts the rows in order"

_PARTS = (  # of a date, the largest first
    "year yr yyyy jahr année annee año ano anno jaar rok год 年 年份 년",
    "quarter qtr quartal trimestre 季度",
    "month mnth mon mo monat mois mes mês mese maand месяц 月 月份 월",
    "week wk woche semaine semana неделя 周",
    "day dayofmonth tag jour día dia giorno dag день 日 일",
    "hour hr stunde heure hora час",
)
_PART_OF = {word: part for part, words in enumerate(_PARTS) for word in words.split()}
_YEAR, _QUARTER, _MONTH, _WEEK, _DAY, _HOUR = range(len(_PARTS))
_MONTHS = "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"

_DATE_WORDS = word_set(
    "date datetime timestamp time dt ts ds period datum zeit zeitpunkt fecha data "
    "дата время tarih tanggal 日期 时间 時間 日付 日時 날짜"
)
_EVENT_WORDS = word_set(
    "order ordered transaction trans txn sale sold purchase invoice visit event created recorded "
    "record observation observed obs measurement measured reading sample sampled report reported "
    "log logged posted booking booked application applied issue issued admission admitted survey "
    "snapshot trade call claim payment incident inspection submitted pickup flight game match"
)
_LIFE_WORDS = re.compile(
    r"birth|born|\bdob\b|bday|geburt|geboren|naissance|nacimiento|nascimento|nascita|рожд|出生|生日|"
    r"生年|expir|\bdue\b|matur|built|founded|\bmodel\b|vintage|death|\blast\b"
)
"""Dates that describe a case, even when the table is sorted by them."""

_TRAIT_WORDS = re.compile(
    r"hire|join|sign ?up|regist|enrol|since|start|\bend|first|open|clos|cancel|releas|launch|"
    r"manufactur|renew|licen[cs]|graduat|marri|diagnos|install|eintritt|\balta\b|入职|注册"
)
"""Dates that describe a case, unless the table is sorted by them."""

_LONGEST_LOG = 15 * 365 * 86_400  # seconds; shuffled dates that span more are likelier births
_LONG_MONTH = 31.1 / 28  # how much the steps of a regular series can differ
_MOST_BLANKS = 0.05
_IN_ORDER = 0.95  # of the steps from row to row
_IN_ORDER_BY_GROUP = 0.75  # as each group starts again
_LEAST_TIMES = 5


def is_named_as_time(name: str) -> bool:
    return any(word in _DATE_WORDS or word in _PART_OF for word in _words(name))


def likely_times(
    columns: Sequence[Column], rows: np.ndarray, groups: Sequence[Column] = ()
) -> list[Column]:
    """The column that orders these sorted rows, and any date or part of one that rises with it.

    A month that comes round again stays an input, since seasons repeat.
    """
    filled = [column for column in columns if column.missing <= _MOST_BLANKS * len(column)]
    dated = [c for c in filled if c.kind is Kind.DATE or is_named_as_time(c.name)]
    dated = [c for c in dated if not _LIFE_WORDS.search(" ".join(_words(c.name)))]
    if not dated:
        return []
    by_group = rows[np.argsort(groups[0].values[rows], kind="stable")] if groups else rows
    strengths = [_strength(column, dated, rows, by_group) for column in dated]
    if not any(strengths):
        return []
    best = dated[strengths.index(max(strengths))]
    in_time = rows[np.argsort(time_ranks([best], dated, rows), kind="stable")]
    return [
        column
        for column in dated
        if column is best
        or (
            (column.kind is Kind.DATE or _part(column) is not None)
            and _rising_share(_readings(column, in_time)) == 1
        )
    ]


def time_ranks(times: Sequence[Column], columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """Each row's place in time, from 0, with equal places for equal times. A blank is earliest.

    Where the time is a year or a month, the smaller parts of the date among `columns` refine it.

    >>> year = Column.from_text("year", ["2024", "2023", "2024", "2024"])
    >>> month = Column.from_text("month", ["Mar", "Dec", "Jan", "Mar"])
    >>> time_ranks([year], [year, month], np.arange(4)).tolist()
    [2, 0, 1, 2]
    """
    parts = [_part(column) for column in times]
    keys = [column for column, part in zip(times, parts, strict=True) if part is None]
    if not keys:
        largest = min(part or 0 for part in parts)
        smaller = [c for c in columns if (_part(c) or 0) > largest and c.role is not Role.TARGET]
        keys = sorted({*times, *smaller}, key=lambda column: (_part(column), column.name))
    ranks = np.zeros(len(rows), np.int64)
    for column in keys:
        readings = np.nan_to_num(_readings(column, rows), nan=-np.inf)
        finer = np.unique(readings, return_inverse=True)[1]
        if column is keys[0]:
            ranks = finer
        else:
            ranks = np.unique(ranks * len(rows) + finer, return_inverse=True)[1]
    return ranks


def _words(name: str) -> list[str]:
    words = words_in(name)
    return ["".join(words)] if "".join(words) in _DATE_WORDS | _PART_OF.keys() else words


def _part(column: Column) -> int | None:
    """Which part of a date the column's name says it is, as "Year" and "order_month" do."""
    words = [word for word in _words(column.name) if word not in _EVENT_WORDS | {"date", "of"}]
    if column.kind is Kind.DATE or not words or words[1:] not in ([], ["month"], ["year"]):
        return None
    is_readable = column.kind is Kind.NUMBER or (
        column.label_count <= 100
        and all(label[:3].lower() in _MONTHS or label[-1].isdigit() for label in column.labels)
    )
    return _PART_OF.get(words[0]) if is_readable else None


def _readings(column: Column, rows: np.ndarray) -> np.ndarray:
    """Numbers that rise with time. Labels are ordered by their year, month and other numbers."""
    if column.kind is not Kind.CATEGORY:
        return column.values[rows]

    def key(label: str) -> tuple[list[int], list[int], list[int], str]:
        numbers = [int(digits) for digits in re.findall(r"\d{1,18}", label)]
        months = [number for number, name in enumerate(_MONTHS) if name in label.lower()]
        return [number for number in numbers if number > 999], months, numbers, label

    order = sorted(range(column.label_count), key=lambda code: key(column.labels[code]))
    return np.append(np.argsort(order), np.nan)[column.values[rows]]


def _strength(
    column: Column, dated: Sequence[Column], rows: np.ndarray, by_group: np.ndarray
) -> int:
    """How surely the column orders the rows: 0 for not at all."""
    name, part = " ".join(_words(column.name)), _part(column)
    words = set(name.split())
    says_when = words <= _DATE_WORDS | _PART_OF.keys() or not _EVENT_WORDS.isdisjoint(words)
    is_date = column.kind is Kind.DATE
    if not (is_date or says_when) or not (is_date or _could_be_times(column, rows)):
        return 0
    readings = _readings(column, rows)
    values = np.unique(readings[~np.isnan(readings)])
    if len(values) < 2:
        return 0
    ranks = time_ranks([column], dated, rows)
    if ranks.max() + 1 < _LEAST_TIMES:
        return 0
    is_sorted = _is_sorted(ranks)
    if is_date or (part is None and _are_stamps(column, values)):
        if is_date and np.ptp(values) < 86_400 and not is_sorted:  # times of day
            return 0
        steps = np.diff(values)
        is_series = (
            len(values) * 2 > len(rows) and np.mean(steps <= _LONG_MONTH * steps.min()) > 0.9
        )
        is_log = np.ptp(values) < _LONGEST_LOG and not _TRAIT_WORDS.search(name)
        is_only_date = sum(other.kind is Kind.DATE for other in dated) == 1
        return 8 * is_sorted + 4 * says_when + 2 * is_series + int(is_log and is_only_date)
    parts = {_part(other) for other in dated if _could_be_times(other, rows)}
    if part == _YEAR and values[0] >= 1600 and values[-1] <= 2200:
        runs_in_groups = _is_sorted(ranks[np.searchsorted(rows, by_group)], _IN_ORDER_BY_GROUP)
        return int(is_sorted or runs_in_groups or not parts.isdisjoint({_QUARTER, _MONTH, _WEEK}))
    if part == _MONTH and _DAY in parts and len(values) <= 12:
        has_years = any(_part(c) == _YEAR and np.ptp(_readings(c, rows)) > 0 for c in dated)
        return int(not has_years and (is_sorted or _YEAR in parts))
    # A count of days or periods. Under the name "time", uneven numbers are how long a thing took.
    is_count = len(values) >= 20 and (part is not None or np.ptp(np.diff(values)) < 1e-6)
    return int(is_sorted and is_count and _rising_share(readings) in (0, 1))


def _could_be_times(column: Column, rows: np.ndarray) -> bool:
    if column.kind is not Kind.CATEGORY:
        return True
    return _part(column) is not None or (
        column.label_count <= len(rows)
        and all(re.search(r"\b(19|20)\d\d(?!\d)", label) for label in column.labels)
    )


def _are_stamps(column: Column, values: np.ndarray) -> bool:
    """Whether it holds labels with a year, numbers like 20240131 or 202401, or Unix times."""
    spans = (190001, 210012), (19000101, 21001231), (5e8, 4e9), (5e11, 4e12)
    return column.kind is Kind.CATEGORY or any(a <= values[0] and values[-1] <= b for a, b in spans)


def _rising_share(readings: np.ndarray) -> float:
    """Of the changes from one row to the next, the share that go up; a half if there are none."""
    steps = np.diff(readings[~np.isnan(readings)])
    return float(np.mean(steps[steps != 0] > 0)) if steps.any() else 0.5


def _is_sorted(ranks: np.ndarray, least_share: float = _IN_ORDER) -> bool:
    """Whether the oldest or the newest come first, nearly throughout."""
    share = _rising_share(ranks)
    chance = 1.5 / max(int(np.count_nonzero(np.diff(ranks))), 1) ** 0.5  # three standard errors
    return abs(share - 0.5) >= max(least_share - 0.5, min(chance, 0.5))
