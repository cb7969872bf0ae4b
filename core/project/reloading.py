"""Reads a project's file again, and keeps all that was chosen about its columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from core.files.read_options import ReadOptions
from core.files.reading import Reading, read_table
from core.model.datasets import loose_name
from core.model.figures import Figures
from core.model.model import Model
from core.model.new_rows import check_on_new_rows
from core.model.settings import Settings
from core.model.unseen_rows import in_table
from core.project.changes import changes_between
from core.project.origin import Origin, name_tag
from core.project.project import Project
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.support.wording import counted, listed
from core.table.column import Column, Kind, Role
from core.table.names import distinct_names
from core.table.row_matching import RowMatch, match_rows
from core.table.table import Table

ADDED_REASON = "is new in the file"


@dataclass(frozen=True, eq=False)
class Reloaded:
    project: Project
    """With the tree that it had. If the file holds nothing new, also with the table that it had."""
    reading: Reading
    changes: tuple[str, ...]
    check: Figures | None
    """The tree on the rows that it has not met. It has no lines if there are none to test it."""


def reload(
    project: Project, source: Path | Table | None = None, progress: Progress = silent
) -> Reloaded:
    """From the project's own file, or from `source` in its place. Edits to cells are dropped."""
    old, origin = project.table, project.origin
    if source is None and origin is None:
        raise GainwoodError("The project does not know its table's file. Name the file.")
    if origin is None:
        tagged = tuple((name_tag(c.name), c.name) for c in old.columns if not c.derivation)
        origin = Origin(Path(), ReadOptions(), tagged)
    if isinstance(source, Table):
        reading = Reading(source, ReadOptions())
        names = _names_in_table(reading, origin)
    else:
        reading, names = _read(source or origin.path, origin, portion(progress, 0, 0.5))

    from_file, taken = [], [column.name for column in old.columns]
    for done, (column, name) in enumerate(zip(reading.table.columns, names, strict=True)):
        progress(0.5 + 0.1 * done / len(names), "Reading the columns")
        if name == "":
            taken += distinct_names([column.name], taken)
            names[done] = taken[-1]
            from_file.append(column.with_name(taken[-1]).with_role(Role.IGNORED, ADDED_REASON))
        elif name is not None:
            from_file.append(_read_like(old.column(name), column))
    plain = (
        c.with_style(replace(c.style, derivation=None)) if c.derivation else c for c in from_file
    )
    fresh = Table(tuple(plain))
    match = match_rows(old, fresh, portion(progress, 0.6, 0.7))
    own = [c for c in old.columns if project.origin is None or c.name not in origin.names]
    table = _merged(old, fresh, own, match)

    changes = list(changes_between(old, table, match, portion(progress, 0.7, 0.8)))
    if not changes and (match.earlier == np.arange(old.row_count)).all():
        table = old
    changes = changes or ["The file holds the same rows and columns as the table."]
    typed = [column for column in own if not column.derivation and column.name not in names]
    changes += _remarks(reading, origin, names, typed, match)
    if new_origin := Origin.of(reading, origin.options.encoding):
        columns = tuple(
            (tag, name) for (tag, _), name in zip(new_origin.columns, names, strict=True)
        )
        has_typing = any(column.missing < len(column) for column in typed)
        new_origin = replace(new_origin, columns=columns, edited=has_typing)
    settings = _with_rows_moved(project.settings, match)
    reloaded = replace(project, table=table, settings=settings, origin=new_origin)
    if table is not old and (project.origin is None or origin.edited):
        reloaded = _wary_of_returned_rows(reloaded)
    check = None if table is old else _check(reloaded, match, portion(progress, 0.8, 1))
    return Reloaded(reloaded, reading, tuple(changes), check)


def _read(path: Path, origin: Origin, progress: Progress) -> tuple[Reading, list[str | None]]:
    """As it was read before. If that finds another table, its header may have moved."""
    options, errors = origin.options, []
    afresh = replace(options, header_row=None, separator=None)
    for each in dict.fromkeys([options, afresh, replace(afresh, sheet=None)]):
        try:
            reading = read_table(path.absolute(), each, progress)
            if each.sheet is None and options.sheet in reading.sheets:
                break  # another sheet stands in only for one that is gone
            return reading, _names_in_table(reading, origin)
        except GainwoodError as error:
            errors.append(error)
    raise errors[0]


