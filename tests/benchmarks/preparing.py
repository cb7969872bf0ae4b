"""Weights, orders, derived columns, filters, presets, kept trees and reloading, from a script."""

import contextlib
import io
import shlex
import tempfile
import time
import warnings
from functools import partial

import numpy as np

import gainwood
import main
from core.id3.warm_up import load_kernels
from tests.benchmarks.measure import report, synthetic_frame

SIZES = ["wee", "fair", "vast"]
TRAINING = {
    "Plain": ("", {}),
    "Counts": ("--row-weight copies", {"row_weight": "copies"}),
    "Survey weights": ("--row-weight share", {"row_weight": "share"}),
    "An order": (f"--order cup={','.join(SIZES)}", {"order": {"cup": SIZES}}),
    "A derived column": ("--derive 'r=ratio(share,copies)'", {"derive": "r=ratio(share,copies)"}),
    "A filter": ("--where cup=wee", {"where": {"cup": "wee"}}),
    "C4.5": ("--method c4.5", {"method": "c4.5"}),
    "CART": ("--method cart", {"method": "cart"}),
    "Pre-pruning": ("--pruning early", {"pruning": "early"}),
}


def run(quick):
    load_kernels()
    counts = (20, 10_000, 100_000 if quick else 1_000_000)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for title, steps in ("The command line, from CSV", commands), ("The library", library):
            times = [{name: _cpu(step) for name, step in steps(_frame(rows))} for rows in counts]
            lines = [[name, *(each[name] for each in times)] for name in times[0]]
            report(f"{title}: CPU seconds", ["Work", *(f"{rows:,} rows" for rows in counts)], lines)


def commands(frame):
    def command(line):
        return partial(_succeeding, line)

    frame[: len(frame) * 9 // 10].to_csv("old.csv", index=False)
    frame.to_csv("t.csv", index=False)
    for name, (options, _) in TRAINING.items():
        yield name, command(f"train t.csv --target target {options}")
    yield "inspect --gains", command("inspect t.csv --target target --gains")
    derived = TRAINING["A derived column"][0]
    saved = "-o p.gainwood --force"
    yield "Train, keep, save", command(f"train old.csv --target target {derived} --keep a {saved}")
    yield "Train the project", command(f"train p.gainwood --max-rules 3 {saved}")
    yield "keep", command("keep p.gainwood b")
    yield "compare", command("compare p.gainwood")
    yield "export --tree", command("export p.gainwood --tree a -o a.sql")
    yield "predict --tree", command("predict p.gainwood t.csv --tree a -o scored.csv")
    yield "reload", command(f"reload p.gainwood t.csv {saved}")


def library(frame):
    for name, (_, keywords) in TRAINING.items():
        yield name, partial(gainwood.fit, frame, "target", **keywords)
    inputs, target = frame.drop(columns="target"), frame.target
    yield "Estimator", partial(gainwood.TreeClassifier().fit, inputs, target)
    yield "sample_weight", partial(gainwood.TreeClassifier().fit, inputs, target, frame.copies)
    with warnings.catch_warnings(action="ignore"):
        old = frame[: len(frame) * 9 // 10]
        first = gainwood.fit(old, "target", **TRAINING["A derived column"][1]).keep("a")
        model = gainwood.fit(first, max_rules=3)
    yield "compare", model.compare
    yield "switch_to", partial(model.switch_to, "a")
    yield "predict", partial(first.predict, frame)
    yield "reload", partial(model.reload, frame)


def _frame(rows):
    random = np.random.default_rng(0)
    return synthetic_frame(rows, "mixed").assign(
        cup=random.choice(SIZES, rows),
        copies=random.integers(1, 6, rows),
        share=random.lognormal(size=rows).round(3) + 0.01,
    )


def _succeeding(line):
    if main.main(shlex.split(line)):
        raise RuntimeError(f"gainwood {line} failed")


def _cpu(step):
    quiet = io.StringIO()
    with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        started = time.process_time()
        step()
        return time.process_time() - started
