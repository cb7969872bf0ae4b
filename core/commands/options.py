"""Every option, once: `--max-rules 4` on the command line is `max_rules=4` in Python.

It imports nothing slow, so that help and the window come at once.
"""

import csv
import math
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from core.export.options import PAPERS, Dialect, Figure
from core.model.settings import Branching, Criterion, Method, Pruning, Task
from core.support.wording import listed
from core.tree.kinds import Kind

Reader = Callable[[str], object]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class Option(NamedTuple):
    name: str
    help: str
    placeholder: str = ""
    read: Reader | None = None  # None for a switch, which takes no value
    repeats: bool = False


class Options(Namespace):
    """Each option's value by name. One that was not given is None or, if it repeats, []."""

    @staticmethod
    def spelled(name: str, value: object = None) -> str:
        """An option as its user would type it, for messages.

        >>> Options.spelled("date_order", "dmy"), Options.spelled("force", True)
        ('--date-order dmy', '--force')
        """
        flag = f"--{name.replace('_', '-')}"
        return flag if value is None or value is True else f"{flag} {value}"


def whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) <= 18 and int(text) >= least):
            raise ArgumentTypeError(f"“{text}” is not a whole number from {least} up")
        return int(text)

    return read


def items_of(text: str) -> tuple[str, ...]:
    """A list, written as a line of CSV.

    >>> items_of('low, "1,000 or more"')
    ('low', '1,000 or more')
    """
    rows = csv.reader(text.splitlines(keepends=True), skipinitialspace=True)
    return tuple(item.strip() for row in rows for item in row)


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ArgumentTypeError(f"“{text}” is not a number")
    return number


def _positive(text: str) -> float:
    if _number(text) <= 0:
        raise ArgumentTypeError(f"“{text}” is not above 0")
    return _number(text)


def _rows(text: str) -> tuple[int, ...]:
    return tuple(whole(1)(row) - 1 for row in text.split(","))


def _separator(text: str) -> str:
    separator = _SEPARATOR_NAMES.get(text, text)
    if len(separator) != 1:
        raise ArgumentTypeError(f"“{text}” is not one character, tab or space")
    return separator


def _pair(read_value: Reader) -> Reader:
    def read(text: str) -> tuple[str, object]:
        name, equals, value = text.rpartition("=")  # a name such as <=50K has a sign of its own
        if not equals:
            raise ArgumentTypeError(f"“{text}” needs a name, an equals sign and a value")
        return name, read_value(value)

    return read


def _one_of(*choices: str | StrEnum) -> tuple[str, Reader]:
    """A placeholder that lists the choices, and their reader."""

    def read(text: str) -> object:
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise ArgumentTypeError(f"“{text}” is not {listed(choices, 'or')}")

    return "|".join(choices), read


def _figures(text: str) -> tuple[object, ...]:
    _, read = _one_of(*Figure)
    return () if text.lower() in ("", "none") else tuple(read(n.strip()) for n in text.split(","))


