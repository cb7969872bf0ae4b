"""A table as a learning problem, and another table read as a tree's Schema says."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.id3.dataset import Dataset
from core.model.settings import Requirement, Task
from core.model.training_filter import absent_labels, described, rows_meeting
from core.model.weights import shows_counts, weights_of
from core.support.errors import GainwoodError
from core.support.wording import counted, listed
from core.table.cells.column_notices import quoted
from core.table.column import Column
from core.table.contradictions import Choices, read_checked, settled_where_needed
from core.table.features import feature_of
from core.table.quantity import is_quantity
from core.table.table import Table
from core.tree.schema import MOST_CLASSES, Feature, Schema, given_features
from core.tree.tree import Tree
from core.tree.values import BLANK, LARGEST_QUANTITY, NEW, Kind, format_value, is_blank


def dataset_of(table: Table, task: Task = Task.AUTO, where: Sequence[Requirement] = ()) -> Dataset:
    """Rows that the filter or their weight leaves out keep their place, with a blank outcome."""
    if table.row_count == 0:
        raise GainwoodError("The table has no rows to learn from.")
    if (target := table.target) is None:
        raise GainwoodError("Choose the column to predict.")
    trained_on, used, weights = described(where, table), rows_meeting(where, table), None
    if not used.any():
        problem = f"No row meets the training filter: {trained_on}."
        raise GainwoodError(" ".join([problem, *absent_labels(where, table)]))
    used &= ~is_blank(target.kind, target.values)
    if not used.any():
        among = f" that meets the training filter: {trained_on}" if where else ""
        raise GainwoodError(f"“{target.name}” is blank in every row{among}.")
    if table.weight is not None:
        weights = weights_of(table.weight, used)
        used = weights > 0
    classes, outcomes = classes_of(target, task, used)
    inputs = tuple(map(feature_of, table.inputs))
    weight = None if table.weight is None else table.weight.name
    schema = Schema(inputs, feature_of(target), classes, weight, trained_on)
    data = Dataset(schema, [column.values for column in table.inputs], outcomes, weights)
    return replace(data, are_counts=True) if shows_counts(table, data) else data


def classes_of(
    target: Column, task: Task, used: np.ndarray | None = None
) -> tuple[tuple[str, ...], np.ndarray]:
    """The classes, and each row's index among them; or no classes, and each row's number.

    The rows that are not `used` count as blank, and a class that only they have is no class.
    """
    values, is_category = target.values, target.kind is Kind.CATEGORY
    is_whole = used is None or np.count_nonzero(used) == len(target) - target.missing
    if is_category and is_whole:
        _check_class_count(target, target.label_count)
        return target.labels, values
    if used is not None and not is_whole:
        values = np.where(used, values, np.nan)
    is_number = task is Task.NUMBER or (task is Task.AUTO and is_quantity(target))
    if target.kind is Kind.NUMBER and is_number:
        if (np.abs(values) > LARGEST_QUANTITY).any():
            raise GainwoodError(f"“{target.name}” holds numbers too large to average.")
        return (), values
    indices, found = pd.factorize(values, sort=target.is_ordered)
    _check_class_count(target, len(found))
    classes = (
        target.labels[int(v)] if is_category else format_value(target.kind, v) for v in found
    )
    return tuple(classes), indices.astype(np.int32)


def _check_class_count(target: Column, count: int) -> None:
    if count > MOST_CLASSES:
        raise GainwoodError(
            f"“{target.name}” has {count:,} different values, and a tree can tell at "
            f"most {MOST_CLASSES:,} classes apart. Choose another column to predict."
        )


def read_outcomes(
    schema: Schema, table: Table, allows_new: bool = False, used: np.ndarray | bool = True
) -> np.ndarray:
    """Another table's class indices, or BLANK; in regression, its numbers.

    A class that training never saw is refused, since it would count as an error of the tree's;
    with `allows_new`, it is NEW. The rows that are not `used` count as blank.
    """
    target = schema.target
    outcomes = read_values(target, table)
    if schema.is_regression:
        return np.where(used, outcomes, np.nan)
    column = matching_columns(given_features([target]), table)[0]
    index = {label: place for place, label in enumerate(schema.classes)}
    if target.kind is Kind.CATEGORY:
        found = [*(index.get(label, NEW) for label in target.labels), NEW]
        if column.kind is Kind.CATEGORY:  # its own ? for a blank, which training may not have had
            outcomes = np.where((outcomes == NEW) & (column.values == BLANK), BLANK, outcomes)
    else:
        outcomes, different = pd.factorize(outcomes)
        found = [index.get(format_value(target.kind, value), NEW) for value in different]
    outcomes = np.where(used, np.array([*found, BLANK], np.int32)[outcomes], BLANK)
    if not allows_new and len(rows := np.flatnonzero(outcomes == NEW)):
        unseen = [quoted(text) for text in column.text_at(rows).unique().to_pylist()]
        known = [quoted(label) for label in schema.classes]
        raise GainwoodError(
            f"“{column.name}” has {counted(len(rows), 'row')} of a class that training never saw: "
            f"{listed(unseen, most=10)}. The tree knows {listed(known, most=10)}."
        )
    return outcomes


def read_values(feature: Feature, table: Table) -> np.ndarray:
    """A feature's values in another table. A derived one is computed from its sources."""
    given = _read_given([feature], table)
    return feature.values_from(lambda source: given[source.name])


def asked_values(tree: Tree, given: Mapping[str, np.ndarray]) -> dict[int, np.ndarray]:
    """By index, the values of the inputs that a tree asks about, from those of `given_features`."""
    values = (feature.values_from(lambda source: given[source.name]) for feature in tree.asked)
    return dict(zip(tree.used_inputs, values, strict=True))


def route_table(tree: Tree, table: Table) -> np.ndarray:
    """The node where each row of a table ends. Columns are matched by name."""
    return tree.route(asked_values(tree, _read_given(tree.asked, table)), table.row_count)


def _read_given(features: Iterable[Feature], table: Table) -> dict[str, np.ndarray]:
    given = given_features(features)
    pairs = zip(given, matching_columns(given, table), strict=True)
    return {feature.name: read_checked(feature, column, table) for feature, column in pairs}


def with_choices(table: Table, features: Iterable[Feature], choices: Choices) -> Table:
    """The table with each choice made for the columns that need it. See `Contradiction`."""
    known = {loose_name(feature.name): feature for feature in given_features(features)}
    columns = list(table.columns)
    for place, column in enumerate(columns):
        if feature := known.get(loose_name(column.name)):
            columns[place] = settled_where_needed(feature, column, choices)
    return Table(tuple(columns))


def loose_name(name: str) -> str:
    """What is left of a column's name without case and spacing."""
    return " ".join(name.casefold().split())


def column_like(name: str, table: Table) -> Column | None:
    """The column of this name or else the only one whose name differs just in case or spacing."""
    alike = [column for column in table.columns if column.name == name]
    alike = alike or [each for each in table.columns if loose_name(each.name) == loose_name(name)]
    return alike[0] if len(alike) == 1 else None


def matching_columns(features: Sequence[Feature], table: Table) -> list[Column]:
    """The `column_like` each feature. Raises GainwoodError if any is missing."""
    found = [column_like(feature.name, table) for feature in features]
    pairs = zip(features, found, strict=True)
    if missing := [f"“{feature.name}”" for feature, column in pairs if column is None]:
        noun = "column" if len(missing) == 1 else "columns"
        raise GainwoodError(
            f"The table lacks the {noun} {listed(missing, most=20)}, which the tree needs."
        )
    return [column for column in found if column is not None]
