"""The tree as indented text, a line for each branch."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from core.drawing.textbook import counts_in_brackets
from core.export import readable
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.model.model import Model
from core.support.progress import Progress, paced
from core.tree.conditions import describe
from core.tree.tree import Tree

_DEEPEST_INDENT = 50  # or a long chain of questions would fill the file with its margin


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    heading = [f"A tree that predicts {model.tree.schema.target.name}", *readable.facts(model), ""]
    write_lines(path, map(readable.one_line, chain(heading, _lines(model.tree, progress))))


def _lines(tree: Tree, progress: Progress) -> Iterator[str]:
    for node in paced(tree.preorder().data, tree.node_count, progress, "Writing the nodes"):
        condition, depth = tree.condition(node), tree.depth.item(node)
        margin = "|   " * min(depth, _DEEPEST_INDENT) + f"(depth {depth}) " * (
            depth > _DEEPEST_INDENT
        )
        branch = "All rows" if condition is None else describe(condition)
        outcome = f": {tree.outcome(node)}" if tree.is_leaf(node) else ""
        yield f"{margin}{branch}{outcome} {counts_in_brackets(tree, node)}"
