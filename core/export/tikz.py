"""The tree as a TikZ picture in the textbook style. Lengths are in em, so it follows the font."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import wrap

import networkx as nx
import numpy as np

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction, tidy_layout
from core.drawing.palette import colours_of_classes
from core.drawing.textbook import counts_in_brackets
from core.explanation.latex import escaped
from core.explanation.parts import Strong, on_one_line, width
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.readable import notes
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted, shortened
from core.tree.graph import to_networkx
from core.tree.tree import Tree

# TeX has no length over 575 cm.
_MOST_NODES, _MOST_LEVELS = 80, 30
_LINE_WIDTH, _MOST_LINES = 26, 3
_LINE_HEIGHT, _PADDING = 1.2, 1.0
_BOLD, _SMALL = 1.15, 0.85  # the widths of a node's name, and of counts and branch values
_LABEL_PLACE = 0.62  # along an edge: siblings' edges lie further apart near their ends
_STYLES = r"""\begin{tikzpicture}[x=1em, y=-1em, every node/.style={align=center},
  question/.style={draw=black!50, rounded corners=0.8em, inner sep=0.4em},
  leaf/.style={draw=#1, fill=#1!15, rounded corners=0.2em, inner sep=0.4em},
  answer/.style={fill=white, inner sep=0.15em, font=\footnotesize}]"""


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    tree = model.tree
    wanted = np.ones(tree.node_count, bool)
    if options.nodes is not None:
        wanted = np.isin(np.arange(tree.node_count), list(options.nodes))

    def fits(folding: Folding) -> bool:
        progress(0.5, "Fitting the tree")
        nodes = np.flatnonzero(folding.shown)
        return len(nodes) <= _MOST_NODES and tree.depth[nodes[-1]] <= _MOST_LEVELS

    folding = Folding(tree, wanted, int(wanted.argmax()))
    if not fits(folding):
        folding = top_part(tree, fits, folding.root)
    lines = [r"% Written by Gainwood. \input it in a document that has \usepackage{tikz}."]
    if (shown := folding.at_most_shown) < tree.node_count:
        lines.append(f"% It shows {shown} of the tree's {tree.node_count:,} nodes.")
    lines += [f"% {note}" for note in notes(tree)]
    write_lines(path, [*lines, *picture(folding, options.direction, options.colours)])


def picture(folding: Folding, direction: Direction, colours: Mapping[str, str]) -> Iterator[str]:
    tree = folding.tree
    graph = to_networkx(tree, np.flatnonzero(folding.shown).tolist())
    texts = {node: _node_text(tree, graph, node) for node in graph}
    answers = {child: _wrapped(answer) for _, child, answer in graph.edges(data="answer")}
    is_upright = direction is Direction.TOP_DOWN
    sizes, longest = {}, 0.0
    for node, (name, figures) in texts.items():
        (a, b), (c, d) = _extent(name, _BOLD), _extent(figures, _SMALL)
        size = [max(a, c) + _PADDING, b + d + _PADDING]
        label, across = _extent(answers.get(node, []), _SMALL), 0 if is_upright else 1
        size[across] = max(size[across], label[across] / _LABEL_PLACE)
        sizes[node], longest = (size[0], size[1]), max(longest, label[1 - across])
    gap = 2 + 1.4 * longest
    places = tidy_layout(graph, folding.root, sizes, direction, 0.6, 1, gap)

    yield _STYLES
    by_class, tints = colours_of_classes(tree, colours), dict.fromkeys(graph, "gray")
    if by_class:
        tints = {node: f"class{tree.prediction[node]}" for node in graph}
        for index in np.unique(tree.prediction[list(graph)]).tolist():
            yield rf"  \definecolor{{class{index}}}{{HTML}}{{{by_class[index][1:].upper()}}}"
    for node, (name, figures) in texts.items():
        lines = [escaped(Strong(line)) for line in name]
        lines += [rf"{{\footnotesize {escaped(line)}}}" for line in figures]
        style, (x, y) = f"leaf={tints[node]}" if tree.is_leaf(node) else "question", places[node]
        yield rf"  \node[{style}] (n{node}) at ({x:.1f}, {y:.1f}) {{{_stacked(lines)}}};"
    start, end = ("south", "north") if is_upright else ("east", "west")
    edges = {b: f"(n{a}.{start}) -- (n{b}.{end})" for a, b in graph.edges}
    yield from (rf"  \draw {edge};" for edge in edges.values())
    for child, edge in edges.items():  # after every edge, so that none crosses a value
        label = _stacked(list(map(escaped, answers[child])))
        yield rf"  \path {edge} node[answer, pos={_LABEL_PLACE}] {{{label}}};"
    yield r"\end{tikzpicture}"


def _node_text(tree: Tree, graph: nx.DiGraph, node: int) -> tuple[list[str], list[str]]:
    """The lines of the question or the prediction, and those of the counts."""
    question, figures = tree.question(node), _wrapped(counts_in_brackets(tree, node))
    if question is None:
        return _wrapped(tree.outcome(node)), figures
    if hidden := [child for child in tree.children(node) if child not in graph]:
        figures.append(f"+{counted(int(tree.subtree_size[hidden].sum()), 'node')}")
    return _wrapped(f"{question.name.rstrip('?？')}?"), figures


def _wrapped(text: str) -> list[str]:
    text = shortened(on_one_line(text), _LINE_WIDTH * _MOST_LINES)
    return wrap(text, _LINE_WIDTH * len(text) // max(width(text), 1) or 1)


def _extent(lines: list[str], scale: float = 1) -> tuple[float, float]:
    """About how wide and how high TeX will set them."""
    widths = (sum(map(_letter_width, line)) for line in lines)
    return scale * max(widths, default=0), scale * _LINE_HEIGHT * len(lines)


def _letter_width(letter: str) -> float:
    if letter in "fijlrt .,:;'[]()":
        return 0.35
    if letter.isupper() or letter in "mw%&<>≤":
        return 0.8
    return 0.53 * width(letter)


def _stacked(lines: list[str]) -> str:
    return r"\\{}".join(lines)
