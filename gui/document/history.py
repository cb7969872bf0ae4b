"""The table, and undo and redo. Each step is its own inverse: making it again takes it back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from gui.document.snapshots import TableState, Version
from gui.runtime.jobs import Jobs

if TYPE_CHECKING:
    from core.table.editing.edits import Edit
    from core.table.table import Table

_JOB = "edit"
_CELLS_PER_COLUMN = 100  # what a column costs before any of its cells is looked at


@dataclass(frozen=True)
class Swap:
    """Exchanges something for what it replaced. A run of `merging` swaps is undone as one."""

    title: str
    swap: Callable[[], None]
    merging: bool = False


@dataclass(frozen=True)
class TableStep:
    """Holds an edit, and not a table, since copies of a large table would soon fill the memory."""

    title: str
    edit: Edit
    leads_to: Version | None = None  # None for a new edit


Step = Swap | TableStep


class History(QObject):
    """Edits, undos and redos happen in the order asked for, on a worker if the table is large."""

    replaced = Signal(object, object)  # with the TableState that was replaced, and any Edit
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.state: TableState | None = None
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._jobs = jobs
        self._waiting: list[Callable[[], object]] = []
        self.working = False

    def restart(self, state: TableState | None) -> None:
        self._waiting.clear()
        self._jobs.cancel(_JOB)
        self.state, self.done, self.undone = state, [], []

    def in_turn(self, then: Callable[[], object]) -> None:
        """Call `then` once every change asked for so far has been made: usually at once."""
        self._waiting.append(then)
        self._advance()

    def edit(self, edit: Edit) -> None:
        assert self.state is not None
        seen = self.state.shape

        def make() -> None:
            if self.state is not None and self.state.shape == seen:
                self._apply(TableStep(edit.title, edit), self._record)
            else:
                self._jobs.failed.emit(
                    f"“{edit.title}” was not done, because rows or columns were still being "
                    "moved. Please do it again."
                )

        self.in_turn(make)

    def replace(self, title: str, state: TableState) -> None:
        """Put a whole other table in the place of this one."""

        def swap() -> None:
            nonlocal state
            state = self.exchange(state)

        self.in_turn(lambda: self.do(Swap(title, swap)))

    def exchange(self, state: TableState) -> TableState:
        """For a Swap. Returns the state that was replaced."""
        assert self.state is not None
        before, self.state = self.state, state
        self.replaced.emit(before, None)
        return before

    def do(self, step: Swap) -> None:
        last = self.done[-1] if self.done else None
        if step.merging and isinstance(last, Swap) and last.merging:
            self.undone.clear()
        else:
            self._record(step)
        step.swap()
        self.changed.emit()

    def undo(self) -> None:
        self.in_turn(lambda: self._move(self.done, self.undone))

    def redo(self) -> None:
        self.in_turn(lambda: self._move(self.undone, self.done))

    def _record(self, step: Step) -> None:
        self.done.append(step)
        self.undone.clear()

    def _move(self, source: list[Step], target: list[Step]) -> None:
        step = source.pop() if source else None
        if isinstance(step, Swap):
            target.append(step)
            step.swap()
        elif step is not None:
            self._apply(step, target.append, lambda: source.append(step))

    def _apply(
        self,
        step: TableStep,
        keep_inverse: Callable[[Step], None],
        give_up: Callable[[], None] = lambda: None,
    ) -> None:
        before = self.state
        assert before is not None

        def done(outcome: tuple[Table, Edit]) -> None:
            (table, inverse), self.working = outcome, False
            if step.leads_to or table is not before.table:
                keep_inverse(TableStep(step.title, inverse, before.version))
                version = step.leads_to or before.version_after(table)
                self.state = TableState(table, before.reading, version)
                self.replaced.emit(before, step.edit)
            self._advance()

        def stopped() -> None:
            self.working = False
            give_up()
            self._advance()

        self.working = True
        cells = (before.table.row_count + _CELLS_PER_COLUMN) * len(before.table.columns)
        work = partial(step.edit.apply, before.table)
        self._jobs.run_by_size(_JOB, cells, work, done, step.title, stopped)

    def _advance(self) -> None:
        while self._waiting and not self.working:
            self._waiting.pop(0)()
        self.changed.emit()
