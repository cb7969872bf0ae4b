"""The class colours of the target column's cells, before there is a tree as well as after."""

import math

from PySide6.QtGui import QColor

from core.drawing.palette import class_colours
from core.table.column import Column, Kind, Role, format_value
from core.tree.schema import MOST_CLASSES
from gui.document.document import Document

_MOST_UNTRAINED_CLASSES = 30


def value_colour(document: Document, column: Column, value: float) -> QColor | None:
    """The colour of one of `column.values`, if that is a class."""
    if column.role is not Role.TARGET:
        return None
    model = document.model
    is_trained = model is not None and model.tree.schema.target.name == column.name
    if column.kind is not Kind.CATEGORY:
        is_class = is_trained and document.class_colours and not math.isnan(value)
        colour = document.colour_of(format_value(column.kind, value)) if is_class else None
    elif value < 0:
        colour = None
    elif is_trained and column.label_count <= MOST_CLASSES:
        colour = document.colour_of(column.labels[int(value)])
    elif column.label_count <= _MOST_UNTRAINED_CLASSES:
        colour = class_colours(column.labels, document.chosen_colours, document.focus)[int(value)]
    else:
        colour = None
    return QColor(colour) if colour else None
