"""What differs between the databases, and SQL as a language to read cells in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.export.cell_reading.language import Cases, Code, Language
from core.export.options import Dialect
from core.table.label_aliases import PLAIN_NUMBER
from core.tree.values import EXACT_DIGITS, Kind, format_value

_STANDARD = {
    "part": "SUBSTR({0}, {1}, {2})",
    "last": "RIGHT({0}, {1})",
    "inner": "SUBSTR({0}, 1 + {1}, LENGTH({0}) - {1} - {2})",
    "length": "LENGTH({0})",
    "replace": "REPLACE({0}, {1}, {2})",
    "trim": "TRIM({0})",
    "lower": "LOWER({0})",
    "number": "CAST({0} AS DOUBLE PRECISION)",
    "equal": "{0} = {1}",
    "at_most": "{0} <= {1}",
    "not": "NOT ({0})",
    "times": "{0} * {1}",
    "quotient": "FLOOR({0} / {1})",
    "minus": "({0} - {1})",
    "divide": "({0} / {1})",
    "floor": "FLOOR({0})",
    "none": "NULL",
    "is_none": "{0} IS NULL",
    # Beside those of every Language:
    "text": "CAST({0} AS TEXT)",
    "exact": "{0}",  # text that compares exactly, whatever the column's collation
}
_PLAIN = f"'^{PLAIN_NUMBER}$'".replace("{", "{{").replace("}", "}}")


@dataclass(frozen=True)
class Syntax:
    templates: dict[str, str]
    character: str
    quotes: str = '""'
    string_prefix: str = ""
    unsafe: str = r"[\x00-\x08\x0b-\x1f]"  # characters that are written by their number
    concat: tuple[str, str, str] = ("(", " || ", ")")


SYNTAXES = {
    # The default, so it keeps to what DuckDB and PostgreSQL also understand wherever it can.
    Dialect.SQLITE: Syntax(
        _STANDARD
        | {
            "last": "SUBSTR({0}, LENGTH({0}) + 1 - {1})",
            "quotient": "ROUND({0} / {1} - 0.499)",  # some builds lack FLOOR
            "floor": "(ROUND({0}) - CASE WHEN ROUND({0}) > {0} THEN 1 ELSE 0 END)",
            "is_text": "typeof({0}) IN ('text', 'VARCHAR')",
            # SQLite has no patterns, and would cast 30-35 to 30.
            "is_number": "(RTRIM(LTRIM(LTRIM(LOWER({0}), '+-'), '0123456789.'), '0123456789')"
            " IN ('', 'e', 'e+', 'e-') AND LTRIM({0}, '+-.') <> LTRIM({0}, '+-.0123456789')"
            " AND {0} = RTRIM({0}, 'eE+-') AND SUBSTR({0}, 2, 1) NOT IN ('+', '-')"
            " AND {0} NOT LIKE '%.%.%')",
        },
        character="char({})",
    ),
    Dialect.POSTGRESQL: Syntax(
        _STANDARD
        | {
            "is_text": "pg_typeof({0}) IN ('text', 'varchar', 'char')",
            "is_number": f"{{0}} ~ {_PLAIN}",
            "has_digit": "{0} ~ '[0-9]'",
        },
        character="chr({})",
        unsafe=r"[\x00-\x08\x0b-\x1f\\]",  # a server setting changes what a backslash means
    ),
    Dialect.DUCKDB: Syntax(
        _STANDARD
        | {
            "is_text": "typeof({0}) = 'VARCHAR'",
            "is_number": f"{{0}} ~ {_PLAIN}",
            "has_digit": "regexp_matches({0}, '[0-9]')",
            "number": "TRY_CAST({0} AS DOUBLE)",
        },
        character="chr({})",
    ),
    Dialect.MYSQL: Syntax(
        _STANDARD
        | {
            "text": "CONVERT({0} USING utf8mb4)",
            "exact": "{0} COLLATE utf8mb4_bin",
            "inner": "SUBSTR({0}, 1 + {1}, CHAR_LENGTH({0}) - {1} - {2})",
            "length": "CHAR_LENGTH({0})",
            "is_text": "CHARSET({0}) <> 'binary'",
            "is_number": f"{{0}} REGEXP {_PLAIN}",
            "has_digit": "{0} REGEXP '[0-9]'",
            "number": "({0} + 0e0)",
        },
        character="CHAR({} USING utf8mb4)",
        quotes="``",
        string_prefix="_utf8mb4",
        unsafe=r"[\x00-\x1f\\]",
        concat=("CONCAT(", ", ", ")"),
    ),
    Dialect.SQL_SERVER: Syntax(
        _STANDARD
        | {
            "text": "CONVERT(NVARCHAR(4000), {0}, 126)",  # ISO for dates, unrounded for floats
            "exact": "{0} COLLATE Latin1_General_100_BIN2",
            "part": "SUBSTRING({0}, {1}, {2})",
            "inner": "SUBSTRING({0}, 1 + {1}, LEN({0}) - {1} - {2})",
            "length": "LEN({0})",
            # '01' takes the cell's type, and only text keeps the 0.
            "is_text": "CONVERT(NVARCHAR(50), COALESCE(NULLIF({0}, {0}), '01')) = N'01'",
            "is_number": "({0} LIKE '%[0-9]%' AND {0} NOT LIKE '%[^-+.eE0-9]%'"
            " AND TRY_CAST({0} AS FLOAT) IS NOT NULL)",
            "has_digit": "{0} LIKE '%[0-9]%'",
            "number": "TRY_CAST({0} AS FLOAT)",
        },
        character="NCHAR({})",
        quotes="[]",
        string_prefix="N",
        unsafe=r"[\x00-\x1f]",
        concat=("(", " + ", ")"),
    ),
}


class Sql(Language):
    """`layers` holds the steps by name. Those of a layer use only the layers before it."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self.templates = syntax, syntax.templates
        self.lists = {
            "concat": syntax.concat,
            "sum": ("(", " + ", ")"),
            "all": ("(", " AND ", ")"),
            "any": ("(", " OR ", ")"),
        }
        self.layers: list[dict[str, Code]] = []
        self._names: dict[Code, str] = {}
        self._layer_of: dict[str, int] = {}

    def name(self, name: str) -> Code:
        opening, closing = self._syntax.quotes[0], self._syntax.quotes[1]
        return opening + name.replace(closing, closing * 2) + closing

    def constant(self, value: str | float) -> Code:
        if not isinstance(value, str):
            return number_literal(value)
        syntax = self._syntax
        parts = [
            syntax.character.format(ord(part))
            if place % 2
            else syntax.string_prefix + "'" + part.replace("'", "''") + "'"
            for place, part in enumerate(re.split(f"({syntax.unsafe})", value))
        ]
        return self.call("concat", *parts)

    def step(self, code: Code, is_number: bool = False) -> Code:
        if code in self._layer_of:
            return code
        if code not in self._names:
            used = (self._layer_of.get(name, -1) for name in re.findall(r"gainwood_\d+", code))
            name = self._names[code] = f"gainwood_{len(self._names) + 1}"
            layer = self._layer_of[name] = max(used, default=-1) + 1
            self.layers += [{}] * (layer == len(self.layers))
            self.layers[layer][name] = code
        return self._names[code]

    def choose(self, cases: Cases, otherwise: Code) -> Code:
        gap = "\n        " if len(cases) > 1 else " "
        whens = "".join(f"{gap}WHEN {test} THEN {result}" for test, result in cases)
        rest = "" if otherwise == "NULL" else f"{gap}ELSE {otherwise}"
        return f"CASE{whens}{rest} END" if cases else otherwise

    def among(self, code: Code, values: Iterable[str | int]) -> Code:
        first, *others = map(self.constant, values)
        return f"{code} IN ({', '.join([first, *others])})" if others else f"{code} = {first}"


def number_literal(value: float, approximate: bool = False) -> Code:
    """With an exponent a literal is a float. Without one it is a decimal, cast with less care."""
    text = format_value(Kind.NUMBER, value)
    return f"{text}e0" if "e" not in text and (approximate or len(text) > EXACT_DIGITS) else text
