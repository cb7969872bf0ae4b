"""A colour for each class, which it keeps from one tree to the next."""

from collections.abc import Mapping, Sequence

from core.drawing.palette import class_colours


class ClassColours:
    def __init__(self) -> None:
        self._order: list[str] = []

    def of(
        self, classes: Sequence[str], chosen: Mapping[str, str], focus: str | None
    ) -> dict[str, str]:
        # Classes are in the table's order, and an edit of its first rows must not swap colours.
        kept = set(classes).intersection(self._order)
        known = self._order if 2 * len(kept) > len(self._order) else []
        order = self._order = list(dict.fromkeys([*known, *classes]))
        colours = dict(zip(order, class_colours(order, chosen, focus), strict=True))
        return {label: colours[label] for label in classes}
