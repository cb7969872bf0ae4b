"""Trees that a project keeps under a name: keeping, renaming, switching to and comparing them."""

from dataclasses import replace

import pyarrow as pa

from core.model.comparison import compare
from core.model.figures import Figures
from core.model.model import Model
from core.model.settings import Validation
from core.project.project import ON_SHOW, KeptTree, Project
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed
from core.table.column import Column, Role
from core.table.row_matching import counterpart
from core.table.table import Table

NEWER_REASON = "is newer than the tree"
MOST_KEPT = 100
_LONGEST_NAME = 100


def find_kept(project: Project, name: str) -> KeptTree:
    for kept in project.kept:
        if kept.name == name:
            return kept
    known = listed([f"“{kept.name}”" for kept in project.kept], most=12)
    raise GainwoodError(f"No tree is kept as “{name}”. The project has {known or 'none'}.")


def keep(project: Project, name: str) -> Project:
    """With the tree on show among the kept ones."""
    if project.model is None:
        raise GainwoodError("There is no tree to keep. Train one first.")
    if len(project.kept) >= MOST_KEPT:
        raise GainwoodError(f"A project keeps at most {MOST_KEPT} trees. Delete one first.")
    kept = KeptTree(_checked(name, project.kept), project.model)
    return replace(project, kept=(*project.kept, kept))


def rename_kept(project: Project, name: str, new_name: str) -> Project:
    old = find_kept(project, name)
    new = replace(old, name=_checked(new_name, delete_kept(project, name).kept))
    return replace(project, kept=tuple(new if each is old else each for each in project.kept))


def delete_kept(project: Project, name: str) -> Project:
    old = find_kept(project, name)
    return replace(project, kept=tuple(each for each in project.kept if each is not old))


def switch_to(project: Project, name: str) -> Project:
    """With a kept tree on show, and the settings and roles that made it. No cell changes."""
    old = find_kept(project, name)
    table, model = set_up_for(old.model, project.table)
    kept = (
        replace(each, model=model) if each.model is old.model else each for each in project.kept
    )
    test_table = model.folds and model.folds.test_table
    return replace(
        project,
        table=table,
        settings=model.settings,
        model=model.ready(),
        test_table=test_table or project.test_table,
        kept=tuple(kept),
    )


def named_models(project: Project) -> dict[str, Model]:
    """The kept trees, after the tree on show unless that is among them."""
    models = {kept.name: kept.model for kept in project.kept}
    if project.model and project.shown_name == ON_SHOW:
        return {ON_SHOW: project.model} | models
    return models


def compare_kept(project: Project, progress: Progress = silent) -> Figures:
    """A row for each of the `named_models`."""
    if not (models := named_models(project)):
        raise GainwoodError("The project has no tree yet.")
    uses_test_file = project.settings.validation is Validation.TEST_FILE
    test_table = project.test_table if uses_test_file else None
    return compare(models, project.table, test_table, progress, project.shown_name)


def last_table(model: Model) -> Table | None:
    """The model's own table or else, in the roles of its training, the one it was saved with."""
    return model.saved_rows.table if model.saved_rows and not model.source else model.table


def set_up_for(model: Model, table: Table) -> tuple[Table, Model]:
    """The table's cells with the roles that the model was trained with, and that model.

    If the table still holds all that training had, it becomes the model's own table.
    """
    earlier = last_table(model)
    if earlier is None or earlier is table:
        return table, model
    columns, intact = [], []
    for column in table.columns:
        old = counterpart(column, earlier)
        if old is None or (old.name != column.name and counterpart(old, table) is not column):
            columns.append(column.with_role(Role.IGNORED, NEWER_REASON))
        elif old.name == column.name and _has_same_cells(old, column):
            columns.append(old)
            intact.append(old)
        else:
            columns.append(column.with_role(*old.given_role))
    if tuple(columns) == earlier.columns:
        return earlier, model
    table = Table(tuple(columns))
    if model.source and tuple(intact) == earlier.columns:
        model = replace(model, source=replace(model.source, table=table))
    return table, model


def _has_same_cells(old: Column, new: Column) -> bool:
    if old.derivation or new.derivation:
        return old.derivation == new.derivation and len(old) == len(new)
    return old.cells is new.cells or (
        old.cells.type == new.cells.type
        and pa.chunked_array(old.cells).equals(pa.chunked_array(new.cells))
    )


def _checked(name: str, others: tuple[KeptTree, ...]) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise GainwoodError(f"A kept tree needs a name of 1 to {_LONGEST_NAME} letters.")
    if name == ON_SHOW or any(name == other.name for other in others):
        raise GainwoodError(f"Another tree is already called “{name}”.")
    return name
