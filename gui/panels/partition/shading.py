"""The colours of a partition's regions and dots."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor, QImage

from core.drawing.palette import RAMP_STOPS
from core.explanation.partition import Partition
from core.support.wording import measurement, percent
from gui.style.theme import colours

_PALEST, _DEEPEST = 0.04, 0.42  # a region's share of its colour, so that dots stand out from it
_BORDER = 0.7


class Shading:
    """Colours are arrays of red, green and blue, from 0 to 255."""

    def __init__(self, partition: Partition, class_colours: Sequence[str]) -> None:
        self._partition = partition
        tree, values, outcomes = partition.model.tree, partition.values, partition.dots.outcomes
        scheme, schema = colours(), tree.schema
        self.swatches = list(zip(schema.classes, class_colours, strict=True))
        self.ramp: list[QColor] = []  # for the key, where one colour stands for a number
        self.ramp_ends = "", ""
        if partition.is_step_function:
            self.cells = np.broadcast_to(_rgb(scheme.surface), (*values.shape, 3))
            self.dots = _tinted(_rgb(scheme.muted), np.full(len(outcomes), 0.65))
        elif schema.is_regression:
            low, high = values.min(), values.max()
            self.cells = _tinted(_on_ramp(values, low, high), _DEEPEST)
            self.dots = _on_ramp(outcomes, low, high)
            self.ramp = [QColor(stop) for stop in RAMP_STOPS]
            self.ramp_ends = f"{schema.target.name}  {measurement(low)}", measurement(high)
        else:
            tones = np.array([_rgb(QColor(each)) for each in class_colours])
            low, high = 1 / max(len(tones), 2), 1.0  # the least that the likeliest class can have
            if tree.focus:
                low, high = 0.0, float(values.max()) or 1.0
                ends = _tinted(tones[tree.focus.index], np.array([_PALEST, _DEEPEST]))
                self.ramp = [QColor(*end) for end in ends.astype(int).tolist()]
                self.ramp_ends = f"Chance of {tree.focus.label}  0%", percent(high)
            depths = np.interp(values, [low, high], [_PALEST, _DEEPEST])
            self.cells, self.dots = _tinted(tones[partition.classes], depths), tones[outcomes]

    def image(self, width: int, height: int, line_width: int) -> QImage:
        """The regions and their borders, pixel by pixel."""
        partition = self._partition
        across = partition.across.cells((np.arange(width) + 0.5) / width)
        up = partition.up.cells((np.arange(height) + 0.5) / height)
        pixels = self.cells.astype(np.uint8).take(up, axis=0).take(across, axis=1)
        if not partition.is_step_function:
            left, below = partition.borders
            _draw_borders(pixels, below, up, across, line_width)
            _draw_borders(pixels.swapaxes(0, 1), left.T, across, up, line_width)
        data = pixels[::-1].tobytes()
        return QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def _draw_borders(
    pixels: np.ndarray, borders: np.ndarray, lines: np.ndarray, columns: np.ndarray, width: int
) -> None:
    """Darken the lines of pixels where a cell starts. Several cells may start within one pixel."""
    passed = np.cumsum(borders, axis=0)
    starts = np.flatnonzero(lines[width:] != lines[:-width]) + width
    strength = np.minimum(passed[lines[starts]] - passed[lines[starts - width]], 1)[:, columns]
    old = pixels[starts]
    pixels[starts] = old + (_rgb(colours().text) - old) * _BORDER * strength[..., None]


def _rgb(colour: QColor) -> np.ndarray:
    return np.array([colour.red(), colour.green(), colour.blue()], float)


def _tinted(tones: np.ndarray, depths: np.ndarray | float) -> np.ndarray:
    surface = _rgb(colours().surface)
    return surface + (tones - surface) * np.expand_dims(depths, -1)


def _on_ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    stops = np.array([_rgb(QColor(stop)) for stop in RAMP_STOPS])
    places = (
        (values - low) / (high - low)
        if high - low > 1e-9 * abs(high)
        else np.full(values.shape, 0.5)
    )
    steps = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(places, steps, channel) for channel in stops.T], axis=-1)
