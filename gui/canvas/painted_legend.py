"""What the colours mean: the entries of a legend, for the window and for images alike."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.support.wording import measurement, percent
from gui.canvas.card import TextRole
from gui.canvas.card_factory import CardFactory
from gui.canvas.surface import Surface
from gui.canvas.text_metrics import Face, one_line, shortened, text_width, wrapped
from gui.canvas.tree_colours import RAMP_STEPS, TreeColours

SWATCH = 10
ROW_HEIGHT = 20
_FACE, _HEADING = Face(12), Face(12, True)
_LONGEST_LABEL = 260
_RAMP_STEP = 4
_SPACE, _GAP = 6, 16


class _Entry(NamedTuple):
    tones: range  # the swatches before its text
    text: str
    face: Face = _FACE

    def swatch_width(self) -> int:
        return SWATCH if len(self.tones) == 1 else _RAMP_STEP

    def text_offset(self) -> float:
        return len(self.tones) * self.swatch_width() + _SPACE if self.tones else 0


def _entries(cards: CardFactory) -> list[_Entry]:
    schema, focus = cards.tree.schema, cards.tree.focus
    heading = _Entry(range(0), schema.target.name, _HEADING)
    if focus:
        low, high = "0%", f"{percent(cards.highest)} {focus.label}"
    elif schema.is_regression:
        low = "≤ " * bool(cards.values.min() < cards.lowest) + measurement(cards.lowest)
        high = "≥ " * bool(cards.values.max() > cards.highest) + measurement(cards.highest)
    else:
        return [heading, *(_Entry(range(at, at + 1), c) for at, c in enumerate(schema.classes))]
    return [heading, _Entry(range(0), low), _Entry(range(RAMP_STEPS), high)]


class PaintedLegend:
    """The target's name, then its classes or its ramp, flowed into rows."""

    def __init__(
        self,
        cards: CardFactory,
        tree_colours: TreeColours,
        widest: float | None,
        titled: bool = True,
    ) -> None:
        """With no `widest` it is one row for the window, in which long names are shortened."""
        self._tree_colours = tree_colours
        self._placed: list[tuple[_Entry, QPointF]] = []
        x = y = width = 0.0
        for entry in _entries(cards)[0 if titled else 1 :]:
            if widest is None:
                lines = [shortened(one_line(entry.text), entry.face, _LONGEST_LABEL)]
            else:
                lines = wrapped(entry.text, entry.face, widest - entry.text_offset())
            for line in lines:
                entry = entry._replace(text=line)
                length = entry.text_offset() + text_width(line, entry.face)
                if len(entry.tones) > 1:  # the ramp follows its lowest value closely
                    x -= _GAP - _SPACE
                if x and widest is not None and x + length > widest:
                    x, y = 0, y + ROW_HEIGHT
                self._placed.append((entry, QPointF(x, y)))
                width, x = max(width, x + length), x + length + _GAP
                entry = entry._replace(tones=range(0))
        self.size = QSizeF(width, y + ROW_HEIGHT)

    def paint(self, surface: Surface, corner: QPointF) -> None:
        ink = self._tree_colours.text[TextRole.STRONG]
        for entry, place in self._placed:
            x, y, step = corner.x() + place.x(), corner.y() + place.y(), entry.swatch_width()
            for count, tone in enumerate(entry.tones):
                # Each swatch runs under the next, so that no seam shows in a ramp.
                width = step + (tone != entry.tones[-1])
                swatch = QRectF(x + count * step, y + (ROW_HEIGHT - SWATCH) / 2, width, SWATCH)
                surface.rect(swatch, self._tree_colours.swatches[tone])
            surface.text(
                x + entry.text_offset(), y + 14, entry.text, entry.face, ink, centred=False
            )
