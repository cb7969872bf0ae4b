"""The report's worked arithmetic, one card for each split."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.explanation import handout
from core.explanation.arithmetic import Line
from core.explanation.node import Explanation, explain
from core.export.markup import Html, class_bar, joined, muted, swatch, table, tag
from core.id3.candidates import Candidate
from core.model.model import ROWS_ARE_GONE, Model
from core.support.progress import Progress, portion
from core.support.wording import amount, counted, percent

_LEAST_SPLITS, _MOST_SPLITS = 15, 300
_COLUMNS_TO_SCORE = 30_000  # each card scores every input anew, so a wide table gets fewer
_MOST_CANDIDATES = 10
_MOST_BRANCHES = 30


def splits(model: Model, colours: Sequence[str], progress: Progress) -> Iterator[Html]:
    tree = model.tree
    if model.source is None:
        yield muted(ROWS_ARE_GONE)
        return
    order = tree.preorder()
    questions = order[tree.column[order] >= 0]
    most = np.clip(_COLUMNS_TO_SCORE // (len(tree.schema.inputs) or 1), _LEAST_SPLITS, _MOST_SPLITS)
    if len(questions) > most:
        yield muted(
            f"The tree has {len(questions):,} splits. These are the {most} with the most "
            "rows. The JSON export has the figures of them all."
        )
        largest = np.argsort(-tree.rows[questions], kind="stable")[:most]
        questions = questions[np.sort(largest)]
    if not len(questions):
        yield muted(f"The tree is a single leaf. {explain(model, 0).stop_reason}")
    for done, node in enumerate(questions.tolist()):
        step = portion(progress, done / len(questions), (done + 1) / len(questions))
        step(0, "Working out the splits")
        yield _card(explain(model, node, step), colours)


def _card(explanation: Explanation, colours: Sequence[str]) -> Html:
    chosen, tree = explanation.chosen, explanation.model.tree
    assert chosen is not None
    shares = (
        swatch(f"{share.label} {amount(share.rows)} ({percent(share.share)})", colours[share.index])
        for share in handout.largest_classes(explanation)
    )
    place = " and ".join(explanation.path) or explanation.title
    return tag(
        "details",
        tag("summary", f"{place}: ask {chosen.column.name}"),
        muted(explanation.summary),
        class_bar(tree.counts[explanation.node].tolist(), colours) if colours else "",
        tag("p", joined(shares, Html("&emsp;"))) if colours else "",
        muted(explanation.weights_note),
        *map(_formula, explanation.arithmetic.impurity_lines()),
        tag("div", _ranking(explanation), _worked(explanation, chosen), class_="halves"),
        class_="split",
        open="open",
    )


def _ranking(explanation: Explanation) -> Html:
    ranked, figures = explanation.candidates, explanation.figures
    shown = [each for rank, each in enumerate(ranked) if rank < _MOST_CANDIDATES or each.chosen]
    rows = [
        [
            joined([each.column.name, " ", tag("i", explanation.remark(each))]),
            *(figure.text(each) for figure in figures),
        ]
        for each in shown
    ]
    headings = ["Column", *(tag("span", figure.heading, title=figure.help) for figure in figures)]
    chosen = [row for row, each in enumerate(shown) if each.chosen]
    return tag(
        "div",
        tag("h4", "Which question next"),
        table(headings, rows, range(1, len(headings)), chosen),
        _more(len(ranked) - len(shown), "column"),
        muted(explanation.verdict),
    )


def _worked(explanation: Explanation, chosen: Candidate) -> Html:
    arithmetic = explanation.arithmetic
    more = arithmetic.term_digits(chosen)
    sums = [arithmetic.branch_sum(branch, more=more) for branch in chosen.branches[:_MOST_BRANCHES]]
    rows = [[each.label, each.formula or "no rows", each.term] for each in sums]
    return tag(
        "div",
        tag("h4", "Worked out"),
        table([chosen.column.name, arithmetic.name, "Weighted"], rows, [2]),
        _more(len(chosen.branches) - len(sums), "branch", "branches"),
        *map(_formula, arithmetic.score_lines(chosen, spelt_out=True)),
        muted(explanation.fallback(chosen)),
    )


def _formula(line: Line) -> Html:
    return tag("p", tag("b", line.formula) if line.is_result else line.formula, title=line.help)


def _more(count: int, noun: str, plural: str = "") -> Html:
    return muted(
        f"… and {counted(count, f'more {noun}', plural and f'more {plural}')}." if count else ""
    )
