"""Every format that a tree can be exported in, and the one way to write any of them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from pkgutil import resolve_name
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
    IMAGE = "Image"
    RULES = "Rules to read"
    CODE = "Rules to run"
    REPORT = "Report"


@dataclass(frozen=True)
class Format:
    key: str
    title: str
    suffix: str
    group: Group
    writer: str  # "module:function" under core.export; imported on first use, to keep launch fast
    drawn: bool = False  # needs `ExportOptions.draw`


FORMATS = (
    Format("png", "PNG image", ".png", Group.IMAGE, "image:png", drawn=True),
    Format("svg", "SVG image", ".svg", Group.IMAGE, "image:svg", drawn=True),
    Format("pdf", "PDF document", ".pdf", Group.IMAGE, "image:pdf", drawn=True),
    Format("dot", "Graphviz DOT", ".dot", Group.IMAGE, "dot:write"),
    Format("text", "Plain text", ".txt", Group.RULES, "text:write"),
    Format("markdown", "Markdown", ".md", Group.RULES, "markdown:write"),
    Format("csv", "CSV table", ".csv", Group.RULES, "rule_table:write_csv"),
    Format("xlsx", "Excel table", ".xlsx", Group.RULES, "rule_table:write_xlsx"),
    Format("python", "Python function", ".py", Group.CODE, "python:write"),
    Format("sql", "SQL query", ".sql", Group.CODE, "sql:write"),
    Format("workbook", "Excel workbook with live formulas", ".xlsx", Group.CODE, "workbook:write"),
    Format("pmml", "PMML 4.4", ".pmml", Group.CODE, "pmml:write"),
    Format("json", "JSON", ".json", Group.CODE, "json_tree:write"),
    Format("report", "HTML report", ".html", Group.REPORT, "report:write", drawn=True),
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
    write = resolve_name(f"core.export.{(format or format_for(path)).writer}")
    with replacing(path) as temporary_path:
        write(model, temporary_path, options or ExportOptions(), progress)
