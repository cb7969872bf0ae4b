"""How accurate, small and honest the default tree is."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeRegressor

from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.model.datasets import read_outcomes, route_table
from core.model.training import train
from resources import EXAMPLES
from tests.benchmarks.measure import report

DATA = Path(__file__).parents[3] / "shared" / "data"


def run(quick):
    if DATA.is_dir():
        suite(seeds=[0] if quick else range(6))
    else:
        print("The classic tables in ../shared/data are absent, so they are left out.")
    coin_flips(10 if quick else 60)
    regression()


def folds_of(count, seed=0):
    folds = np.random.RandomState(seed).permutation(count) % 5
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(5)]


def cross_validated(table, seed=0):
    """Mean accuracy (or RMSE) and rules. Each fold is typed and trained as a table of its own."""
    results = []
    for rest, held in folds_of(table.row_count, seed):
        tree, test = train(table.take(rest)).tree, table.take(held)
        predicted = tree.prediction[route_table(tree, test)]
        truth = read_outcomes(tree.schema, test)
        if tree.schema.is_regression:
            results.append((np.sqrt(np.nanmean((predicted - truth) ** 2)), tree.leaf_count))
        else:
            results.append((np.mean(predicted == truth), tree.leaf_count))
    return np.mean(results, axis=0)


def overall(results):
    accuracy, rules = np.transpose(results)
    return [f"{accuracy.mean():.2%}", f"{np.exp(np.log(rules).mean()):.1f}"]


def suite(seeds):
    tables = {path.stem: read_table(path).table for path in sorted(DATA.glob("suite/*.csv"))}
    results = [[cross_validated(table, seed) for table in tables.values()] for seed in seeds]
    rows = [[name, *overall([result])] for name, result in zip(tables, results[0], strict=True)]
    report("Classic tables, fixed folds", ["Table", "Accuracy", "Rules"], rows)
    rows = [["Gainwood (target: 89.2%, 15)", *overall(results[0])]]
    for peer, figures in pd.read_csv(DATA / "suite-peers.csv").groupby("peer"):
        rows.append([f"{peer} (recorded)", *overall(figures[["accuracy", "leaves"]].to_numpy())])
    if results[1:]:
        rows.append([f"Gainwood, {len(results) - 1} other deals", *overall(np.vstack(results[1:]))])
    report("All tables", ["Learner", "Mean accuracy", "Rules (geometric mean)"], rows)


def coin_flips(repeats):
    rows = []
    for size in 100, 300, 2000:
        models = []
        for seed in range(repeats):
            random = np.random.default_rng([size, seed])
            frame = pd.DataFrame({f"n{i}": random.normal(size=size).round(2) for i in range(5)})
            for index in range(5):
                frame[f"c{index}"] = random.choice(list("abcdefgh"[: 2 + index]), size)
            frame["coin"] = random.choice(["heads", "tails"], size)
            models.append(train(table_from_frame(frame)))
        expected = np.mean([model.expected_score for model in models])
        bare = np.mean([model.tree.leaf_count == 1 for model in models])
        rows.append([size, f"{expected:.1%}", f"{bare:.0%}"])
    report("Coin flips (target: 50% ± 1.5)", ["Rows", "Expected accuracy", "Bare root"], rows)


def regression():
    penguins = next(example.path for example in EXAMPLES if "penguin" in example.title.lower())
    penguins = read_table(penguins).table
    mass = next(column.name for column in penguins.columns if "mass" in column.name.lower())
    tables = {
        "diabetes progression": table_from_frame(load_diabetes(as_frame=True, scaled=False).frame),
        "penguins: body mass": penguins.with_target(mass),
    }
    for name, target in ("adult", "age"), ("credit-g", "credit_amount"), ("segment", "hue-mean"):
        if DATA.is_dir():
            table = read_table(DATA / f"suite/{name}.csv").table
            tables[f"{name}: {target}"] = table.with_target(target)
    rows = []
    for name, table in tables.items():
        table = table.take(np.flatnonzero(~np.isnan(table.target.values)))
        figures = [*cross_validated(table), *scikit_learn_regression(table)]
        rows.append([name, *(f"{figure:.4g}" for figure in figures)])
    report("Regression", ["Table", "RMSE", "Rules", "scikit-learn RMSE", "Leaves"], rows)


def scikit_learn_regression(table):
    """Its tree, with alpha chosen by five folds from thirty along its own pruning path."""
    inputs = pd.get_dummies(table.to_frame()[[c.name for c in table.inputs]]).to_numpy(float)
    target, results = table.target.values, []
    for rest, held in folds_of(len(target)):
        learner = DecisionTreeRegressor(random_state=0)
        path = learner.cost_complexity_pruning_path(inputs[rest], target[rest]).ccp_alphas[::-1]
        alphas = np.unique(path[np.geomspace(1, len(path), 30).astype(int) - 1].clip(0))
        search = GridSearchCV(
            learner,
            {"ccp_alpha": alphas},
            scoring="neg_mean_squared_error",
            cv=KFold(5, shuffle=True, random_state=0),
        ).fit(inputs[rest], target[rest])
        error = np.sqrt(np.mean((search.predict(inputs[held]) - target[held]) ** 2))
        results.append((error, search.best_estimator_.get_n_leaves()))
    return np.mean(results, axis=0)
