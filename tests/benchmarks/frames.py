"""Typed sources: a DataFrame to a full tree, opening Parquet, and memory from Parquet to a tree."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.id3.warm_up import load_kernels
from tests.benchmarks.growth import SHAPES, race
from tests.benchmarks.measure import peak_megabytes, report, seconds, synthetic_frame

_OURS = """
from core.files.reading import read_table
from core.model.settings import Method, Settings, Validation
from core.model.training import train
train(read_table(path).table, {})
"""
_TO_A_TREE = {
    "Full tree": _OURS.format("Settings(Method.CUSTOM, validation=Validation.NONE)"),
    "Automatic": _OURS.format("Settings()"),
    "scikit-learn, full tree": """
import pandas
from tests.benchmarks.peers import scikit_learn
scikit_learn(pandas.read_parquet(path), None)
""",
}


def run(quick):
    load_kernels()
    rows = 100_000 if quick else 1_000_000
    learners = ["Gainwood", "YDF", "XGBoost"]  # scikit-learn is slower: see the growth benchmark
    trees, opening, peaks = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        for shape in SHAPES:
            frame = synthetic_frame(rows, shape)
            times, _ = race(frame, None, learners)
            table = seconds(partial(table_from_frame, frame), 5)
            trees.append([shape, table, *times, min(times[1:]) / times[0]])
            frame.to_parquet(path)
            ours, theirs = (
                seconds(partial(read, path), 5) for read in (read_table, pd.read_parquet)
            )
            opening.append([shape, ours, theirs, ours / theirs])
            if sys.platform == "linux":
                peaks.append([shape, *(peak_megabytes(code, path) for code in _TO_A_TREE.values())])
    size = f"{rows:,} × 20"
    header = [size, "To a table", *learners, "× fastest peer"]
    report("DataFrame to full tree, seconds (target: 8× the fastest peer)", header, trees)
    header = [size, "Gainwood", "pandas", "Ratio"]
    report("Opening Parquet, seconds (target: at most 2× pandas)", header, opening)
    report("Peak MB, Parquet to tree (target: scikit-learn's)", [size, *_TO_A_TREE], peaks)
