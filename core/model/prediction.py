"""Predictions for one typed case, and for whole tables and files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.files.reading import Reading
from core.model.datasets import asked_values, matching_columns
from core.model.model import Model
from core.support.progress import Progress, portion, silent
from core.support.wording import counted, listed
from core.table.column import Column, ColumnStyle, Kind, Role, format_value
from core.table.contradictions import Choices, read_checked, settled_where_needed
from core.table.features import as_in_training
from core.table.names import distinct_names
from core.table.table import Table
from core.tree.conditions import Condition, narrowed
from core.tree.rules import confidences, rule_numbers
from core.tree.schema import Feature, given_features
from core.tree.tree import Tree
from core.tree.values import BLANK, is_blank

_ADDED = ("prediction", "confidence", "rule", "note")
_MOST_PROBABILITIES = 100  # more would multiply the size of a scored file
_BLANK, _NEW, _UNREADABLE = range(3)
_NO_ROWS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Answer:
    """What the tree says about one case."""

    node: int
    rule: int
    conditions: tuple[Condition, ...]
    stopped_at: Feature | None  # the question that had no branch for the case
    why: str  # what was wrong with the value there
    unreadable: tuple[Feature, ...]  # typed text that is no number or date, and counts as blank


@dataclass(frozen=True)
class Predictions:
    table: Table  # the rows as given, plus prediction, confidence, rule, any note, probabilities
    nodes: np.ndarray  # where each row ended
    added: tuple[str, ...]  # the new columns' names, which differ from the user's own
    stopped_early: int
    notices: tuple[str, ...]


class Routes(NamedTuple):
    nodes: np.ndarray  # where each row ended
    notes: pa.DictionaryArray  # why each row stopped early, or ""
    notices: tuple[str, ...]


def predict_case(
    tree: Tree, cells: Mapping[str, str], choices: Mapping[str, Choices] | None = None
) -> Answer:
    """Answer for one case, given as text by column name. A column left out is blank.

    A derived column is computed from its sources.
    `choices` has, by column name, what the user chose after a Contradiction.
    """
    values, unreadable = {}, []
    for feature in given_features(tree.asked):
        if not (text := cells.get(feature.name)):
            values[feature.name] = np.full(1, BLANK if feature.kind is Kind.CATEGORY else np.nan)
            continue
        column = Column.from_text(feature.name, [text])
        column = settled_where_needed(feature, column, (choices or {}).get(feature.name, {}))
        values[feature.name] = read_checked(feature, column)
        if len(_unreadable_rows(feature, values[feature.name], column)):
            unreadable.append(feature)
    asked = asked_values(tree, values)
    node = int(tree.route(asked, 1)[0])
    conditions, question, why = tree.conditions(node), tree.question(node), ""
    if question is not None and (fallback := tree.fallback(node)) is not None:
        is_unreadable = question.name in {feature.name for feature in unreadable}
        fault = _faults(question, asked[int(tree.column[node])], np.flatnonzero([is_unreadable]))[0]
        conditions, why = narrowed(conditions, fallback), _why(question, fault)
    return Answer(node, int(rule_numbers(tree)[node]), conditions, question, why, (*unreadable,))


def route_rows(tree: Tree, table: Table, progress: Progress = silent) -> Routes:
    """Send every row down the tree. Columns are matched by name, and read as in training."""
    given, values, unreadable, about_cells = given_features(tree.asked), {}, {}, []
    for done, (feature, column) in enumerate(
        zip(given, matching_columns(given, table), strict=True)
    ):
        progress(0.8 * done / len(given), "Reading the columns")
        values[feature.name] = read_checked(feature, column, table)
        if len(rows := _unreadable_rows(feature, values[feature.name], column)):
            unreadable[feature.name] = rows
            about_cells.append(_unreadable_notice(column, feature.kind, rows))
        about_cells += _guesses(feature, column)
    progress(0.8, "Predicting")
    asked = asked_values(tree, values)
    nodes = tree.route(asked, table.row_count)

    stopped_at = tree.column[nodes]
    notes, note_of_row = [""], np.zeros(table.row_count, np.int32)
    notices = [_stopped_notice(tree, stopped_at)] if (stopped_at >= 0).any() else []
    for index, feature in zip(tree.used_inputs, tree.asked, strict=True):
        if (here := stopped_at == index).any():
            faults = _faults(feature, asked[index], unreadable.get(feature.name, _NO_ROWS))
            note_of_row[here] = len(notes) + faults[here]
            notes += [f"stopped early: {_why(feature, fault)}" for fault in range(3)]
    notices += about_cells
    return Routes(nodes, pa.DictionaryArray.from_arrays(note_of_row, notes), tuple(notices))


def predict_table(model: Model, table: Table, progress: Progress = silent) -> Predictions:
    """The table with a prediction for every row."""
    tree = model.tree
    nodes, notes, notices = route_rows(tree, table, portion(progress, 0, 0.9))
    stopped = int(np.count_nonzero(notes.indices))
    chances = probability_columns(tree)
    names = [*_ADDED[: 4 if stopped else 3], *chances]
    names = distinct_names(names, [column.name for column in table.columns])
    if tree.schema.is_regression:
        outcomes = Column.from_cells(names[0], pa.array(tree.prediction[nodes]))
    else:
        labels = pa.array(tree.schema.classes, pa.string()).take(tree.prediction[nodes])
        outcomes = Column.from_text(names[0], labels, ColumnStyle(tree.schema.target.kind, "."))
    added = [
        outcomes,
        Column.from_cells(names[1], pa.array(confidences(tree).round(6)[nodes], from_pandas=True)),
        Column.from_cells(names[2], pa.array(rule_numbers(tree)[nodes])),
    ]
    if stopped:
        added.append(Column.from_text(names[3], notes, ColumnStyle(Kind.CATEGORY)))
        notices = (f"{notices[0]} The column “{names[3]}” marks each.", *notices[1:])
    for name, by_node in zip(names[len(added) :], chances.values(), strict=True):
        added.append(Column.from_cells(name, pa.array(by_node[nodes])))
    if len(chances) < len(tree.schema.classes):
        many = f"With more than {_MOST_PROBABILITIES} classes"
        notices = (*notices, f"{many}, only a focus class gets a column of probabilities.")
    scored = Table((*table.columns, *(column.with_role(Role.IGNORED) for column in added)))
    return Predictions(scored, nodes, tuple(names), stopped, notices)


def classes_with_probabilities(tree: Tree) -> dict[int, str]:
    """By index, the classes whose probabilities scored rows and exports give."""
    if len(tree.schema.classes) <= _MOST_PROBABILITIES:
        return dict(enumerate(tree.schema.classes))
    return {tree.focus.index: tree.focus.label} if tree.focus else {}


def probability_columns(tree: Tree) -> dict[str, np.ndarray]:
    """Each such column's name, and its value at each node."""
    return {
        f"probability({label})": tree.probabilities[:, index].round(6)
        for index, label in classes_with_probabilities(tree).items()
    }


