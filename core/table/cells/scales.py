"""Recognises labels that plainly have an order: low to high, a Likert scale, ranges of a number."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

MOST_STEPS = 30
_LEAST_STEPS = 3  # two labels split alike in any order

_MIDDLE = "medium, med, mid, middle, moderate, intermediate, average, normal"
# Steps are parted by <, and names for one step by commas. The step in brackets is the middle.
_SCALES = (
    f"lowest < low, lower, l < below average < [{_MIDDLE}, m] < above average"
    " < high, higher, h < highest, extreme, critical, urgent",
    "terrible, awful < poor, bad < fair < below average"
    f" < [{_MIDDLE}, typical, ok, okay, neutral, satisfactory] < above average"
    " < good < great < excellent < outstanding",
    f"xxs < xs, tiny < small, s < [{_MIDDLE}, midsize, m] < large, big, l < xl, huge < xxl < xxxl",
    f"minimal < mild, minor, slight, light, weak < [{_MIDDLE}]"
    " < severe, major, serious, heavy, strong < extreme, critical",
    "never < almost never < rarely, seldom < occasionally < [sometimes] < often, frequently"
    " < usually < almost always < always",
    "never < yearly, annually < quarterly < [monthly] < weekly < daily",
    "freezing < cold < cool < [mild, moderate] < warm < hot",
    "negative < [neutral] < positive",
    "worse < [same, about the same, no change, unchanged] < better",
    f"short < [{_MIDDLE}] < long, tall",
    f"slow < [{_MIDDLE}] < fast",
    f"easy < [{_MIDDLE}, neutral] < hard, difficult",
    "few < [some] < many < most < all, full",
    "child < teen, teenager < youth, young < [adult, middle aged, middle] < senior, old, elderly",
    "beginner, novice < [intermediate] < advanced < expert",
    "primary < [secondary] < tertiary",
    "less than high school < high school < [some college, junior college, associate]"
    " < bachelor, bachelors < master, masters, graduate < doctorate, phd",
    "first, 1st < second, 2nd < [third, 3rd] < fourth, 4th < fifth, 5th",
    "bronze < [silver] < gold < platinum",
    "$ < $$ < [$$$] < $$$$",
    "niedrig, gering, klein, schlecht < [mittel] < hoch, gross, gut",
    "faible, bas, petit, mauvais < [moyen] < élevé, haut, grand, bon",
    "bajo, baja, baixo, baixa, basso < [medio, media, médio, média] < alto, alta",
    "低, 小, 差 < [中, 中等, 一般] < 良 < 高, 大, 好, 优",
    "少年 < 青年 < [中年] < 老年",
)
_NEUTRAL = re.compile(r"neutral|undecided|neither .+ nor .+")
_ABSENT = re.compile(
    r"none|absent|无|no (?!answer|opinion|respon|reply|comment|idea|data|info|rating|record)\w+"
)
"""No garage is less than a poor one, but no answer has no place on the scale."""
_STRENGTHS = {
    **dict.fromkeys(("extremely", "completely", "totally"), 0.4),
    **dict.fromkeys(("very", "v", "strongly", "highly", "extra", "much", "sehr", "très"), 0.3),
    **dict.fromkeys(("muy", "muito", "非常", "很"), 0.3),
    **dict.fromkeys(("quite", "mostly", "pretty"), -0.1),
    **dict.fromkeys(("fairly", "moderately", "rather"), -0.2),
    "somewhat": -0.3,
    **dict.fromkeys(("slightly", "a little"), -0.4),
}
"""How far a word before a step moves it away from the middle."""
_DENIALS = {"not at all": -1.3, "not very": -0.6, "not too": -0.6, "not so": -0.6, "not": -1.0}
_QUALIFIED = re.compile(f"(?:({'|'.join([*_DENIALS, *_STRENGTHS])})(?: |$|(?<=[v常很])))?(.*)")

_NUMBER = re.compile(r"((?:(?<![\w%])-)?(?:\d+\.?\d*|\binf\b))(k\b)?")
_BELOW = re.compile(r"[<≤]|\b(?:under|below|less|fewer|lt|up to|younger)\b|以下")
_ABOVE = re.compile(r"[>≥+]|\b(?:over|above|more|gt|plus|older|up$)|-$|以上")
_BETWEEN = re.compile(r"[-–—~…,至到]|\.\.|\b(?:to|and)\b|<.*<")
_FILLERS = {"to", "and", "or", "than", "x", "至", "到"}


def _ranks(scale: str) -> dict[str, int]:
    steps = scale.split(" < ")
    middle = next(place for place, step in enumerate(steps) if step.startswith("["))
    return {
        name: place - middle
        for place, step in enumerate(steps)
        for name in step.strip("[]").split(", ")
    }


_RANKS = [_ranks(scale) for scale in _SCALES]


def scale_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels from lowest to highest, if each has a step of its own on one scale. Else none.

    >>> scale_order(["Good", "Poor", "Very_Good", "Typical"])
    ('Poor', 'Typical', 'Good', 'Very_Good')
    >>> scale_order(["20+", "5-9", "10-19", "<5"])
    ('<5', '5-9', '10-19', '20+')
    >>> scale_order(["Agree", "Neutral", "Disagree", "Don't know"])
    ()
    """
    if not _LEAST_STEPS <= len(labels) <= MOST_STEPS:
        return ()
    texts = [label.casefold() for label in labels]
    ranks = _word_ranks(texts) or _range_ranks(texts)
    return tuple(label for _, label in sorted(zip(ranks, labels, strict=True))) if ranks else ()


