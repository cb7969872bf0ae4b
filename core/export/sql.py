"""The rules as one SELECT that adds a prediction to each row of a table named `data`."""

import math
from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path

from core.export import readable, spellings
from core.export.lines import write_lines
from core.export.options import DIALECT_TITLES, ExportOptions
from core.export.sql_dialects import BARE, SYNTAXES, Syntax
from core.model.model import Model
from core.support.progress import Progress, portion
from core.table.names import distinct_names
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import WORDINGS_KEPT, Rule, RuleList
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import Kind, format_value

_WIDTH = 80
_EXACT_DIGITS = 15
_ROW = "gainwood_row"


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    comments = [
        f"{readable.title(model)}. Written by Gainwood for {DIALECT_TITLES[options.dialect]}.",
        *readable.facts(model),
        "It reads a table or view named data. NULL and empty text are blank.",
        *_warnings(model.tree),
    ]
    query = _Query(model, SYNTAXES[options.dialect]).lines(progress)
    write_lines(path, chain((f"-- {readable.one_line(comment)}" for comment in comments), query))


def _warnings(tree: Tree) -> Iterator[str]:
    for column in tree.asked:
        if column.kind is not Kind.DATE:
            continue
        if spellings.has_time_zones(column):
            yield f"{column.name} must be a date or ISO text here. Times are compared in UTC."
        elif shape := spellings.unusual_date(column):
            yield f"{column.name} must be a date or ISO text here, not text like {shape}."


