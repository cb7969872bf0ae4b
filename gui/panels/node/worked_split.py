"""One candidate's arithmetic, branch by branch, with a threshold or groups to try one's own."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.explanation.arithmetic import Line
from core.explanation.node import Explanation
from core.id3.candidates import Candidate, Split, measure_split
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.table.column import Column, ColumnStyle, Kind, format_value
from core.tree.tree import Tree
from gui.controls.buttons import push_button
from gui.controls.layouts import Stretch, hbox
from gui.controls.widgets import plain_label
from gui.document.document import Document
from gui.panels.figure_list import FigureList, Heading, Row
from gui.panels.node.formula_lines import FormulaLines
from gui.panels.node.group_dialog import GroupDialog, each_value_alone
from gui.panels.node.threshold_charts import ThresholdCharts
from gui.panels.paragraph import Paragraph
from gui.panels.section import Section

_JOB = "worked split"
_MOST_TERMS = 6


@dataclass(frozen=True)
class Worked:
    explanation: Explanation
    candidate: Candidate
    lines: tuple[Line, ...]
    fallback: str
    largest_branch: float
    term_digits: int


def work_out(explanation: Explanation, candidate: Candidate) -> Worked:
    """Splits the node's rows, so it belongs in a job."""
    return Worked(
        explanation,
        candidate,
        explanation.arithmetic.score_lines(candidate),
        explanation.fallback(candidate),
        max(branch.rows for branch in candidate.branches[:100]),
        explanation.arithmetic.term_digits(candidate),
    )


class WorkedSplit(Section):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.shown: Worked | None = None
        self.branches = self.add(FigureList("Branches of the candidate", 6))
        self.sums = self.add(FormulaLines(), gap=2)
        self.fallback = self.add(Paragraph("muted"), gap=2)

        self.threshold = QLineEdit()
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setToolTip("Type a threshold of your own, or drag the line in a chart.")
        self.threshold.editingFinished.connect(self._try_typed_threshold)
        self._threshold_label = plain_label("Threshold")
        tip = "Choose which values share a branch."
        self.group_button = push_button("Group values…", self._ask_for_groups, tip=tip)
        controls = self._threshold_label, (self.threshold, 1000), self.group_button
        hbox(*controls, Stretch(1), parent=self.add(QWidget(), gap=2))
        self.complaint = self.add(Paragraph("danger"))
        self.charts = self.add(ThresholdCharts(document))
        self.charts.picked.connect(self._try_threshold)

    def stop(self) -> None:
        self._document.jobs.cancel(_JOB)
        self.charts.stop()

    def pick(self, explanation: Explanation, candidate: Candidate) -> None:
        self._work_on(explanation, lambda: candidate)

    def show_split(self, worked: Worked | None) -> None:
        self.shown = worked
        self.setVisible(worked is not None)
        self.complaint.say("")
        if worked is None:
            self.branches.clear()
            self.charts.clear()
        else:
            self._show_branches(worked)
            self.sums.show_lines(worked.lines)
            self.fallback.say(worked.fallback)
            self._show_controls(worked)
        self.changed.emit()

    def _show_branches(self, worked: Worked) -> None:
        arithmetic, branches = worked.explanation.arithmetic, worked.candidate.branches
        class_colours = self._document.class_colours

        def row(place: int) -> Row:
            each = arithmetic.branch_sum(branches[place], _MOST_TERMS, worked.term_digits)
            return Row(
                each.label,
                [each.term, each.mean] if arithmetic.is_regression else [each.term],
                bar=each.rows / (worked.largest_branch or 1),
                parts=each.counts.tolist(),
                part_colours=class_colours,
                detail="\n".join(filter(None, [counted(each.rows, "row"), each.formula])),
            )

        headings = [Heading("", "")]
        if arithmetic.is_regression:
            headings.append(Heading("Mean", "The mean of the target in the branch.", muted=True))
        title = f"WORKED OUT: {worked.candidate.column.name}"
        self.branches.show_rows(title, headings, len(branches), row)

    def _show_controls(self, worked: Worked) -> None:
        candidate = worked.candidate
        threshold, groups = candidate.threshold, candidate.split.groups
        for widget in self._threshold_label, self.threshold, self.charts:
            widget.setVisible(threshold is not None)
        self.group_button.setVisible(sum(map(len, groups or ())) > 2)
        if threshold is None:
            self.charts.clear()
            return
        finite = math.isfinite(threshold)
        self.threshold.setText(format_value(candidate.column.kind, threshold) if finite else "")
        self.charts.show_split(worked.explanation, candidate)

    def _try_typed_threshold(self) -> None:
        if self.shown is None or not self.threshold.isModified():
            return
        self.threshold.setModified(False)
        kind, text = self.shown.candidate.column.kind, self.threshold.text().strip()
        value = float(Column.from_text("", [text], ColumnStyle(kind=kind)).values[0])
        if math.isnan(value):
            example = "a date such as 2024-03-31" if kind is Kind.DATE else "a number"
            self.complaint.say(f"The threshold must be {example}.")
        else:
            self._try_threshold(value)

    def _try_threshold(self, threshold: float) -> None:
        if self.shown:
            self._try(self.shown, Split(self.shown.candidate.split.column, threshold=threshold))

    def _ask_for_groups(self) -> None:
        worked = self.shown
        if worked is None:
            return
        about, candidate = worked.explanation, worked.candidate

        def ask(alone: Tree) -> None:
            dialog = GroupDialog(candidate, alone, self._document.class_colours, self)
            dialog.accepted.connect(
                lambda: self._try(worked, Split(candidate.split.column, groups=dialog.groups()))
            )
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        self._document.jobs.start(
            _JOB, lambda _: each_value_alone(about, candidate), ask, "Listing the values"
        )

    def _try(self, worked: Worked, split: Split) -> None:
        about = worked.explanation
        self._work_on(about, lambda: measure_split(about.model.sample, about.node, split))

    def _work_on(self, explanation: Explanation, candidate: Callable[[], Candidate]) -> None:
        def work(_: object) -> Worked | str:
            try:
                return work_out(explanation, candidate())
            except GainwoodError as error:
                return str(error)

        def done(outcome: Worked | str) -> None:
            if isinstance(outcome, str):
                self.complaint.say(outcome)
            else:
                self.show_split(outcome)

        if explanation.is_about(self._document.model, self._document.selected_node):
            self._document.jobs.start(_JOB, work, done, "Working out the split")
