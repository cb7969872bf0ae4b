"""The rules as a Python function that needs only the standard library."""

import inspect
import keyword
import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from core.export import python_readers as readers
from core.export import readable
from core.export.cell_reading.cells import CellReader
from core.export.cell_reading.derived import columns_to_read, derived_value, ungrouped
from core.export.cell_reading.numbers import is_plain
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.python_language import Python
from core.model.model import Model
from core.model.prediction import classes_with_probabilities
from core.support.progress import Progress, portion
from core.table.label_aliases import codes_by_value, truth_aliases
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import WORDINGS_KEPT, RuleList
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import BLANK, Kind, format_value

_DOCSTRING = '''    """The prediction for a row, given as a dict by column name. A blank is None.

    Exactly one rule applies to any row. A missing column raises KeyError, and text with digits that
    is no number or date raises ValueError.
    """'''
_OF_CLASSES = '''    return _answer(row)[0]


def predict_proba(row: dict) -> dict[str, float]:
    """Each class's probability for such a row."""
    return dict(zip({classes!r}, _answer(row)[1]))


def _answer(row: dict) -> tuple[str, tuple[float, ...]]:'''
_IMPORTS = {
    r"\bre\.": "import re",
    r"\bCallable\b": "from collections.abc import Callable",
    r"\bdatetime\b": "from datetime import UTC, datetime",
    r"\blru_cache\b": "from functools import lru_cache",
    r"\bnan\b(?!\")": "from math import isfinite, isnan, nan",
    r"\bAny\b": "from typing import Any",
    r"\bnormalize\b": "from unicodedata import normalize",
}
_READERS: dict[Kind, tuple[Callable[..., object], ...]] = {
    Kind.CATEGORY: (readers._cell, readers._is_blank, readers._labels),
    Kind.NUMBER: (
        readers._cell,
        readers._is_blank,
        readers._is_number,
        readers._plain,
        readers._number,
    ),
    Kind.DATE: (readers._cell, readers._is_number, readers._date),
}
_MOST_INLINE_LABELS = 8
_WIDTH = 90


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _Source(model.tree).lines(model, progress))


