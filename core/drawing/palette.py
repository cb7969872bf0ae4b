"""The colour of each class, the same on the canvas and in tables, plots and exports."""

import colorsys
import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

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
_GOLDEN_TURN = 0.381966  # successive hues stay as far apart as they can
_LIGHTNESSES = (0.38, 0.68, 0.53)  # neighbours differ in lightness too, which every eye can tell


def class_colours(
    classes: Sequence[str], chosen: Mapping[str, str] = MappingProxyType({})
) -> tuple[str, ...]:
    """One "#rrggbb" per class: the user's choice, or else the default for its position."""
    return tuple(chosen.get(label) or _default(index) for index, label in enumerate(classes))


def is_colour(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(r"#[0-9a-fA-F]{6}", text) is not None


def _default(index: int) -> str:
    if index < len(_SAFE):
        return _SAFE[index]
    shares = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, _LIGHTNESSES[index % 3], 0.6)
    return "#" + bytes(round(255 * share) for share in shares).hex()
