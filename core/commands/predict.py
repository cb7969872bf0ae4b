"""gainwood predict: a file's rows plus prediction, confidence and rule."""

from dataclasses import replace

from core.commands.console import one_line, progress_line, tell
from core.commands.options import Options
from core.commands.outputs import check_output
from core.commands.source import age_notices, no_tree, read_options, reading_choices
from core.files.reading import read_table
from core.files.writing import check_table_name, what_overwriting_loses, write_table
from core.model.datasets import with_choices
from core.model.prediction import predict_reading
from core.project import load_tree
from core.support.errors import GainwoodError
from core.support.progress import portion
from core.support.wording import counted
from core.tree.schema import given_features


def run(options: Options) -> None:
    output = options.output
    check_table_name(output)
    check_output(output, (options.project, options.file))
    if not options.force and (loss := what_overwriting_loses(output)):
        raise GainwoodError(f"{loss} Choose another name, or add --force.")
    with progress_line() as progress:
        model, outdated_by = load_tree(options.project, portion(progress, 0, 0.3), options.tree)
        if model is None:
            raise no_tree(options.project)
        asked = given_features(model.tree.asked)
        how = replace(read_options(options), needed_columns=tuple(each.name for each in asked))
        reading = read_table(options.file, how, portion(progress, 0.3, 0.6))
        table = with_choices(reading.table, asked, reading_choices(options))
        predictions = predict_reading(
            model, replace(reading, table=table), portion(progress, 0.6, 0.7)
        )
        write_table(predictions.table, output, portion(progress, 0.7, 1), reading=reading)
    tell([*age_notices(options.project, outdated_by), *predictions.notices])
    print(one_line(f"Wrote {counted(predictions.table.row_count, 'row')} to {output}"))
