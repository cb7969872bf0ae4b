"""Keeping, comparing, saving and reloading in the real window."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.driver import measured
from tests.benchmarks.measure import report, synthetic_frame

HEADER = ["Rows", "Job", "Seconds", "CPU seconds", "Longest freeze (ms)", "Wait for Cancel (ms)"]


def run(quick):
    lines = []
    for rows in (20, 10_000) if quick else (20, 10_000, 1_000_000):
        with tempfile.TemporaryDirectory() as home:
            frame = synthetic_frame(rows + rows // 10, "mixed")
            frame[:rows].to_csv(Path(home, "table.csv"), index=False)
            frame.to_csv(Path(home, "later.csv"), index=False)
            del frame
            lines += [[f"{rows:,}", *line] for line in measured(home, a_month_apart, home)]
    report("Two trees of 20 columns", HEADER, lines)


def a_month_apart(driver, home):
    import numpy as np
    from PySide6.QtWidgets import QFileDialog, QInputDialog

    from core.table.editing.cell_edits import SetCells
    from gui.controls import questions
    from gui.panels.compare.reload_report import ReloadReport

    window, document, lines = driver.window, driver.document, []
    table, project = Path(home, "table.csv"), Path(home, "work.gainwood")
    QInputDialog.getText = lambda *_, text: (text, True)
    QFileDialog.getSaveFileName = lambda *_: (str(project), "")
    questions.ask = lambda parent, question, detail, answers, *_: answers[0]

    def timed(job, act):
        started = time.process_time()
        seconds, *waits = driver.timed(act, lambda: not document.jobs.busy)
        if job:
            lines.append([job, f"{seconds:.2f}", f"{time.process_time() - started:.2f}", *waits])

    driver.warm()
    window.showNormal()
    window.resize(1366, 740)
    tab, tabs = window.workspace.compare_tab, window.workspace.tabs
    show_tab = window.workspace.menu_actions[tabs.indexOf(tab)].trigger
    timed("", lambda: window.files.open(table))
    timed("Train", document.train)
    timed("Keep", tab.keep_action.trigger)
    document.edit(SetCells("Type", {0: (np.array([1]), ["0.5"])}))
    timed("", document.train)
    timed("Compare two trees", show_tab)
    timed("Side by side", tab.beside.click)
    tabs.setCurrentIndex(0)
    timed("", tab.keep_action.trigger)
    timed("Save", window.files.save)
    timed("Open", lambda: window.files.open(project))
    Path(home, "later.csv").replace(table)
    timed("Reload with 10% more", window.files.reloading.reload)
    window.findChild(ReloadReport).close()
    timed("", show_tab)
    timed("Switch, and compare again", tab.switch.click)
    assert "the same" in tab.summary.text() and document.model is document.kept.trees[0].model
    return lines
