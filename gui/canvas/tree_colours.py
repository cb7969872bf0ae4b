"""The colours that a tree is drawn in."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from core.drawing.palette import RAMP_STOPS
from core.tree.focus import Focus
from gui.canvas.card import TextRole
from gui.style.schemes import Colours
from gui.style.style_sheet import blend

RAMP_STEPS = 25
_PLACES = [step / (RAMP_STEPS - 1) for step in range(RAMP_STEPS)]
_DEEPEST = 0.5  # the share of the focus's colour in a card's shade, which text must stand out from
_RAMP_STOPS = [QColor(stop) for stop in RAMP_STOPS]


def _ramp_colour(place: float) -> QColor:
    position = place * (len(_RAMP_STOPS) - 1)
    stop = min(int(position), len(_RAMP_STOPS) - 2)
    return blend(_RAMP_STOPS[stop], _RAMP_STOPS[stop + 1], position - stop)


RAMP = tuple(map(_ramp_colour, _PLACES))


class TreeColours:
    """`tones` has a colour for each class, or for each step of the ramp of means or of rates."""

    def __init__(
        self, scheme: Colours, class_colours: Sequence[str], focus: Focus | None = None
    ) -> None:
        self.scheme, self.background = scheme, scheme.canvas
        if focus is None:
            self.tones = [QColor(colour) for colour in class_colours] or list(RAMP)
            tint = 0.18 if scheme.is_dark else 0.15
            self.fills = [blend(scheme.surface, tone, tint) for tone in self.tones]
            self.swatches = self.tones
        else:
            colour = QColor(class_colours[focus.index])
            self.tones = [blend(scheme.edge, colour, place) for place in _PLACES]
            self.fills = [blend(scheme.surface, colour, _DEEPEST * place) for place in _PLACES]
            self.swatches = self.fills
        self.pale_fills = [blend(scheme.surface, fill, 0.45) for fill in self.fills]
        self.outlines = [blend(scheme.edge, tone, 0.5) for tone in self.tones]
        self.outline = blend(scheme.edge, scheme.muted, 0.2)
        self.track = QColor(128, 138, 155, 60)
        self.lit = QColor("#b79bff" if scheme.is_dark else "#7142e0")
        self.found = QColor("#e0b020" if scheme.is_dark else "#ffc933")
        self.differing = QColor("#f07ab8" if scheme.is_dark else "#c2297a")
        self.found_soft = blend(scheme.surface, self.found, 0.22)
        self.text = {
            TextRole.STRONG: scheme.text,
            TextRole.ANSWER: blend(scheme.muted, scheme.text, 0.55),
            TextRole.MUTED: scheme.muted,
            TextRole.ACCENT: scheme.accent,
        }
