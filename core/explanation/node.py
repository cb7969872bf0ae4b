"""Everything that can be said about one node, as data. The panel and the report only lay it out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.explanation import reasons
from core.explanation.arithmetic import Arithmetic
from core.explanation.formulas import score
from core.id3.candidates import Candidate, candidates
from core.model.metrics import wilson_interval
from core.model.model import Model
from core.model.settings import Criterion
from core.support.progress import Progress, silent
from core.support.wording import counted, percent
from core.tree.conditions import describe
from core.tree.impurity import TIE
from core.tree.tree import Stop

_SMALL_GAIN = 0.03  # gains below this need another decimal to be told apart


@dataclass(frozen=True)
class ClassShare:
    index: int
    label: str
    rows: float
    share: float
    lift: float  # the share here, divided by the share at the root
    interval: tuple[float, float]  # 95%, of the share


@dataclass(frozen=True)
class Figure:
    """One column of the candidates' table."""

    heading: str
    help: str
    attribute: str  # of a Candidate
    write: Callable[[float], str] = score
    decides: bool = False

    def text(self, candidate: Candidate) -> str:
        return self.write(getattr(candidate, self.attribute))


@dataclass(frozen=True)
class Explanation:
    model: Model
    node: int
    title: str  # the branch into the node, or "All rows"
    path: tuple[str, ...]  # one merged condition per column
    summary: str
    classes: tuple[ClassShare, ...]  # those with rows here, and the focus, in the schema's order
    weights_note: str
    arithmetic: Arithmetic
    candidates: list[Candidate]  # ranked
    figures: tuple[Figure, ...]
    verdict: str  # why the node asks what it asks
    stop_reason: str  # why it is a leaf

    @property
    def chosen(self) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.chosen), None)

    @property
    def can_be_closed(self) -> bool:
        """Whether making the node a leaf would change anything."""
        return self.model.tree.stop[self.node] in (Stop.NONE, Stop.PENDING)

    def is_about(self, model: Model | None, node: int | None) -> bool:
        return self.model is model and self.node == node

    def remark(self, candidate: Candidate) -> str:
        """What else than its figures decides a candidate's place."""
        return "tied" if candidate.tied else "" if candidate.eligible else "low gain"

    def fallback(self, candidate: Candidate) -> str:
        """What a split on the candidate does with a blank or new value."""
        return reasons.fallback(candidate, self.model.tree.outcome(self.node))


def explain(model: Model, node: int, progress: Progress = silent) -> Explanation:
    if model.source is None:
        return replace(outline(model, node), verdict=reasons.gain_alone(model, node))
    return _explanation(model, node, candidates(model.sample, node, progress))


def outline(model: Model, node: int) -> Explanation:
    """The part that needs no pass over the rows: everything but the candidates."""
    return _explanation(model, node, [])


def _explanation(model: Model, node: int, ranked: list[Candidate]) -> Explanation:
    tree = model.tree
    arithmetic, condition = Arithmetic(model, node), tree.condition(node)
    return Explanation(
        model,
        node,
        title="All rows" if condition is None else describe(condition),
        path=tuple(map(describe, tree.conditions(node))),
        summary=_summary(model, node),
        classes=_class_shares(model, node),
        weights_note=reasons.weights(tree, node),
        arithmetic=arithmetic,
        candidates=ranked,
        figures=_figures(arithmetic, ranked),
        verdict=reasons.verdict(model, node, ranked, arithmetic),
        stop_reason=reasons.stop(model, node),
    )


def _summary(model: Model, node: int) -> str:
    tree, table = model.tree, model.table
    rows = tree.rows.item(node)
    whole = "the table" if table and len(model.fit.rows) == table.row_count else "those trained on"
    share = f", {percent(rows / tree.rows[0])} of {whole}" if node and rows else ""
    return f"{counted(rows, 'row')}{share} · predicts {tree.outcome(node)}"


def observation_weight(model: Model) -> float:
    """The weight that is as much evidence as one row: 1, unless the weights are a survey's."""
    return model.source.data.observation_weight if model.source else 1.0


def _class_shares(model: Model, node: int) -> tuple[ClassShare, ...]:
    tree, unit = model.tree, observation_weight(model)
    counts, rows = tree.counts[node], tree.rows.item(node)
    focus = [tree.focus.index] if tree.focus and rows and tree.counts[0, tree.focus.index] else []
    return tuple(
        ClassShare(
            index,
            tree.schema.classes[index],
            rows=counts.item(index),
            share=counts.item(index) / rows,
            lift=float(counts[index] / rows / (tree.counts[0, index] / tree.rows[0])),
            interval=wilson_interval(min(counts.item(index), rows) / unit, rows / unit),
        )
        for index in sorted({*focus, *np.flatnonzero(counts).tolist()})
    )


def _figures(arithmetic: Arithmetic, ranked: list[Candidate]) -> tuple[Figure, ...]:
    criterion = arithmetic.criterion
    largest = max((candidate.gain for candidate in ranked), default=0)
    more = int(TIE < largest < _SMALL_GAIN)
    in_bits = partial(score, largest=largest, more=more)
    charge = Figure(
        "Charge",
        "What a column could gain by luck, given the cuts or values tried. It is taken off before "
        "columns are compared.",
        "charge",
        arithmetic.gain_text if arithmetic.is_regression else in_bits,
        decides=True,
    )
    charges = [charge] * (reasons.overtaken(ranked, arithmetic) is not None)
    if arithmetic.is_regression:
        about = "The gain: the share of the target's variance here that the question removes."
        return Figure("Explains", about, "gain", arithmetic.gain_text, decides=True), *charges
    gain = Figure(
        "Gain",
        "Information gain: how many bits of entropy the question removes.",
        "gain",
        in_bits,
        decides=criterion is Criterion.GAIN,
    )
    if criterion is Criterion.GAIN_RATIO and any(candidate.charge for candidate in ranked):
        about = "Net ratio: the gain less the charge, divided by the entropy of the branch sizes."
        return gain, charge, Figure("Net ratio", about, "score", in_bits, decides=True)
    ratio = Figure(
        "Ratio",
        "Gain ratio: the gain divided by the entropy of the branch sizes, which holds back "
        "columns with many values.",
        "gain_ratio",
        in_bits,
        decides=criterion is Criterion.GAIN_RATIO,
    )
    gini = Figure(
        "Gini",
        "The Gini index after the split. Lower is better.",
        "gini",
        partial(score, more=more),
        decides=criterion is Criterion.GINI,
    )
    return gain, *charges, ratio, gini
