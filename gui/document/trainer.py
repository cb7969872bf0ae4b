"""Makes the document's trees on a worker: trained, retrained after an edit, steered or stepped.

The learner is imported inside the jobs that use it, so that the start page never waits for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from core.model.settings import Settings, Validation
from core.project import Project
from core.support.errors import GainwoodError
from core.support.progress import Progress
from gui.document.history import History, Swap
from gui.document.snapshots import Trained, Version
from gui.runtime.jobs import Jobs, Result

if TYPE_CHECKING:
    from core.model.model import Model
    from core.table.table import Table

JOB = "tree"  # one key for all that makes a tree, so that the last request wins
QUICK_SECONDS = 1.5  # training that is quicker than this follows each edit, unless told not to
_QUICK_CELLS = 500_000  # the guess for a project's tree, whose training was not timed


class Trainer(QObject):
    replaced = Signal(object)  # with the Trained that was replaced, or None
    configured = Signal()  # the settings or the test table changed
    stepped = Signal(int)  # with the node to look at
    told = Signal(str)

    def __init__(self, jobs: Jobs, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._history = history
        self.retrain_choice: bool | None = None
        self.trained: Trained | None = None
        self._waiting: list[Callable[[], None]] = []  # changes by hand, behind the job under way
        self._is_held = False
        self.restart(None)

    def restart(self, project: Project | None) -> None:
        """Start afresh, after the history has."""
        self.settings = project.settings if project else Settings()
        self.test_table = project.test_table if project else None
        self.trained = None
        self._quick = True
        self._by_hand = ""  # the title of the latest job, if it steers or steps
        state = self._history.state
        if project and project.model and state:
            model, table = project.model, project.table
            version = state.version if model.table is table else Version()
            self.trained = Trained(model, version, model.settings, self.test_table)
            by_file = model.settings.validation is Validation.TEST_FILE and not self._made_by_hand()
            if by_file and model.expected_score is None:  # saved after its test file was replaced
                self.trained = replace(self.trained, test_table=None)
            self._quick = table.row_count * len(table.columns) < _QUICK_CELLS
        self._jobs.cancel(JOB)

    @property
    def busy(self) -> bool:
        return self._jobs.running(JOB)

    @property
    def retrains(self) -> bool:
        return self._quick if self.retrain_choice is None else self.retrain_choice

    @property
    def stale(self) -> bool:
        trained, state = self.trained, self._history.state
        if trained is None or state is None:
            return False
        return not (
            trained.version.table is state.version.table
            and trained.settings == self.settings
            and trained.test_table is self.test_table
        )

    def follow_change(self) -> None:
        """Let the tree follow the table and settings, unless that would undo the user's splits."""
        if self._is_held or (self.busy and self._by_hand):
            return
        if self._made_by_hand():
            self._score_on_test_file()
        elif not self.retrains:
            return
        elif self.stale or (self.trained is None and self.busy):
            self.train(asked=self.trained is None)
        else:  # an undo went back to what the tree was trained on
            self._jobs.cancel(JOB)

    def train(self, asked: bool = True) -> None:
        state, settings, test_table = self._history.state, self.settings, self.test_table
        assert state is not None

        def work(progress: Progress) -> tuple[Model | str, float]:
            from core.model.training import train

            start = monotonic()
            try:
                model = train(state.table, settings, progress, test_table)
                progress(1, "Scoring the tree")
                return model.ready(), monotonic() - start
            except GainwoodError as error:
                if asked:
                    raise
                return str(error), 0  # half-way through editing is no time for a dialog

        def done(outcome: tuple[Model | str, float]) -> None:
            model, seconds = outcome
            if isinstance(model, str):
                self.told.emit(f"The tree is out of date. {model}")
            else:
                self._quick = seconds < QUICK_SECONDS
                trained = Trained(model, state.version, settings, test_table)
                if self._made_by_hand():
                    self._record_tree("Train", trained)
                else:
                    self.restore(self.settings, self.test_table, trained)
            self._do_waiting()

        self._by_hand = ""
        self._waiting.clear()
        self._jobs.start(JOB, work, done, "Training", self._waiting.clear)

    @contextmanager
    def held(self) -> Iterator[None]:
        """What changes inside it starts no training, and any under way is dropped."""
        self._jobs.cancel(JOB)
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def configure(self, settings: Settings, test_table: Table | None, title: str = "") -> None:
        """Change what the next tree is trained with. Undo brings back the tree that was here."""
        if self.trained is None and not title:
            self.restore(settings, test_table, None)
        else:
            self._record(title or "Change the settings", settings, test_table, self.trained)

    def refocus(self, title: str, **changes: Any) -> None:
        """Change the focus or its cut-off, in the settings and in the tree, without training."""
        trained, wanted = self.trained, replace(self.settings, **changes)
        if self.busy:
            self._waiting.append(lambda: self.refocus(title, **changes))
            return
        if trained and "focus" not in changes:
            if (focus := trained.model.tree.focus) is None:
                return
            wanted = replace(wanted, focus=focus.label)  # the class that the cut-off is for
        if trained is None or wanted == self.settings:
            self.restore(wanted, self.test_table, trained)
            return

        def work(progress: Progress) -> Model:
            from core.model.training import refocus

            return refocus(trained.model, wanted)

        def done(model: Model) -> None:
            new = replace(
                trained.with_model(model), settings=trained.settings.with_focus_of(wanted)
            )
            self._record(title, self.settings.with_focus_of(wanted), self.test_table, new)

        self._start_by_hand(title, work, done)

    def steer(
        self,
        title: str,
        change: Callable[[Model, Progress], Model],
        node: int = 0,
        merging: bool = False,
    ) -> None:
        """Change the tree at `node`, after any change by hand that is still under way."""
        trained = self.trained
        if trained is None:
            return

        def done(model: Model) -> None:
            if model.settings != trained.model.settings:  # it was trained again with others
                again = replace(trained.with_model(model), settings=model.settings)
                self._record(title, model.settings, self.test_table, again)
            elif model is not trained.model:
                self._record_tree(title, trained.with_model(model), merging)

        def retry() -> None:
            if (
                self.trained
                and self.trained.model.tree.counterpart(trained.model.tree, node) == node
            ):
                self.steer(title, change, node, merging)
            else:
                self.told.emit(f"“{title}” was not done, as the tree was still changing.")

        # Each position of the size slider overtakes the one before it.
        if self.busy and self._by_hand and not (merging and self._by_hand == title):
            self._waiting.append(retry)
        else:
            self._start_by_hand(title, lambda progress: change(trained.model, progress), done)

    def start_steps(self) -> None:
        state, settings, test_table = self._history.state, self.settings, self.test_table
        assert state is not None

        def work(progress: Progress) -> Trained:
            from core.model.steering import start_steps

            root = start_steps(state.table, settings, test_table)
            return Trained(root, state.version, settings, test_table)

        def done(root: Trained) -> None:
            self._record_tree("Step by step", root)
            self.stepped.emit(0)

        self._waiting.clear()
        self._start_by_hand("Step by step", work, done)

    def step(self) -> None:
        """Key presses that come faster than splits wait their turn."""
        from core.model.steering import next_step

        trained = self.trained
        if self.busy and self._by_hand:
            self._waiting.append(self.step)
        elif trained is not None and trained.model.stepping:

            def done(outcome: tuple[Model, int] | None) -> None:
                if outcome is not None:
                    self._record_tree("Next split", trained.with_model(outcome[0]))
                    self.stepped.emit(int(outcome[1]))

            self._start_by_hand("Splitting", lambda progress: next_step(trained.model), done)

    def _start_by_hand(
        self, title: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
    ) -> None:
        def finish(result: Result) -> None:
            done(result)
            self._do_waiting()
            self.follow_change()

        self._by_hand = title
        self._jobs.start(JOB, work, finish, title, stopped=self._waiting.clear)

    def _do_waiting(self) -> None:
        while self._waiting and not self.busy:
            self._waiting.pop(0)()

    def _score_on_test_file(self) -> None:
        """Let a tree made by hand follow the choice of a test file, which needs no training."""
        trained, table, by_file = self.trained, self.test_table, Validation.TEST_FILE
        if self.busy or not (trained and trained.model.source and table):
            return
        is_scored = trained.test_table is table and trained.settings.validation is by_file
        if is_scored or self.settings.validation is not by_file:
            return

        def work(progress: Progress) -> Model:
            from core.model.steering import scored_on

            return scored_on(trained.model, table)

        def done(model: Model) -> None:
            if self.test_table is table and self.settings.validation is by_file:
                scored = Trained(model, trained.version, model.settings, table)
                self.restore(self.settings, table, scored)
            self._do_waiting()
            self.follow_change()

        self._by_hand = ""
        self._jobs.start(JOB, work, done, "Scoring the tree")

    def _made_by_hand(self) -> bool:
        model = self.trained.model if self.trained else None
        return model is not None and (model.hand_edited or model.stepping)

    def _record_tree(self, title: str, trained: Trained, merging: bool = False) -> None:
        self._record(title, self.settings, self.test_table, trained, merging)

    def _record(
        self,
        title: str,
        settings: Settings,
        test_table: Table | None,
        trained: Trained | None,
        merging: bool = False,
    ) -> None:
        other = settings, test_table, trained

        def swap() -> None:
            nonlocal other
            wanted, other = other, (self.settings, self.test_table, self.trained)
            self.restore(*wanted)

        self._history.do(Swap(title, swap, merging=merging))

    def restore(
        self, settings: Settings, test_table: Table | None, trained: Trained | None
    ) -> None:
        before = self.trained
        reconfigured = settings != self.settings or test_table is not self.test_table
        if trained is not before:
            self._jobs.cancel(JOB)  # first, since views hear of it
        self.settings, self.test_table, self.trained = settings, test_table, trained
        if trained is not before:
            self.replaced.emit(before)
        if reconfigured:
            self.configured.emit()
