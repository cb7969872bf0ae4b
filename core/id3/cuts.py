"""Where pruning cuts a tree and by which numbers; and the two ways to prune on held-out rows."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from core.id3.losses import Loss, training_losses
from core.id3.pruning import PruningSequence
from core.id3.trial import Trial
from core.tree.impurity import TIE
from core.tree.tree import Tree


class Basis(Enum):
    """What is compared at each question."""

    COST_COMPLEXITY = auto()  # training loss + alpha × leaves
    HELD_OUT = auto()  # held-out errors, from the bottom up
    EARLY = auto()  # held-out errors with and without the one question, from the top down
    PESSIMISTIC = auto()  # errors estimated from the training rows


@dataclass(frozen=True, eq=False)
class Cuts:
    """Arrays are by node of `unpruned`, of which the pruned tree is the top part."""

    basis: Basis
    unpruned: Tree
    is_cut: np.ndarray  # whether the node was made a leaf, also if a later cut took it away
    as_leaf: np.ndarray  # its loss as a leaf, without alpha
    as_subtree: np.ndarray  # its loss with its question, after the cuts below it
    leaves: np.ndarray  # of that subtree
    grown_leaves: int  # of the whole tree, before any pruning
    grown_loss: float
    loss: Loss = Loss.ERRORS
    alpha: float = 0.0
    margin: float = 0.0  # by which a subtree must beat the leaf
    held: np.ndarray | None = None  # the held-out rows that reach it, weighted as the errors are
    held_rows: np.ndarray | None = None  # those of the table
    replaced: np.ndarray | None = None  # the input asked here before a subtree was raised, or -1

    @cached_property
    def tree(self) -> Tree:
        return self.unpruned.pruned(self.is_cut)

    @cached_property
    def kept(self) -> np.ndarray:
        """Which nodes the pruned tree has. They keep their order."""
        return self.unpruned.shape.kept_by(self.is_cut)

    def errors_around(self, node: int) -> tuple[float, float]:
        """The whole tree's held-out errors before a node's change is tried, and with that change.

        As in the books, nodes are tried level by level, from the left.
        """
        tree, saved = self.unpruned, self.as_subtree - self.as_leaf
        is_earlier = np.arange(tree.node_count) < node
        if self.basis is Basis.EARLY:
            is_made = self.kept & ~self.is_cut & (tree.column >= 0)
            before = self.as_leaf[0] + saved[is_made & is_earlier].sum()
            return float(before), float(before + saved[node])
        depth = tree.depth[node]
        is_later = (tree.depth < depth) | ((tree.depth == depth) & ~is_earlier)
        at_last = self.as_leaf[0] if self.is_cut[0] else self.as_subtree[0]
        before = at_last + saved[self.is_cut & is_later].sum()
        return float(before), float(before - saved[node])


def cuts_at(sequence: PruningSequence, alpha: float) -> Cuts:
    """Cost-complexity pruning: a question stays if it saves more than alpha per added leaf."""
    tree, as_leaf = sequence.tree, training_losses(sequence.tree, sequence.loss)
    if alpha == np.inf:  # the least alpha that leaves the bare root says more
        alpha = max(sequence.alphas.item(0), 0.0)
    ending = as_leaf * (tree.column < 0)
    cuts = _from_the_bottom(Basis.COST_COMPLEXITY, tree, as_leaf, ending, alpha, TIE * as_leaf[0])
    # The sequence has the last word, since rounding could tip a tie the other way.
    is_cut = np.where(sequence.kept(alpha), sequence.collapse <= alpha, cuts.is_cut)
    return replace(cuts, is_cut=is_cut & (tree.column >= 0), loss=sequence.loss, alpha=alpha)


def reduced_error_cuts(trial: Trial, on_ties: bool) -> Cuts:
    """From the bottom up, make a leaf of each node that then errs less on the held-out rows."""
    tree, (as_leaf, ending) = trial.tree, trial.errors
    slack = TIE * as_leaf[0] if on_ties else -TIE * (as_leaf[0] or 1)
    cuts = _from_the_bottom(Basis.HELD_OUT, tree, as_leaf, ending, 0.0, slack)
    return replace(cuts, held=tree.shape.count_rows(trial.ends, trial.stakes))


def early_cuts(trial: Trial) -> Cuts:
    """Pre-pruning: a question is asked only if it alone lowers the errors on the held-out rows.

    A node's question does not depend on what grows elsewhere, so cutting the grown tree gives
    what stopping would. See Zhou Zhihua, Machine Learning (2016), section 4.3.
    """
    tree, (as_leaf, ending) = trial.tree, trial.errors
    as_subtree = ending + tree.shape.sum_children(as_leaf)
    is_cut = (tree.column >= 0) & (as_subtree >= as_leaf - TIE * as_leaf[0])
    is_offered = ~tree.shape.kept_by(is_cut)  # the branches of a refused question, and all below
    shown = tree.shape.kept_by(is_offered)
    return Cuts(
        Basis.EARLY,
        tree.pruned(is_offered),
        (is_cut & ~is_offered)[shown],
        as_leaf[shown],
        as_subtree[shown],
        tree.child_count[shown],
        tree.leaf_count,
        float(ending.sum()),
        held=tree.shape.count_rows(trial.ends, trial.stakes)[shown],
    )


def _from_the_bottom(
    basis: Basis, tree: Tree, as_leaf: np.ndarray, ending: np.ndarray, alpha: float, slack: float
) -> Cuts:
    """Cut where a leaf loses no more than the subtree + alpha per added leaf + slack."""
    asks = tree.column >= 0
    as_subtree, leaves, is_cut = ending.astype(np.float64), (~asks).astype(np.int64), asks.copy()
    for level in reversed(tree.levels):
        is_cut[level] &= as_leaf[level] <= as_subtree[level] + alpha * (leaves[level] - 1) + slack
        if level.start > 0:
            parents, cut = tree.parent[level], is_cut[level]
            np.add.at(as_subtree, parents, np.where(cut, as_leaf[level], as_subtree[level]))
            np.add.at(leaves, parents, np.where(cut, 1, leaves[level]))
    return Cuts(
        basis, tree, is_cut, as_leaf, as_subtree, leaves, tree.leaf_count, float(ending.sum())
    )
