"""A PMML model's inputs, and the fields that it derives from them to read their text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import quoteattr

from core.export import readable
from core.export.cell_reading.cells import CellReader
from core.export.cell_reading.derived import columns_to_read, derived_value
from core.export.cell_reading.labels import label_texts
from core.export.cell_reading.language import Cases, Code, Language
from core.export.cell_reading.numbers import is_plain, plain_value
from core.support.errors import GainwoodError
from core.table.label_aliases import PLAIN_NUMBER, codes_by_value
from core.table.names import distinct_names
from core.tree.schema import Feature, given_features
from core.tree.values import Kind

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLANK_NUMBERS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "-")
_TRIMMED = " \t\r\n"  # by trimBlanks, of the characters that XML can hold


def quoted(text: str) -> str:
    if _NOT_XML.search(text):
        raise GainwoodError(
            f"PMML cannot hold the control character in “{readable.one_line(text)[:80]}”. "
            "Remove it from the table, and train again."
        )
    return quoteattr(text)


def field_type(kind: Kind) -> str:
    if kind is Kind.NUMBER:
        return 'optype="continuous" dataType="double"'
    return 'optype="categorical" dataType="string"'


def tidied(column: Feature, label: str) -> str:
    """A label as the column's derived field has it."""
    return (label.lower() if column.notation.ignores_case else label).strip(_TRIMMED)


def _apply(function: str, *arguments: Code) -> Code:
    return f'<Apply function="{function}">{"".join(arguments)}</Apply>'


def _string(text: str) -> Code:
    if not text:  # some readers take an empty constant for a missing one
        return _apply("replace", _string("x"), _string("x()"), _string("$1"))
    quoted(text)
    text = text.replace("]]>", "]]]]><![CDATA[>")  # outside CDATA, PMML4S loses text before a ]
    return f'<Constant dataType="string"><![CDATA[{text}]]></Constant>'


_ROUNDED = _apply("rint", "{0}")
_ONE_LESS = _apply("-", _ROUNDED, '<Constant dataType="double">1</Constant>')
_TEMPLATES = {
    # Unlike `substring`, a pattern may reach past the end of the text.
    "last": _apply("replace", "{0}", _string("(?s)^.*?(.{{0,{1}}})\\z"), _string("$1")),
    "inner": _apply("replace", "{0}", _string("(?s)^.{{{1}}}(.*).{{{2}}}\\z"), _string("$1")),
    "part": _apply("replace", "{0}", _string("(?s)^.{{0,{1}}}(.{{0,{2}}}).*"), _string("$1")),
    "length": _apply("stringLength", "{0}"),
    "trim": _apply("trimBlanks", "{0}"),
    "lower": _apply("lowercase", "{0}"),
    "has_digit": _apply("matches", "{0}", _string("(?s).*[0-9].*")),
    "equal": _apply("equal", "{0}", "{1}"),
    "at_most": _apply("lessOrEqual", "{0}", "{1}"),
    "not": _apply("not", "{0}"),
    "times": _apply("*", "{0}", "{1}"),
    "quotient": _apply("floor", _apply("/", "{0}", "{1}")),
    "minus": _apply("-", "{0}", "{1}"),
    "divide": _apply("/", "{0}", "{1}"),
    # The function `floor` gives a 32-bit integer.
    "floor": _apply("if", _apply("greaterThan", _ROUNDED, "{0}"), _ONE_LESS, _ROUNDED),
    "none": "",
    "is_none": _apply("isMissing", "{0}"),
}
_FUNCTIONS = {"concat": "concat", "sum": "sum", "all": "and", "any": "or"}


class _Pmml(Language):
    def __init__(self, taken: Sequence[str]) -> None:
        self.templates = _TEMPLATES
        self.lists = {
            key: (f'<Apply function="{f}">', "", "</Apply>") for key, f in _FUNCTIONS.items()
        }
        self.derived: dict[str, tuple[Code, Kind]] = {}
        self._taken, self._references = list(taken), dict[Code, Code]()

    def derive(self, name: str, code: Code, kind: Kind) -> str:
        (name,) = distinct_names([name], [*self._taken, *self.derived])
        self.derived[name] = code, kind
        return name

    def constant(self, value: str | float) -> Code:
        if isinstance(value, str):
            return _string(value)
        return f'<Constant dataType="double">{value}</Constant>'

    def step(self, code: Code, is_number: bool = False) -> Code:
        key = f"{is_number} {code}"
        if key not in self._references:
            kind = Kind.NUMBER if is_number else Kind.CATEGORY
            self._references[key] = _field(self.derive(f"step {len(self.derived) + 1}", code, kind))
        return self._references[key]

    def choose(self, cases: Cases, otherwise: Code) -> Code:
        for test, result in reversed(cases):
            otherwise = _apply("if", test, result, otherwise)
        return otherwise

    def call(self, operation: str, *arguments: Code | int) -> Code:
        match operation, arguments:
            case "number", (str(text),):  # only a field can change a value's type
                return self.step(text, is_number=True)
            case "is_number", (str(text),):
                return _apply("matches", text, _string(f"^{PLAIN_NUMBER}\\z"))
            case "last" | "inner", _:
                return self.templates[operation].format(*arguments)
        return super().call(operation, *arguments)

    def part(self, text: Code, start: int, count: int) -> Code:
        return self.templates["part"].format(text, start - 1, count)

    def among(self, code: Code, values: Iterable[str | int]) -> Code:
        values = list(values)
        if isinstance(values[0], int):  # to some readers, isIn tells 2 from 2.0
            return super().among(code, values)
        return _apply("isIn", code, *map(self.constant, values))

    def replace(self, text: Code, old: str, new: str) -> Code:
        pattern = re.sub("[^0-9A-Za-z]", lambda found: f"\\u{ord(found[0]):04x}", old)
        pattern, new = (pattern, new) if new else (f"{pattern}()", "$1")
        return _apply("replace", text, _string(pattern), _string(new))


