"""Counts, shares and lists as they are written in sentences."""

from collections.abc import Sequence


def amount(rows: float) -> str:
    """A count of rows, which has a fraction where the rows' weights do.

    >>> amount(2201), amount(14.0), amount(3.14159), amount(1234.56), amount(0.001234)
    ('2,201', '14', '3.142', '1,235', '0.001234')
    """
    return f"{int(rows):,}" if rows % 1 == 0 else measurement(rows)


def counted(count: float, noun: str, plural: str = "") -> str:
    """`counted(1200, "row")` is "1,200 rows"."""
    return f"{amount(count)} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage that reads 0% or 100% only when it is exactly that."""
    step = 10.0**-decimals
    if 0 < share * 100 <= step / 2:
        return f"<{step:.{decimals}f}%"
    if 100 - step / 2 <= share * 100 < 100:
        return f">{100 - step:.{decimals}f}%"
    return f"{share:.{decimals}%}"


def times(ratio: float) -> str:
    """`times(4.42)` is "4.4×"."""
    return "<0.1×" if 0 < ratio < 0.05 else f"{ratio:,.1f}×"


def listed(words: Sequence[str], conjunction: str = "and", most: int | None = None) -> str:
    """ "a, b and c", or "a, b and 7 more" past `most` words."""
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def measurement(value: float) -> str:
    """A mean or an error, to four significant digits and with all of its whole part."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def shortened(text: str, most_letters: int) -> str:
    return text if len(text) <= most_letters else text[: most_letters - 1].rstrip() + "…"
