"""The texts that an export looks for, to know a label."""

from core.table.label_aliases import truth_aliases
from core.tree.schema import Feature


def label_texts(feature: Feature) -> list[tuple[str, ...]]:
    """By label code, then for blank: the spellings seen in training, and those of a boolean."""
    texts: list[tuple[str, ...]] = [(label,) for label in (*feature.labels, "")]
    for text, code in (*feature.notation.spellings, *truth_aliases(feature).items()):
        texts[code] += (text,)
    return texts
