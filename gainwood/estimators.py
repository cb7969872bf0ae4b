"""The learner as scikit-learn estimators."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn import utils
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from core.commands.training import trained
from core.model.datasets import route_table
from core.model.evaluation import column_importance
from core.project import Project
from core.project.visible import bare_model
from core.support.errors import GainwoodError
from core.table.column import Column, Role
from core.table.names import distinct_names
from core.table.table import Table
from core.tree.impurity import TIE
from gainwood.fitting import TRAINING
from gainwood.frames import column_names, rows_of_classes, table_of
from gainwood.keywords import Keywords, class_name
from gainwood.model import Model

_NO_TABLE = Table(())


class _TreeEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> utils.Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _fit(
        self, X: Any, y: pd.Series, outcomes: pd.Series, sample_weight: Any, **options: Any
    ) -> np.ndarray:
        """Learns `outcomes`, which stand for `y`. Returns a row for each of the tree's classes."""
        frame, options = self._frame(X, reset=True), self.get_params() | options
        utils.check_consistent_length(frame, outcomes)
        labels = getattr(self, "feature_names_in_", [f"x{place}" for place in frame.columns])
        with _as_value_errors():
            names = column_names(pd.Index(labels))
            self._names = [names[label] for label in labels]
            target, weight = distinct_names([str(y.name or "y"), "sample_weight"], self._names)
            inputs = table_of(frame, dict(enumerate(self._names))).columns
            (outcome,) = table_of(outcomes.to_frame(0), {0: target}).columns
            columns = [column.with_role(Role.INPUT) for column in inputs]
            if sample_weight is not None:
                weights = pa.array(_checked_weights(sample_weight, len(frame)))
                columns.append(Column.from_cells(weight, weights).with_role(Role.WEIGHT))
            table = Table((*columns, outcome.with_role(Role.TARGET)))

            seed = options.pop("random_state")
            if not isinstance(seed, Integral):
                seed = utils.check_random_state(seed).randint(2**31 - 1)
            keywords = Keywords(options | {"seed": seed, "folds": 0}, TRAINING)
            _, model, notices = trained(Project(table), keywords)
        shares = dict(column_importance(model))
        self.feature_importances_ = np.array([shares.get(name, 0.0) for name in self._names])
        bare = bare_model(model, _NO_TABLE)
        self._tree, rows = bare.tree, rows_of_classes(model)
        self.model_ = Model(Project(_NO_TABLE, model.settings, bare), notices, y.take(rows), names)
        return rows

    def _route(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        frame, asked = self._frame(X, reset=False), {f.name for f in self._tree.asked}
        if not asked:
            return np.zeros(len(frame), np.intp)
        with _as_value_errors():
            names = {place: name for place, name in enumerate(self._names) if name in asked}
            return route_table(self._tree, table_of(frame, names))

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """X with its columns numbered. A frame keeps its dtypes, which an array would lose."""
        if isinstance(X, pd.DataFrame) and X.size:
            validate_data(self, X, skip_check_array=True, reset=reset)
            return X.set_axis(range(X.shape[1]), axis=1)
        dtype = object if isinstance(X, list) else None  # or numbers beside text would become text
        array = validate_data(self, X, dtype=dtype, ensure_all_finite=False, reset=reset)
        return pd.DataFrame(array, copy=False)


class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """A decision tree classifier that takes categories, text and blanks as they are.

    Every column is an input, and nothing is guessed. The parameters are the options of
    `gainwood.fit`; None leaves one at its default.

    Parameters
    ----------
    method : {"auto", "id3", "c4.5", "cart", "custom"}, optional
        A small tree pruned by cross-validation, a book's tree, or one with your own settings.
        The default is "auto", or "custom" if any parameter from `branching` to `weight` is set.
    criterion : {"gain", "gain-ratio", "gini"}, optional
    max_rules : int, optional
        The best tree with at most this many leaves.
    branching : {"per-value", "grouped", "two-way"}, optional
    charge : bool
        Charge a column's gain for the cuts or values tried.
    max_depth, min_leaf_rows : int, optional
    min_gain : float, optional
    pruning : {"none", "errors", "entropy", "reduced-error", "pessimistic", "early"}, optional
    alpha : float, optional
        The cost of a leaf. By default it is cross-validated.
    confidence : float, optional
        Of pessimistic pruning.
    pruning_share : float, optional
        Of the rows, held out for reduced-error or early pruning.
    balanced : bool
        Weigh every class equally.
    weight : dict from class to float, optional
    random_state : int, RandomState or None
        Decides the folds that pruning is tuned on.

    Attributes
    ----------
    classes_ : ndarray
    feature_importances_ : ndarray
        Each column's share of the tree's gain.
    model_ : gainwood.Model
        The tree, to print or export. It holds no training rows.
    n_features_in_ : int
    feature_names_in_ : ndarray

    Examples
    --------
    >>> X = pd.DataFrame({"sky": ["sun", "rain", None, "sun"], "wind": [3, 9, 4, np.nan]})
    >>> tree = TreeClassifier().fit(X, ["go", "stay", "stay", "go"])
    >>> tree.predict(pd.DataFrame({"sky": ["sun"], "wind": [5]}))
    array(['go'], dtype='<U4')
    """

    def __init__(
        self,
        *,
        method: str | None = None,
        criterion: str | None = None,
        max_rules: int | None = None,
        branching: str | None = None,
        charge: bool = False,
        max_depth: int | None = None,
        min_leaf_rows: int | None = None,
        min_gain: float | None = None,
        pruning: str | None = None,
        alpha: float | None = None,
        confidence: float | None = None,
        pruning_share: float | None = None,
        balanced: bool = False,
        weight: Mapping[Any, float] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method, self.criterion, self.max_rules = method, criterion, max_rules
        self.branching, self.charge, self.max_depth = branching, charge, max_depth
        self.min_leaf_rows, self.min_gain = min_leaf_rows, min_gain
        self.pruning, self.alpha, self.pruning_share = pruning, alpha, pruning_share
        self.confidence = confidence
        self.balanced, self.weight, self.random_state = balanced, weight, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree on a DataFrame or a 2-D array. Whole weights are as repeated rows."""
        values, y = _checked_target(y)
        check_classification_targets(values)
        self.classes_, codes = np.unique(values, return_inverse=True)
        labels = [class_name(value) for value in self.classes_]
        if len(set(labels) - {""}) < len(labels):  # a table would take " a" for "a", "" for a blank
            labels = distinct_names(labels)
        outcomes = pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels)))
        self._class_codes = codes[self._fit(X, y, outcomes, sample_weight)]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class."""
        nodes = self._route(X)
        return self.classes_[self._class_codes[self._tree.prediction[nodes]]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's probability, in the order of `classes_`. Class weights leave it alone."""
        nodes = self._route(X)
        shares, predicted = self._tree.probabilities[nodes], self._tree.prediction[nodes]
        # scikit-learn expects the largest share to be the prediction's, also on a tie.
        highest = shares.max(axis=1)
        tied = np.flatnonzero(np.isclose(shares, highest[:, None], rtol=TIE, atol=0).sum(1) > 1)
        tied = tied[np.isclose(shares[tied, predicted[tied]], highest[tied])]
        shares[tied, predicted[tied]] = np.nextafter(highest[tied], 1)
        of_all = np.zeros((len(nodes), len(self.classes_)))  # a class may have had no weight
        of_all[:, self._class_codes] = shares
        return of_all


class TreeRegressor(RegressorMixin, _TreeEstimator):
    """A regression tree that takes categories, text and blanks as they are.

    It has the parameters and attributes of `TreeClassifier` that are not about classes. Questions
    are ranked by how much they lower the variance.

    Examples
    --------
    >>> X = pd.DataFrame({"town": ["Oslo", "Oslo", "Bergen", "Bergen"]})
    >>> TreeRegressor().fit(X, [70, 80, 220, 240]).predict(X)
    array([ 75.,  75., 230., 230.])
    """

    def __init__(
        self,
        *,
        method: str | None = None,
        max_rules: int | None = None,
        branching: str | None = None,
        charge: bool = False,
        max_depth: int | None = None,
        min_leaf_rows: int | None = None,
        min_gain: float | None = None,
        pruning: str | None = None,
        alpha: float | None = None,
        pruning_share: float | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method, self.max_rules = method, max_rules
        self.branching, self.charge, self.max_depth = branching, charge, max_depth
        self.min_leaf_rows, self.min_gain = min_leaf_rows, min_gain
        self.pruning, self.alpha, self.pruning_share = pruning, alpha, pruning_share
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree on a DataFrame or a 2-D array. Whole weights are as repeated rows."""
        _, y = _checked_target(y)
        self._fit(X, y, y.astype(float), sample_weight, task="number")
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The mean of the training rows where each row ends."""
        nodes = self._route(X)
        return self._tree.prediction[nodes]


def _checked_target(y: Any) -> tuple[np.ndarray, pd.Series]:
    values = utils.column_or_1d(y, warn=True)
    utils.assert_all_finite(values, input_name="y")
    return values, pd.Series(values, name=getattr(y, "name", None))


def _checked_weights(sample_weight: Any, rows: int) -> np.ndarray:
    if isinstance(sample_weight, Real):
        sample_weight = np.full(rows, sample_weight)
    weights = utils.check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows.")
    return weights


@contextmanager
def _as_value_errors() -> Iterator[None]:
    """scikit-learn's tools expect a ValueError for bad data or a bad parameter."""
    try:
        yield
    except GainwoodError as error:
        raise ValueError(str(error)) from None
