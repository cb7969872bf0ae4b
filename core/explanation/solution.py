"""The worked solution of a whole tree: its table, each question in turn, and the tree itself.

A book's example is worked in full. Of a larger one it takes what a class could read, and says so.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.drawing.textbook import counts_in_brackets
from core.explanation import handout, reasons
from core.explanation.arithmetic import MOST_TERMS
from core.explanation.figure import page_drawing
from core.explanation.formulas import score
from core.explanation.node import Explanation, explain
from core.explanation.parts import Grid, Heading, Part, Strong, Sum, on_one_line, width
from core.explanation.provenance import data_notes
from core.explanation.pruning import worked_pruning
from core.id3.candidates import Candidate, threshold_curve
from core.model.model import ROWS_ARE_GONE, Model
from core.support.progress import Progress, portion, silent
from core.support.wording import counted, listed, shortened
from core.table.column import Column
from core.table.table import Table
from core.tree.conditions import describe
from core.tree.kinds import Criterion
from core.tree.schema import Feature
from core.tree.tree import Stop, Tree
from core.tree.values import Kind, format_value

# Each pair is the most that are shown in full, and how many are shown of more than that.
_ROWS = 40, 12
_STEPS = 25, 7
_WORKED_IN_ALL, _WORKED_IN_A_PART = 160, 5  # candidates: in all the steps, or in each of a few
_MOST_RANKED = 20
_MOST_BRANCHES = 12
_MOST_PRUNED = 6
_MOST_THRESHOLDS = 45
_MOST_COLUMNS = 20
_PAGE_LETTERS = 120  # across a grid, which may shrink a little to fit
_LONGEST_CELL, _LONGEST_PHRASE, _LONGEST_PARAGRAPH = 32, 160, 600


def title(tree: Tree) -> str:
    return f"A decision tree for “{_brief(tree.schema.target.name)}”"


def solution(model: Model, progress: Progress = silent) -> Iterator[Part]:
    return map(_tidied, _parts(model, progress))


def _parts(model: Model, progress: Progress) -> Iterator[Part]:
    tree = model.tree
    yield Heading(title(tree), 0)
    rules, rows = counted(tree.leaf_count, "leaf", "leaves"), counted(tree.rows[0], "row")
    yield f"A worked solution. {model.description}. The tree has {rules}, and learnt from {rows}."
    yield from data_notes(tree.schema, _shown_inputs(tree))
    yield Heading("The table", 1)
    yield from _tables(model, model.table) if model.table else [ROWS_ARE_GONE]

    questions = np.flatnonzero(tree.column >= 0)
    is_whole = len(questions) <= _STEPS[0]
    largest = questions[np.argsort(-tree.rows[questions], kind="stable")]
    nodes = largest[: None if is_whole else _STEPS[1]].tolist() or [0]
    steps = {n: s for s, n in enumerate(sorted(nodes, key=tree.shape.preorder_rank.item), 1)}
    worked = min(_WORKED_IN_ALL // len(steps), _MOST_RANKED) if is_whole else _WORKED_IN_A_PART
    if not is_whole:
        yield (
            f"The tree asks {len(questions):,} questions. The {len(steps)} with the most rows are "
            "worked out here, and the others go the same way."
        )
    for node, step in steps.items():
        share = portion(progress, 0.9 * (step - 1) / len(steps), 0.9 * step / len(steps))
        share(0, "Working out each node")
        explanation = explain(model, node, portion(share, 0, 0.5))
        yield Heading(f"Step {step}: {_place(tree, node)}", 1)
        yield from _step(explanation, worked, portion(share, 0.5, 1))
        yield from _branches(model, node, steps)
    yield from _pruning(model, nodes, portion(progress, 0.9, 1))

    yield Heading("The tree", 1)
    yield (drawing := page_drawing(tree))
    if (shown := drawing.folding.at_most_shown) < tree.node_count:
        yield f"Of its {tree.node_count:,} nodes, the top {shown} are drawn."


def _shown_inputs(tree: Tree) -> list[Feature]:
    """Of too many, those that the tree asks about come before the others."""
    inputs = tree.schema.inputs
    indices = list(dict.fromkeys([*tree.column[tree.column >= 0].tolist(), *range(len(inputs))]))
    return [inputs[index] for index in sorted(indices[:_MOST_COLUMNS])]


def _tables(model: Model, table: Table) -> Iterator[Part]:
    """Only the columns that the tree could ask about, and the rows that shaped it."""
    schema = model.tree.schema
    inputs, names = schema.inputs, [feature.name for feature in _shown_inputs(model.tree)]
    columns = list(map(table.column, [*names, *filter(None, [schema.weight]), schema.target.name]))
    grown_on, held_out = np.sort(model.rows_at(0)), model.held_out_rows
    yield from _rows(columns, grown_on)
    if len(names) < len(inputs):
        yield f"{len(names)} of the {len(inputs):,} inputs are shown."
    if others := table.row_count - len(grown_on) - len(held_out):
        yield f"The table also has {counted(others, 'row')} that training left out."
    if 0 < len(held_out) <= _ROWS[0]:
        yield Heading("Held-out rows")
        yield from _rows(columns, held_out)
    elif len(held_out):
        yield f"Another {len(held_out):,} rows were held out."


def _rows(columns: list[Column], rows: np.ndarray) -> Iterator[Part]:
    """Each with its number in the table."""
    shown = rows if len(rows) <= _ROWS[0] else rows[: _ROWS[1]]
    cells = [["Row", *(f"{row + 1:,}" for row in shown.tolist())]]
    cells += [[column.name, *column.text_at(shown).to_pylist()] for column in columns]
    sides = "".join("r" if column.kind is Kind.NUMBER else "l" for column in columns)
    yield from _in_bands(cells, f"r{sides}")
    if len(shown) < len(rows):
        yield f"These are the first {len(shown)} of {len(rows):,} rows."


def _in_bands(columns: list[list[str]], alignment: str) -> Iterator[Grid]:
    """Grids that each fit across a page, and each start with the first column."""
    columns = [list(map(_cell, column)) for column in columns]
    widths = [max(map(width, column)) + 2 for column in columns]
    bands = [[0]]
    for place in range(1, len(columns)):
        if len(bands[-1]) > 1 and sum(widths[n] for n in [*bands[-1], place]) > _PAGE_LETTERS:
            bands.append([0])
        bands[-1].append(place)
    for band in bands:
        rows = [list(row) for row in zip(*(columns[n] for n in band), strict=True)]
        yield Grid(rows, "".join(alignment[n] for n in band))


def _step(explanation: Explanation, most_worked: int, progress: Progress) -> Iterator[Part]:
    model, node, ranked = explanation.model, explanation.node, explanation.candidates
    tree = model.tree
    sentence = f"{counted(tree.rows[node], 'row')}: {handout.class_shares(explanation)}"
    yield f"{sentence.removesuffix(': ')}.{_row_numbers(model, node)}"
    yield from handout.impurity(explanation, MOST_TERMS)

    def best(count: int) -> list[Candidate]:
        return [each for rank, each in enumerate(ranked) if rank < count or each.chosen]

    worked = sorted(best(most_worked), key=lambda each: tree.schema.inputs.index(each.column))
    if len(worked) < len(ranked):
        yield f"Of {len(ranked):,} columns that could split them, the best are worked out."
    for done, candidate in enumerate(worked):
        progress(done / len(worked), "Working out each node")
        yield Heading(f"Split on {candidate.column.name}")
        yield from _thresholds(explanation, candidate)
        yield from handout.split(explanation, candidate, MOST_TERMS, _MOST_BRANCHES)
    if ranked:
        yield Heading("Which question next")
        yield handout.ranking(explanation, best(_MOST_RANKED))
        if (more := len(ranked) - len(best(_MOST_RANKED))) > 0:
            yield f"… and {counted(more, 'more column')}."
    yield from filter(None, [explanation.verdict, explanation.stop_reason])


def _row_numbers(model: Model, node: int) -> str:
    """Which rows of the table these are, if it is printed whole."""
    if not node or model.source is None or len(model.rows_at(0)) > _ROWS[0]:
        return ""
    numbers = [f"{row + 1:,}" for row in np.sort(model.rows_at(node)).tolist()]
    return f" They are rows {listed(numbers)} of the table."


def _thresholds(explanation: Explanation, candidate: Candidate) -> Iterator[Part]:
    model, node, column = explanation.model, explanation.node, candidate.column
    if candidate.threshold is None or np.isinf(candidate.threshold):
        return
    index = model.tree.schema.inputs.index(column)
    values = model.sample.data.columns[index][model.rows_at(node)]
    count = len(np.unique(values[~np.isnan(values)])) - 1
    taken = format_value(column.kind, candidate.threshold)
    if count > _MOST_THRESHOLDS:
        yield f"There are {count:,} thresholds to try, too many to list. {taken} is taken."
        return
    thresholds, scores = threshold_curve(model.sample, node, index)
    arithmetic, best = explanation.arithmetic, scores.max()
    heading, write = arithmetic.gain_name, partial(score, largest=best)
    if arithmetic.is_regression:
        heading, write = "Explains", partial(arithmetic.gain_text)
    elif arithmetic.criterion is Criterion.GAIN_RATIO and not model.recipe.follows_c45:
        heading = "Gain ratio"
    cells = [["Threshold", heading]]
    for threshold, value in zip(thresholds.tolist(), scores.tolist(), strict=True):
        pair = [format_value(column.kind, threshold), write(value)]
        cells.append([Strong(each) for each in pair] if pair[0] == taken else pair)
    yield from _in_bands(cells, "l" + "r" * len(thresholds))
    is_passed_over = [taken, write(best)] not in cells
    if is_passed_over and not (candidate.chosen and model.tree.by_hand[node]):
        yield f"{taken} is the best of those that leave enough rows on each side."


def _branches(model: Model, node: int, steps: dict[int, int]) -> Iterator[str]:
    """What becomes of each branch of the question that was taken."""
    tree = model.tree
    children = tree.children(node)
    for child in children[:_MOST_BRANCHES]:
        condition = tree.condition(child)
        assert condition is not None
        fate = f"See step {steps[child]}." if child in steps else reasons.stop(model, child)
        branch = f"{_brief(describe(condition))} {counts_in_brackets(tree, child)}"
        yield f"• {branch}. {fate or 'Its split is not worked out here.'}"
    if (more := len(children) - _MOST_BRANCHES) > 0:
        yield f"… and {counted(more, 'more branch', 'more branches')}."


def _pruning(model: Model, steps: list[int], progress: Progress) -> Iterator[Part]:
    """The largest cuts, and the smallest of the questions that stayed."""
    tree, about = model.tree, ""
    cut = np.flatnonzero(tree.stop == Stop.PRUNED)
    largest = cut[np.argsort(-tree.rows[cut], kind="stable")[:_MOST_PRUNED]].tolist()
    nodes = {*largest, *steps[-_MOST_PRUNED:]}
    for node in sorted(nodes, key=tree.shape.preorder_rank.item) if len(cut) else ():
        if (compared := worked_pruning(model, node, progress)) is None:
            continue
        if not about:
            yield Heading("Pruning", 1)
            if len(nodes) < tree.node_count - tree.leaf_count + len(cut):
                yield f"It made {counted(len(cut), 'cut')}. These are some of its decisions."
        yield Heading(f"At {_place(tree, node)}")
        if compared.about != about:
            yield (about := compared.about)
        yield from handout.pruning(compared)


def _place(tree: Tree, node: int) -> str:
    return " and ".join(map(describe, tree.conditions(node))) or "the root"


def _tidied(part: Part) -> Part:
    """A label may be a page long, or hold control characters."""
    match part:
        case Heading(text):
            return replace(part, text=_brief(text))
        case Sum(_, label):
            return replace(part, label=_brief(label))
        case Grid(rows):
            return replace(part, rows=[list(map(_cell, row)) for row in rows])
        case str():
            return _brief(part, _LONGEST_PARAGRAPH)
    return part


def _brief(text: str, most_letters: int = _LONGEST_PHRASE) -> str:
    """It stays `Strong` if it was."""
    return type(text)(shortened(on_one_line(text), most_letters))


def _cell(text: str) -> str:
    return _brief(text, _LONGEST_CELL)
