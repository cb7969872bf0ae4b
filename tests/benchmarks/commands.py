"""Each command as a user waits for it, start-up included; then saving and opening alone."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.files.reading import read_table
from core.files.writing import write_table
from core.id3.warm_up import load_kernels
from core.project import Project, load_project, save_project
from tests.benchmarks.measure import every_shape, report, seconds

MAIN = Path(__file__).parents[2] / "main.py"
PEER = """\
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
frame = pd.read_csv("table.csv")
target = frame.pop("target")
for name in frame.select_dtypes(exclude="number"):
    frame[name] = frame[name].factorize()[0]
(DecisionTreeRegressor if target.dtype == float else DecisionTreeClassifier)().fit(frame, target)
"""
COMMANDS = [
    "--help",
    "inspect table.csv",
    "train table.csv --method id3 --folds 0",
    "train table.csv",
    "train table.csv -o tree.gainwood",
    "train table.csv -o tree.json -o rules.sql -o rules.py -o rules.txt",
    "train table.csv -o tree.svg",
    "train table.csv -o report.html",
    "predict tree.gainwood table.csv -o out.csv",
    "predict tree.gainwood table.csv -o out.parquet",
    "predict tree.gainwood table.csv -o out.xlsx",
]


def run(quick):
    frames = every_shape(quick)
    load_kernels()  # compiling happens once per install
    commands, files = [], []
    for frame in frames.values():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            frame.to_csv(folder / "table.csv", index=False)
            times = {f"gainwood {line}": _wait([MAIN, *line.split()], folder) for line in COMMANDS}
            times["Peer: pandas reads, scikit-learn fits once"] = _wait(["-c", PEER], folder)
            commands.append(times)
            files.append(_files(folder, frame))
    for title, first, columns in (
        ("The command line: seconds (processor seconds)", "Command", commands),
        ("Saving and opening: seconds", "Work", files),
    ):
        lines = [[work, *(column[work] for column in columns)] for work in columns[0]]
        report(title, [first, *frames], lines)


def _wait(arguments, folder):
    def processor():
        return os.times().children_user + os.times().children_system

    started, used = time.perf_counter(), processor()
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return f"{time.perf_counter() - started:.2f} ({processor() - used:.2f})"


def _files(folder, frame):
    path, table = folder / "tree.gainwood", read_table(folder / "table.csv").table
    project = load_project(path)
    works = {
        "Save a project with its tree": lambda: save_project(project, path),
        "Open it": lambda: load_project(path),
        "Save a project without a tree": lambda: save_project(Project(table), path),
        "Save as CSV": lambda: write_table(table, folder / "out.csv"),
        "Peer: pandas to_csv": lambda: frame.to_csv(folder / "out.csv", index=False),
        "Save as Parquet": lambda: write_table(table, folder / "out.parquet"),
        "Peer: pandas to_parquet": lambda: frame.to_parquet(folder / "out.parquet"),
        "Save as xlsx": lambda: write_table(table, folder / "out.xlsx"),
    }
    times = {name: seconds(work) for name, work in works.items()}
    times["Peer: pandas to_excel (small tables only)"] = (
        seconds(lambda: frame.to_excel(folder / "out.xlsx", index=False, engine="xlsxwriter"))
        if frame.size <= 250_000
        else ""
    )
    return times
