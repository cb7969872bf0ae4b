"""Training time and memory, beside one tree from scikit-learn, YDF, XGBoost and LightGBM.

Every learner's clock starts at a pandas DataFrame, and each may use every core.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import gainwood
from core.id3.warm_up import load_kernels
from tests.benchmarks.measure import odd_frames, peak_megabytes, report, seconds, synthetic_frame
from tests.benchmarks.peers import PEERS, scikit_learn

SHAPES = "numbers", "mixed", "categories"


def our_tree(frame, depth):
    model = gainwood.fit(frame, "target", method="id3", folds=0, max_depth=depth)
    return model._tree.node_count


def automatic_score(frame):
    return gainwood.fit(frame, "target").estimate.score


LEARNERS = {"Gainwood": our_tree, **PEERS}


def run(quick):
    load_kernels()
    sizes = [100_000] if quick else [100_000, 1_000_000]
    full, shallow, automatic = [], [], []
    for rows in sizes:
        for shape in SHAPES:
            frame, case = synthetic_frame(rows, shape), f"{rows:,} {shape}"
            times, nodes = race(frame, None, list(LEARNERS)[:4])
            full.append([case, *times, min(times[1:]) / times[0], times[1] / times[0], nodes])
            tuned = seconds(partial(automatic_score, frame), 2)
            automatic.append([case, tuned, times[1], tuned / times[1]])
            times, _ = race(frame, 8, ["Gainwood", "XGBoost", "LightGBM"])
            shallow.append([case, *times, min(times[1:]) / times[0]])
    header = ["Table", *list(LEARNERS)[:4], "× fastest peer", "× scikit-learn", "Nodes, ours/its"]
    report("Full tree, seconds (target: 8× the fastest, 10× scikit-learn)", header, full)
    header = ["Table", "Gainwood", "XGBoost", "LightGBM", "× fastest peer"]
    report("Depth 8, seconds (target: no slower than LightGBM)", header, shallow)
    header = ["Table", "Automatic", "One scikit-learn fit", "Share (target: 1)"]
    report("Tuned, pruned and validated, seconds", header, automatic)
    weights(sizes[-1])
    odd_shapes(sizes[-1] // 10)
    if sys.platform == "linux":
        memory(sizes)


def race(frame, depth, names):
    times, nodes = [], []
    for name in names:
        LEARNERS[name](frame[:100], depth)  # which imports the library
        fit, counts = partial(LEARNERS[name], frame, depth), []
        once = seconds(lambda fit=fit, counts=counts: counts.append(fit()))
        times.append(min(once, seconds(fit, 2)) if once < 3 else once)
        nodes += counts
    return times, " / ".join(f"{count:,}" for count in nodes[:2] if count)


def weights(rows):
    random, results = np.random.default_rng(0), []
    for shape in SHAPES:
        frame = synthetic_frame(rows, shape)
        fit = partial(gainwood.fit, target="target", method="id3", folds=0)
        times = [seconds(partial(fit, frame), 3)]
        for column in random.integers(1, 6, rows), random.lognormal(0, 0.6, rows):
            times.append(seconds(partial(fit, frame.assign(w=column), row_weight="w"), 3))
        results.append([shape, *times, max(times[1:]) / times[0]])
    header = ["Table", "No weights", "Counts", "Survey weights", "Worst ratio (target: 1.5)"]
    report(f"Full tree of {rows:,} weighted rows, seconds", header, results)


def odd_shapes(rows):
    results = []
    for name, frame in odd_frames(rows).items():
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        peer = seconds(partial(scikit_learn, frame, None))
        tuned = seconds(partial(automatic_score, frame))
        results.append([name, seconds(partial(our_tree, frame, None)), tuned, peer])
    header = ["Table", "Full tree", "Automatic", "scikit-learn, full tree"]
    report(f"Other shapes, {rows:,} rows unless stated, seconds", header, results)


_OURS = """
from core.files.reading import read_table
from core.model.settings import Method, Settings
from core.model.training import train
train(read_table(path).table, Settings(Method({!r})))
"""
_THEIRS = """
import pandas
from tests.benchmarks.peers import PEERS
frame = pandas.read_csv(path)
frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
PEERS[{!r}](frame, 8)
"""


def memory(sizes):
    results, codes = [], [*map(_OURS.format, ("auto", "id3")), *map(_THEIRS.format, PEERS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, shape in [(rows, shape) for rows in sizes for shape in SHAPES[::2]]:
            synthetic_frame(rows, shape).to_csv(path, index=False)
            results.append([f"{rows:,} {shape}", *(peak_megabytes(code, path) for code in codes)])
    header = ["Table", "Automatic", "Textbook ID3", *(f"{name}, depth 8" for name in PEERS)]
    report("Peak MB of a process that reads a CSV and trains (target: 1,000)", header, results)
