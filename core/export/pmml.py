"""The tree as a PMML 4.4 TreeModel."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from xml.sax.saxutils import quoteattr

from core import __version__
from core.export import readable, spellings
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.model.model import Model
from core.model.prediction import exact_outcome
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced, portion
from core.table.names import distinct_names
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import WORDINGS_KEPT, RuleList, rule_numbers
from core.tree.schema import Feature
from core.tree.values import Kind, format_value

_DEEPEST_NESTING = 100  # readers recurse, and some XML parsers stop at 256 levels
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FIT_FOR_ARRAY = re.compile(r'[^"\\\s]+( [^"\\\s]+)*')  # readers disagree on escapes in an Array
_DATE_DIGITS = ((1, 4), (6, 2), (9, 2), (12, 2), (15, 2), (18, 2))  # of 2024-01-31T10:30:00
# What a reader takes for a value. Other cells are blank anyway, and may be private: none is listed.
_READABLE = {
    Kind.NUMBER: rf"(?i)^\s*({spellings.PLAIN_NUMBER}[df]?|[-+]?(nan|inf|infinity))\s*$",
    Kind.DATE: "^[0-9]{4}-[0-9]{2}-[0-9]{2}",
}
_PADDING = "T00:00:00.000000000"  # midnight, and enough that no substring of a blank overruns
_STRATEGIES = 'missingValueStrategy="none" noTrueChildStrategy="returnLastPrediction"'


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _Document(model).lines(model, progress))


def _quoted(text: str) -> str:
    if _NOT_XML.search(text):
        raise GainwoodError(
            f"PMML cannot hold the control character in “{readable.one_line(text)[:80]}”. "
            "Remove it from the table, and train again."
        )
    return quoteattr(text)


def _share(label: str, count: int, share: float) -> str:
    figures = f'recordCount="{count}" probability="{share!r}"'
    return f"<ScoreDistribution value={_quoted(label)} {figures}/>"


class _Document:
    def __init__(self, model: Model) -> None:
        self._tree, self._columns = model.tree, model.tree.asked
        self._quoted = lru_cache(WORDINGS_KEPT)(_quoted)
        self._share = lru_cache(WORDINGS_KEPT)(_share)
        self._label_texts = cache(spellings.label_texts)
        self._predicate = lru_cache(WORDINGS_KEPT)(self._write_predicate)
        dates = [column for column in self._columns if column.kind is Kind.DATE]
        self._prediction, self._rule, *derived = distinct_names(
            ["prediction", "rule", *(f"{column.name} as digits" for column in dates)],
            (column.name for column in model.columns),
        )
        self._derived = dict(zip(dates, derived, strict=True))

    def lines(self, model: Model, progress: Progress) -> Iterator[str]:
        regression = self._tree.schema.is_regression
        description = " ".join([f"{readable.title(model)}.", *readable.facts(model)])
        description += " Dates are ISO text, such as 2024-01-31T10:30:00." * bool(self._derived)
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">'
        yield f"<Header description={_quoted(description)}>"
        yield f' <Application name="Gainwood" version="{__version__}"/>\n</Header>'
        yield from self._dictionary()
        function = "regression" if regression else "classification"
        yield f'<TreeModel functionName="{function}" {_STRATEGIES}>'
        yield from self._schema()
        yield from self._transformations()
        yield from self._nodes(progress)
        yield "</TreeModel>\n</PMML>"

    @property
    def _target_type(self) -> str:
        return _type(Kind.NUMBER if self._tree.schema.is_regression else Kind.CATEGORY)

    def _dictionary(self) -> Iterator[str]:
        schema = self._tree.schema
        yield f'<DataDictionary numberOfFields="{len(self._columns) + 1}">'
        for column in self._columns:
            yield f" <DataField name={_quoted(column.name)} {_type(column.kind)}>"
            if column.kind is Kind.CATEGORY:
                blanks = self._label_texts(column)[-1]
            else:
                blanks = ("", *spellings.blank_cells(column, _READABLE[column.kind]))
            yield from (f'  <Value value={_quoted(text)} property="missing"/>' for text in blanks)
            yield " </DataField>"
        yield f" <DataField name={_quoted(schema.target.name)} {self._target_type}>"
        yield from (f"  <Value value={_quoted(label)}/>" for label in schema.classes)
        yield " </DataField>\n</DataDictionary>"

    def _schema(self) -> Iterator[str]:
        schema = self._tree.schema
        yield "<MiningSchema>"
        for column in self._columns:
            treatment = "asMissing" if column.kind is Kind.NUMBER else "asIs"
            yield f' <MiningField name={_quoted(column.name)} invalidValueTreatment="{treatment}"/>'
        yield f' <MiningField name={_quoted(schema.target.name)} usageType="target"/>'
        yield "</MiningSchema>\n<Output>"
        outputs = [
            (self._prediction, f'{self._target_type} feature="predictedValue"'),
            (self._rule, f'{_type(Kind.CATEGORY)} feature="entityId"'),
            *(
                (
                    f"probability({label})",
                    f'{_type(Kind.NUMBER)} feature="probability" value={_quoted(label)}',
                )
                for label in schema.classes
            ),
        ]
        yield from (f" <OutputField name={_quoted(name)} {rest}/>" for name, rest in outputs)
        yield "</Output>"

    def _transformations(self) -> Iterator[str]:
        """Readers differ on date types, so ISO text becomes the number 20240131103000."""
        if not self._derived:
            return
        yield "<LocalTransformations>"
        for column, name in self._derived.items():
            field = f"<FieldRef field={_quoted(column.name)}/>"
            padded = _apply("concat", field, f'<Constant dataType="string">{_PADDING}</Constant>')
            digits = (
                _apply(
                    "substring",
                    padded,
                    *(f'<Constant dataType="integer">{n}</Constant>' for n in at),
                )
                for at in _DATE_DIGITS
            )
            iso = f'<Constant dataType="string">{_READABLE[Kind.DATE]}.*</Constant>'
            number = _apply("if", _apply("matches", field, iso), _apply("concat", *digits))
            yield f" <DerivedField name={_quoted(name)} {_type(Kind.NUMBER)}>"
            yield f"  {number}\n </DerivedField>"
        yield "</LocalTransformations>"

    def _nodes(self, progress: Progress) -> Iterator[str]:
        numbers, open_nodes = rule_numbers(self._tree), 0
        for depth, node, conditions in self._outline(progress):
            closing, open_nodes = "</Node>" * (open_nodes - depth), depth + 1
            # Above a flat list, the root stands again as its own fallback rule.
            number = numbers[node] if depth or not self._is_flat else 0
            predicate = _compound("and", list(map(self._predicate, conditions)), "<True/>")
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
        counts, shares = tree.counts[node].tolist(), tree.shares_at(node).tolist()
        return "".join(map(self._share, tree.schema.classes, counts, shares))

    def _write_predicate(self, condition: Condition) -> str:
        column = condition.column
        field = self._quoted(self._derived.get(column, column.name))

        def simple(operator: str, value: str | None = None) -> str:
            operand = "" if value is None else f" value={self._quoted(value)}"
            return f'<SimplePredicate field={field} operator="{operator}"{operand}/>'

        if isinstance(condition, Interval):
            bounds = (("greaterThan", condition.above), ("lessOrEqual", condition.at_most))
            limits = [simple(sign, _bound(column, b)) for sign, b in bounds if math.isfinite(b)]
            tests = [_compound("and", limits, simple("isNotMissing"))]
        else:
            negated = isinstance(condition, NoneOf)
            texts = [text for code in condition.codes for text in self._label_texts(column)[code]]
            fit = [text for text in texts if _FIT_FOR_ARRAY.fullmatch(text)] * (len(texts) > 1)
            rest = [text for text in texts if not fit or not _FIT_FOR_ARRAY.fullmatch(text)]
            tests = [simple("notEqual" if negated else "equal", text) for text in rest]
            if fit:
                items = " ".join(f'"{_quoted(text)[1:-1]}"' for text in fit)
                tests.append(
                    f'<SimpleSetPredicate field={field} booleanOperator="is{"Not" * negated}In">'
                    f'<Array type="string" n="{len(fit)}">{items}</Array></SimpleSetPredicate>'
                )
            if negated:
                tests = [_compound("and", [simple("isNotMissing"), *tests], "")]
        return _compound("or", [simple("isMissing")] * condition.blank + tests, "<False/>")


def _type(kind: Kind) -> str:
    if kind is Kind.NUMBER:
        return 'optype="continuous" dataType="double"'
    return 'optype="categorical" dataType="string"'


def _bound(column: Feature, value: float) -> str:
    text = format_value(column.kind, value)
    if column.kind is Kind.NUMBER:
        return text
    if value % 1:
        raise GainwoodError(
            f"The tree splits “{column.name}” at {text}, and the PMML export compares whole "
            "seconds. Export it as SQL or Python."
        )
    return re.sub(r"\D", "", text).ljust(14, "0")


def _apply(function: str, *arguments: str) -> str:
    return f'<Apply function="{function}">{"".join(arguments)}</Apply>'


def _compound(operator: str, predicates: list[str], if_none: str) -> str:
    if len(predicates) < 2:
        return predicates[0] if predicates else if_none
    return (
        f'<CompoundPredicate booleanOperator="{operator}">{"".join(predicates)}</CompoundPredicate>'
    )
