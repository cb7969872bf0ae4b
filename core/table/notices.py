"""What there is to say about a table's columns, each alone and all together."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core.support.progress import Progress, paced, silent
from core.support.wording import counted
from core.table.cells.column_notices import as_categories, in_columns, quoted
from core.table.column import Column, Kind, Notice, Role
from core.table.counts import COUNT_REASON, possible_counts
from core.table.name_words import AMOUNT_WORDS, CODED_WORDS, words_in
from core.table.roles import describing
from core.table.table import Table

_HIGHEST_CODE = 10
_SAMPLE_ROWS = 1000


def table_notices(table: Table, progress: Progress = silent) -> list[Notice]:
    """What is said alike of several columns is said once, and a choice then sets them all."""
    columns = paced(table.columns, len(table.columns), progress, "")
    notices = [*(notice for column in columns for notice in column.notices), *_small_codes(table)]
    alike = defaultdict(list)
    for notice in notices:
        assert notice.column is not None
        clause = notice.text.removeprefix(in_columns([notice.column]))
        alike[clause, notice.choices].append(notice.column)
    merged = (
        Notice(in_columns(names) + clause, names[0], choices, tuple(names[1:]))
        for (clause, choices), names in alike.items()
    )
    return [*_counts(table), *merged]


def _counts(table: Table) -> Iterator[Notice]:
    """A count that was taken for the Weight, or one that might have been."""
    if (weight := table.weight) is not None:
        if weight.role_reason == COUNT_REASON:
            cases = counted(float(np.nansum(weight.values)), "case")
            yield Notice(
                f"{quoted(weight.name)} is the weight: its rows count as {cases}.",
                weight.name,
                (("Predict it instead", Role.TARGET), ("Make it an input", Role.INPUT)),
            )
        return
    reasons = [column.ignored_reason for column in table.columns]
    for column in possible_counts(describing(table.columns, reasons)):
        if column.role is not Role.IGNORED:
            text = f"{quoted(column.name)} may be the number of cases in each row."
            yield Notice(text, column.name, (("Make it the weight", Role.WEIGHT),))


def _small_codes(table: Table) -> Iterator[Notice]:
    """Most tables have a count or a grade from 1 to 5, so it takes a name or a coded table."""
    counts = [_code_count(column) for column in table.inputs]
    is_coded = 2 * np.count_nonzero(counts) >= max(len(counts), 3)
    clause = "the small whole numbers may be codes for categories."
    for column, count in zip(table.inputs, counts, strict=True):
        is_open = count > 2 and not column.style.kind  # two values split alike in either reading
        if is_open and (is_coded or not CODED_WORDS.isdisjoint(words_in(column.name))):
            yield Notice(clause, column.name, (as_categories(column.style),))


def _code_count(column: Column) -> int:
    """How many values the column has, if they run from 0 or 1 and repeat as codes do. Else 0."""
    if column.kind is not Kind.NUMBER or column.derivation:
        return 0
    values = column.values[:: len(column) // _SAMPLE_ROWS + 1]
    if (values > _HIGHEST_CODE).any() or not AMOUNT_WORDS.isdisjoint(words_in(column.name)):
        return 0
    codes = np.unique(values[~np.isnan(values)])
    is_run = len(codes) > 1 and codes[0] in (0, 1) and (np.diff(codes) == 1).all()
    return len(codes) if is_run and 2 * len(codes) <= len(values) else 0
