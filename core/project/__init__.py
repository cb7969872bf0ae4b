"""A project file: the table, the settings, and the tree with the rows that it was trained on.

docs/project-format.md describes the file.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from core.model.settings import Settings
from core.support.progress import Progress, silent

if TYPE_CHECKING:
    from core.model.model import Model
    from core.table.table import Table

SUFFIX = ".gainwood"


@dataclass(frozen=True)
class Project:
    """Unless the table was edited after training, `model.table is table`."""

    table: Table
    settings: Settings = field(default_factory=Settings)
    model: Model | None = None
    test_table: Table | None = None
    colours: Mapping[str, str] = field(default_factory=dict)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


# The start page imports this module, and must not wait for pyarrow and the learner.
def save_project(project: Project, path: Path, progress: Progress = silent) -> None:
    from core.project.saving import save

    save(project, path, progress)


def load_project(path: Path, progress: Progress = silent, with_folds: bool = True) -> Project:
    """The folds' trees take most of the time, and only the accuracy estimate needs them."""
    from core.project.loading import load

    return load(path, progress, with_folds)
