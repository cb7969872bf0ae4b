"""A run of widgets down a panel, with their text lined up."""

from PySide6.QtWidgets import QWidget

from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import AnyWidget
from gui.panels.figure_list import PADDING, FigureList


class Section(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._layout = vbox(parent=self, spacing=5)

    def add(self, widget: AnyWidget, gap: int = 0) -> AnyWidget:
        """Put a widget below the others. The extra `gap` above it goes when it is hidden."""
        widget.setContentsMargins(0, gap, 0, 0)
        padding = 0 if isinstance(widget, FigureList | Section) else PADDING
        self._layout.addLayout(hbox(widget, margins=(padding, 0, padding, 0)))
        return widget

    def add_stretch(self) -> None:
        self._layout.addStretch(1)