READING = (
    Option("sheet", "the workbook's sheet", "NAME", str),
    Option("header_row", "the row of names, from 1; 0 for none", "N", whole(0)),
    Option("separator", "one character, or tab or space", "CHAR", _separator),
    Option("encoding", "such as utf-8, cp1252 or gbk", "NAME", str),
    Option("keep_all_rows", "also those like units, totals or footnotes"),
)
AMBIGUITIES = (
    Option("decimal", "where 1,234 could be read either way", *_one_of("point", "comma")),
    Option("date_order", "where 01/02/2024 could be read either way", *_one_of("dmy", "mdy")),
)
PERCENT = Option("percent", "whether 10% is a plain 10, or 0.1", *_one_of("whole", "fraction"))
COLUMNS = (
    Option("target", "what to predict (default: the likeliest column)", "COLUMN", str),
    Option("ignore", "leave a column out", "COLUMN", str, repeats=True),
    Option("use", "make an input of a column with another role", "COLUMN", str, repeats=True),
    Option("group", "rows that share it are held out together", "COLUMN", str),
    Option("time", "the latest rows are held out", "COLUMN", str),
    Option("row_weight", "counts, or survey weights", "COLUMN", str),
    Option("order", "an ordered category, lowest first", "COLUMN=A,B,C", str, repeats=True),
    Option("derive", "add a column, such as rate=ratio(price,area)", "NAME=HOW", str, repeats=True),
    Option("kind", listed([*Kind], "or"), "COLUMN=KIND", _pair(_one_of(*Kind)[1]), repeats=True),
    Option("keep_case", "tell the labels Yes and yes apart", "COLUMN", str, repeats=True),
    Option("keep_marks", "read ? and - as labels, not as blanks", "COLUMN", str, repeats=True),
)
LEARNING = (
    Option("method", "tuned and pruned (default), a book's, or by hand", *_one_of(*Method)),
    Option("where", "only rows such as town=Oslo or age>=18", "COLUMN=LABEL", str, repeats=True),
    Option("criterion", "what ranks the questions (default: gain)", *_one_of(*Criterion)),
    Option("task", "whether a number target is classes or a quantity", *_one_of(*Task)),
    Option("max_rules", "the best tree with at most N rules", "N", whole(1)),
    Option("tie_order", "the columns that win a tie", "COLUMN,COLUMN,...", items_of),
    Option("seed", "decides the folds (default: 0)", "N", whole(0)),
)
FOCUS = (
    Option("focus", "the class of interest, or none (default: a clear minority)", "CLASS", str),
    Option("miss_cost", "of missing a row of that class (default: 1)", "X", _positive),
    Option("false_alarm_cost", "of predicting it wrongly (default: 1)", "X", _positive),
    Option("act_share", "or predict it for this share of rows, such as 0.2", "SHARE", _number),
)
ESTIMATING = (
    Option("folds", "by cross-validation; 0 skips the estimate", "N", whole(0)),
    Option("hold_out", "on a share of the rows, such as 0.2", "SHARE", _number),
    Option("test_file", "on the rows of another file", "FILE", Path),
)
"""At most one of these may be given."""
CUSTOM = (
    Option("branching", "how a category column splits", *_one_of(*Branching)),
    Option("charge", "charge a column's gain for the cuts or values tried"),
    Option("max_depth", "the most questions on a path", "N", whole(0)),
    Option("min_leaf_rows", "the fewest rows in a leaf", "N", whole(1)),
    Option("min_gain", "the least gain worth a split", "X", _number),
    Option(
        "pruning",
        "cost-complexity on errors, entropy or gini; early is pre-pruning",
        *_one_of(*Pruning),
    ),
    Option("alpha", "the cost of a leaf (default: cross-validated)", "X", _number),
    Option("confidence", "of pessimistic pruning (default: 0.25)", "X", _number),
    Option("pruning_share", "of rows, held out to prune on", "SHARE", _number),
    Option("pruning_rows", "or exactly these rows, from 1", "N,N,...", _rows),
    Option("prune_on_ties", "also prune where the held-out rows fare no worse"),
    Option("balanced", "weigh every class equally"),
    Option("weight", "weigh one class by hand", "CLASS=X", _pair(_number), repeats=True),
)
FORCE = Option("force", "replace OUT even if it has other sheets, formulas or kept trees")
TREE = Option("tree", "use the kept tree of this name", "NAME", str)
EXPORTING = (
    Option("dialect", "of .sql (default: sqlite)", *_one_of(*Dialect)),
    Option("merge_rules", "list siblings that agree as one rule"),
    Option("summary", ".pdf is a one-page summary, as .pptx always is"),
    Option("handout", ".pdf is the worked solution, as .docx and .tex always are"),
    Option("indented", ".txt is the tree, indented, and not its rules"),
    Option("live_formulas", ".xlsx classifies the rows typed into it"),
    FORCE,
)
IMAGES = (
    Option("image_depth", "draw only N levels below the root", "N", whole(0)),
    Option("scale", "a PNG's pixels per point", "X", _positive),
    Option("left_to_right", "put the root on the left"),
    Option("textbook_style", "values on the edges, and counts such as [9 yes, 5 no]"),
    Option("transparent", "leave the background out"),
    Option("no_legend", "leave the legend out"),
    Option("figures", f"on cards: none, or {listed([*Figure], 'or')}", "NAME,NAME,...", _figures),
    Option("paper", "tile a PDF on pages; or a summary's or hand-out's paper", *_one_of(*PAPERS)),
)
