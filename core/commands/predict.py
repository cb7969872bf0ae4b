"""gainwood predict: a file's rows plus prediction, confidence and rule."""

from argparse import Namespace
from dataclasses import replace

from core.commands.console import one_line, progress_line, tell
from core.commands.outputs import check_output
from core.commands.source import read_options, with_ambiguities_settled
from core.files.reading import read_table
from core.files.writing import check_table_name, what_overwriting_loses, write_table
from core.model.prediction import predict_reading
from core.project import load_tree
from core.support.errors import GainwoodError
from core.support.progress import portion
from core.support.wording import counted, listed


def run(arguments: Namespace) -> None:
    output = arguments.output
    check_table_name(output)
    check_output(output, (arguments.project, arguments.file))
    if not arguments.force and (loss := what_overwriting_loses(output)):
        raise GainwoodError(f"{loss} Choose another name, or add --force.")
    with progress_line() as progress:
        model, outdated_by = load_tree(arguments.project, portion(progress, 0, 0.3))
        if model is None:
            raise GainwoodError(f"{arguments.project.name} has no tree yet. Train one and save it.")
        reading = read_table(arguments.file, read_options(arguments), portion(progress, 0.3, 0.6))
        reading = replace(reading, table=with_ambiguities_settled(reading.table, arguments))
        predictions = predict_reading(model, reading, portion(progress, 0.6, 0.7))
        write_table(predictions.table, output, portion(progress, 0.7, 1))
    if outdated_by:
        name, changed = arguments.project.name, listed(outdated_by)
        tell(
            [f"The tree in {name} is older than its {changed}. Train again to bring it up to date."]
        )
    tell(predictions.notices)
    print(one_line(f"Wrote {counted(predictions.table.row_count, 'row')} to {output}"))
