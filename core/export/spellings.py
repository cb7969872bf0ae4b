"""How a column's values may arrive at an export that runs elsewhere, judging by its training cells.

The app reads any spelling of a number, date or label. Code that stands alone can't carry that whole
reader, so it learns the forms that the training table used.
"""

import re
from collections import Counter

from core.tree.schema import Feature
from core.tree.values import Kind, format_value

PLAIN_NUMBER = r"[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"
_TRUTHS = ({"true": True, "false": False}, {"yes": True, "no": False}, {"t": True, "f": False})
_SIGNS = {"(": "-", ")": "", "−": "-", "–": "-", "%": "e-2", "％": "e-2"}


def ignores_case(column: Feature) -> bool:
    return column.notation.ignores_case


def typed_values(column: Feature) -> dict[int, float | bool]:
    """By label code, the number or boolean that another program would have made of the label."""
    labels = [label.lower() for label in column.labels]
    truths = _TRUTHS[0] | {
        word: truth for pair in _TRUTHS for word, truth in pair.items() if set(labels) <= set(pair)
    }
    typed: dict[int, float | bool] = {}
    for code, label in enumerate(labels):
        if label in truths:
            typed[code] = truths[label]
        elif re.fullmatch(PLAIN_NUMBER, label) and abs(number := float(label)) < 2**63:
            typed[code] = int(label) if label.lstrip("+-").isdigit() else number
    # 7 and 007 are the same number, which therefore names neither.
    uses = Counter(typed.values())
    return {code: value for code, value in typed.items() if uses[value] == 1}


def label_texts(column: Feature) -> list[tuple[str, ...]]:
    """By label code, then for blank: each text that stands for it, seen or cast from a type."""
    seen: list[tuple[str, ...]] = [(label,) for label in (*column.labels, "")]
    for text, code in column.notation.spellings:
        seen[code] += (text,)
    taken = {text.strip().lower() for texts in seen for text in texts}
    for code, value in typed_values(column).items():
        if isinstance(value, bool):
            casts = [str(value).lower()]
            if column.labels[code].lower() in _TRUTHS[0]:  # pandas makes floats, if some are blank
                casts += [str(int(value)), str(float(value))]
        else:
            casts = [format_value(Kind.NUMBER, value), repr(float(value))]
            casts = casts if float(value) == value else []
        own = {text.strip().lower() for text in seen[code]}
        seen[code] += tuple(cast for cast in casts if cast in own or cast not in taken)
    return [tuple(dict.fromkeys(texts)) for texts in seen]


def number_replacements(column: Feature) -> list[tuple[str, str]]:
    """What to replace, in order, to turn this column's "$1,200" or "7,5 %" into a plain number."""
    shapes = column.notation.patterns
    marks = {mark for shape in shapes for mark in re.findall(r"[^\d.,+\-()%％−–]+\.?", shape)}
    signs = {sign: plain for sign, plain in _SIGNS.items() if any(sign in s for s in shapes)}
    grouping = "," if column.notation.decimal == "." else "."
    # In "$.5" the point is the number's, and in "kr. 5" the currency's.
    marks = {mark if mark[:-1].strip().isalpha() else mark.rstrip(".") for mark in marks}
    replacements = [(mark, "") for mark in sorted(marks - {"e", "E"}, key=lambda m: (-len(m), m))]
    replacements += signs.items()
    if any(re.search(rf"0[{grouping}]000(?!0)", shape) for shape in shapes):
        replacements.append((grouping, ""))
    if grouping == "." and any("," in shape for shape in shapes):
        replacements.append((",", "."))
    return replacements


def date_separators(column: Feature) -> list[str]:
    """The marks in this column's dates with the year last, such as / in 31/01/2024."""
    matches = (re.match(r"00?([-/.])00?\1(0000)", shape) for shape in column.notation.patterns)
    return sorted({match[1] for match in matches if match})


def unusual_date(column: Feature) -> str | None:
    """The shape of a date here that is neither ISO nor day, month and year with a separator."""
    days = ["0000-00-00", *(f"00?[{mark}]00?[{mark}]0000" for mark in date_separators(column))]
    usual = rf"({'|'.join(days)})([T ]00:00(:00(\.0+)?)?)?"
    return next(
        (shape for shape in column.notation.patterns if not re.fullmatch(usual, shape)), None
    )


def has_time_zones(column: Feature) -> bool:
    return any(
        re.search(r":00(\.0+)? ?([-+]00|z$|utc|gmt)", s.lower()) for s in column.notation.patterns
    )


def blank_cells(column: Feature, pattern: str) -> list[str]:
    """The texts like `pattern` that counted as blank in a number or date column, such as 3+."""
    return [text for text, _ in column.notation.spellings if re.search(pattern, text)]
