"""A picture as pixels."""

import math

from PySide6.QtCore import QBuffer, QIODevice, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter

from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from gui.canvas.picture import Picture, TooBig
from gui.canvas.surface import PrintSurface

USUAL_SCALE = 2.0
SMALLEST_SCALE = 0.75  # below this the small print cannot be read
_LONGEST_SIDE = 32_767  # the most that Qt paints on
_MOST_PIXELS = 64_000_000  # about the most that image viewers open
_DOTS_PER_METRE = 96 / 0.0254
_QUICK_PACKING = 30  # of 100: half the time of the usual, and hardly any larger


def largest_scale(size: QSize) -> float:
    """In steps of a quarter."""
    by_side = _LONGEST_SIDE / max(size.width(), size.height())
    by_area = math.sqrt(_MOST_PIXELS / (size.width() * size.height()))
    return math.floor(min(by_side, by_area) * 4) / 4


def chosen_scale(size: QSize, wanted: float | None) -> float:
    """The scale to draw at. Refuses one that would give a cut or unreadable image."""
    largest = largest_scale(size)
    if wanted is not None and not wanted >= SMALLEST_SCALE:
        raise GainwoodError(f"A scale below {SMALLEST_SCALE} would make the text unreadable.")
    if largest < SMALLEST_SCALE:
        raise TooBig(
            f"The tree is too big for a readable PNG: it needs {in_pixels(size, 1)}. "
            "SVG and PDF hold much more."
        )
    if wanted is not None and wanted > largest:
        raise TooBig(
            f"At scale {wanted:g} the tree is too big for a PNG. "
            f"Choose a scale of {largest:g} or less, or SVG or PDF."
        )
    return min(USUAL_SCALE, largest) if wanted is None else wanted


def in_pixels(size: QSize, scale: float) -> str:
    return f"{(size * scale).width():,} × {(size * scale).height():,} pixels"


def draw_bitmap(picture: Picture, progress: Progress) -> QImage:
    scale = chosen_scale(picture.size, picture.options.scale)
    # With an alpha channel, text is never smoothed in colours for one particular screen.
    image = QImage(picture.size * scale, QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise GainwoodError("There is not enough free memory for an image of this size.")
    image.fill(Qt.GlobalColor.transparent if picture.options.transparent else Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-picture.area.topLeft())
        picture.paint(PrintSurface(painter), picture.area, progress)
    image.setDotsPerMeterX(round(_DOTS_PER_METRE * scale))
    image.setDotsPerMeterY(round(_DOTS_PER_METRE * scale))
    return image


def draw_png(picture: Picture, progress: Progress) -> bytes:
    image = draw_bitmap(picture, portion(progress, 0, 0.4))
    progress(0.4, "Packing the image")
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(_QUICK_PACKING)
    if not writer.write(image):
        raise GainwoodError(f"The image could not be made: {writer.errorString()}.")
    return bytes(buffer.data().data())
