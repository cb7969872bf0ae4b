"""Why a node is as it is, in plain sentences."""

import math

import numpy as np

from core.explanation.arithmetic import MOST_TERMS, Arithmetic
from core.explanation.formulas import digits_needed, read, score
from core.id3.candidates import Candidate
from core.model.model import ROWS_ARE_GONE, Model
from core.model.settings import Branching, Criterion, Method, Pruning
from core.support.wording import counted, listed, percent
from core.table.column import Kind
from core.tree.impurity import TIE
from core.tree.tree import Stop, Tree
from core.tree.values import BLANK

_NUMBER_WORDS = dict(enumerate(["Two", "Three", "Four", "Five", "Six", "Seven", "Eight"], 2))
_BEST = {
    Criterion.GAIN: "the highest gain",
    Criterion.GAIN_RATIO: "the highest gain ratio",
    Criterion.GINI: "the lowest Gini index",
}


def verdict(model: Model, node: int, ranked: list[Candidate], arithmetic: Arithmetic) -> str:
    """Why the chosen candidate was taken, or at a leaf why the first one leads."""
    if not ranked:
        return ""
    tree, leader, best = model.tree, ranked[0], _BEST[arithmetic.criterion]
    chosen = next((candidate for candidate in ranked if candidate.chosen), None)
    if chosen and tree.by_hand[node]:
        rival = _plainly_better(chosen, ranked, arithmetic)
        remark = f" {_name(rival)} has {best}." if rival else ""
        return f"This split on {_name(chosen)} was chosen by hand.{remark}"
    if chosen and chosen is not leader:
        words = f"On these rows {_name(leader)} ranks first, but the node asks {_name(chosen)}."
        if model.settings.method is Method.C45 or model.settings.pruning is Pruning.PESSIMISTIC:
            words += " Pruning raised a subtree to here or above, which brought it more rows."
        return words
    if model.recipe.follows_c45 and not leader.eligible:
        return "No column gains anything, after any charge for the thresholds tried."

    sentences, rival = [], overtaken(ranked, arithmetic)
    if model.recipe.follows_c45 and len(ranked) > 1:
        sentences += _average_rule(ranked)
        best = f"{best} of those that compete"
    if rival:
        tried = "values" if rival.column.kind is Kind.CATEGORY else "cuts"
        sentences.append(
            f"The charge decided. {_name(rival)} has {best}, but pays "
            f"{arithmetic.gain_text(rival.charge)} for the {tried} tried; {_name(leader)} pays "
            f"{arithmetic.gain_text(leader.charge) if leader.charge else 'nothing'} and leads."
        )
    if (ties := sum(candidate.tied for candidate in ranked)) > 1:
        count, taken = _NUMBER_WORDS.get(ties, f"{ties:,}"), "was" if chosen else "would be"
        is_chosen = leader.column.name in model.settings.tie_order
        winner = f"{_name(leader)}, your choice," if is_chosen else "the leftmost"
        sentences.append(f"{count} columns tie; {winner} {taken} taken.")
    elif len(ranked) == 1:
        sentences.append(f"Only {_name(leader)} can split these rows.")
    elif not rival:
        charged = any(candidate.charge for candidate in ranked)
        sentences.append(f"{_name(leader)} has {best}.")
        if charged and not model.recipe.follows_c45:
            sentences.append("Columns are ranked after taking off what each could gain by luck.")
    if chosen and chosen.column.is_ordered and model.recipe.branching is not Branching.PER_VALUE:
        sentences.append("Its values are in order, so it is cut only between neighbours.")
    if chosen and model.recipe.follows_c45 and chosen.threshold is not None:
        sentences.append("Its cut is that of the highest gain, moved down to a value in the table.")
    if chosen and chosen.gain <= _tie(arithmetic):
        sentences.append("It gains nothing alone, but a second question may.")
    return " ".join(sentences)


