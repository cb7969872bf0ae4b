"""The tree as a Graphviz graph, with the cards of the canvas."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

from core.drawing.palette import class_colours
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.readable import one_line
from core.model.model import Model
from core.support.progress import Progress, paced
from core.support.wording import counted, measurement
from core.tree.conditions import branch_label
from core.tree.tree import Tree

_HEAD = """digraph tree {
  graph [ordering=out]
  node [shape=box, fontname="Helvetica", fontsize=11, color="#b8c0cc", margin="0.15,0.08"]
  edge [fontname="Helvetica", fontsize=10, color="#b8c0cc", arrowhead=none]"""
_LINE_LENGTH = 40
_MOST_LINES = 20  # Graphviz refuses a string of over 16,384 bytes
_TINT = "33"  # the alpha of a leaf's class colour


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model.tree, options, progress))


def _lines(tree: Tree, options: ExportOptions, progress: Progress) -> Iterator[str]:
    colours = class_colours(tree.schema.classes, options.colours)
    shown = range(tree.node_count) if options.nodes is None else set(options.nodes)
    yield _HEAD
    for node in paced(sorted(shown), len(shown), progress, "Writing the graph"):
        lines = _card(tree, node)
        if not tree.is_leaf(node):
            style = "style=rounded"
            if not any(child in shown for child in tree.children(node)):
                lines.append(f"+{counted(int(tree.subtree_size[node]) - 1, 'node')}")
        else:
            colour = colours[tree.prediction[node]] if colours else "#b8c0cc"
            style = f'style=filled, fillcolor="{colour}{_TINT}"'
        yield f"  n{node} [label={_label(lines)}, {style}]"
        parent, condition = int(tree.parent[node]), tree.condition(node)
        if condition is not None and parent in shown:
            width = 1 + 5 * int(tree.rows[node]) / int(tree.rows[0])
            label = _label([f" {branch_label(condition)}"])
            yield f"  n{parent} -> n{node} [label={label}, penwidth={width:.2f}]"
    yield "}"


def _card(tree: Tree, node: int) -> list[str]:
    impurity, gain = float(tree.impurity[node]), float(tree.gain[node])
    if tree.schema.is_regression:
        mixture, gained = f"SD {measurement(impurity**0.5)}", measurement(gain)
    else:
        mixture, gained = f"H {impurity:.3f}", f"{gain:.3f}"
    statistics = f"{counted(int(tree.rows[node]), 'row')} · {mixture}"
    question = tree.question(node)
    if question is None:
        return [tree.outcome(node), statistics]
    return [f"{question.name}?", statistics, f"gain {gained}"]


def _label(texts: list[str]) -> str:
    lines = []
    for text in map(one_line, texts):
        long = len(text) > _LINE_LENGTH
        lines += (
            wrap(text, _LINE_LENGTH, max_lines=_MOST_LINES, placeholder=" …") if long else [text]
        )
    # Graphviz reads entities even in a quoted string.
    escaped = (
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
    )
    return '"' + "\\n".join(escaped) + '"'
