"""The colour of each class, the same on the canvas and in tables, plots and exports."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # launch does not wait for NumPy
    from core.tree.tree import Tree

# Okabe and Ito's colour-blind-safe set, then Paul Tol's. Each shows on light and on dark.
_SAFE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#e0d030",
    "#882255",
    "#5e4fb8",
    "#999933",
    "#8c8c8c",
    "#117733",
    "#ffaabb",
    "#aa4499",
    "#44bb99",
    "#8c5a2b",
)
FOCUS_COLOUR = "#d55e00"
_BESIDE_FOCUS = tuple(each for each in _SAFE if each not in (FOCUS_COLOUR, "#e69f00"))  # no orange
# For means, from low to high: blue to orange, which every kind of colour vision can tell apart.
RAMP_STOPS = ("#0b5fa5", "#56b4e9", "#b9bdb4", "#f0b232", "#d55e00")
_GOLDEN_TURN = 0.381966  # successive hues stay as far apart as they can
_LIGHTNESSES = (0.38, 0.68, 0.53)  # neighbours differ in lightness too, which every eye can tell


def class_colours(
    classes: Sequence[str],
    chosen: Mapping[str, str] = MappingProxyType({}),
    focus: str | None = None,
) -> tuple[str, ...]:
    """One "#rrggbb" per class: the user's choice, or else the default for its position.

    The focus has the same colour in every table, wherever it stands:

    >>> class_colours(["bad", "good"], focus="bad"), class_colours(["no", "yes"], focus="yes")
    (('#d55e00', '#0072b2'), ('#0072b2', '#d55e00'))
    """
    safe = _BESIDE_FOCUS if focus in classes else _SAFE
    others = (label for label in classes if label != focus)
    defaults = {label: _default(index, safe) for index, label in enumerate(others)}
    return tuple(chosen.get(label) or defaults.get(label, FOCUS_COLOUR) for label in classes)


def colours_of_classes(tree: Tree, chosen: Mapping[str, str]) -> tuple[str, ...]:
    return class_colours(tree.schema.classes, chosen, tree.focus.label if tree.focus else None)


def is_colour(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", text) is not None


def _default(index: int, safe: Sequence[str]) -> str:
    if index < len(safe):
        return safe[index]
    shares = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, _LIGHTNESSES[index % 3], 0.6)
    return "#" + bytes(round(255 * share) for share in shares).hex()
