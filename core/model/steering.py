"""Changing a tree by hand, and growing it one split at a time. Each step gives a new model."""

import math
from dataclasses import replace

import numpy as np

from core import id3
from core.id3.losses import Loss
from core.id3.pruning import UNPRUNED, PruningSequence
from core.id3.splits import Split, stump
from core.model.datasets import dataset_of
from core.model.fitting import pruning_partition
from core.model.methods import plan_for
from core.model.model import Model, Source
from core.model.scheme import Scheme, folds_of_test_file
from core.model.settings import Settings, Validation
from core.model.splitting import Splitter
from core.model.validation import Fit, Fold
from core.model.weights import reweighed
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.table.table import Table
from core.tree.tree import Stop, Tree


def split_node(model: Model, node: int, split: Split) -> Model:
    """Ask this question at a node, in place of whatever was below it."""
    subtree = _with_reasons(stump(model.sample, node, split), _reason_below(model, node))
    subtree.by_hand[0] = True
    return _edited(model, model.tree.grafted(node, subtree))


def make_leaf(model: Model, node: int) -> Model:
    tree = model.tree
    if tree.is_leaf(node) and tree.stop[node] != Stop.PENDING:
        return model
    tree = tree.pruned(np.arange(tree.node_count) == node)
    shape = replace(tree.shape, stop=tree.stop.copy(), by_hand=tree.by_hand.copy())
    shape.stop[node], shape.by_hand[node] = Stop.BY_HAND, True
    return _edited(model, replace(tree, shape=shape))


def grow_from(model: Model, node: int, progress: Progress = silent) -> Model:
    """Regrow below a node as the method would, and keep what was decided by hand there."""
    tree = model.tree
    by_hand = tree.by_hand.astype(np.int32)
    by_hand[node] *= not tree.is_leaf(node)  # the user asks for this very leaf to grow
    is_fixed = tree.shape.summed_up(by_hand) > 0  # decided by hand, or leading to such a node
    is_top = ~is_fixed & (is_fixed[tree.parent] | (np.arange(tree.node_count) == node))
    is_top &= tree.shape.contains(node, np.arange(tree.node_count)) & (tree.rows > 0)
    tops = np.flatnonzero(is_top).tolist()
    for top in reversed(tops):  # a graft moves later ids
        subtree = _regrown(
            model, top, must_split=top == node and tree.is_leaf(node), progress=progress
        )
        tree = tree.grafted(top, subtree)
    return _edited(model, tree) if tops else model


def _regrown(model: Model, node: int, must_split: bool, progress: Progress) -> Tree:
    """A tree of the node's rows, pruned as hard as the trained tree was."""
    recipe = model.recipe
    if recipe.max_depth is not None:
        left = recipe.max_depth - int(model.tree.depth[node])
        recipe = replace(recipe, max_depth=max(left, int(must_split), 0))
    grown = id3.fit(model.sample.data, recipe, model.rows_at(node), progress=progress)
    grown = replace(grown, shrinkage=model.tree.shrinkage)
    sequence = PruningSequence(grown, model.fit.sequence.loss)
    alpha = _trained_alpha(model)
    if sequence.loss is Loss.RANKING:  # that loss takes the subtree's rows for the whole
        alpha *= math.sqrt(model.tree.rows[0] / grown.rows[0])
    subtree = sequence.at(alpha)
    if subtree.node_count == 1 and must_split and len(sequence.alphas) > 1:
        return sequence.at(sequence.alphas[1])
    return subtree


def scored_on(model: Model, test_table: Table) -> Model:
    """A tree made by hand, with its score on a test file that was chosen afterwards."""
    assert model.source is not None
    folds = folds_of_test_file(model.fit, model.source.table, test_table, model.settings.where)
    settings = replace(model.settings, validation=Validation.TEST_FILE)
    return replace(model, settings=settings, folds=folds).ready()


