"""gainwood train: grow a tree, sum it up, and export it."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.commands.console import print_rows, progress_line, tell
from core.commands.outputs import check_output
from core.commands.settings import chosen_settings
from core.commands.source import open_source
from core.drawing.layout import Direction
from core.export import readable
from core.export.formats import ExportOptions, Format, export, format_for, format_named
from core.files.reading import read_table
from core.model.model import Model
from core.model.settings import Task
from core.model.training import resize, train
from core.project import SUFFIX, Project, is_project, save_project
from core.support.errors import GainwoodError
from core.support.wording import counted, listed
from core.table.table import Table


def run(arguments: Namespace) -> None:
    formats = {path: _format_of(path, arguments) for path in arguments.output}
    for path in formats:
        check_output(path, (arguments.file, arguments.test_file))
    project, _, notices = open_source(arguments)
    tell(notices)
    if project.model and project.model.hand_edited:
        tell([f"The splits made by hand in {arguments.file.name} are not part of the new tree."])
    if project.table.target is None and project.table.row_count:
        raise GainwoodError("No column looks like one to predict. Name it with --target.")

    settings = chosen_settings(arguments, project.settings)
    test_table = _test_table(arguments) if arguments.test_file else project.test_table
    with progress_line() as progress:
        model = train(project.table, settings, progress, test_table)
    if arguments.max_rules:
        model = resize(model, arguments.max_rules)
    tell([*_options_without_effect(model, arguments), *model.notices])
    summary = _summary(model)

    # Files come before the summary, so that a closed pipe cannot cost any of them.
    project = replace(project, settings=settings, model=model, test_table=test_table)
    failures = []
    for path, format in formats.items():
        try:
            _write(project, model, path, format, arguments)
            summary.append(("Wrote", str(path)))
        except GainwoodError as error:  # training may have been slow: keep the other outputs
            failures.append(str(error))
    print_rows(summary)
    if failures:
        raise GainwoodError(" ".join(failures))


def _format_of(path: Path, arguments: Namespace) -> Format | None:
    """None stands for a project."""
    if is_project(path):
        return None
    try:
        format = format_for(path)
    except GainwoodError as error:
        raise GainwoodError(f"{error} A project ends with {SUFFIX}.") from error
    workbook = format_named("workbook")
    return workbook if arguments.live_formulas and format.suffix == workbook.suffix else format


def _test_table(arguments: Namespace) -> Table:
    with progress_line() as progress:
        reading = read_table(arguments.test_file, progress=progress)
    name = arguments.test_file.name
    tell(f"{name}: {notice.text}" for notice in reading.notices if notice.column is None)
    return reading.table


def _options_without_effect(model: Model, arguments: Namespace) -> list[str]:
    schema = model.tree.schema
    if schema.is_regression:
        what = "a quantity"
        given = [name for name in ("criterion", "balanced", "weight") if getattr(arguments, name)]
    else:
        what, given = f"a {schema.target.kind}", ["task number"] * (arguments.task is Task.NUMBER)
    return [f"--{name} has no effect, since “{schema.target.name}” is {what}." for name in given]


def _summary(model: Model) -> list[tuple[str, str]]:
    tree, schema, rows = model.tree, model.tree.schema, model.sample.data.rows
    outcomes = (
        "a number" if schema.is_regression else counted(len(schema.classes), "class", "classes")
    )
    lines = [
        ("Target", f"{schema.target.name} ({outcomes})"),
        ("Table", f"{counted(len(rows), 'row')}, {counted(len(schema.inputs), 'input')}"),
    ]
    if ignored := readable.ignored_columns(model):
        lines.append(("Ignored", listed(ignored, most=8)))
    shape = f"{counted(tree.leaf_count, 'rule')}, depth {tree.depth.max():,}"
    if (question := tree.question(0)) is not None:
        shape += f", first asks {question.name}"
    return [*lines, ("Method", model.description), ("Tree", shape), *_scores(model)]


def _scores(model: Model) -> list[tuple[str, str]]:
    lines = [f"{score} {meaning}" for score, meaning in readable.scores(model)]
    if model.held_out is not None:
        lines[0] += f" ({model.held_out.method})"
    title = "RMSE" if model.tree.schema.is_regression else "Accuracy"
    return [(title, lines[0]), *(("", line) for line in lines[1:])]


def _write(
    project: Project, model: Model, path: Path, format: Format | None, arguments: Namespace
) -> None:
    draw = partial(
        arguments.render_image,
        model,
        depth=arguments.image_depth,
        scale=arguments.scale,
        direction=Direction.LEFT_TO_RIGHT if arguments.left_to_right else Direction.TOP_DOWN,
        transparent=arguments.transparent,
        legend=not arguments.no_legend,
        paper=arguments.paper,
        colours=project.colours,
    )
    options = ExportOptions(arguments.dialect, arguments.merge_rules, project.colours, draw=draw)
    with progress_line() as progress:
        if format is None:
            save_project(project, path, progress)
        else:
            export(model, path, options, progress, format)