def predict_reading(model: Model, reading: Reading, progress: Progress = silent) -> Predictions:
    predictions = predict_table(model, reading.table, progress)
    # What the file's columns look like alone is beside the point: they are read as in training.
    about_file = [notice.text for notice in reading.notices if notice.column is None]
    return replace(predictions, notices=(*predictions.notices, *about_file))


def exact_outcome(tree: Tree, node: int) -> str:
    """The class, or every digit of the mean."""
    if tree.schema.is_regression:
        return format_value(Kind.NUMBER, float(tree.prediction[node]))
    return tree.outcome(node)


def _unreadable_rows(feature: Feature, values: np.ndarray, column: Column) -> np.ndarray:
    """The rows whose text is not the number or date that the feature is."""
    if feature.kind is Kind.CATEGORY or not np.isnan(values).any():
        return _NO_ROWS
    return as_in_training(feature, column).flagged


def _faults(feature: Feature, values: np.ndarray, unreadable: np.ndarray) -> np.ndarray:
    """For each value, why it would have no branch."""
    faults = np.where(is_blank(feature.kind, values), _BLANK, _NEW)
    faults[unreadable] = _UNREADABLE
    return faults


def _why(column: Feature, fault: int) -> str:
    causes = ("is blank", "has a value that was not seen here", f"is not a {column.kind}")
    return f"{column.name} {causes[fault]}"


def _stopped_notice(tree: Tree, stopped_at: np.ndarray) -> str:
    counts = np.bincount(stopped_at[stopped_at >= 0])
    worst_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    places = [f"“{tree.schema.inputs[i].name}” ({counts[i]:,})" for i in worst_first]
    return (
        f"{counted(int(counts.sum()), 'row')} stopped early on a new or blank value in "
        f"{listed(places, most=5)}, and took the prediction there."
    )


def _guesses(feature: Feature, column: Column) -> Iterator[str]:
    """Where cells such as 01/02/2024 or 1.750 may not mean what they are taken for."""
    trained, given, style = feature.notation, column.contents, column.style
    if column.kind is not feature.kind:
        return
    if given.has_two_date_readings and style.day_first is None and trained.day_first is None:
        yield (
            f"In “{column.name}”, dates like 01/02/2024 are ambiguous, and training had none. "
            f"They are read as {'day' if given.day_first else 'month'} first."
        )
    is_open = given.has_two_decimal_readings and style.decimal is None
    if is_open and not (trained.knows_decimal and given.decimal == trained.decimal):
        mark, source = (trained.decimal, "in training")
        if not trained.knows_decimal:
            mark, source = given.decimal, "this file suggests"
        yield (
            f"In “{column.name}”, numbers like 1.234 and 1,234 are ambiguous. They are read with "
            f"a decimal {'point' if mark == '.' else 'comma'}, as {source}."
        )


def _unreadable_notice(source: Column, kind: Kind, rows: np.ndarray) -> str:
    return (
        f"“{source.name}” has {counted(len(rows), 'cell')} that cannot be read as a {kind}, "
        f"such as “{source.cell(int(rows[0]))[:40]}”. Such a cell counts as blank."
    )