class _Query:
    def __init__(self, model: Model, syntax: Syntax) -> None:
        self._tree, self._syntax = model.tree, syntax
        self._names = [column.name for column in model.columns]
        self._readings = {column: self._reading(column) for column in model.tree.asked}
        self._row = _ROW if "{row}" in syntax.query else "x"
        self._label_texts = cache(spellings.label_texts)
        self._string = cache(syntax.string)
        self._test = lru_cache(WORDINGS_KEPT)(self._write_test)

    def lines(self, progress: Progress) -> Iterator[str]:
        syntax = self._syntax
        (name,) = distinct_names(["prediction"], self._names)
        readings = ",\n      ".join(
            (syntax.reading or "").format(reading=reading, name=syntax.name(column.name))
            for column, reading in self._readings.items()
        )
        prediction = name if name.isidentifier() else syntax.name(name)
        before, after = (
            part.format(readings=readings, row=_ROW, prediction=prediction)
            for part in (syntax.query if self._readings else BARE).split("{case}")
        )
        rules = RuleList(self._tree, progress=portion(progress, 0, 0.05))
        if len(rules) == 1:
            yield f"{before}{self._outcome(rules[0])}{after}"
        else:
            yield f"{before}CASE"
            yield from self._cases(rules, portion(progress, 0.05, 1))
            yield f"  END{after}"

    def _cases(self, rules: RuleList, progress: Progress) -> Iterator[str]:
        """Flat, since SQL Server nests only ten CASEs and SQLite eighteen."""
        for done, rule in enumerate(rules.each(progress), 1):
            result = f"{self._outcome(rule)}  -- rule {rule.number}"
            if done == rules.leaf_count + 1:
                yield f"    -- {readable.FALLBACK_TITLE}"
            if done == len(rules):
                yield f"    ELSE {result}"
            else:
                tests = list(map(self._test, rule.conditions))
                gap = " " if sum(map(len, tests)) < _WIDTH else "\n      "
                yield f"    WHEN {f'{gap}AND '.join(tests)}{gap}THEN {result}"

    def _outcome(self, rule: Rule) -> str:
        if self._tree.schema.is_regression:
            return _number(self._tree.prediction.item(rule.node), approximate=True)
        return self._string(rule.outcome)

    # Reading a column: labels become text with '' for blank; numbers and dates have NULL.

    def _reading(self, column: Feature) -> str:
        syntax = self._syntax
        value = f"data.{syntax.name(column.name)}"  # SQLite takes an unknown bare name as a string
        text = syntax.text.format(value=value)
        if column.kind is Kind.CATEGORY:
            text = f"COALESCE(TRIM({text}), '')"
            return syntax.exact.format(
                text=f"LOWER({text})" if spellings.ignores_case(column) else text
            )
        if column.kind is Kind.DATE:
            return self._date_reading(column, f"TRIM({text})")
        plain = syntax.number.format(value=value, text=text)
        replacements = spellings.number_replacements(column)
        if not replacements:
            return plain
        for old, new in replacements:
            text = f"REPLACE({text}, {syntax.string(old)}, '{new}')"
        decorated = syntax.number.format(value=text, text=text)
        is_text = syntax.is_text.format(value=value)
        return f"CASE WHEN {is_text}\n        THEN {decorated}\n        ELSE {plain} END"

    def _date_reading(self, column: Feature, text: str) -> str:
        """Dates with the year last are put in ISO order, so that no server setting decides."""
        syntax = self._syntax

        def part(start: int, length: int) -> str:
            return f"{syntax.substring}({text}, {start}, {length})"

        separators, moment = spellings.date_separators(column), syntax.moment
        if syntax.zoned_moment and spellings.has_time_zones(column):
            moment = syntax.zoned_moment
        elif syntax.strict_moment and spellings.unusual_date(column):
            moment = syntax.strict_moment
        cases = []
        for mark, first, second in product(separators, (1, 2), (1, 2)):
            fields = [
                ["'-0'" if n == 1 else "'-'", part(at, n)]
                for at, n in ((1, first), (first + 2, second))
            ]
            month, day = reversed(fields) if column.notation.day_first is not False else fields
            year = first + second + 3
            iso = syntax.joined([part(year, 4), *month, *day, part(year + 4, 30)])
            pattern = f"{'_' * first}{mark}{'_' * second}{mark}____%"
            cases.append(f"\n        WHEN {text} LIKE '{pattern}' THEN {moment.format(text=iso)}")
        as_it_is = moment.format(text=text)
        return f"CASE{''.join(cases)}\n        ELSE {as_it_is} END" if cases else as_it_is

    # Testing it

    def _write_test(self, condition: Condition) -> str:
        column, syntax = condition.column, self._syntax
        value = (
            f"{self._row}.{syntax.name(column.name)}" if syntax.reading else self._readings[column]
        )
        if isinstance(condition, Interval):
            limits = [
                f"{value} {sign} {self._bound(column, bound)}"
                for sign, bound in ((">", condition.above), ("<=", condition.at_most))
                if math.isfinite(bound)
            ]
            test = " AND ".join(limits) or f"{value} IS NOT NULL"
            return f"({test} OR {value} IS NULL)" if condition.blank else test
        if column.kind is not Kind.CATEGORY:
            return f"{value} IS NULL" if condition.blank else "1 = 0"
        negated = isinstance(condition, NoneOf)
        codes = [*condition.codes, *[-1] * (condition.blank != negated)]
        texts = (text for code in codes for text in self._label_texts(column)[code])
        labels = list(dict.fromkeys(self._label(column, text) for text in texts))
        if not labels:
            return f"1 = {int(negated)}"
        if len(labels) == 1:
            return f"{value} {'<>' if negated else '='} {labels[0]}"
        return f"{value} {'NOT IN' if negated else 'IN'} ({', '.join(labels)})"

    def _label(self, column: Feature, text: str) -> str:
        text = text.strip(" ")
        if not spellings.ignores_case(column):
            return self._syntax.string(text)
        if text.isascii():
            return self._syntax.string(text.lower())
        # Databases differ on the case of other letters, so each lowers both sides itself.
        return f"LOWER({self._syntax.string(text)})"

    def _bound(self, column: Feature, value: float) -> str:
        if column.kind is Kind.NUMBER:
            return _number(value)
        shortest = format_value(Kind.DATE, value)
        moment = datetime.fromisoformat(shortest)
        return self._syntax.moment_literal.format(
            shortest=shortest.replace("T", " "),
            day=moment.date().isoformat(),
            time=moment.time().isoformat("seconds"),
            microseconds=f"{moment.microsecond:06}",
        )


def _number(value: float, approximate: bool = False) -> str:
    """With an exponent a literal is a float. Without one it is a decimal, cast with less care."""
    text = format_value(Kind.NUMBER, value)
    return f"{text}e0" if "e" not in text and (approximate or len(text) > _EXACT_DIGITS) else text
