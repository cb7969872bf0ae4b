"""What the window shows in its notice bar reaches a script as warnings."""

import warnings
from collections.abc import Iterable


class GainwoodWarning(UserWarning):
    """Something was skipped, merged or guessed."""


def warn(notices: Iterable[str], depth: int = 1) -> None:
    """The warnings point at the user's line, which lies `depth` calls above the caller."""
    for notice in notices:
        warnings.warn(notice, GainwoodWarning, stacklevel=2 + depth)
