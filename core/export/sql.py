"""The rules as one SELECT that adds a prediction and probabilities to a table named `data`."""

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np

from core.export import readable
from core.export.cell_reading.cells import CellReader
from core.export.cell_reading.derived import columns_to_read, derived_value, ungrouped
from core.export.cell_reading.labels import label_texts
from core.export.cell_reading.numbers import is_plain, plain_value
from core.export.lines import write_lines
from core.export.options import DIALECT_TITLES, Dialect, ExportOptions
from core.export.sql_dialects import SYNTAXES, Sql, number_literal
from core.model.model import Model
from core.model.prediction import probability_columns
from core.support.progress import Progress, portion
from core.support.wording import shortened
from core.table.label_aliases import codes_by_value
from core.table.names import distinct_names
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import WORDINGS_KEPT, RuleList
from core.tree.schema import Feature
from core.tree.values import Kind, format_value

_WIDTH = 80
_LONGEST_NAME = 55  # PostgreSQL cuts a name at 63 bytes
_MOST_PROBABILITY_CASES = 10_000  # each class repeats the rules, which a database compiles slowly
_ROW = "gainwood_row"


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    comments = [
        f"{readable.title(model)}. Written by Gainwood for {DIALECT_TITLES[options.dialect]}.",
        *readable.facts(model),
        "It reads a table or view named data. NULL and empty text are blank.",
    ]
    query = _Query(model, options.dialect).lines(progress)
    write_lines(path, chain((f"-- {readable.one_line(comment)}" for comment in comments), query))


