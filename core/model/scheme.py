"""Which rows score a tree, as the settings ask and the table allows."""

import numpy as np

from core.id3.dataset import Dataset
from core.model.datasets import read_outcomes, route_table
from core.model.estimate import drift_of
from core.model.settings import Settings, Validation
from core.model.splitting import Partition, Splitter, group_numbers
from core.model.validation import NEW_ROWS, Fit, Fold, Folds
from core.support.errors import GainwoodError
from core.support.wording import counted, percent
from core.table.column import Role
from core.table.contradictions import Contradiction
from core.table.table import Table
from core.tree.values import BLANK

_FEW_GROUPS = 10


class Scheme:
    """Either the recipe is repeated without some rows, or rows are kept from the tree itself."""

    def __init__(
        self, splitter: Splitter, data: Dataset, settings: Settings, test_table: Table | None
    ) -> None:
        validation = settings.validation
        if validation is Validation.TEST_FILE and test_table is None:
            raise GainwoodError("Choose a test file, or another way to estimate accuracy.")
        if validation is Validation.AUTO:
            validation = Validation.HOLD_OUT if splitter.is_large else Validation.FOLDS
        self._splitter, self._data, self._validation = splitter, data, validation
        self._share, self._test_table = settings.hold_out, test_table
        self._partitions: list[Partition] = []
        if validation is Validation.FOLDS:
            count = min(settings.folds, len(data.rows))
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
            return folds_of_test_file(fit, splitter.table, self._test_table)
        if not partitions:
            return None
        pairs = zip(repeated or [fit], partitions, strict=True)
        folds = tuple(Fold.of_rows(each, data, data.rows[held]) for each, (_, held) in pairs)
        cases = np.concatenate([np.flatnonzero(held) for _, held in partitions])
        units, periods, drift = splitter.units, splitter.periods, 0.0
        if periods is not None:
            predicted = fit.tree.prediction[data.route(fit.tree, data.rows)]
            losses = fit.tree.errors(predicted, data.outcomes[data.rows])
            drift = drift_of(losses.astype(float), periods)
        scope = splitter.scope(partitions)
        return Folds(
            folds,
            self._method if scope == NEW_ROWS else f"{self._method}, {scope}",
            scope=scope,
            units=None if units is None else units[cases],
            periods=None if periods is None else periods[cases],
            past_drift=drift,
        )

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


def folds_of_test_file(fit: Fit, table: Table, test_table: Table) -> Folds:
    """A test file's rows. If it has the training table's Group, they count by their groups."""
    tree, refusal = fit.sequence.tree, "The test file cannot be used."
    try:
        truth, ends = read_outcomes(tree.schema, test_table), route_table(tree, test_table)
    except Contradiction as error:
        raise Contradiction(f"{refusal} {error.problem}", error.column, error.choice) from error
    except GainwoodError as error:
        raise GainwoodError(f"{refusal} {error}") from error
    rows = np.flatnonzero(~np.isnan(truth) if tree.schema.is_regression else truth != BLANK)
    if len(rows) == 0:
        raise GainwoodError(f"“{tree.schema.target.name}” is blank in every row of the test file.")
    fold = Fold(fit, rows, ends[rows], truth[rows])
    names = {column.name for column in table.columns if column.role is Role.GROUP}
    group = next((column for column in test_table.columns if column.name in names), None)
    units = None if group is None else group_numbers(group, rows)
    return Folds((fold,), "a separate test file", test_table, units=units)
