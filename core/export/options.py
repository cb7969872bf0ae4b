"""What the user chooses about an export."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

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
    nodes: Collection[int] | None = None  # the nodes that a DOT file shows; None: all
    only: ShownRules | None = None  # the rules that such a list holds; None: all
    # The tree as "png", "svg", "pdf", "summary" or "slide". Keywords such as `depth` change it.
    draw: Callable[..., bytes] | None = None
