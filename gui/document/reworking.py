"""Changes of the table, the settings and the tree together: reloading, and switching trees."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from core.project import Project
from core.support.progress import Progress
from gui.document.history import History, Swap
from gui.document.kept_trees import KeptTrees
from gui.document.snapshots import TableState, Trained, Version
from gui.document.trainer import Trainer
from gui.runtime.jobs import Jobs

if TYPE_CHECKING:
    from core.files.reading import Reading
    from core.model.model import Model

JOB = "rework"  # one key for all that replaces the table, so that the last request wins
Work = Callable[[Project, Progress], tuple[Project, "Reading | None"]]
"""It gives another project and, if its table came from a file, the reading of that file."""


class Reworking:
    def __init__(
        self,
        jobs: Jobs,
        history: History,
        trainer: Trainer,
        kept: KeptTrees,
        current: Callable[[], Project],
    ) -> None:
        self._jobs, self._history, self._trainer, self._kept = jobs, history, trainer, kept
        self._current = current
        self._rows_tokens: WeakKeyDictionary[Model, object] = WeakKeyDictionary()

    def note_rows(self, model: Model, version: Version) -> None:
        """Remember what the model's row numbers mean, for when it is on show again."""
        self._rows_tokens[model] = version.rows

    def start(self, title: str, work: Work, then: Callable[[Project], object]) -> None:
        """One step to undo, which no training follows. `then` gets the old project."""
        history = self._history

        def start() -> None:
            if history.state is None:
                return
            old, state = self._current(), history.state

            def done(outcome: tuple[Project, Reading | None]) -> None:
                now = history.state, self._trainer.settings, self._kept.trees
                if now == (state, old.settings, old.kept):
                    self._put(title, state, old, *outcome)
                    then(old)
                else:
                    self._jobs.failed.emit(
                        f"“{title}” was not done, as the work changed. Please do it again."
                    )

            self._jobs.start(
                JOB,
                lambda progress: work(old, progress),
                lambda outcome: history.in_turn(lambda: done(outcome)),
                title,
            )

        history.in_turn(start)

    def _put(
        self, title: str, state: TableState, old: Project, new: Project, reading: Reading | None
    ) -> None:
        trainer, kept = self._trainer, self._kept
        table, version = state.table, state.version
        if new.table is not old.table:
            table, version = new.table, state.version_after(new.table)
            if reading is not None:  # a table that was only opened and reloaded is still no work
                is_plain = state.reading is not None and state.version.work is None
                version = Version(work=None if is_plain else object())
        version = replace(version, origin=new.origin)
        trained, test_table = trainer.trained, new.test_table or trainer.test_table
        if new.model and new.model is not old.model:
            earlier = Version(rows=self._rows_tokens.get(new.model, object()))
            own = version if new.model.table is new.table else earlier
            trained = Trained(new.model, own, new.model.settings, test_table)
        elif version == state.version:
            return
        state = TableState(table, reading or state.reading, version)
        trees, learning = new.kept, (new.settings, test_table, trained)

        def swap() -> None:
            nonlocal state, trees, learning
            wanted, learning = learning, (trainer.settings, trainer.test_table, trainer.trained)
            trees, kept.trees = kept.trees, trees
            with trainer.held():
                state = self._history.exchange(state)
                trainer.restore(*wanted)
            kept.changed.emit()

        self._history.do(Swap(title, swap))
