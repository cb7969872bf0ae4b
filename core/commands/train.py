"""gainwood train: grow a tree, sum it up, and export it."""

from core.commands.console import progress_line, tell
from core.commands.options import Options
from core.commands.outputs import (
    ImageRenderer,
    check_export,
    check_kept_trees,
    check_output,
    inputs_to_spare,
    write_all,
)
from core.commands.source import open_source
from core.commands.summary import summary
from core.commands.training import trained
from core.project import SUFFIX, is_project
from core.project.keeping import keep
from core.support.errors import GainwoodError


def run(options: Options, render_image: ImageRenderer) -> None:
    if options.keep is not None and not any(map(is_project, options.output)):
        raise GainwoodError(f"--keep needs a project to keep the tree in: add -o NAME{SUFFIX}.")
    table_file = None if is_project(options.file) else options.file
    for path in options.output:
        check_export(path, (table_file, options.test_file), options)
    with progress_line() as progress:
        source = open_source(options.file, options, progress)
    names = source.project.kept_names
    if options.keep in names:
        raise GainwoodError(f"Another tree is already called “{options.keep}”.")
    for path in options.output:
        check_output(path, inputs_to_spare(options.file, source.project))
        check_kept_trees(path, [*names, options.keep], options)
    tell(source.notices)
    with progress_line() as progress:
        project, model, notices = trained(source.project, options, progress)
    tell(notices)
    if options.keep is not None:
        project = keep(project, options.keep)
    write_all(project, options, render_image, summary(model))
