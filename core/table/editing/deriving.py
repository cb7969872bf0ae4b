"""Adding a derived column, and changing how one is computed."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.table.column import Column, ColumnStyle
from core.table.derived import unfit_source
from core.table.derived_roles import REPLACED_REASONS, role_changes
from core.table.editing.column_edits import InsertColumns, RenameColumn, SetStyles, check_name
from core.table.editing.edits import Edit, SetRoles, SetTarget, Steps
from core.table.table import Table
from core.tree.derivation import MOST_DECIMALS, SIGNS, Derivation, Operation

_RATIO_DIGITS, _OTHER_DIGITS = 7, 12
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Derive:
    """Adds a derived column to the right of its sources, or changes the one called `former`.

    New ranges or groups take over their source's role, as input or target.

    >>> table = Table.from_rows(["paid", "cost"], [["19.99", "14.99"], ["5", ""]])
    >>> margin = Derivation(Operation.DIFFERENCE, ("paid", "cost"))
    >>> Derive("margin", margin).apply(table)[0].column("margin").text.to_pylist()
    ['5', '']
    """

    name: str
    derivation: Derivation
    former: str | None = None

    @property
    def title(self) -> str:
        return f"Change {self.former}" if self.former else f"Add {self.name}"

    def apply(self, table: Table, progress: Progress = silent) -> tuple[Table, Edit]:
        sources = [table.column(name) for name in self.derivation.sources]
        if unfit := unfit_source(self.derivation, sources):
            column, kind = unfit
            raise GainwoodError(f"“{self.name}” needs a {kind}, and “{column.name}” is not one.")
        derivation = with_decimals(self.derivation, sources)
        style = ColumnStyle(derivation=derivation, order=_order_of_groups(derivation, sources[0]))
        if self.former:
            column = table.column(self.former)
            if column.derivation and column.derivation.operation is derivation.operation:
                style = _with_kept_order(style, column)
            steps: list[Edit] = [SetStyles(self.title, {self.former: style})]
            last: Edit = RenameColumn(table.columns.index(column), self.name)
        else:
            check_name(self.name, table.columns)
            position = max(map(table.columns.index, sources)) + 1
            while position < len(table.columns) and table.columns[position].derivation:
                position += 1
            steps = [InsertColumns(self.title, {position: Column.from_text(self.name, [], style)})]
            takes_over = derivation.operation in REPLACED_REASONS and sources[0] is table.target
            last = SetTarget(self.name) if takes_over else Steps(self.title, [])
        edited, undo = Steps(self.title, steps).apply(table, progress)
        roles = SetRoles(self.title, role_changes(table.columns, edited.columns))
        edited, undo_rest = Steps(self.title, [roles, last]).apply(edited)
        return edited, Steps(self.title, [undo_rest, undo])


def with_decimals(derivation: Derivation, sources: list[Column]) -> Derivation:
    """Enough to keep a typical result's leading digits, and few enough to drop a float's noise."""
    operation = derivation.operation
    if operation not in SIGNS or derivation.decimals is not None:
        return derivation
    powers = []
    for column in sources:
        sizes = np.abs(column.values[:: len(column) // _SAMPLE_ROWS + 1])
        powers.append(math.log10(np.median(sizes[sizes > 0])) if (sizes > 0).any() else 0.0)
    first, second = powers
    power = {Operation.RATIO: first - second, Operation.PRODUCT: first + second}
    leading = math.floor(power.get(operation, max(powers))) + 1
    decimals = max(2, (_RATIO_DIGITS if operation is Operation.RATIO else _OTHER_DIGITS) - leading)
    is_extreme = decimals > MOST_DECIMALS or leading > _OTHER_DIGITS
    return derivation if is_extreme else replace(derivation, decimals=decimals)


def _order_of_groups(derivation: Derivation, source: Column) -> tuple[str, ...] | None:
    """Groups of neighbours on a scale are a scale themselves."""
    if derivation.operation is not Operation.GROUPS or not source.is_ordered:
        return None
    runs = tuple(label for label, _ in groupby(derivation.place_labels(source.labels)))
    return runs if len(set(runs)) == len(runs) else None


def _with_kept_order(style: ColumnStyle, former: Column) -> ColumnStyle:
    """An order that the user gave, or took away, stays while it has a place for every label."""
    assert style.derivation
    order, groups = former.style.order, style.derivation.groups
    labels = {*style.derivation.order, *(group for _, group in groups)}
    is_kept = order == () or (order and labels <= set(order))
    return replace(style, order=order) if is_kept else style
