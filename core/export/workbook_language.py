"""Spreadsheet formulas as a language to read cells in. Each step is a hidden column."""

import re
from string import digits

from xlsxwriter.utility import xl_col_to_name

from core.export.cell_reading.language import Cases, Code, Language

ROW = "<<row>>"  # stands for the row's number, and is as long as the largest
_MOST_NESTED_CASES = 10  # keeps a formula far from its limits of length and depth

# VALUE follows the computer's language: it is given only digits, and that language's decimal mark.
_VALUE = 'VALUE(SUBSTITUTE({0},".",MID(1/2,2,1)))'
_TEMPLATES = {
    "part": "MID({0},{1},{2})",
    "last": "RIGHT({0},{1})",
    "inner": "MID({0},1+{1},LEN({0})-{1}-{2})",
    "length": "LEN({0})",
    "replace": "SUBSTITUTE({0},{1},{2})",
    "trim": "TRIM({0})",
    "lower": "LOWER({0})",
    "number": f"IFERROR({_VALUE},0)",
    "equal": "EXACT({0},{1})",
    "at_most": "{0}<={1}",
    "not": "NOT({0})",
    "times": "{0}*{1}",
    "quotient": "INT({0}/{1})",
    "minus": "({0}-{1})",
    "divide": "({0}/{1})",
    "floor": "INT({0})",
    "none": '""',
    "is_none": '{0}=""',
}


class Spreadsheet(Language):
    def __init__(self, first_column: int) -> None:
        self._first_column = first_column
        self.steps: dict[Code, str] = {}  # each with its cell, from `first_column` on
        self.lists = {
            "concat": ("(", "&", ")"),
            "sum": ("(", "+", ")"),
            "all": ("AND(", ",", ")"),
            "any": ("OR(", ",", ")"),
        }
        self.templates = _TEMPLATES | {"is_number": _plain_number_test()}

    def constant(self, value: str | float) -> Code:
        if not isinstance(value, str):
            return str(value)
        parts = [
            f"CHAR({ord(part)})" if place % 2 else '"' + part.replace('"', '""') + '"'
            for place, part in enumerate(re.split(r"([\x00-\x1f])", value))
        ]
        return self.call("concat", *parts)

    def step(self, code: Code, is_number: bool = False) -> Code:
        if code in self.steps.values():
            return code
        cell = xl_col_to_name(self._first_column + len(self.steps)) + ROW
        return self.steps.setdefault(code, cell)

    def choose(self, cases: Cases, otherwise: Code) -> Code:
        for done, (test, result) in enumerate(reversed(cases), 1):
            otherwise = f"IF({test},{result},{otherwise})"
            if done % _MOST_NESTED_CASES == 0:
                otherwise = self.step(otherwise)
        return otherwise


def _plain_number_test() -> str:
    """VALUE alone would also take 1,5 or 3-5, as the computer's language has it."""
    rest = '"^"&LOWER({0})'
    signs = [("^-", ""), ("^+", ""), ("e-", "e"), ("e+", "e")]
    for old, new in (*signs, *((character, "") for character in f"^e{digits}")):
        rest = f'SUBSTITUTE({rest},"{old}","{new}")'
    return f'AND({{0}}<>"",SUBSTITUTE({rest},".","",1)="",ISNUMBER({_VALUE}))'
