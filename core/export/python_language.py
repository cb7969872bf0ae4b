"""Python as a language to read cells in."""

from collections.abc import Iterable

from core.export.cell_reading.language import Cases, Code, Language

_TEMPLATES = {
    "last": "{0}[-{1}:]",
    "inner": "{0}[{1} : len({0}) - {2}]",
    "length": "len({0})",
    "replace": "{0}.replace({1}, {2})",
    "trim": "{0}.strip(' ')",
    "lower": "{0}.lower()",
    "is_number": "_is_number({0})",
    "number": "float({0})",
    "has_digit": "re.search('[0-9]', {0})",
    "equal": "{0} == {1}",
    "at_most": "{0} <= {1}",
    "not": "not {0}",
    "times": "{0} * {1}",
    "quotient": "({0} // {1})",
    "minus": "({0} - {1})",
    "divide": "({0} / {1})",
    "floor": "({0} // 1)",
    "none": "nan",
    "is_none": "isnan({0})",
}
_SEPARATORS = {"concat": " + ", "sum": " + ", "all": " and ", "any": " or "}


class Python(Language):
    def __init__(self) -> None:
        self.templates = _TEMPLATES
        self.lists = {name: ("(", separator, ")") for name, separator in _SEPARATORS.items()}
        self.steps: dict[Code, str] = {}  # each with its variable, in order

    def constant(self, value: str | float) -> Code:
        return repr(value)

    def step(self, code: Code, is_number: bool = False) -> Code:
        if code.isidentifier():
            return code
        name = f"{'number' if is_number else 'text'}_{len(self.steps) + 1}"
        return self.steps.setdefault(code, name)

    def choose(self, cases: Cases, otherwise: Code) -> Code:
        gap = "\n        " if len(cases) > 1 else " "
        ifs = "".join(f"{result} if {test} else{gap}" for test, result in cases)
        return f"({gap.strip(' ') and gap}{ifs}{otherwise})"

    def among(self, code: Code, values: Iterable[str | int]) -> Code:
        first, *others = values
        return f"{code} in {(first, *others)!r}" if others else f"{code} == {first!r}"

    def part(self, text: Code, start: int, count: int) -> Code:
        return f"{text}[{start - 1}:{start - 1 + count}]"
