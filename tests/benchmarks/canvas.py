"""How quickly the canvas shows, unfolds, pans and zooms big trees, and draws them as images."""

import statistics
import sys
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from core.files.frames import table_from_frame
from core.model.settings import Method, Settings, Validation
from core.model.training import train
from core.project import Project
from core.support.progress import silent
from gui.canvas.images import ImageOptions, render_image
from gui.canvas.pane import CanvasPane
from gui.document.document import Document
from gui.runtime.collector import collecting_on_this_thread
from gui.shell.launch import import_for_first_tree
from gui.style.theme import theme
from tests.benchmarks.measure import report, seconds, synthetic_frame

UNPRUNED = Settings(method=Method.ID3, validation=Validation.NONE)
CANVAS = 1340, 760  # what a 1920 × 1080 window leaves for it
ZOOMS = 4, 1, 0.75, 0.52, 0.34, 0.2, 0.05, 0.01, 0
FRAMES = 12


def run(quick: bool) -> None:
    application = QApplication.instance() or QApplication([sys.argv[0], "-platform", "offscreen"])
    theme().set_mode("light")
    import_for_first_tree(silent)  # as the window does behind its start page
    models = {
        "numbers": _trained(synthetic_frame(56_000, "numbers")),
        "categories": _trained(synthetic_frame(14_000, "categories")),
        "one wide split": _trained(_wide_frame(10_000)),
    }
    if not quick:
        models["numbers, large"] = _trained(synthetic_frame(620_000, "numbers"))
    with collecting_on_this_thread():
        rows = [_measure(application, name, model) for name, model in models.items()]
    report(
        "Canvas, in ms (targets: first shown 100, unfold 10,000 nodes 500, frame 16, pause 100)",
        [
            *("Tree", "Nodes", "First shown", "Unfold all", "Longest pause"),
            *("Frame, median", "Pan, worst zoom", "Zoom, worst zoom"),
        ],
        rows,
    )
    model = models["numbers"]
    images = {
        "SVG, whole": ("svg", ImageOptions()),
        "PDF, whole": ("pdf", ImageOptions()),
        "PNG, 6 levels": ("png", ImageOptions(depth=6)),
    }
    report(
        f"Images of a tree of {model.tree.node_count:,} nodes",
        ["Image", "Seconds"],
        [[name, seconds(partial(render_image, model, *how))] for name, how in images.items()],
    )


def _trained(frame):
    return train(table_from_frame(frame), UNPRUNED)


def _wide_frame(values):
    frame = synthetic_frame(values * 8, "categories", columns=1)
    codes = np.arange(len(frame)) % values
    frame["c0"] = [f"shop {code}" for code in codes]
    frame["target"] = np.where(codes % 3 == 0, "yes", "no")
    return frame


def _measure(application, name, model):
    document = Document()
    pane = CanvasPane(document)
    pane.resize(*CANVAS)
    pane.show()
    table = model.table
    _until_drawn(application, pane, partial(document.load, table))
    project = Project(table, model.settings, model, None, {})
    shown, first_pause = _until_drawn(application, pane, partial(document.load_project, project))
    unfolded, pause = _until_drawn(application, pane, pane.commands.unfold_all.trigger)
    assert len(pane.shown_nodes()) == model.tree.node_count
    pans, zooms = [], []
    for sideways in (False, True):
        if sideways:
            _until_drawn(application, pane, pane.commands.left_to_right.trigger)
        for zoom in ZOOMS:
            pan, zoomed = _frames(pane.view, zoom)
            pans.append(pan)
            zooms.append(zoomed)
    pane.close()
    times = shown, unfolded, max(first_pause, pause), statistics.median(pans + zooms)
    return [
        name,
        f"{model.tree.node_count:,}",
        *(f"{each * 1000:,.1f}" for each in (*times, max(pans), max(zooms))),
    ]


def _until_drawn(application, pane, act):
    """The seconds until the result is painted, and the longest pause of the event loop."""
    start = turn = time.perf_counter()
    longest = 0
    act()
    while True:
        busy = pane.document.jobs.busy
        application.processEvents()
        longest = max(longest, time.perf_counter() - turn)
        if not busy:
            return time.perf_counter() - start, longest
        turn = time.perf_counter()
        time.sleep(0.001)


def _frames(view, zoom):
    """The median seconds of a pan frame and of a zoom frame, where the cards are densest."""
    diagram = view.diagram
    view.zoom_to(zoom)
    size = view.in_sight().size()
    cells = (diagram.top // size.height()) * 1e6 + diagram.left // size.width()
    _, inverse, counts = np.unique(cells, return_inverse=True, return_counts=True)
    crowd = inverse == counts.argmax()
    view.pin(QPointF(diagram.left[crowd].mean(), diagram.top[crowd].mean()), view.middle())

    def frame(move):
        move()
        view.viewport().repaint()

    def median(move):
        return statistics.median(seconds(partial(frame, move)) for _ in range(FRAMES))

    return median(lambda: view.pan(QPointF(15, 5))), median(lambda: view.zoom_to(view.zoom * 1.003))