def _names_in_table(reading: Reading, origin: Origin) -> list[str | None]:
    """For each of the file's columns, its name in the table: None if deleted, and "" if new."""
    file = reading.table
    names: list[str | None] = [""] * len(file.columns)
    left = list(origin.columns)
    tests = (
        lambda name, tag, known: name == known and name_tag(name) == tag,
        lambda name, tag, known: name_tag(name) == tag,
        lambda name, tag, known: known is not None and loose_name(name) == loose_name(known),
    )
    for fits in tests:
        for place, column in enumerate(file.columns):
            found = (each for each in left if names[place] == "" and fits(column.name, *each))
            if pair := next(found, None):
                names[place] = pair[1]
                left.remove(pair)
    missing = [f"“{name}”" for _, name in left if name is not None]
    if 2 * len(missing) > len(origin.names) or not any(names):
        raise GainwoodError(
            f"{reading.path.name if reading.path else 'That'} seems to be another table: it lacks "
            f"{listed(missing, most=5) or 'every column'}. To work on it, open it instead."
        )
    return names


def _read_like(old: Column, new: Column) -> Column:
    """The new cells under the old column's name, role, kind, order and ways of reading."""
    stated, before = new.style, old.contents
    style = replace(old.style, stored_as=stated.stored_as)
    if stated.stored_as != old.style.stored_as:  # what one format stated, the other may not
        style = replace(style, decimal=stated.decimal)
    if old.kind is Kind.NUMBER and new.contents.has_two_decimal_readings:
        style = replace(style, likely_decimal=before.proved_decimal or style.likely_decimal)
        style = replace(style, likely_decimal=style.likely_decimal or stated.likely_decimal)
    if old.knows_date_order and new.contents.has_two_date_readings:
        style = replace(style, likely_day_first=before.day_first)
    column = new if style == stated else new.with_style(style)
    if old.missing < len(old) and column.kind is not old.kind:
        column = new.with_style(style := replace(style, kind=old.kind))
    if column.is_ordered != old.is_ordered and old.missing < len(old):
        column = new.with_style(replace(style, order=old.labels if old.is_ordered else ()))
    return column.with_name(old.name).with_role(*old.given_role)


def _merged(old: Table, fresh: Table, own: list[Column], match: RowMatch) -> Table:
    """The old columns in their order, then the new. One made in the table follows its rows."""
    from_file = {column.name: column for column in fresh.columns}
    rows = pa.array(match.earlier, mask=~match.found)
    columns = []
    for column in old.columns:
        if column.derivation:
            columns.append(column)
        elif column.name in from_file:
            columns.append(from_file.pop(column.name))
        elif column in own:
            text = column.text.take(rows).fill_null("")
            columns.append(Column.from_text(column.name, text, column.style, *column.given_role))
    columns += from_file.values()
    while True:  # a derived column goes with its source
        names = {column.name for column in columns}
        kept = [c for c in columns if names >= {source.name for source in c.sources}]
        if len(kept) == len(columns):
            return Table(tuple(kept))
        columns = kept


def _remarks(
    reading: Reading, origin: Origin, names: list[str | None], typed: list[Column], match: RowMatch
) -> Iterator[str]:
    now, before = reading.options, origin.options
    if before.sheet and now.sheet and now.sheet != before.sheet:
        yield f"The sheet “{before.sheet}” is gone, so “{now.sheet}” was read."
    if not match.found.all() and (named := [f"“{column.name}”" for column in typed]):
        yield f"Not in the file, and so blank in the new rows: {listed(named, most=8)}."
    if deleted := names.count(None):
        yield f"Left out: {counted(deleted, 'column')} that you deleted."
    yield from (notice.text for notice in reading.notices if notice.column is None)


def _with_rows_moved(settings: Settings, match: RowMatch) -> Settings:
    rows = np.flatnonzero(np.isin(match.earlier, settings.pruning_rows))
    is_same = set(rows.tolist()) == set(settings.pruning_rows)
    return settings if is_same else replace(settings, pruning_rows=tuple(rows.tolist()))


def _wary_of_returned_rows(project: Project) -> Project:
    """Rows that were deleted after training come back, and a saved tree has no trace of them.

    So it counts as having met any row that stands where they could: among the rows that it has
    met, or just after them.
    """

    @cache
    def wary(model: Model) -> Model:
        if model.saved_rows is None or not (lost := model.saved_rows.lost):
            return model
        rows = in_table(model.saved_rows, project.table, model.tree.schema)
        end = np.flatnonzero(rows.seen).max(initial=-1) + 1 + lost
        return replace(
            model, saved_rows=replace(rows, seen=np.arange(len(rows.seen)) < end, lost=0)
        )

    kept = tuple(
        each if wary(each.model) is each.model else replace(each, model=wary(each.model))
        for each in project.kept
    )
    return replace(project, model=project.model and wary(project.model), kept=kept)


def _check(project: Project, match: RowMatch, progress: Progress) -> Figures | None:
    if project.model is None:
        return None
    if not match.is_sure:
        return Figures("So the tree was not tested on them.", ())
    try:
        return check_on_new_rows(project.model, project.table, ~match.found, progress)
    except GainwoodError as error:
        return Figures(f"The tree cannot be tested on the new rows. {error}", ())