class Fields:
    """`tested` has the field for each column's name. `is_readable` guards the root."""

    def __init__(self, asked: Sequence[Feature], taken: Sequence[str]) -> None:
        self.given = given_features(asked)
        self._pmml = _Pmml([*taken, *(column.name for column in self.given)])
        self._unreadable: list[Code] = []
        self.tested: dict[str, str] = {}
        for column in columns_to_read(asked):
            self.tested[column.name] = self._field_of(column)
        self.is_readable = "<True/>"
        if self._unreadable:
            pmml = self._pmml
            case = pmml.call("any", *self._unreadable), pmml.constant(1)
            name = pmml.derive("unreadable", pmml.choose([case], pmml.constant(0)), Kind.NUMBER)
            self.is_readable = f'<SimplePredicate field={quoted(name)} operator="equal" value="0"/>'

    def data_fields(self) -> Iterator[str]:
        for column in self.given:
            kind = Kind.NUMBER if _is_typed(column) else Kind.CATEGORY
            yield f" <DataField name={quoted(column.name)} {field_type(kind)}>"
            blanks = _BLANK_NUMBERS if _is_typed(column) else ("",)
            yield from (f'  <Value value={quoted(text)} property="missing"/>' for text in blanks)
            yield " </DataField>"

    def mining_fields(self) -> Iterator[str]:
        for column in self.given:
            treatment = "returnInvalid" if _is_typed(column) else "asIs"
            yield f' <MiningField name={quoted(column.name)} invalidValueTreatment="{treatment}"/>'

    def transformations(self) -> Iterator[str]:
        if self._pmml.derived:
            yield "<LocalTransformations>"
            for name, (code, kind) in self._pmml.derived.items():
                yield f" <DerivedField name={quoted(name)} {field_type(kind)}>"
                yield f"  {code}\n </DerivedField>"
            yield "</LocalTransformations>"

    def _field_of(self, column: Feature) -> str:
        if column.derivation is None:
            return column.name if _is_typed(column) else self._read(column)
        sources = [_field(self.tested[source.name]) for source in column.sources]
        code = derived_value(
            self._pmml, column, sources, lambda label: label and _string(tidied(column, label))
        )
        return self._pmml.derive(f"{column.name} as derived", code, column.kind)

    def _read(self, column: Feature) -> str:
        pmml, cell, name = self._pmml, _field(column.name), f"{column.name} as read"
        text = pmml.choose([(pmml.call("is_none", cell), _string(""))], pmml.call("trim", cell))
        if column.kind is not Kind.CATEGORY:
            reader = CellReader(pmml, column, pmml.step(text))
            name = pmml.derive(name, reader.value, Kind.NUMBER)
            self._unreadable.append(reader.is_unreadable(_field(name)))
            return name
        label = text = pmml.step(pmml.call("lower", text) if column.notation.ignores_case else text)
        if codes := codes_by_value(column):
            number = pmml.derive(f"{column.name} as a number", plain_value(pmml, text), Kind.NUMBER)
            labels = {value: tidied(column, column.labels[code]) for value, code in codes.items()}
            rows = "".join(
                f"<row><value>{value!r}</value><label>{label}</label></row>"
                for value, label in labels.items()
            )
            found = pmml.step(
                f'<MapValues outputColumn="label" dataType="string"><FieldColumnPair field='
                f'{quoted(number)} column="value"/><InlineTable>{rows}</InlineTable></MapValues>'
            )
            label = pmml.choose([(pmml.call("is_none", found), text)], found)
        blanks = dict.fromkeys(tidied(column, each) for each in label_texts(column)[-1])
        is_filled = pmml.call("not", pmml.among(text, blanks))
        return pmml.derive(name, pmml.choose([(is_filled, label)], ""), Kind.CATEGORY)


def _field(name: str) -> Code:
    return f"<FieldRef field={quoted(name)}/>"


def _is_typed(column: Feature) -> bool:
    """Whether a field of type double takes every training cell. Any other field is text."""
    blanks = (text for text, _ in column.notation.spellings)
    is_padded = any(" " in pattern for pattern in column.notation.patterns)
    return is_plain(column) and not is_padded and set(blanks) <= set(_BLANK_NUMBERS)
