"""How long the node panel, the size slider and the Evaluation tab keep a user waiting."""

import os
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from core.files.frames import table_from_frame
from tests.benchmarks.measure import report, synthetic_frame


def tables(quick):
    """A name, a frame and the method for each shape."""
    random, rows = np.random.default_rng(0), 20_000 if quick else 100_000
    for shape in "numbers", "mixed", "categories":
        yield f"{rows:,} × 20, {shape}", synthetic_frame(rows, shape), "auto"
    frame = synthetic_frame(rows, "mixed")
    amounts = frame.n0 + random.normal(size=rows).round(3)
    yield f"{rows:,} × 20, regression", frame.assign(target=amounts), "auto"
    classes = pd.qcut(amounts, 100, [f"class {n}" for n in range(100)])
    yield f"{rows:,} × 20, 100 classes", frame.assign(target=classes), "auto"
    codes = random.integers(10_000, size=rows)
    frame = pd.DataFrame({"code": [f"v{code}" for code in codes], "target": codes % 2 == 0})
    yield f"{rows:,} rows, 10,000 values", frame, "id3"
    yield "1,000 × 2,000, mixed", synthetic_frame(1000, "mixed", 2000), "auto"
    if not quick:
        yield "1,000,000 × 20, mixed", synthetic_frame(1_000_000, "mixed"), "auto"


class Stopwatch:
    """Turns the event loop, and remembers the longest turn."""

    def __init__(self, application, document):
        self.application, self.document, self.longest_turn = application, document, 0.0

    def milliseconds(self, act, finished):
        """From `act()` until `finished()` holds and has been painted."""
        started = turn = time.perf_counter()
        act()
        while True:
            done = finished()
            self.application.processEvents()
            now = time.perf_counter()
            self.longest_turn = max(self.longest_turn, now - turn)
            if done:
                return round((now - started) * 1000)
            time.sleep(0.0005)
            turn = time.perf_counter()


def measure(document, watch, panel, tab):
    def filled():
        shown = panel.explanation
        current = shown and (shown.model, shown.node) == (document.model, document.selected_node)
        return current and not document.jobs.running("node panel")

    def idle(*keys):
        return lambda: not any(map(document.jobs.running, keys))

    def fill(node):
        return watch.milliseconds(lambda: document.select_node(node), filled)

    def first_visits():
        fill(0)
        old = document.model
        root = watch.milliseconds(  # on a copy of the model, of which the panel remembers nothing
            lambda: document.steer("Copy", lambda model, _: replace(model).ready()),
            lambda: document.model is not old and filled(),
        )
        return root, fill(largest), fill(deep), fill(0)

    tree = document.model.tree
    largest = 1 + int(tree.rows[1:].argmax())
    deep = max(int(np.flatnonzero(tree.column >= 0)[-1]), 2)
    watch.longest_turn = 0.0
    visits = np.median([first_visits() for _ in range(3)], axis=0).astype(int).tolist()
    last = panel.candidates.count - 1
    pick = watch.milliseconds(
        lambda: panel.candidates.view.selectRow(last), idle("worked split", "threshold charts")
    )
    evaluation = watch.milliseconds(tab.show, idle("evaluation"))
    for view in range(tab.views.count()):
        if not tab.views.isRowHidden(view):
            watch.milliseconds(lambda view=view: tab.views.setCurrentRow(view), idle())
    tab.hide()
    slider = watch.milliseconds(lambda: document.resize(8), lambda: not document.training)
    return [*visits, pick, evaluation, slider, round(watch.longest_turn * 1000)]


def run(quick):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication, QWidget

    from core.id3.warm_up import load_kernels
    from core.model.settings import Method, Settings
    from core.table.column import Role
    from gui.document.document import Document
    from gui.panels.evaluation.tab import EvaluationTab
    from gui.panels.node.panel import NodePanel
    from gui.panels.summary_bar import SummaryBar
    from gui.runtime.collector import collecting_on_this_thread
    from gui.style.theme import theme

    application = QApplication.instance() or QApplication([])
    theme().set_mode("light")
    load_kernels()
    document = Document()
    watch = Stopwatch(application, document)
    window = QWidget()
    window.setFixedSize(1280, 900)
    panel, tab = NodePanel(document, window), EvaluationTab(document, window)
    SummaryBar(document, window).setGeometry(0, 0, 900, 60)
    panel.setGeometry(924, 0, 356, 900)
    tab.setGeometry(0, 660, 900, 240)
    tab.hide()
    window.show()
    results = []
    with collecting_on_this_thread():
        for name, frame, method in tables(quick):
            table = table_from_frame(frame)
            document.load(table.with_role(table.columns[0].name, Role.INPUT))
            document.set_settings(Settings(method=Method(method)))
            watch.milliseconds(document.train, lambda: document.model)
            results.append([name, *measure(document, watch, panel, tab)])
    document.jobs.close()
    document.jobs.wait()
    window.close()
    report(
        "Panels, in ms (targets: the panel within 50 at 100,000 rows; no freeze over 100)",
        [
            *("Table", "Root", "Largest child", "Deep node", "Root again", "Another candidate"),
            *("Evaluation", "Size slider", "Longest freeze"),
        ],
        results,
    )
