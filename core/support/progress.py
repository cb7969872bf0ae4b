"""How slow work reports its progress and learns that it should stop."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and a short phrase. It raises `Cancelled` to stop work."""

_SECONDS_BETWEEN_REPORTS = 0.02


class Cancelled(Exception):
    """The user stopped the work."""


def silent(share: float, phrase: str) -> None:
    """Progress that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one step, which fills `start` to `end` of the whole."""
    return lambda share, phrase: progress(start + (end - start) * share, phrase)


def paced(items: Iterable[Item], count: int, progress: Progress, phrase: str) -> Iterator[Item]:
    """The items, about `count` of them, with steady reports however long each one takes."""
    due = 0.0
    for done, item in enumerate(items):
        if (now := monotonic()) >= due:
            progress(min(done / max(count, 1), 1), phrase)
            due = now + _SECONDS_BETWEEN_REPORTS
        yield item
