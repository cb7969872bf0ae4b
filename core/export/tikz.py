"""The tree as a TikZ picture in the textbook style. Lengths are in em, so it follows the font."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from core.drawing.folding import Folding, top_part
from core.drawing.layout import Direction
from core.drawing.palette import colours_of_classes
from core.explanation.figure import ANSWER_PLACE, boxes
from core.explanation.latex import escaped
from core.explanation.parts import Drawing, Strong
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.readable import notes
from core.model.model import Model
from core.support.progress import Progress

# TeX has no length over 575 cm.
_MOST_NODES, _MOST_LEVELS = 80, 30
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
    write_lines(path, [*lines, *picture(Drawing(folding, options.direction), options.colours)])


def picture(drawing: Drawing, colours: Mapping[str, str]) -> Iterator[str]:
    tree, laid_out = drawing.folding.tree, boxes(drawing)
    yield _STYLES
    tints = dict.fromkeys(filter(tree.is_leaf, laid_out), "gray")
    if by_class := colours_of_classes(tree, colours):
        tints = {leaf: f"class{tree.prediction[leaf]}" for leaf in tints}
        for index in np.unique(tree.prediction[list(tints)]).tolist():
            yield rf"  \definecolor{{class{index}}}{{HTML}}{{{by_class[index][1:].upper()}}}"
    for node, (name, counts, _, (x, y), _) in laid_out.items():
        lines = [escaped(Strong(line)) for line in name]
        lines += [rf"{{\footnotesize {escaped(line)}}}" for line in counts]
        style = f"leaf={tints[node]}" if node in tints else "question"
        yield rf"  \node[{style}] (n{node}) at ({x:.1f}, {y:.1f}) {{{_stacked(lines)}}};"
    start, end = ("south", "north") if drawing.direction is Direction.TOP_DOWN else ("east", "west")
    _, *children = laid_out
    edges = {child: f"(n{tree.parent[child]}.{start}) -- (n{child}.{end})" for child in children}
    yield from (rf"  \draw {edge};" for edge in edges.values())
    for child, edge in edges.items():  # after every edge, so that none crosses an answer
        answer = _stacked(map(escaped, laid_out[child].answer))
        yield rf"  \path {edge} node[answer, pos={ANSWER_PLACE}] {{{answer}}};"
    yield r"\end{tikzpicture}"


def _stacked(lines: Iterable[str]) -> str:
    return r"\\{}".join(lines)
