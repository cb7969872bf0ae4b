import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import gainwood
from core.commands.options import CUSTOM, LEARNING
from gainwood import TreeClassifier, TreeRegressor


@parametrize_with_checks([TreeClassifier(), TreeRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::gainwood.GainwoodWarning")
@pytest.mark.parametrize("parameters", [{}, {"method": "id3"}, {"max_depth": 2, "balanced": True}])
def test_the_tree_is_that_of_fit(penguins, parameters):
    X, y = penguins.drop(columns="species").astype({"island": "category"}), penguins.species
    tree, model = TreeClassifier(**parameters).fit(X, y), gainwood.fit(penguins, **parameters)
    assert str(tree.model_) == str(model)
    assert tree.predict(X).tolist() == model.predict(X).tolist() == tree.model_.predict(X).tolist()
    assert tree.predict_proba(X) == pytest.approx(model.predict_proba(X).to_numpy())
    assert tree.feature_importances_.tolist() == model.columns()["importance"][X.columns].tolist()


def test_a_grid_search_over_a_pipeline_in_two_processes(penguins):
    X, y = penguins.drop(columns="species"), penguins.species
    scale = make_column_transformer((StandardScaler(), ["body_mass_g"]), remainder="passthrough")
    pipeline = Pipeline([("scale", scale), ("tree", TreeClassifier())])
    search = GridSearchCV(
        pipeline, {"tree__max_rules": [1, 6]}, cv=2, n_jobs=2, error_score="raise"
    )
    assert search.fit(X, y).best_params_ == {"tree__max_rules": 6}
    assert search.best_score_ > 0.9


def test_regression_with_text_and_blanks(penguins):
    penguins = penguins.dropna(subset="body_mass_g").sample(frac=1, random_state=0)
    X, y = penguins.drop(columns="body_mass_g"), penguins.body_mass_g
    assert cross_val_score(TreeRegressor(), X, y, cv=2).min() > 0.7


def test_nothing_is_guessed():
    X = pd.DataFrame({"id": range(40), "y": ["?", "a", "A", "b"] * 10})
    assert TreeClassifier().fit(X, X.id >= 20).feature_importances_.tolist() == [1, 0]
    assert TreeClassifier().fit(X, X.id // 2).classes_.tolist() == list(range(20))
    assert TreeRegressor(max_depth=0).fit(X, X.id % 2).predict(X)[0] == 0.5
    classes = ["", "a", " a", "?"] * 10
    assert TreeClassifier().fit(X[["y"]], classes).predict(X[["y"]]).tolist() == classes


def test_numbers_beside_text_stay_numbers():
    tree = TreeClassifier().fit([["a", 1], ["a", 2], ["a", None], ["a", 9]], [0, 0, 0, 1])
    assert tree.predict([["a", 1.5], ["b", 20]]).tolist() == [0, 1]


def test_the_likeliest_class_is_the_prediction_on_a_tie():
    tree = TreeClassifier().fit([[0], [0]], ["b", "a"])
    assert tree.predict([[0]])[0] == tree.classes_[tree.predict_proba([[0]]).argmax()] == "b"


def test_a_fitted_estimator_holds_no_rows():
    def pickled(rows):
        X = pd.DataFrame({"size": np.arange(rows) % 2, "name": [f"Ann{n}" for n in range(rows)]})
        tree = TreeClassifier(criterion="gain-ratio", max_depth=1).fit(X, X["size"] == 1)
        assert pickle.loads(pickle.dumps(tree)).predict(X).tolist() == list(X["size"] == 1)
        return pickle.dumps(tree)

    assert b"Ann" not in pickled(20)
    assert len(pickled(4000)) < len(pickled(20)) + 200


def test_a_bad_parameter_is_a_value_error_at_fit():
    tree = clone(TreeClassifier(weight={"c": 2}))
    with pytest.raises(ValueError, match="“c”"):
        tree.fit([[0], [1]], ["a", "b"])


def test_the_parameters_are_the_options_that_need_no_table():
    options = {option.name for option in LEARNING + CUSTOM}
    options -= {"task", "seed", "pruning_rows", "prune_on_ties", "where", "tie_order"}
    assert set(inspect.signature(TreeClassifier).parameters) == options | {"random_state"}
