"""Dates in a declared format, such as ARFF's `dd MMMM yyyy`, as ISO dates.

`strptime` would do, but its month names and its AM and PM follow the user's language.
"""

import re
from datetime import datetime, timedelta

import pyarrow as pa
import pyarrow.compute as pc

from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion
from core.table.cells.column_notices import quoted
from core.table.text_arrays import Text

_PART = re.compile(r"'([^']*)'|(([A-Za-z])\3*)|(.)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_ZONE = r"\s*(?:GMT|UTC|Z)?(?:[-+]\d\d:?(?:\d\d)?)?"
_WORDED = {"a": "[AP]M", "E": r"[^\W\d]+", "z": _ZONE, "Z": _ZONE, "X": _ZONE}


def with_iso_dates(name: str, column: Text, pattern: str, progress: Progress) -> Text:
    """`pattern` is one of Java's SimpleDateFormat. Blank cells stay blank.

    >>> cells = pa.array(["02/01/24 1:05 PM"])
    >>> with_iso_dates("day", cells, "MM/dd/yy h:mm a", lambda *_: None).to_pylist()
    ['2024-02-01 13:05:00']
    """
    letters, expression = _translated(pattern)
    cells = pc.unique(column)
    dates = []
    for cell in paced(cells.to_pylist(), len(cells), portion(progress, 1, 1), "Reading the dates"):
        try:
            match = expression.match(cell)
            dates.append(
                cell and _iso(dict(zip(letters, match.groups() if match else (), strict=True)))
            )
        except (ValueError, OverflowError) as error:
            raise GainwoodError(
                f"{quoted(cell)} in {quoted(name)} is not a date of the declared form {pattern}."
            ) from error
    return pa.array(dates, pa.string()).take(pc.index_in(column, cells))


def _translated(pattern: str) -> tuple[list[str], re.Pattern[str]]:
    """The letter of each field, and an expression with a group for each."""
    parts = _PART.findall(pattern)
    letters, expression = [], ""
    for (text, field, letter, sign), following in zip(parts, [*parts[1:], ("", "")], strict=True):
        if not field:
            expression += re.escape(text or sign or "'")
            continue
        # Only where another field follows at once, as in yyyyMMdd, does the width count.
        digits = rf"\d{{1,{len(field)}}}" if following[1] else r"\d+"
        is_named = field.startswith("MMM")
        expression += f"({_WORDED['E'] if is_named else _WORDED.get(letter, digits)})"
        letters.append(letter)
    return letters, re.compile(expression, re.IGNORECASE)


def _iso(fields: dict[str, str]) -> str:
    if unknown := fields.keys() - set("yYMdHhKkmsS") - _WORDED.keys():
        raise ValueError(unknown)
    year, month = fields.get("y") or fields.get("Y", "1970"), fields.get("M", "1")
    hour = int(fields.get("H") or fields.get("k", "0")) % 24
    if twelve := fields.get("h") or fields.get("K"):
        hour = int(twelve) % 12 + 12 * (fields.get("a", "").upper() == "PM")
    moment = datetime(
        int(year) if len(year) != 2 else 1950 + (int(year) - 50) % 100,
        int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
        int(fields.get("d", 1)),
        hour,
        int(fields.get("m", 0)),
        int(fields.get("s", 0)),
        int(fields.get("S", 0)) * 1000,
    )
    zone = "".join(fields.get(letter, "") for letter in "zZX")
    if offset := re.search(r"([-+])(\d\d):?(\d*)", zone):
        sign, hours, minutes = offset.groups()
        moment -= timedelta(hours=int(sign + hours), minutes=int(sign + (minutes or "0")))
    return str(moment).removesuffix(" 00:00:00")
