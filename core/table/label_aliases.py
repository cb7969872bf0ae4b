"""Other texts for a label, which arise when a program stores it as a number or a boolean."""

import re
from collections import Counter

from core.tree.schema import Feature
from core.tree.values import EXACT_DIGITS

PLAIN_NUMBER = r"[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-2]?[0-9]{1,2})?"
"""A number as programs write it. A longer exponent would overflow, which stops a query."""
_TRUTHS = (("true", "false"), ("yes", "no"), ("t", "f"))
_STORED_TRUTHS = (("true", "1", "1.0"), ("false", "0", "0.0"))


def codes_by_value(feature: Feature) -> dict[float, int]:
    """The labels that are numbers, by their value. 7 and 007 are one value, which names neither.

    >>> codes_by_value(Feature("code", "category", ("01067", "7", "007", "3+")))
    {1067.0: 0}
    """
    is_number = re.compile(PLAIN_NUMBER).fullmatch
    pairs = [(float(text) + 0.0, n) for n, text in enumerate(feature.labels) if is_number(text)]
    uses = Counter(value for value, _ in pairs)
    return {value: n for value, n in pairs if uses[value] == 1 and abs(value) < 10**EXACT_DIGITS}


def truth_aliases(feature: Feature) -> dict[str, int]:
    """What a boolean is as text, in lower case, with the code of the label that it stands for.

    >>> truth_aliases(Feature("paid", "category", ("Yes",)))
    {'true': 0, '1': 0, '1.0': 0}
    """
    labels = [label.lower() for label in feature.labels]
    words = next((pair for pair in _TRUTHS if set(labels) <= set(pair)), _TRUTHS[0])
    found = [pair for pair in zip(words, _STORED_TRUTHS, strict=True) if labels.count(pair[0]) == 1]
    values = codes_by_value(feature) if found else {}
    return {
        text: labels.index(word)
        for word, texts in found
        for text in texts
        if text.isalpha() or not (text in labels or float(text) in values)
    }