class _Source:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._columns = columns_to_read(tree.asked)
        self._variables = _variable_names(self._columns)
        self._classes = classes_with_probabilities(tree)
        self._functions: list[str] = []
        self._constants: list[str] = []
        self._test = lru_cache(WORDINGS_KEPT)(self._write_test)

    def lines(self, model: Model, progress: Progress) -> Iterator[str]:
        given = (column for column in self._columns if column.derivation is None)
        functions = dict.fromkeys(f for column in given for f in _READERS[column.kind])
        sources = list(map(_source, functions))
        readings = [f"    {self._variables[c.name]} = {self._reading(c)}" for c in self._columns]
        sources = list(dict.fromkeys(sources + self._functions))
        everything = "\n".join(sources)
        # A name in the first two lines could pass for the declaration of an encoding.
        yield "# Written by Gainwood.\n#"
        yield from (f"# {line}" for line in [readable.title(model), *readable.facts(model)])
        yield ""
        yield from (line for use, line in _IMPORTS.items() if re.search(use, everything, re.M))
        yield f"\n\ndef predict(row: dict):\n{_DOCSTRING}"
        if self._classes:
            yield _OF_CLASSES.format(classes=list(self._classes.values()))
        yield from readings
        yield from self._rules(progress)
        yield from (f"\n\n{source}" for source in sources)
        if self._constants:
            yield "\n"
            yield from self._constants

    def _rules(self, progress: Progress) -> Iterator[str]:
        """Flat, since Python refuses to nest a hundred blocks."""
        rules = RuleList(self._tree, progress=portion(progress, 0, 0.05))
        yield ""
        for done, rule in enumerate(rules.each(portion(progress, 0.05, 1)), 1):
            value = self._tree.prediction[rule.node]
            outcome = float(value) if self._tree.schema.is_regression else rule.outcome
            answer = repr(outcome)
            if self._classes:
                chances = self._tree.probabilities[rule.node].take(list(self._classes)).round(6)
                answer += f", {tuple(chances.tolist())}"
            result = f"return {answer}  # rule {rule.number}"
            if done == rules.leaf_count + 1:
                yield f"\n    # {readable.FALLBACK_TITLE}"
            if done == len(rules):
                yield f"    {result}, the only one left" if done > 1 else f"    {result}"
                break
            tests = list(map(self._test, rule.conditions))
            premise = " and ".join(tests)
            if len(premise) > _WIDTH:
                premise = "(\n        " + "\n        and ".join(tests) + "\n    )"
            yield f"    if {premise}:\n        {result}"

    def _derivation(self, column: Feature) -> str:
        python, function = Python(), f"_derive_{self._variables[column.name]}"
        parameters = ["first", "second"][: len(column.sources)]
        value = derived_value(python, column, parameters, lambda label: repr(label or None))
        lines = [
            f"def {function}({', '.join(parameters)}):",
            *(f"{name} = {code}" for code, name in python.steps.items()),
            f"return {value}",
        ]
        self._functions.append("\n    ".join(lines))
        return f"{function}({', '.join(self._variables[each.name] for each in column.sources)})"

    def _reading(self, column: Feature) -> str:
        if column.derivation:
            return self._derivation(column)
        cell, reader = f"_cell(row, {column.name!r})", f"_read_{self._variables[column.name]}"
        notation, labels = column.notation, column.labels
        if column.kind is Kind.CATEGORY:
            marks = (text.strip() for text, code in notation.spellings if code == BLANK)
            aliases: dict[str, str | None] = dict.fromkeys(filter(None, marks))
            aliases |= {text: labels[code] for text, code in truth_aliases(column).items()}
            typed = {value: labels[code] for value, code in codes_by_value(column).items()}
            read = f"_labels({list(labels)!r}, ignore_case={notation.ignores_case}, {typed=})"
            if aliases or typed:
                read = f"_with_aliases({read}, {aliases=}, numbers={typed!r})"
                self._functions += [_source(readers._is_number), _source(readers._with_aliases)]
            self._constants.append(f"{reader} = {read}")
            return f"{reader}({cell})"
        if is_plain(column) and not any(re.search(r"\d", text) for text, _ in notation.spellings):
            return f"_number({cell})"
        python = Python()
        reading = CellReader(python, column, "text")
        unreadable = reading.is_unreadable("value")
        lines = [
            f"def {reader}(text: str) -> float:",
            *(f"{name} = {code}" for code, name in python.steps.items()),
            f"value = {reading.value}",
            f"if {unreadable}:",
            f'    raise ValueError(f"not a {column.kind} in the form of training: {{text!r}}")',
            "return value",
        ]
        self._functions.append("\n    ".join(lines))
        if column.kind is Kind.DATE:
            return f"{reader}(str({cell}).strip())"
        return f"_number({cell}, {reader})"

    def _write_test(self, condition: Condition) -> str:
        condition = ungrouped(condition)
        variable = self._variables[condition.column.name]
        if isinstance(condition, Interval):
            return _interval_test(variable, condition)
        if condition.column.kind is not Kind.CATEGORY:
            return f"isnan({variable})" if condition.blank else "False"
        negated = isinstance(condition, NoneOf)
        values = [*map(repr, condition.labels), *["None"] * (condition.blank != negated)]
        if values == ["None"]:
            return f"{variable} is {'not ' * negated}None"
        if len(values) <= 1:
            return f"{variable} {'!=' if negated else '=='} {values[0]}" if values else str(negated)
        group = "{" + ", ".join(values) + "}"
        if len(values) > _MOST_INLINE_LABELS:
            name = f"_GROUP_{len(self._constants)}"
            self._constants.append(f"{name} = {group}")
            group = name
        return f"{variable} {'not in' if negated else 'in'} {group}"


def _source(function: Callable[..., object]) -> str:
    return inspect.getsource(function).rstrip()


def _interval_test(variable: str, interval: Interval) -> str:
    def bound(value: float) -> str:
        text = format_value(interval.column.kind, value)
        return f"_date({text!r})" if interval.column.kind is Kind.DATE else text

    low, high = math.isfinite(interval.above), math.isfinite(interval.at_most)
    if low and high:
        test = f"{bound(interval.above)} < {variable} <= {bound(interval.at_most)}"
    elif low or high:
        sign, value = (">", interval.above) if low else ("<=", interval.at_most)
        test = f"{variable} {sign} {bound(value)}"
    else:
        test = f"not isnan({variable})"
    return f"({test} or isnan({variable}))" if interval.blank else test


def _variable_names(columns: list[Feature]) -> dict[str, str]:
    taken = {"row", "isnan", *keyword.kwlist}
    names = {}
    for position, column in enumerate(columns, 1):
        name = normalize("NFKC", "_".join(re.findall(r"[^\W_]+", column.name.lower())))[:40]
        if not name.isidentifier() or name.startswith("_"):
            name = "column"
        while name in taken:
            name = f"{name}_{position}"
        taken.add(name)
        names[column.name] = name
    return names
