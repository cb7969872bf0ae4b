"""Frozen states of the document, with tokens that tell in an instant whether two are the same."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from core.model.settings import Settings
from core.project.origin import Origin

if TYPE_CHECKING:
    import numpy as np

    from core.files.reading import Reading
    from core.model.model import Model
    from core.table.table import Table
    from core.tree.conditions import Condition


@dataclass(frozen=True)
class Version:
    """Each token is replaced when its part of the table changes, and comes back with Undo."""

    table: object = field(default_factory=object)
    rows: object = field(default_factory=object)  # what row numbers mean
    work: object = None  # the user's edits, apart from choosing which columns are used
    origin: Origin | None = None


@dataclass(frozen=True, eq=False)
class TableState:
    table: Table
    reading: Reading | None
    version: Version = field(default_factory=Version)

    @property
    def shape(self) -> tuple[object, int]:
        return self.version.rows, len(self.table.columns)

    def version_after(self, edited: Table) -> Version:
        origin = self.version.origin and self.version.origin.after_edit(self.table, edited)
        if edited.row_count != self.table.row_count:
            return Version(work=object(), origin=origin)
        old, new = self.table.columns, edited.columns
        only_roles = len(old) == len(new) and all(
            a is b or (a.cells is b.cells and a.name == b.name and a.style == b.style)
            for a, b in zip(old, new, strict=True)
        )
        work = self.version.work if only_roles else object()
        return replace(self.version, table=object(), work=work, origin=origin)


@dataclass(frozen=True, eq=False)
class Trained:
    """A model, and what it was made from."""

    model: Model
    version: Version
    settings: Settings
    test_table: Table | None
    token: object = field(default_factory=object)

    def with_model(self, model: Model) -> Trained:
        return replace(self, model=model, token=object())


@dataclass(frozen=True)
class Fingerprint:
    """Compared with that of the last save, to tell what closing would lose."""

    cells: object = None
    steering: object = None  # hand-made splits, chosen colours and kept trees
    everything: object = None  # that a project holds


@dataclass(frozen=True, eq=False)
class RowFilter:
    title: str
    rows: np.ndarray
    conditions: tuple[Condition, ...] | None = None
    """What the filter asks of a row. None if it is only a list of rows."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """A kept tree beside the tree on show."""

    model: Model
    name: str
    shown_name: str  # what to call the tree on show
    differences: tuple[tuple[int, int], ...]
    """Where the two first part ways: pairs of a node on show and a node of `model`."""
    is_marked: bool = False  # false while the differences are still being looked for