def _word_ranks(texts: list[str]) -> list[float] | None:
    # A code in front, as in "1 - Poor", proves no order: regions have such codes too.
    texts = [" ".join(re.sub(r"^\d+[ _.=):-]+|[_.-]", " ", text).split()) for text in texts]
    parts = [_QUALIFIED.findall(text)[0] for text in texts]
    # Any word makes a scale with its opposite and its degrees: unlikely, likely, very likely.
    stem = min((word for _, word in parts if not _NEUTRAL.fullmatch(word)), key=len, default="")
    own = {stem: 1, **{prefix + stem: -1 for prefix in ("un", "dis", "in")}}
    own |= {text: 0 for text in texts if _NEUTRAL.fullmatch(text)}
    for scale in (*_RANKS, own):
        ranks = []
        for text, (degree, word) in zip(texts, parts, strict=True):
            if (rank := _rank(text, degree, word, scale)) is None:
                break
            ranks.append(rank)
        if len(set(ranks)) == len(texts):
            return ranks
    return None


def _rank(text: str, degree: str, word: str, scale: Mapping[str, int]) -> float | None:
    if text in scale:
        return scale[text]
    if word not in scale:
        return -math.inf if _ABSENT.fullmatch(text) else None
    if degree in _DENIALS:
        return _DENIALS[degree] if scale[word] > 0 else None
    return scale[word] + math.copysign(1, scale[word]) * _STRENGTHS[degree]


def _range_ranks(texts: list[str]) -> list[float] | None:
    """Ranges of one unit that do not overlap. Plain numbers alone may be codes, and have none."""
    spans = []
    for text in texts:
        if (span := _span(text)) is None:
            return None
        spans.append(span)
    words = (re.findall(r"[^\W\d_]+", _without_limits(text)) for text in texts)
    units = {" ".join(w.rstrip("s") for w in each if w not in _FILLERS) for each in words}
    ascending = sorted(set(spans))
    is_scale = (
        len(ascending) == len(spans)
        and len(units - {"", "none", "never"}) <= 1
        and all(lower[1] <= upper[0] for lower, upper in pairwise(ascending))
        and any(low < high for low, high in spans)
    )
    return [ascending.index(span) for span in spans] if is_scale else None


def _without_limits(text: str) -> str:
    return _ABOVE.sub(" ", _BELOW.sub(" ", _NUMBER.sub(" ", text)))


def _span(text: str) -> tuple[float, float] | None:
    """The lowest and the highest number that a label stands for."""
    if text in ("none", "never"):
        return -math.inf, -math.inf
    if not text.startswith(("(", "[")):  # in (100,200] the comma parts two numbers
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    found = list(_NUMBER.finditer(text.replace("..", "……")))
    numbers = [float(match[1]) * (1000 if match[2] else 1) for match in found]
    if len(found) == 2 and _BETWEEN.search(text[found[0].end() : found[1].start()]):
        low, high = numbers
        if found[1][2] and not found[0][2] and low * 1000 < high:  # 15-25k
            low *= 1000
        return (low, high) if low < high else None
    if len(found) != 1:
        return None
    if _BELOW.search(text):
        return -math.inf, numbers[0]
    return numbers[0], math.inf if _ABOVE.search(text) else numbers[0]
