"""Measuring and shortening text, with the same result on screen, on a worker and in every image."""

import re
import threading
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QTextLayout

from gui.style import theme

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_MAY_BREAK, NO_BREAK = "\u200b", "\u00a0"
_LONGEST = 200  # characters: more than any line has room for


class Face(NamedTuple):
    pixels: int
    bold: bool = False


class _Fonts(threading.local):
    """Each thread has its own, since a QFont remembers the glyphs of the thread that used it."""

    def __init__(self) -> None:
        self.by_face: dict[Face, tuple[QFont, QFontMetricsF]] = {}

    def of(self, face: Face) -> tuple[QFont, QFontMetricsF]:
        if face not in self.by_face:
            made = theme.picture_font(*face)
            # Hinted text would change its width with the zoom.
            made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            self.by_face[face] = made, QFontMetricsF(made)
        return self.by_face[face]


_fonts = _Fonts()


def font(face: Face) -> QFont:
    return _fonts.of(face)[0]


def one_line(text: str) -> str:
    return printable(text[:_LONGEST])


def printable(text: str) -> str:
    """Without line breaks, and without the control characters that would spoil an SVG."""
    return _UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=20_000)
def text_width(text: str, face: Face) -> float:
    return _fonts.of(face)[1].horizontalAdvance(text)


def shortened(text: str, face: Face, room: float) -> str:
    if text_width(text, face) <= room:
        return text
    # The middle goes, since names that are alike often differ only at their ends.
    return _fonts.of(face)[1].elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def wrapped(text: str, face: Face, room: float) -> list[str]:
    """All of the text in lines that fit, broken between words where there are any."""
    text = printable(text)
    if text_width(text, face) <= room:
        return [text.replace(NO_BREAK, " ")]
    # A sign stays with its value, and a name too long for any line breaks after an underscore.
    text = " ".join(
        word.replace("_", f"_{_MAY_BREAK}") if text_width(word, face) > room else word
        for word in text.split(" ")
    )
    text = re.sub("(?<=[≤>=]) ", NO_BREAK, text)
    layout, units, lines = QTextLayout(text, font(face)), text.encode("utf-16-le"), []
    option = layout.textOption()
    option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        start = 2 * line.textStart()  # Qt counts in UTF-16
        part = units[start : start + 2 * line.textLength()].decode("utf-16-le")
        lines.append(part.replace(_MAY_BREAK, "").replace(NO_BREAK, " ").rstrip())
    layout.endLayout()
    return lines


@lru_cache(maxsize=20_000)
def has_font(letter: str) -> bool:
    # With no fonts at all, Qt claims every letter and draws a box for it.
    return bool(QFontDatabase.families()) and _fonts.of(Face(12))[1].inFontUcs4(ord(letter))
