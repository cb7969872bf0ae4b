"""A category's labels: which spellings are one label, and which spelling is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.cell_types import count_codes
from core.table.text_arrays import (
    INVISIBLE,
    PIECE_ROWS,
    SPACES,
    Cells,
    Text,
    as_text,
    bytes_of,
    flags,
    joined,
    trimmed,
)
from core.table.typed_cells import is_coded
from core.tree.values import BLANK, NEW

_BLANK_MARKS = ("?", "-", "--", "–", "—")


@dataclass(frozen=True)
class Spellings:
    """A column's different cell texts in first-seen order, and how many cells hold each."""

    texts: pa.Array
    counts: np.ndarray
    _codes: np.ndarray
    """By cell. A dictionary's own codes are kept, since numbering them again would cost a pass."""
    _place_of_code: np.ndarray

    @classmethod
    def of(cls, cells: Cells) -> "Spellings":
        if not is_coded(cells.type):
            texts, codes = _encoded(as_text(cells))
            return cls(texts, count_codes(codes, len(texts)), codes, np.arange(len(texts)))
        texts, codes = _dictionary_and_codes(cells)
        counts = count_codes(codes, len(texts))
        order = _first_seen(codes, counts)
        texts, places = _encoded(texts.take(order))  # null and "" are one text
        place_of_code = np.zeros(len(counts), np.intp)
        place_of_code[order] = places
        counts = np.bincount(places, counts[order], len(texts)).astype(np.int64)
        return cls(texts, counts, codes, place_of_code)

    @property
    def of_cell(self) -> np.ndarray:
        """Each cell's place in `texts`."""
        return self.by_cell(np.arange(len(self.texts)))

    def by_cell(self, by_spelling: np.ndarray) -> np.ndarray:
        """An array with an entry for each spelling, as one with an entry for each cell."""
        result = np.empty(len(self._codes), by_spelling.dtype)
        by_code = by_spelling.take(self._place_of_code) if len(result) else by_spelling
        for start in range(0, len(result), PIECE_ROWS):  # NumPy widens all the codes that it takes
            piece = slice(start, start + PIECE_ROWS)
            by_code.take(self._codes[piece], out=result[piece], mode="clip")
        return result


@dataclass(frozen=True)
class Labels:
    shown: pa.Array
    """Each label in its commonest spelling: as first seen, unless `is_ordered`."""
    keys: pa.Array
    """What a trimmed cell is looked up by: `shown`, without case and spacing if `folded`."""
    spellings: pa.Array
    code_of_spelling: np.ndarray
    folded: bool
    """Whether case and spacing were disregarded."""
    look_alike: tuple[str, ...]
    """Some spellings that differ only in case or spacing, whether or not they were merged."""
    has_padded_twins: bool
    """Whether some cells differ only in the spaces around them, which never count."""
    marks: tuple[str, ...] = ()
    """The ? and dashes that occur, whether as labels or as blanks."""
    blank_marks: tuple[str, ...] = ()
    marked_cells: int = 0
    """How many cells hold one of `blank_marks`."""
    is_ordered: bool = False

    @classmethod
    def of(
        cls, spellings: Spellings, fold_case: bool | None, marks_are_blank: bool | None = False
    ) -> "Labels":
        exact = trimmed(spellings.texts)
        was_padded = len(bytes_of(exact)[0]) < len(bytes_of(spellings.texts)[0])
        marks, blank_marks = _marks(exact, marks_are_blank)
        is_marked = _among(exact, blank_marks)
        filled = np.flatnonzero(flags(pc.not_equal(exact, "")) & ~is_marked)
        if len(filled) < len(exact):
            exact = exact.take(filled)
        forms, form_of = _encoded(exact) if was_padded else (exact, np.arange(len(exact)))
        has_padded_twins = len(forms) < len(exact)
        keys, key_of = _keys(forms), np.arange(len(forms))
        keys, key_of = (forms, key_of) if keys.equals(forms) else _encoded(keys)
        group_sizes = np.bincount(key_of)
        look_alike: tuple[str, ...] = ()
        if len(group_sizes) < len(forms):
            group = np.flatnonzero(key_of == np.argmax(group_sizes > 1))
            look_alike = tuple(forms.take(group[:3]).to_pylist())

        if fold_case is None:
            fold_case = len(group_sizes) > 1 or not look_alike
        codes = np.full(len(spellings.texts), BLANK, np.int32)
        codes[filled] = key_of[form_of] if fold_case else form_of
        if fold_case and look_alike:
            counts = np.bincount(form_of, spellings.counts[filled])
            commonest_first = np.lexsort((-counts, key_of))
            forms = forms.take(commonest_first[np.cumsum(group_sizes) - group_sizes])
        keys = keys if fold_case else forms
        labels = cls(forms, keys, spellings.texts, codes, fold_case, look_alike, has_padded_twins)
        marked_cells = int(spellings.counts[is_marked].sum())
        return replace(labels, marks=marks, blank_marks=blank_marks, marked_cells=marked_cells)

    def in_order(self, order: Sequence[str]) -> "Labels":
        """The labels numbered in this order. Those that it leaves out follow, as first seen."""
        listed = self.codes_of(as_text(order))
        old = pc.unique(np.append(listed[listed >= 0], np.arange(len(self.shown)))).to_numpy()
        codes = np.append(np.argsort(old), BLANK).astype(np.int32)[self.code_of_spelling]
        shown, keys = self.shown.take(old), self.keys.take(old)
        return replace(self, shown=shown, keys=keys, code_of_spelling=codes, is_ordered=True)

    def codes_of(self, cells: Cells) -> np.ndarray:
        """Other cells as codes of these labels."""
        spellings = Spellings.of(cells)
        texts = trimmed(spellings.texts)
        keys = _keys(texts) if self.folded else texts
        codes = pc.index_in(keys, self.keys).fill_null(NEW).to_numpy().copy()
        codes[_among(texts, ("", *self.blank_marks))] = BLANK
        return spellings.by_cell(codes)


