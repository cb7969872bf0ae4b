"""The tree as an image or a one-page summary. Safe on a worker, and needs no display."""

import sys
from dataclasses import replace

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from core.model.model import Model
from core.support.progress import Progress, portion, silent
from gui.canvas.bitmap import draw_bitmap, draw_png
from gui.canvas.fitting import fitted_options
from gui.canvas.handout_pdf import draw_handout
from gui.canvas.image_size import levels_that_fit
from gui.canvas.pages import PAPERS, draw_pdf
from gui.canvas.picture import ImageOptions, Picture, TooBig
from gui.canvas.summary_pdf import draw_summary
from gui.canvas.svg import draw_svg

__all__ = ["PAPERS", "ImageOptions", "render_bitmap", "render_image"]

_DRAWERS = {"png": draw_png, "svg": draw_svg, "pdf": draw_pdf}
_DEFAULTS = ImageOptions()


def render_image(
    model: Model, format: str, options: ImageOptions = _DEFAULTS, progress: Progress = silent
) -> bytes:
    """The contents of a file. `format` is the key of a drawn format, such as "png"."""
    _start_qt()
    options = replace(options, criterion=model.recipe.criterion)
    if format == "summary":
        return draw_summary(model, options, progress)
    if format == "handout":
        return draw_handout(model, options, progress)
    if format == "slide":
        from gui.canvas.slide import draw_slide  # python-pptx is slow to import

        return draw_slide(model, options, progress)
    if options.fit is not None:
        options = fitted_options(model.tree, options, QSizeF(*options.fit), progress)
    picture = Picture(model.tree, options, portion(progress, 0, 0.2))
    try:
        return _DRAWERS[format](picture, portion(progress, 0.2, 1))
    except TooBig as error:
        levels = levels_that_fit(model.tree, format, options, progress)
        advice = f" An image depth of {levels} would fit." if levels else ""
        raise TooBig(f"{error}{advice}") from None


def render_bitmap(model: Model, options: ImageOptions, progress: Progress = silent) -> QImage:
    options = replace(options, criterion=model.recipe.criterion)
    return draw_bitmap(Picture(model.tree, options), progress)


def _start_qt() -> None:
    if QApplication.instance() is None:
        # Windows needs no display either, and its offscreen platform has no fonts.
        QApplication(["gainwood"] + ["-platform", "offscreen"] * (sys.platform != "win32"))
