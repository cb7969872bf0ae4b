"""Sharing independent pieces of work among the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(CORES, 8)  # more only wait for memory
_STEPS_WORTH_A_THREAD = 30_000
_STEPS_PER_BATCH = 400_000  # a few milliseconds, so that threads finish together

_pool = ThreadPoolExecutor(THREADS, "learner")

Item = TypeVar("Item")
Result = TypeVar("Result")


def mapped(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Like `map`. It works only a little ahead, which bounds memory and the wait for a Cancel."""
    if threads <= 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    futures = (pool.submit(work, item) for item in items)
    try:
        ahead: deque[Future[Result]] = deque(islice(futures, 2 * threads))
        while ahead:
            yield ahead.popleft().result()
            ahead.extend(islice(futures, 1))
    finally:
        pool.shutdown(cancel_futures=True)


def in_parallel(work: Callable[[int, int, int], None], count: int, steps_each: int) -> None:
    """Call `work(worker, first, end)` on batches that together cover `range(count)`."""
    if count * steps_each < 2 * _STEPS_WORTH_A_THREAD:
        if count:
            work(0, 0, count)
        return
    workers = min(THREADS, count, count * steps_each // _STEPS_WORTH_A_THREAD)
    size = max(1, min(_STEPS_PER_BATCH // steps_each, -(-count // workers)))
    firsts = iter(range(0, count, size))
    failed = threading.Event()

    def take_batches(worker: int) -> None:
        try:
            for first in firsts:
                if not failed.is_set():
                    work(worker, first, min(first + size, count))
        except BaseException:
            failed.set()
            raise

    others = [_pool.submit(take_batches, worker) for worker in range(1, workers)]
    try:
        take_batches(0)
    finally:
        # A thread that is still queued behind another job's work is needed no more.
        errors = [other.exception() for other in others if not other.cancel()]
    for error in errors:
        if error is not None:
            raise error
