"""The user's choice among columns that tie."""

from collections.abc import Collection


def with_winner(order: tuple[str, ...], winner: str, tied: Collection[str]) -> tuple[str, ...]:
    """A tie order in which `winner` beats the other `tied` columns, and little else changes.

    It moves up only as far as it must, so that a choice at another node still holds if it can.

    >>> with_winner(("navel",), "touch", ["root", "touch"])
    ('navel', 'touch')
    >>> with_winner(("navel", "root"), "touch", ["root", "touch"])
    ('navel', 'touch', 'root')
    """
    place = next((at for at, name in enumerate(order) if name in tied), len(order))
    return (*order[:place], winner, *(name for name in order[place:] if name != winner))
