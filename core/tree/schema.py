"""What a tree knows of its columns. It is settled at training, and travels with the tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from core.tree.derivation import Derivation
from core.tree.kinds import Kind
from core.tree.values import BLANK, NEW

MOST_CLASSES = 1000


@dataclass(frozen=True)
class Notation:
    """How a column's cells were written, and so how new cells are to be read."""

    decimal: str = "."
    knows_decimal: bool = False
    """Whether any cell had a point or a comma. Whole numbers and typed cells tell nothing."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. None if training had no such dates."""
    is_mixed: bool = False
    """Whether some cells could only be read with the other mark, or in the other order."""
    percent: bool | None = False
    """Whether the numbers were percentages. None if only some were."""
    units: tuple[tuple[str, int], ...] = ()
    """What may follow a number, each with the power of ten that it multiplies by."""
    ignores_case: bool = False
    """Whether labels that differ only in case or spacing are one label."""
    patterns: tuple[str, ...] = ()
    """Numbers and dates with each digit as 0, such as $0,000.00. Plain numbers have none."""
    spellings: tuple[tuple[str, int], ...] = ()
    """Cells that were read as a label spelt otherwise, or as BLANK, each with that code."""


@dataclass(frozen=True, eq=False)
class Feature:
    """A column without its cells. A category's values are places in `labels`."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = field(default=(), repr=False)
    notation: Notation = field(default_factory=Notation, repr=False)
    is_ordered: bool = field(default=False, repr=False)
    """Whether `labels`, and so the codes, run from the lowest to the highest."""
    derivation: Derivation | None = field(default=None, repr=False)
    sources: tuple["Feature", ...] = field(default=(), repr=False)
    """The columns that `derivation` names. They need not be inputs, and may be derived too."""

    @property
    def code_of_place(self) -> tuple[int, ...]:
        """For a derived category, the code of each of `Derivation.place_labels`, or NEW."""
        assert self.derivation
        codes = {label: code for code, label in enumerate(self.labels)}
        labels = self.derivation.place_labels(self.sources[0].labels)
        return tuple(codes.get(label, NEW) for label in labels)

    def values_from(self, read: Callable[["Feature"], np.ndarray]) -> np.ndarray:
        """This column's values, given a way to `read` those of any column that is not derived.

        >>> from core.tree.derivation import Operation
        >>> ranges = Derivation(Operation.RANGES, ("age",), cuts=(17, 64), labels=("a", "b", "c"))
        >>> age = Feature("age", Kind.NUMBER)
        >>> band = Feature("band", Kind.CATEGORY, ("a", "b"), derivation=ranges, sources=(age,))
        >>> band.values_from(lambda _: np.array([17, 18, 70, np.nan])).tolist()
        [0, 1, -2, -1]
        """
        if self.derivation is None:
            return read(self)
        values = self.derivation.compute([source.values_from(read) for source in self.sources])
        if self.kind is not Kind.CATEGORY:
            return values
        return np.array([*self.code_of_place, NEW, BLANK], np.int32)[values]


def given_features(features: Iterable[Feature]) -> tuple[Feature, ...]:
    """The columns that a file must have for these: each derived one gives way to its sources."""
    given: dict[str, Feature] = {}
    for feature in features:
        for each in given_features(feature.sources) if feature.derivation else [feature]:
            given.setdefault(each.name, each)
    return tuple(given.values())


@dataclass(frozen=True, eq=False)
class Schema:
    inputs: tuple[Feature, ...]
    target: Feature
    classes: tuple[str, ...] = ()
    """In the target's order, or else as first seen. Empty if the target is a quantity."""
    weight: str | None = None
    """The name of the column that weighed the training rows."""
    trained_on: str = ""
    """The training filter in words, if there was one."""

    @property
    def is_regression(self) -> bool:
        return not self.classes
