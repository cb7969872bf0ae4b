"""Saving predicted rows and call lists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.files.reading import Reading, ReadOptions
from core.files.writing import write_table
from core.support.progress import Progress, portion
from core.support.wording import counted
from core.table.table import Table
from gui.controls import file_dialogs
from gui.document.document import Document
from gui.document.overwriting import write_unless_it_loses
from gui.runtime.jobs import EXPORT_JOB

CALL_LIST, PREDICTIONS = "call list", "predictions"
_FILTER = "CSV (*.csv);;Excel workbook (*.xlsx)"


def own_rows(document: Document) -> Reading:
    """The open table as it is now, with the name and the separator of its file."""
    assert document.table is not None
    if (source := document.reading) is None:
        return Reading(document.table, ReadOptions())
    return Reading(document.table, source.options, path=source.path)


def save_call_list(document: Document, parent: QWidget) -> None:
    """Rank all the rows of the open table, and save them."""
    document.finish_typing.emit()
    model, reading = document.model, own_rows(document)
    assert model is not None

    def rank(progress: Progress) -> Table:
        from core.model.call_list import call_list
        from core.model.prediction import predict_table

        predictions = predict_table(model, reading.table, portion(progress, 0, 0.5))
        return call_list(model.tree, predictions, progress=portion(progress, 0.5, 1)).table

    save_rows(document, parent, CALL_LIST, reading, rank)


def save_rows(
    document: Document,
    parent: QWidget,
    what: str,
    reading: Reading,
    make_table: Callable[[Progress], Table],
) -> None:
    """Ask where to save `what` of the rows in `reading`, and write it on the worker."""
    source = reading.path or Path("rows")
    name = f"{source.stem} {what}{'.xlsx' if source.suffix == '.xlsx' else '.csv'}"
    path = file_dialogs.ask_save_path(parent, f"Save {what.title()}", name, _FILTER)
    if path is None:
        return
    inputs = (reading.path, document.reading.path if document.reading else None)
    if any(each and each.resolve() == path.resolve() for each in inputs):
        document.failed.emit(f"“{path.name}” holds your rows. Save under another name.")
        return

    def work(progress: Progress) -> str:
        table = make_table(portion(progress, 0, 0.3))
        write_table(table, path, portion(progress, 0.3, 1), reading=reading)
        noun = "ranked row" if what == CALL_LIST else "prediction"
        return f"Saved {counted(table.row_count, noun)} to {path}"

    jobs = document.jobs
    start = partial(jobs.start, EXPORT_JOB, work, document.told.emit, f"Saving {path.name}")
    # After any earlier export, which a job with the same key would cancel.
    write = partial(jobs.after, EXPORT_JOB, start)
    again = partial(save_rows, document, parent, what, reading, make_table)
    write_unless_it_loses(document, parent, EXPORT_JOB, path, write, again)
