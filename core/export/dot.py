"""The tree as a Graphviz graph, with the cards of the canvas."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

from core.drawing.palette import colours_of_classes
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.readable import notes, one_line
from core.model.model import Model
from core.support.progress import Progress, paced, portion
from core.support.wording import counted, measurement
from core.tree.graph import NodeData, outcome_in_figures, to_networkx
from core.tree.tree import Tree

_HEAD = """digraph tree {
  graph [ordering=out]
  node [shape=box, fontname="Helvetica", fontsize=11, color="#b8c0cc", margin="0.15,0.08"]
  edge [fontname="Helvetica", fontsize=10, color="#b8c0cc", arrowhead=none]"""
_LINE_LENGTH = 40
_MOST_LINES = 20  # Graphviz refuses a string of over 16,384 bytes
_MOST_NOTES = 5
_TINT = "33"  # the alpha of a leaf's class colour


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model.tree, options, progress))


def _lines(tree: Tree, options: ExportOptions, progress: Progress) -> Iterator[str]:
    colours = dict(zip(tree.schema.classes, colours_of_classes(tree, options.colours), strict=True))
    graph = to_networkx(tree, options.nodes, portion(progress, 0, 0.5))
    writing = portion(progress, 0.5, 1)
    yield _HEAD
    if remarks := notes(tree):
        yield f'  graph [label={_label(remarks[:_MOST_NOTES])}, fontname="Helvetica", fontsize=10]'
    for node, data in paced(graph.nodes.items(), len(graph), writing, "Writing the graph"):
        lines = _card(data)
        if tree.focus:
            lines.insert(1, outcome_in_figures(tree, node))
        if data["question"] is not None:
            style = "style=rounded"
            if not graph.succ[node]:
                lines.append(f"+{counted(int(tree.subtree_size[node]) - 1, 'node')}")
        else:
            style = f'style=filled, fillcolor="{colours.get(data["prediction"], "#b8c0cc")}{_TINT}"'
        yield f"  n{node} [label={_label(lines)}, {style}]"
        for parent, edge in graph.pred[node].items():
            width = 1 + 5 * data["rows"] / tree.rows[0]
            label = _label([f" {edge['answer']}"])
            yield f"  n{parent} -> n{node} [label={label}, penwidth={width:.2f}]"
    yield "}"


def _card(data: NodeData) -> list[str]:
    if "variance" in data:
        outcome, gain = measurement(data["prediction"]), measurement(data["gain"])
        impurity = f"SD {measurement(data['variance'] ** 0.5)}"
    else:
        outcome, gain = data["prediction"], f"{data['gain']:.3f}"
        impurity = f"H {data['entropy']:.3f}"
    statistics = f"{counted(data['rows'], 'row')} · {impurity}"
    if data["question"] is None:
        return [outcome, statistics]
    return [f"{data['question']}?", statistics, f"gain {gain}"]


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
