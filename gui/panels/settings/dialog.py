"""Every training setting that the toolbar has no room for."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from core.model.settings import (
    AUTOMATIC_READS,
    BRANCHING_TITLES,
    CRITERION_TITLES,
    METHOD_HELP,
    METHOD_TITLES,
    Method,
    Pruning,
    Settings,
    Task,
    Weighting,
)
from core.support.errors import GainwoodError
from core.table.column import Kind
from gui.controls.layouts import Gap, Stretch, hbox, vbox
from gui.controls.widgets import plain_label
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.settings.class_weights import ClassWeights
from gui.panels.settings.fields import Choice, Count, Decimal, Field, Form, RowList, Share, Switch

_SIDE_WIDTH = 372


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
        self._method_note.setFixedSize(_SIDE_WIDTH, 2 * self.fontMetrics().lineSpacing() + 8)
        self.weights = ClassWeights(document)
        self._forms = general, growth, pruning, weighting = (
            _general_form(),
            _growth_form(),
            _pruning_form(document.table.row_count if document.table else 0),
            _weighting_form(),
        )
        self.fields: dict[str, Field] = {
            n: f for form in self._forms for n, f in form.fields.items()
        }
        for form in self._forms:
            form.changed.connect(self._change)

        self._right = QWidget()
        self._right.setFixedWidth(_SIDE_WIDTH)
        left = vbox(general, self._method_note, pruning, Stretch(1))
        vbox(growth, weighting, (self.weights, 1000), Stretch(1), parent=self._right)
        columns = hbox((left, 1), (self._right, 1), spacing=32)
        self.complaint = Paragraph("danger")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel | kinds.RestoreDefaults)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(kinds.RestoreDefaults).clicked.connect(self._restore_defaults)
        below = self.complaint, Gap(10), self.buttons
        layout = vbox((columns, 1), *below, parent=self, margins=(20, 8, 20, 16))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._show_settings()

    def accept(self) -> None:
        settings = self._settings
        try:
            if settings.pruning is Pruning.REDUCED_ERROR:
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
            self._enable()

    def _restore_defaults(self) -> None:
        defaults = Settings()
        shown = {name: getattr(defaults, name) for name in (*self.fields, "class_weights")}
        self._settings = replace(self._settings, **shown)
        self.weights.set_weights(())
        self._show_settings()

    def _show_settings(self) -> None:
        for form in self._forms:
            form.show_values(self._settings)
        self._enable()

    def _enable(self) -> None:
        settings, table = self._settings, self._document.table
        general, growth, pruning, weighting = self._forms
        custom = settings.method is Method.CUSTOM
        note = "" if custom else " Choose Custom for more settings."
        self._method_note.setText(METHOD_HELP[settings.method] + note)
        # Hidden, since greyed values would pass for those that the method uses.
        in_use = (
            self.fields if custom else AUTOMATIC_READS if settings.method is Method.AUTO else ()
        )
        for form in growth, pruning, weighting:
            form.show_only(in_use)
        self._right.setVisible(bool(in_use))
        target = table.target if table else None
        general.enable("task", target is not None and target.kind is Kind.NUMBER)
        pruning.enable("alpha", settings.pruning in (Pruning.ERRORS, Pruning.ENTROPY))
        for name in "pruning_share", "pruning_rows", "prune_on_ties":
            pruning.enable(name, settings.pruning is Pruning.REDUCED_ERROR)
        by_hand = settings.weighting is Weighting.BY_HAND
        self.weights.setVisible(by_hand)
        if by_hand:
            self.weights.list_classes(settings.task)


def _general_form() -> Form:
    form = Form("METHOD")
    form.add(
        "method",
        "Method",
        Choice(METHOD_TITLES),
        "Who makes the choices about growth and pruning: the data, the book or you.",
    )
    form.add(
        "criterion",
        "Criterion",
        Choice(CRITERION_TITLES),
        "The score that picks each question. A quantity is always split by variance reduction.",
    )
    form.add(
        "task",
        "A number target is",
        Choice(
            {
                Task.AUTO: "Judged by its values and name",
                Task.CLASSES: "Classes",
                Task.NUMBER: "A quantity",
            }
        ),
        "Codes such as 0 and 1, or numbers under a name such as “class”, are classes. Other "
        "numbers are a quantity to estimate.",
    )
    form.add("seed", "Seed", Count(0), "The same seed deals the rows into the same folds.")
    return form


def _growth_form() -> Form:
    form = Form("GROWTH")
    form.add(
        "branching",
        "Categories",
        Choice(BRANCHING_TITLES),
        "How a question about a category column branches.",
    )
    form.add(
        "max_depth",
        "Maximum depth",
        Count(0, none="No limit"),
        "The most questions between the root and a leaf.",
    )
    form.add(
        "min_leaf_rows",
        "Minimum rows per leaf",
        Count(1),
        "A split is allowed only if each branch with rows gets at least this many.",
    )
    form.add(
        "min_gain",
        "Minimum gain",
        Decimal(step=0.01, decimals=4),
        "A node stays a leaf if its best split gains less: in bits, or in variance for a quantity.",
    )
    form.add(
        "charge",
        "",
        Switch("Charge for cuts and values tried"),
        "Takes off a column's gain what it could reach by luck, which holds back columns with "
        "many values.",
    )
    return form


def _pruning_form(row_count: int) -> Form:
    form = Form("PRUNING")
    form.add(
        "pruning",
        "Pruning",
        Choice(
            {
                Pruning.NONE: "None",
                Pruning.ERRORS: "Cost-complexity, on errors",
                Pruning.ENTROPY: "Cost-complexity, on entropy",
                Pruning.REDUCED_ERROR: "Reduced-error",
            }
        ),
        "Cost-complexity keeps a split if it saves more than its leaves cost. Reduced-error keeps "
        "it if it helps on rows held out from growth.",
    )
    form.add(
        "alpha",
        "Cost of a leaf",
        Decimal(step=1, decimals=2, none="By cross-validation"),
        "The loss, added up over the rows, that each leaf must save to be kept.",
    )
    form.add(
        "pruning_share",
        "Rows held out",
        Share(),
        "The share of the rows that is kept from growth, to prune on.",
    )
    form.add(
        "pruning_rows",
        "Or exactly these",
        RowList(row_count),
        "Row numbers to prune on in place of a random share, as in a book's example.",
    )
    form.add(
        "prune_on_ties",
        "",
        Switch("Also prune on a tie"),
        "Also removes a split without which the held-out rows fare just as well.",
    )
    return form


def _weighting_form() -> Form:
    form = Form("CLASS WEIGHTS")
    form.add(
        "weighting",
        "Weights",
        Choice(
            {
                Weighting.NONE: "Equal rows",
                Weighting.BALANCED: "Balanced",
                Weighting.BY_HAND: "By hand",
            }
        ),
        "Balanced makes every class count the same in all, so that a rare one is not neglected.",
    )
    return form
