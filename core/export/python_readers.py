"""How an exported Python file reads its input. These functions' source is copied there."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from math import isfinite, nan
from typing import Any
from unicodedata import normalize


def _cell(row: Any, name: str) -> Any:
    """The value under a column's name, which may differ in case and spacing."""
    try:
        return row[name]
    except KeyError:
        wanted = name.casefold().split()
        values = [value for key, value in row.items() if str(key).casefold().split() == wanted]
        if len(values) != 1:
            raise
        return values[0]


def _is_blank(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>"))


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?[0-2]?\d{1,2})?", text, re.ASCII))


def _labels(labels: list, ignore_case: bool, typed: dict) -> Callable:
    """A reader that gives a value's label as training spelt it, or None for a blank."""

    def key(text: str) -> str:
        text = re.sub(r"^[\s\ufeff\u200b\u2060]+|[\s\ufeff\u200b\u2060]+$", "", text)
        if not ignore_case:
            return text
        text = re.sub("[\ufeff\u200b\u2060]", "", normalize("NFD", text))
        return " ".join("".join(map(str.lower, text)).split())

    known = {key(label): label for label in labels}

    def read(value: Any) -> Any:
        if _is_blank(value):
            return None
        if not isinstance(value, str) and value in typed:
            return typed[value]
        text = key(str(value))
        return known.get(text, text) if text else None

    return read


def _with_aliases(read: Callable, aliases: dict, numbers: dict) -> Callable:
    """A reader that also knows a label by the text of a number or a boolean, and a blank's mark."""

    def read_alias(value: Any) -> Any:
        label = read(value)
        if label is not None and _is_number(label) and float(label) in numbers:
            return numbers[float(label)]
        return label and aliases.get(label.lower(), label)

    return read_alias


def _plain(text: str) -> float:
    if _is_number(text):
        return float(text)
    if re.search("[0-9]", text):
        raise ValueError(f"not a number: {text!r}")
    return nan


def _number(value: Any, read: Callable = _plain) -> float:
    """A number, or NaN for a blank, which fails every comparison."""
    if _is_blank(value):
        return nan
    number = read(value.strip()) if isinstance(value, str) else float(value)
    return number if isfinite(number) else nan


@lru_cache(maxsize=4096)
def _date(iso: str) -> float:
    """Seconds since 1970."""
    return datetime.fromisoformat(iso).replace(tzinfo=UTC).timestamp()
