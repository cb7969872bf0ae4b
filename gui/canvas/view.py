"""The canvas itself: it shows a diagram, and tells what the pointer and the keys aim at."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QEvent, QMarginsF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QToolTip, QWidget

from gui.canvas.camera import Camera
from gui.canvas.card import Detail
from gui.canvas.glide import Glide
from gui.canvas.inks import Inks
from gui.canvas.marks import Marks
from gui.canvas.tree_painter import SPILL, TreePainter
from gui.controls.widgets import plain_tip
from gui.style.theme import colours

if TYPE_CHECKING:
    from gui.canvas.diagram import Diagram

_REACH = 3  # pixels around the pointer that count as under it
_WALKING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)


class Target(NamedTuple):
    box: int
    is_handle: bool  # a stub or a knob, and not the card


class TreeItem(QGraphicsItem):
    """One item draws the whole tree, since thousands of items painted from Python are slow."""

    def __init__(self, view: TreeView, diagram: Diagram) -> None:
        super().__init__()
        self.tree_painter = TreePainter(diagram)
        self._view = view
        # Far out, marks that are a few pixels wide reach a long way in the scene.
        slack = SPILL + max(diagram.bounds.width(), diagram.bounds.height()) / 50
        self._bounds = diagram.bounds.marginsAdded(QMarginsF() + slack)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: Any = None) -> None:
        view = self._view
        tree_painter = self.tree_painter
        if view.glide.under_way:
            tree_painter = TreePainter(view.glide.frame(tree_painter.diagram, view.transform()))
        tree_painter.paint_frame(painter, view.in_sight(), view.inks, view.detail, view.marks)


class TreeView(Camera):
    node_clicked = Signal(int)
    dismissed = Signal()  # by Escape, or a click on the background
    handle_clicked = Signal(int)  # of this box
    walked = Signal(int)  # with this key
    menu_wanted = Signal(object, QPoint)  # on a node or None, at this place of the screen
    restyled = Signal()  # its diagram, inks or marks changed

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("canvas")
        self.setAccessibleName("Decision tree")
        self.item: TreeItem | None = None
        self.marks = Marks()
        self.inks = Inks(colours(), ())
        self._pointer: QPointF | None = None
        self._handle_just_clicked = False
        self.glide = Glide(self)
        self.glide.valueChanged.connect(self._repaint)
        self.clicked.connect(self._click)
        self.moved.connect(self._hover)

    @property
    def diagram(self) -> Diagram | None:
        return self.item.tree_painter.diagram if self.item else None

    @property
    def detail(self) -> Detail:
        return Detail.at(min(self.transform().m11(), self.transform().m22()))

    def set_diagram(self, diagram: Diagram | None) -> None:
        self.glide.stop()
        if self.item is not None:
            self.scene().removeItem(self.item)
        self.item = None if diagram is None else TreeItem(self, diagram)
        self.marks = Marks()
        if diagram is not None and self.item is not None:
            self.bounds = diagram.bounds
            self.scene().addItem(self.item)
        self._restyle()

    def set_inks(self, inks: Inks) -> None:
        self.inks = inks
        self.setBackgroundBrush(inks.scheme.canvas)
        self._restyle()

    def set_marks(self, marks: Marks) -> None:
        self.marks = replace(marks, hovered=self.marks.hovered)
        self._restyle()

    def target_at(self, pixel: QPointF) -> Target | None:
        diagram = self.diagram
        if diagram is None:
            return None
        reach = QPointF(_REACH, _REACH)
        spot = QRectF(self.to_scene(pixel - reach), self.to_scene(pixel + reach))
        if self.detail is Detail.BLOCK:
            box = diagram.nearest(spot.center())
            return Target(box, False) if diagram.rect(box).intersects(spot) else None
        for box in diagram.within(spot).tolist():
            if diagram.is_question(box) and diagram.handle(box).intersects(spot):
                return Target(box, True)
            if diagram.rect(box).intersects(spot):
                return Target(box, bool(diagram.is_more[box]))
        return None

    def _repaint(self) -> None:
        self.viewport().update()

    def _restyle(self) -> None:
        self.viewport().update()
        self.restyled.emit()

    def _click(self, pixel: QPointF) -> None:
        target = self.target_at(pixel)
        self._handle_just_clicked = target is not None and target.is_handle
        if target is None or self.diagram is None:
            self.dismissed.emit()
        elif target.is_handle:
            self.handle_clicked.emit(target.box)
        else:
            self.node_clicked.emit(self.diagram.node.item(target.box))

    def _hover(self) -> None:
        if self.dragging:
            return
        target = None if self._pointer is None else self.target_at(self._pointer)
        if target is None:
            self.viewport().unsetCursor()
        else:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        hovered = None if target is None else target.box
        if hovered != self.marks.hovered:
            self.marks = replace(self.marks, hovered=hovered)
            self.viewport().update()

    def _tip(self, target: Target) -> str:
        diagram, box = self.diagram, target.box
        assert diagram is not None
        if not target.is_handle:
            return diagram.deck.description(diagram.node.item(box))
        if diagram.is_more[box]:
            return "Branches with fewer rows. Click to show them."
        return "Click to unfold." if diagram.is_folded(box) else "Click to fold."

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """A line for the tree to slide under, where it would seem cut off by nothing."""
        if self.item is not None and self.in_sight().top() > self.bounds.top():
            painter.resetTransform()
            painter.fillRect(0, 0, self.viewport().width(), 1, self.inks.scheme.border)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mouseMoveEvent(event)
        self._hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        target, diagram = self.target_at(event.position()), self.diagram
        if event.button() != Qt.MouseButton.LeftButton or self._handle_just_clicked:
            return
        if target is None or self.detail is Detail.BLOCK:
            self.zoom_to(max(self.zoom * 1.6, 0.8), event.position())
        elif diagram is not None and diagram.is_question(target.box):
            self.handle_clicked.emit(target.box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        elif event.key() not in _WALKING_KEYS:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            x = (event.key() == Qt.Key.Key_Left) - (event.key() == Qt.Key.Key_Right)
            y = (event.key() == Qt.Key.Key_Up) - (event.key() == Qt.Key.Key_Down)
            self.pan(QPointF(x, y) * 80)
        else:
            self._pointer = None  # the keys lead now, wherever the pointer was left
            self._hover()
            self.walked.emit(event.key())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.diagram is None:
            return
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            box = self.marks.selected
            pixel = self.middle() if box is None else self.to_pixel(self.diagram.rect(box).center())
        else:
            pixel = QPointF(event.pos())
            target = self.target_at(pixel)
            box = None if target is None else target.box
        node = None if box is None else self.diagram.node.item(box)
        self.menu_wanted.emit(node, self.viewport().mapToGlobal(pixel.toPoint()))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._hover()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            target = self.target_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), plain_tip(self._tip(target)) if target else "", self
            )
            return True
        return super().viewportEvent(event)
