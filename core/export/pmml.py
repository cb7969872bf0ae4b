"""The tree as a PMML 4.4 TreeModel."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from core import __version__
from core.export import readable
from core.export.cell_reading.derived import ungrouped
from core.export.cell_reading.labels import label_texts
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.pmml_fields import Fields, field_type, quoted, tidied
from core.model.model import Model
from core.model.prediction import exact_outcome
from core.support.progress import Progress, paced, portion
from core.table.names import distinct_names
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import WORDINGS_KEPT, RuleList, rule_numbers
from core.tree.values import Kind, format_value

_DEEPEST_NESTING = 100  # readers recurse, and some XML parsers stop at 256 levels
_FIT_FOR_ARRAY = re.compile(r'[^"\\\s]+( [^"\\\s]+)*')  # readers disagree on escapes in an Array
_STRATEGIES = 'missingValueStrategy="none" noTrueChildStrategy="returnLastPrediction"'


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _Document(model).lines(model, progress))


def _share(label: str, count: float, share: float) -> str:
    figures = f'recordCount="{count}" probability="{share!r}"'
    return f"<ScoreDistribution value={quoted(label)} {figures}/>"


class _Document:
    def __init__(self, model: Model) -> None:
        self._tree = model.tree
        self._quoted = lru_cache(WORDINGS_KEPT)(quoted)
        self._share = lru_cache(WORDINGS_KEPT)(_share)
        self._label_texts = cache(label_texts)
        self._predicate = lru_cache(WORDINGS_KEPT)(self._write_predicate)
        names = [column.name for column in model.columns]
        self._prediction, self._rule = distinct_names(["prediction", "rule"], names)
        self._fields = Fields(model.tree.asked, names)

    def lines(self, model: Model, progress: Progress) -> Iterator[str]:
        regression = self._tree.schema.is_regression
        description = " ".join([f"{readable.title(model)}.", *readable.facts(model)])
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield f"<Header description={quoted(description)}>"
        yield f' <Application name="Gainwood" version="{__version__}"/>\n</Header>'
        yield from self._dictionary()
        function = "regression" if regression else "classification"
        yield f'<TreeModel functionName="{function}" {_STRATEGIES}>'
        yield from self._schema()
        yield from self._fields.transformations()
        yield from self._nodes(progress)
        yield "</TreeModel>\n</PMML>"

    @property
    def _target_type(self) -> str:
        return field_type(Kind.NUMBER if self._tree.schema.is_regression else Kind.CATEGORY)

    def _dictionary(self) -> Iterator[str]:
        schema = self._tree.schema
        yield f'<DataDictionary numberOfFields="{len(self._fields.given) + 1}">'
        yield from self._fields.data_fields()
        yield f" <DataField name={quoted(schema.target.name)} {self._target_type}>"
        yield from (f"  <Value value={quoted(label)}/>" for label in schema.classes)
        yield " </DataField>\n</DataDictionary>"

    def _schema(self) -> Iterator[str]:
        schema = self._tree.schema
        yield "<MiningSchema>"
        yield from self._fields.mining_fields()
        yield f' <MiningField name={quoted(schema.target.name)} usageType="target"/>'
        yield "</MiningSchema>\n<Output>"
        outputs = [
            (self._prediction, f'{self._target_type} feature="predictedValue"'),
            (self._rule, f'{field_type(Kind.CATEGORY)} feature="entityId"'),
            *(
                (
                    f"probability({label})",
                    f'{field_type(Kind.NUMBER)} feature="probability" value={quoted(label)}',
                )
                for label in schema.classes
            ),
        ]
        yield from (f" <OutputField name={quoted(name)} {rest}/>" for name, rest in outputs)
        yield "</Output>"

    def _nodes(self, progress: Progress) -> Iterator[str]:
        numbers, open_nodes = rule_numbers(self._tree), 0
        for depth, node, conditions in self._outline(progress):
            closing, open_nodes = "</Node>" * (open_nodes - depth), depth + 1
            # Above a flat list, the root stands again as its own fallback rule.
            number = numbers[node] if depth or not self._is_flat else 0
            always = "<True/>" if depth else self._fields.is_readable
            predicate = _compound("and", list(map(self._predicate, conditions)), always)
            score = self._quoted(exact_outcome(self._tree, node))
            yield (
                f'{closing}<Node id="{number}" score={score} '
                f'recordCount="{self._tree.rows[node]}">{predicate}{self._distribution(node)}'
            )
        yield "</Node>" * open_nodes

    @property
    def _is_flat(self) -> bool:
        return bool(self._tree.depth[-1] > _DEEPEST_NESTING)

    def _outline(self, progress: Progress) -> Iterator[tuple[int, int, tuple[Condition, ...]]]:
        """Depth, node and conditions: the tree itself or, if too deep, its rules under one root."""
        tree = self._tree
        if self._is_flat:
            rules = RuleList(tree, progress=portion(progress, 0, 0.3))
            yield 0, 0, ()
            yield from (
                (1, rule.node, rule.conditions) for rule in rules.each(portion(progress, 0.3, 1))
            )
            return
        for node in paced(tree.preorder().data, tree.node_count, progress, "Writing the nodes"):
            condition = tree.condition(node)
            yield int(tree.depth[node]), node, () if condition is None else (condition,)

    def _distribution(self, node: int) -> str:
        tree = self._tree
        if tree.schema.is_regression:
            return ""
        counts, shares = tree.counts[node].tolist(), tree.probabilities[node].tolist()
        return "".join(map(self._share, tree.schema.classes, counts, shares))

    def _write_predicate(self, condition: Condition) -> str:
        condition = ungrouped(condition)
        column = condition.column
        field = self._quoted(self._fields.tested[column.name])

        def simple(operator: str, value: str | None = None) -> str:
            operand = "" if value is None else f" value={self._quoted(value)}"
            return f'<SimplePredicate field={field} operator="{operator}"{operand}/>'

        if isinstance(condition, Interval):
            bounds = (("greaterThan", condition.above), ("lessOrEqual", condition.at_most))
            limits = [
                simple(s, format_value(Kind.NUMBER, b)) for s, b in bounds if math.isfinite(b)
            ]
            tests = [_compound("and", limits, simple("isNotMissing"))]
        else:
            negated = isinstance(condition, NoneOf)
            texts = [text for code in condition.codes for text in self._label_texts(column)[code]]
            texts = list(dict.fromkeys(tidied(column, text) for text in texts))
            fit = [text for text in texts if _FIT_FOR_ARRAY.fullmatch(text)] * (len(texts) > 1)
            rest = [text for text in texts if not fit or not _FIT_FOR_ARRAY.fullmatch(text)]
            tests = [simple("notEqual" if negated else "equal", text) for text in rest]
            if fit:
                items = " ".join(f'"{quoted(text)[1:-1]}"' for text in fit)
                tests.append(
                    f'<SimpleSetPredicate field={field} booleanOperator="is{"Not" * negated}In">'
                    f'<Array type="string" n="{len(fit)}">{items}</Array></SimpleSetPredicate>'
                )
            if negated:
                tests = [_compound("and", [simple("isNotMissing"), *tests], "")]
        return _compound("or", [simple("isMissing")] * condition.blank + tests, "<False/>")


def _compound(operator: str, predicates: list[str], if_none: str) -> str:
    if len(predicates) < 2:
        return predicates[0] if predicates else if_none
    return (
        f'<CompoundPredicate booleanOperator="{operator}">{"".join(predicates)}</CompoundPredicate>'
    )
