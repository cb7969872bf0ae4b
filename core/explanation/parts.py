"""What a worked solution is made of. Plain text, LaTeX, Word and PDF each lay these parts out."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.drawing.folding import Folding
from core.drawing.layout import Direction


class Strong(str):
    """Text that stands out: a result, or the winner in a grid."""

    __slots__ = ()


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2  # 0 is the title


@dataclass(frozen=True)
class Sum:
    formula: str  # as `core.explanation.formulas` writes it
    label: str = ""
    leads_on: bool = False  # to the next sum, so a page should not break between them


@dataclass(frozen=True)
class Grid:
    """Small enough for one page, so it is never broken."""

    rows: list[list[str]]  # the header first
    alignment: str  # "l" or "r" for each column


@dataclass(frozen=True)
class Drawing:
    """The tree in the textbook style."""

    folding: Folding
    direction: Direction

    @property
    def image_options(self) -> dict[str, Any]:
        return {**vars(self), "textbook": True, "legend": False}


Part = Heading | Sum | Grid | Drawing | str


class Fraction(NamedTuple):
    above: str
    below: str


def terms(formula: str) -> list[str]:
    """The pieces that a line may break between.

    >>> terms("H = −2/3 log₂ 2/3 − 1/3 log₂ 1/3 = 0.918 bits")
    ['H', '= −2/3 log₂ 2/3', '− 1/3 log₂ 1/3', '= 0.918 bits']
    """
    return re.split(r" (?=[=≈+−] (?!mean))", formula)


def with_fractions(formula: str) -> Iterator[str | Fraction]:
    """
    >>> list(with_fractions("1 − (7/9)²"))
    ['1 − (', Fraction(above='7', below='9'), ')²']
    """
    for place, piece in enumerate(re.split(r"(\d[\d.]*/\d[\d.]*)", formula)):
        if piece:
            yield Fraction(*piece.split("/")) if place % 2 else piece


def on_one_line(text: str) -> str:
    """Line breaks and control characters become spaces."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text)


def width(text: str) -> int:
    """In the cells of a fixed-width font, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
