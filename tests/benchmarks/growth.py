"""Training time and memory, beside one tree from scikit-learn, YDF, XGBoost and LightGBM.

Every learner starts from a table in memory, in the form that it prefers, and may use every core.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from core.files.frames import table_from_frame
from core.id3.warm_up import load_kernels
from core.model.settings import Method, Settings, Validation
from core.model.training import train
from core.support.threads import CORES
from tests.benchmarks.measure import odd_frames, report, seconds, synthetic_frame

SHAPES = "numbers", "mixed", "categories"


def gainwood(frame, depth):
    table = table_from_frame(frame)
    settings = Settings(Method.CUSTOM, validation=Validation.NONE, max_depth=depth)
    return lambda: len(train(table, settings).tree.prediction)


def automatic_score(table):
    return train(table).expected_score


def scikit_learn(frame, depth):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    # Codes, not one-hot columns: it has no categories, and this is its quicker substitute.
    codes = frame.apply(lambda c: c.cat.codes if c.dtype == "category" else c).to_numpy(np.float32)
    learner = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    if frame["target"].dtype == float:
        learner = DecisionTreeRegressor(max_depth=depth, random_state=0)
    return lambda: learner.fit(codes[:, :-1], codes[:, -1]).tree_.node_count


def ydf_tree(frame, depth):
    import ydf

    ydf.verbose(0)
    data = {name: c.to_numpy("S" if c.dtype == "category" else "f4") for name, c in frame.items()}
    learner = ydf.CartLearner(
        label="target",
        max_depth=-1 if depth is None else depth + 1,
        min_examples=1,
        validation_ratio=0.0,
        num_threads=CORES,
    )
    return lambda: learner.train(data).num_nodes()


def xgboost_tree(frame, depth):
    import xgboost

    inputs, target = frame.iloc[:, :-1], frame["target"].cat.codes
    options = {"max_depth": depth or 0, "lambda": 0, "min_child_weight": 0, "nthread": CORES}

    def fit():
        data = xgboost.QuantileDMatrix(inputs, target, enable_categorical=True)
        xgboost.train({**options, "objective": "binary:logistic"}, data, 1)

    return fit


def lightgbm_tree(frame, depth):
    import lightgbm

    inputs, target = frame.iloc[:, :-1], frame["target"].cat.codes
    options = {"max_depth": depth, "num_leaves": 2**depth, "min_data_in_leaf": 1, "verbose": -1}
    options |= {"objective": "binary", "num_threads": CORES}
    return lambda: (
        lightgbm.train(options, lightgbm.dataset_of(inputs, target), 1).num_trees() and None
    )


LEARNERS = {
    "Gainwood": gainwood,
    "scikit-learn": scikit_learn,
    "YDF": ydf_tree,
    "XGBoost": xgboost_tree,
    "LightGBM": lightgbm_tree,
}


def run(quick):
    load_kernels()
    sizes = [100_000] if quick else [100_000, 1_000_000]
    full, shallow, automatic = [], [], []
    for rows in sizes:
        for shape in SHAPES:
            frame, case = synthetic_frame(rows, shape), f"{rows:,} {shape}"
            times, nodes = race(frame, None, list(LEARNERS)[:4])
            full.append([case, *times, min(times[1:]) / times[0], times[1] / times[0], nodes])
            tuned = seconds(partial(automatic_score, table_from_frame(frame)), 2)
            automatic.append([case, tuned, times[1], tuned / times[1]])
            times, _ = race(frame, 8, ["Gainwood", "XGBoost", "LightGBM"])
            shallow.append([case, *times, min(times[1:]) / times[0]])
    header = ["Table", *list(LEARNERS)[:4], "× fastest peer", "× scikit-learn", "Nodes, ours/its"]
    report("Full tree, seconds (target: 4× the fastest, 10× scikit-learn)", header, full)
    header = ["Table", "Gainwood", "XGBoost", "LightGBM", "× fastest peer"]
    report("Depth 8, seconds (target: no slower than LightGBM)", header, shallow)
    header = ["Table", "Automatic", "One scikit-learn fit", "Share (target: 1)"]
    report("Tuned, pruned and validated, seconds", header, automatic)
    odd_shapes(sizes[-1] // 10)
    if sys.platform == "linux":
        memory(sizes)


def race(frame, depth, names):
    times, nodes = [], []
    for name in names:
        fit, counts = LEARNERS[name](frame, depth), []
        once = seconds(lambda fit=fit, counts=counts: counts.append(fit()))
        times.append(min(once, seconds(fit, 2)) if once < 3 else once)
        nodes += counts
    return times, " / ".join(f"{count:,}" for count in nodes[:2] if count)


def odd_shapes(rows):
    results = []
    for name, frame in odd_frames(rows).items():
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        peer = seconds(scikit_learn(frame, None))
        tuned = seconds(partial(automatic_score, table_from_frame(frame)))
        results.append([name, seconds(gainwood(frame, None)), tuned, peer])
    header = ["Table", "Full tree", "Automatic", "scikit-learn, full tree"]
    report(f"Other shapes, {rows:,} rows unless stated, seconds", header, results)


_PEAK = """
import sys, pathlib, re, pandas
from core.model.settings import Method, Settings
from core.files.reading import read_table
from core.model.training import train
from tests.benchmarks import growth
if sys.argv[2] in ("auto", "id3"):
    train(read_table(pathlib.Path(sys.argv[1])).table, Settings(Method(sys.argv[2])))
else:
    frame = pandas.read_csv(sys.argv[1])
    frame = frame.astype({key: "category" for key in frame.select_dtypes(exclude="number")})
    growth.LEARNERS[sys.argv[2]](frame, 8)()
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 // 10**6)
"""


def memory(sizes):
    results, learners = [], ["auto", "id3", *list(LEARNERS)[1:]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, shape in [(rows, shape) for rows in sizes for shape in SHAPES[::2]]:
            synthetic_frame(rows, shape).to_csv(path, index=False)
            command = [sys.executable, "-c", _PEAK, path]
            peaks = [int(subprocess.check_output([*command, name])) for name in learners]
            results.append([f"{rows:,} {shape}", *peaks])
    header = ["Table", "Automatic", "Textbook ID3", *(f"{name}, depth 8" for name in learners[2:])]
    report("Peak MB of a process that reads a CSV and trains (target: 1,000)", header, results)
