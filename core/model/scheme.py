"""Which rows score a tree, as the settings ask and the table allows."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from core.id3.dataset import Dataset
from core.model.datasets import column_like, read_outcomes, read_values, route_table
from core.model.estimate import drift_of
from core.model.settings import Requirement, Settings, Validation
from core.model.splitting import Partition, Splitter, group_numbers
from core.model.training_filter import meets
from core.model.validation import NEW_ROWS, Fit, Fold, Folds
from core.model.weights import observation_count, weights_of
from core.support.errors import GainwoodError
from core.support.wording import counted, percent
from core.table.column import Column, Role
from core.table.contradictions import Contradiction
from core.table.features import feature_of
from core.table.table import Table
from core.tree.schema import Feature, given_features

_FEW_GROUPS = 10
_ROWS_FOR_ONE_RMSE = 100_000  # a few huge errors decide an RMSE, and a fifth may miss them all
_REFUSAL = "The test file cannot be used."


class Scheme:
    """Either the recipe is repeated without some rows, or rows are kept from the tree itself."""

    def __init__(
        self, splitter: Splitter, data: Dataset, settings: Settings, test_table: Table | None
    ) -> None:
        validation, splitter = settings.validation, splitter.for_estimate()
        if validation is Validation.TEST_FILE and test_table is None:
            raise GainwoodError("Choose a test file, or another way to estimate accuracy.")
        if validation is Validation.AUTO:
            is_noisy = data.schema.is_regression and observation_count(data) < _ROWS_FOR_ONE_RMSE
            is_enough = splitter.is_large and not is_noisy
            validation = Validation.HOLD_OUT if is_enough else Validation.FOLDS
        self._splitter, self._data, self._validation = splitter, data, validation
        self._share, self._where, self._test_table = settings.hold_out, settings.where, test_table
        self._partitions: list[Partition] = []
        if validation is Validation.FOLDS:
            count = min(settings.folds, len(splitter.everything))
            self._partitions = splitter.folds(count, splitter.everything)
        elif validation in (Validation.HOLD_OUT, Validation.SET_ASIDE):
            self._partitions = splitter.hold_out(settings.hold_out)
        sets_aside = validation is Validation.SET_ASIDE and self._partitions
        self.learnt = self._partitions[0].learnt if sets_aside else splitter.everything
        """The cases that the tree on show learns from."""
        self.repeats = [] if sets_aside else self._partitions
        """The partitions that need a fit of their own."""

    def folds(self, fit: Fit, repeated: list[Fit]) -> Folds | None:
        """The held-out rows of the tree on show, given the fit to each of `repeats`."""
        splitter, data, partitions = self._splitter, self._data, self._partitions
        if self._validation is Validation.TEST_FILE and self._test_table is not None:
            return folds_of_test_file(fit, splitter.table, self._test_table, self._where)
        if not partitions:
            return None
        pairs = zip(repeated or [fit], partitions, strict=True)
        folds = tuple(Fold.of_rows(each, data, *splitter.part(held)) for each, (_, held) in pairs)
        scope = splitter.scope(partitions)
        return Folds(
            folds,
            self._method if scope == NEW_ROWS else f"{self._method}, {scope}",
            scope=scope,
            units=_joined([splitter.units_of(held) for _, held in partitions]),
            periods=_joined([splitter.periods_of(held) for _, held in partitions]),
            past_drift=self._past_drift(fit),
        )

    def _past_drift(self, fit: Fit) -> float:
        data, periods = self._data, self._splitter.periods_of(self._splitter.everything)
        if periods is None:
            return 0.0
        predicted = fit.tree.prediction[data.route(fit.tree, data.rows)]
        losses = fit.tree.errors(predicted, data.outcomes[data.rows]).astype(float)
        weights = data.weights_of(data.rows)
        observations = None if weights is None else weights / data.observation_weight
        return drift_of(losses, periods, observations)

    @property
    def notices(self) -> list[str]:
        splitter = self._splitter
        if self._validation in (Validation.NONE, Validation.TEST_FILE):
            return []
        if splitter.group is not None and splitter.unit_count < _FEW_GROUPS:
            found = f"“{splitter.group.name}” has only {counted(splitter.unit_count, 'group')}"
            if self._partitions:
                return [f"{found} to hold out, so the figure is rough."]
            return [f"{found}: too few to hold any out, so the tree was not tested."]
        if splitter.time_columns and not self._partitions:
            name = splitter.time_columns[0].name
            return [f"“{name}” has too few later rows to hold out, so the tree was not tested."]
        return []

    @property
    def _method(self) -> str:
        count, is_timed = len(self._partitions), self._splitter.times is not None
        if self._validation is Validation.FOLDS:
            if is_timed and self._splitter.group is None:
                return f"{counted(count, 'step')} forward in time"
            return f"{count}-fold cross-validation"
        if self._validation is Validation.SET_ASIDE:
            return "a share set aside"
        return "a hold-out" if is_timed else f"a {percent(self._share)} hold-out"


def _joined(parts: list[np.ndarray | None]) -> np.ndarray | None:
    known = [part for part in parts if part is not None]
    return np.concatenate(known) if known else None


def folds_of_test_file(
    fit: Fit, table: Table, test_table: Table, where: Sequence[Requirement] = ()
) -> Folds:
    """A test file's rows. The filter, the Weight and the Group apply if it has their columns."""
    try:
        fold = _test_fold(fit, table, test_table, where)
    except Contradiction as error:
        raise Contradiction(f"{_REFUSAL} {error.problem}", error.column, error.choice) from error
    except GainwoodError as error:
        raise GainwoodError(f"{_REFUSAL} {error}") from error
    names = [column.name for column in table.columns if column.role is Role.GROUP]
    group = column_like(names[0], test_table) if names else None
    units = None if group is None else group_numbers(group, fold.rows)
    return Folds((fold,), "a separate test file", test_table, units=units)


def _has(test_table: Table, feature: Feature) -> bool:
    return all(column_like(each.name, test_table) is not None for each in given_features([feature]))


def _weight_column(table: Table, test_table: Table) -> Column | None:
    if table.weight is None or not _has(test_table, feature := feature_of(table.weight)):
        return None
    if feature.derivation is None:
        return column_like(feature.name, test_table)
    weights = pa.array(read_values(feature, test_table), from_pandas=True)
    return Column.from_cells(feature.name, weights)


def _test_fold(fit: Fit, table: Table, test_table: Table, where: Sequence[Requirement]) -> Fold:
    tree, used = fit.sequence.tree, np.ones(test_table.row_count, bool)
    schema, weights = tree.schema, None
    for requirement in where:
        feature = feature_of(table.column(requirement.column))
        if _has(test_table, feature):
            used &= meets(requirement, feature, read_values(feature, test_table))
    if len(used) and not used.any():
        raise GainwoodError(f"None of its rows meets the training filter: {schema.trained_on}.")
    if (column := _weight_column(table, test_table)) is not None:
        weights = weights_of(column, used)
        used = weights > 0
    truth, ends = read_outcomes(schema, test_table, used=used), route_table(tree, test_table)
    tested = Dataset(schema, (), truth, weights)
    if len(rows := tested.rows) == 0:
        raise GainwoodError(f"“{schema.target.name}” is blank in every row of the test file.")
    return Fold(fit, rows, ends[rows], truth[rows], tested.weights_of(rows))
