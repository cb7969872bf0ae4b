"""gainwood train: grow a tree, sum it up, and export it."""

from core.commands.console import aligned, progress_line, tell
from core.commands.options import Options
from core.commands.outputs import ImageRenderer, check_export, write_export
from core.commands.source import open_source
from core.commands.summary import summary
from core.commands.training import trained
from core.support.errors import GainwoodError


def run(options: Options, render_image: ImageRenderer) -> None:
    for path in options.output:
        check_export(path, (options.file, options.test_file), options)
    with progress_line() as progress:
        source = open_source(options.file, options, progress)
    tell(source.notices)
    with progress_line() as progress:
        project, model, notices = trained(source.project, options, progress)
    tell(notices)

    # Files come before the summary, so that a closed pipe cannot cost any of them.
    lines, failures = summary(model), []
    for path in dict.fromkeys(options.output):
        try:
            with progress_line() as progress:
                write_export(project, path, options, render_image, progress)
            lines.append(("Wrote", str(path)))
        except GainwoodError as error:  # training may have been slow: keep the other outputs
            failures.append(str(error))
    print(aligned(lines))
    if failures:
        raise GainwoodError(" ".join(failures))
