"""A saved project holds only what its owner can see on opening it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from core.id3.pruning import UNPRUNED, PruningSequence
from core.model.datasets import loose_name
from core.model.model import Model
from core.model.settings import Settings, Validation
from core.model.validation import Fit
from core.project.project import Project
from core.table.column import Column
from core.table.features import feature_of
from core.table.table import Table
from core.tree.schema import Feature, Schema
from core.tree.tree import Tree
from core.tree.values import BLANK, Kind, format_value


def visible_part(project: Project) -> Project:
    """Without an earlier table, a test file that is out of use, or labels that are gone."""
    table, model = project.table, project.model
    test_table = project.test_table
    if project.settings.validation is not Validation.TEST_FILE:
        test_table = None
    if model and model.table is not table:
        model = bare_model(model, table)
    elif model and model.folds and model.folds.test_table not in (None, test_table):
        model = replace(model, folds=None)
    if test_table is not None:
        names = {loose_name(column.name) for column in table.columns}
        test_table = Table(tuple(c for c in test_table.columns if loose_name(c.name) in names))

    is_seen = _label_test(table, model.tree.schema.classes if model else ())
    if model:
        model = replace(model, settings=_with_labels(model.settings, is_seen))
    colours = {label: colour for label, colour in project.colours.items() if is_seen(label)}
    return Project(table, _with_labels(project.settings, is_seen), model, test_table, colours)


def bare_model(model: Model, table: Table) -> Model:
    """The tree on show with its counts and scores, but nothing that only its rows would show."""
    sequence = PruningSequence(_bare_tree(model.tree, table), model.fit.sequence.loss)
    return Model(
        None,
        model.settings,
        model.recipe,
        Fit(sequence, UNPRUNED, np.empty(0, np.int64)),
        model.description,
        alpha_before_edits=model.alpha_before_edits,
        saved_estimate=model.estimate,
        default_focus=model.default_focus,
    )


def _bare_tree(tree: Tree, table: Table) -> Tree:
    """The tree with only the inputs that it asks about."""
    shape, columns = tree.shape, {column.name: column for column in table.columns}
    asker, codes, inputs = tree.column[tree.parent[shape.member_node]], shape.member_code.copy(), []
    for index, feature in zip(tree.used_inputs, tree.asked, strict=True):
        members = np.flatnonzero(asker == index) if feature.labels else asker[:0]
        feature, new_codes = _visible(feature, codes[members], columns.get(feature.name))
        codes[members] = new_codes[codes[members]]
        inputs.append(feature)
    target = tree.schema.target
    target, _ = _visible(target, np.arange(len(target.labels)), columns.get(target.name))
    asked = np.where(tree.column < 0, -1, np.searchsorted(tree.used_inputs, tree.column))
    return replace(
        tree,
        schema=Schema(tuple(inputs), target, tree.schema.classes),
        shape=replace(shape, column=asked.astype(np.int32), member_code=codes),
    )


def _visible(
    feature: Feature, shown: np.ndarray, column: Column | None
) -> tuple[Feature, np.ndarray]:
    """The feature with the labels that the tree shows and the text that the column still holds.

    Also returns each old label's new code.
    """
    texts: set[str] = set()
    if column is not None:
        now = feature_of(column)
        texts = {*now.labels, *(text for text, _ in now.notation.spellings)}
    kept = np.array([label in texts for label in feature.labels], bool)
    kept[shown] = True
    codes = np.append(np.cumsum(kept) - 1, BLANK)
    spellings = tuple(
        (text, int(codes[code]))
        for text, code in feature.notation.spellings
        if text in texts and (code == BLANK or kept[code])
    )
    labels = tuple(label for label, is_kept in zip(feature.labels, kept, strict=True) if is_kept)
    notation = replace(feature.notation, spellings=spellings)
    return replace(feature, labels=labels, notation=notation), codes


def _label_test(table: Table, classes: tuple[str, ...]) -> Callable[[str], bool]:
    @cache
    def in_table() -> set[str]:
        labels = {label for column in table.columns for label in column.labels}
        if (target := table.target) is not None and target.kind is not Kind.CATEGORY:
            values = np.unique(target.values[~np.isnan(target.values)])
            labels |= {format_value(target.kind, value) for value in values}
        return labels

    return lambda label: label in classes or label in in_table()


def _with_labels(settings: Settings, is_seen: Callable[[str], bool]) -> Settings:
    weights = tuple(pair for pair in settings.class_weights if is_seen(pair[0]))
    focus = None if settings.focus and not is_seen(settings.focus) else settings.focus
    return replace(settings, class_weights=weights, focus=focus)
