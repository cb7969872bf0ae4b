"""C4.5 beside Weka's J48, on the classic tables."""

from dataclasses import replace

import pandas as pd

from core.files.reading import read_table
from core.model.settings import Method
from tests.benchmarks.accuracy import DATA, UNSCORED, cross_validated
from tests.benchmarks.measure import report


def run(quick):
    if not DATA.is_dir():
        print("The classic tables in ../shared/data are absent, so there is nothing to compare.")
        return
    peers = pd.read_csv(DATA / "suite-peers.csv").set_index(["peer", "table"]).loc["j48"]
    rows = []
    for name, (their_accuracy, their_leaves) in peers.iterrows():
        table = read_table(DATA / f"suite/{name}.csv").table
        has_blanks = any(column.missing for column in table.inputs)
        if quick and has_blanks:
            continue
        accuracy, leaves = cross_validated(table, settings=replace(UNSCORED, method=Method.C45))
        figures = f"{accuracy:.2%}", f"{their_accuracy:.2%}", f"{leaves:.1f}", f"{their_leaves:.1f}"
        rows.append([name, "yes" if has_blanks else "no", *figures])
    header = ["Table", "Blanks", "Accuracy", "J48", "Leaves", "J48"]
    title = "C4.5, fixed folds (target without blanks: J48's within half a point and 5% of leaves)"
    report(title, header, sorted(rows, key=lambda row: row[1]))
