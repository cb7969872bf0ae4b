"""The worked solution as a Word document, whose sums are equations that Word can edit."""

import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.image import Image
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph

from core.explanation import parts
from core.explanation.parts import Drawing, Fraction, Grid, Heading, Strong, Sum
from core.explanation.solution import solution, title
from core.export.image import picture
from core.export.options import PAPERS, ExportOptions
from core.model.model import Model
from core.support.progress import Progress, portion

_MARGIN = 57  # points, as are all lengths here
_TEXT_SIZE, _GRID_SIZE, _HEADING_SIZES = 11, 9.5, (20, 14, 11)
_LETTER_SHARE = 0.55  # a letter's width, of its font's size
_CELL_MARGINS = 13
_LONGEST_EQUATION = 50  # letters: LibreOffice cannot break a line inside one
_PICTURE_SCALE = 3  # pixels for each of the drawing's own, which are 0.75 points
_SCRIPTS = re.compile(r"log₂|\(([^()]*)\)²")


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    page_width, page_height = PAPERS[options.paper]
    room = page_width - 2 * _MARGIN, page_height - 4 * _MARGIN
    document = _blank_document(title(model.tree), page_width, page_height)
    for part in solution(model, portion(progress, 0, 0.9)):
        match part:
            case Heading(text, level):
                document.add_heading(text, level)
            case Sum():
                _add_sum(document.add_paragraph(), part, room[0])
            case Grid():
                _add_grid(document, part, room[0])
            case Drawing():
                _add_drawing(document, part, options, room)
            case str():
                document.add_paragraph().add_run(part).bold = isinstance(part, Strong)
    document.save(str(path))


def _blank_document(name: str, width: float, height: float) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = name, "", "Written by Gainwood."
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Pt(width), Pt(height)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(_MARGIN)
    usual = document.styles["Normal"]
    usual.font.name, usual.font.size = "Times New Roman", Pt(_TEXT_SIZE)
    usual.paragraph_format.space_after, usual.paragraph_format.line_spacing = Pt(4), 1
    for style, size in zip(("Title", "Heading 1", "Heading 2"), _HEADING_SIZES, strict=True):
        font = document.styles[style].font
        font.size, font.color.rgb = Pt(size), RGBColor(0, 0, 0)
        document.styles[style].paragraph_format.space_after = Pt(4)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _append(footer, '<w:fldSimple {} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
    return document


def _append(paragraph: Paragraph, xml: str) -> None:
    """python-docx has no call for fields or equations. `{}` takes the namespaces."""
    run = paragraph.add_run().element
    run.addnext(parse_xml(xml.replace("{}", nsdecls("w", "m"), 1)))


def _add_sum(paragraph: Paragraph, line: Sum, room: float) -> None:
    paragraph.paragraph_format.keep_with_next = line.leads_on
    if isinstance(line.formula, Strong):  # bold is lost in an equation
        paragraph.add_run(line.formula).bold = True
        return
    # Text leads every line, as Word centres an equation that stands alone.
    name, equals, rest = line.formula.partition("= ")
    paragraph.paragraph_format.tab_stops.add_tab_stop(Pt(0.3 * room))
    paragraph.add_run(f"{line.label}\t{name}{equals}" if line.label else name + equals)
    for piece in _short_pieces(rest) if rest else ():
        _append(paragraph, f"<m:oMath {{}}>{_equation(piece)}</m:oMath>")
        paragraph.add_run(" ")


def _short_pieces(formula: str) -> Iterator[str]:
    piece, *others = parts.terms(formula)
    for term in others:
        if len(piece) + len(term) > _LONGEST_EQUATION:
            yield piece
            piece = ""
        piece = f"{piece} {term}".lstrip()
    yield piece


def _equation(formula: str) -> str:
    """As Office Math markup."""
    if found := _SCRIPTS.search(formula):
        tag, base = ("sup", f"({found[1]})") if found[1] else ("sub", "log")
        script = f"<m:e>{_equation(base)}</m:e><m:{tag}>{_run('2')}</m:{tag}>"
        before, after = _equation(formula[: found.start()]), _equation(formula[found.end() :])
        return f"{before}<m:s{tag.title()}>{script}</m:s{tag.title()}>{after}"
    return "".join(
        f"<m:f><m:num>{_run(piece.above)}</m:num><m:den>{_run(piece.below)}</m:den></m:f>"
        if isinstance(piece, Fraction)
        else _run(piece)
        for piece in parts.with_fractions(formula)
    )


def _run(text: str) -> str:
    return f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{escape(text)}</m:t></m:r>'


def _add_grid(document: Document, grid: Grid, room: float) -> None:
    table = document.add_table(len(grid.rows), len(grid.alignment), "Table Grid")
    letters = [max(5, *map(parts.width, cells)) for cells in zip(*grid.rows, strict=True)]
    size = min((room - _CELL_MARGINS * len(letters)) / sum(letters) / _LETTER_SHARE, _GRID_SIZE)
    widths = [Pt(count * size * _LETTER_SHARE + _CELL_MARGINS) for count in letters]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for number, (row, texts) in enumerate(zip(table.rows, grid.rows, strict=True)):
        for cell, text, side, width in zip(row.cells, texts, grid.alignment, widths, strict=True):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if side == "r" else None
            paragraph.paragraph_format.keep_with_next = number < len(grid.rows) - 1
            paragraph.paragraph_format.space_after = Pt(1)
            run = paragraph.add_run(text)
            run.bold, run.font.size = not number or isinstance(text, Strong), Pt(size)
    gap = document.add_paragraph().paragraph_format  # or Word would join two tables
    gap.line_spacing, gap.space_after = Pt(6), Pt(0)


def _add_drawing(
    document: Document, drawing: Drawing, options: ExportOptions, room: tuple[float, float]
) -> None:
    png = picture("png", options, **drawing.image_options, scale=_PICTURE_SCALE)
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    shape = document.add_picture(io.BytesIO(png))
    document.paragraphs[-1].alignment = WD_ALIGN_PARAGRAPH.CENTER
    image = Image.from_blob(png)
    scale = min(0.75 / _PICTURE_SCALE, room[0] / image.px_width, room[1] / image.px_height)
    shape.width, shape.height = Pt(image.px_width * scale), Pt(image.px_height * scale)
