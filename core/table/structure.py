"""The roles that say which rows belong together: Group and Time."""

from collections.abc import Collection, Sequence

import numpy as np

from core.table.column import Column, Role
from core.table.groups import GROUP_REASON, likely_group
from core.table.times import TIME_REASON, likely_times

_SAMPLE_ROWS = 10_000
_LEAST_ROWS_FOR_A_GROUP = 20
_LEAST_ROWS_FOR_A_TIME = 50  # a book's table keeps its dates as inputs


def guess_structure(
    columns: Sequence[Column], ignored: Collection[str] = ()
) -> dict[str, tuple[Role, str]]:
    """The role and its reason, by name, for the columns that look like a Group or a Time.

    No target is consulted, so the guess holds whichever column is predicted. It always leaves an
    input and a target among the columns that are not `ignored`.

    >>> patient = Column.from_text("patient", [f"P{row // 4}" for row in range(40)])
    >>> dose, pulse = (Column.from_text(name, list("1234") * 10) for name in ("dose", "pulse"))
    >>> guess_structure([patient, dose, pulse])
    {'patient': (<Role.GROUP: 'group'>, 'looks like an id that repeats')}
    """
    count = len(columns[0]) if columns else 0
    if count < _LEAST_ROWS_FOR_A_GROUP:
        return {}
    rows = np.sort(np.random.default_rng(0).choice(count, min(count, _SAMPLE_ROWS), replace=False))

    def leaves_enough(taken: Collection[Column]) -> bool:
        left = (c for c in columns if c.name not in ignored and c not in taken and _varies(c, rows))
        return next(left, None) is not None and next(left, None) is not None

    group = likely_group(columns, rows)
    groups = [group] if group is not None and leaves_enough([group]) else []
    roles = {column.name: (Role.GROUP, GROUP_REASON) for column in groups}
    if count >= _LEAST_ROWS_FOR_A_TIME:
        times = likely_times([column for column in columns if column not in groups], rows, groups)
        if times and leaves_enough([*groups, *times]):
            roles |= {column.name: (Role.TIME, TIME_REASON) for column in times}
    return roles


def _varies(column: Column, rows: np.ndarray) -> bool:
    return len(np.unique(column.values[rows])) > 1
