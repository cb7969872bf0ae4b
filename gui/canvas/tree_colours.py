"""The colours that a tree is drawn in."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from gui.canvas.card import TextRole
from gui.style.schemes import Colours
from gui.style.style_sheet import blend

RAMP_STEPS = 25
# Blue to orange, which every kind of colour vision can tell apart.
_RAMP_STOPS = [QColor(stop) for stop in ("#0b5fa5", "#56b4e9", "#b9bdb4", "#f0b232", "#d55e00")]


def _ramp_colour(place: float) -> QColor:
    position = place * (len(_RAMP_STOPS) - 1)
    stop = min(int(position), len(_RAMP_STOPS) - 2)
    return blend(_RAMP_STOPS[stop], _RAMP_STOPS[stop + 1], position - stop)


RAMP = tuple(_ramp_colour(step / (RAMP_STEPS - 1)) for step in range(RAMP_STEPS))


class TreeColours:
    """`tones` has a colour for each class or, in regression, for each step of the ramp."""

    def __init__(self, scheme: Colours, class_colours: Sequence[str]) -> None:
        self.scheme = scheme
        self.tones = [QColor(colour) for colour in class_colours] or list(RAMP)
        tint = 0.18 if scheme.is_dark else 0.15
        self.fills = [blend(scheme.surface, tone, tint) for tone in self.tones]
        self.pale_fills = [blend(scheme.surface, tone, tint * 0.45) for tone in self.tones]
        self.outlines = [blend(scheme.edge, tone, 0.5) for tone in self.tones]
        self.outline = blend(scheme.edge, scheme.muted, 0.2)
        self.track = QColor(128, 138, 155, 60)
        self.lit = QColor("#b79bff" if scheme.is_dark else "#7142e0")
        self.found = QColor("#e0b020" if scheme.is_dark else "#ffc933")
        self.found_soft = blend(scheme.surface, self.found, 0.22)
        self.text = {
            TextRole.STRONG: scheme.text,
            TextRole.ANSWER: blend(scheme.muted, scheme.text, 0.55),
            TextRole.MUTED: scheme.muted,
            TextRole.ACCENT: scheme.accent,
        }
