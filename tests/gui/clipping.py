"""Finds controls that are cut off, squeezed or covered."""

from itertools import combinations

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

CONTROLS = QAbstractButton | QAbstractSpinBox | QComboBox | QLabel | QLineEdit | QSlider | QTabBar
SLACK, PADDING, ARROW = 2, 18, 36  # pixels


def faults(top):
    """A line for each fault among the widgets on show in a window or a dialog."""
    found = []
    for widget in (top, *top.findChildren(QWidget)):
        if not widget.isVisible() or widget.window() is not top:
            continue
        if widget is not top and _sticks_out(widget):
            found.append(f"{_name(widget)} is cut off")
        if _is_squeezed(widget):
            found.append(f"{_name(widget)} is too small")
        if widget.layout():
            parts = [
                part
                for part in widget.children()
                if isinstance(part, CONTROLS | QAbstractScrollArea) and part.isVisible()
            ]
            for one, other in combinations(parts, 2):
                shared = one.geometry() & other.geometry()
                if min(shared.width(), shared.height()) > SLACK:
                    found.append(f"{_name(one)} overlaps {_name(other)}")
        if isinstance(widget, QToolBar):
            wanted = [widget.widgetForAction(each) for each in widget.actions() if each.isVisible()]
            found += [f"{_name(each)} is off the toolbar" for each in wanted if each.isHidden()]
    return found


def _sticks_out(widget):
    parent, place = widget.parentWidget(), widget.geometry()
    area = parent.parentWidget()
    if isinstance(area, QScrollArea) and area.widget() is widget:
        return place.width() > parent.width() + SLACK and not area.horizontalScrollBar().isVisible()
    room = parent.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK)
    return not place.isEmpty() and not room.contains(place)


def _is_squeezed(widget):
    least = widget.minimumSizeHint()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.height() + SLACK < widget.heightForWidth(widget.width())
    if isinstance(widget, QLabel):
        return widget.width() + SLACK < least.width() or widget.height() + SLACK < least.height()
    if isinstance(widget, QAbstractButton):
        text = widget.fontMetrics().horizontalAdvance(widget.text())
        return widget.width() < min(least.width() - SLACK, text + PADDING)
    if isinstance(widget, QComboBox):
        return widget.width() < widget.fontMetrics().horizontalAdvance(widget.currentText()) + ARROW
    if isinstance(widget, QTabBar):
        return widget.width() + SLACK < widget.sizeHint().width()
    return False


def _name(widget):
    text = widget.property("text") or widget.accessibleName()
    return f"{type(widget).__name__} “{text[:30]}” in {type(widget.parentWidget()).__name__}"
