"""Every feature through the real window, on tables of every size and of awkward shapes."""

import re
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

from tests.benchmarks.driver import measured

FIGURES = "Seconds", "Longest freeze, ms (target: 250)", "Longest wait for Cancel, ms (target: 500)"


def run(quick):
    from tests.benchmarks.measure import every_shape, report, synthetic_frame

    with tempfile.TemporaryDirectory() as folder:
        home, results = Path(folder), {}
        for name, frame in every_shape(quick).items():
            frame.to_csv(home / "table.csv", index=False)
            write_arff(frame, home / "table.arff")
            results[name] = measured(home, every_feature, home / "table.csv")
        report_steps(results)
        if sys.platform == "linux" and not quick:
            synthetic_frame(1_000_000, "numbers").to_csv(home / "table.csv", index=False)
            report(
                "Peak MB of the window, 1,000,000 × 20 numbers (target: under 1,000)",
                ["After", "MB"],
                measured(home, peak_memory, home / "table.csv"),
            )


def report_steps(results):
    """From each table's name to what `Driver.timed` gave for each step."""
    from tests.benchmarks.measure import report

    for place, title in enumerate(FIGURES):
        works = next(iter(results.values()))
        lines = [[work, *(each[work][place] for each in results.values())] for work in works]
        report(title, ["Work", *results], lines)


def write_arff(frame, path):
    numbers = set(frame.select_dtypes("number"))
    header = [f"@attribute {name} {'real' if name in numbers else 'string'}\n" for name in frame]
    path.write_text("".join(["@relation table\n", *header, "@data\n"]))
    frame.to_csv(path, mode="a", header=False, index=False, na_rep="?")


def every_feature(driver, name):
    from gui.canvas import image_dialog
    from gui.canvas.images import ImageOptions
    from gui.controls import file_dialogs, questions

    path, problems, destination = Path(name), [], []
    file_dialogs.ask_save_path = lambda *_: destination[-1]
    questions.ask = lambda parent, question, detail, buttons, *_: buttons[-1]
    questions.show_problem = lambda parent, message: problems.append(message)
    image_dialog.ask_image_options = lambda parent, model, format, arranger: ImageOptions(
        arranger.diagram.folding
    )

    def saving(file_name, act):
        destination.append(path.with_name(file_name))
        destination[-1].unlink(missing_ok=True)
        act()

    driver.warm()
    driver.document.set_retrain_on_edit(False)
    results = {}
    for title, act in _features(driver, path, saving):
        results[title] = driver.timed(act)
        if problems:
            print(f"{title}: {problems.pop()}", file=sys.stderr)
            results[title][0] = "refused"
    return results


