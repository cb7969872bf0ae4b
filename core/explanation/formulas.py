"""Impurity formulas with a node's own numbers in them, as plain text and as LaTeX.

A formula is written once, as text. It never holds a name or a label, so LaTeX is a mechanical
translation of it.
"""

import math
import re
from collections.abc import Callable
from typing import Protocol

import numpy as np

from core.drawing.textbook import largest_in_order
from core.support.wording import measurement
from core.tree.impurity import entropy, gini

MINUS = "−"
_HALF_UP = 1 + 1e-13  # so that 0.0625 is written 0.063, as people round it
_MOST_EXTRA_DIGITS = 8


class Writer(Protocol):
    def __call__(self, value: float, /, *, more: int = 0) -> str:
        """A number as text, with `more` digits than usual."""


def score(value: float, largest: float | None = None, more: int = 0) -> str:
    """Three decimals, as the books print them, or more where those would show only zeros.

    The numbers of one column all get the decimals that its `largest` needs.

    >>> score(0.24675), score(0.00032), score(0.00032, largest=0.2), score(0.24675, more=1)
    ('0.247', '0.00032', '0.000', '0.2468')
    """
    size = abs(value if largest is None else largest)
    decimals = 1 - math.floor(math.log10(size)) if 1e-12 < size < 0.0005 else 3
    return f"{value * _HALF_UP:z.{decimals + more}f}".replace("-", MINUS)


def quantity(value: float, more: int = 0) -> str:
    """A mean or a variance, in the target's own units.

    >>> quantity(-3.14159), quantity(-3.14159, more=1), quantity(12345.678, more=1)
    ('−3.142', '−3.1416', '12,345.7')
    """
    if not more or value % 1 == 0:
        text = measurement(value)
    else:
        text = f"{value:,.{more}f}" if abs(value) >= 1000 else f"{value:.{4 + more}g}"
    return text.replace("-", MINUS)


def share_of(value: float, more: int = 0) -> str:
    """A share as a percentage.

    >>> share_of(0.17149), share_of(0.17149, more=1)
    ('17.1%', '17.15%')
    """
    return f"{value * _HALF_UP:z.{1 + more}%}".replace("-", MINUS)


def read(text: str) -> float:
    """The value of a number or a fraction as it is written.

    >>> read("−1,200.5"), read("3/4"), read("25%")
    (-1200.5, 0.75, 0.25)
    """
    part, _, whole = text.replace(MINUS, "-").replace(",", "").partition("/")
    return float(part.rstrip("%")) / float(whole or (100 if "%" in part else 1))


def digits_needed(by_hand: Callable[[int], float], result: float, write: Writer) -> int:
    """The fewest extra digits in a sum's terms with which, worked by hand, it gives its result.

    `by_hand(more)` works the sum from terms that were rounded to `more` digits than usual.
    """
    tried = range(_MOST_EXTRA_DIGITS)
    return next((more for more in tried if write(by_hand(more)) == write(result)), 0)


def equation(
    left: float, sign: str, right: float, write: Writer, write_result: Writer | None = None
) -> str:
    """A difference or a quotient, whose terms have the digits that it needs to read true.

    >>> equation(0.76420, "−", 0.30610, score), equation(0.02134, "−", 0.00062, score)
    ('0.764 − 0.306 = 0.458', '0.0213 − 0.0006 ≈ 0.021')
    """

    def worked(a: float, b: float) -> float:
        return a - b if sign == MINUS else a / b if b else math.nan

    def terms(more: int) -> tuple[str, str]:
        return write(left, more=more), write(right, more=more)

    result, write_result = worked(left, right), write_result or write
    more = digits_needed(lambda more: worked(*map(read, terms(more))), result, write_result)
    a, b = terms(more)
    is_exact = math.isclose(worked(read(a), read(b)), read(write_result(result)), abs_tol=1e-15)
    return f"{a} {sign} {b} {'=' if is_exact or sign != MINUS else '≈'} {write_result(result)}"


def fraction(part: float, whole: float, more: int = 0) -> str:
    """Rows out of rows. They are whole unless rows or classes are weighted.

    >>> fraction(7, 9), fraction(0.12345, 3.14159)
    ('7/9', '0.123/3.14')
    """
    return f"{_amount(part, more)}/{_amount(whole, more)}"


def _amount(rows: float, more: int) -> str:
    if rows >= 1:
        return np.format_float_positional(rows, 2 + more, trim="-")
    return np.format_float_positional(rows, 3 + more, fractional=False, trim="-")


def entropy_terms(amounts: np.ndarray, most: int | None = None) -> str:
    """−Σ p·log₂p, written out over the classes that have rows, or the `most` largest of them.

    >>> entropy_terms(np.array([7, 0, 2]))
    '−7/9 log₂ 7/9 − 2/9 log₂ 2/9'
    """
    return MINUS + _terms(amounts, "{0} log₂ {0}", most, lambda p: -p @ np.log2(p), entropy)


def gini_terms(amounts: np.ndarray, most: int | None = None) -> str:
    """1 − Σ p², written out likewise.

    >>> gini_terms(np.array([7, 2]))
    '1 − (7/9)² − (2/9)²'
    """
    return f"1 {MINUS} " + _terms(amounts, "({0})²", most, lambda p: 1 - p @ p, gini)


def _terms(
    amounts: np.ndarray,
    term: str,
    most: int | None,
    by_hand: Callable[[np.ndarray], float],
    measure: Callable[[np.ndarray], np.ndarray],
) -> str:
    shown, total = amounts[largest_in_order(amounts, most)], amounts.sum()

    def shares(more: int) -> list[str]:
        return [fraction(amount, total, more) for amount in shown]

    def worked(more: int) -> float:
        return by_hand(np.array(list(map(read, shares(more)))))

    if len(shown) < np.count_nonzero(amounts):
        return f" {MINUS} ".join([*map(term.format, shares(0)), "…"])
    more = digits_needed(worked, float(measure(amounts)), score)
    return f" {MINUS} ".join(map(term.format, shares(more)))


_NUMBER = r"\d[\d.]*"
_TOKEN = re.compile(
    rf"(?P<part>{_NUMBER})/(?P<whole>{_NUMBER})"
    rf"|(?P<mantissa>{_NUMBER})e\+?(?P<exponent>[{MINUS}-]?\d+)"
    r"|(?P<symbol>log₂|[−×÷²…,≈Σ%α])"
    r"|(?P<words> ?(?!log₂)[A-Za-z]{2,}(?: [A-Za-z]+)*)"
)
_SYMBOLS = {
    "log₂": r"\log_2",
    "Σ": r"\sum ",
    MINUS: "-",
    "×": r"\times",
    "÷": r"\div",
    "²": "^2",
    "…": r"\cdots",
    ",": "{,}",
    "≈": r"\approx",
    "%": r"\%",
    "α": r"\alpha",
}


def to_latex(formula: str) -> str:
    r"""
    >>> print(to_latex("H = −7/9 log₂ 7/9 = 0.282 bits"))
    H = -\tfrac{7}{9} \log_2 \tfrac{7}{9} = 0.282\text{ bits}
    """
    return _TOKEN.sub(_translate, formula)


def _translate(token: re.Match[str]) -> str:
    if token["part"]:
        return rf"\tfrac{{{token['part']}}}{{{token['whole']}}}"
    if token["mantissa"]:
        exponent = int(token["exponent"].replace(MINUS, "-"))
        return rf"{token['mantissa']} \cdot 10^{{{exponent}}}"
    if token["symbol"]:
        return _SYMBOLS[token["symbol"]]
    return rf"\text{{{token['words']}}}"
