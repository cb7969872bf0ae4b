"""Tables for the learner's tests."""

import numpy as np

from core.table.column import Column, Kind, Role
from core.table.features import feature_of, read_as
from core.table.style import ColumnStyle
from core.table.table import Table


def table_of(**columns):
    """Every column is an input but the last. Text is a category, and None is blank."""
    made = []
    for place, (name, cells) in enumerate(columns.items()):
        cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
        kind = Kind.CATEGORY if any(isinstance(cell, str) for cell in cells) else Kind.NUMBER
        text = ["" if cell is None else str(cell) for cell in cells]
        role = Role.TARGET if place == len(columns) - 1 else Role.INPUT
        made.append(Column.from_text(name, text, ColumnStyle(kind=kind), role))
    return Table(tuple(made))


def random_columns(seed, regression=False, most_rows=40):
    """Few distinct values, so that ties, blanks and clashing rows are common."""
    random = np.random.default_rng(seed)
    rows = int(random.integers(1, most_rows))
    columns = {}
    for index in range(random.integers(1, 6)):
        draws = random.integers(random.integers(1, 8), size=rows).tolist()
        cells = [f"v{d}" for d in draws] if random.random() < 0.5 else [d / 4 - 1 for d in draws]
        blank_share = random.choice([0, 0, 0.2, 0.7])
        columns[f"x{index}"] = [None if random.random() < blank_share else c for c in cells]
    draws = random.integers(random.integers(2, 5), size=rows).tolist()
    return {**columns, "y": [d * 1.5 if regression else f"c{d}" for d in draws]}


def noisy_table(rows, seed=0, regression=False):
    """A number and a category matter; two more columns do not."""
    random = np.random.default_rng(seed)
    size, shade = random.normal(size=rows).round(2), random.choice(list("abcdef"), rows)
    signal = size + np.isin(shade, list("ace")) * 2 - 1 + random.normal(size=rows) * 0.6
    return table_of(
        size=size,
        shade=shade,
        noise=random.normal(size=rows).round(2),
        kind=random.choice(list("pqr"), rows),
        y=signal.round(3) if regression else np.where(signal > 0, "yes", "no"),
    )


def read_like(trained, given):
    """A column's cells as a tree trained on another column would read them."""
    return read_as(feature_of(trained), given)


def assert_counts_are_true(sample):
    """The counts that the tree carries are those of sending its rows down it afresh."""
    tree = sample.tree
    fresh = sample.data.tree_of(tree.shape, sample.rows, tree.class_weights)
    assert np.array_equal(tree.rows, fresh.rows) and np.array_equal(tree.counts, fresh.counts)
    np.testing.assert_allclose(tree.moments, fresh.moments, atol=1e-9)
