"""A date's text: its pattern tells where each field is, and arithmetic gives its seconds.

No language's own dates are used, since they read text by a server's settings, or stop on an error.
"""

import math
import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import product

from core.export.cell_reading.language import Code, Language, Replacements, replaced
from core.export.cell_reading.numbers import values_in_app
from core.table.cells.dates import FIRST_SHORT_YEAR
from core.tree.schema import Feature
from core.tree.values import EPOCH

_ISO = ["0000-00-00", *(f"0000-00-00 00:00{end}" for end in ("z", "+00", "+00:00"))]
_MONTHS = "january february march april may june july august september october november december"
_WORD_SETS = (
    [*_MONTHS.split(), *(name[:3] for name in _MONTHS.split())],
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
    ["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
    ["st", "nd", "rd", "th"],
)
_CLOCK = re.compile(r"(?:(t|,? +| a[t ] )00?:00(?::00(?:\.0+)?)?(.*))?$")
_FIELD = re.compile("(~?0+)")  # ~ marks a month that was a name
_REST = 60  # characters


def date_value(language: Language, feature: Feature, patterns: list[str], text: Code) -> Code:
    call, constant, part, step = language.call, language.constant, language.part, language.step
    patterns = sorted({pattern.lower() for pattern in patterns})
    zones = [(zone, "z") for zone in ("utc", "gmt") if any(zone in each for each in patterns)]
    words = [*zones, *_word_replacements(feature, patterns), ("t", " ")]
    text = step(language.replaced(call("lower", text), words))
    patterns = [re.sub("[0-9]", "0", replaced(each, words)) for each in (*_ISO, *patterns)]
    days, gaps, ends = zip(*(_CLOCK.split(each, maxsplit=1)[:3] for each in patterns), strict=True)

    # The text is rewritten to start with YYYYMMDD, and then with YYYYMMDDhhmmss.
    pattern = language.pattern(text)
    cases = list(_day_cases(language, feature, set(days), text, pattern))
    dated = step(language.choose(cases, constant("")))
    cases = list(_clock_cases(language, set(filter(None, gaps)), dated))
    timed = step(language.choose(cases, constant("0" * 14)))
    end, fraction = _read_end(language, set(filter(None, ends)), timed)

    def field(text: Code, start: int, count: int = 2) -> Code:
        return step(call("number", part(text, start, count)), is_number=True)

    year = field(timed, 1, 4)
    month, day, hour, minute, second = (field(timed, start) for start in range(5, 15, 2))
    is_morning, is_afternoon = (language.holds(end, 1, half) for half in "ap")
    shift = [
        (call("all", is_morning, call("at_most", 12, hour)), constant(-12)),
        (call("all", is_afternoon, call("at_most", hour, 11)), constant(12)),
    ]
    zone = call("sum", call("times", field(end, 3), 3600), call("times", field(end, 5), 60))
    seconds = call(
        "sum",
        call("times", _days_since_1970(language, year, month, day), 86_400),
        call("times", call("sum", hour, language.choose(shift, constant(0))), 3600),
        call("times", minute, 60),
        call(
            "times",
            zone,
            language.choose([(language.holds(end, 2, "+"), constant(-1))], constant(1)),
        ),
        second,
        call("number", fraction),
    )
    last_hour = language.choose(
        [(call("any", is_morning, is_afternoon), constant(12))], constant(23)
    )
    exists = call(
        "all",
        call("is_number", fraction),
        call("any", language.among(fraction, ["0"]), language.holds(fraction, 2, ".")),
        call("at_most", 1, year),
        language.between(1, month, 12),
        language.between(1, day, _days_in_month(language, year, month)),
        call("at_most", hour, last_hour),
        call("at_most", minute, 59),
        call("at_most", second, 59),
    )
    return language.choose([(exists, seconds)], call("none"))


def _word_replacements(feature: Feature, patterns: list[str]) -> Replacements:
    """A month's name becomes ~ and its number. Other words, such as a weekday, go."""
    days = " ".join(_CLOCK.split(pattern, maxsplit=1)[0] for pattern in patterns)
    words = set(re.findall("[a-zà-ü]+", days))
    words = words.union(*(known for known in _WORD_SETS if words & set(known)))
    # SQLite lowers only ASCII letters.
    capitals = {re.sub("[à-ü]", lambda letter: letter[0].upper(), word) for word in words}
    longest_first = sorted(words | capitals, key=lambda word: (-len(word), word))
    moments = values_in_app(feature, [f"1 {word} 2000" for word in longest_first]).tolist()
    return [
        (word, "" if math.isnan(moment) else f"~{EPOCH + timedelta(seconds=moment):%m}")
        for word, moment in zip(longest_first, moments, strict=True)
    ]


def _day_cases(
    language: Language, feature: Feature, days: set[str], text: Code, pattern: Code
) -> Iterator[tuple[Code, Code]]:
    call = language.call
    layouts = {form: order for day in days for form, order in _day_forms(feature, day)}
    for form in sorted(layouts, key=lambda form: (-len(form), form)):
        fields = {"d": [language.constant("01")]}
        for name, match in zip(layouts[form], re.finditer("0+", form), strict=True):
            digits = language.part(text, match.start() + 1, len(match[0]))
            fields[name] = [*[language.constant("0")] * (len(match[0]) == 1), digits]
            if name == "y" and len(match[0]) == 2:
                decades = map(str, range(FIRST_SHORT_YEAR % 100 // 10))
                is_recent = language.among(language.part(text, match.start() + 1, 1), decades)
                old, recent = (language.constant(str(FIRST_SHORT_YEAR // 100 + n)) for n in (0, 1))
                fields[name].insert(0, language.choose([(is_recent, recent)], old))
        rest = language.part(text, len(form) + 1, _REST)
        fits, (year, month, day) = language.holds(pattern, 1, form), (fields[n] for n in "ymd")
        if feature.notation.is_mixed and layouts[form][0] != "y" and len(month) == 1:
            is_no_month = language.among(month[0], map(str, range(13, 32)))
            yield call("all", fits, is_no_month), call("concat", *year, *day, *month, rest)
        yield fits, call("concat", *year, *month, *day, rest)


def _day_forms(feature: Feature, day: str) -> Iterator[tuple[str, str]]:
    """The pattern with days and months of either width, and the order of its fields."""
    pieces = _FIELD.split(day)
    fields = pieces[1::2]
    if fields[0] == "0000":
        order = "ymd"
    elif "~" in day:
        order = "dmy" if fields[1] == "~00" else "mdy" if len(fields) == 3 else "my"
    else:
        order = "mdy" if feature.notation.day_first is False else "dmy"
    order = order[: len(fields)]
    is_like_a_version = order[-1] == "y" and fields[-1] == "00" and not re.search("[~/]", day)
    is_fixed = is_like_a_version or len(fields) == 2 or day == _ISO[0]
    widths = [
        [field] if is_fixed or name == "y" or "~" in field else ["0", "00"]
        for name, field in zip(order, fields, strict=True)
    ]
    for pieces[1::2] in product(*widths):
        yield "".join(pieces), order


def _clock_cases(language: Language, gaps: set[str], dated: Code) -> Iterator[tuple[Code, Code]]:
    pattern, day = language.pattern(dated), language.part(dated, 1, 8)
    midnight = language.call("concat", dated, language.constant("000000"))
    yield language.among(pattern, ["0" * 8]), midnight
    for gap, clock in product(sorted(gaps), ("00:00:00", "0:00:00", "00:00", "0:00")):
        start = 9 + len(gap)
        time = language.replace(language.part(dated, start, len(clock)), ":", "")
        rest = language.part(dated, start + len(clock), _REST)
        padding = [language.constant("0")] * clock.startswith("0:")
        seconds = [language.constant("00")] * (clock.count(":") == 1)
        rewritten = language.call("concat", day, *padding, time, *seconds, rest)
        yield language.holds(pattern, 9, gap + clock), rewritten


def _read_end(language: Language, ends: set[str], timed: Code) -> tuple[Code, Code]:
    """What follows the time, as in "p+0530" for pm and a zone; and 0 with the seconds' fraction."""
    call, constant = language.call, language.constant
    ends = ends | {end.translate(str.maketrans("ap", "pa")) for end in ends}
    ends = ends | {end.translate(str.maketrans("+-", "-+")) for end in ends}
    rest = language.step(language.part(timed, 15, _REST))
    pattern, meanings, fractions = language.pattern(rest), [], []
    for end in sorted(ends, key=lambda end: (-len(end), end)):
        test = language.among(call("last", pattern, len(end)), [end])
        half = next((half for half in "ap" if half in end), "h")
        meaning = constant(f"{half}+0000")
        if zone := re.search("[-+].*", end):
            offset = language.replace(call("last", rest, len(zone[0])), ":", "")
            meaning = call("concat", constant(half), offset, constant("00"))
        meanings.append((test, meaning))
        fractions.append((test, call("inner", rest, 0, len(end))))
    fraction = call("concat", constant("0"), language.choose(fractions, rest))
    return language.step(language.choose(meanings, constant("h+0000"))), language.step(fraction)


def _days_since_1970(language: Language, year: Code, month: Code, day: Code) -> Code:
    """Years are counted from March, so that a leap day is the last of its year."""
    call = language.call
    months = language.step(call("sum", call("times", year, 12), month, -3), is_number=True)
    years = language.step(call("quotient", months, 12), is_number=True)
    of_year = call("sum", months, call("times", years, -12))
    before_month = call("quotient", call("sum", call("times", of_year, 153), 2), 5)
    before_year = call("sum", call("times", years, 365), _leap_days(language, years))
    return call("sum", before_year, before_month, day, -719_469)


def _days_in_month(language: Language, year: Code, month: Code) -> Code:
    earlier = _leap_days(language, language.call("sum", year, -1))
    february = language.call(
        "sum", 28, _leap_days(language, year), language.call("times", earlier, -1)
    )
    cases = [(language.among(month, [2]), february)]
    cases.append((language.among(month, [4, 6, 9, 11]), language.constant(30)))
    return language.choose(cases, language.constant(31))


def _leap_days(language: Language, year: Code) -> Code:
    fourths, hundredths, kept = (language.call("quotient", year, n) for n in (4, 100, 400))
    return language.call("sum", fourths, language.call("times", hundredths, -1), kept)
