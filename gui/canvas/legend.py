"""The legend above the canvas. Clicking a class changes its colour everywhere."""

from functools import partial

from PySide6.QtCore import QPointF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QColorDialog, QMenu, QToolButton, QWidget

from core.support.wording import counted
from core.tree.focus import Focus
from gui.canvas.arranger import Arranger
from gui.canvas.painted_legend import ROW_HEIGHT, SWATCH, PaintedLegend
from gui.canvas.surface import QtSurface
from gui.canvas.text_metrics import Face, one_line, shortened
from gui.controls.widgets import no_mnemonic, plain_tip
from gui.document.document import Document
from gui.style.theme import theme

_MOST_BUTTONS = 12
_ICON = SWATCH + 6  # with room between the swatch and its label
_MOST_LISTED = 500
_LONGEST_LABEL = 130
_ABOUT_RATES = "The deeper a card's shade, the higher its rate. Click to change the colour."


class Legend(QWidget):
    """As many classes as there is room for, and the rest in a menu; or a ramp of means or rates."""

    def __init__(self, document: Document, arranger: Arranger) -> None:
        super().__init__()
        self.document, self.arranger = document, arranger
        self.setAccessibleName("Legend")
        self.buttons: list[QToolButton] = []
        self.more = self._button()
        self.more.setAccessibleName("More classes")
        self.more.setToolTip("The other classes. Choose one to change its colour.")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(QMenu(self.more))
        self.more.menu().aboutToShow.connect(self._list_the_rest)
        self._classes: tuple[str, ...] = ()
        self._focus: Focus | None = None
        self._shown = 0
        document.colours_changed.connect(self._fill)
        arranger.tree_arrived.connect(self._fill)
        theme().changed.connect(self._fill, Qt.ConnectionType.QueuedConnection)  # once restyled
        self._fill()

    def choose_colour(self, label: str) -> None:
        current = QColor(self.document.colour_of(label) or "")
        chosen = QColorDialog.getColor(current, self, f"Colour of {one_line(label)}")
        if chosen.isValid():
            self.document.set_class_colour(label, chosen.name())

    def _button(self) -> QToolButton:
        button = QToolButton(self, autoRaise=True)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setIconSize(QSize(_ICON, _ICON))
        button.hide()
        return button

    def _fill(self) -> None:
        model = self.document.model
        self._focus = model.tree.focus if model else None
        self._classes = model.tree.schema.classes if model and not self._focus else ()
        for place, label in enumerate(self._classes[:_MOST_BUTTONS]):
            if place == len(self.buttons):
                self.buttons.append(self._button())
                self.buttons[place].clicked.connect(partial(self._choose_at, place))
                earlier = self.buttons[place - 1] if place else self.more.previousInFocusChain()
                QWidget.setTabOrder(earlier or self, self.buttons[place])
            button = self.buttons[place]
            button.setText(no_mnemonic(shortened(one_line(label), Face(13), _LONGEST_LABEL)))
            button.setIcon(self._swatch(place))
            button.setAccessibleName(f"Colour of {label}")
            button.setToolTip(plain_tip(f"{label}\nClick to change its colour."))
        regression = model is not None and model.tree.schema.is_regression
        tip = "A leaf's colour and a card's bar show its mean." if regression else ""
        self.setToolTip(_ABOUT_RATES if self._focus else tip)
        self._place_buttons()
        self.update()

    def _choose_at(self, place: int, checked: bool = False) -> None:
        self.choose_colour(self._classes[place])

    def _swatch(self, place: int) -> QIcon:
        swatch = QPixmap(4 * _ICON, 4 * _ICON)  # sharp on any screen
        swatch.fill(Qt.GlobalColor.transparent)
        with QPainter(swatch) as painter:
            painter.scale(4, 4)
            painter.fillRect(2, 3, SWATCH, SWATCH, QColor(self.document.class_colours[place]))
        return QIcon(swatch)

    def _place_buttons(self) -> None:
        widths = [button.sizeHint().width() for button in self.buttons[: len(self._classes)]]
        self._shown = len(widths)
        while True:
            hidden = len(self._classes) - self._shown
            rest = f"+{hidden:,} more" if self._shown else counted(hidden, "class", "classes")
            self.more.setText(f"{rest} ▾")
            needed = sum(widths[: self._shown]) + (self.more.sizeHint().width() if hidden else 0)
            if needed <= self.width() or not self._shown:
                break
            self._shown = self._shown - 1 if self._shown > 2 else 0  # one alone is no legend
        shown = self.buttons[: self._shown] + [self.more] * bool(hidden)
        x = max(self.width() - needed, 0)
        for button in (*self.buttons, self.more):
            button.setVisible(button in shown)
            if button in shown:
                size = button.sizeHint().boundedTo(self.size())
                button.setGeometry(x, (self.height() - size.height()) // 2, *size.toTuple())
                x += size.width()

    def _list_the_rest(self) -> None:
        menu = self.more.menu()
        menu.clear()
        for place in range(self._shown, min(len(self._classes), _MOST_LISTED)):
            action = menu.addAction(
                self._swatch(place), no_mnemonic(one_line(self._classes[place]))
            )
            action.setIconVisibleInMenu(True)
            action.triggered.connect(partial(self._choose_at, place))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._focus and event.button() is Qt.MouseButton.LeftButton:
            self.choose_colour(self._focus.label)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons()

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram = self.arranger.diagram
        if diagram is not None and diagram.cards.has_ramp:
            for titled in True, False:  # without room, the target's name goes and the rest shrinks
                legend = PaintedLegend(diagram.cards, self.arranger.view.tree_colours, None, titled)
                scale = min(theme().scale, self.width() / (legend.size.width() + 6))
                if scale == theme().scale:
                    break
            size = QSizeF(self.size()) / scale
            x, y = size.width() - legend.size.width() - 6, (size.height() - ROW_HEIGHT) // 2
            with QPainter(self) as painter:
                painter.scale(scale, scale)
                legend.paint(QtSurface(painter), QPointF(x, y))