def start_steps(table: Table, settings: Settings, test_table: Table | None = None) -> Model:
    """The bare root, from which `next_step` grows the method's tree as it is before pruning."""
    data = dataset_of(table, settings.task, settings.where)
    plan, splitter = plan_for(data, settings), Splitter(table, data, settings.seed)
    scheme = Scheme(splitter, data, settings, test_table)
    partition = pruning_partition(splitter, settings, plan.pruning, scheme.learnt)
    rows, weights = splitter.part(scheme.learnt if partition is None else partition.learnt)
    learnt, recipe = reweighed(data, rows, weights), replace(plan.recipe, max_depth=0)
    root = id3.fit(learnt, recipe, rows, inputs=np.arange(0))
    root = _with_reasons(root, Stop.MAX_DEPTH if plan.recipe.max_depth == 0 else Stop.PENDING)
    fit = Fit(PruningSequence(root, plan.loss), UNPRUNED, rows, weights)
    folds = None if scheme.repeats else scheme.folds(fit, [])
    source, method = Source(table, data), f"{plan.growth}, not pruned"
    return Model(source, settings, plan.recipe, fit, method, plan.notices, folds).ready()


def next_waiting(model: Model) -> int | None:
    """The node that the next step splits: depth first, as ID3 goes. None if none waits."""
    waiting = np.flatnonzero(model.tree.stop == Stop.PENDING)
    if len(waiting) == 0:
        return None
    return int(waiting[model.tree.shape.preorder_rank[waiting].argmin()])


def next_step(model: Model) -> tuple[Model, int] | None:
    """Split the next waiting node, and say which it was; None once the tree is finished."""
    if (node := next_waiting(model)) is None:
        return None
    subtree = id3.fit(model.sample.data, replace(model.recipe, max_depth=1), model.rows_at(node))
    tree = model.tree.grafted(node, _with_reasons(subtree, _reason_below(model, node)))
    return _with_tree(model, tree).ready(), node


def _reason_below(model: Model, node: int) -> Stop:
    """Why a node's new children are leaves, if they could be split."""
    if not model.stepping:
        return Stop.BY_HAND
    most = model.recipe.max_depth
    return Stop.PENDING if most is None or model.tree.depth[node] + 1 < most else Stop.MAX_DEPTH


def _with_reasons(tree: Tree, reason: Stop) -> Tree:
    """Say why each leaf of a new one-level tree is one."""
    undecided = np.isin(tree.stop, [Stop.PENDING, Stop.MAX_DEPTH])
    tree.stop[undecided] = reason
    tree.stop[undecided & (tree.impurity == 0)] = Stop.PURE
    tree.stop[undecided & (tree.rows == 0)] = Stop.NO_ROWS
    return tree


def _edited(model: Model, tree: Tree) -> Model:
    return replace(
        _with_tree(model, tree),
        chosen_alpha=None,
        alpha_before_edits=_trained_alpha(model),
        saved_estimate=None,
    ).ready()


def _trained_alpha(model: Model) -> float:
    return model.alpha if model.alpha_before_edits is None else model.alpha_before_edits


def _with_tree(model: Model, tree: Tree) -> Model:
    """No recipe gives this tree, so only rows that it never learnt from can still score it."""
    sequence = PruningSequence(tree.focused(None), model.fit.sequence.loss)
    fit = replace(model.fit, sequence=sequence, alpha=UNPRUNED)
    folds, source = model.folds, model.source
    if folds is None or source is None or not folds.scores_own(model.fit):
        folds = None
    elif folds.test_table is None:
        (held,) = folds.folds
        folds = replace(folds, folds=(Fold.of_rows(fit, source.data, held.rows, held.weights),))
    else:
        try:
            folds = folds_of_test_file(fit, source.table, folds.test_table, model.settings.where)
        except GainwoodError:  # the file lacks a column that is now asked about
            folds = None
    return replace(model, fit=fit, folds=folds)
