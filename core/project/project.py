"""What a project holds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.model.settings import Settings
from core.project.origin import Origin

if TYPE_CHECKING:
    from core.model.model import Model
    from core.table.table import Table

ON_SHOW = "Tree on show"


@dataclass(frozen=True, eq=False)
class KeptTree:
    name: str
    model: Model


def shown_name(model: Model | None, kept: tuple[KeptTree, ...]) -> str:
    """The name that the tree on show is kept under, or else ON_SHOW."""
    return next((each.name for each in kept if each.model is model), ON_SHOW)


@dataclass(frozen=True)
class Project:
    """Unless the table was edited after training, `model.table is table`."""

    table: Table
    settings: Settings = field(default_factory=Settings)
    model: Model | None = None
    test_table: Table | None = None
    colours: Mapping[str, str] = field(default_factory=dict)
    origin: Origin | None = None
    kept: tuple[KeptTree, ...] = ()

    @property
    def kept_names(self) -> list[str]:
        return [kept.name for kept in self.kept]

    @property
    def shown_name(self) -> str:
        return shown_name(self.model, self.kept)

    @property
    def outdated_by(self) -> list[str]:
        """What was changed after training: "table", "settings", both or neither."""
        if self.model is None:
            return []
        is_other = {
            "table": self.model.table is not self.table,
            "settings": self.model.settings != self.settings,
        }
        return [part for part, changed in is_other.items() if changed]
