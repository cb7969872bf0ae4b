"""The rules as spreadsheet formulas, in functions that every spreadsheet has.

Hidden cells read each input. Since exactly one rule applies to a row, the sum over the rules of
`AND(conditions) * number` is that rule's number, and a sum can be spread over any number of cells.
"""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache

from core.export.cell_reading.cells import CellReader
from core.export.cell_reading.derived import derived_value, ungrouped
from core.export.cell_reading.labels import label_texts
from core.export.cell_reading.numbers import plain_value
from core.export.workbook_language import Spreadsheet
from core.support.errors import GainwoodError
from core.table.label_aliases import codes_by_value, truth_aliases
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import Rule
from core.tree.schema import Feature
from core.tree.values import Kind, format_value

MOST_CELL_CHARACTERS = 32_767
INSTEAD = "Export it as SQL or Python, or make it smaller with the size slider."

_MOST_FORMULA_CHARACTERS = 8192 - 100  # leaves room for the test for an empty row
_PART_CHARACTERS = 4000  # a formula also has a limit in bytes once compiled
_MOST_ARGUMENTS = 255
_DIGITS = 15
_SERIAL_OF_1970 = 25_569
_FIRST_SOUND_DATE = (61 - _SERIAL_OF_1970) * 86_400  # Excel counts a 29 February 1900


