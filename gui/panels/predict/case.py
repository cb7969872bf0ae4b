"""Predicting one case, which lights its path on the canvas as it is typed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from core.support.progress import Progress
from core.table.contradictions import Contradiction
from core.tree.schema import Feature, given_features
from core.tree.tree import Tree
from core.tree.values import Kind, format_value
from gui.controls.layouts import hbox
from gui.document.document import Document
from gui.panels.predict.answer import AnswerCard
from gui.panels.predict.form import CaseForm

if TYPE_CHECKING:
    from core.model.prediction import Answer

_JOB = "predict case"
_FIRST_FIELDS = 24  # further columns get a field once the case is asked about them


class CasePage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._has_lit = False
        self._choices: dict[str, dict[str, str]] = {}  # by column, until its field is emptied
        self.form, self.card = CaseForm(), AnswerCard()
        hbox((self.form, 3), (self.card, 2), parent=self, margins=(12, 0, 8, 6), spacing=16)
        self.form.edited.connect(self._predict)
        self.card.choice.chosen.connect(self._choose)
        document.opened.connect(self.form.clear)
        document.model_changed.connect(self._model_changed)
        document.colours_changed.connect(self._predict)

    def showEvent(self, event: QShowEvent) -> None:
        self._predict()

    def hideEvent(self, event: QHideEvent) -> None:
        self._document.jobs.cancel(_JOB)
        self._light(None)

    def _model_changed(self) -> None:
        self._document.jobs.cancel(_JOB)
        self._choices = {}
        if not self.isVisible() or self._document.model is None:
            self.form.ask([])
            self.card.show_hint("", "")
        self._predict()

    def _choose(self, column: str, choice: str, value: str) -> None:
        self._choices = self._choices | {column: self._choices.get(column, {}) | {choice: value}}
        self._predict()

    def _predict(self) -> None:
        model = self._document.model
        if model is None or not self.isVisible():
            return
        tree, cells = model.tree, dict(self.form.cells)
        choices = self._choices = {name: c for name, c in self._choices.items() if cells.get(name)}

        def work(progress: Progress) -> tuple[Answer | Contradiction, list[tuple[Feature, str]]]:
            from core.model.prediction import predict_case

            answer: Answer | Contradiction
            try:
                answer = predict_case(tree, cells, choices)
                wanted = {*cells, *_on_path(answer)}
            except Contradiction as contradiction:
                answer, wanted = contradiction, set(cells)
            return answer, [(column, _example(tree, column)) for column in _asked(tree, wanted)]

        self._document.jobs.start(_JOB, work, lambda result: self._show(tree, *result))

    def _show(
        self, tree: Tree, answer: Answer | Contradiction, columns: list[tuple[Feature, str]]
    ) -> None:
        self.form.ask(columns)
        if isinstance(answer, Exception):
            self.card.show_hint("No prediction yet", "")
            self.card.choice.offer(answer)
            self.form.mark(set(), {answer.column})
            self._light(None)
            return
        if columns and not any(field.line.text() for field in self.form.fields.values()):
            hint = "Fill in what you know, and the path lights up. An empty field is a blank."
            self.card.show_hint("Try a case", hint)
            self.form.mark({columns[0][0].name}, set())
            self._light(None)
            return
        self.card.show_answer(tree, answer, self._document.class_colours)
        wanting = given_features(filter(None, [*answer.unreadable, answer.stopped_at]))
        self.form.mark(_on_path(answer), {column.name for column in wanting})
        self._light(answer.node)

    def _light(self, node: int | None) -> None:
        """Leave alone a path that a row of the table lit."""
        if node is not None or self._has_lit:
            self._document.light_node(node)
        self._has_lit = node is not None


def _on_path(answer: Answer) -> set[str]:
    return {column.name for column in given_features(each.column for each in answer.conditions)}


def _asked(tree: Tree, wanted: set[str]) -> list[Feature]:
    """The columns to offer, in the order in which the tree first needs them."""
    indices = dict.fromkeys(tree.column[tree.column >= 0].tolist())
    columns = given_features(tree.schema.inputs[index] for index in indices)
    return [
        column
        for place, column in enumerate(columns)
        if place < _FIRST_FIELDS or column.name in wanted
    ]


def _example(tree: Tree, column: Feature) -> str:
    """The first threshold that the tree sets on a number or date, as its cells were written."""
    is_column = np.array([each.name == column.name for each in tree.schema.inputs] + [False])
    cuts = tree.threshold[is_column[tree.column]]
    if not len(cuts):  # only a derived column is asked about
        return "e.g. 2024-12-31" if column.kind is Kind.DATE else ""
    if not math.isfinite(cuts[0]):
        return ""
    if column.kind is Kind.DATE:
        return f"e.g. {format_value(Kind.DATE, cuts[0])}"
    percent = column.notation.percent
    number = f"{cuts[0] * 100:.12g}%" if percent else format_value(Kind.NUMBER, cuts[0])
    return f"e.g. {number.replace('.', column.notation.decimal)}"