class _Query:
    def __init__(self, model: Model, dialect: Dialect) -> None:
        self._tree, self._dialect, self._sql = model.tree, dialect, Sql(SYNTAXES[dialect])
        self._names = [column.name for column in model.columns]
        self._readings: dict[str, str] = {}  # by column name
        self._unreadable: list[str] = []
        for column in columns_to_read(model.tree.asked):
            (self._derive if column.derivation else self._read)(column)
        self._label_texts = cache(label_texts)
        self._string = cache(self._sql.constant)
        self._test = lru_cache(WORDINGS_KEPT)(self._write_test)

    def lines(self, progress: Progress) -> Iterator[str]:
        rules = RuleList(self._tree, progress=portion(progress, 0, 0.05))
        outputs = self._outputs(len(rules))
        head, before, after, tail = self._surroundings()
        if len(rules) == 1:
            values = (f"{value(0)} AS {name}" for name, value in outputs.items())
            yield f"SELECT data.*, {', '.join(values)}\nFROM data;"
            return
        ends = np.linspace(0.05, 1, len(outputs) + 1).tolist()
        for place, (name, value) in enumerate(outputs.items()):
            yield f"{head * (place == 0)}{before}CASE"
            yield from (f"    WHEN {test} THEN NULL  -- unreadable" for test in self._unreadable)
            yield from self._cases(rules, value, portion(progress, *ends[place : place + 2]))
            yield f"  END{after} AS {name}" + (
                "," if place + 1 < len(outputs) else f"\nFROM {tail};"
            )

    def _outputs(self, rule_count: int) -> dict[str, Callable[[int], str]]:
        """Each added column's name in SQL, and its value at a node. The prediction comes last."""
        chances = probability_columns(self._tree)
        if rule_count * len(chances) > _MOST_PROBABILITY_CASES:
            chances = {}
        names = [*map(readable.one_line, chances), "prediction"]
        names = distinct_names([shortened(name, _LONGEST_NAME) for name in names], self._names)
        values: list[Callable[[int], str]] = [partial(_number_at, p) for p in chances.values()]
        quoted = (name if name.isidentifier() else self._sql.name(name) for name in names)
        return dict(zip(quoted, [*values, self._outcome], strict=True))

    def _surroundings(self) -> tuple[str, str, str, str]:
        """The query's start, what stands before and after each CASE, and what it selects from."""
        dialect, name, gap = self._dialect, self._sql.name, ",\n      "
        layers = [
            gap.join(f"{code} AS {step}" for step, code in layer.items())
            for layer in self._sql.layers
        ]
        if dialect is Dialect.DUCKDB:  # it would run a subquery as a join, which reorders the rows
            hidden = [_ROW, *(step for layer in self._sql.layers for step in layer)]
            fields = gap.join(f"{name(c)}: {code}" for c, code in self._readings.items())
            source = "data"
            for layer in layers:
                source = f"(\n  SELECT *, {layer}\n  FROM {source}\n) AS data"
            struct = f"{{\n      {fields}\n  }} AS {_ROW}"
            source = f"(\n  SELECT *, {struct}\n  FROM {source}\n) AS scored"
            return f"SELECT * EXCLUDE ({', '.join(hidden)}), ", "", "", source
        if dialect is Dialect.MYSQL:
            joins = (
                f",\n  LATERAL (SELECT\n      {each}) AS x{n}" for n, each in enumerate(layers)
            )
            return "SELECT data.*, ", "", "", f"data{''.join(joins)}"
        layers.append(gap.join(f"{code} AS {name(c)}" for c, code in self._readings.items()))
        if dialect is Dialect.SQLITE and len(layers) > 1:  # it has no lateral joins
            tables = ", ".join(
                f"x{n} AS (\n    SELECT{' *,' * bool(n)}\n      {layer}\n"
                f"    {f'FROM x{n - 1} ' * bool(n)}LIMIT 1 OFFSET 0\n  )"  # or it would be inlined
                for n, layer in enumerate(layers)
            )
            before, source = f"WITH {tables}\n  ", f"x{len(layers) - 1} AS x"
        else:
            join = " CROSS APPLY " if dialect is Dialect.SQL_SERVER else " CROSS JOIN LATERAL "
            end = "\n    OFFSET 0  -- or the planner copies these into every rule"
            end *= dialect is Dialect.POSTGRESQL
            names = [*(f"x{n}" for n in range(len(layers) - 1)), "x"]
            pairs = zip(layers, names, strict=True)
            before = ""
            source = join.join(f"(\n    SELECT\n      {a}{end}\n  ) AS {b}" for a, b in pairs)
        return "SELECT data.*, ", f"(\n  {before}SELECT ", f"\n  FROM {source}\n)", "data"

    def _cases(
        self, rules: RuleList, value: Callable[[int], str], progress: Progress
    ) -> Iterator[str]:
        """Flat, since SQL Server nests only ten CASEs and SQLite eighteen."""
        for done, rule in enumerate(rules.each(progress), 1):
            result = f"{value(rule.node)}  -- rule {rule.number}"
            if done == rules.leaf_count + 1:
                yield f"    -- {readable.FALLBACK_TITLE}"
            if done == len(rules):
                yield f"    ELSE {result}"
            else:
                tests = list(map(self._test, rule.conditions))
                gap = " " if sum(map(len, tests)) < _WIDTH else "\n      "
                yield f"    WHEN {f'{gap}AND '.join(tests)}{gap}THEN {result}"

    def _outcome(self, node: int) -> str:
        if self._tree.schema.is_regression:
            return _number_at(self._tree.prediction, node)
        return self._string(self._tree.outcome(node))

    def _read(self, column: Feature) -> None:
        """A label becomes text, with '' for blank. A number or a date has NULL."""
        sql, call = self._sql, self._sql.call
        cell = f"data.{sql.name(column.name)}"  # SQLite takes an unknown bare name as a string
        text = f"COALESCE(TRIM({call('text', cell)}), '')"
        if column.kind is Kind.CATEGORY:
            self._readings[column.name] = self._label_reading(column, text)
            return
        text = call("exact", text)
        if not is_plain(column) or self._dialect in (Dialect.SQLITE, Dialect.DUCKDB):
            text = sql.step(text)
        # These two would round a number that they turn into text.
        precise = cell if self._dialect in (Dialect.SQLITE, Dialect.SQL_SERVER) else None
        reader = CellReader(sql, column, text, precise)
        value = reader.value
        if column.kind is Kind.NUMBER and not is_plain(column):
            value = sql.choose([(call("is_text", cell), value)], plain_value(sql, text, precise))
        if self._dialect is Dialect.MYSQL and not is_plain(column):
            value = sql.step(value)
        self._readings[column.name] = value
        self._unreadable.append(reader.is_unreadable(self._value(column)))

    def _derive(self, column: Feature) -> None:
        sql, readings = self._sql, self._readings
        readings |= {source.name: sql.step(readings[source.name]) for source in column.sources}
        sources = [readings[source.name] for source in column.sources]
        value = derived_value(sql, column, sources, partial(self._label, column))
        value = sql.call("exact", value) if column.kind is Kind.CATEGORY else value
        readings[column.name] = sql.step(value) if self._dialect is Dialect.MYSQL else value

    def _label_reading(self, column: Feature, text: str) -> str:
        sql = self._sql
        text = sql.call("exact", f"LOWER({text})" if column.notation.ignores_case else text)
        if not (codes := codes_by_value(column)):
            return text
        text = sql.step(text)
        labels = {value: self._label(column, column.labels[code]) for value, code in codes.items()}
        whens = "".join(
            f"\n        WHEN {number_literal(value)} THEN {label}"
            for value, label in labels.items()
        )
        return sql.step(f"CASE ({plain_value(sql, text)}){whens}\n        ELSE {text} END")

    def _value(self, column: Feature) -> str:
        if self._dialect is Dialect.MYSQL:  # written out, as MariaDB has no lateral joins
            return self._readings[column.name]
        return f"{_ROW if self._dialect is Dialect.DUCKDB else 'x'}.{self._sql.name(column.name)}"

    def _write_test(self, condition: Condition) -> str:
        condition = ungrouped(condition)
        column = condition.column
        value = self._value(column)
        if isinstance(condition, Interval):
            limits = [
                f"{value} {sign} {_bound(column, bound)}"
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
        if not column.notation.ignores_case:
            return self._sql.constant(text)
        if text.isascii():
            return self._sql.constant(text.lower())
        # Databases differ on the case of other letters, so each lowers both sides itself.
        return f"LOWER({self._sql.constant(text)})"


def _number_at(by_node: np.ndarray, node: int) -> str:
    return number_literal(by_node.item(node), approximate=True)


def _bound(column: Feature, value: float) -> str:
    if column.kind is Kind.NUMBER:
        return number_literal(value)
    return f"{number_literal(value)} /* {format_value(Kind.DATE, value)} */"  # seconds since 1970