class Formulas:
    """`language.steps` are the hidden cells. `groups` and `numbers` fill the Values sheet."""

    def __init__(self, first_hidden: int) -> None:
        self.language = Spreadsheet(first_hidden)
        self.groups: list[tuple[str, str]] = []  # a column's name, and "|label|label|"
        self.numbers: list[tuple[float, str]] = []  # a value, and the label that has it
        self.unreadable: list[str] = []  # cells that are 1 if an input cannot be read
        self._cells: dict[str, str] = {}  # by column name
        self._label_texts = cache(label_texts)
        self._trims = cache(_can_trim)
        self._tests = cache(self._write_tests)

    def read(self, column: Feature, cell: str) -> None:
        """To a number or seconds since 1970, or "" for a blank; a label to "|label|"."""
        language = self.language
        if column.kind is Kind.CATEGORY:
            self._cells[column.name] = language.step(self._label_reading(column, cell))
            return
        reader = CellReader(language, column, language.step(f'TRIM({cell}&"")'))
        typed = cell if column.kind is Kind.NUMBER else f"ROUND(({cell}-{_SERIAL_OF_1970})*86400,3)"
        value = self._cells[column.name] = language.step(
            f"IF(ISNUMBER({cell}),{typed},{reader.value})"
        )
        self.unreadable.append(language.step(f"IF({reader.is_unreadable(value)},1,0)"))
        if max(map(len, language.steps)) > _MOST_FORMULA_CHARACTERS:
            raise GainwoodError(
                f"“{column.name}” is written in more ways than an Excel formula can read. "
                "Make its cells alike, or export the tree as SQL or Python."
            )

    def derive(self, column: Feature) -> None:
        """In the same forms, from sources that have been read."""

        def label(text: str) -> str:
            return self.language.constant(f"|{self._entries(column, [text])[0]}")

        sources = [self._cells[source.name] for source in column.sources]
        value = derived_value(self.language, column, sources, label)
        self._cells[column.name] = self.language.step(value)

    def _label_reading(self, column: Feature, cell: str) -> str:
        text = f'{cell}&""'
        if truth_aliases(column):
            # As text, TRUE is WAHR in a German Excel and 1 in LibreOffice.
            text = f'IF(ISLOGICAL({cell}),IF({cell},"true","false"),{text})'
        text = f"TRIM({text})" if self._trims(column) else text
        if codes := codes_by_value(column):
            first = len(self.numbers) + 2
            self.numbers += [(value, column.labels[code]) for value, code in codes.items()]
            values, labels = (f"${n}${first}:${n}${len(self.numbers) + 1}" for n in "CD")
            text = self.language.step(text)
            number = f"IF(ISNUMBER({cell}),{cell},{plain_value(self.language, text)})"
            text = f"IFERROR(INDEX(Values!{labels},MATCH({number},Values!{values},0)),{text})"
        text = f"LOWER({text})" if column.notation.ignores_case else text
        return f'"|"&SUBSTITUTE(SUBSTITUTE({text},"^","^^"),"|","^!")&"|"'

    def parts(self, rules: Iterable[Rule]) -> Iterator[str]:
        """Formulas that add up to the number of the rule that applies."""
        terms: list[str] = []
        length = 0
        for rule in rules:
            tests = [test for condition in rule.conditions for test in self._tests(condition)]
            term = f"AND({','.join(tests)})*{rule.number}" if tests else str(rule.number)
            if len(term) > _MOST_FORMULA_CHARACTERS or len(tests) > _MOST_ARGUMENTS:
                raise GainwoodError(
                    f"Rule {rule.number} has {len(rule.conditions):,} conditions, which is more "
                    f"than an Excel formula can hold. {INSTEAD}"
                )
            if terms and length + len(term) > _PART_CHARACTERS:
                yield "+".join(terms)
                terms, length = [], 0
            terms.append(term)
            length += len(term) + 1
        yield "+".join(terms)

    def _write_tests(self, condition: Condition) -> list[str]:
        condition = ungrouped(condition)
        column = condition.column
        cell = self._cells[column.name]
        if isinstance(condition, Interval):
            limits = [
                f"{cell}{sign}{_bound(column, bound)}"
                for sign, bound in ((">", condition.above), ("<=", condition.at_most))
                if math.isfinite(bound)
            ]
            if condition.blank:
                return [f'OR({cell}="",AND({",".join(limits) or "TRUE"}))']
            return [f"ISNUMBER({cell})", *limits]  # text is greater than any number
        if column.kind is not Kind.CATEGORY:
            return [f'{cell}=""' if condition.blank else "FALSE"]
        negated = isinstance(condition, NoneOf)
        codes = [*condition.codes, *[-1] * (condition.blank != negated)]
        # Unlike = and MATCH, FIND minds case and knows no wildcards.
        finds = [f"ISNUMBER(FIND({cell},{group}))" for group in self._store(column, codes)]
        found = finds[0] if len(finds) == 1 else f"OR({','.join(finds) or 'FALSE'})"
        return [f"NOT({found})" if negated else found]

    def _store(self, column: Feature, codes: list[int]) -> Iterator[str]:
        """Put the labels' spellings in as many cells as they need, and give the references."""
        texts = (text for code in codes for text in self._label_texts(column)[code])
        groups: list[str] = []
        for entry in self._entries(column, texts):
            if not groups or len(groups[-1]) + len(entry) > MOST_CELL_CHARACTERS // 2:
                groups.append("|")
            groups[-1] += entry
        for group in groups:
            self.groups.append((column.name, group))
            yield f"Values!$B${len(self.groups) + 1}"

    def _entries(self, column: Feature, texts: Iterable[str]) -> list[str]:
        """Labels as the hidden cells have them, less the first bar."""
        if self._trims(column):
            texts = (re.sub(" +", " ", text).strip(" ") for text in texts)
        if column.notation.ignores_case:
            texts = (low for t in texts for low in (t.lower(), "".join(map(str.lower, t))))
        return [text.replace("^", "^^").replace("|", "^!") + "|" for text in dict.fromkeys(texts)]


def _can_trim(column: Feature) -> bool:
    """TRIM also closes gaps inside a label, which may be all that tells two apart."""
    return column.notation.ignores_case or not any("  " in label for label in column.labels)


def _bound(column: Feature, value: float) -> str:
    shown = format_value(column.kind, value)
    if column.kind is Kind.DATE and value < _FIRST_SOUND_DATE:
        raise GainwoodError(
            f"The tree splits “{column.name}” at {shown}, and Excel's dates begin in March 1900. "
            "Export it as SQL or Python."
        )
    if float(f"{value:.{_DIGITS}g}") != value:
        raise GainwoodError(
            f"The tree splits “{column.name}” at {shown}, and Excel compares only {_DIGITS} "
            f"digits. {INSTEAD}"
        )
    return format_value(Kind.NUMBER, value).upper()
