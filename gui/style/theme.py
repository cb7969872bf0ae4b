"""Colours and fonts, light or dark as the system is."""

import sys
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from gui.style.style_sheet import style_sheet

TEXT_PIXELS = 13
MODES = ("system", "light", "dark")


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


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode = "system"
        self.colours = LIGHT
        self._dressed: QApplication | None = None

    def set_mode(self, mode: str) -> None:
        """Dress the application in one of `MODES`."""
        self.mode = mode
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        hints = application.styleHints()
        first_time = self._dressed is not application
        if first_time:
            self._dressed = application
            application.setStyle("Fusion")
            application.setFont(font(TEXT_PIXELS))
            hints.colorSchemeChanged.connect(self._follow_system)
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
        if first_time or wanted is not self.colours:
            self.colours = wanted
            application.setPalette(_palette(wanted))
            application.setStyleSheet(style_sheet(wanted))
            self.changed.emit()

    def _follow_system(self) -> None:
        self.set_mode(self.mode)


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours


def font(pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels, so that text measures the same on screen, in images and in PDF."""
    result = QFont()
    if sys.platform == "linux":  # where the default is often DejaVu Sans, too wide for cards
        result.setFamilies(["Inter", "Noto Sans", "Liberation Sans", "sans-serif"])
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(scheme.surface, scheme.surface)
    for roles, colour in (
        ((role.Window, role.Base, role.Button, role.ToolTipBase), scheme.surface),
        ((role.AlternateBase,), scheme.window),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), scheme.text),
        ((role.PlaceholderText,), scheme.muted),
        ((role.Highlight, role.Link, role.LinkVisited, role.Accent), scheme.accent),
        ((role.HighlightedText,), scheme.on_accent),
        ((role.Mid, role.Midlight), scheme.border),
        ((role.Dark,), scheme.edge),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, scheme.edge)
    return palette
