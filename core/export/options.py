"""What the user chooses about an export."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from core.drawing.layout import Direction

if TYPE_CHECKING:
    import numpy as np

    from core.tree.rules import RuleList


class Dialect(StrEnum):
    SQLITE = "sqlite"
    POSTGRESQL = "postgresql"
    DUCKDB = "duckdb"
    MYSQL = "mysql"
    SQL_SERVER = "sqlserver"


DIALECT_TITLES = {
    Dialect.SQLITE: "SQLite",
    Dialect.POSTGRESQL: "PostgreSQL",
    Dialect.DUCKDB: "DuckDB",
    Dialect.MYSQL: "MySQL",
    Dialect.SQL_SERVER: "SQL Server",
}


class Figure(StrEnum):
    """What a card can say of its node."""

    ROWS = "rows"
    SHARE = "share"  # of all rows
    COUNTS = "counts"  # of each class
    CONFIDENCE = "confidence"
    LIFT = "lift"
    ENTROPY = "entropy"  # in regression, the mean or a leaf's standard deviation
    GAIN = "gain"


PAPERS = {"A4": (595, 842), "A3": (842, 1191), "Letter": (612, 792)}  # in points


@dataclass(frozen=True, eq=False)
class ShownRules:
    """Some of the tree's rules, in the order in which the user sees them."""

    title: str  # the filter in words
    rules: RuleList
    indices: np.ndarray  # into `rules`


@dataclass(frozen=True)
class ExportOptions:
    dialect: Dialect = Dialect.SQLITE
    merge_siblings: bool = False  # in the lists of rules that people read
    colours: Mapping[str, str] = field(default_factory=dict)  # the user's own, by class label
    nodes: Collection[int] | None = None  # the nodes that DOT and TikZ show; None: all
    direction: Direction = Direction.TOP_DOWN  # of a TikZ picture
    paper: str = "A4"  # of a hand-out: one of `PAPERS`
    only: ShownRules | None = None  # the rules that such a list holds; None: all
    # Gives the file of a drawn format, by its key. Keywords such as `depth` change the picture.
    draw: Callable[..., bytes] | None = None
