"""The Compare tab: the kept trees, with their scores on the same held-out rows.

What needs pandas is imported on first use, so that the window never waits for it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QWidget

from core.model.figures import Figures
from core.model.settings import METHOD_TITLES
from core.project import Project
from core.project.project import ON_SHOW
from core.support.errors import GainwoodError
from core.support.wording import counted
from core.table.names import distinct_names
from core.tree.differences import describe_difference
from gui.controls.action import make_action
from gui.controls.buttons import push_button
from gui.controls.layouts import Flow, stacked, vbox
from gui.controls.widgets import EmptyState
from gui.document.document import Document
from gui.panels.compare.figures_view import FiguresView
from gui.panels.paragraph import Paragraph

_JOB = "compare"
_CELLS_PER_TREE = 5000  # what scoring a tree costs before any row is looked at


class CompareTab(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._scored: object = None  # what the list shows the scores of
        self.setMinimumHeight(120)
        tip = "Keep the tree on show under a name, to compare it with later ones"
        self.keep_action = make_action(
            self, "&Keep This Tree…", self._keep, "Ctrl+Shift+K", tip, "keep"
        )
        self.menu_actions = [self.keep_action]
        self.keep = push_button("Keep This Tree…", self._keep, tip=tip)
        self.switch = push_button(
            "Show", self._switch, tip="Put the selected tree on show, with its settings"
        )
        self.beside = push_button(
            "Side by Side", self._set_beside, tip="Draw the selected tree beside the tree on show"
        )
        self.beside.setCheckable(True)
        self.rename = push_button("Rename…", self._rename)
        self.delete = push_button("Delete", self._delete)
        self.summary, self.difference = Paragraph("muted"), Paragraph()
        self.list = FiguresView("Kept trees", "Note")
        self.list.doubleClicked.connect(self._switch)
        self.list.selectionModel().selectionChanged.connect(self._enable)
        self._empty = EmptyState(
            "No tree is kept yet",
            "Keep a tree, then change a cell, a column or a setting, and compare the two here.",
        )
        self._pages = stacked(self._empty, self.list, parent=self)
        buttons = Flow(self.keep, self.switch, self.beside, self.rename, self.delete)
        parts = buttons, self.difference, self.summary, (self._pages, 1)
        vbox(*parts, parent=self, margins=(12, 6, 12, 4), spacing=4)
        document.changed.connect(self._refresh)
        document.compared_changed.connect(self._show_difference)
        self._refresh()

    @property
    def selected(self) -> str | None:
        """The name of the kept tree that is selected."""
        rows = self.list.selectionModel().selectedRows()
        name = self._names()[rows[0].row()] if rows else None
        return name if any(name == each.name for each in self._document.kept.trees) else None

    def select(self, name: str | None) -> None:
        if name in self._names():
            self.list.selectRow(self._names().index(name))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._document.jobs.cancel(_JOB)

    def _names(self) -> list[str]:
        return list(self.list.figures.series[0].values) if len(self.list.figures) else []

    def _refresh(self) -> None:
        document = self._document
        self._pages.setCurrentWidget(self.list if document.kept.trees else self._empty)
        self._enable()
        state = document.fingerprint().everything
        if not document.kept.trees or not self.isVisible():
            document.jobs.cancel(_JOB)
            if state != self._scored:
                self._scored = None
                self.list.show_figures(None)
                self.summary.say("")
            return
        if state == self._scored:
            return
        from core.model.comparison import unscored
        from core.project import keeping

        project = self._document.as_it_stands()
        models = keeping.named_models(project)
        self._show(unscored(models, "Scoring the trees…"))

        def stopped() -> None:
            self._scored = None

        self._scored = state
        cells = (project.table.row_count * len(project.table.columns) + _CELLS_PER_TREE) * len(
            models
        )
        work = partial(keeping.compare_kept, project)
        document.jobs.run_by_size(_JOB, cells, work, self._show, stopped=stopped)

    def _show(self, figures: Figures) -> None:
        selected, shown = self.selected, self._document.kept.shown_name
        names = list(figures.series[0].values)
        self.list.show_figures(figures, names.index(shown) if shown in names else None)
        self.summary.say(figures.summary)
        others = [name for name in names if name != shown]
        self.select(selected if selected in names else (others or names)[-1])
        self._enable()

    def _enable(self) -> None:
        document, name = self._document, self.selected
        has_tree, comparison = document.model is not None, document.comparison
        for control in (self.keep, self.keep_action):
            control.setEnabled(has_tree and document.kept.shown_name == ON_SHOW)
        for button in (self.switch, self.beside, self.rename, self.delete):
            button.setVisible(bool(document.kept.trees))
            button.setEnabled(name is not None)
        self.switch.setEnabled(name not in (None, document.kept.shown_name))
        self.beside.setEnabled(has_tree and name is not None)
        self.beside.setChecked(comparison is not None and comparison.name == name)

    def _show_difference(self) -> None:
        comparison, model, words = self._document.comparison, self._document.model, ""
        if comparison and model and comparison.is_marked:
            words = "The two trees ask the same questions, and predict the same."
            if pairs := comparison.differences:
                names = f"“{comparison.shown_name}”", f"“{comparison.name}”"
                words = (
                    describe_difference(model.tree, comparison.model.tree, pairs[0], names) + "."
                )
                words += f" They part in {counted(len(pairs) - 1, 'more place')}." * (
                    len(pairs) > 1
                )
        self.difference.say(words)
        self._enable()

    def _keep(self) -> None:
        from core.project import keeping

        def keep() -> None:
            if (model := document.model) is None:
                return
            method = "By hand" if model.hand_edited else METHOD_TITLES[model.settings.method]
            (offer,) = distinct_names([method], [each.name for each in document.kept.trees])
            if name := self._ask_name("Keep This Tree", offer):
                self._change(
                    "Keep the tree", lambda p: keeping.keep(replace(p, model=model), name), name
                )

        document = self._document
        document.finish_typing.emit()
        document.when_trained(keep)

    def _rename(self) -> None:
        from core.project import keeping

        if (
            (old := self.selected)
            and (new := self._ask_name("Rename the Tree", old))
            and new != old
        ):
            self._change(
                "Rename the tree", lambda project: keeping.rename_kept(project, old, new), new
            )

    def _delete(self) -> None:
        from core.project import keeping

        if name := self.selected:
            self._change(f"Delete {name}", lambda project: keeping.delete_kept(project, name))

    def _set_beside(self) -> None:
        self._document.kept.set_beside(self.selected if self.beside.isChecked() else None)

    def _switch(self) -> None:
        from core.project import keeping

        document, name = self._document, self.selected
        if name is None or name == document.kept.shown_name:
            return
        if document.kept.shown_name == ON_SHOW and not document.may_replace_tree("Show"):
            return
        former, comparison = document.kept.shown_name, document.comparison

        def switched() -> None:
            if comparison and comparison.name == name:  # the two trade places
                document.kept.set_beside(former)

        document.reworking.start(
            f"Show {name}",
            lambda project, _: (keeping.switch_to(project, name), None),
            lambda _: switched(),
        )

    def _ask_name(self, title: str, offer: str) -> str | None:
        name, is_given = QInputDialog.getText(self, title, "Name of the tree:", text=offer)
        return " ".join(name.split()) or offer if is_given else None

    def _change(self, title: str, change: Callable[[Project], Project], name: str = "") -> None:
        try:
            self._document.kept.record(title, change(self._document.as_it_stands()).kept)
        except GainwoodError as error:
            self._document.failed.emit(str(error))
        else:
            self.select(name)
