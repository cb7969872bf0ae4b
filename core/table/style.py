"""What a column is, and the choices about how its cells are read."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from core.tree.derivation import Derivation
from core.tree.kinds import Kind

SHEET_NUMBERS, SHEET_TEXT = "sheet numbers", "sheet text"
"""A workbook's column in which some cells, or none, were real numbers."""

Units: TypeAlias = tuple[tuple[str, int], ...]
"""Texts that may follow a number, each with the power of ten that it multiplies by."""


class Role(StrEnum):
    INPUT = "input"
    TARGET = "target"
    IGNORED = "ignored"
    GROUP = "group"  # its rows are held out together
    TIME = "time"  # the latest rows are held out
    WEIGHT = "weight"  # how many cases each row stands for


@dataclass(frozen=True)
class ColumnStyle:
    """Choices made by the user or stated by the file. None leaves the choice to the cells."""

    kind: Kind | None = None
    decimal: str | None = None
    """The decimal mark, "." or ",". It settles cells such as 1.234 that fit both."""
    day_first: bool | None = None
    """Settles cells such as 01/02/2024 that fit both orders."""
    fold_case: bool | None = None
    """Whether labels that differ only in case or spacing are one label."""
    likely_decimal: str | None = None
    """The mark that the rest of the file suggests, for when no cell proves one."""
    likely_day_first: bool | None = None
    stored_as: str | None = None
    """How the source held the cells, for saving them alike: an Arrow type, or a SHEET_ constant."""
    units: Units | None = None
    """Once they are given, even as none, Inf is a word like any other."""
    marks_are_blank: bool | None = None
    """Whether ? and - among labels stand for a blank."""
    percent: str | None = None
    """Where a tree scores the column: whether 10% is a plain 10 ("whole") or 0.1 ("fraction")."""
    order: tuple[str, ...] | None = None
    """A category's labels from lowest to highest. Any others follow them. Empty means no order."""
    derivation: Derivation | None = None
    """How the cells are computed from other columns of the table."""


@dataclass(frozen=True)
class Notice:
    """Something skipped, merged or guessed. A choice is a label and the style or role it sets."""

    text: str
    column: str | None = None
    choices: tuple[tuple[str, ColumnStyle | Role], ...] = ()
    more_columns: tuple[str, ...] = ()
    """Others that it is about, to which a choice gives the same style."""
