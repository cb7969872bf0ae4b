"""Imports and compiling that go on in the background while the start page is shown."""

from collections.abc import Iterator

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QTimer

from core.support.progress import Progress
from gui.runtime.jobs import Jobs
from resources import EXAMPLES

_LOOK_AGAIN_MS = 50


def import_for_first_tree(progress: Progress) -> None:
    EXAMPLES[0].read(progress)  # which imports just what reading needs
    import core.model.training

    progress(0, "")  # a chance to stop
    import networkx  # noqa: F401

    import core.explanation.node  # noqa: F401


def define_qt_classes() -> Iterator[None]:
    """Have every Qt class that a job may need defined here first, pausing between libraries.

    PySide defines classes on first use, and under Python 3.11 notes them in a table that Qt reads
    without the interpreter lock. A class defined on a worker can so crash the interface thread.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)
    yield
    import pyqtgraph  # noqa: F401

    yield


def warm_up_when_idle(jobs: Jobs) -> None:
    """Get the compiled kernels ready, but not ahead of what the user has already asked for."""
    if jobs.titled:
        QTimer.singleShot(_LOOK_AGAIN_MS, jobs, lambda: warm_up_when_idle(jobs))
    elif not jobs.closed:
        from core.id3.warm_up import warm_up

        warm_up()
