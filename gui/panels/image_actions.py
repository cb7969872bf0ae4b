"""Lets a chart be copied or saved as an image."""

from collections.abc import Callable

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from core.support.atomic import replacing
from core.support.errors import GainwoodError
from gui.controls import file_dialogs, questions
from gui.controls.action import make_action
from gui.style.theme import colours

IMAGE_SCALE = 3  # sharp enough for print
IMAGE_MARGINS = QMargins(12, 12, 12, 12)


def add_image_actions(chart: QWidget, make_image: Callable[[], QImage]) -> None:
    """They are the chart's context menu. The file is named after the chart."""

    def copy() -> None:
        QGuiApplication.clipboard().setImage(make_image())

    def save() -> None:
        image, name = make_image(), f"{chart.accessibleName()}.png"
        if path := file_dialogs.ask_save_path(chart, "Save Chart", name, "PNG image (*.png)"):
            try:
                with replacing(path) as draft:
                    if not image.save(str(draft)):
                        raise GainwoodError(f"Could not write {path.name}.")
            except GainwoodError as error:
                questions.show_problem(chart, str(error))

    chart.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # for the menu key
    chart.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    chart.addAction(make_action(chart, "&Copy Chart", copy, name="copy-chart"))
    chart.addAction(make_action(chart, "&Save Chart As…", save, name="save-chart"))


def blank_image(size: QSize, scale: float = IMAGE_SCALE) -> QImage:
    """An image of the panels' colour, with `scale` pixels to each unit of `size`."""
    image = QImage(size * scale, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(colours().surface)
    return image
