"""Work that is done at once on a small table, and on a worker on a large one."""

from collections.abc import Callable

from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from gui.document.document import Document
from gui.document.history import INSTANT_CELLS
from gui.runtime.jobs import Result


def run_soon(
    document: Document,
    key: str,
    cells: int,
    work: Callable[[Progress], Result],
    done: Callable[[Result], object],
    title: str | None = None,
    stopped: Callable[[], object] | None = None,
) -> None:
    """Like `Jobs.start`, for work that looks at this many cells."""
    if cells > INSTANT_CELLS or document.jobs.running(key):
        document.jobs.start(key, work, done, title, stopped)
        return
    try:
        result = work(silent)
    except GainwoodError as error:
        document.failed.emit(str(error))
    else:
        done(result)
