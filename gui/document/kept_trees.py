"""The document's kept trees, and which of them stands beside the tree on show."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal

from core.project.project import KeptTree, shown_name
from core.support.progress import Progress
from gui.document.history import History, Swap
from gui.document.selection import Selection
from gui.document.snapshots import Comparison
from gui.runtime.jobs import Jobs

_JOB = "differences"
_CELLS_PER_NODE = 100  # what comparing a node costs


class KeptTrees(QObject):
    changed = Signal()

    def __init__(self, selection: Selection, jobs: Jobs, history: History) -> None:
        super().__init__(selection)
        self.trees: tuple[KeptTree, ...] = ()
        self._selection, self._jobs, self._history = selection, jobs, history
        self.changed.connect(self.follow)

    @property
    def shown_name(self) -> str:
        return shown_name(self._selection.model, self.trees)

    def record(self, title: str, trees: tuple[KeptTree, ...]) -> None:
        """Replace the trees, as a step that can be undone."""

        def swap() -> None:
            nonlocal trees
            trees, self.trees = self.trees, trees
            self.changed.emit()

        self._history.do(Swap(title, swap))

    def set_beside(self, name: str | None) -> None:
        """Draw this kept tree beside the tree on show, or none."""
        self._compare_with(next((each for each in self.trees if each.name == name), None))

    def follow(self) -> None:
        """Mark the differences again, after a change of either tree or of a name."""
        if comparison := self._selection.comparison:
            same_model = [each for each in self.trees if each.model is comparison.model]
            same_name = [each for each in self.trees if each.name == comparison.name]
            self._compare_with(next(iter(same_model + same_name), None))

    def _compare_with(self, kept: KeptTree | None) -> None:
        selection, model = self._selection, self._selection.model
        self._jobs.cancel(_JOB)
        if kept is None or model is None:
            selection.set_comparison(None)
            return
        marked = partial(Comparison, kept.model, kept.name, self.shown_name)

        def work(progress: Progress) -> tuple[tuple[int, int], ...]:
            from core.tree.differences import first_differences

            return first_differences(model.tree, kept.model.tree, progress)

        def done(differences: tuple[tuple[int, int], ...]) -> None:
            if selection.comparison is unmarked:  # or else it was closed in the meantime
                selection.set_comparison(marked(differences, is_marked=True))

        unmarked = selection.comparison = marked(())
        cells = min(model.tree.node_count, kept.model.tree.node_count) * _CELLS_PER_NODE
        self._jobs.run_by_size(_JOB, cells, work, done)
        if selection.comparison is unmarked:
            selection.compared_changed.emit()
