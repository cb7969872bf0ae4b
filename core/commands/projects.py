"""The commands on a saved project that train nothing: export, reload, keep and compare."""

from collections.abc import Sequence
from pathlib import Path

from core.commands.console import one_line, progress_line, tabulated, tell
from core.commands.options import Options
from core.commands.outputs import (
    ImageRenderer,
    check_export,
    check_kept_trees,
    check_output,
    inputs_to_spare,
    write_all,
)
from core.commands.source import age_notices, no_tree
from core.model.figures import Figures
from core.project import SUFFIX, Project, is_project, load_project, save_project
from core.project.keeping import compare_kept, delete_kept, find_kept, keep, rename_kept, switch_to
from core.project.reloading import Reloaded, reload
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.support.wording import listed
from core.table.table import Table
from core.tree.differences import describe_difference, first_differences

_MOST_DIFFERENCES = 20


def run(options: Options, render_image: ImageRenderer) -> None:
    if options.command == "export":
        _export(options, render_image)
    else:
        {"reload": _reload, "keep": _keep, "compare": _compare}[options.command](options)


def _export(options: Options, render_image: ImageRenderer) -> None:
    project = _opened(options.project)
    for path in options.output:
        check_export(path, inputs_to_spare(options.project, project), options)
        check_kept_trees(path, project.kept_names, options)
    project = with_tree(project, options.tree, options.project)
    tell(age_notices(options.project, project.outdated_by))
    write_all(project, options, render_image, [])


def _reload(options: Options) -> None:
    if output := options.output:
        _check_is_project(output)
        check_output(output, ())
    project = _opened(options.project)
    if output:
        check_kept_trees(output, project.kept_names, options)
    with progress_line() as progress:
        found = reloaded(project, options.file, options, progress, is_kept=bool(output))
        if output:
            save_project(found.project, output, progress)
    if found.project.origin is not None:
        print(one_line(f"Read {_short(found.project.origin.path)}"))
    print(figures_text(found.check, found.changes), end="\n\n")
    print(one_line(f"Wrote {output}" if output else "Nothing was saved: give -o to save it."))


def _keep(options: Options) -> None:
    check_output(options.project, ())
    project, name = _opened(options.project), options.name
    if options.delete:
        project = delete_kept(project, name)
    elif options.rename is not None:
        project = rename_kept(project, name, options.rename)
    else:
        project = keep(project, name)
    with progress_line() as progress:
        save_project(project, options.project, progress)
    names = listed([f"“{name}”" for name in project.kept_names]) or "no tree"
    print(one_line(f"{options.project.name} keeps {names}."))


def _compare(options: Options) -> None:
    project = _opened(options.project)
    if options.name is not None:
        print("\n".join(map(one_line, differences(project, options.name, options.other))))
        return
    with progress_line() as progress:
        figures = compare_kept(project, progress)
    print(figures_text(figures))


def reloaded(
    project: Project,
    source: Path | Table | None,
    options: Options,
    progress: Progress = silent,
    is_kept: bool = True,
) -> Reloaded:
    """The project with its file read again. If that `is_kept`, edits are not lost unasked."""
    origin = project.origin
    if origin and origin.edited and is_kept and not options.force:
        raise GainwoodError(
            "Reloading would drop the edits that were made to the table's cells. "
            f"To do it all the same, add {options.spelled('force', True)}."
        )
    return reload(project, source, progress)


def with_tree(project: Project, name: str | None, path: Path) -> Project:
    """The project with the kept tree of this name on show, or else with the one that it has."""
    if name is not None:
        return switch_to(project, name)
    if project.model is None:
        raise no_tree(path)
    return project


def differences(project: Project, name: str, other_name: str | None = None) -> list[str]:
    """Where a kept tree first differs from another, or else from the tree on show."""
    other = project.model if other_name is None else find_kept(project, other_name).model
    if other is None:
        raise GainwoodError("The project has no tree on show. Name two kept trees.")
    trees = find_kept(project, name).model.tree, other.tree
    pairs = first_differences(*trees)
    names = f"“{name}”", f"“{other_name or project.shown_name}”"
    lines = [f"{describe_difference(*trees, pair, names)}." for pair in pairs[:_MOST_DIFFERENCES]]
    if len(pairs) > _MOST_DIFFERENCES:
        lines.append(f"They differ in {len(pairs) - _MOST_DIFFERENCES:,} more places.")
    return lines or ["The two trees ask the same questions, and predict the same."]


def figures_text(figures: Figures | None, changes: Sequence[str] = ()) -> str:
    """Any changes, a line each; then the finding, and its table."""
    parts = ["\n".join(map(one_line, changes))]
    if figures is not None:
        rows = [figures.cells(row) for row in range(len(figures))]
        parts += [one_line(figures.summary), tabulated(figures.headings, rows)]
    return "\n\n".join(filter(None, parts))


def _short(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def _opened(path: Path) -> Project:
    _check_is_project(path)
    with progress_line() as progress:
        return load_project(path, progress)


def _check_is_project(path: Path) -> None:
    if not is_project(path):
        raise GainwoodError(f"{path.name} is no project: a project's name ends with {SUFFIX}.")
