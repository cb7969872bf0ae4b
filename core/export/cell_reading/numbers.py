"""A number's text: a frame such as ($…) or …% is taken off, and then the marks between digits."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from core.export.cell_reading.language import Code, Language
from core.table.column import Column, ColumnStyle
from core.table.label_aliases import PLAIN_NUMBER
from core.tree.schema import Feature
from core.tree.values import Kind

_DIGITS = re.compile(r"(?:(?<![^\W\d])[.,])?0(?:[0.,'’ ]*0)?(?:[eE][-+]?0+)?")
_SAMPLE = 1.5


def is_plain(feature: Feature) -> bool:
    """Whether it is a number column whose cells were all written as programs write them."""
    notation = feature.notation
    has_plain_cells = all(re.fullmatch(f" *{PLAIN_NUMBER} *", each) for each in notation.patterns)
    return feature.kind is Kind.NUMBER and notation.decimal == "." and has_plain_cells


def values_in_app(feature: Feature, texts: Sequence[str]) -> np.ndarray:
    """Asking the app what a form means saves stating its rules a second time."""
    style = ColumnStyle(feature.kind, decimal=".", units=feature.notation.units)
    return Column.from_text("", texts, style).values


def plain_value(language: Language, text: Code, cell: Code | None = None) -> Code:
    case = language.call("is_number", text), language.call("number", cell or text)
    return language.choose([case], language.call("none"))


def number_value(language: Language, feature: Feature, patterns: list[str], text: Code) -> Code:
    notation, call, constant = feature.notation, language.call, language.constant
    frames = _frames(feature, patterns)
    cases = list(_unframing(language, feature, frames, text))
    signs = {before + after for before, after in frames}
    zeros = {*patterns, *(form for sign in signs for form in (f"{sign}-", f"-{sign}"))}
    zeros = {zero.replace(" ", "") for zero in zeros if "0" not in zero}
    if zeros := {zero for zero in zeros if values_in_app(feature, [zero])[0] == 0}:  # $ -
        is_zero = language.among(language.replace(text, " ", ""), sorted(zeros))
        cases.insert(0, (is_zero, constant("0")))
    if notation.percent:  # a plain number could mean two things, unless it is 0
        rest = language.replaced(text, [(notation.decimal, ""), ("0", "")])
        cases.append((language.among(rest, [""]), text))
    bare = language.step(language.choose(cases, constant("") if notation.percent else text))

    # Between ^ and $, with a leading zero made too long to be a first group.
    ends = call("concat", constant("^"), bare, constant("$"))
    pattern = language.pattern(language.replaced(ends, [("^-", "^"), ("^+", "^"), ("^0", "^0000")]))
    cases = []
    marks = list(_marks(feature, patterns))
    for decimal, grouping in marks:
        lakhs = [(",00,", ",000,")] * 2 * any(",00," in each for each in patterns)
        groups = language.step(language.replaced(pattern, [*lakhs, (f"{grouping}000", "g")]))
        misplaced = [
            *sorted({mark for pair in marks for mark in pair} - {decimal}),
            "g0",
            "0000g",
            "^g",
        ]
        misplaced += [
            decimal + end for end in ("g", "0g", "00g", "000g", f"000{decimal}", "$", "e")
        ]
        plain = language.replaced(bare, [(grouping, ""), *[(",", ".")] * (decimal == ",")])
        cases.append((language.lacks(groups, misplaced), plain))
    return plain_value(language, language.step(language.choose(cases, constant(""))))


def _marks(feature: Feature, patterns: list[str]) -> Iterator[tuple[str, str]]:
    """Each decimal mark and thousands mark to try, the usual ones first."""
    usual = (".", ",") if feature.notation.decimal == "." else (",", ".")
    gaps = [gap for gap in " '’" if any(f"0{gap}000" in pattern for pattern in patterns)]
    for decimal, other in (usual, usual[::-1])[: 1 + feature.notation.is_mixed]:
        yield from ((decimal, grouping) for grouping in (other, *gaps))


def _frames(feature: Feature, patterns: list[str]) -> list[tuple[str, str]]:
    """What training had before and after the digits, also with the other sign and other units."""
    units = [unit for unit, _ in feature.notation.units]
    unit_at_end = "|".join(re.escape(re.sub("[0-9]", "0", unit)) + "$" for unit in units)
    frames = {("", "")}
    for pattern in patterns:
        before, *after = _DIGITS.split(re.sub(unit_at_end, "", pattern), maxsplit=1)
        if after:
            before, unsigned = before.strip(), before.strip("-−–+( ")
            frames |= {(before, after[0].strip())}
            frames |= {(sign + unsigned, after[0].strip("-) ")) for sign in ("", "-")}
    frames |= {(f"{before}.", after) for before, after in frames if before.isalpha()}  # kr.
    frames = {(before, after + unit) for before, after in frames for unit in ("", *units)}
    frames = {("" if before in "-+" else before, after) for before, after in frames}
    return sorted(frames - {("", "")}, key=lambda frame: (-len("".join(frame)), frame))


def _unframing(
    language: Language, feature: Feature, frames: list[tuple[str, str]], text: Code
) -> Iterator[tuple[Code, Code]]:
    """A test for each frame, and the digits with the frame's sign and power of ten."""
    call, constant = language.call, language.constant
    samples = values_in_app(feature, [f"{before}{_SAMPLE}{after}" for before, after in frames])
    for (before, after), sample in zip(frames, samples.tolist(), strict=True):
        if math.isnan(sample):
            continue
        tests = [language.holds(text, 1, before)] if before else []
        tests += [language.among(call("last", text, len(after)), [after])] if after else []
        power = round(math.log10(abs(sample) / _SAMPLE))
        pieces = [call("trim", call("inner", text, len(before), len(after)))]
        pieces = [constant("-")] * (sample < 0) + pieces + [constant(f"e{power}")] * bool(power)
        if power == -2 or not feature.notation.percent:
            yield call("all", *tests), call("concat", *pieces)
