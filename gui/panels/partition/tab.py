"""Chooses the two columns, and keeps the plot up with the tree."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QScrollArea, QWidget

from core.explanation.partition import Partition, best_columns, partition
from core.model.model import ROWS_ARE_GONE, Model
from core.support.progress import Progress
from core.support.wording import shortened
from core.tree.schema import Feature, Schema
from gui.controls.buttons import tool_button
from gui.controls.layouts import Gap, Stretch, hbox, scrolling, stacked, vbox
from gui.controls.widgets import EmptyState, plain_label
from gui.document.document import Document
from gui.panels.paragraph import Paragraph
from gui.panels.partition.plot import PartitionPlot
from gui.style.theme import follow_theme, scaled

_JOB = "partition"
_HINT = "Each dot is a row. Point at a dot or a region to find its leaf, and click to select it."


class PartitionTab(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._chosen: tuple[str, ...] = ()  # by the user: the names across and up
        self.plot, self.notes = PartitionPlot(document), Paragraph("muted")
        self.across, self.up = self._chooser("Across", 0), self._chooser("Up", 1)
        menu = QMenu(self)
        menu.addActions(self.plot.actions())
        image = tool_button("Image", menu, "link", "Copy the plot, or save it as an image")
        side, self._side = QWidget(), QScrollArea()
        vbox(
            hbox(plain_label("ACROSS", "section"), Stretch(), image),
            self.across,
            Gap(2),
            plain_label("UP", "section"),
            self.up,
            Gap(4),
            self.notes,
            Stretch(),
            parent=side,
            spacing=3,
        )
        self._page, self.empty = QWidget(), EmptyState("", "")
        parts = (self.plot, 7), (scrolling(self._side, side), 3)
        hbox(*parts, parent=self._page, margins=(8, 4, 12, 4), spacing=12)
        self._stack = stacked(self.empty, self._page, parent=self)
        self.setLayout(self._stack)
        document.opened.connect(self._start_afresh)
        document.model_changed.connect(self._follow_model)
        follow_theme(self._fit_text)

    def showEvent(self, event: QShowEvent) -> None:
        shown = self.plot.partition
        if shown is None or shown.model is not self._document.model:
            self._follow_model()

    def _chooser(self, name: str, side: int) -> QComboBox:
        box = QComboBox(minimumContentsLength=4, maxVisibleItems=20)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setAccessibleName(f"Column {name.lower()}")
        box.activated.connect(partial(self._choose, side))
        return box

    def _fit_text(self) -> None:
        self._side.setMaximumWidth(scaled(190))

    def _start_afresh(self) -> None:
        self._chosen = ()
        self._say("", "")

    def _choose(self, side: int, _: int) -> None:
        """Choosing the other axis's column swaps the two."""
        names = [self.across.currentData(), self.up.currentData()]
        if names[0] == names[1]:
            names[1 - side] = _names(self.plot.partition)[side]
        self._chosen = tuple(names)
        self._follow_model()

    def _follow_model(self) -> None:
        model, jobs = self._document.model, self._document.jobs
        if model is None:
            self._say("Nothing to plot yet", "Click Train to see how the tree divides the rows.")
        elif model.source is None:
            self._say("The rows are gone", ROWS_ARE_GONE)
        elif not model.tree.schema.inputs:
            self._say("No column to plot", "Tick a column for the tree to learn from.")
        elif self.isVisible():
            by_hand = model.stepping or model.hand_edited  # the axes stay while the tree is shaped
            names = self._chosen or (_names(self.plot.partition) if by_hand else ())
            jobs.start(_JOB, partial(_work, model, names), self._show)
        else:
            self._say("", "")

    def _show(self, shown: Partition) -> None:
        schema = shown.model.tree.schema
        offers = (self.across, schema.inputs), (self.up, _columns(schema))
        for (box, features), name in zip(offers, _names(shown), strict=True):
            box.clear()
            for feature in features:
                box.addItem(shortened(feature.name, 60), feature.name)
            box.setCurrentIndex(box.findData(name))
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
        self.plot.show_partition(shown)
        self.notes.say(" ".join(shown.notes) or _HINT)
        self._stack.setCurrentWidget(self._page)

    def _say(self, title: str, hint: str) -> None:
        self._document.jobs.cancel(_JOB)
        self.plot.show_partition(None)
        self.empty.set_text(title, hint)
        self._stack.setCurrentWidget(self.empty)


def _columns(schema: Schema) -> tuple[Feature, ...]:
    """What can go up the side. With a quantity, the target there gives the step function."""
    return *schema.inputs, schema.target


def _names(shown: Partition | None) -> tuple[str, ...]:
    return (shown.across.feature.name, shown.up.feature.name) if shown else ()


def _work(model: Model, names: tuple[str, ...], progress: Progress) -> Partition:
    schema = model.tree.schema
    known = {feature.name: feature for feature in _columns(schema)}
    pair = [known[name] for name in names if name in known]
    if len(pair) < 2 or pair[0] is schema.target:
        pair = best_columns(model, progress)
    return partition(model, pair[0], pair[1], progress)
