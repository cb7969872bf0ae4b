"""From a project and options to a project with a tree, for the command line and the library."""

from dataclasses import replace
from pathlib import Path

from core.commands.options import Options
from core.commands.settings import chosen_focus, chosen_rows, chosen_settings
from core.commands.source import reading_choices
from core.files.reading import ReadOptions, read_table
from core.model.datasets import dataset_of, with_choices
from core.model.focusing import default_focus
from core.model.model import Model
from core.model.settings import FOCUS_FIELDS, Task
from core.model.training import refocus, resize, train
from core.project import Project
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion, silent
from core.table.column import Role
from core.table.features import feature_of
from core.table.table import Table
from core.tree.schema import Feature, given_features


def trained(
    project: Project, options: Options, progress: Progress = silent
) -> tuple[Project, Model, list[str]]:
    """The project with a new model, that model, and the notices about it."""
    table, test_table, notices = project.table, project.test_table, []
    if project.model and project.model.hand_edited:
        notices.append("The project's splits that were made by hand are not part of the new tree.")
    if table.target is None and table.row_count:
        raise GainwoodError(
            f"No column looks like one to predict. Name it with {options.spelled('target')}."
        )
    settings = chosen_rows(options, chosen_settings(options, project.settings), table)
    for name in options.tie_order or ():
        table.column(name)  # refuses a name that the table lacks
    if any(getattr(options, name, None) is not None for name in FOCUS_FIELDS):
        data = dataset_of(table, settings.task, settings.where)  # so that a mistake shows at once
        settings = chosen_focus(options, settings, data.schema, default_focus(data))
    if isinstance(options.test_file, Table):
        test_table = options.test_file
    elif options.test_file:
        test_table, about_file = _read_test_file(options.test_file, table, progress)
        notices += about_file
    if test_table is not None:
        test_table = with_choices(test_table, _needed(table), reading_choices(options))
    model = train(table, settings, progress, test_table)
    if options.max_rules:
        model = resize(model, options.max_rules)
    notices += [*_options_without_effect(model, options), *model.notices]
    return replace(project, settings=settings, model=model, test_table=test_table), model, notices


def refocused(project: Project, options: Options) -> Project:
    """The project with the focus and the cut-off that the options ask for. Nothing is trained."""
    model = project.model
    assert model is not None
    settings = chosen_focus(options, model.settings, model.tree.schema, model.default_focus)
    model = refocus(model, settings)
    return replace(project, settings=project.settings.with_focus_of(settings), model=model)


def _needed(training: Table) -> tuple[Feature, ...]:
    used = (column for column in training.columns if column.role in (Role.INPUT, Role.TARGET))
    return given_features(map(feature_of, used))


def _read_test_file(path: Path, training: Table, progress: Progress) -> tuple[Table, list[str]]:
    needed = tuple(column.name for column in _needed(training))
    reading = read_table(path, ReadOptions(needed_columns=needed), portion(progress, 0, 0))
    about_file = [notice.text for notice in reading.notices if notice.column is None]
    return reading.table, [f"{path.name}: {text}" for text in about_file]


def _options_without_effect(model: Model, options: Options) -> list[str]:
    schema, spelled = model.tree.schema, options.spelled
    if schema.is_regression:
        what, names = "a quantity", ("criterion", "balanced", "weight")
        given = [spelled(name) for name in names if getattr(options, name)]
    else:
        what = f"a {schema.target.kind}"
        given = [spelled("task", Task.NUMBER)] if options.task is Task.NUMBER else []
    return [f"{option} has no effect, since “{schema.target.name}” is {what}." for option in given]
