"""What a tree knows of its columns. It is settled at training, and travels with the tree."""

from dataclasses import dataclass, field

from core.tree.kinds import Kind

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


@dataclass(frozen=True, eq=False)
class Schema:
    inputs: tuple[Feature, ...]
    target: Feature
    classes: tuple[str, ...] = ()
    """In the order first seen. Empty if the target is a quantity."""

    @property
    def is_regression(self) -> bool:
        return not self.classes