def _marks(labels: pa.Array, are_blank: bool | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The marks for a blank that are among these trimmed labels, and those that do mean one."""
    short = labels.filter(np.diff(bytes_of(labels)[1]) <= 3).to_pylist()
    marks = tuple(mark for mark in _BLANK_MARKS if mark in short)
    if any(label.startswith(("+", "±")) and not label[-1].isdigit() for label in short):
        marks = tuple(mark for mark in marks if mark == "?")  # beside +, a dash is a minus
    if marks and are_blank is None:
        # Beside a single label, such as x or yes, a mark is its opposite.
        others = _keys(labels.filter(~_among(labels, ("", *marks))))
        are_blank = len(pc.unique(others)) > 1
    return marks, marks if are_blank else ()


def _among(labels: pa.Array, texts: tuple[str, ...]) -> np.ndarray:
    return flags(pc.is_in(labels, as_text(texts))) if texts else np.zeros(len(labels), bool)


def _first_seen(codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The codes that occur, in first-seen order."""
    for head in (codes[: 100 * len(counts)], codes):  # a few labels have all been seen early on
        order = pc.unique(head).to_numpy()
        if len(order) == np.count_nonzero(counts):
            break
    return order


def _encoded(text: Text) -> tuple[pa.Array, np.ndarray]:
    if not len(text):
        return pa.array([], pa.string()), np.zeros(0, np.int32)
    encoded = pc.dictionary_encode(text)
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    indices = joined(pa.chunked_array([chunk.indices for chunk in chunks]))
    return chunks[-1].dictionary, indices.to_numpy()


def _dictionary_and_codes(cells: Cells) -> tuple[pa.Array, np.ndarray]:
    """The texts that coded cells can have, with "" last, and each cell's place among them."""
    if pa.types.is_boolean(cells.type):
        values, codes = pa.array([False, True]), joined(cells).cast(pa.int8())
    else:
        encoded = joined(cells)  # which makes one dictionary of the chunks' own
        values, codes = encoded.dictionary, encoded.indices
    if codes.null_count:
        codes = (codes if len(values) < 128 else codes.cast(pa.int32())).fill_null(len(values))
    return pa.concat_arrays([as_text(values), as_text([""])]), codes.to_numpy()


def _keys(labels: pa.Array) -> pa.Array:
    """What is left of trimmed labels without case, spacing and Unicode composition."""
    data = bytes_of(labels)[0]
    spaces = data == ord(" ")
    is_printable_ascii = data.min(initial=32) >= 32 and data.max(initial=0) < 128
    if is_printable_ascii and not (spaces[1:] & spaces[:-1]).any():
        return pc.ascii_lower(labels)
    labels = pc.utf8_lower(pc.utf8_normalize(labels, "NFKD"))
    labels = pc.replace_substring_regex(labels, f"[{INVISIBLE}]", "")
    return pc.replace_substring_regex(labels, f"[{SPACES}]{{2,}}|[{SPACES[1:]}]", " ")