def _average_rule(ranked: list[Candidate]) -> list[str]:
    """C4.5's condition on the gain, with the average worked out."""
    leader, average = ranked[0], ranked[0].average_gain
    is_charged = any(candidate.charge for candidate in ranked)
    # A number that cannot pay its charge is not counted.
    gains = [c.gain - c.charge for c in ranked if c.threshold is None or c.gain > c.charge + TIE]
    worked = score(average)
    if not gains or not math.isclose(np.mean(gains), average, abs_tol=1e-9):
        worked += " (without columns that have a value for every few rows)"
    elif 1 < len(gains) <= MOST_TERMS:

        def terms(more: int) -> list[str]:
            return [score(gain, average, more) for gain in gains]

        more = digits_needed(lambda more: sum(map(read, terms(more))) / len(gains), average, score)
        worked = f"({' + '.join(terms(more))}) ÷ {len(gains)} = {worked}"
    gain = "gain, less any charge," if is_charged else "gain"
    sentences = [f"A column competes only if its {gain} reaches the average, {worked}."]
    if len(gains) < len(ranked):
        sentences.append("A number that cannot pay its charge is left out of that.")
    if leader.gain - leader.charge < average - TIE:
        sentences.append("C4.5 lets it fall short by 0.001.")
    if (lopsided := max(ranked, key=lambda c: c.score)).score > leader.score + TIE:
        sentences.insert(0, f"{_name(lopsided)} has the highest ratio, but gains too little.")
    return sentences


def gain_alone(model: Model, node: int) -> str:
    """What the counts say of a node's question, where there are no rows to score others on."""
    if (question := model.tree.question(node)) is None:
        return ""
    gain = Arithmetic(model, node).gain_text(float(model.tree.gain[node]))
    return f"It asks “{question.name}”, which gains {gain}. {ROWS_ARE_GONE}"


def overtaken(ranked: list[Candidate], arithmetic: Arithmetic) -> Candidate | None:
    """The candidate that would lead, were it not for the charge."""
    eligible = [candidate for candidate in ranked if candidate.eligible]
    return _plainly_better(eligible[0], eligible, arithmetic) if eligible else None


def _plainly_better(
    than: Candidate, ranked: list[Candidate], arithmetic: Arithmetic
) -> Candidate | None:
    """The best candidate before any charge, unless `than` is as good."""

    def merit(candidate: Candidate) -> float:
        if arithmetic.criterion is Criterion.GINI:
            return -candidate.gini
        by_ratio = arithmetic.criterion is Criterion.GAIN_RATIO
        return candidate.gain_ratio if by_ratio else candidate.gain

    best = max(ranked, key=merit)
    return best if merit(best) > merit(than) + _tie(arithmetic) else None


def _tie(arithmetic: Arithmetic) -> float:
    return TIE * (arithmetic.impurity if arithmetic.is_regression else 1)


def _name(candidate: Candidate) -> str:
    return f"“{candidate.column.name}”"