def _features(driver, path, saving):
    """Each step's title and action, in the order of one long piece of work."""
    import numpy as np
    from PySide6.QtCore import QItemSelection, QItemSelectionModel
    from PySide6.QtGui import QAction

    from core.export.formats import FORMATS
    from core.files.clipboard import MOST_COPIED_CELLS
    from core.id3.splits import Split
    from core.model.settings import Method, Settings
    from core.model.steering import grow_from, make_leaf, split_node
    from core.table.editing.cell_edits import SetCells
    from core.table.limits import MOST_CELLS
    from gui.table.model import Sort

    window, document, views = driver.window, driver.document, driver.window.workspace
    commands, editor, undo = window.commands, views.editor, document.history.undo

    def trigger(name, cells, row=0):
        """An editing command on about so many cells, in whole rows."""
        table, index = document.table, editor.model.index
        document.select_node(0)  # any other node would filter the rows
        editor.view.go_to(row, 0)
        if height := min(cells // len(table.columns), table.row_count):
            selection = QItemSelection(index(0, 0), index(height - 1, len(table.columns) - 1))
            only = QItemSelectionModel.SelectionFlag.ClearAndSelect
            editor.view.selectionModel().select(selection, only)
        editor.findChild(QAction, name).trigger()

    def pick_last_candidate():
        panel = views.node_panel
        if count := len(panel.explanation.candidates):
            panel.candidates.picked.emit(count - 1)

    def edit(text):
        document.edit(SetCells("Type", {0: (np.array([0]), [text])}))

    def autosave():
        edit("2.5")  # or there would be nothing new to save
        document.history.in_turn(window.recovery.request_autosave)
        driver.until(lambda: document.jobs.running("autosave") or not document.jobs.busy)

    def exports(tree):
        for format in FORMATS:
            name = f"export-{format.key}{'-sqlite' * (format.key == 'sql')}"
            act = window.findChild(QAction, name).trigger
            yield f"{tree}: {format.title}", partial(saving, f"export{format.suffix}", act)

    def tabs(tree):
        for index, title in (1, "Rules"), (2, "Evaluation"), (3, "Predict"), (0, "Data"):
            yield f"{tree}: the {title} tab", partial(views.tabs.setCurrentIndex, index)

    yield "Open CSV", partial(window.files.open, path)
    yield "Train", commands.train.trigger
    yield "Select a node", lambda: document.select_node(min(1, document.model.tree.node_count - 1))
    yield "Another candidate", pick_last_candidate
    yield "Copy the calculation", views.node_panel.copy.as_latex.trigger
    yield from tabs("Automatic")
    yield from exports("Automatic")
    yield "Size slider", partial(document.resize, 1_000)
    yield "Make a leaf", partial(document.steer, "", lambda model, _: make_leaf(model, 0))
    yield "Split by hand", partial(document.steer, "Split", lambda m, _: split_node(m, 0, Split(0)))
    yield "Grow from the root", partial(document.steer, "Grow", lambda m, p: grow_from(m, 0, p))
    yield "Step by step", document.start_steps
    yield "Train again", commands.train.trigger
    yield "Predict a file", partial(views.predict_tab.file.read, path)
    yield "Save the predictions", partial(saving, "scored.csv", views.predict_tab.file.save)
    views.predict_tab.file.close_file()
    yield "Save a project", partial(saving, "table.gainwood", commands.save.trigger)
    for suffix in "csv", "parquet", "xlsx":
        yield f"Save as {suffix}", partial(saving, f"saved.{suffix}", commands.save_table.trigger)
    yield "Save over the xlsx", commands.save_table.trigger
    yield "Edit a cell", partial(edit, "1.5")
    yield "Edit and autosave", autosave
    yield "Sort", partial(editor.model.sort_by, Sort(document.table.columns[0].name, True))
    editor.model.sort_by(None)
    yield "Copy up to 5,000,000 cells", partial(trigger, "copy", MOST_COPIED_CELLS)
    for title, name, cells, row in (
        ("Paste them", "paste", 1, 1),
        ("Delete a row", "delete_rows", 1, 0),
        ("Fill down", "fill_down", MOST_CELLS, 0),
    ):
        yield title, partial(trigger, name, cells, row)
        yield f"Undo: {title}", undo
    editor.find_bar.open(replacing=True)
    yield "Find", partial(editor.find_bar.text.setText, "7")
    yield "Replace all", editor.find_bar.replace_all.click
    yield "Undo: Replace all", undo
    document.set_settings(Settings(Method.ID3))
    yield "Train Textbook ID3", commands.train.trigger
    yield from tabs("Textbook ID3")
    yield from exports("Textbook ID3")
    yield "Search the tree", partial(views.canvas.search.setText, "n2")
    views.canvas.search.clear()
    yield "Unfold all", views.canvas.commands.unfold_all.trigger
    yield from islice(exports("All unfolded"), 4)
    for title, file_name in (
        ("a project", "table.gainwood"),
        ("Parquet", "saved.parquet"),
        ("xlsx", "saved.xlsx"),
        ("ARFF", "table.arff"),
    ):
        yield f"Close, before {title}", commands.close.trigger
        yield f"Open {title}", partial(window.files.open, path.with_name(file_name))
    yield "Paste a new table", window.files.paste_table


def peak_memory(driver, name):
    from core.model.settings import Method, Settings

    window, document, rows = driver.window, driver.document, []
    driver.warm()
    document.set_retrain_on_edit(False)

    def train_textbook():
        document.set_settings(Settings(Method.ID3))
        window.commands.train.trigger()

    for title, act in {
        "Opening": partial(window.files.open, Path(name)),
        "Training": window.commands.train.trigger,
        "Training again": window.commands.train.trigger,
        "Training Textbook ID3": train_textbook,
    }.items():
        driver.timed(act)
        peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        rows.append([title, round(int(peak[1]) * 1024 / 1e6)])
    return rows
