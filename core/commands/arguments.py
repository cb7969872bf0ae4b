"""The commands' arguments, and their help."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from core import __version__
from core.commands import options
from core.commands.options import Option, Options, whole
from core.export.formats import FORMATS
from core.support.wording import listed

_OVERVIEW = """\
Open a spreadsheet, click Train, and get a decision tree that you can read.

  gainwood [FILE]                        open the window
  gainwood inspect FILE                  show how a file is read
  gainwood train FILE [-o OUT]...        grow a tree and export it
  gainwood predict PROJECT FILE -o OUT   score new rows with a saved tree
  gainwood export PROJECT -o OUT...      export a saved tree as it is
  gainwood reload PROJECT [FILE]         read the file again, and test the tree on new rows
  gainwood keep PROJECT NAME             keep the tree under a name
  gainwood compare PROJECT [NAME [NAME]] list the kept trees, or say where two differ

Each command has a --help of its own."""
_READING = "reading FILE (default: detected)", options.READING + options.AMBIGUITIES


class _Parser(ArgumentParser):
    def __init__(self, command: str | None, description: str, **details: Any) -> None:
        name = f"gainwood {command or ''}".strip()
        # Without abbreviations, a new option cannot change what an old script means.
        super().__init__(name, description=description, allow_abbrev=False, **details)
        self.set_defaults(command=command)

    def add_options(self, title: str, group: Iterable[Option], note: str | None = None) -> None:
        _add_each(self.add_argument_group(title, note).add_argument, group)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[:1].upper()}{message[1:].rstrip('.')}. See {self.prog} --help.\n")


def parse(argv: list[str]) -> Options:
    """Raises SystemExit after printing help, the version or a mistake."""
    if argv and argv[0] in _COMMANDS:
        return _COMMANDS[argv[0]]().parse_args(argv[1:], Options())
    parser = _Parser(None, _OVERVIEW, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a table or a project")
    parser.add_argument("--version", action="version", version=f"Gainwood {__version__}")
    if len(argv) > 1 and not argv[0].startswith("-") and not Path(argv[0]).suffix:
        parser.error(f"there is no command “{argv[0]}”: use {listed([*_COMMANDS], 'or')}")
    return parser.parse_args(argv, Options())


def _inspect() -> ArgumentParser:
    parser = _Parser("inspect", "Show how a file is read.", usage="%(prog)s FILE [options]")
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a table or a project")
    add("--json", action="store_true", help="print JSON, for programs")
    add("--head", metavar="N", type=whole(0), default=5, help="rows to show (default: 5)")
    add("--gains", action="store_true", help="add each input's gain, and sort by it")
    parser.add_options("columns", options.COLUMNS)
    parser.add_options(*_READING)
    return parser


def _train() -> ArgumentParser:
    usage = "%(prog)s FILE [options] [-o OUT]..."
    parser = _Parser("train", "Grow a tree, sum it up, and export it.", usage=usage)
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a table, or a project to train again")
    _add_outputs(parser, required=False)
    add("--keep", metavar="NAME", help="keep the tree under this name, in the project written")
    parser.add_options("columns", options.COLUMNS)
    parser.add_options("learning", options.LEARNING)
    parser.add_options("the focus class and its cut-off", options.FOCUS)
    either = parser.add_argument_group("estimating accuracy").add_mutually_exclusive_group()
    _add_each(either.add_argument, options.ESTIMATING)
    parser.add_options("reading the test file", [options.PERCENT])
    note = "Each of these selects --method custom, which starts from textbook ID3."
    note += " But weights alone keep the automatic method. With --method auto, c4.5 or cart, depth,"
    note += " leaf rows and weights apply to that method, as do c4.5's confidence and cart's alpha."
    parser.add_options("the custom method", options.CUSTOM, note)
    parser.add_options("exports", options.EXPORTING)
    parser.add_options("images", options.IMAGES)
    parser.add_options(*_READING)
    return parser


def _predict() -> ArgumentParser:
    description = "Write FILE's rows plus prediction, confidence, rule and probabilities."
    parser = _Parser("predict", description, usage="%(prog)s PROJECT FILE -o OUT [options]")
    add = parser.add_argument
    _add_project(parser)
    add("file", metavar="FILE", type=Path, help="the rows to score")
    add("-o", "--output", metavar="OUT", type=Path, required=True, help=".csv .tsv .xlsx .parquet")
    _add_each(add, [options.TREE, options.FORCE, options.PERCENT])
    parser.add_options(*_READING)
    return parser


def _export() -> ArgumentParser:
    usage = "%(prog)s PROJECT [options] -o OUT..."
    parser = _Parser("export", "Export a saved tree, without training.", usage=usage)
    _add_project(parser)
    _add_outputs(parser, required=True)
    _add_each(parser.add_argument, [options.TREE])
    parser.add_options("exports", options.EXPORTING)
    parser.add_options("images", options.IMAGES)
    return parser


def _reload() -> ArgumentParser:
    description = "Read a project's file again, say what changed, and test the tree on new rows."
    parser = _Parser("reload", description)
    add = parser.add_argument
    _add_project(parser)
    add("file", metavar="FILE", type=Path, nargs="?", help="a file to read in place of its own")
    add("-o", "--output", metavar="OUT", type=Path, help="the project to write; it may be PROJECT")
    add("--force", action="store_true", help="also if that drops edits to the table's cells")
    return parser


def _keep() -> ArgumentParser:
    parser = _Parser("keep", "Keep a project's tree under a name, and save the project.")
    _add_project(parser)
    parser.add_argument("name", metavar="NAME", help="what to call it")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--rename", metavar="NEW", help="give the tree that is kept as NAME another name")
    either("--delete", action="store_true", help="delete the tree that is kept as NAME")
    return parser


def _compare() -> ArgumentParser:
    parser = _Parser("compare", "List a project's trees with their scores on the same rows.")
    add = parser.add_argument
    _add_project(parser)
    add("name", metavar="NAME", nargs="?", help="say where this kept tree differs from the other")
    add("other", metavar="OTHER", nargs="?", help="a kept tree (default: the tree on show)")
    return parser


_COMMANDS = {
    "inspect": _inspect,
    "train": _train,
    "predict": _predict,
    "export": _export,
    "reload": _reload,
    "keep": _keep,
    "compare": _compare,
}


def _add_project(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="a .gainwood file")


def _add_outputs(parser: ArgumentParser, required: bool) -> None:
    suffixes = " ".join(dict.fromkeys(format.suffix for format in FORMATS))
    parser.add_argument(
        *("-o", "--output"),
        metavar="OUT",
        type=Path,
        action="append",
        default=[],
        required=required,
        help=f"a file to write: .gainwood {suffixes}",
    )


def _add_each(add: Callable[..., object], group: Iterable[Option]) -> None:
    for option in group:
        how: dict[str, Any] = {"type": option.read, "metavar": option.placeholder}
        if option.read is None:
            how = {"action": "store_const", "const": True}
        elif option.repeats:
            how |= {"action": "append", "default": []}
        add(Options.spelled(option.name), help=option.help.replace("%", "%%"), **how)
