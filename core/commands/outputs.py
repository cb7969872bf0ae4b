"""The files that a tree is written to: checked before any slow work, and written after it."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from core.commands.console import aligned, progress_line
from core.commands.options import Options
from core.drawing.layout import Direction
from core.export.formats import FORMATS, Format, export, format_for
from core.export.options import Dialect, ExportOptions
from core.files.writing import what_overwriting_loses
from core.project import SUFFIX, Project, is_project, save_project
from core.project.loading import kept_names
from core.project.project import ON_SHOW
from core.support.atomic import check_writable
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed

ImageRenderer = Callable[..., bytes]
"""Takes a model, a drawn format's key, and keywords. It is passed in, since it needs Qt."""


def check_output(output: Path, inputs: Iterable[Path | None]) -> None:
    check_writable(output)
    for source in filter(None, inputs):
        # By identity, since a link or another case of letters can name the same file.
        if output.exists() and source.exists() and output.samefile(source):
            raise GainwoodError(
                f"The output {output.name} would replace the input {source.name}. "
                "Choose another name."
            )


def inputs_to_spare(path: Path | None, project: Project) -> list[Path]:
    """The files that no output may replace: the one opened, and the table's own.

    A project may be saved over itself, unless that could lose splits made by hand.
    """
    model, origin = project.model, project.origin
    has_own_work = model is not None and model.hand_edited and project.shown_name == ON_SHOW
    spared = [path] if path and (has_own_work or not is_project(path)) else []
    return [*spared, origin.path] if origin else spared


def check_kept_trees(output: Path, names: Iterable[str | None], options: Options) -> None:
    """Refuses to replace a project that keeps other trees than those of these names."""
    lost = set(kept_names(output)) - set(names) if is_project(output) else set()
    if lost and not options.force:
        trees = listed([f"“{name}”" for name in sorted(lost)], most=8)
        raise GainwoodError(
            f"Replacing {output.name} would lose what it keeps: {trees}. Train from that project, "
            f"choose another name, or add {options.spelled('force', True)}."
        )


def check_export(output: Path, inputs: Iterable[Path | None], options: Options) -> None:
    """Refuses a name without a format, and a file that holds more than an export would."""
    _format_of(output, options)
    check_output(output, inputs)
    if not options.force and (loss := what_overwriting_loses(output)):
        raise GainwoodError(f"{loss} Choose another name, or add {options.spelled('force', True)}.")


def write_all(
    project: Project, options: Options, render_image: ImageRenderer, lines: list[tuple[str, str]]
) -> None:
    """Writes each output, and only then prints the lines, so that a closed pipe costs no file."""
    failures = []
    for path in dict.fromkeys(options.output):
        try:
            with progress_line() as progress:
                write_export(project, path, options, render_image, progress)
            lines = [*lines, ("Wrote", str(path))]
        except GainwoodError as error:  # training may have been slow: keep the other outputs
            failures.append(str(error))
    print(aligned(lines))
    if failures:
        raise GainwoodError(" ".join(failures))


def write_export(
    project: Project,
    path: Path,
    options: Options,
    render_image: ImageRenderer,
    progress: Progress = silent,
) -> None:
    """The project, or its tree in the format that the extension names."""
    format = _format_of(path, options)
    if format is None:
        return save_project(project, path, progress)
    assert project.model
    direction = Direction.LEFT_TO_RIGHT if options.left_to_right else Direction.TOP_DOWN
    draw = partial(
        render_image,
        project.model,
        depth=options.image_depth,
        scale=options.scale,
        direction=direction,
        transparent=bool(options.transparent),
        legend=not options.no_legend,
        textbook=bool(options.textbook_style),
        paper=options.paper,
        figures=options.figures,
        colours=project.colours,
    )
    dialect, merge = options.dialect or Dialect.SQLITE, bool(options.merge_rules)
    paper = options.paper or ExportOptions.paper
    chosen = ExportOptions(
        dialect, merge, project.colours, direction=direction, paper=paper, draw=draw
    )
    export(project.model, path, chosen, progress, format)


def _format_of(path: Path, options: Options) -> Format | None:
    """None stands for a project."""
    if is_project(path):
        return None
    try:
        format = format_for(path)
    except GainwoodError as error:
        raise GainwoodError(f"{error} A project ends with {SUFFIX}.") from error
    wanted = (each for each in FORMATS if each.switch and getattr(options, each.switch))
    return next((each for each in wanted if each.suffix == format.suffix), format)
