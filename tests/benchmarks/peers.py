"""One tree from each peer, from a DataFrame whose last column is the target, on every core.

Each returns its tree's node count, if it tells one. Nothing of Gainwood is imported, so that a
peer's peak memory is its own.
"""

import os

import numpy as np


def scikit_learn(frame, depth):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    # Codes, not one-hot columns: it has no categories, and this is its quicker substitute.
    codes = frame.assign(
        **{name: frame[name].cat.codes for name in frame.select_dtypes("category")}
    )
    learner = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    if frame["target"].dtype == float:
        learner = DecisionTreeRegressor(max_depth=depth, random_state=0)
    return learner.fit(codes.iloc[:, :-1], codes["target"]).tree_.node_count


def ydf_tree(frame, depth):
    import ydf

    def array(column):  # quicker than what YDF makes of a frame by itself
        if column.dtype == "category":
            return column.cat.categories.to_numpy("S").take(column.cat.codes)
        return column.to_numpy(np.float32)

    ydf.verbose(0)
    learner = ydf.CartLearner(
        label="target",
        max_depth=-1 if depth is None else depth + 1,
        min_examples=1,
        validation_ratio=0.0,
        num_threads=_cores(),
    )
    return learner.train({name: array(column) for name, column in frame.items()}).num_nodes()


def xgboost_tree(frame, depth):
    import xgboost

    inputs, target = frame.iloc[:, :-1], frame["target"].cat.codes
    options = {"max_depth": depth or 0, "lambda": 0, "min_child_weight": 0, "nthread": _cores()}
    data = xgboost.QuantileDMatrix(inputs, target, enable_categorical=True)
    xgboost.train({**options, "objective": "binary:logistic"}, data, 1)


def lightgbm_tree(frame, depth):
    import lightgbm

    inputs, target = frame.iloc[:, :-1], frame["target"].cat.codes
    options = {"max_depth": depth, "num_leaves": 2**depth, "min_data_in_leaf": 1, "verbose": -1}
    options |= {"objective": "binary", "num_threads": _cores()}
    lightgbm.train(options, lightgbm.Dataset(inputs, target), 1)


def _cores():
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


PEERS = {
    "scikit-learn": scikit_learn,
    "YDF": ydf_tree,
    "XGBoost": xgboost_tree,
    "LightGBM": lightgbm_tree,
}
