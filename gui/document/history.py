"""Undo and redo. Changes to the table are made in order, on a worker when the table is large."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.support.errors import GainwoodError
from gui.document.snapshots import TableState, Version
from gui.runtime.collector import let_go_slowly
from gui.runtime.jobs import Job, Jobs

if TYPE_CHECKING:
    from core.table.editing.edits import Edit
    from core.table.table import Table

JOB = "edit"
INSTANT_CELLS = 50_000  # any edit of a table this small is over before a frame is missed
_MERGING_ID = 1


class History(QObject):
    """Holds the table as it is now, and the way back."""

    replaced = Signal(object)  # with the TableState that was replaced
    failed = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.state: TableState | None = None
        self.stack = QUndoStack(self)
        self._jobs = jobs
        self._waiting: deque[Callable[[], object]] = deque()
        self._working = self._rewinding = False
        self._pushes = 0
        self._restoring: Job | None = None

    @property
    def settled(self) -> bool:
        return not (self._working or self._waiting)

    def restart(self, state: TableState | None) -> None:
        self._waiting.clear()
        self._pushes += 1  # there is no way back
        self._jobs.cancel(JOB)
        self.stack.clear()
        self._set_state(state)

    def push(self, command: Swap) -> None:
        """Record a step. That drops the undone ones, so an undo under way can't be cancelled."""
        self._pushes += 1
        if self._restoring is not None:
            self._restoring.user_may_cancel = False
        self.stack.push(command)

    def in_turn(self, step: Callable[[], object]) -> None:
        """Call `step` once every change asked for so far has been made: usually at once."""
        self._waiting.append(step)
        self._advance()

    def edit(self, edit: Edit) -> None:
        assert self.state is not None
        change = _TableChange(edit, self.state)
        queue = partial(self._queue, partial(self._make, change))
        if self.settled and _is_small(self.state.table):
            # Tried before it is recorded, so that a refused edit leaves Redo as it was.
            try:
                outcome = edit.apply(self.state.table)
            except GainwoodError as error:
                self.failed.emit(str(error))
                return
            if outcome[0] is not self.state.table:
                self.push(Swap(edit.title, queue, done=True))
                self._commit(change, outcome)
        else:
            # Recorded at once, so that Undo means this edit even while it is being made.
            change.command = Swap(edit.title, queue)
            self.push(change.command)

    def replace(self, title: str, state: TableState) -> None:
        """Put a whole other table in the place of this one."""
        other = [state]

        def swap(_: _Place) -> None:
            assert self.state is not None
            wanted, other[0] = other[0], self.state
            self._become(wanted)

        self.push(Swap(title, lambda: self._queue(swap)))

    def _advance(self) -> None:
        while self._waiting and not self._working:
            self._waiting.popleft()()

    def _queue(self, make: Callable[[_Place], None]) -> None:
        if not self._rewinding:
            self.in_turn(_TableStep(make, _Place(self._pushes, self.stack.index())))

    def _make(self, change: _TableChange, origin: _Place) -> None:
        assert self.state is not None
        edit, table = change.edit, self.state.table
        if edit is None:
            return
        if change.aimed_at is not None and change.aimed_at != self.state.shape:
            self._abandon(change)
            self.failed.emit(
                f"“{edit.title}” was not done, because rows or columns were still being "
                "moved. Please do it again."
            )
        elif _is_small(table):
            try:
                self._commit(change, edit.apply(table))
            except GainwoodError as error:
                self._abandon(change)
                self.failed.emit(str(error))
        else:
            self._working = True
            is_new = change.version is None
            job = self._jobs.start(
                JOB,
                lambda progress: edit.apply(table, progress),
                lambda outcome: self._resume(lambda: self._commit(change, outcome)),
                title=edit.title if is_new else "Restoring the table",
                stopped=lambda: self._resume(lambda: self._give_up(change, origin)),
                user_may_cancel=is_new or origin.pushes == self._pushes,
            )
            self._restoring = None if is_new else job

    def _give_up(self, change: _TableChange, origin: _Place) -> None:
        """A stopped undo or redo takes the stack back to the table, past those that wait too."""
        if change.version is None or origin.pushes != self._pushes:
            self._abandon(change)
            return
        self._waiting = deque(step for step in self._waiting if not isinstance(step, _TableStep))
        self._rewinding = True
        try:
            self.stack.setIndex(origin.index)
        finally:
            self._rewinding = False

    def _resume(self, first: Callable[[], None]) -> None:
        self._working, self._restoring = False, None
        self._waiting.appendleft(first)
        self._advance()

    def _commit(self, change: _TableChange, outcome: tuple[Table, Edit]) -> None:
        assert self.state is not None
        table, change.edit = outcome
        if table is self.state.table and change.command is not None:
            self._abandon(change)
            return
        version = change.version or self.state.version_after(table)
        change.version, change.aimed_at, change.command = self.state.version, None, None
        self._become(TableState(table, self.state.reading, version))

    def _abandon(self, change: _TableChange) -> None:
        change.edit = None
        command, change.command = change.command, None
        if command is None:  # an undo or redo failed, so the other steps no longer fit the table
            self._waiting.clear()
            QTimer.singleShot(0, self.stack, self.stack.clear)  # not from inside its own undo
        elif self.stack.index() and self.stack.command(self.stack.index() - 1) is command:
            command.setObsolete(True)
            self.stack.undo()  # which only removes an obsolete command

    def _become(self, state: TableState) -> None:
        before = self.state
        self._set_state(state)
        self.replaced.emit(before)

    def _set_state(self, state: TableState | None) -> None:
        if self.state is not None:
            let_go(self.state.table)
        self.state = state


@dataclass(frozen=True)
class _Place:
    """Where the stack stood. The index holds only until the next push."""

    pushes: int
    index: int


@dataclass(frozen=True)
class _TableStep:
    make: Callable[[_Place], None]
    origin: _Place

    def __call__(self) -> None:
        self.make(self.origin)


class _TableChange:
    """An edit that turns into its own inverse each time that it is made."""

    def __init__(self, edit: Edit, seen: TableState) -> None:
        self.edit: Edit | None = edit
        self.aimed_at: object = seen.shape  # the rows and columns that the user was looking at
        self.version: Version | None = None  # that making it leads back to
        self.command: Swap | None = None  # until it has been made once


class Swap(QUndoCommand):
    """A step that is its own inverse. A run of `merging` steps is undone as one."""

    def __init__(
        self, title: str, swap: Callable[[], None], done: bool = False, merging: bool = False
    ) -> None:
        super().__init__(title.replace("\n", " "))
        self._swap = swap
        self._done = done
        self._merging = merging

    def redo(self) -> None:
        if self._done:
            self._done = False
        else:
            self._swap()

    def undo(self) -> None:
        self._swap()

    def id(self) -> int:
        return _MERGING_ID if self._merging else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        return True


def let_go(table: Table) -> None:
    """Freed at once, thousands of columns would hold up the window."""
    if not _is_small(table):
        let_go_slowly(table.columns)


def _is_small(table: Table) -> bool:
    # Each column costs about as much as a hundred cells before any cell is looked at.
    return (table.row_count + 100) * len(table.columns) <= INSTANT_CELLS
