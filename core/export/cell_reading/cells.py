"""A number or date column's text as its value, and whether the export could not read it."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core.export.cell_reading.dates import date_value
from core.export.cell_reading.language import Code, Language, Replacements, replaced
from core.export.cell_reading.numbers import is_plain, number_value, plain_value, values_in_app
from core.table.text_arrays import INVISIBLE, SPACES
from core.tree.schema import Feature
from core.tree.values import Kind

_WIDE = dict(zip("０１２３４５６７８９．，－＋／：", "0123456789.,-+/:", strict=True))
_TELLING_START = re.compile(r"(?s)[\W\d_]*.?[\x00-\x7f]?")  # up to its first letter or two


class CellReader:
    """`text` is a cell without the spaces around it, and is empty for a blank.

    `value` is its number, or its seconds since 1970, or none. In a plain column it is taken from
    `cell`, if given, since a number may have more digits than its text.
    """

    def __init__(
        self, language: Language, feature: Feature, text: Code, cell: Code | None = None
    ) -> None:
        self._language = language
        flagged = [text for text, _ in feature.notation.spellings if re.search(r"\d", text)]
        if tidying := _tidying([*feature.notation.patterns, *flagged]):
            text = language.step(language.call("trim", language.replaced(text, tidying)))
        patterns = [replaced(each, tidying).strip(" ") for each in feature.notation.patterns]
        flagged = [replaced(each, tidying).strip(" ") for each in flagged]
        near_misses = _near_misses(feature, flagged)
        self._remarks = set(flagged) - set(near_misses)
        if near_misses:
            blank = (language.among(text, near_misses), language.constant(""))
            text = language.step(language.choose([blank], text))
        self._text = text
        if is_plain(feature):
            self.value = plain_value(language, text, cell)
        elif feature.kind is Kind.NUMBER:
            self.value = number_value(language, feature, patterns, language.step(text))
        else:
            self.value = date_value(language, feature, patterns, text)

    def is_unreadable(self, value: Code) -> Code:
        """`value` refers to `self.value`."""
        language = self._language
        tests = [language.call("is_none", value), language.has_digit(self._text)]
        if self._remarks:
            tests.append(language.call("not", language.call("any", *self._remark_tests())))
        return language.call("all", *tests)

    def _remark_tests(self) -> Iterator[Code]:
        """Training's remarks may be private, so they are known by length and start, less digits."""
        language, text = self._language, self._text
        groups: defaultdict[int, set[tuple[str, int]]] = defaultdict(set)
        for remark in self._remarks:
            start = _TELLING_START.findall(re.sub("[0-9]", "0", remark))[0]
            groups[len(start)].add((start, len(remark)))
        pattern = language.pattern(text)
        for count, group in sorted(groups.items()):
            starts, lengths = (sorted(set(each)) for each in zip(*group, strict=True))
            yield language.call(
                "all",
                language.among(language.part(pattern, 1, count), starts),
                language.among(language.call("length", text), lengths),
            )


def _tidying(texts: list[str]) -> Replacements:
    """Turns the odd spaces and wide digits that these texts have into ordinary ones."""
    everything = "|".join(texts)
    spaces = [(space, " ") for space in SPACES[1:] + INVISIBLE if space in everything]
    wide = [*_WIDE.items()] if re.search("[０-９]", everything) else []
    widest = max(map(len, re.findall(" +", replaced(everything, spaces))), default=1)
    return spaces + wide + [("  ", " ")] * (widest - 1).bit_length()


def _near_misses(feature: Feature, flagged: list[str]) -> list[str]:
    """Flagged cells, such as 2024-02-30, that would be readable with other digits."""
    others = [re.sub(r"\b1111\b", "2011", re.sub("[0-9]", "1", text)) for text in flagged]
    readable = ~np.isnan(values_in_app(feature, others))
    return sorted({text for text, is_near in zip(flagged, readable, strict=True) if is_near})
