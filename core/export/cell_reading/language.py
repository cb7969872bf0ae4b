"""The few operations on text and numbers that SQL, Python, PMML and spreadsheets all have."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from string import digits
from typing import TypeAlias

Code: TypeAlias = str
"""An expression in the language of an export."""
Cases: TypeAlias = Sequence[tuple[Code, Code]]
Replacements: TypeAlias = Sequence[tuple[str, str]]

_MOST_NESTED_CALLS = 14  # SQLite's parser has a small stack


class Language(ABC):
    """Writes expressions. Text is never null, and only `choose` is sure to skip what it need not.

    `templates` has these operations, with {0} and so on for their arguments:

    - part(text, start, count), last(text, count), inner(text, skipped, dropped), length(text),
      replace(text, old, new), trim(text), lower(text); places count from 1
    - is_number(text) and number(text), for a plain number; has_digit(text), if there is a short way
    - equal(a, b), at_most(a, b), not(test), times(a, b), quotient(a, b) of small whole numbers
    - minus(a, b), divide(a, b), floor(a)
    - none() and is_none(value), for a blank

    `lists` has the start, separator and end of concat, sum, all and any.
    """

    templates: Mapping[str, str]
    lists: Mapping[str, tuple[str, str, str]]

    @abstractmethod
    def constant(self, value: str | float) -> Code: ...

    @abstractmethod
    def step(self, code: Code, is_number: bool = False) -> Code:
        """Work something out once. The result refers to it."""

    @abstractmethod
    def choose(self, cases: Cases, otherwise: Code) -> Code:
        """The result of the first case whose test holds."""

    def call(self, operation: str, *arguments: Code | int) -> Code:
        codes = [each if isinstance(each, str) else self.constant(each) for each in arguments]
        if operation not in self.lists:
            return self.templates[operation].format(*codes)
        start, separator, end = self.lists[operation]
        return codes[0] if len(codes) == 1 else start + separator.join(codes) + end

    def among(self, code: Code, values: Iterable[str | int]) -> Code:
        return self.call("any", *(self.call("equal", code, self.constant(v)) for v in values))

    def between(self, low: Code | int, code: Code, high: Code | int) -> Code:
        return self.call("all", self.call("at_most", low, code), self.call("at_most", code, high))

    def part(self, text: Code, start: int, count: int) -> Code:
        return self.call("part", text, start, count)

    def holds(self, text: Code, start: int, piece: str) -> Code:
        return self.among(self.part(text, start, len(piece)), [piece])

    def replace(self, text: Code, old: str, new: str) -> Code:
        return self.call("replace", text, self.constant(old), self.constant(new))

    def replaced(self, text: Code, replacements: Replacements) -> Code:
        for done, (old, new) in enumerate(replacements):
            is_deep = done and done % _MOST_NESTED_CALLS == 0
            text = self.replace(self.step(text) if is_deep else text, old, new)
        return text

    def lacks(self, text: Code, pieces: Iterable[str]) -> Code:
        return self.call("equal", self.replaced(text, [(piece, "") for piece in pieces]), text)

    def has_digit(self, text: Code) -> Code:
        if "has_digit" in self.templates:
            return self.call("has_digit", text)
        return self.call("not", self.lacks(text, digits))

    def pattern(self, text: Code) -> Code:
        """The text with each digit as 0, as in `Notation.patterns`."""
        return self.step(self.replaced(text, [(digit, "0") for digit in digits[1:]]))


def replaced(text: str, replacements: Replacements) -> str:
    """What `Language.replaced` will make of a text."""
    for old, new in replacements:
        text = text.replace(old, new)
    return text
