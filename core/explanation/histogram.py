"""How a node's rows spread over a number or date column."""

from dataclasses import dataclass

import numpy as np

from core.id3.sample import Sample
from core.model.metrics import tally
from core.tree.values import LARGEST_QUANTITY

BINS = 28


@dataclass(frozen=True)
class Histogram:
    edges: np.ndarray
    counts: np.ndarray  # classes × bins; one row in regression


def histogram(sample: Sample, node: int, column: int, threshold: float) -> Histogram | None:
    """Equal bins of the values that are not blank, with an edge on the threshold.

    A bin holds `left < x <= right`, as a branch does, so no bar mixes rows from both sides.
    None if the values are too large to draw.
    """
    data, rows = sample.data, sample.rows_at(node)
    rows = rows[~np.isnan(data.columns[column][rows])]
    values = data.columns[column][rows]
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST_QUANTITY:
        return None
    width = (high / BINS - low / BINS) or max(abs(low), 1.0)
    anchor = threshold if low <= threshold <= high else high
    places = np.ceil(values / width - anchor / width).astype(np.int64)
    places = np.where(values <= anchor, np.minimum(places, 0), np.maximum(places, 1))
    first, bins = int(places.min()), int(np.ptp(places)) + 1
    classes = 0 if data.schema.is_regression else data.outcomes[rows].astype(np.int64)
    layers = max(len(data.schema.classes), 1)
    counts = tally(classes * bins + places - first, data.weights_of(rows), layers * bins)
    edges = anchor + width * np.arange(first - 1, first + bins)
    return Histogram(edges, counts.reshape(layers, bins))
