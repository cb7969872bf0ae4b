"""Predictions for one typed case, and for whole tables and files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.files.reading import Reading
from core.model.datasets import matching_columns
from core.model.model import Model
from core.support.progress import Progress, silent
from core.support.wording import counted, listed
from core.table.column import Column, ColumnStyle, Kind, Role, format_value
from core.table.features import read_as
from core.table.names import distinct_names
from core.table.table import Table
from core.tree.conditions import Condition, narrowed
from core.tree.rules import confidences, rule_numbers
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import BLANK, is_blank

_ADDED = ("prediction", "confidence", "rule", "note")
_BLANK, _NEW, _UNREADABLE = range(3)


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
    table: Table  # the rows as given, plus prediction, confidence, rule and, if needed, note
    nodes: np.ndarray  # where each row ended
    added: tuple[str, ...]  # the new columns' names, which differ from the user's own
    stopped_early: int
    notices: tuple[str, ...]


def predict_case(tree: Tree, cells: Mapping[str, str]) -> Answer:
    """Answer for one case, given as text by column name. A column left out is blank."""
    values, faults = {}, {}
    for index, column in zip(tree.used_inputs, tree.asked, strict=True):
        if text := cells.get(column.name):
            typed = Column.from_text(column.name, [text])
            values[index] = read_as(column, typed)
            faults[column] = int(_faults(column, values[index], typed)[0])
        else:
            blank = BLANK if column.kind is Kind.CATEGORY else np.nan
            values[index], faults[column] = np.full(1, blank), _BLANK
    node = int(tree.route(values, 1)[0])
    conditions, question, why = tree.conditions(node), tree.question(node), ""
    if question is not None and (fallback := tree.fallback(node)) is not None:
        conditions, why = narrowed(conditions, fallback), _why(question, faults[question])
    unreadable = tuple(column for column, fault in faults.items() if fault == _UNREADABLE)
    return Answer(node, int(rule_numbers(tree)[node]), conditions, question, why, unreadable)


def predict_table(model: Model, table: Table, progress: Progress = silent) -> Predictions:
    """Score every row. Columns are matched by name, and read as they were in training."""
    tree, columns = model.tree, model.tree.asked
    progress(0, "Reading the columns")
    sources = matching_columns(columns, table)
    values = []
    for done, (column, source) in enumerate(zip(columns, sources, strict=True)):
        progress(0.6 * done / len(columns), "Reading the columns")
        values.append(read_as(column, source))
    nodes = tree.route(dict(zip(tree.used_inputs, values, strict=True)), table.row_count)

    progress(0.7, "Predicting")
    stopped_at = tree.column[nodes]
    notes, note_of_row = [""], np.zeros(table.row_count, np.int32)
    notices = []
    for index, column, value, source in zip(
        tree.used_inputs, columns, values, sources, strict=True
    ):
        faults = _faults(column, value, source)
        here = stopped_at == index
        note_of_row[here] = len(notes) + faults[here]
        notes += [f"stopped early: {_why(column, fault)}" for fault in range(3)]
        if len(unreadable := np.flatnonzero(faults == _UNREADABLE)):
            notices.append(_unreadable_notice(source, column.kind, unreadable))
        notices += _guesses(column, source)

    added = _result_columns(tree, nodes)
    if stopped := int(np.count_nonzero(note_of_row)):
        added.append((pa.array(notes).take(note_of_row), Kind.CATEGORY))
    names = distinct_names(_ADDED[: len(added)], [column.name for column in table.columns])
    if stopped:
        notices.insert(0, _stopped_notice(tree, stopped_at, names[-1]))
    new_columns = [
        Column.from_text(name, text, ColumnStyle(kind=kind, decimal="."), Role.IGNORED)
        for name, (text, kind) in zip(names, added, strict=True)
    ]
    scored = Table((*table.columns, *new_columns))
    return Predictions(scored, nodes, tuple(names), stopped, tuple(notices))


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


def _result_columns(tree: Tree, nodes: np.ndarray) -> list[tuple[pa.Array, Kind]]:
    used = np.flatnonzero(np.bincount(nodes, minlength=1))
    place = np.zeros(tree.node_count, np.int32)
    place[used] = np.arange(len(used))
    of_row = place[nodes]

    def column(texts: Sequence[str], kind: Kind) -> tuple[pa.Array, Kind]:
        return pa.array(texts, pa.string()).take(of_row), kind

    shares = confidences(tree)[used].tolist()
    return [
        column([exact_outcome(tree, node) for node in used.tolist()], tree.schema.target.kind),
        column(["" if share != share else f"{share:.6g}" for share in shares], Kind.NUMBER),
        column(list(map(str, rule_numbers(tree)[used].tolist())), Kind.NUMBER),
    ]


def _faults(column: Feature, values: np.ndarray, source: Column) -> np.ndarray:
    """For each value, why it would have no branch."""
    faults = np.where(is_blank(column.kind, values), _BLANK, _NEW)
    if column.kind is not Kind.CATEGORY and np.count_nonzero(faults == _BLANK):
        if source.kind is not column.kind:
            source = source.with_style(replace(source.style, kind=column.kind))
        faults[source.flagged] = _UNREADABLE
    return faults


def _why(column: Feature, fault: int) -> str:
    causes = ("is blank", "has a value that was not seen here", f"is not a {column.kind}")
    return f"{column.name} {causes[fault]}"


def _stopped_notice(tree: Tree, stopped_at: np.ndarray, note_name: str) -> str:
    counts = np.bincount(stopped_at[stopped_at >= 0])
    worst_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    places = [f"“{tree.schema.inputs[i].name}” ({counts[i]:,})" for i in worst_first]
    return (
        f"{counted(int(counts.sum()), 'row')} stopped early on a new or blank value in "
        f"{listed(places, most=5)}, and took the prediction there. "
        f"The column “{note_name}” marks each."
    )


def _guesses(column: Feature, source: Column) -> Iterator[str]:
    """Where cells such as 01/02/2024 or 1.750 may not mean what they are taken for."""
    trained, given, style = column.notation, source.contents, source.style
    if source.kind is not column.kind:
        return
    is_open = given.has_two_date_readings and style.day_first is None
    if is_open and trained.day_first is None:
        yield (
            f"In “{source.name}”, dates like 01/02/2024 are ambiguous, and training had none. "
            f"They are read as {'day' if given.day_first else 'month'} first."
        )
    is_open = given.has_two_decimal_readings and style.decimal is None
    if is_open and given.decimal != trained.decimal:
        yield (
            f"In “{source.name}”, numbers like 1.234 and 1,234 are ambiguous. They are read with "
            f"a decimal {'point' if trained.decimal == '.' else 'comma'}, as in training."
        )


def _unreadable_notice(source: Column, kind: Kind, rows: np.ndarray) -> str:
    return (
        f"“{source.name}” has {counted(len(rows), 'cell')} that cannot be read as a {kind}, "
        f"such as “{source.cell(int(rows[0]))[:40]}”. Such a cell counts as blank."
    )
