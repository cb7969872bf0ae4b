"""Garbage collection on the interface thread only.

Python collects cycles on whichever thread happens to allocate. A Qt object that is destroyed on a
worker takes the process down, so automatic collection is switched off and a timer does it here.
"""

import ctypes
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic

from PySide6.QtCore import QTimer

from gui.runtime.jobs import is_any_job_running

_INTERVAL_MS = 250
_FREEING_SECONDS = 0.008
_MODULES_OF_A_LIBRARY = 50
# Each call from Qt into Python waits this long for a busy worker, and a frame makes hundreds.
_SWITCH_SECONDS = 0.0002
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGE_BYTES = 2_000_000


@contextmanager
def interface_first() -> Iterator[None]:
    """Make the interpreter safe and fair for a window that has workers."""
    was_enabled, switch_interval = gc.isenabled(), sys.getswitchinterval()
    gc.disable()
    _give_large_arrays_back()
    sys.setswitchinterval(_SWITCH_SECONDS)
    timer = QTimer(interval=_INTERVAL_MS)
    timer.timeout.connect(_Collector())
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        sys.setswitchinterval(switch_interval)
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def let_go_slowly(parts: Iterable[object]) -> None:
    """Keep the parts of something that is being replaced, and free a few between frames."""
    left = list(parts)

    def free_some() -> None:
        end = monotonic() + _FREEING_SECONDS
        while left and monotonic() < end:
            left.pop()
        if left:
            QTimer.singleShot(0, free_some)

    QTimer.singleShot(0, free_some)


def _give_large_arrays_back() -> None:
    """glibc keeps what each thread has freed for that thread, so jobs' leavings would add up."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps more
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BYTES)


class _Collector:
    def __init__(self) -> None:
        self._modules_frozen = 0

    def __call__(self) -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if len(sys.modules) > self._modules_frozen + _MODULES_OF_A_LIBRARY:
            # A library's objects would make each collection a visible pause. Tables and trees
            # that are frozen with them are in no cycles, and so are still freed.
            self._modules_frozen = len(sys.modules)
            gc.freeze()
        # A job may hold millions of objects for a while, and a collection would visit them all.
        elif counts[0] > thresholds[0] and not is_any_job_running():
            gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
