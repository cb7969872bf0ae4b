"""How a whole tree was pruned: its sum, and a table of what was compared."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.explanation.pruning import loss_in_words
from core.id3.cuts import Basis, Cuts
from core.id3.losses import Loss, training_losses
from core.model.estimate import score_of
from core.model.model import Model
from core.support.progress import Progress, silent
from core.support.wording import amount, counted, measurement, percent
from core.tree.conditions import branch_label, describe
from core.tree.impurity import largest
from core.tree.tree import Tree


@dataclass(frozen=True)
class Line:
    """A line of the table. It stands for a tree of so many `leaves`, or for a `node` on show."""

    name: str
    figures: tuple[str, ...]
    leaves: int | None = None
    node: int | None = None
    verdict: str = ""
    detail: str = ""


@dataclass(frozen=True)
class PruningTable:
    title: str
    sums: tuple[str, ...]  # the tree on show first
    words: str
    subject: str  # of the lines
    headings: tuple[tuple[str, str], ...]  # each with its help
    count: int
    line: Callable[[int], Line]  # made on demand, since a large tree has very many
    current: int | None = None


def pruning_table(model: Model, progress: Progress = silent) -> PruningTable | None:
    """None for a tree that was changed by hand, or that has outlived its table."""
    from core.model.pruned import cuts_of  # here, or launch would wait for the learner

    if not model.is_resizable:
        return None
    cuts = cuts_of(model, progress) if model.alpha < 0 else None
    return _by_cost(model) if cuts is None else _by_question(model, cuts)


def _by_cost(model: Model) -> PruningTable:
    """Each tree of the pruning sequence takes over where α = loss added / leaves removed."""
    sequence, curve = model.fit.sequence, model.size_curve
    assert curve is not None
    full, sizes, validated = sequence.tree, sequence.sizes, curve.validated
    is_regression = full.schema.is_regression
    name, about = loss_in_words(full, sequence.loss)
    by_node = training_losses(full, sequence.loss)
    if sequence.loss is Loss.ERRORS and not is_regression:  # without what breaks their ties
        by_node = full.weighted_rows - largest(full.weighted_counts)
    losses = sequence.curve(by_node, by_node * (full.column < 0), sequence.typical_alphas)
    starts = np.append(-np.diff(losses) / np.diff(sizes), 0)
    for values in starts, losses:
        values[values < 1e-12 * losses[0]] = 0  # what rounding left
    steps, now = sizes.searchsorted(curve.rules), int(sizes.searchsorted(model.tree.leaf_count))
    # Of the trees that tie at one α the books list the smallest, though the slider has them all.
    is_first = np.append(True, starts[steps[1:]] < starts[steps[:-1]] * (1 - 1e-9))
    places = np.flatnonzero(is_first | (steps == now) | (steps == steps[-1]))
    alpha = float(starts[0] if model.alpha == np.inf else max(model.alpha, 0))
    rounded = float(f"{alpha:.2g}")
    if alpha != model.settings.alpha and starts[now] <= rounded <= np.append(np.inf, starts)[now]:
        alpha = rounded  # any α in the tree's range gives it

    def cost(label: str, step: int) -> str:
        terms = f"{amount(losses[step])} + {measurement(alpha)} × {sizes[step]:,}"
        return f"{label}: {terms} = {measurement(losses[step] + alpha * sizes[step])}"

    def line(place: int) -> Line:
        step = steps[places[place]]
        score = "–" if validated is None else _score_text(full, validated[places[place]])
        figures = measurement(starts[step]), amount(losses[step]), score
        return Line(f"{sizes[step]:,}", figures, leaves=int(sizes[step]))

    ends = (len(sizes) - 1, "All leaves"), (0, "One leaf")
    rivals = [(now, "This tree"), *(end for end in ends if end[0] != now)]
    words = f"α is the price of a leaf. At α = {measurement(alpha)}, no tree costs less than this."
    if model.alpha < 0:
        words = "α is the price of a leaf. Nothing is pruned, so it is 0."
    return PruningTable(
        f"Cost = {name} + α × leaves",
        tuple(cost(label, step) for step, label in rivals),
        f"{words} Click a line to see the cheapest tree at another price.",
        "Leaves",
        (
            (
                "Alpha",
                "This tree is the cheapest from this α up to the one on the line above.",
            ),
            ("Loss" if is_regression else name, about),
            (
                "Validated",
                f"{'RMSE' if is_regression else 'Accuracy'} on held-out rows, at this α. "
                "The best of these is a little lucky.",
            ),
        ),
        len(places),
        line,
        int(steps[places].searchsorted(now)),
    )


def _by_question(model: Model, cuts: Cuts) -> PruningTable:
    """Every question, in the order in which pruning tried it."""
    tree, is_early = cuts.unpruned, cuts.basis is Basis.EARLY
    nodes = np.flatnonzero(tree.column >= 0)
    if not is_early:
        nodes = nodes[np.argsort(-tree.depth[nodes], kind="stable")]
    on_show = (np.cumsum(cuts.kept) - 1)[tree.shape.nearest(cuts.kept)]
    is_leaf = cuts.kept & (cuts.is_cut | (tree.column < 0))

    def score(errors: float) -> str:
        if cuts.held is None:
            return measurement(errors)
        mean = np.asarray(max(errors, 0) / cuts.held[0])
        return _score_text(tree, float(score_of(mean, tree.schema.is_regression)))

    def line(place: int) -> Line:
        node = int(nodes[place])
        question, branch = tree.question(node), tree.condition(node)
        assert question is not None
        pair = cuts.as_subtree[node], cuts.as_leaf[node]
        verdicts = ("asked", "refused") if is_early else ("kept", "cut")
        return Line(
            f"{question.name}?" + (f" at {branch_label(branch)}" if branch else ""),
            tuple(map(score, pair if cuts.held is None else cuts.errors_around(node))),
            node=int(on_show[node]),
            verdict=verdicts[int(cuts.is_cut[node])],
            detail=" and ".join(map(describe, tree.conditions(node))),
        )

    loss = cuts.as_leaf[0] if is_leaf[0] else cuts.as_subtree[0]
    if is_early:
        loss = cuts.as_leaf[0] + (cuts.as_subtree - cuts.as_leaf)[cuts.kept & ~is_leaf].sum()
    sums = (
        f"Pruned: {score(loss)}, {counted(model.tree.leaf_count, 'leaf', 'leaves')}",
        f"Unpruned: {score(cuts.grown_loss)}, {counted(cuts.grown_leaves, 'leaf', 'leaves')}",
    )
    title, words, headings = _wording(model, cuts)
    return PruningTable(title, sums, words, "Question", headings, len(nodes), line)


def _wording(model: Model, cuts: Cuts) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    if cuts.held is None:
        return (
            "Estimated errors",
            f"A leaf's error rate is taken at its upper limit, at a confidence of "
            f"{percent(model.settings.confidence)}. From the bottom up, a question is kept if it "
            f"saves more than {measurement(cuts.margin)} of an error.",
            (
                ("Asked", "The estimated errors of the leaves below the question, added up."),
                ("As leaf", "The estimated errors of one leaf in its place."),
            ),
        )
    measure = "RMSE" if model.tree.schema.is_regression else "Accuracy"
    if model.tree.class_weights:
        measure = "Weighted accuracy"
    rows = model.pruning_check.rows if model.pruning_check else cuts.held[0]
    if cuts.basis is Basis.EARLY:
        rule, change = "From the top down, a question is asked if that does better", "asked"
    else:
        gain = "no worse" if model.settings.prune_on_ties else "better"
        rule, change = f"From the bottom up, a question is cut if that does {gain}", "cut"
    return (
        f"{measure} on {counted(rows, 'held-out row')}",
        f"{rule} on those rows. Since they chose the cuts, they flatter the pruned tree.",
        (
            ("Before", f"{measure} of the whole tree on the held-out rows, at this step."),
            (f"If {change}", f"The same, with this question {change}."),
        ),
    )


def _score_text(tree: Tree, score: float) -> str:
    return measurement(score) if tree.schema.is_regression else percent(score, 1)
