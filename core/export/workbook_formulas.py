"""The rules as spreadsheet formulas, in functions that every spreadsheet has.

A hidden cell reads each input. Since exactly one rule applies to a row, the sum over the rules of
`AND(conditions) * number` is that rule's number, and a sum can be spread over any number of cells.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from core.export import spellings
from core.support.errors import GainwoodError
from core.tree.conditions import Condition, Interval, NoneOf
from core.tree.rules import Rule
from core.tree.schema import Feature
from core.tree.values import Kind, format_value

ROW = "<<row>>"  # stands for the row's number, and is as long as the largest
MOST_CELL_CHARACTERS = 32_767
INSTEAD = "Export it as SQL or Python, or make it smaller with the size slider."

_MOST_FORMULA_CHARACTERS = 8192 - 100  # leaves room for the test for an empty row
_PART_CHARACTERS = 4000  # a formula also has a limit in bytes once compiled
_MOST_ARGUMENTS = 255
_DIGITS = 15
_SERIAL_OF_1970 = 25_569
_FIRST_SOUND_DATE = (61 - _SERIAL_OF_1970) * 86_400  # Excel counts a 29 February 1900


class Formulas:
    """`cells` names the hidden column that reads each input. `groups` fills the Values sheet."""

    def __init__(self, cells: Mapping[Feature, str]) -> None:
        self._cells = cells
        self.groups: list[tuple[str, str]] = []  # a column's name, and "|label|label|"
        self._label_texts = cache(spellings.label_texts)
        self._trims = cache(_can_trim)
        self._tests = cache(self._write_tests)

    def reading(self, column: Feature, cell: str) -> str:
        """A number or seconds since 1970, or "" for a blank; a label as "|label|"."""
        if column.kind is Kind.CATEGORY:
            text = f'{cell}&""'
            if any(isinstance(v, bool) for v in spellings.typed_values(column).values()):
                # As text, TRUE is WAHR in a German Excel and 1 in LibreOffice.
                text = f'IF(ISLOGICAL({cell}),IF({cell},"true","false"),{text})'
            text = f"TRIM({text})" if self._trims(column) else text
            text = f"LOWER({text})" if spellings.ignores_case(column) else text
            return f'"|"&SUBSTITUTE(SUBSTITUTE({text},"^","^^"),"|","^!")&"|"'
        if column.kind is Kind.NUMBER:
            return f'IF(ISNUMBER({cell}),{cell},IFERROR(VALUE(TRIM({cell}&"")),""))'
        serial = f'IF(ISNUMBER({cell}),{cell},VALUE(SUBSTITUTE(TRIM({cell}&""),"T"," ")))'
        return f'IFERROR(ROUND(({serial}-{_SERIAL_OF_1970})*86400,3),"")'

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
        column = condition.column
        cell = self._cells[column] + ROW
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
        if self._trims(column):
            texts = (re.sub(" +", " ", text).strip(" ") for text in texts)
        if spellings.ignores_case(column):
            texts = (low for t in texts for low in (t.lower(), "".join(map(str.lower, t))))
        groups: list[str] = []
        for text in dict.fromkeys(texts):
            entry = text.replace("^", "^^").replace("|", "^!") + "|"
            if not groups or len(groups[-1]) + len(entry) > MOST_CELL_CHARACTERS // 2:
                groups.append("|")
            groups[-1] += entry
        for group in groups:
            self.groups.append((column.name, group))
            yield f"Values!$B${len(self.groups) + 1}"


def _can_trim(column: Feature) -> bool:
    """TRIM also closes gaps inside a label, which may be all that tells two apart."""
    return spellings.ignores_case(column) or not any("  " in label for label in column.labels)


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
