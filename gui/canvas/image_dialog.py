"""The choices before the tree is exported or copied as an image."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QWidget,
)

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.export.options import Figure
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import counted
from core.tree.kinds import Criterion
from gui.canvas import bitmap, pages
from gui.canvas.arranger import Arranger
from gui.canvas.captions import possible_figures, usual_figures
from gui.canvas.card import Look
from gui.canvas.image_size import levels_that_fit, size_in_words
from gui.canvas.picture import ImageOptions, Picture, TooBig
from gui.controls.buttons import DialogButtons, push_button
from gui.controls.layouts import vbox
from gui.controls.widgets import plain_label, with_role

_JOB = "image size"
_SCALES = (1, 1.5, 2, 3, 4, 6)
_WHOLE, _UNFOLDED, _SUBTREE, _LEVELS = "whole", "unfolded", "subtree", "levels"
_FIGURES = {figure: figure.capitalize() for figure in Figure} | {
    Figure.SHARE: "Share of all rows",
    Figure.COUNTS: "Class counts",
}
_CRITERION_FIGURES = {
    Criterion.GAIN: {},
    Criterion.GAIN_RATIO: {Figure.GAIN: "Gain ratio"},
    Criterion.GINI: {Figure.ENTROPY: "Gini index", Figure.GAIN: "Decrease"},
}
_REGRESSION_FIGURES = {Figure.ENTROPY: "Mean or spread", Figure.GAIN: "Variance explained"}


class _SizeCheck(NamedTuple):
    text: str
    possible: bool = True
    fitting_levels: int = 0  # of a tree that is too big


class ImageDialog(QDialog):
    """Says how big the image will be, and does not let an impossible one through."""

    def __init__(
        self, parent: QWidget | None, model: Model, format: str, arranger: Arranger
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{format.upper()} Image")
        self.tree, self.format, self.document = model.tree, format, arranger.document
        diagram, self._criterion = arranger.diagram, model.recipe.criterion
        self._unfolded = diagram.folding if diagram and diagram.tree is model.tree else None
        self._top = (self.document.selected_node or 0) if self._unfolded else 0

        self.part = _choices(self._parts(len(diagram.shown_nodes()) if diagram else 0))
        self.levels = QSpinBox(minimum=1, maximum=max(int(self.tree.depth[-1]), 1), value=3)
        self.direction = _choices(
            {"Top down": Direction.TOP_DOWN.value, "Left to right": Direction.LEFT_TO_RIGHT.value}
        )
        self.direction.setCurrentIndex(self.direction.findData(arranger.direction.value))
        self.drawing_style = _choices({"Cards": False, "Textbook": True})
        self.drawing_style.setCurrentIndex(int(arranger.textbook))
        self.scale = _choices({"Automatic": None} | {f"{each}×": each for each in _SCALES})
        self.paper = _choices(
            {"One page": None} | {f"Tiled on {paper} sheets": paper for paper in pages.PAPERS}
        )
        self.background = _choices({"White": False, "Transparent": True})
        self.legend = QCheckBox("Include the le&gend")
        self.legend.setChecked(True)
        titles = _FIGURES | _CRITERION_FIGURES[self._criterion]
        if self.tree.schema.is_regression:
            titles |= _REGRESSION_FIGURES
        self.figures = {each: QCheckBox(titles[each]) for each in possible_figures(self.tree)}
        self._tick_usual_figures()
        for check_box in self.figures.values():
            check_box.toggled.connect(self._measure)
        self.verdict = plain_label(wrap=True)
        self.verdict.setMinimumWidth(380)
        self.fit_button = push_button("", self._choose_fitting_levels, "link")
        self.fit_button.setAutoDefault(False)
        self._fitting_levels, self._accept_once_measured = 0, False
        self.buttons = DialogButtons(self, "OK")
        self.ok = self.buttons.confirm
        self._form = self._lay_out()

        self.drawing_style.currentIndexChanged.connect(self._tick_usual_figures)
        for box in (self.part, self.drawing_style, self.direction, self.scale, self.paper):
            box.currentIndexChanged.connect(self._measure)
        self.levels.valueChanged.connect(self._measure)
        self.legend.toggled.connect(self._measure)
        self.finished.connect(self._stop_measuring)
        self._measure()

    def options(self) -> ImageOptions:
        parts = {_UNFOLDED: self._unfolded, _SUBTREE: Folding.whole(self.tree, self._top)}
        return ImageOptions(
            folding=parts.get(self.part.currentData()),
            depth=self.levels.value() if self.part.currentData() == _LEVELS else None,
            direction=Direction(self.direction.currentData()),
            scale=self.scale.currentData(),
            legend=self.legend.isChecked(),
            transparent=self.background.currentData(),
            paper=self.paper.currentData(),
            colours=self.document.colour_by_label,
            figures=[figure for figure, box in self.figures.items() if box.isChecked()],
            textbook=self.drawing_style.currentData(),
            criterion=self._criterion,
        )

    def _tick_usual_figures(self) -> None:
        look = Look.TEXTBOOK if self.drawing_style.currentData() else Look.FULL
        for figure, check_box in self.figures.items():
            check_box.setChecked(figure in usual_figures(self.tree, look))

    def _parts(self, unfolded: int) -> dict[str, object]:
        tree = self.tree
        parts: dict[str, object] = {f"The whole tree ({counted(tree.node_count, 'node')})": _WHOLE}
        if self._unfolded is not None and unfolded < tree.node_count:
            parts[f"What is unfolded ({counted(unfolded, 'node')})"] = _UNFOLDED
        if self._top and not tree.is_leaf(self._top):
            size = counted(int(tree.subtree_size[self._top]), "node")
            parts[f"The selected subtree ({size})"] = _SUBTREE
        if tree.depth[-1] > 1:
            parts["The top levels"] = _LEVELS
        return parts

    def _lay_out(self) -> QFormLayout:
        form = QFormLayout()
        form.setSpacing(10)
        figures = QWidget()
        grid = QGridLayout(figures)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, check_box in enumerate(self.figures.values()):
            grid.addWidget(check_box, *divmod(place, 3))
        for label, field, tip in (
            ("&Part", self.part, "How much of the tree the image shows."),
            ("&Levels", self.levels, "How many questions deep the image goes."),
            ("St&yle", self.drawing_style, "Textbook has values on the edges, and counts."),
            ("&Direction", self.direction, "Left to right suits a tree with many leaves."),
            (
                "&Scale",
                self.scale,
                "A larger scale is sharper in print. Automatic is 2× if it fits.",
            ),
            ("P&ages", self.paper, "One page is for the screen; tiles are for a printer."),
            ("&Background", self.background, "Images are light, whatever the window's theme."),
            ("Figures", figures, "What each card says of its node."),
            ("", self.legend, "The legend names the class of each colour."),
        ):
            field.setToolTip(tip)
            form.addRow(label, field)
        form.setRowVisible(self.scale, self.format == "png")
        form.setRowVisible(self.paper, self.format == "pdf")
        fit = self.fit_button, Qt.AlignmentFlag.AlignLeft
        vbox(
            form, self.verdict, fit, self.buttons, parent=self, margins=(20, 18, 20, 16), spacing=12
        )
        return form

    def _measure(self) -> None:
        self._form.setRowVisible(self.levels, self.part.currentData() == _LEVELS)
        tree, format, options = self.tree, self.format, self.options()

        def work(progress: Progress) -> _SizeCheck:
            try:
                return _SizeCheck(size_in_words(Picture(tree, options, progress), format))
            except TooBig as error:
                return _SizeCheck(
                    str(error), False, levels_that_fit(tree, format, options, progress)
                )

        self._accept_once_measured = False
        self._show_verdict(_SizeCheck("Measuring…"))
        self.document.jobs.start(_JOB, work, self._show_verdict)

    def _show_verdict(self, verdict: _SizeCheck) -> None:
        self.verdict.setText(verdict.text)
        with_role(self.verdict, "muted" if verdict.possible else "warning")
        self.ok.setEnabled(verdict.possible)
        self._fitting_levels = verdict.fitting_levels
        self.fit_button.setVisible(verdict.fitting_levels > 0)
        self.fit_button.setText(f"Draw the &top {counted(verdict.fitting_levels, 'level')}")
        self.adjustSize()
        if self._accept_once_measured and verdict.possible:
            self.accept()

    def _choose_fitting_levels(self) -> None:
        self.levels.setValue(self._fitting_levels)
        self.part.setCurrentIndex(self.part.findData(_LEVELS))

    def accept(self) -> None:
        self._accept_once_measured = self.document.jobs.running(_JOB)
        if not self._accept_once_measured:
            super().accept()

    def _stop_measuring(self) -> None:
        self.document.jobs.cancel(_JOB)


def ask_image_options(
    parent: QWidget | None, model: Model, format: str, arranger: Arranger
) -> ImageOptions | None:
    dialog = ImageDialog(parent, model, format, arranger)
    options = dialog.options() if dialog.exec() else None
    dialog.deleteLater()
    return options


def clipboard_options(parent: QWidget, arranger: Arranger, model: Model) -> ImageOptions | None:
    """What is unfolded, with no questions asked unless that is too big for a bitmap."""
    diagram = arranger.diagram
    if diagram is None or bitmap.largest_scale(diagram.bounds.size().toSize()) < 1:
        return ask_image_options(parent, model, "png", arranger)
    colours = arranger.document.colour_by_label
    return ImageOptions(
        diagram.folding, direction=diagram.direction, colours=colours, textbook=arranger.textbook
    )


def _choices(values: dict[str, object]) -> QComboBox:
    box = QComboBox()
    for text, value in values.items():
        box.addItem(text, value)
    return box
