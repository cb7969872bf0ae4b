"""One HTML file with the tree, its rules, its evaluation, its arithmetic and its settings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import numpy as np

from core import __version__
from core.drawing.layout import Direction
from core.drawing.palette import colours_of_classes
from core.export import highlights, readable, report_evaluation
from core.export.image import picture
from core.export.lines import write_lines
from core.export.markup import Html, joined, muted, swatch, table_lines, tag
from core.export.options import ExportOptions
from core.export.report_splits import splits
from core.model.model import Model
from core.support.progress import Progress, portion
from core.support.wording import counted
from core.tree.rules import ANY_ROW, Rule
from core.tree.tree import Tree

_MOST_LEAVES_ACROSS = 10  # with more, the tree is drawn sideways and runs down the page
_MOST_NODES_DRAWN = 150
_MOST_LEVELS_DRAWN = 12
_LEAST_SCALE = 0.75  # a wider tree scrolls, so that it stays readable
_PAGE_WIDTH = 1020
_PRINTED_PIXELS = 930, 740  # on the first page, the small print is then about six points
_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">"""


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _page(model, options, progress))


def _page(model: Model, options: ExportOptions, progress: Progress) -> Iterator[str]:
    tree = model.tree
    colours = colours_of_classes(tree, options.colours)
    title = f"What predicts “{tree.schema.target.name}”"
    sections: dict[str, Iterable[Html]] = {
        "Tree": [
            tag("div", *_picture(tree, options), class_="screen"),
            tag("div", *_printed_picture(options), class_="paper"),
        ],
        "Rules": _rules(model, options, colours, portion(progress, 0.1, 0.3)),
        "Evaluation": report_evaluation.evaluation(model, colours, portion(progress, 0.3, 0.4)),
        "Splits": splits(model, colours, portion(progress, 0.4, 1)),
        "Settings": [report_evaluation.settings(model)],
    }
    yield _HEAD
    yield tag("title", title)
    yield tag("style", Html(files("core.export").joinpath("report.css").read_text("utf-8")))
    yield "</head>\n<body>"
    yield tag("h1", title)
    yield muted(f"A decision tree from {counted(tree.rows[0], 'row')} · {model.description}")
    yield from map(muted, readable.notes(tree))
    claim, evidence = highlights.headline(model)
    yield tag("p", claim, class_="headline")
    yield muted(evidence)
    tiles = [(f"{tree.leaf_count:,}", "rule" if tree.leaf_count == 1 else "rules")]
    tiles += [(score, f"{readable.measure(model)} {how}") for score, how in readable.scores(model)]
    yield tag("div", *(tag("div", tag("b", big), small) for big, small in tiles), class_="tiles")
    yield from (tag("p", notice, class_="notice") for notice in model.notices)
    yield tag("nav", *(tag("a", name, href=f"#{name.lower()}") for name in sections))
    for name, parts in sections.items():
        yield tag("h2", name, id=name.lower())
        yield from parts
    yield tag("footer", f"Written by Gainwood {__version__}.")
    yield "</body>\n</html>"


def _picture(tree: Tree, options: ExportOptions) -> Iterator[Html]:
    changes: dict[str, object] = {}
    if tree.leaf_count > _MOST_LEAVES_ACROSS:
        changes["direction"] = Direction.LEFT_TO_RIGHT
    levels = int(np.count_nonzero(np.cumsum(np.bincount(tree.depth)) <= _MOST_NODES_DRAWN))
    depth = min(max(levels - 1, 1), _MOST_LEVELS_DRAWN)
    if depth < tree.depth[-1]:
        changes["depth"] = depth
        yield muted(
            f"The top {counted(depth, 'level')} of {tree.depth[-1]:,}. "
            "The rules below describe the whole tree."
        )
    svg = _svg(options, **changes)
    width = re.search(r'width="([\d.]+)"', svg)
    least = round(float(width[1]) * _LEAST_SCALE) if width else 0
    if least > _PAGE_WIDTH:
        yield Html('<input type="checkbox" id="fit"> <label for="fit">Shrink to the page</label>')
    yield tag("figure", svg, style=f"--least:{least}px")


def _printed_picture(options: ExportOptions) -> Iterator[Html]:
    yield muted("As much of the tree as can be read on a page. The rules describe all of it.")
    yield tag("figure", _svg(options, fit=_PRINTED_PIXELS))


def _svg(options: ExportOptions, **changes: object) -> Html:
    svg = picture("svg", options, **changes).decode()
    return Html(svg[svg.index("<svg") :])


def _unbroken(condition: str) -> Html:
    return tag("span", condition, class_="condition")


def _rules(
    model: Model, options: ExportOptions, colours: Sequence[str], progress: Progress
) -> Iterator[Html]:
    tree, statistics = model.tree, readable.statistics(model)
    conjunction, coloured = Html(" <i>AND</i> "), cache(swatch)
    lead = ["Rule", "If", f"Then {tree.schema.target.name} is"]

    def cells(rule: Rule, conditions: list[str], shown: list[readable.Statistic]) -> list[str]:
        premise, outcome = Html(conjunction.join(conditions)) or ANY_ROW, rule.outcome
        if colours:
            outcome = coloured(outcome, colours[tree.prediction[rule.node]])
        return [rule.label, premise, outcome, *readable.figures(rule, shown)]

    rules = readable.worded_rules(model, options, progress, _unbroken)
    for are_fallbacks, run in groupby(rules, lambda worded: worded[0].is_fallback):
        shown = readable.of_fallbacks(statistics) if are_fallbacks else statistics
        headings = [*lead, *(each.name for each in shown)]
        rows = (cells(*worded, shown) for worded in run)
        table = table_lines(headings, rows, [0, *range(len(lead), len(headings))])
        if are_fallbacks:
            yield Html(f"<details>{tag('summary', readable.FALLBACK_TITLE)}")
            yield muted(readable.FALLBACK_HELP)
            yield from table
            yield Html("</details>")
        else:
            yield from table
            meanings = (joined([tag("b", each.name), ": ", each.meaning]) for each in shown)
            yield muted(joined(meanings, " "))
