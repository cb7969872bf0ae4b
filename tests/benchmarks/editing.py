"""How quickly the table answers, in the real widgets, on a long table and on a wide one."""

import os
import time

import numpy as np

from core.files.frames import table_from_frame
from tests.benchmarks.measure import report, synthetic_frame


class Bench:
    """Times an action until it is on screen, and the longest that the interface was kept busy."""

    def __init__(self, table):
        from PySide6.QtWidgets import QApplication, QSplitter

        from gui.document.document import Document
        from gui.style.theme import theme
        from gui.table.column_list import ColumnList
        from gui.table.editor import TableEditor
        from gui.table.reading_bar import ReadingBar

        self.application = QApplication.instance()
        theme().set_mode("light")
        self.document = Document()
        self.editor = TableEditor(self.document)
        self.window = QSplitter()
        for view in (ColumnList(self.document), self.editor):
            self.window.addWidget(view)
        self.bar = ReadingBar(self.document)
        self.window.resize(1440, 600)
        self.window.show()
        self.lines = []
        self.document.load(table)
        self.rest()

    def rest(self):
        while self.document.jobs.busy:
            self.application.processEvents()
            time.sleep(0.005)
        self.application.processEvents()

    def time(self, title, target, action, undo=False, repeats=3):
        runs, undos = [], []
        for _ in range(repeats):
            runs.append(self._run(action))
            if undo:
                undos.append(self._run(self.document.history.undo))
        for name, times in ((title, runs), ("  and undo", undos)):
            if times:
                whole, cpu, stall, busy = (f"{ms:,.0f}" for ms in np.median(times, axis=0) * 1000)
                self.lines.append([name, whole, cpu, target or "", stall, busy])

    def _run(self, action):
        jobs, turns = self.document.jobs, []
        started = np.array([time.perf_counter(), time.process_time()])
        turns.append((time.perf_counter(), time.thread_time()))
        action()
        while True:
            waiting = any(map(jobs.running, ("edit", "sort", "find", "copy")))
            self.application.processEvents()
            turns.append((time.perf_counter(), time.thread_time()))
            if not waiting:
                break
            time.sleep(0.001)
        whole = np.array([time.perf_counter(), time.process_time()]) - started
        self.rest()
        return *whole, *np.diff(turns, axis=0).max(axis=0)

    def close(self, title):
        report(
            title,
            ["Action", "ms", "CPU ms", "Target ms", "Longest freeze ms", "Its CPU ms"],
            self.lines,
        )
        self.document.jobs.close()
        self.document.jobs.wait()
        self.window.close()


def measure(table, has_targets):
    from PySide6.QtGui import QAction, QGuiApplication

    from gui.document.document import RowFilter
    from gui.table.model import Sort

    bench = Bench(table)
    editor, document = bench.editor, bench.document
    grid, model, middle = editor.view, editor.model, table.row_count // 2
    quick, sorting = (50, 500) if has_targets else (None, None)
    kinds = {f"a {c.kind}": at for at, c in reversed(list(enumerate(table.columns))) if at}
    kinds["an id column"] = 0

    def scroll(bar):
        bar.setValue((bar.value() + bar.maximum() // 4 + 1) % (bar.maximum() + 1))

    def command(name):
        grid.go_to(middle, 1)
        editor.findChild(QAction, name).trigger()

    def find(text):
        editor.find_bar.text.clear()
        editor.find_bar.text.setText(text)

    bench.time("Scroll down", quick, lambda: scroll(grid.verticalScrollBar()))
    bench.time("Scroll sideways", quick, lambda: scroll(grid.horizontalScrollBar()))
    bench.time("Select all", quick, lambda: (grid.go_to(0, 0), grid.selectAll()))
    for kind, at in kinds.items():
        index, name = model.index(middle, at), table.columns[at].name
        bench.time(f"Edit {kind}", quick, lambda i=index: model.setData(i, "7"), undo=True)
        bench.time(f"Sort by {kind}", sorting, lambda n=name: model.sort_by(Sort(n, True)))
    model.sort_by(None)
    rows = np.arange(0, table.row_count, 2)
    bench.time(
        "Filter to half the rows",
        None,
        lambda: document.set_row_filter(RowFilter("", rows)),
        repeats=1,
    )
    bench.time("End the filter", None, lambda: document.set_row_filter(None), repeats=1)
    bench.time("Insert a row", None, lambda: command("insert_rows"), undo=True, repeats=1)
    bench.time("Delete a row", None, lambda: command("delete_rows"), undo=True, repeats=1)
    QGuiApplication.clipboard().setText("1.5\tz\n" * 100_000 if has_targets else "1.5\tz\n" * 100)
    bench.time("Paste two columns", None, lambda: command("paste"), undo=True, repeats=1)
    editor.find_bar.open(replacing=True)
    bench.time("Find", None, lambda: find("a"), repeats=1)
    bench.time("Replace all", None, editor.find_bar.replace_all.click, undo=True, repeats=1)
    bench.close(f"Editing {table.row_count:,} rows × {len(table.columns):,} columns")


def run(quick: bool) -> None:
    from PySide6.QtWidgets import QApplication

    from gui.runtime.collector import collecting_on_this_thread

    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if QApplication.instance() is None:
        QApplication([])
    shapes = [(100_000 if quick else 1_000_000, 20), (200 if quick else 2_000, 1_998)]
    for rows, columns in shapes:
        frame = synthetic_frame(rows, "mixed", columns)
        frame.insert(0, "id", [f"C{n:07}" for n in np.random.default_rng(0).permutation(rows)])
        table = table_from_frame(frame)
        with collecting_on_this_thread():
            measure(table, has_targets=columns == 20)
