"""A function's keywords as the options of the command line, checked by the same readers."""

from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_list_like

from core.commands.options import ESTIMATING, Option, Options
from core.support.errors import GainwoodError
from core.table.text_arrays import as_text

_PHRASES = ("order", "derive", "where")


class Keywords(Options):
    """Options given in Python. None, and False for a switch, mean not given.

    Where an option repeats, its keyword takes a list or, for NAME=VALUE, a dict. `name_of` gives
    the table's name for a frame's column label.

    >>> from core.commands.options import CUSTOM
    >>> options = Keywords({"max_depth": 2, "weight": {True: 3}}, CUSTOM)
    >>> options.max_depth, options.weight, options.alpha
    (2, [('TRUE', 3.0)], None)
    """

    def __init__(
        self,
        given: Mapping[str, Any],
        known: Iterable[Option],
        name_of: Callable[[Any], str] = str,
    ) -> None:
        options = {option.name: option for option in known}
        for name in given.keys() - options.keys():
            advice = "".join(f" Did you mean {n}?" for n in get_close_matches(name, options, 1))
            raise TypeError(f"There is no keyword {name} here.{advice}")
        if len(rivals := [o.name for o in ESTIMATING if given.get(o.name) is not None]) > 1:
            raise GainwoodError(f"Use either {rivals[0]} or {rivals[1]}, not both.")
        for name, option in options.items():
            try:
                setattr(self, name, _value(option, given.get(name), name_of))
            except ArgumentTypeError as error:
                raise GainwoodError(f"{name}: {error}.") from None

    @staticmethod
    def spelled(name: str, value: object = None) -> str:
        if value is None:
            return name
        return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value}"


def _value(option: Option, given: Any, name_of: Callable[[Any], str]) -> object:
    if given is None:
        return [] if option.repeats else None
    if option.read is None:
        if given not in (True, False):
            raise ArgumentTypeError(f"{given!r} is not True or False")
        return True if given else None
    if option.name in _PHRASES:
        return _phrases(option.name, given, name_of)
    subject, has_pairs, _ = option.placeholder.partition("=")
    texts: dict[str, Callable[[Any], str]] = {
        "COLUMN": name_of,
        "COLUMN,COLUMN,...": lambda labels: _listed(map(name_of, _each(labels))),
        "CLASS": class_name,
    }
    text = texts.get(subject, _text)
    if not option.repeats:
        return option.read(text(given))
    if not has_pairs:
        return [option.read(text(each)) for each in _each(given)]
    if not isinstance(given, Mapping | pd.Series):
        raise ArgumentTypeError(f"{given!r} is not a dict from {subject.lower()} to value")
    return [option.read(f"{text(key)}={value}") for key, value in given.items()]


def _phrases(keyword: str, given: Any, name_of: Callable[[Any], str]) -> list[str]:
    """Text as the command line takes it, or a dict by column."""
    if not isinstance(given, Mapping):
        if not all(isinstance(each, str) for each in _each(given)):
            raise ArgumentTypeError("it takes a dict by column, or text as on the command line")
        return _each(given)
    if keyword == "order":
        return [f"{name_of(c)}={_listed(map(class_name, _each(v)))}" for c, v in given.items()]
    if any(not _each(values) for values in given.values()):
        raise ArgumentTypeError("a list is empty")
    return [f"{name_of(c)}={class_name(v)}" for c, values in given.items() for v in _each(values)]


def _each(given: Any) -> list[Any]:
    return list(given) if is_list_like(given) else [given]


def _listed(items: Iterable[str]) -> str:
    return ",".join('"' + item.replace('"', '""') + '"' for item in items)


def class_name(value: Any) -> str:
    """The label that a table has for a value. A missing value has an empty one."""
    return "" if pd.isna(value) else as_text(pa.array([value]))[0].as_py().strip()


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if is_list_like(value) else str(value)
