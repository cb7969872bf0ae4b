"""Garbage collection on the interface thread only.

Python collects cycles on whichever thread happens to allocate. A Qt object that is destroyed on a
worker takes the process down, so automatic collection is switched off and a timer does it here.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

from gui.runtime.jobs import is_any_job_running

_INTERVAL_MS = 250


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    timer = QTimer(interval=_INTERVAL_MS)
    timer.timeout.connect(_collect)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        if was_enabled:
            gc.enable()


def _collect() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    # A job may hold millions of objects for a while, and a collection would visit them all.
    if counts[0] > thresholds[0] and not is_any_job_running():
        gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
