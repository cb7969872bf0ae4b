"""A node as it is drawn: lines of text and a bar, placed within its box."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from gui.canvas.text_metrics import Face


class Detail(IntEnum):
    """How much of a card is drawn. Its value is the lowest zoom, in percent, that shows it."""

    FULL = 70
    BRIEF = 50  # one figure in place of three, and larger letters
    TITLE = 33  # and the bar
    BLOCK = 0

    @classmethod
    def at(cls, zoom: float) -> "Detail":
        return next(detail for detail in cls if zoom * 100 >= detail)


class Look(Enum):
    """How all the cards of a diagram are set."""

    FULL = auto()
    SLIM = auto()  # without figures, for a low canvas
    TEXTBOOK = auto()  # the answer on the edge, and the classes' counts in place of the bar
    SUMMARY = auto()  # the whole condition and the outcome, with no bar


class CardStyle(Enum):
    QUESTION = auto()
    PENDING = auto()  # step by step: still to be split
    LEAF = auto()
    UNSURE = auto()  # a leaf on very few rows
    EMPTY = auto()
    GHOST = auto()  # cut by pruning


class TextRole(Enum):
    """The colour of a line, by its purpose."""

    STRONG = auto()
    ANSWER = auto()
    MUTED = auto()
    ACCENT = auto()


class Line(NamedTuple):
    text: str
    face: Face
    role: TextRole
    baseline: float


class Label(NamedTuple):
    """Text on an edge."""

    lines: tuple[Line, ...]
    width: float
    height: float


class BarSegment(NamedTuple):
    """Part of a card's bar."""

    tone: int  # which of the tree's colours
    left: float
    width: float


class Card(NamedTuple):
    style: CardStyle
    by_hand: bool
    lines: tuple[Line, ...]
    bar: tuple[float, float, float, float]  # left, top, width, height
    segments: tuple[BarSegment, ...]
