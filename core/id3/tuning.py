"""Chooses how hard to prune, from how trees grown on part of the rows fare on the rest."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.id3.clusters import design_effect
from core.id3.losses import Loss, row_losses, surprise, training_losses
from core.id3.pruning import PruningSequence
from core.id3.trial import Trial
from core.tree.focus import clear_minority
from core.tree.impurity import entropy
from core.tree.tree import Tree

# Errors alone are noisy, and blind to a rare class; the Brier score is neither.
_SHARE_OF_ERRORS = 0.4
# A tree e times the size must lower the loss by this share; but never by more than this share of
# all that there is to gain, so that a weak signal still gets its tree.
_PRICE_OF_SIZE = 0.035
_PRICE_OF_SIZE_IN_REGRESSION = 0.09
_MOST_OF_THE_GAIN = 0.2
_ROUNDING = 1e-10  # losses that differ by less than this share of the root's are equal
_DOUBT = 0.8  # standard errors by which a size can trail the best and still weigh 1/e as much
_LEAST_EVIDENCE = 1.5  # standard errors by which a tree must beat the bare root
_SPARE_BITS = 3  # that the first question must save beyond what it takes to name it
_FEW_ROWS = 100  # of a minority: held-out rows cannot confirm a signal, so no bits are to spare
_ENTROPY_ADVANTAGE = 2  # how many times as much pruning on entropy must save to take over

# Where less than this share of the Brier score can be saved, two classes are a matter of risk.
_MOST_SKILL_TO_RANK = 0.5
_RANKING_SHRINKAGE = 20.0
_BITS_PER_RULE = 1.8  # at 1,000 rows
_GROWTH_OF_BITS = 0.3  # the power of the rows by which that grows
_BENEFIT_OF_DOUBT = 10  # bits of held-out log loss that ranking may lose, and still be chosen
_LEAST_SHARE_PER_RULE = 0.003  # of all the bits saved: keeps a large table's tree readable


@dataclass(frozen=True)
class _Choice:
    sequence: PruningSequence
    alpha: float
    saved: float  # of the root's Brier score or squared error, on the held-out rows


def alpha_of_least_error(sequence: PruningSequence, trials: list[Trial]) -> float:
    """The alpha at which the trials' trees err least; on a tie, that of the smallest tree."""
    alphas = sequence.typical_alphas
    errors = np.zeros(len(alphas))
    for trial in trials:
        errors += PruningSequence(trial.tree, sequence.loss).curve(*trial.errors, alphas)
    return float(alphas[(errors <= errors.min() + _ROUNDING * errors[0]).argmax()])


def choose_pruning(
    tree: Tree,
    trials: list[Trial],
    loss: Loss,
    may_rank: bool,
    root_values: int,
    observation_weight: float = 1.0,
) -> tuple[PruningSequence, float]:
    """The pruning sequence and the alpha to use; infinity if nothing beats the bare root.

    Pruning on errors keeps only questions that change a prediction. Where a class is too rare to
    win a leaf, that loses what is known about it. So with `may_rank`, two classes may be pruned
    for ranking instead, and more classes on entropy. `root_values` is the number of different
    values in the column of the first question.
    """
    if observation_weight != 1:  # all that follows takes a weight of 1 for one row of evidence
        scaled = [trial.divided_by(observation_weight) for trial in trials]
        chosen, alpha = choose_pruning(
            tree.divided_by(observation_weight), scaled, loss, may_rank, root_values
        )
        tree = replace(tree, shrinkage=chosen.tree.shrinkage * observation_weight)
        return PruningSequence(tree, chosen.loss), alpha * (observation_weight if alpha > 0 else 1)
    truth = np.concatenate([trial.truth for trial in trials])
    if not tree.schema.is_regression:
        truth = truth == tree.counts[0].argmax()
    redundancy = _design_effect(truth, trials)
    is_proven = may_rank and _root_is_beyond_chance(tree, root_values, redundancy)
    choose = partial(_choose, trials, is_proven, redundancy)
    choice = choose(PruningSequence(tree, loss), _SHARE_OF_ERRORS)
    skill = choice.saved / (sum(trial.losses[0][0] for trial in trials) or math.inf)
    if may_rank and len(tree.schema.classes) == 2:
        if skill < _MOST_SKILL_TO_RANK:
            return _ranked_if_better(choice, trials, is_proven, redundancy)
    elif may_rank and skill < 1 / (_ENTROPY_ADVANTAGE + 1):
        other = choose(PruningSequence(tree, Loss.ENTROPY), 0)
        if other.saved > _ENTROPY_ADVANTAGE * choice.saved:
            choice = other
        elif is_proven and choice.alpha == math.inf:
            return other.sequence, float(other.sequence.typical_alphas[1])
    return choice.sequence, choice.alpha


def _ranked_if_better(
    choice: _Choice, trials: list[Trial], is_proven: bool, redundancy: float
) -> tuple[PruningSequence, float]:
    """The tree pruned for ranking, unless the held-out rows favour `choice`, or show no signal.

    Its alpha follows from the rows: with a rare class, the held-out curve is mostly noise.
    """

    def for_ranking(tree: Tree) -> PruningSequence:
        return PruningSequence(replace(tree, shrinkage=_RANKING_SHRINKAGE), Loss.RANKING)

    sequence = for_ranking(choice.sequence.tree)
    alpha = _BITS_PER_RULE * redundancy * (sequence.tree.rows[0] / 1000) ** _GROWTH_OF_BITS
    alpha = max(alpha, _LEAST_SHARE_PER_RULE * training_losses(sequence.at(alpha), Loss.RANKING)[0])
    if is_proven:
        alpha = min(alpha, sequence.typical_alphas[1])
    parts = [for_ranking(trial.tree) for trial in trials]
    if choice.alpha == math.inf:
        is_better = is_proven or _evidence(parts, trials, alpha) > _LEAST_EVIDENCE
    else:
        rivals = [PruningSequence(part.tree, choice.sequence.loss) for part in parts]
        lost = _log_loss(parts, trials, alpha) - _log_loss(rivals, trials, choice.alpha)
        is_better = lost < _BENEFIT_OF_DOUBT
    if is_better and alpha < sequence.collapse[0]:
        return sequence, float(alpha)
    return choice.sequence, choice.alpha


