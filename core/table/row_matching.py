"""Finds the rows of one table in a later state of it: edited, sorted, cut down or added to."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from core.support.progress import Progress, silent
from core.table.column import Column, Kind
from core.table.table import Table

NO_ROW = -1

_SAMPLE_ROWS = 10_000
_DISTINCT_SHARE = 0.95  # of the rows, for their values to tell them apart
_OPENING_ROWS = 50
_TIMES_CHANCE = 3  # a key must pair this many times the rows that coincidence would

Pair = tuple[Column, Column]


@dataclass(frozen=True, eq=False)
class RowMatch:
    earlier: np.ndarray
    """For each row of the new table, its row in the old one, or NO_ROW."""
    is_sure: bool = True
    """False if rows repeat so much, and have moved so far, that any of them could be new."""

    @property
    def found(self) -> np.ndarray:
        return self.earlier != NO_ROW

    def carry(self, values: np.ndarray, otherwise: object) -> np.ndarray:
        """Values by old row, as values by new row."""
        return np.append(values, np.array(otherwise, values.dtype))[self.earlier]


def match_rows(old: Table, new: Table, progress: Progress = silent) -> RowMatch:
    """Equal rows are paired first. A changed row is known by an id, its other cells or its place.

    >>> old = Table.from_rows(["id", "size", "sold"], [["a", "1", "no"], ["b", "2", "no"]])
    >>> rows = [["c", "3", "no"], ["b", "2", "yes"], ["a", "1", "no"]]
    >>> match_rows(old, Table.from_rows(["id", "size", "sold"], rows)).earlier.tolist()
    [-1, 1, 0]
    """
    pairs = [
        (c, same)
        for c in old.columns
        if not c.derivation and (same := counterpart(c, new)) is not None
    ]
    if pairs and all(a.cells is b.cells for a, b in pairs):
        return RowMatch(np.arange(new.row_count))
    earlier = np.full(new.row_count, NO_ROW)
    if not pairs:
        return RowMatch(earlier, is_sure=not (old.row_count and new.row_count))
    before, after = np.zeros(old.row_count, np.uint64), np.zeros(new.row_count, np.uint64)
    overlap, are_unchanged = min(old.row_count, new.row_count), []
    for place, pair in enumerate(pairs):
        progress(0.8 * place / len(pairs), "Matching the rows")
        old_cells, new_cells = _hashes(pair, place, slice(None), slice(None))
        before += old_cells
        after += new_cells
        if (old_cells[:overlap] != old_cells[:1]).any():
            are_unchanged.append(np.array_equal(old_cells[:overlap], new_cells[:overlap]))
    if 2 * sum(are_unchanged) >= len(are_unchanged) > 1:  # so no row has moved
        earlier[:overlap] = np.arange(overlap)
        return RowMatch(earlier)

    are_distinct = _tells_apart(before[:_SAMPLE_ROWS])
    shift = _opening_in(before, after)
    overlap = min(len(before) - shift, len(after))
    in_place = np.flatnonzero(before[shift : shift + overlap] == after[:overlap])
    earlier[in_place] = in_place + shift
    gone, added = _left_over(earlier, old.row_count)
    gone = gone if are_distinct else gone[gone >= shift]  # a new row may equal a dropped one
    partners = _numbered(before[gone]).get_indexer(_numbered(after[added]))
    earlier[added] = np.append(gone, NO_ROW)[partners]
    _pair_changed_rows(pairs, earlier, progress)

    has_moved = 2 * len(in_place) < overlap or overlap < min(_OPENING_ROWS, len(before), len(after))
    is_open = all(map(len, _left_over(earlier, old.row_count)))
    return RowMatch(earlier, not (is_open and has_moved) or are_distinct)


def counterpart(column: Column, table: Table) -> Column | None:
    """The table's column of this name or, after a renaming, the one with these very cells."""
    named = (each for each in table.columns if each.name == column.name)
    renamed = (each for each in table.columns if each.cells is column.cells)
    return next(chain(named, renamed), None)


def changed_cells(old: Column, new: Column, match: RowMatch) -> np.ndarray:
    """For each row of the new column, whether the old one had it with another value."""
    changed = np.zeros(len(new), bool)
    if old.cells is not new.cells:
        rows = np.flatnonzero(match.found)
        changed[rows] = np.not_equal(*_hashes((old, new), 0, match.earlier[rows], rows))
    return changed


