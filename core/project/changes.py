"""In sentences, how a table that was read again differs from the one before it."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from core.support.progress import Progress
from core.support.wording import counted, listed
from core.table.cells.column_notices import quoted
from core.table.column import Column, Role
from core.table.row_matching import RowMatch, changed_cells
from core.table.table import Table

_MOST_NAMED = 6


def changes_between(old: Table, new: Table, match: RowMatch, progress: Progress) -> Iterator[str]:
    """Nothing if the two hold the same."""
    before, after = ({column.name: column for column in table.columns} for table in (old, new))
    pairs = [(before[n], c) for n, c in after.items() if n in before and not c.derivation]
    is_changed, changed_names = np.zeros(new.row_count, bool), []
    for done, (was, now) in enumerate(pairs):
        progress(done / len(pairs), "Looking for changes")
        if (changed := changed_cells(was, now, match)).any():
            is_changed |= changed
            changed_names.append(now.name)
    yield from _about_rows(old.row_count, match, int(is_changed.sum()), changed_names)

    if added := [name for name in after if name not in before]:
        yield f"New, and ignored until you tick {_it(added)}: {_columns(added)}."
    if gone := [name for name in before if name not in after]:
        yield f"No longer there: {_columns(gone)}."
    if old.target is not None and old.target.name in gone:
        yield "Choose another column to predict."
    for was, now in pairs:
        if now.role in (Role.INPUT, Role.TARGET) or any(now in c.sources for c in new.columns):
            yield from _about_values(was, now)


def _about_rows(old_count: int, match: RowMatch, changed: int, columns: list[str]) -> Iterator[str]:
    count, found = len(match.earlier), int(match.found.sum())
    totals = f"The table has {counted(count, 'row')}, and had {old_count:,}"
    if not match.is_sure:
        yield f"{totals}. They repeat and have no id, so there is no telling which are new."
        return
    parts = [
        f"{amount:,} {'is' if amount == 1 else 'are'} {state}"
        for amount, state in ((count - found, "new"), (old_count - found, "gone"))
        if amount
    ]
    if parts:
        yield f"{totals}: {listed(parts)}."
    if changed:
        yield f"Cells changed in {counted(changed, 'row')}, in {_columns(columns)}."
    elif not parts and (np.diff(match.earlier) < 0).any():
        yield "The rows are in another order."


def _about_values(was: Column, now: Column) -> Iterator[str]:
    if (known := was.contents.labels) and (labels := now.contents.labels):
        added = labels.shown.filter(pc.less(known.codes_of(labels.shown), 0))
        if len(added):
            named = [quoted(label) for label in added[:_MOST_NAMED].to_pylist()]
            named += [f"{len(added) - len(named):,} more"] * (len(added) > len(named))
            last = " Check the order." * now.is_ordered
            yield f"“{now.name}” has {counted(len(added), 'new label')}: {listed(named)}.{last}"
    if len(now.flagged) > len(was.flagged):
        yield (
            f"“{now.name}” has {counted(len(now.flagged), 'cell')} that cannot be read as a "
            f"{now.kind}, such as {quoted(now.cell(int(now.flagged[-1])))}. They count as blank."
        )


def _columns(names: list[str]) -> str:
    noun = "column" if len(names) == 1 else "columns"
    return f"the {noun} {listed([quoted(name) for name in names], most=_MOST_NAMED)}"


def _it(names: list[str]) -> str:
    return "it" if len(names) == 1 else "them"
