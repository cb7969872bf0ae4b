"""Cards slide to their new places after a fold, so that the eye can follow them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation
from PySide6.QtGui import QTransform

from gui.canvas.diagram import Diagram

_MILLISECONDS = 170
_MOST_BOXES = 300


class FoldAnimation(QVariantAnimation):
    """Only what is painted moves. Clicks and keys act on the final diagram at once."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStartValue(1.0)
        self.setEndValue(0.0)
        self.setDuration(_MILLISECONDS)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._starts = np.zeros(0), np.zeros(0)  # the pixels where the new boxes set out

    @property
    def under_way(self) -> bool:
        return self.state() == QVariantAnimation.State.Running

    def begin(self, old: Diagram, to_pixels: QTransform, new: Diagram) -> None:
        if old.tree is not new.tree or len(new.node) > _MOST_BOXES:
            return
        origins: list[int] = []
        for key, box in new.boxes.items():  # a new card comes out of its parent
            origins.append(old.boxes.get(key, origins[new.parent[box]] if box else 0))
        x, y = (old.left[origins] + old.right[origins]) / 2, old.top[origins]
        self._starts = x * to_pixels.m11() + to_pixels.dx(), y * to_pixels.m22() + to_pixels.dy()
        self.start()

    def frame(self, new: Diagram, to_pixels: QTransform) -> Diagram:
        x = (self._starts[0] - to_pixels.dx()) / to_pixels.m11()
        y = (self._starts[1] - to_pixels.dy()) / to_pixels.m22()
        to_go = self.currentValue()
        across, down = (x - (new.left + new.right) / 2) * to_go, (y - new.top) * to_go
        width = new.right - new.left
        left = np.rint(new.left + across)
        return replace(
            new, left=left, right=left + width, top=new.top + down, bottom=new.bottom + down
        )
