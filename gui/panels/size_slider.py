"""Moves through the pruning sequence, without training again."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from gui.controls.layouts import hbox
from gui.controls.widgets import plain_label, plain_tip
from gui.document.document import Document

_MOST_STOPS = 100


class SizeSlider(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._sizes = self.stops = np.empty(0, int)
        self.handle = QSlider(Qt.Orientation.Horizontal)
        self.handle.setAccessibleName("Size of the tree")
        self.handle.setFixedWidth(170)
        self.handle.setPageStep(5)
        self.setToolTip(
            plain_tip("The best tree with fewer or more rules, without training again.")
        )
        hbox(plain_label("Size", "muted"), self.handle, parent=self)
        self.handle.valueChanged.connect(lambda stop: document.resize(int(self.stops[stop])))
        self.handle.sliderReleased.connect(self._follow_model)
        document.model_changed.connect(self._follow_model)
        self._follow_model()

    def _follow_model(self) -> None:
        model = self._document.model
        if model is None or self.handle.isSliderDown():
            return
        if not np.array_equal(model.sizes, self._sizes):
            self._sizes, self.stops = model.sizes, _stops(model.sizes)
        elif self._document.training:
            return  # the handle is already at the size that is on its way
        self.stops = np.union1d(self.stops, [model.tree.leaf_count])
        self.setEnabled(len(self.stops) > 1)
        with QSignalBlocker(self.handle):
            self.handle.setRange(0, len(self.stops) - 1)
            self.handle.setValue(int(self.stops.searchsorted(model.tree.leaf_count)))


def _stops(sizes: np.ndarray) -> np.ndarray:
    """Every small size, and ever fewer of the large ones, which nobody tells apart."""
    return np.unique(sizes[np.geomspace(1, len(sizes), _MOST_STOPS).round().astype(int) - 1])
