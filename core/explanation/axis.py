"""One column along one side of a plot. Places on it run from 0 to 1."""

import math
from dataclasses import dataclass

import numpy as np

from core.support.wording import measurement
from core.tree.schema import Feature
from core.tree.values import BLANK, LARGEST_QUANTITY, Kind, format_value, is_blank

MOST_BANDS = 24
_MOST_NUMBER_BANDS = 8
_MARGIN = 0.04
_BLANK_SHARE = 0.08  # of a scale's length
_DATE_UNITS = {"Y": 31_556_952, "M": 2_629_746, "D": 86_400, "h": 3600, "m": 60, "s": 1}

Tick = tuple[float, str]


@dataclass(frozen=True, eq=False)
class Axis:
    """A run of cells, within each of which every question on the column has one answer.

    A label, a blank, or a number of a column that has only a few, is a cell of its own: a band.
    Other numbers and dates lie on a scale, after any band, and are cut at the tree's thresholds.
    """

    feature: Feature
    values: np.ndarray  # one that lies in each cell
    edges: np.ndarray
    band_count: int
    scale: tuple[float, float] | None = None  # the values at its ends

    def places(self, values: np.ndarray, offsets: np.ndarray | float = 0.5) -> np.ndarray:
        """Where values lie, or NaN if off the axis. `offsets`, from 0 to 1, spread a band's."""
        places = np.full(len(values), np.nan)
        if self.scale:
            (low, high), start = self.scale, self.edges[self.band_count]
            on = (low <= values) & (values <= high)
            places[on] = start + (1 - start) * ((values[on] - low) / (high - low))
        for band, value in enumerate(self.values[: self.band_count]):
            inside = np.isnan(values) if np.isnan(value) else values == value
            first, last = self.edges[band : band + 2]
            places = np.where(inside, first + (last - first) * offsets, places)
        return places

    def cells(self, places: np.ndarray) -> np.ndarray:
        return np.clip(np.searchsorted(self.edges, places) - 1, 0, len(self.values) - 1)

    def text(self, value: float) -> str:
        kind = self.feature.kind
        if is_blank(kind, np.array(value)):
            return "blank"
        if kind is Kind.CATEGORY:
            return self.feature.labels[int(value)]
        return format_value(kind, value)

    def ticks(self, most: int) -> list[Tick]:
        """Every band's name, then at most about so many round values of the scale."""
        bands = self.values[: self.band_count]
        values, texts = bands.tolist(), [self.text(value) for value in bands]
        if self.scale:
            marks = _round_dates if self.feature.kind is Kind.DATE else _round_numbers
            for value, text in marks(*self.scale, max(most, 2)):
                values.append(value)
                texts.append(text)
        pairs = zip(self.places(np.array(values)).tolist(), texts, strict=True)
        return [(place, text) for place, text in pairs if not math.isnan(place)]


def axis_of(feature: Feature, values: np.ndarray, thresholds: np.ndarray) -> Axis:
    """An axis with room for these values, but for the rarest labels and for far outliers."""
    different, counts = np.unique(values[~is_blank(feature.kind, values)], return_counts=True)
    is_category = feature.kind is Kind.CATEGORY
    if not is_category and len(different) > min(_MOST_NUMBER_BANDS, max(counts.sum() / 4, 1)):
        return scale_of(feature, values, thresholds)
    bands = different[np.sort(np.argsort(-counts, kind="stable")[:MOST_BANDS])]
    if counts.sum() < len(values):
        bands = np.insert(bands, 0, BLANK if is_category else np.nan)
    return Axis(feature, bands, np.linspace(0, 1, len(bands) + 1), len(bands))


def scale_of(feature: Feature, values: np.ndarray, thresholds: np.ndarray) -> Axis:
    """Like `axis_of`, with a scale however few the different values are."""
    known = np.clip(values[~np.isnan(values)], -LARGEST_QUANTITY, LARGEST_QUANTITY)
    strays = len(known) // 100  # a few far values would press all the rest into a corner
    first, last = np.sort(known)[[strays, -1 - strays]]
    if reach := (last - first) / 2:
        known = known[(first - reach <= known) & (known <= last + reach)]
    margin = max(np.ptp(known) * _MARGIN or 1.0, abs(known[0]) * 1e-12)
    low, high = float(known.min() - margin), float(known.max() + margin)
    tops = np.append(np.unique(thresholds[(low < thresholds) & (thresholds < high)]), high)
    edges = (np.append(low, tops) - low) / (high - low)
    if not np.isnan(values).any():
        return Axis(feature, tops, edges, 0, (low, high))
    edges = np.append(0, _BLANK_SHARE + (1 - _BLANK_SHARE) * edges)
    return Axis(feature, np.append(np.nan, tops), edges, 1, (low, high))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


def _round_numbers(low: float, high: float, most: int) -> list[Tick]:
    step = _round_step((high - low) / most)
    decimals = max(-math.floor(math.log10(step)), 0)
    is_plain = decimals < 8 and max(-low, high) < 1e15
    pattern = f"{',' * (max(-low, high) >= 10_000)}.{decimals}f"  # a year has no comma
    values = (step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(each, format(each, pattern) if is_plain else measurement(each)) for each in values]


def _round_dates(low: float, high: float, most: int) -> list[Tick]:
    """Starts of years, months, days and so on: the longest unit of which two fit."""
    unit = next((unit for unit, length in _DATE_UNITS.items() if high - low >= 2 * length), "s")
    step = round(_round_step(max((high - low) / _DATE_UNITS[unit] / most, 1)))
    first, last = np.array([low, high]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
    one = np.timedelta64(1, unit)  # type: ignore[call-overload]
    moments = np.arange(first + one, last + one, step * one)
    seconds = moments.astype("datetime64[s]").astype(float).tolist()
    texts = np.datetime_as_string(moments.astype("datetime64[m]") if unit == "h" else moments)
    return [(each, text.replace("T", " ")) for each, text in zip(seconds, texts, strict=True)]
