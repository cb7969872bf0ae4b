"""Every command and option. It imports nothing slow, so that help and the window come at once."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, NoReturn

from core import __version__
from core.export.formats import FORMATS, Dialect
from core.export.options import PAPERS
from core.model.settings import Branching, Criterion, Method, Pruning, Task
from core.support.wording import listed
from core.table.style import Kind

_OVERVIEW = """\
Open a spreadsheet, click Train, and get a decision tree that you can read.

  gainwood [FILE]                        open the window
  gainwood inspect FILE                  show how a file is read
  gainwood train FILE [-o OUT]...        grow a tree and export it
  gainwood predict PROJECT FILE -o OUT   score new rows with a saved tree

Each command has a --help of its own."""
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class _Parser(ArgumentParser):
    def __init__(self, command: str | None, description: str, **details: Any) -> None:
        name = f"gainwood {command or ''}".strip()
        # Without abbreviations, a new option cannot change what an old script means.
        super().__init__(name, description=description, allow_abbrev=False, **details)
        self.set_defaults(command=command)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[:1].upper()}{message[1:].rstrip('.')}. See {self.prog} --help.\n")


def parse(argv: list[str]) -> Namespace:
    """Raises SystemExit after printing help, the version or a mistake."""
    if argv and argv[0] in _COMMANDS:
        return _COMMANDS[argv[0]]().parse_args(argv[1:])
    parser = _Parser(None, _OVERVIEW, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a table or a project")
    parser.add_argument("--version", action="version", version=f"Gainwood {__version__}")
    if len(argv) > 1 and not argv[0].startswith("-") and not Path(argv[0]).suffix:
        parser.error(f"there is no command “{argv[0]}”: use {listed([*_COMMANDS], 'or')}")
    return parser.parse_args(argv)


def _inspect() -> ArgumentParser:
    parser = _Parser("inspect", "Show how a file is read.", usage="%(prog)s FILE [options]")
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a table or a project")
    add("--json", action="store_true", help="print JSON, for programs")
    add("--head", metavar="N", type=_whole(0), default=5, help="rows to show (default: 5)")
    _add_columns(parser)
    _add_reading(parser)
    return parser


def _train() -> ArgumentParser:
    usage = "%(prog)s FILE [options] [-o OUT]..."
    parser = _Parser("train", "Grow a tree, sum it up, and export it.", usage=usage)
    suffixes = " ".join(dict.fromkeys(format.suffix for format in FORMATS))
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a table, or a project to train again")
    add(
        "-o",
        "--output",
        metavar="OUT",
        **_many(Path),
        help=f"a file to write: .gainwood {suffixes}",
    )
    _add_columns(parser)
    _add_learning(parser)
    _add_custom(parser)
    _add_exporting(parser)
    _add_reading(parser)
    return parser


def _predict() -> ArgumentParser:
    description = "Write FILE's rows plus prediction, confidence and rule."
    parser = _Parser("predict", description, usage="%(prog)s PROJECT FILE -o OUT [options]")
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path, help="a .gainwood file with a tree")
    add("file", metavar="FILE", type=Path, help="the rows to score")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help=".csv .tsv .xlsx .parquet")
    add("--force", action="store_true", help="replace OUT even if it has other sheets or formulas")
    _add_reading(parser)
    return parser


_COMMANDS = {"inspect": _inspect, "train": _train, "predict": _predict}


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading FILE (default: detected)").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--header-row", metavar="N", type=_whole(0), help="the row of names, from 1; 0 for none")
    add("--separator", metavar="CHAR", type=_separator, help="one character, or tab or space")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or gbk")
    add("--keep-all-rows", action="store_true", help="also those like units, totals or footnotes")
    add("--decimal", choices=("point", "comma"), help="where 1,234 could be read either way")
    add("--date-order", choices=("dmy", "mdy"), help="where 01/02/2024 could be read either way")


def _add_columns(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--target", metavar="COLUMN", help="what to predict (default: the last that can be)")
    add("--ignore", metavar="COLUMN", **_many(str), help="leave a column out")
    add("--use", metavar="COLUMN", **_many(str), help="take in a column that starts ignored")
    add("--kind", metavar="COLUMN=KIND", **_many(_pair(_member(Kind))), help=listed([*Kind], "or"))
    add("--keep-case", metavar="COLUMN", **_many(str), help="tell the labels Yes and yes apart")


def _add_learning(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("learning").add_argument
    add("--method", **_choice(Method), help="tuned and pruned (default), textbook, or by hand")
    add("--criterion", **_choice(Criterion), help="what ranks the questions (default: gain)")
    add("--task", **_choice(Task), help="whether a number target is classes or a quantity")
    add("--max-rules", metavar="N", type=_whole(1), help="the best tree with at most N rules")
    add("--seed", metavar="N", type=_whole(0), help="decides the folds (default: 0)")
    add = (
        parser.add_argument_group("estimating accuracy").add_mutually_exclusive_group().add_argument
    )
    add("--folds", metavar="N", type=_whole(0), help="by cross-validation; 0 skips the estimate")
    add("--hold-out", metavar="SHARE", type=_number, help="on a share of the rows, such as 0.2")
    add("--test-file", metavar="FILE", type=Path, help="on the rows of another file")


def _add_custom(parser: ArgumentParser) -> None:
    note = "Each of these selects --method custom, which starts from textbook ID3."
    add = parser.add_argument_group("the custom method", note).add_argument
    switch: dict[str, Any] = {"action": "store_const", "const": True}
    add("--branching", **_choice(Branching), help="how a category column splits")
    add("--charge", **switch, help="charge a column's gain for the cuts or values tried")
    add("--max-depth", metavar="N", type=_whole(0), help="the most questions on a path")
    add("--min-leaf-rows", metavar="N", type=_whole(1), help="the fewest rows in a leaf")
    add("--min-gain", metavar="X", type=_number, help="the least gain worth a split")
    add("--pruning", **_choice(Pruning), help="cost-complexity with that loss, or reduced-error")
    add("--alpha", metavar="X", type=_number, help="the cost of a leaf (default: cross-validated)")
    add("--pruning-share", metavar="SHARE", type=_number, help="of rows, held out to prune on")
    add("--pruning-rows", metavar="N,N,...", type=_rows, help="or exactly these rows, from 1")
    add("--prune-on-ties", **switch, help="also prune where the held-out rows fare no worse")
    add("--balanced", **switch, help="weigh every class equally")
    add("--weight", metavar="CLASS=X", **_many(_pair(_number)), help="weigh one class by hand")


def _add_exporting(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exports").add_argument
    add("--dialect", **_choice(Dialect), default=Dialect.SQLITE, help="of .sql (default: sqlite)")
    add("--merge-rules", action="store_true", help="list siblings that agree as one rule")
    add("--live-formulas", action="store_true", help=".xlsx classifies the rows typed into it")
    add = parser.add_argument_group("images").add_argument
    add("--image-depth", metavar="N", type=_whole(0), help="draw only N levels below the root")
    add("--scale", metavar="X", type=_positive, help="a PNG's pixels per point")
    add("--left-to-right", action="store_true", help="put the root on the left")
    add("--transparent", action="store_true", help="leave the background out")
    add("--no-legend", action="store_true", help="leave the legend out")
    add("--paper", type=str.capitalize, choices=PAPERS, help="tile a PDF on pages, for printing")


def _many(read: Callable[[str], object]) -> dict[str, Any]:
    return {"type": read, "action": "append", "default": []}


def _choice(options: type[StrEnum]) -> dict[str, Any]:
    return {"type": _member(options), "metavar": "|".join(options)}


def _member(options: type[StrEnum]) -> Callable[[str], StrEnum]:
    def read(text: str) -> StrEnum:
        if text not in [*options]:
            raise ArgumentTypeError(f"“{text}” is not {listed([*options], 'or')}")
        return options(text)

    return read


def _whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.strip().isdecimal() and len(text) <= 18 and int(text) >= least):
            raise ArgumentTypeError(f"“{text}” is not a whole number from {least} up")
        return int(text)

    return read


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
    return tuple(_whole(1)(row) - 1 for row in text.split(","))


def _pair(read_value: Callable[[str], object]) -> Callable[[str], tuple[str, object]]:
    def read(text: str) -> tuple[str, object]:
        name, equals, value = text.rpartition("=")  # a name such as <=50K has a sign of its own
        if not equals:
            raise ArgumentTypeError(f"“{text}” needs a name, an equals sign and a value")
        return name, read_value(value)

    return read


def _separator(text: str) -> str:
    separator = _SEPARATOR_NAMES.get(text, text)
    if len(separator) != 1:
        raise ArgumentTypeError(f"“{text}” is not one character, tab or space")
    return separator
