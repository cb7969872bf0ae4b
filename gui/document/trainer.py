"""Makes the document's trees on a worker: trained, retrained after an edit, steered or stepped.

The learner is imported inside the jobs that use it, so that the start page never waits for it.
"""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.model.settings import Settings
from core.support.errors import GainwoodError
from core.support.progress import Progress
from gui.document.history import History, Swap, let_go
from gui.document.snapshots import Trained, Version
from gui.runtime.jobs import Jobs

if TYPE_CHECKING:
    from core.model.model import Model
    from core.project import Project

JOB = "tree"  # one key for all that makes a tree, so that the last request wins
QUICK_SECONDS = 1.5  # training that is quicker than this follows each edit, unless told not to
_QUICK_CELLS = 500_000  # the guess for a project's tree, whose training was not timed


class Trainer(QObject):
    replaced = Signal(object)  # with the Trained that was replaced, or None
    stepped = Signal(int)  # with the node to look at
    told = Signal(str)

    def __init__(self, jobs: Jobs, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._history = history
        self.retrain_choice: bool | None = None
        self.trained: Trained | None = None
        self.restart(None)

    def restart(self, project: Project | None) -> None:
        """Start afresh, after the history has."""
        self.settings = project.settings if project else Settings()
        self.test_table = project.test_table if project else None
        self._set_trained(None)
        self._quick = True
        self._steering = False
        self._steps_wanted = 0
        state = self._history.state
        if project and project.model and state:
            model, table = project.model, project.table
            version = state.version if model.table is table else Version()
            self.trained = Trained(model, version, model.settings, self.test_table)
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
        if not self.retrains or self._made_by_hand() or (self.busy and self._steering):
            return
        if self.stale or (self.trained is None and self.busy):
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
                return
            self._quick = seconds < QUICK_SECONDS
            trained = Trained(model, state.version, settings, test_table)
            if self._made_by_hand():
                self._record("Train", trained)
            else:
                self._become(trained)

        self._steering, self._steps_wanted = False, 0
        self._jobs.start(JOB, work, done, "Training")

    def steer(
        self, title: str, change: Callable[[Model, Progress], Model], merging: bool = False
    ) -> None:
        trained = self.trained
        if trained is None:
            return

        def done(model: Model) -> None:
            if model is not trained.model:
                self._record(title, trained.with_model(model), merging)
            self.follow_change()

        self._steering, self._steps_wanted = True, 0
        self._jobs.start(JOB, lambda progress: change(trained.model, progress), done, title)

    def start_steps(self) -> None:
        state, settings, test_table = self._history.state, self.settings, self.test_table
        assert state is not None

        def work(progress: Progress) -> Trained:
            from core.model.steering import start_steps

            return Trained(start_steps(state.table, settings), state.version, settings, test_table)

        self._steering, self._steps_wanted = True, 1
        title = "Step by step"
        self._jobs.start(JOB, work, lambda root: self._finish_step(title, root, 0), title)

    def step(self) -> None:
        """Key presses that come faster than splits are counted, not lost."""
        if self.busy and self._steps_wanted:
            self._steps_wanted += 1
        elif self.trained is not None and self.trained.model.stepping:
            self._steering, self._steps_wanted = True, 1
            self._take_step(self.trained)

    def _take_step(self, trained: Trained) -> None:
        from core.model.steering import next_step

        def done(outcome: tuple[Model, int] | None) -> None:
            if outcome is None:
                self.told.emit("The tree is complete: no node is left to split.")
            else:
                self._finish_step("Next split", trained.with_model(outcome[0]), outcome[1])

        self._jobs.start(JOB, lambda progress: next_step(trained.model), done, "Splitting")

    def _finish_step(self, title: str, trained: Trained, node: int) -> None:
        self._record(title, trained)
        self.stepped.emit(int(node))
        self._steps_wanted -= 1
        if self._steps_wanted > 0:
            self._take_step(trained)

    def _made_by_hand(self) -> bool:
        model = self.trained.model if self.trained else None
        return model is not None and (model.hand_edited or model.stepping)

    def _record(self, title: str, trained: Trained, merging: bool = False) -> None:
        other: list[Trained | None] = [trained]

        def swap() -> None:
            self._jobs.cancel(JOB)
            wanted, other[0] = other[0], self.trained
            self._become(wanted)

        self._history.push(Swap(title, swap, merging=merging))

    def _become(self, trained: Trained | None) -> None:
        before = self.trained
        self._set_trained(trained)
        self.replaced.emit(before)

    def _set_trained(self, trained: Trained | None) -> None:
        if self.trained is not None:
            let_go(self.trained.model.table)
        self.trained = trained
