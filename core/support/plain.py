"""JSON values as the annotated types of the dataclasses that they were made from."""

from dataclasses import is_dataclass
from enum import Enum
from typing import Any, get_args, get_origin, get_type_hints


def typed(hint: Any, value: Any) -> Any:
    """Raises ValueError, TypeError or KeyError if the value does not fit.

    >>> typed(tuple[tuple[str, float], ...], [["yes", 2]])
    (('yes', 2.0),)
    """
    parts = get_args(hint)
    if type(None) in parts:
        return None if value is None else typed(parts[0], value)
    if get_origin(hint) is tuple:
        demand(isinstance(value, list | tuple))
        hints = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(typed(part, item) for part, item in zip(hints, value, strict=True))
    if isinstance(hint, type) and is_dataclass(hint):
        types = get_type_hints(hint)  # a field that is newer than the file takes its default
        return hint(**{name: typed(types[name], item) for name, item in value.items()})
    demand(issubclass(hint, Enum) or isinstance(value, (int, float) if hint is float else hint))
    if hint is str:
        value.encode()  # JSON can spell half a surrogate pair, which is no text
    return hint(value)


def demand(condition: object) -> None:
    if not condition:
        raise ValueError("the file contradicts itself")
