"""Colours, light or dark as the system is, and fonts, which grow for a presentation."""

import sys
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from gui.style.schemes import DARK, LIGHT, Colours
from gui.style.style_sheet import style_sheet

TEXT_PIXELS = 13
MODES = ("system", "light", "dark")
# The default is often DejaVu Sans, which is wide for cards, and a calligraphic face for Chinese.
_LINUX_FAMILIES = ["Inter", "Noto Sans", "Liberation Sans", "DejaVu Sans", "Noto Sans CJK SC"]


class Theme(QObject):
    changed = Signal()  # the colours, or the size of text

    def __init__(self) -> None:
        super().__init__()
        self.mode = "system"
        self.colours = LIGHT
        self.scale = 1.0
        self._application: QApplication | None = None

    def set_mode(self, mode: str) -> None:
        """Style the application in one of `MODES`."""
        self.mode = mode
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        hints = application.styleHints()
        first_time = self._application is not application
        if first_time:
            self._application = application
            application.setStyle("Fusion")
            hints.colorSchemeChanged.connect(self._follow_system)
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
        if first_time or wanted is not self.colours:
            self.colours = wanted
            self._apply()

    def set_scale(self, scale: float) -> None:
        """Make all text this many times its usual size."""
        if scale != self.scale:
            self.scale = scale
            self._apply()

    def _apply(self) -> None:
        assert self._application is not None
        # Replacing one sheet by another restyles each widget once for each of its ancestors.
        self._application.setStyleSheet("")
        self._application.setFont(font(TEXT_PIXELS))
        self._application.setPalette(_palette(self.colours))
        self._application.setStyleSheet(style_sheet(self.colours, self.scale))
        self.changed.emit()

    def _follow_system(self) -> None:
        self.set_mode(self.mode)


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours


def follow_theme(restyle: Callable[[], object]) -> None:
    """Call a QObject's method now, and whenever the colours or the size of text change."""
    theme().changed.connect(restyle)
    restyle()


def scaled(pixels: float) -> int:
    """A length that holds text, such as a row's height, at the present size of text."""
    return round(pixels * theme().scale)


def font(pixels: int, bold: bool = False) -> QFont:
    """A font for the window, which grows in a presentation."""
    return picture_font(scaled(pixels), bold)


def picture_font(pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels, so that text measures the same on screen, in images and in PDF."""
    result = QFont()
    if sys.platform == "linux":
        result.setFamilies(_LINUX_FAMILIES)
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
