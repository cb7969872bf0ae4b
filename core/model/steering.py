"""Changing a tree by hand, and growing it one split at a time. Each step gives a new model."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.id3.encoding import Encoding
from core.id3.fitting import Fit
from core.id3.growth import grow
from core.id3.losses import Loss
from core.id3.pruning import UNPRUNED, PruningSequence
from core.id3.splits import Split, stump
from core.model.dataset import Dataset
from core.model.methods import plan_for
from core.model.model import Model
from core.model.settings import Method, Settings
from core.support.progress import Progress, silent
from core.tree.shape import Stop
from core.tree.tree import Tree

if TYPE_CHECKING:
    from core.table.table import Table


def split_node(model: Model, node: int, split: Split) -> Model:
    """Ask this question at a node, in place of whatever was below it."""
    scion = _with_reasons(stump(model.tree, node, split, model.recipe), model.stepping)
    scion.by_hand[0] = True
    return _edited(model, _grafted(model.tree, node, scion))


def make_leaf(model: Model, node: int) -> Model:
    tree = model.tree
    if tree.is_leaf(node) and tree.stop[node] != Stop.PENDING:
        return model
    return _edited(model, _closed_by_hand(_cut(tree, node), node))


def grow_from(model: Model, node: int, progress: Progress = silent) -> Model:
    """Regrow a node's subtree as the method would, pruned as hard as the trained tree was."""
    tree, recipe = model.tree, model.recipe
    if tree.rows[node] == 0:
        return model
    if recipe.max_depth is not None:
        recipe = replace(recipe, max_depth=max(recipe.max_depth - int(tree.depth[node]), 1))
    grown = grow(Encoding(tree.data, tree.rows_at(node), progress=progress), recipe, None, progress)
    sequence = PruningSequence(grown, model.fit.sequence.loss)
    scion = sequence.at(_trained_alpha(model))
    if scion.node_count == 1 and tree.is_leaf(node) and len(sequence.alphas) > 1:
        scion = sequence.at(sequence.alphas[1])  # the user asked for more than a leaf
    return _edited(model, _grafted(tree, node, scion))


def start_steps(table: Table, settings: Settings) -> Model:
    """The bare root, from which `next_step` grows the textbook tree."""
    data = Dataset(table, settings.task)
    plan = plan_for(data, replace(settings, method=Method.ID3))
    root = grow(Encoding(data, data.rows, np.arange(0)), replace(plan.recipe, max_depth=0))
    fit = _unpruned(_with_reasons(root, stepping=True), Loss.ERRORS)
    return Model(settings, plan.recipe, fit, plan.description).ready()


def next_step(model: Model) -> tuple[Model, int] | None:
    """Split the next waiting node, depth first as ID3 does; None once the tree is finished."""
    tree = model.tree
    waiting = np.flatnonzero(tree.stop == Stop.PENDING)
    if len(waiting) == 0:
        return None
    node = int(waiting[tree.shape.preorder_rank[waiting].argmin()])
    scion = grow(Encoding(tree.data, tree.rows_at(node)), replace(model.recipe, max_depth=1))
    tree = _grafted(tree, node, _with_reasons(scion, stepping=True))
    return replace(model, fit=_unpruned(tree, model.fit.sequence.loss)).ready(), node


def _with_reasons(tree: Tree, stepping: bool) -> Tree:
    """Say why each leaf of a new one-level tree is one."""
    undecided = np.isin(tree.stop, [Stop.PENDING, Stop.MAX_DEPTH])
    tree.stop[undecided] = Stop.PENDING if stepping else Stop.BY_HAND
    tree.stop[undecided & (tree.impurity == 0)] = Stop.PURE
    tree.stop[undecided & (tree.rows == 0)] = Stop.NO_ROWS
    return tree


def _cut(tree: Tree, node: int) -> Tree:
    """Ids up to the node's own stay as they are."""
    return tree.pruned(np.arange(tree.node_count) == node)


def _closed_by_hand(tree: Tree, leaf: int) -> Tree:
    shape = replace(tree.shape, stop=tree.stop.copy(), by_hand=tree.by_hand.copy())
    shape.stop[leaf], shape.by_hand[leaf] = Stop.BY_HAND, True
    return Tree(tree.data, shape, tree.sample, tree.ends, tree.class_weights)


def _grafted(tree: Tree, node: int, scion: Tree) -> Tree:
    stock = _cut(tree, node)
    shape, stock_ids, scion_ids = stock.shape.grafted(node, scion.shape)
    ends = stock_ids[stock.ends]
    ends[stock.ends == node] = scion_ids[scion.ends]
    return Tree(tree.data, shape, tree.sample, ends, tree.class_weights)


def _edited(model: Model, tree: Tree) -> Model:
    """Validation repeats a recipe, and no recipe gives this tree: its figures are dropped."""
    return Model(
        model.settings,
        model.recipe,
        _unpruned(tree, model.fit.sequence.loss),
        model.method,
        model.training_notices,
        alpha_before_edits=_trained_alpha(model),
        encoding=model.encoding,
    ).ready()


def _trained_alpha(model: Model) -> float:
    return model.alpha if model.alpha_before_edits is None else model.alpha_before_edits


def _unpruned(tree: Tree, loss: Loss) -> Fit:
    return Fit(PruningSequence(tree, loss), UNPRUNED)
