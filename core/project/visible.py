"""A saved project holds only what its owner can see on opening it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from core.id3.pruning import UNPRUNED, PruningSequence
from core.model.datasets import loose_name
from core.model.model import Model
from core.model.settings import Requirement, Settings, Validation
from core.model.training_filter import described
from core.model.unseen_rows import seen_rows_of, visible_in
from core.model.validation import Fit
from core.project.keeping import set_up_for
from core.project.project import Project
from core.support.progress import Progress, portion, silent
from core.table.column import Column
from core.table.features import feature_of, read_as
from core.table.table import Table
from core.tree.schema import Feature
from core.tree.tree import Tree
from core.tree.values import BLANK, Kind, format_value


def visible_part(project: Project, progress: Progress = silent) -> Project:
    """Without an earlier table, a test file that is out of use, or labels that are gone."""
    table, test_table = project.table, project.test_table
    if project.settings.validation is not Validation.TEST_FILE:
        test_table = None

    def visible(model: Model, is_kept: bool) -> Model:
        if model.folds and model.folds.test_table not in (None, test_table):
            model = replace(model, folds=None)
        if model.settings.validation is Validation.TEST_FILE and test_table is None:
            model = replace(model, saved_estimate=None)
        own, rebound = set_up_for(model, table)
        if rebound.table is own and (is_kept or model.table is table):
            model = rebound
        else:
            seen = seen_rows_of(model)
            seen = seen and visible_in(seen, own, model.tree.schema, portion(progress, 0, 0))
            model = replace(bare_model(model, table), saved_rows=seen)
        classes = model.tree.schema.classes
        return replace(model, settings=_visible_settings(model.settings, table, is_seen, classes))

    is_seen = _label_test(table)
    kept = tuple(replace(each, model=visible(each.model, True)) for each in project.kept)
    model = next((each.model for each in kept if each.name == project.shown_name), None)
    model = model or (project.model and visible(project.model, False))
    if test_table is not None:
        names = {loose_name(column.name) for column in table.columns}
        test_table = Table(tuple(c for c in test_table.columns if loose_name(c.name) in names))
    classes = model.tree.schema.classes if model else ()
    settings = _visible_settings(project.settings, table, is_seen, classes)
    colours = {k: colour for k, colour in project.colours.items() if k in classes or is_seen(k)}
    return Project(table, settings, model, test_table, colours, project.origin, kept)


def bare_model(model: Model, table: Table) -> Model:
    """The tree on show with its counts and scores, but nothing that only its rows would show."""
    sequence = PruningSequence(_bare_tree(model.tree, table), model.fit.sequence.loss)
    return Model(
        None,
        model.settings,
        replace(model.recipe, tie_order=()),  # places among inputs that are no longer there
        Fit(sequence, UNPRUNED, np.empty(0, np.int64)),
        model.description,
        alpha_before_edits=model.alpha_before_edits,
        saved_estimate=model.estimate,
        default_focus=model.default_focus,
        saved_rows=model.saved_rows,
    )


def _bare_tree(tree: Tree, table: Table) -> Tree:
    """The tree with only the inputs that it asks about."""
    shape, schema = tree.shape, tree.schema
    columns = {column.name: column for column in table.columns}
    asker, codes, inputs = tree.column[tree.parent[shape.member_node]], shape.member_code.copy(), []
    for index, feature in zip(tree.used_inputs, tree.asked, strict=True):
        members = np.flatnonzero(asker == index) if feature.labels else asker[:0]
        feature, new_codes = _visible(feature, codes[members], columns)
        codes[members] = new_codes[codes[members]]
        inputs.append(feature)
    target, _ = _visible(schema.target, _codes_of(schema.target, schema.classes), columns)
    asked = np.where(tree.column < 0, -1, np.searchsorted(tree.used_inputs, tree.column))
    return replace(
        tree,
        schema=replace(schema, inputs=tuple(inputs), target=target),
        shape=replace(shape, column=asked.astype(np.int32), member_code=codes),
    )


def _visible(
    feature: Feature, shown: np.ndarray, columns: Mapping[str, Column]
) -> tuple[Feature, np.ndarray]:
    """The feature with the labels that the tree shows and the text that the column still holds.

    Also returns each old label's new code.
    """
    texts: set[str] = set()
    if (column := columns.get(feature.name)) is not None:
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
    feature = replace(feature, labels=labels, notation=notation)
    return _with_visible_sources(feature, [feature.labels[c] for c in codes[shown]], columns), codes


def _with_visible_sources(
    feature: Feature, shown: Collection[str], columns: Mapping[str, Column]
) -> Feature:
    """Like its column, a derived feature becomes an ordinary one when a source is deleted."""
    column = columns.get(feature.name)
    if feature.derivation is None:
        return feature
    is_orphan = any(source.name not in columns for source in feature.sources)
    if is_orphan and column is not None and not column.derivation:
        return replace(feature, derivation=None, sources=())
    sources = tuple(_visible(each, _codes_of(each, shown), columns)[0] for each in feature.sources)
    derivation = feature.derivation.for_labels(sources[0].labels)
    return replace(feature, derivation=derivation, sources=sources)


def _codes_of(feature: Feature, labels: Collection[str]) -> np.ndarray:
    wanted = set(labels)
    return np.flatnonzero([label in wanted for label in feature.labels])


def _label_test(table: Table) -> Callable[[str], bool]:
    @cache
    def in_table() -> set[str]:
        labels = {label for column in table.columns for label in column.labels}
        if (target := table.target) is not None and target.kind is not Kind.CATEGORY:
            values = np.unique(target.values[~np.isnan(target.values)])
            labels |= {format_value(target.kind, value) for value in values}
        return labels

    return lambda label: label in in_table()


def _visible_settings(
    settings: Settings, table: Table, is_seen: Callable[[str], bool], classes: tuple[str, ...]
) -> Settings:
    focus, names = settings.focus, {column.name for column in table.columns}
    return replace(
        settings,
        class_weights=tuple(p for p in settings.class_weights if p[0] in classes or is_seen(p[0])),
        focus=focus if not focus or focus in classes or is_seen(focus) else None,
        where=tuple(_visible_requirement(each, table) for each in settings.where),
        tie_order=tuple(name for name in settings.tie_order if name in names),
    )


def _visible_requirement(requirement: Requirement, table: Table) -> Requirement:
    """The summary names a filter's labels, unless they are many."""
    labels, words = requirement.labels, described([requirement], table)
    if not labels or all(label in words for label in labels):
        return requirement
    cells = Column.from_text(requirement.column, labels)
    is_there = np.zeros(len(labels), bool)
    for column in (each for each in table.columns if each.name == requirement.column):
        values = read_as(feature_of(column), cells)
        is_there = np.isin(values, column.values)
    return replace(requirement, labels=tuple(compress(labels, is_there)))