def _log_loss(pruned: list[PruningSequence], trials: list[Trial], alpha: float) -> float:
    return sum(
        float(surprise(part.tree)[part.stops(trial.ends, alpha), trial.truth] @ trial.weights)
        for part, trial in zip(pruned, trials, strict=True)
    )


def _design_effect(values: np.ndarray, trials: list[Trial]) -> float:
    """How many of the trials' held-out rows tell as much about these values as one row alone."""
    clusterings = zip(*(trial.clusterings for trial in trials), strict=True)
    return design_effect(values, list(map(np.concatenate, clusterings)), _weights(trials))


def _weights(trials: list[Trial]) -> np.ndarray:
    return np.concatenate([trial.weights for trial in trials])


def _root_is_beyond_chance(tree: Tree, values: int, redundancy: float) -> bool:
    """Whether the first question saves more bits than it takes to name it among all others.

    With few rows of a class, this sees a signal that held-out rows are too few to confirm.
    """
    is_unordered = (
        math.isnan(tree.threshold[0]) and not tree.schema.inputs[tree.column[0]].is_ordered
    )
    naming = math.log2(len(tree.schema.inputs))
    naming += values - 2 if is_unordered else math.log2(max(values - 1, 1))
    is_scarce = clear_minority(tree.counts[0]) is not None and tree.counts[0].min() < _FEW_ROWS
    spare = 0 if is_scarce and redundancy == 1 else _SPARE_BITS + len(tree.schema.classes)
    top = slice(tree.children(0).stop)
    bits = tree.rows[top] * entropy(tree.counts[top])  # class weights are no evidence
    return (bits[0] - bits[1:].sum()) / redundancy > naming + spare


def _choose(
    trials: list[Trial],
    is_proven: bool,
    redundancy: float,
    sequence: PruningSequence,
    share_of_errors: float,
) -> _Choice:
    alphas, is_regression = sequence.typical_alphas, sequence.tree.schema.is_regression
    pruned = [PruningSequence(trial.tree, sequence.loss) for trial in trials]
    brier, errors = np.zeros((2, len(alphas)))
    for part, trial in zip(pruned, trials, strict=True):
        brier += part.curve(*trial.losses, alphas)
        if not is_regression:
            errors += part.curve(*trial.errors, alphas)
    best = int((brier <= brier.min() + _ROUNDING * brier[0]).argmax())
    if best == 0 or not (is_proven or _evidence(pruned, trials, alphas[best]) > _LEAST_EVIDENCE):
        return _Choice(sequence, math.inf, 0.0)

    losses = brier
    if is_regression:
        price = _PRICE_OF_SIZE_IN_REGRESSION * brier[best]
        noise = brier[best] / math.sqrt(_weights(trials).sum())
    else:
        losses = (1 - share_of_errors) * brier / 2 + share_of_errors * errors
        one_row = sequence.tree.weighted_rows[0] / sequence.tree.rows[0]
        least = losses.min() + one_row
        price, noise = _PRICE_OF_SIZE * math.sqrt(losses[0] * least), math.sqrt(least * one_row)
    most = _MOST_OF_THE_GAIN * (brier[0] - brier[best]) / (1 if is_regression else 2)

    # The lowest point of a noisy curve is partly luck. Averaging the sizes near it does better.
    sizes = np.log(sequence.sizes)
    costs = (losses + min(price, most) * sizes)[1:]
    doubt = max(min(_DOUBT * noise, 2 * most), 1e-9 * most)
    weights = np.exp((costs.min() - costs) / doubt) * np.gradient(sizes)[1:]
    step = 1 + int(np.abs(sizes[1:] - np.average(sizes[1:], weights=weights)).argmin())
    while step > 1 + costs.argmin() and _adds_only_luck(sequence, step, redundancy):
        step -= 1
    return _Choice(sequence, float(alphas[step]), max(brier[0] - brier[step], 1e-9 * most))


def _adds_only_luck(sequence: PruningSequence, step: int, redundancy: float) -> bool:
    """Whether the best of so many splits of noise would gain as much as those new at this step."""
    tree = sequence.tree
    added = (sequence.collapse == sequence.alphas[step - 1]) & (tree.column >= 0)
    bits = tree.gain[added] * tree.rows[added] / redundancy
    if tree.schema.is_regression:
        bits /= tree.impurity[added] * 2 * math.log(2)
    return bool((bits < np.log2(tree.rows[added] * len(tree.schema.inputs))).all())


def _evidence(pruned: list[PruningSequence], trials: list[Trial], alpha: float) -> float:
    """By how many standard errors the trees pruned at alpha beat their roots, row for row."""
    gains = np.concatenate(
        [
            row_losses(part.tree, np.zeros_like(trial.ends), trial.truth)
            - row_losses(part.tree, part.stops(trial.ends, alpha), trial.truth)
            for part, trial in zip(pruned, trials, strict=True)
        ]
    )
    weights = _weights(trials)
    total = float(gains @ weights)
    squares = (gains - total / weights.sum()) ** 2 @ weights
    spread = math.sqrt(squares * _design_effect(gains, trials))
    return total / spread if spread > 0 else math.inf
