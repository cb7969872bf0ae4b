"""Impurity formulas with a node's own numbers in them, as plain text and as LaTeX.

A formula is written once, as text. It never holds a name or a label, so LaTeX is a mechanical
translation of it.
"""

import math
import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from core.support.wording import measurement

MINUS = "−"


def score(value: float, largest: float | None = None) -> str:
    """Three decimals, as the books print them, or more where those would show only zeros.

    The numbers of one column all get the decimals that its `largest` needs.
    """
    size = abs(value if largest is None else largest)
    decimals = 1 - math.floor(math.log10(size)) if 1e-12 < size < 0.0005 else 3
    return f"{value:z.{decimals}f}".replace("-", MINUS)


def quantity(value: float) -> str:
    """A mean or a variance, in the target's own units."""
    return measurement(value).replace("-", MINUS)


def equation(left: str, sign: str, right: str, result: str) -> str:
    """With ≈ where the rounded numbers, worked by hand, would give another last digit.

    >>> equation("0.764", "−", "0.306", "0.458"), equation("2.255", "−", "1.762", "0.494")
    ('0.764 − 0.306 = 0.458', '2.255 − 1.762 ≈ 0.494')
    """
    a, b, shown = (Decimal(n.replace(MINUS, "-").replace(",", "")) for n in (left, right, result))
    by_hand = a - b if sign == MINUS else a / b if b else shown
    last_digit = Decimal(1).scaleb(int(shown.as_tuple().exponent))
    return (
        f"{left} {sign} {right} {'=' if abs(by_hand - shown) <= last_digit / 2 else '≈'} {result}"
    )


def fraction(part: float, whole: float) -> str:
    """Row counts, which are whole unless classes are weighted, as `7/9`."""
    return f"{_amount(part)}/{_amount(whole)}"


def _amount(rows: float) -> str:
    if rows >= 1:
        return np.format_float_positional(rows, 2, trim="-")
    return np.format_float_positional(rows, 3, fractional=False, trim="-")


def entropy_terms(amounts: np.ndarray, most: int | None = None) -> str:
    """
    >>> entropy_terms(np.array([7, 0, 2]))
    '−7/9 log₂ 7/9 − 2/9 log₂ 2/9'
    """
    return MINUS + _terms(amounts, lambda share: f"{share} log₂ {share}", most)


def gini_terms(amounts: np.ndarray, most: int | None = None) -> str:
    """
    >>> gini_terms(np.array([7, 2]))
    '1 − (7/9)² − (2/9)²'
    """
    return f"1 {MINUS} " + _terms(amounts, lambda share: f"({share})²", most)


def _terms(amounts: np.ndarray, term: Callable[[str], str], most: int | None) -> str:
    present, total = amounts[amounts > 0], amounts.sum()
    if most is not None and len(present) > most:
        present = np.sort(present)[::-1]  # the terms left out are the least ones
    terms = [term(fraction(amount, total)) for amount in present[:most]]
    return f" {MINUS} ".join(terms if len(terms) == len(present) else [*terms, "…"])


_NUMBER = r"\d[\d.]*"
_TOKEN = re.compile(
    rf"(?P<part>{_NUMBER})/(?P<whole>{_NUMBER})"
    rf"|(?P<mantissa>{_NUMBER})e\+?(?P<exponent>[{MINUS}-]?\d+)"
    r"|(?P<symbol>log₂|[−×÷²…,≈Σ])"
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
