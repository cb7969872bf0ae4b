"""Divides the rows into those that a tree learns from and those that test it.

Tuning, reduced-error pruning, the estimate and the leak check all take their rows from here, so
the same holds for each: copies and groups stay on one side, and with a Time the test comes later.
Rows are given as masks over the cases. A case is a row that has an outcome or, where a row is a
count of several, one of those: so counts are divided exactly as repeated rows would be.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.id3.dataset import Dataset
from core.model.copies import find_copies, may_be_respondents
from core.model.validation import NEW_ROWS, PERIODS
from core.model.weights import has_counts, observation_count
from core.support.wording import percent
from core.table.column import Column, Role
from core.table.groups import plural_of
from core.table.table import Table
from core.table.times import time_ranks
from core.tree.values import is_blank

TUNING_FOLDS = 5

_ROWS_FOR_ONE_FOLD = 20_000  # from here on, one held-out part measures well enough
_UNITS_FOR_ONE_FOLD = 1000
_MOST_CASES = 4_000_000  # larger counts are divided in bundles
_LATE_SHARE = _UNSEEN_SHARE = 1 / 3  # where rows must be both later and of other groups


class Partition(NamedTuple):
    learnt: np.ndarray
    held: np.ndarray


class Part(NamedTuple):
    """Some cases as table rows, each once, and the weight of each that is among those cases."""

    rows: np.ndarray
    weights: np.ndarray | None


class Splitter:
    """A unit is what cannot be divided: a group, a row with its copies, or else a single row."""

    def __init__(self, table: Table, data: Dataset, seed: int, whole_rows: bool = False) -> None:
        self.table, self._data, self._seed = table, data, seed
        self.group = next((c for c in table.columns if c.role is Role.GROUP), None)
        self.time_columns = [column for column in table.columns if column.role is Role.TIME]
        units = copies = find_copies(data)
        if self.group is not None:
            units = _joined(group_numbers(self.group, data.rows), copies)
        self._has_copies = copies is not None
        self._starts: np.ndarray | None = None  # each row's first case, unless each row is one
        self._counts: np.ndarray | int = 1  # of each case
        lengths: np.ndarray | int = 1
        weights = data.weights_of(data.rows)
        if weights is not None and has_counts(data) and (units is None or self.time_columns):
            lengths, self._counts = _cases_of_counts(weights)
            self._starts = np.cumsum(lengths) - lengths
        if whole_rows:
            units = np.arange(len(data.rows))
        self.is_divided = self._starts is not None
        """Whether a row may have several cases, and so be on both sides of a partition."""
        self.everything = np.ones(np.sum(lengths) if self.is_divided else len(data.rows), bool)
        self._lengths = lengths
        self.units = None if units is None else np.repeat(units, lengths)
        """Each case's unit, from 0. None if each is its own."""
        self.times: np.ndarray | None = None
        """For each case, the share of the cases that came before it."""
        if self.time_columns:
            ranks = time_ranks(self.time_columns, table.columns, data.rows)
            ranks = np.repeat(ranks if copies is None else _least_of(copies, ranks), lengths)
            counts = np.bincount(ranks)
            self.times = ((np.cumsum(counts) - counts) / len(ranks))[ranks]
        self.unit_count = len(self.everything) if units is None else int(units.max()) + 1
        self.is_large = (
            observation_count(data) >= _ROWS_FOR_ONE_FOLD and self.unit_count >= _UNITS_FOR_ONE_FOLD
        )

    def for_estimate(self) -> Splitter:
        """A splitter of the same cases, which keeps each row whole if it may be one respondent.

        Tuning still divides such a row, so that the tree is that of the repeated rows.
        """
        if self.units is None and may_be_respondents(self._data):
            return Splitter(self.table, self._data, self._seed, whole_rows=True)
        return self

    def part(self, cases: np.ndarray) -> Part:
        data = self._data
        if self._starts is None or cases.all():
            rows = data.rows if cases.all() else data.rows[cases]
            return Part(rows, data.weights_of(rows))
        weights = np.add.reduceat(cases * self._counts, self._starts)
        return Part(data.rows[weights > 0], weights[weights > 0])

    def cases_of(self, rows: Sequence[int]) -> np.ndarray:
        """The mask of all the cases of these table rows."""
        return np.repeat(np.isin(self._data.rows, rows), self._lengths)

    def folds(self, count: int, included: np.ndarray) -> list[Partition]:
        """Up to `count` partitions of the included cases. No case is held out twice."""
        if self.times is not None and self.group is None:
            # Each step of the later half is tested by all that came before it.
            steps = self._periods(2 * count)
            starts = np.unique(steps[included])
            sides = [(steps < start, steps == start) for start in starts[len(starts) // 2 :]]
        else:
            parts = self._places % count
            early, late = self._early_and_late(_LATE_SHARE, included)
            sides = [(early & (parts != part), late & (parts == part)) for part in range(count)]
        return usable(sides, included)

    def hold_out(self, share: float) -> list[Partition]:
        """One partition that holds out this share of all cases, or none if they are too few."""
        places = self._places
        picked = np.ceil((places + 1) * share - 1e-9) > np.ceil(places * share - 1e-9)
        if self.times is None:
            return usable([(~picked, picked)], self.everything)
        return self.hold_out_of(self.everything, share)

    def hold_out_of(self, included: np.ndarray, share: float) -> list[Partition]:
        """The same for some cases. It is chosen apart from the folds, which may have made them."""
        early, late = self._early_and_late(share, included)
        if self.times is not None and self.group is None:
            return usable([(early, late)], included)
        places = np.flatnonzero(np.bincount(self._places[included]))
        count = round(len(places) * (share if self.times is None else _UNSEEN_SHARE))
        chosen = places[np.linspace(0, len(places), count, endpoint=False).astype(int)]
        picked = np.isin(self._places, chosen, kind="table")
        return usable([(early & ~picked, late & picked)], included)

    def trials(self, included: np.ndarray) -> list[Partition]:
        """The partitions that tune a tree of the included cases."""
        if self.is_large and self.times is not None:
            found = self.hold_out_of(included, 1 / TUNING_FOLDS)
        else:
            found = self.folds(TUNING_FOLDS, included)
        if not found:  # all are of one group or one time, so single rows are all there is to go by
            parts = np.random.default_rng(self._seed).permutation(len(included)) % TUNING_FOLDS
            found = usable([(parts != n, parts == n) for n in range(TUNING_FOLDS)], included)
        return found[:1] if self.is_large else found

    def clusterings(self, cases: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each way in which rows hang together, the cluster of each row of `part(cases)`."""
        found = self.units_of(cases), self.periods_of(cases, 2 * PERIODS)
        return tuple(each for each in found if each is not None)

    def units_of(self, cases: np.ndarray) -> np.ndarray | None:
        """The unit of each row of `part(cases)`."""
        return None if self.units is None else self.units[self._one_per_row(cases)]

    def periods_of(self, cases: np.ndarray, count: int = PERIODS) -> np.ndarray | None:
        """For each row of `part(cases)`, which of `count` equal periods it is in."""
        return None if self.times is None else self._periods(count)[self._one_per_row(cases)]

    def scope(self, partitions: list[Partition]) -> str:
        """In a few words, what kind of rows these partitions hold out."""
        unseen = "" if self.group is None else f"{plural_of(self.group.name)} it has not seen"
        if self.times is None:
            plain = "on rows it has no copy of" if self._has_copies else NEW_ROWS
            return f"on {unseen}" if unseen else plain
        latest = percent(1 - min(self.times[each.held].min() for each in partitions))
        return f"on the latest {latest}" + (unseen and f", of {unseen}")

    def _one_per_row(self, cases: np.ndarray) -> np.ndarray:
        if self._starts is None:
            return cases
        return self._starts[np.logical_or.reduceat(cases, self._starts)]

    def _periods(self, count: int) -> np.ndarray:
        assert self.times is not None
        return (self.times * count + 1e-9).astype(np.int32)

    def _early_and_late(self, share: float, included: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cases before the latest `share` of those included, and the rest; or all, twice."""
        if self.times is None:
            return self.everything, self.everything
        times = self.times[included]
        cut = np.quantile(times, 1 - share, method="higher")
        late = self.times >= cut if cut > times.min() else self.times > cut
        return ~late, late

    @cached_property
    def _places(self) -> np.ndarray:
        """The place of each case's unit in a shuffled list of the units, sorted by stratum."""
        order = np.random.default_rng(self._seed).permutation(self.unit_count)
        if not self._data.schema.is_regression:
            classes = np.repeat(self._data.outcomes[self._data.rows], self._lengths)
            if self.units is not None:
                classes = classes[np.unique(self.units, return_index=True)[1]]
            order = order[np.argsort(_strata(classes)[order], kind="stable")]
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order))
        return places if self.units is None else places[self.units]


def group_numbers(column: Column, rows: np.ndarray) -> np.ndarray:
    """Each row's group, from 0. A row with a blank is a group of its own."""
    values = column.values[rows]
    own = -1 - np.arange(len(rows))
    return pd.factorize(np.where(is_blank(column.kind, values), own, pd.factorize(values)[0]))[0]


def usable(sides: list[tuple[np.ndarray, np.ndarray]], included: np.ndarray) -> list[Partition]:
    """These pairs of learnt and held cases, within those included, unless a side is then empty."""
    partitions = (Partition(learnt & included, held & included) for learnt, held in sides)
    return [each for each in partitions if each.learnt.any() and each.held.any()]


def _cases_of_counts(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray | int]:
    """How many cases each row has, and the count of each case: 1, unless that gives too many."""
    bundle = -(-int(counts.sum()) // _MOST_CASES)
    if bundle == 1:
        return counts, 1
    lengths = -(-counts // bundle)
    sizes = np.full(lengths.sum(), bundle)
    sizes[np.cumsum(lengths) - 1] = counts - bundle * (lengths - 1)
    return lengths, sizes


def _least_of(sets: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each case, the least value in its set."""
    least = np.full(sets.max() + 1, values.max())
    np.minimum.at(least, sets, values)
    return least[sets]


def _joined(groups: np.ndarray, copies: np.ndarray | None) -> np.ndarray:
    """Groups that share a copied row become one."""
    units = groups
    while copies is not None and ((joined := _least_of(copies, units)) != units).any():
        units = _least_of(groups, joined)
    return groups if units is groups else pd.factorize(units)[0]


def _strata(classes: np.ndarray) -> np.ndarray:
    """A stratum per class, but one for all the classes that could be the commonest by chance.

    Spreading those evenly would tell each fold's tree which of them leads in its held-out rows:
    on 100 coin flips, always guessing the commonest would be expected to score 54%.
    """
    counts = np.bincount(classes)
    rivals = counts.max() - counts < 3 * np.sqrt(counts.max() + counts)
    return np.where(rivals, -1, np.arange(len(counts))).astype(np.int16)[classes]
