"""The light and the dark colours."""

from dataclasses import dataclass

from PySide6.QtGui import QColor


@dataclass(frozen=True)
class Colours:
    window: QColor  # bars and headers
    surface: QColor  # panels, cards and fields
    canvas: QColor
    border: QColor
    text: QColor
    muted: QColor
    accent: QColor
    accent_soft: QColor
    on_accent: QColor
    edge: QColor
    warning: QColor
    warning_soft: QColor
    danger: QColor
    is_dark: bool


LIGHT = Colours(
    window=QColor("#f5f6f8"),
    surface=QColor("#ffffff"),
    canvas=QColor("#f5f6f8"),
    border=QColor("#e0e3e9"),
    text=QColor("#1b2230"),
    muted=QColor("#636d80"),
    accent=QColor("#1e7a4c"),
    accent_soft=QColor("#e4f2ea"),
    on_accent=QColor("#ffffff"),
    edge=QColor("#c2c8d2"),
    warning=QColor("#8a5a00"),
    warning_soft=QColor("#fdf3d9"),
    danger=QColor("#c0362c"),
    is_dark=False,
)
DARK = Colours(
    window=QColor("#191c22"),
    surface=QColor("#20242c"),
    canvas=QColor("#15181d"),
    border=QColor("#323843"),
    text=QColor("#e6e9ef"),
    muted=QColor("#9aa4b5"),
    accent=QColor("#52c48b"),
    accent_soft=QColor("#223d32"),
    on_accent=QColor("#0c2116"),
    edge=QColor("#4c5564"),
    warning=QColor("#efc163"),
    warning_soft=QColor("#3b3220"),
    danger=QColor("#f2867d"),
    is_dark=True,
)
