"""Calling a library that parses a file: it cannot report progress, and may fail in any way."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from core.support.errors import GainwoodError
from core.support.progress import Cancelled, Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05
_OUT_OF_MEMORY = ("out of memory", "allocate memory", "can't start new thread")


def awaited(call: Callable[[], Result], progress: Progress, phrase: str) -> Result:
    """Makes the call on a thread of its own. Cancel returns at once, and leaves it to run out."""
    progress(0, phrase)
    pool = ThreadPoolExecutor(1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    while wait([future], _SECONDS_BETWEEN_REPORTS).not_done:
        progress(0, phrase)
    return future.result()


@contextmanager
def failure_as_damage(subject: str) -> Iterator[None]:
    """Turns a parser's exception into a message about `subject`, such as "The workbook"."""
    try:
        yield
    except (GainwoodError, Cancelled, MemoryError, ImportError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in a Rust library is no `Exception`
        if any(words in str(error).lower() for words in _OUT_OF_MEMORY):
            raise MemoryError from error
        if "convert string" in str(error):  # older files don't state their encoding, or misstate it
            raise GainwoodError(
                f"{subject} has text that is not in the encoding that it states. Save it as "
                "Unicode, or name its encoding with --encoding."
            ) from error
        raise GainwoodError(f"{subject} is damaged or incomplete, and can't be read.") from error
