"""Shares independent pieces of work among the cores."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from core.support.threads import THREADS

_STEPS_WORTH_A_THREAD = 30_000
_STEPS_PER_BATCH = 400_000  # a few milliseconds, so that threads finish together

_pool = ThreadPoolExecutor(THREADS, "learner")


def share(work: Callable[[int, int, int], None], count: int, steps_each: int) -> None:
    """Call `work(worker, first, end)` on batches that together cover `range(count)`."""
    if count * steps_each < 2 * _STEPS_WORTH_A_THREAD:
        if count:
            work(0, 0, count)
        return
    workers = min(THREADS, count, count * steps_each // _STEPS_WORTH_A_THREAD)
    size = max(1, min(_STEPS_PER_BATCH // steps_each, -(-count // workers)))
    firsts = iter(range(0, count, size))
    failed = threading.Event()

    def drain(worker: int) -> None:
        try:
            for first in firsts:
                if not failed.is_set():
                    work(worker, first, min(first + size, count))
        except BaseException:
            failed.set()
            raise

    others = [_pool.submit(drain, worker) for worker in range(1, workers)]
    try:
        drain(0)
    finally:
        # A thread that is still queued behind another job's work is needed no more.
        errors = [other.exception() for other in others if not other.cancel()]
    for error in errors:
        if error is not None:
            raise error
