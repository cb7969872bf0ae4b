"""The one-page summary as PDF, on a sheet of paper turned sideways."""

from PySide6.QtCore import QBuffer, QLocale, QSizeF

from core.export.options import PAPERS
from core.model.model import Model
from core.support.progress import Progress
from gui.canvas.pages import pdf_painter
from gui.canvas.picture import ImageOptions
from gui.canvas.summary_page import LEADING, SummaryPage
from gui.canvas.surface import PrintSurface

_USE_LETTER = QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico


def usual_paper() -> str:
    return "Letter" if QLocale.system().territory() in _USE_LETTER else "A4"


def draw_summary(model: Model, options: ImageOptions, progress: Progress) -> bytes:
    size = QSizeF(*PAPERS[options.paper or usual_paper()]).transposed()
    page, buffer = SummaryPage(model, size, options, progress), QBuffer()
    with pdf_painter(buffer, size, page.title.paragraphs[0].text) as (_, painter):
        surface = PrintSurface(painter)
        page.paint_panel(surface)
        for rect, paragraphs in (page.title, *page.texts):
            top = rect.top()
            for paragraph in paragraphs:
                _, face, colour = paragraph
                for line in paragraph.lines(rect.width()):
                    surface.text(rect.left(), top + face.pixels, line, face, colour, centred=False)
                    top += face.pixels * LEADING
        painter.setTransform(page.to_page)
        page.picture.paint(surface, page.picture.area)
        page.paint_card_badges(surface)
    return bytes(buffer.data().data())