def _pair_changed_rows(pairs: list[Pair], earlier: np.ndarray, progress: Progress) -> None:
    """A key is believed if most columns of the rows that it pairs agree far beyond chance."""
    old_count = len(pairs[0][0])
    gone, added = _left_over(earlier, old_count)
    if not (len(gone) and len(added)):
        return
    sample = np.random.default_rng(0).permutation(old_count)[:_SAMPLE_ROWS]
    samples, before, after = [], [], []
    for place, pair in enumerate(pairs):
        progress(0.8, "Matching the rows")
        old, new = _hashes(pair, place, np.concatenate([sample, gone]), added)
        samples.append(old[: len(sample)])
        before.append(old[len(sample) :])
        after.append(new)
    by_chance = [1 - _chance_of_equality(each) for each in samples]

    def keys() -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
        """Each for the old rows and the new, with the chance that two strangers share it."""
        columns = list(zip(samples, before, after, strict=True))
        yield from (
            (old, new, _chance_of_equality(some))
            for some, old, new in columns
            if _tells_apart(some)
        )
        steps = np.diff(earlier[earlier != NO_ROW])
        if 4 * np.count_nonzero(steps < 0) <= len(steps):  # unless the rows were sorted anew
            yield *_places(gone, added, earlier), 0.0
        whole_some, whole_old, whole_new = sum(samples), sum(before), sum(after)
        for some, old, new in columns:
            if _tells_apart(whole_some - some):
                yield whole_old - old, whole_new - new, _chance_of_equality(whole_some - some)

    is_free = np.ones(len(gone), bool)
    for old_keys, new_keys, coincidence in keys():
        progress(0.9, "Matching the rows")
        olds, news = np.flatnonzero(is_free), np.flatnonzero(earlier[added] == NO_ROW)
        if not (len(olds) and len(news)):
            return
        fewest = _TIMES_CHANCE * coincidence * len(olds) * len(news)
        olds = olds[~pd.Index(old_keys[olds]).duplicated()]
        partners = pd.Index(old_keys[olds]).get_indexer(new_keys[news])
        is_paired = (partners >= 0) & ~pd.Index(partners).duplicated()
        olds, news = olds[partners[is_paired]], news[is_paired]
        agree = [
            np.mean(old[olds] != new[news]) <= chance / 2
            for old, new, chance in zip(before, after, by_chance, strict=True)
            if chance and len(olds)
        ]
        if agree and len(olds) > fewest and 2 * sum(agree) >= len(agree):
            earlier[added[news]], is_free[olds] = gone[olds], False


def _places(
    gone: np.ndarray, added: np.ndarray, earlier: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The old rows' numbers, and those that the new rows would have if they had not moved."""
    rows = np.arange(len(earlier))
    last_found = np.maximum.accumulate(np.where(earlier != NO_ROW, rows, -1))[added]
    return gone, np.append(earlier, -1)[last_found] + added - last_found


def _opening_in(before: np.ndarray, after: np.ndarray) -> int:
    """The old row at which the new table starts, as when the oldest rows were dropped."""
    starts = np.arange(len(before))
    for step, row in enumerate(after[:_OPENING_ROWS]):
        starts = starts[before[np.minimum(starts + step, len(before) - 1)] == row]
    return int(starts[0]) if len(starts) else 0


def _left_over(earlier: np.ndarray, old_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The old rows and the new rows that have no partner."""
    is_gone = np.ones(old_count + 1, bool)
    is_gone[earlier] = False
    return np.flatnonzero(is_gone[:-1]), np.flatnonzero(earlier == NO_ROW)


def _numbered(hashes: np.ndarray) -> pd.Index:
    """Equal rows get different numbers, so that the third copy pairs with the third copy."""
    copies = pd.Series(hashes).groupby(hashes, sort=False).cumcount()
    return pd.Index(hashes + copies.to_numpy(np.uint64))


def _chance_of_equality(values: np.ndarray) -> float:
    """The share of the pairs of these values that are equal."""
    counts, total = np.bincount(pd.factorize(values)[0]), len(values)
    return float(counts @ (counts - 1)) / max(total * (total - 1), 1)


def _tells_apart(values: np.ndarray) -> bool:
    return len(pd.unique(values)) >= _DISTINCT_SHARE * len(values)


def _hashes(
    pair: Pair, place: int, old_rows: np.ndarray | slice, new_rows: np.ndarray | slice
) -> tuple[np.ndarray, np.ndarray]:
    """Equal for equal cells, and different for each `place`, so that a sum stands for a row."""
    old, new = pair
    if old.kind is new.kind is not Kind.CATEGORY:
        first = old.values[old_rows]
        values = np.concatenate([first, new.values[new_rows]])
        values = np.where(np.isnan(values), np.nan, values + 0.0)  # one blank, and one zero
    else:
        first = old.text_at(old_rows)
        texts = pa.chunked_array([first, new.text_at(new_rows)]).dictionary_encode()
        values = pa.chunked_array([part.indices for part in texts.chunks], pa.int32()).to_numpy()
    hashes = pd.util.hash_array(values) * np.uint64(pow(3, 41 * (place + 1), 2**64))
    return hashes[: len(first)], hashes[len(first) :]
