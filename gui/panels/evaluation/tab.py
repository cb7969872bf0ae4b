"""The Evaluation tab: how the tree does on rows that it has not seen."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QWidget

from core.explanation.cut_off import Outcomes, outcomes_of
from core.explanation.pruning_table import PruningTable, pruning_table
from core.model.estimate import NO_BETTER
from core.model.evaluation import ClassEvaluation, Evaluation, column_importance, evaluate
from core.model.model import ROWS_ARE_GONE, Model, SizeCurve
from core.support.progress import Progress
from core.support.wording import counted, percent
from gui.controls.layouts import Flow, hbox, stacked, vbox
from gui.controls.widgets import ElidedLabel, EmptyState, plain_tip, with_role
from gui.document.document import Document
from gui.panels.evaluation.class_pages import ConfusionPage, RocPage, ScoresPage
from gui.panels.evaluation.cut_off_page import CutOffPage
from gui.panels.evaluation.focus_chooser import FocusChooser
from gui.panels.evaluation.model_pages import ErrorsPage, ImportancePage, SizePage
from gui.panels.evaluation.pruning_page import PruningPage
from gui.panels.evaluation.ranking_pages import CalibrationPage, GainsPage
from gui.panels.evaluation.validation_chooser import ValidationChooser
from gui.panels.summary_bar import estimate_in_words, why_not_validated
from gui.style.theme import follow_theme, scaled

_FocusPage = GainsPage | CutOffPage | CalibrationPage
_ModelPage = SizePage | PruningPage | ImportancePage
_Page = _FocusPage | ConfusionPage | ScoresPage | RocPage | ErrorsPage | _ModelPage
_JOB = "evaluation"
_ROOM_FOR_LIST = 620


@dataclass(frozen=True)
class _Findings:
    model: Model
    evaluation: Evaluation | None
    size_curve: SizeCurve | None
    pruning: PruningTable | None
    importance: list[tuple[str, float]]
    outcomes: Outcomes | None  # of the cut-off, if there is a focus


class EvaluationTab(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._findings: _Findings | None = None
        self.chooser, self.focus = ValidationChooser(document), FocusChooser(document, self)
        self.headline = ElidedLabel(role="muted")
        self.gains, self.calibration = GainsPage(), CalibrationPage()
        self.cut_off = CutOffPage(document)
        self.confusion, self.scores, self.roc = ConfusionPage(document), ScoresPage(), RocPage()
        self.errors, self.sizes = ErrorsPage(), SizePage(document)
        self.pruning, self.importance = PruningPage(document), ImportancePage(document)
        self.empty = EmptyState("", "")
        self._pages: dict[str, _Page] = {
            "Gains": self.gains,
            "Cut-off": self.cut_off,
            "Calibration": self.calibration,
            "Confusion": self.confusion,
            "Per class": self.scores,
            "ROC curve": self.roc,
            "Errors": self.errors,
            "Tree size": self.sizes,
            "Pruning": self.pruning,
            "Importance": self.importance,
        }
        self._stack = stacked(self.empty, *self._pages.values(), parent=self)
        self.views = QListWidget()
        self.views.setAccessibleName("Evaluation views")
        with_role(self.views, "views")
        self.views.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.views.addItems(list(self._pages))
        for row, page in enumerate(self._pages.values()):
            self.views.setRowHidden(row, isinstance(page, _FocusPage))
        self.views.setCurrentRow(list(self._pages).index("Confusion"))
        self.views.currentRowChanged.connect(self._show_page)

        self.view_box = QComboBox(maxVisibleItems=len(self._pages))  # stands in for the list
        self.view_box.setAccessibleName("Evaluation view")
        self.view_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.view_box.textActivated.connect(self._open)
        self.views.currentTextChanged.connect(self.view_box.setCurrentText)

        top = Flow(
            self.view_box,
            self.chooser,
            self.focus,
            self.pruning.ghosts,
            self.headline,
            across=12,
            down=0,
        )
        body = vbox(top, (self._stack, 1), spacing=4)
        hbox(self.views, (body, 1), parent=self, margins=(12, 4, 12, 4), spacing=12)
        document.model_changed.connect(self._model_changed)
        document.colours_changed.connect(self._show_page)
        document.presenting_changed.connect(self._show_page)
        document.stale_changed.connect(self._show_headline)
        follow_theme(self._place_views)
        self._show_page()

    def showEvent(self, event: QShowEvent) -> None:
        self._evaluate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_views()

    def open_cut_off(self) -> None:
        if model := self._document.model:
            self._offer_pages(model)
            self._open("Cut-off")

    def _open(self, title: str) -> None:
        self.views.setCurrentRow(list(self._pages).index(title))

    def _place_views(self) -> None:
        """A narrow tab offers its pages in a drop-down list, and leaves them all of its width."""
        has_tree, is_wide = self._document.model is not None, self.width() >= scaled(_ROOM_FOR_LIST)
        self.setMinimumSize(400, scaled(150))  # its lists scroll and its charts shrink
        self.views.setFixedWidth(scaled(100))
        self.views.setVisible(has_tree and is_wide)
        self.view_box.setVisible(has_tree and not is_wide)

    def _model_changed(self) -> None:
        self._document.jobs.cancel(_JOB)
        if self.isVisible() and self._document.model is not None:
            self._evaluate()
        else:
            self._show(None)

    def _evaluate(self) -> None:
        model = self._document.model
        if model is None or (self._findings and self._findings.model is model):
            self._show_page()
            return

        def work(progress: Progress) -> _Findings:
            evaluation = evaluate(model, progress)
            outcomes = outcomes_of(model) if model.tree.focus else None
            pruning, importance = pruning_table(model, progress), column_importance(model)
            return _Findings(model, evaluation, model.size_curve, pruning, importance, outcomes)

        if self._findings is None or not (model.held_out or model.tree.focus or model.is_resizable):
            self._show(None)
        self._document.jobs.start(_JOB, work, self._show, "Evaluating", lambda: self._show(None))

    def _show(self, findings: _Findings | None) -> None:
        self._findings = findings
        for page in self._pages.values():
            page.clear()
        if findings is not None:
            self._offer_pages(findings.model)
        self._show_headline()
        self._show_page()

    def _offer_pages(self, model: Model) -> None:
        """Those that suit the tree. A focus, when it comes, opens its gains."""
        numbers = model.tree.schema.is_regression
        unsuited = (self.confusion, self.scores, self.roc) if numbers else (self.errors,)
        hidden = [
            page in unsuited or (isinstance(page, _FocusPage) and model.tree.focus is None)
            for page in self._pages.values()
        ]
        is_first_new = self.views.isRowHidden(0) and not hidden[0]
        for row, is_hidden in enumerate(hidden):
            self.views.setRowHidden(row, is_hidden)
        if is_first_new or hidden[self.views.currentRow()]:
            self.views.setCurrentRow(hidden.index(False))
        self.view_box.clear()
        self.view_box.addItems([title for row, title in enumerate(self._pages) if not hidden[row]])
        self.view_box.setCurrentText(self.views.currentItem().text())

    def _show_headline(self) -> None:
        model = self._findings and self._findings.model
        if not (model and model.estimate and model.held_out):
            self.headline.setText("")
            return
        figure = in_full = estimate_in_words(model.estimate, model.tree.schema.is_regression)
        if model.estimate.ranking and not model.estimate.beats_guessing:
            # The bar above judges only the ranking.
            figure = f"{percent(model.estimate.score, 1)} right: {NO_BETTER.lower()}"
        basis = f"{counted(model.held_out.total_weight, 'row')}, {model.estimate.method}"
        text = f"{figure} · {basis}"
        self.headline.setToolTip(plain_tip(f"{in_full} · {basis}. The range is a 95% interval."))
        self.headline.setText(f"Out of date: {text}" if self._document.stale else text)
        with_role(self.headline, "warning" if self._document.stale else "muted")

    def _show_page(self) -> None:
        findings, model = self._findings, self._document.model
        page = list(self._pages.values())[self.views.currentRow()]
        self._place_views()
        # Pages of other figures would seem to contradict it; large text needs its room.
        self.headline.setHidden(self._document.presenting or page in (self.sizes, self.pruning))
        self.pruning.ghosts.setVisible(model is not None and page is self.pruning)
        self.chooser.setVisible(self.pruning.ghosts.isHidden())
        self.focus.setVisible(self.pruning.ghosts.isHidden() and self.focus.is_of_use)
        if model is None:
            self._say("Nothing to evaluate yet", "Click Train to see how good the tree is.")
        elif findings is None:
            self._say("", "Evaluating…")
        elif findings.model is model:
            self._fill(page, findings)

    def _fill(self, page: _Page, findings: _Findings) -> None:
        evaluation, model = findings.evaluation, findings.model
        focus, ranking = model.tree.focus, model.estimate and model.estimate.ranking
        colours, place = self._document.class_colours, focus.index if focus else 0
        if page is self.cut_off and findings.outcomes:
            self.cut_off.show_outcomes(model, findings.outcomes, colours[place])
        elif isinstance(page, GainsPage | CalibrationPage) and ranking:
            page.show_ranking(ranking, colours[place])
        elif page is self.importance:
            if not findings.importance:
                return self._say("No column is used", "The tree is a single leaf.")
            self.importance.show_importance(findings.importance)
        elif page is self.sizes and findings.size_curve is not None:
            self.sizes.show_curve(findings.size_curve, model)
        elif page is self.pruning:
            if findings.pruning is None:
                why = "A tree that is shaped by hand is not pruned. Click Train to start again."
                return self._say("No pruning to show", why if model.source else ROWS_ARE_GONE)
            self.pruning.show_table(findings.pruning, model)
        elif evaluation is None:
            title = "The details are gone" if model.estimate else "This tree is not validated"
            return self._say(title, why_not_validated(model))
        elif isinstance(page, _FocusPage):
            return self._say(
                "Nothing to rank", "The held-out rows need the focus and another class."
            )
        elif not isinstance(evaluation, ClassEvaluation):
            self.errors.show_evaluation(evaluation)
        elif page is self.scores:
            self.scores.show_evaluation(evaluation, colours)
        elif page is self.roc:
            self.roc.show_evaluation(evaluation, colours, place)
        else:
            self.confusion.show_evaluation(evaluation, model)
        self._stack.setCurrentWidget(page)

    def _say(self, title: str, hint: str) -> None:
        self.empty.set_text(title, hint)
        self._stack.setCurrentWidget(self.empty)
