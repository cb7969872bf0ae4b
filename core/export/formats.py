"""Every format that a tree can be exported in, and the one way to write any of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.export.options import DIALECT_TITLES, Dialect, ExportOptions
from core.support.atomic import replacing
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed

if TYPE_CHECKING:
    from core.model.model import Model

__all__ = [
    "DIALECT_TITLES",
    "FORMATS",
    "Dialect",
    "ExportOptions",
    "Format",
    "Group",
    "export",
    "format_for",
    "format_named",
]


class Group(StrEnum):
    IMAGE = "Picture of the Tree"
    RULES = "Rules to Read"
    CODE = "Rules to Run"
    REPORT = "Summary or Report"
    HANDOUT = "Worked Solution"


@dataclass(frozen=True)
class Format:
    key: str
    title: str
    suffix: str
    group: Group
    drawn: bool = False  # needs `ExportOptions.draw`
    switch: str = ""  # the option that picks it, where an earlier format has its suffix


FORMATS = (
    Format("png", "PNG image", ".png", Group.IMAGE, drawn=True),
    Format("svg", "SVG image", ".svg", Group.IMAGE, drawn=True),
    Format("pdf", "PDF document", ".pdf", Group.IMAGE, drawn=True),
    Format("tikz", "TikZ for LaTeX", ".tikz", Group.IMAGE),
    Format("dot", "Graphviz DOT", ".dot", Group.IMAGE),
    Format("graphml", "GraphML", ".graphml", Group.IMAGE),
    Format("text", "Plain text", ".txt", Group.RULES),
    Format("indented", "Indented tree", ".txt", Group.RULES, switch="indented"),
    Format("markdown", "Markdown", ".md", Group.RULES),
    Format("csv", "CSV table", ".csv", Group.RULES),
    Format("xlsx", "Excel table", ".xlsx", Group.RULES),
    Format("python", "Python function", ".py", Group.CODE),
    Format("sql", "SQL query", ".sql", Group.CODE),
    Format("workbook", "Excel with live formulas", ".xlsx", Group.CODE, switch="live_formulas"),
    Format("pmml", "PMML 4.4", ".pmml", Group.CODE),
    Format("json", "JSON", ".json", Group.CODE),
    Format("slide", "PowerPoint slide", ".pptx", Group.REPORT, drawn=True),
    Format("summary", "One-page PDF", ".pdf", Group.REPORT, drawn=True, switch="summary"),
    Format("report", "HTML report", ".html", Group.REPORT, drawn=True),
    Format("handout", "PDF document", ".pdf", Group.HANDOUT, drawn=True, switch="handout"),
    Format("word", "Word document", ".docx", Group.HANDOUT, drawn=True),
    Format("latex", "LaTeX document", ".tex", Group.HANDOUT),
)


def format_named(key: str) -> Format:
    return {format.key: format for format in FORMATS}[key]


def format_for(path: Path) -> Format:
    """The first format with the path's extension."""
    for format in FORMATS:
        if format.suffix == path.suffix.lower():
            return format
    suffixes = list(dict.fromkeys(format.suffix for format in FORMATS))
    raise GainwoodError(
        f"The name {path.name} does not say which format to write. "
        f"End it with {listed(suffixes, 'or')}."
    )


def export(
    model: Model,
    path: Path,
    options: ExportOptions | None = None,
    progress: Progress = silent,
    format: Format | None = None,
) -> None:
    """Write `model` to `path`, whole or not at all. The extension picks the format by default."""
    write = _writer((format or format_for(path)).key)
    with replacing(path) as temporary_path:
        write(model, temporary_path, options or ExportOptions(), progress)


def _writer(key: str) -> Callable[[Model, Path, ExportOptions, Progress], None]:
    """Imported on first use, so that neither launch nor an export waits for the others."""
    match key:
        case "dot":
            from core.export.dot import write
        case "graphml":
            from core.export.graphml import write
        case "text":
            from core.export.text import write
        case "indented":
            from core.export.indented import write
        case "tikz":
            from core.export.tikz import write
        case "word":
            from core.export.word_handout import write
        case "latex":
            from core.export.latex_handout import write
        case "markdown":
            from core.export.markdown import write
        case "python":
            from core.export.python import write
        case "sql":
            from core.export.sql import write
        case "workbook":
            from core.export.workbook import write
        case "pmml":
            from core.export.pmml import write
        case "json":
            from core.export.json_tree import write
        case "report":
            from core.export.report import write
        case "csv":
            from core.export.rule_table import write_csv as write
        case "xlsx":
            from core.export.rule_table import write_xlsx as write
        case _:
            from core.export import image

            return partial(image.write, key)
    return write