def stop(model: Model, node: int) -> str:
    """Why the node is a leaf; empty if it is not one."""
    tree, recipe = model.tree, model.recipe
    regression, outcome = tree.schema.is_regression, tree.outcome(node)
    summary = "mean" if regression else "weighted majority" if tree.class_weights else "majority"
    takes = _by_probability(tree, node)
    if takes and tree.stop[node] == Stop.PURE:
        only = tree.schema.classes[tree.counts[node].argmax()]
        return f"All of its rows are {only}, so there is nothing left to ask. {takes}"
    if takes and tree.stop[node] == Stop.NO_ROWS:
        return f"No training row comes here, so it follows its parent. {takes}"
    takes = takes or f"It takes their {summary}, {outcome}.{_class_tie(tree, node)}"
    match Stop(tree.stop[node]):
        case Stop.NONE:
            return ""
        case Stop.PURE if tree.rows[node] == 1:
            return f"Its one row is {outcome}, so there is nothing left to ask."
        case Stop.PURE:
            return f"All of its rows are {outcome}, so there is nothing left to ask."
        case Stop.NO_ROWS:
            return f"No training row comes here. It takes its parent's {summary}, {outcome}."
        case Stop.PENDING:
            cause = "Its rows are still waiting for their turn to be split."
        case Stop.NO_COLUMN_VARIES:
            cause = "No column varies among its rows, so no question can tell them apart."
        case Stop.MAX_DEPTH:
            cause = f"Its rows have reached the maximum depth of {recipe.max_depth}."
        case Stop.MIN_ROWS:
            least = counted(recipe.min_leaf_rows, "row")
            where = "two branches" if recipe.follows_c45 else "each branch"
            cause = f"No split of its rows leaves at least {least} in {where}."
        case Stop.MIN_GAIN if recipe.follows_c45:
            cause = "No split of its rows gains anything."
        case Stop.MIN_GAIN:
            cause = f"The best split of its rows gains less than the minimum, {recipe.min_gain:g}."
        case Stop.PRUNED:
            cause = "Pruned: the splits of its rows did not help enough to be kept."
        case Stop.BY_HAND if tree.by_hand[node]:
            cause = "Its rows were made a leaf by hand."
        case Stop.BY_HAND:
            cause = "Its rows come from a split made by hand, and have not been grown further."
        case Stop.NEGLIGIBLE:
            error = "Its rows differ too little" if regression else "Too few of its rows are wrong"
            cause = f"{error} to pay for a split."
    return f"{cause} {takes}"


def _by_probability(tree: Tree, node: int) -> str:
    """Why the node predicts what it does, where that is not simply its majority; or else empty."""
    if tree.focus is not None and tree.cut_off is not None:
        probability = percent(tree.probabilities[node, tree.focus.index], 1)
        side = "reaches" if tree.prediction[node] == tree.focus.index else "is under"
        return (
            f"Its probability of “{tree.focus.label}”, {probability}, {side} the cut-off of "
            f"{percent(tree.cut_off, 1)}, so it predicts {tree.outcome(node)}."
        )
    counts = tree.weighted_counts[tree.nearest_with_rows[node]]
    if tree.shrinkage and len(counts) and counts.argmax() != tree.prediction[node]:
        return (
            f"So few rows are pooled with those above, which makes {tree.outcome(node)} likeliest."
        )
    return ""


def _class_tie(tree: Tree, node: int) -> str:
    if tree.schema.is_regression:
        return ""
    shares = tree.probabilities[node] * np.array(tree.class_weights or 1)
    if np.count_nonzero(shares >= shares.max() - TIE) == 1:
        return ""
    return " The classes tie, and that one comes first in the table."


def fallback(candidate: Candidate, outcome: str) -> str:
    """What the candidate's split does with a blank, and with a value that has no branch."""
    stops = f"stops here and gets {outcome}."
    groups = candidate.split.groups
    if groups is None:
        if candidate.threshold == math.inf:
            return "A blank has its own branch."
        if any(branch.condition.blank for branch in candidate.branches):
            return "A blank joins the side that scores better."
        return f"A blank {stops}"
    with_blank = next((group for group in groups if BLANK in group), ())
    has_every_label = sum(map(len, groups)) - bool(with_blank) == len(candidate.column.labels)
    other = "new value" if has_every_label else "value with no branch"
    if not with_blank:
        return f"A blank or a {other} {stops}"
    blank = "has its own branch" if len(with_blank) == 1 else "shares a branch with other values"
    return f"A blank {blank}. A {other} {stops}"


def weights(tree: Tree, node: int) -> str:
    """How the weights of rows and of classes enter the sums; empty without them."""
    factors = []
    if tree.schema.weight is not None:
        factors.append(f"its “{tree.schema.weight}”")
    if tree.class_weights is not None:
        present = np.flatnonzero(tree.counts[node]).tolist()
        words = [f"{tree.schema.classes[i]} × {tree.class_weights[i]:.3g}" for i in present]
        factors.append(f"its class's weight: {listed(words, most=6)}")
    if not factors or tree.rows[node] == 0:
        return ""
    return f"In these sums a row counts at {' times '.join(factors)}."
