"""Every training setting that the toolbar has no room for."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from core.model.settings import (
    CUSTOM_FIELDS,
    METHOD_HELP,
    METHOD_READS,
    Method,
    Pruning,
    Settings,
    Weighting,
)
from core.support.errors import GainwoodError
from core.table.column import Kind
from core.table.table import Table
from gui.controls.layouts import FittingArea, Stretch, hbox, vbox
from gui.controls.widgets import plain_label
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.settings import forms
from gui.panels.settings.class_weights import ClassWeights
from gui.panels.settings.fields import Field
from gui.style.theme import scaled

_SIDE_WIDTH = 380
_MOST_OF_SCREEN = 0.45  # for each side
_HELD_OUT = "pruning_share", "pruning_rows"
_PRUNING_READS = {
    Pruning.ERRORS: ("alpha",),
    Pruning.ENTROPY: ("alpha",),
    Pruning.GINI: ("alpha",),
    Pruning.PESSIMISTIC: ("confidence",),
    Pruning.REDUCED_ERROR: (*_HELD_OUT, "prune_on_ties"),
    Pruning.EARLY: _HELD_OUT,
}


class SettingsDialog(QDialog):
    """`fields` holds each setting's widget under its name in `Settings`."""

    def __init__(
        self, document: Document, parent: QWidget | None = None, method: Method | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training Settings")
        self._document = document
        self._settings = document.with_method(document.settings, method or document.settings.method)
        self._method_note = plain_label(role="muted", wrap=True)
        self.weights = ClassWeights(document)
        self._table = table = document.table or Table(())
        self._forms = general, growth, pruning, weighting = (
            forms.general_form(table, document.settings.where, self._method_note),
            forms.growth_form(),
            forms.pruning_form(table.row_count),
            forms.weighting_form(),
        )
        self.fields: dict[str, Field] = {
            n: f for form in self._forms for n, f in form.fields.items()
        }
        for form in self._forms:
            form.changed.connect(self._change)

        page, left, self._right = QWidget(), QWidget(), QWidget()
        room = round(self.screen().availableSize().width() * _MOST_OF_SCREEN)
        for side in left, self._right:
            side.setFixedWidth(min(scaled(_SIDE_WIDTH), room))
        vbox(general, Stretch(1), parent=left)
        vbox(growth, pruning, weighting, self.weights, Stretch(1), parent=self._right)
        hbox(left, self._right, parent=page, spacing=24)
        self.complaint = Paragraph("danger")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel | kinds.RestoreDefaults)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(kinds.RestoreDefaults).clicked.connect(self._restore_defaults)
        below = vbox(self.complaint, self.buttons, margins=(0, 6, 11, 0))
        layout = vbox((FittingArea(page), 1), below, parent=self, margins=(20, 4, 9, 14))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._show_settings()

    def accept(self) -> None:
        settings = self._settings
        try:
            if "pruning_rows" in self._in_use():
                settings = replace(settings, pruning_rows=self.fields["pruning_rows"].get())
            if settings.weighting is Weighting.BY_HAND:
                settings = replace(settings, class_weights=self.weights.pairs())
        except GainwoodError as error:
            self.complaint.say(str(error))
            return
        self._document.set_settings(settings)
        super().accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Grow about the middle, so that the buttons stay on the screen."""
        if event.oldSize().isValid():
            growth = event.size() - event.oldSize()
            self.move(self.x() - growth.width() // 2, self.y() - growth.height() // 2)

    def _change(self, name: str, value: Any) -> None:
        if name == "method":
            self._settings = self._document.with_method(self._settings, value)
            self._show_settings()
        else:
            self._settings = replace(self._settings, **{name: value})
            self._show_fields()

    def _restore_defaults(self) -> None:
        defaults = Settings()
        names = {*self.fields, "class_weights"} - {"where"}  # which rows count is no default
        shown = {name: getattr(defaults, name) for name in names}
        self._settings = replace(self._settings, **shown)
        self.weights.set_weights(())
        self._show_settings()

    def _show_settings(self) -> None:
        for form in self._forms:
            form.show_values(self._settings)
        self._show_fields()

    def _show_fields(self) -> None:
        """The others are hidden, since greyed values would pass for those that the method uses."""
        settings, in_use = self._settings, self._in_use()
        note = "" if settings.method is Method.CUSTOM else " Choose Custom for more settings."
        self._method_note.setText(METHOD_HELP[settings.method] + note)
        for form in self._forms:
            form.show_only(in_use)
        self._right.setVisible(any(form.isVisibleTo(self._right) for form in self._forms[1:]))
        by_hand = "weighting" in in_use and settings.weighting is Weighting.BY_HAND
        self.weights.setVisible(by_hand)
        if by_hand:
            self.weights.list_classes(settings.task)

    def _in_use(self) -> set[str]:
        settings, target = self._settings, self._table.target
        names = (self.fields.keys() - CUSTOM_FIELDS) | METHOD_READS[settings.method]
        if settings.method is Method.CUSTOM:
            names.difference_update(*_PRUNING_READS.values())
            names.update(_PRUNING_READS.get(settings.pruning, ()))
        if settings.method in (Method.C45, Method.CART):  # each has its own
            names.discard("criterion")
        if target is None or target.kind is not Kind.NUMBER:
            names.discard("task")
        if not self._document.settings.where:
            names.discard("where")
        return names
