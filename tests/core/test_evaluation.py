import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics as reference
from sklearn.tree import DecisionTreeClassifier

from core.files.frames import table_from_frame
from core.model import metrics
from core.model.evaluation import UNSEEN_CLASS, column_importance, evaluate
from core.model.settings import Method, Settings, Validation
from core.model.steering import make_leaf
from core.model.training import train
from core.table.table import Table
from core.tree.values import NEW

SHALLOW = Settings(method=Method.CUSTOM, max_depth=3)


def noisy_frame(classes, rows=150, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=["a", "b", "c"])
    signal = (frame.a + frame.b / 2 + random.normal(size=rows) / 2).round(2)
    frame["y"] = pd.qcut(signal, classes, list("pqrs"[:classes])).astype(str) if classes else signal
    return frame


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("validation", [Validation.FOLDS, Validation.HOLD_OUT])
def test_class_scores_equal_scikit_learns(classes, validation):
    settings = Settings(method=Method.CUSTOM, max_depth=3, validation=validation)
    model = train(table_from_frame(noisy_frame(classes)), settings)
    found, held = evaluate(model), model.held_out
    pair = held.truth, held.predicted

    assert (found.confusion == reference.confusion_matrix(*pair)).all()
    assert found.accuracy == pytest.approx(reference.accuracy_score(*pair))
    assert found.accuracy == pytest.approx(model.expected_score)
    expected = reference.precision_recall_fscore_support(*pair, zero_division=np.nan)
    ours = [[s.precision, s.recall, s.f1, s.rows] for s in found.scores]
    np.testing.assert_allclose(np.transpose(ours), expected)
    folds = np.split(np.arange(len(held.truth)), np.cumsum(held.fold_sizes)[:-1])
    for index, score in enumerate(found.scores):
        positive, chances = held.truth == index, held.probabilities(index)
        areas = [reference.roc_auc_score(positive[fold], chances[fold]) for fold in folds]
        pairs = [positive[fold].sum() * (~positive[fold]).sum() for fold in folds]
        assert score.auc == pytest.approx(np.average(areas, weights=pairs))
        if len(folds) == 1:
            curve = reference.roc_curve(positive, chances, drop_intermediate=False)
            np.testing.assert_allclose(score.roc, curve[:2], atol=1e-12)
    assert found.auc == pytest.approx(np.mean([score.auc for score in found.scores]))


def test_regression_scores_equal_scikit_learns():
    model = train(table_from_frame(noisy_frame(0)), SHALLOW)
    found, pair = evaluate(model), (model.held_out.truth, model.held_out.predicted)
    assert found.rmse == pytest.approx(reference.root_mean_squared_error(*pair))
    assert found.mae == pytest.approx(reference.mean_absolute_error(*pair))
    assert found.r2 == pytest.approx(reference.r2_score(*pair))


def test_importance_equals_scikit_learns():
    frame = noisy_frame(2, rows=400)
    model = train(table_from_frame(frame), Settings(method=Method.CUSTOM, max_depth=2))
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=2).fit(frame[list("abc")], frame.y)
    expected = {n: s for n, s in zip("abc", peer.feature_importances_, strict=True) if s}
    assert len(expected) > 1
    assert dict(column_importance(model)) == pytest.approx(expected)


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (7, 9), (9, 9), (1, 1), (400, 1000)])
def test_the_interval_is_wilsons(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert metrics.wilson_interval(successes, trials) == pytest.approx(tuple(expected))


def test_cells_hold_their_rows_and_mistakes_come_fullest_first():
    frame = noisy_frame(4)
    found = evaluate(train(table_from_frame(frame), SHALLOW))
    cells = found.commonest_mistakes()
    sizes = [len(found.rows_in(*cell)) for cell in cells]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == round(len(frame) * (1 - found.accuracy))
    assert set(frame.y[found.rows_in(*cells[0])]) == {found.labels[cells[0][0]]}


def test_a_class_only_in_the_test_file_of_a_version_1_project_counts_as_wrong():
    table = Table.from_rows(["x", "y"], [["a", "p"], ["b", "q"]] * 3)
    test = Table.from_rows(["x", "y"], [["a", "p"], ["a", "q"]])
    model = train(table, Settings(validation=Validation.TEST_FILE), test_table=test)
    model.folds.folds[0].truth[1] = NEW
    found = evaluate(model)
    assert found.labels == ("p", "q", UNSEEN_CLASS)
    assert found.accuracy == found.scores[0].precision == 0.5
    assert math.isnan(found.scores[1].recall)
    assert math.isnan(found.scores[1].auc)


def test_a_hand_edited_tree_has_no_evaluation():
    leaf = make_leaf(train(table_from_frame(noisy_frame(2)), SHALLOW), 0)
    assert evaluate(leaf) is None
    assert column_importance(leaf) == []
