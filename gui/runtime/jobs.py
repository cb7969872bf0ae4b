"""Slow work on threads, with its outcome handed back on the interface thread."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.support.errors import GainwoodError
from core.support.progress import Cancelled, Progress, silent

Result = TypeVar("Result")

EXPORT_JOB = "export"  # for whatever writes a result to a file: the window waits for it to close
INSTANT_CELLS = 50_000  # any work on this many is over before a frame is missed

_THREAD_PREFIX = "job "
_BEAT_MS = 10
_LATE_SECONDS, _STUCK_SECONDS = 0.025, 0.25


def is_any_job_running() -> bool:
    return any(thread.name.startswith(_THREAD_PREFIX) for thread in threading.enumerate())


@dataclass(eq=False)
class Job:
    key: str
    title: str | None
    done: Callable[[Any], object]
    stopped: Callable[[], object] | None
    started: float = field(default_factory=monotonic)
    share: float = 0.0
    phrase: str = ""
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None

    def report(self, share: float, phrase: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.phrase = share, phrase


class _Heartbeat(QTimer):
    """Beats on the interface thread, so that workers can tell when it falls behind."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_BEAT_MS)
        self._last = 0.0
        self.timeout.connect(self.beat)

    def beat(self) -> None:
        self._last = monotonic()

    def give_way(self) -> None:
        """Pause a worker while the window is late, since Python's threads have no priorities."""
        while _LATE_SECONDS < monotonic() - self._last < _STUCK_SECONDS:
            sleep(0.002)


class Jobs(QObject):
    changed = Signal()  # a job started, ended or was cancelled
    failed = Signal(str)
    _ended = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._heartbeat = _Heartbeat(self)
        self._current: dict[str, Job] = {}
        self._threads: dict[Job, threading.Thread] = {}  # cancelled ones too, until they stop
        self._finished: list[Job] = []
        self._followers: list[tuple[str, Callable[[], object]]] = []
        self.closed = False
        self.changed.connect(self._call_followers)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._threads)

    @property
    def titled(self) -> list[Job]:
        """The jobs that the user is waiting for, oldest first."""
        return [job for job in self._current.values() if job.title]

    def running(self, key: str) -> bool:
        return key in self._current

    def start(
        self,
        key: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        title: str | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        """Run `work` on a thread, in place of any job with the same key.

        Then `done` gets the result; or, if the job fails or is cancelled, `stopped` is called.
        A job that was replaced calls neither.
        """
        if self.closed:
            return
        if older := self._current.pop(key, None):
            older.cancelled = True
        job = self._current[key] = Job(key, title, done, stopped)
        thread = threading.Thread(None, self._run, _THREAD_PREFIX + key, (job, work), daemon=True)
        if not self._heartbeat.isActive():
            self._heartbeat.beat()
            self._heartbeat.start()
        self._threads[job] = thread
        thread.start()
        self.changed.emit()

    def run_by_size(
        self,
        key: str,
        cells: int,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        title: str | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        """Like `start`, but work that looks at only a few cells is done at once."""
        if cells > INSTANT_CELLS or self.running(key):
            self.start(key, work, done, title, stopped)
            return
        try:
            result = work(silent)
        except Exception as error:
            self._fail(stopped, error)
        else:
            done(result)

    def after(self, key: str, then: Callable[[], object]) -> None:
        """Call `then` as soon as no job with this key is running, however it ended."""
        self._followers.append((key, then))
        self._call_followers()

    def cancel(self, key: str | None = None) -> None:
        """Cancel one job, or all of them. Their results are dropped."""
        for each in list(self._current) if key is None else [key]:
            if job := self._current.pop(each, None):
                job.cancelled = True
                if job.stopped:
                    job.stopped()
                self.changed.emit()

    def close(self) -> None:
        """Cancel everything and start nothing more."""
        self.closed = True
        for job in self._current.values():
            job.cancelled = True
        self._current.clear()
        self._followers.clear()

    def wait(self) -> None:
        """Block until every thread has ended, so that none outlives the objects it reports to."""
        for thread in list(self._threads.values()):
            thread.join()

    def _call_followers(self) -> None:
        while due := next((pair for pair in self._followers if not self.running(pair[0])), None):
            self._followers.remove(due)
            due[1]()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        def report(share: float, phrase: str) -> None:
            self._heartbeat.give_way()
            job.report(share, phrase)

        try:
            self._heartbeat.give_way()
            job.result = work(report)
        except Cancelled:
            job.error = Cancelled()  # without the traceback, which would keep the work's arrays
        except Exception as error:
            job.error = error
        self._finished.append(job)
        self._ended.emit()

    def _deliver(self) -> None:
        job = self._finished.pop(0)
        self._threads.pop(job).join()
        result, error = job.result, job.error
        job.result = job.error = None
        wanted = self._current.get(job.key) is job
        if wanted:
            del self._current[job.key]
        try:
            if wanted and error is None:
                job.done(result)
            elif wanted and error is not None:
                self._fail(job.stopped, error)
        finally:
            if not self._threads:
                self._heartbeat.stop()
            self.changed.emit()

    def _fail(self, stopped: Callable[[], object] | None, error: Exception) -> None:
        if stopped:
            stopped()
        if isinstance(error, GainwoodError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit("There is not enough free memory for that.")
        elif not isinstance(error, Cancelled):
            raise error
