"""A table as a learning problem, and another table read as a tree's Schema says."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from core.id3.dataset import Dataset
from core.model.settings import Task
from core.support.errors import GainwoodError
from core.support.wording import counted, listed
from core.table.cells.column_notices import quoted
from core.table.column import Column
from core.table.contradictions import Choices, read_checked, settled_where_needed
from core.table.features import feature_of
from core.table.quantity import is_quantity
from core.table.table import Table
from core.tree.schema import MOST_CLASSES, Feature, Schema
from core.tree.tree import Tree
from core.tree.values import BLANK, LARGEST_QUANTITY, NEW, Kind, format_value


def dataset_of(table: Table, task: Task = Task.AUTO) -> Dataset:
    if table.row_count == 0:
        raise GainwoodError("The table has no rows to learn from.")
    if table.target is None:
        raise GainwoodError("Choose the column to predict.")
    classes, outcomes = classes_of(table.target, task)
    schema = Schema(tuple(map(feature_of, table.inputs)), feature_of(table.target), classes)
    return Dataset(schema, [column.values for column in table.inputs], outcomes)


def classes_of(target: Column, task: Task) -> tuple[tuple[str, ...], np.ndarray]:
    """The classes, and each row's index among them; or no classes, and each row's number."""
    if target.missing == len(target):
        raise GainwoodError(f"“{target.name}” is blank in every row.")
    if target.kind is Kind.CATEGORY:
        _check_class_count(target, target.label_count)
        return target.labels, target.values
    is_number = task is Task.NUMBER or (task is Task.AUTO and is_quantity(target))
    if target.kind is Kind.NUMBER and is_number:
        if np.nanmax(np.abs(target.values)) > LARGEST_QUANTITY:
            raise GainwoodError(f"“{target.name}” holds numbers too large to average.")
        return (), target.values
    indices, values = pd.factorize(target.values)
    _check_class_count(target, len(values))
    return tuple(format_value(target.kind, value) for value in values), indices.astype(np.int32)


def _check_class_count(target: Column, count: int) -> None:
    if count > MOST_CLASSES:
        raise GainwoodError(
            f"“{target.name}” has {count:,} different values, and a tree can tell at "
            f"most {MOST_CLASSES:,} classes apart. Choose another column to predict."
        )


def read_outcomes(schema: Schema, table: Table) -> np.ndarray:
    """Another table's class indices, or BLANK; in regression, its numbers.

    A class that training never saw is refused: it would count as an error of the tree's.
    """
    target = schema.target
    (column,) = matching_columns([target], table)
    outcomes = read_checked(target, column, table)
    if schema.is_regression:
        return outcomes
    if target.kind is not Kind.CATEGORY:
        codes, different = pd.factorize(outcomes)
        index = {label: place for place, label in enumerate(schema.classes)}
        found = [index.get(format_value(target.kind, value), NEW) for value in different]
        outcomes = np.array([*found, BLANK], np.int32)[codes]
    elif column.kind is Kind.CATEGORY:  # its own ? for a blank, which training may not have had
        outcomes = np.where((outcomes == NEW) & (column.values == BLANK), BLANK, outcomes)
    if len(rows := np.flatnonzero(outcomes == NEW)):
        unseen = [quoted(text) for text in column.text_at(rows).unique().to_pylist()]
        known = [quoted(label) for label in schema.classes]
        raise GainwoodError(
            f"“{column.name}” has {counted(len(rows), 'row')} of a class that training never saw: "
            f"{listed(unseen, most=10)}. The tree knows {listed(known, most=10)}."
        )
    return outcomes


def route_table(tree: Tree, table: Table) -> np.ndarray:
    """The node where each row of a table ends. Columns are matched by name."""
    pairs = zip(tree.asked, matching_columns(tree.asked, table), strict=True)
    values = (read_checked(feature, column, table) for feature, column in pairs)
    return tree.route(dict(zip(tree.used_inputs, values, strict=True)), table.row_count)


def with_choices(table: Table, features: Iterable[Feature], choices: Choices) -> Table:
    """The table with each choice made for the columns that need it. See `Contradiction`."""
    known = {loose_name(feature.name): feature for feature in features}
    columns = list(table.columns)
    for place, column in enumerate(columns):
        if feature := known.get(loose_name(column.name)):
            columns[place] = settled_where_needed(feature, column, choices)
    return Table(tuple(columns))


def loose_name(name: str) -> str:
    """What is left of a column's name without case and spacing."""
    return " ".join(name.casefold().split())


def matching_columns(features: Sequence[Feature], table: Table) -> list[Column]:
    """A table's columns with the same names, which may differ in case and spacing."""
    exact = {column.name: column for column in table.columns}
    loose: dict[str, Column | None] = {}
    for column in table.columns:
        loose[loose_name(column.name)] = None if loose_name(column.name) in loose else column
    found = [exact.get(each.name, loose.get(loose_name(each.name))) for each in features]
    pairs = zip(features, found, strict=True)
    if missing := [f"“{feature.name}”" for feature, column in pairs if column is None]:
        noun = "column" if len(missing) == 1 else "columns"
        raise GainwoodError(
            f"The table lacks the {noun} {listed(missing, most=20)}, which the tree needs."
        )
    return [column for column in found if column is not None]
