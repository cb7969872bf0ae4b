"""A project file: a table, its settings and its tree. docs/project-format.md describes it.

The start page imports this module, so what needs pyarrow is imported on first use.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from core.project.project import Project
from core.support.progress import Progress, silent

if TYPE_CHECKING:
    from core.model.model import Model

__all__ = ["SUFFIX", "Project", "is_project", "load_project", "load_tree", "save_project"]

SUFFIX = ".gainwood"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(
    project: Project, path: Path, progress: Progress = silent, is_private: bool = False
) -> None:
    """A copy that `is_private` never leaves this computer, and may name any of its folders."""
    from core.project import saving

    saving.save(project, path, progress, is_private)


def load_project(path: Path, progress: Progress = silent, with_rows: bool = True) -> Project:
    """Without `with_rows`, the model may be the bare tree, which is much quicker to load."""
    from core.project import loading

    return loading.load(path, progress, with_rows)


def load_tree(
    path: Path, progress: Progress = silent, name: str | None = None
) -> tuple[Model | None, list[str]]:
    """The model on show or kept as `name`, enough to predict with, and its `outdated_by`.

    It reads no table.
    """
    from core.project import loading

    return loading.load_tree(path, progress, name)
