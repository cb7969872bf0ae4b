"""Widgets that each hold one setting, and the form that lays them out."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from core.model.settings import Settings
from core.support.errors import GainwoodError
from core.support.wording import counted
from gui.controls.widgets import plain_label, plain_tip
from gui.style.theme import scaled

_LABEL_WIDTH = 130


class Choice(QComboBox):
    def __init__(self, choices: Mapping[Any, str]) -> None:
        super().__init__()
        self._values = list(choices)
        self.addItems(list(choices.values()))

    def get(self) -> Any:
        return self._values[self.currentIndex()]

    def put(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))

    def watch(self, changed: Callable[..., None]) -> None:
        self.currentIndexChanged.connect(changed)


class Switch(QCheckBox):
    def get(self) -> Any:
        return self.isChecked()

    def put(self, value: Any) -> None:
        self.setChecked(value)

    def watch(self, changed: Callable[..., None]) -> None:
        self.toggled.connect(changed)


class Count(QSpinBox):
    """With the text `none`, the step below `least` stands for None."""

    def __init__(self, least: int, none: str = "") -> None:
        super().__init__(minimum=least - bool(none), maximum=2**31 - 1)
        self.setSpecialValueText(none)
        self._least = least

    def get(self) -> Any:
        return self.value() if self.value() >= self._least else None

    def put(self, value: Any) -> None:
        self.setValue(self.minimum() if value is None else min(value, self.maximum()))

    def watch(self, changed: Callable[..., None]) -> None:
        self.valueChanged.connect(changed)


class Decimal(QDoubleSpinBox):
    """With the text `none`, any value below zero stands for None."""

    def __init__(self, step: float, decimals: int, none: str = "") -> None:
        super().__init__(decimals=decimals, singleStep=step)
        self.setSpecialValueText(none)
        self.setRange(-step if none else 0, 1e12)

    def get(self) -> Any:
        return self.value() if self.value() >= 0 else None

    def put(self, value: Any) -> None:
        self.setValue(self.minimum() if value is None else value)

    def watch(self, changed: Callable[..., None]) -> None:
        self.valueChanged.connect(changed)


class Share(Count):
    def __init__(self, most_percent: int) -> None:
        super().__init__(1)
        self.setMaximum(most_percent)
        self.setSuffix("%")

    def get(self) -> Any:
        return self.value() / 100

    def put(self, value: Any) -> None:
        self.setValue(round(value * 100))


class RowList(QLineEdit):
    """Rows from 0, written as the table numbers them: "4, 5, 11-13"."""

    def __init__(self, row_count: int) -> None:
        super().__init__(placeholderText="such as 4, 5, 11-13", maxLength=2**31 - 1)
        self._row_count = row_count

    def get(self) -> Any:
        rows: set[int] = set()
        for part in re.sub(r"\s*[-–]\s*", "-", self.text()).replace(",", " ").split():
            span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
            if span is None:
                raise GainwoodError(f"“{part}” is not a row number or a range such as 11-13.")
            first, last = sorted((int(span[1]), int(span[2] or span[1])))
            if first < 1 or last > self._row_count:
                size = counted(self._row_count, "row")
                raise GainwoodError(f"“{part}” lies outside the table, which has {size}.")
            rows.update(range(first - 1, last))
        return tuple(sorted(rows))

    def put(self, value: Any) -> None:
        spans = []
        for _, run in groupby(enumerate(value), lambda pair: pair[1] - pair[0]):
            numbers = [row + 1 for _, row in run]
            spans.append(f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0]))
        self.setText(", ".join(spans))

    def watch(self, changed: Callable[..., None]) -> None:
        """Half-typed text is no value, so the dialog reads this field only at the end."""


class TieOrder(QComboBox):
    """Names of columns. Its first item says the order, and each other one adds a column to it."""

    edited = Signal()

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(maxVisibleItems=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._names = names
        self._order: tuple[str, ...] = ()
        self.activated.connect(self._pick)

    def get(self) -> Any:
        return self._order

    def put(self, value: Any) -> None:
        self._order = value
        self.clear()
        if value:
            self.addItem(", then ".join(value))
        self.addItem("The leftmost column")
        for name in self._names:
            if name not in value:
                self.addItem(f"… then {name}" if value else name, name)
        self.edited.emit()

    def watch(self, changed: Callable[..., None]) -> None:
        self.edited.connect(changed)

    def _pick(self, index: int) -> None:
        if index:
            name = self.itemData(index)
            self.put(() if name is None else (*self._order, name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):  # which would add every column in turn
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


Field = Choice | Switch | Count | Decimal | RowList | TieOrder


class Form(QWidget):
    """Signals only the field that changed, so that the others' values are never rounded."""

    changed = Signal(str, object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 12, 0, 0)
        self._layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._layout.addRow(plain_label(title, "section"))

    def add(self, name: str, title: str, field: Field, help: str) -> None:
        label = plain_label(title)
        label.setMinimumWidth(scaled(_LABEL_WIDTH))
        label.setBuddy(field)
        field.setAccessibleName(title)
        field.setAccessibleDescription(help)
        for widget in label, field:
            widget.setToolTip(plain_tip(help))
        self._layout.addRow(label, field)
        self.fields[name] = field
        field.watch(lambda *_: self.changed.emit(name, field.get()))

    def add_note(self, note: QWidget) -> None:
        self._layout.addRow(note)

    def show_values(self, settings: Settings) -> None:
        with QSignalBlocker(self):
            for name, field in self.fields.items():
                field.put(getattr(settings, name))

    def show_only(self, names: Container[str]) -> None:
        for name, field in self.fields.items():
            self._layout.setRowVisible(field, name in names)
        self.setVisible(any(name in names for name in self.fields))
