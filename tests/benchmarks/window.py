"""The window: launch, click to drawn tree, and memory over rounds."""

import gc
import tempfile
from pathlib import Path

from tests.benchmarks.driver import ROOT, measured, python

SUITE = ROOT.parent / "shared" / "data" / "suite"
YARDSTICK = "import pandas, PySide6.QtWidgets"
# It leaves as soon as the first frame is painted.
LAUNCH = """
import os, main
from PySide6.QtCore import QTimer
from gui.shell.start_page import StartPage
StartPage.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main.main([])
"""


def run(quick: bool) -> None:
    from tests.benchmarks.measure import report, seconds

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        ours = seconds(lambda: python(home, "-c", LAUNCH), 5)
        yardstick = seconds(lambda: python(home, "-c", YARDSTICK), 5)
        report(
            "Launch to the start page (s)",
            ["Gainwood", "Importing pandas and Qt widgets", "Ratio", "Target"],
            [[ours, yardstick, ours / yardstick, "at most 1.3"]],
        )
        report(
            "Very first launch: click on an example to its tree (target 1 s)",
            ["Clicked after (s)", "Tree (s)", "Longest freeze (ms)", "While compiling (ms)"],
            [measured(home, first_launch, wait, cache=home / wait) for wait in ("0", "1")],
        )
        if SUITE.is_dir():
            tables = sorted(SUITE.glob("*.csv"))[: 3 if quick else None]
            report(
                "Click on Train to drawn tree (targets 0.5 s and 100 ms)",
                ["Table", "Rows", "Tree (s)", "Longest freeze (ms)"],
                measured(home, suite, *tables),
            )
        report(
            "Rounds of open, train and close (target: flat)",
            ["Round", "Resident memory (MB)", "Python objects", "Qt objects"],
            measured(home, rounds, 40 if quick else 200),
        )


def first_launch(driver, wait):
    driver.pause(float(wait))
    click = driver.window.start_page.example_buttons[-1].click
    tree, freeze, _ = driver.timed(click, lambda: driver.document.model is not None)
    return [wait, tree, freeze, driver.warm()]


def suite(driver, *paths):
    driver.warm()
    rows, arranger = [], driver.window.workspace.canvas.arranger
    for path in map(Path, paths):
        driver.timed(lambda path=path: driver.window.files.open(path))
        *figures, _ = driver.timed(driver.window.commands.train.trigger, lambda: arranger.diagram)
        rows.append([path.stem, driver.document.table.row_count, *figures])
    return rows


def rounds(driver, count):
    import psutil
    from PySide6.QtCore import QObject

    from resources import EXAMPLES

    window, rows = driver.window, []
    driver.warm()
    for done in range(1, int(count) + 1):
        driver.timed(lambda: window.files.open(EXAMPLES[-1].path))
        driver.timed(window.commands.train.trigger)
        driver.timed(lambda tab=done % 4: window.workspace.tabs.setCurrentIndex(tab))
        driver.timed(window.commands.close.trigger)
        if done % (int(count) // 5) == 0:
            gc.collect()
            megabytes = round(psutil.Process().memory_info().rss / 1e6)
            rows.append([done, megabytes, len(gc.get_objects()), len(window.findChildren(QObject))])
    return rows
