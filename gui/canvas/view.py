"""The canvas itself: it shows a diagram, and tells what the pointer and the keys aim at."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QMarginsF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QToolTip, QWidget

from gui.canvas.camera import Camera
from gui.canvas.card import Detail
from gui.canvas.diagram import Diagram
from gui.canvas.fold_animation import FoldAnimation
from gui.canvas.highlights import Highlights
from gui.canvas.tree_colours import TreeColours
from gui.canvas.tree_painter import SPILL, TreePainter
from gui.controls.widgets import plain_tip
from gui.style.theme import colours

_REACH = 3  # pixels around the pointer that count as under it
_WALKING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home)


class Hit(NamedTuple):
    box: int
    is_handle: bool  # a stub or a knob, and not the card


class TreeItem(QGraphicsItem):
    """One item draws the whole tree, since thousands of items painted from Python are slow."""

    def __init__(self, view: TreeView, diagram: Diagram) -> None:
        super().__init__()
        self.tree_painter = TreePainter(diagram)
        self._view = view
        # Far out, highlights that are a few pixels wide reach a long way in the scene.
        slack = SPILL + max(diagram.bounds.width(), diagram.bounds.height()) / 50
        self._bounds = diagram.bounds.marginsAdded(QMarginsF() + slack)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: Any = None) -> None:
        view = self._view
        tree_painter = self.tree_painter
        if view.animation.under_way:
            tree_painter = TreePainter(view.animation.frame(tree_painter.diagram, view.transform()))
        tree_painter.paint_frame(
            painter, view.in_sight(), view.tree_colours, view.detail, view.highlights
        )


class TreeView(Camera):
    node_clicked = Signal(int)
    dismissed = Signal()  # by Escape, or a click on the background
    handle_clicked = Signal(int)  # of this box
    walked = Signal(int)  # with this key
    menu_wanted = Signal(object, QPoint)  # on a node or None, at this place of the screen
    hovered = Signal(object)  # the node under the pointer, or None
    restyled = Signal()  # its diagram, colours or highlights changed

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Decision tree")
        self.item: TreeItem | None = None
        self.highlights = Highlights()
        self.tree_colours = TreeColours(colours(), ())
        self._pointer: QPointF | None = None
        self._handle_just_clicked = False
        self.animation = FoldAnimation(self)
        self.animation.valueChanged.connect(self._repaint)
        self.clicked.connect(self._click)
        self.moved.connect(self._hover)

    @property
    def diagram(self) -> Diagram | None:
        return self.item.tree_painter.diagram if self.item else None

    @property
    def detail(self) -> Detail:
        zoom = min(self.transform().m11(), self.transform().m22())
        # For an audience, the larger letters of the brief cards last longer.
        wants_larger = zoom < Detail.FULL / 100 * self.magnification
        return min(Detail.at(zoom), Detail.BRIEF if wants_larger else Detail.FULL)

    def set_diagram(self, diagram: Diagram | None) -> None:
        self.animation.stop()
        if self.item is not None:
            self.scene().removeItem(self.item)
        self.item = None if diagram is None else TreeItem(self, diagram)
        self.highlights = Highlights()
        if diagram is not None and self.item is not None:
            self.bounds, self.start = diagram.bounds, diagram.rect(0)
            self.scene().addItem(self.item)
        self._restyle()

    def set_tree_colours(self, tree_colours: TreeColours) -> None:
        self.tree_colours = tree_colours
        self.setBackgroundBrush(tree_colours.scheme.canvas)
        self._restyle()

    def set_highlights(self, highlights: Highlights) -> None:
        self.highlights = replace(highlights, hovered=self.highlights.hovered)
        self._restyle()

    def echo(self, node: int | None) -> None:
        """Outline a node, or what hides it, that the pointer is over in another view."""
        boxes = self.diagram.path(node) if self.diagram else []
        self.highlights = replace(self.highlights, echoed=boxes[-1] if boxes else None)
        self.viewport().update()

    def hit_at(self, pixel: QPointF) -> Hit | None:
        diagram = self.diagram
        if diagram is None:
            return None
        reach = QPointF(_REACH, _REACH)
        spot = QRectF(self.to_scene(pixel - reach), self.to_scene(pixel + reach))
        if self.detail is Detail.BLOCK:
            box = diagram.nearest(spot.center())
            return Hit(box, False) if diagram.rect(box).intersects(spot) else None
        for box in diagram.within(spot).tolist():
            if diagram.is_question(box) and diagram.handle(box).intersects(spot):
                return Hit(box, True)
            if diagram.rect(box).intersects(spot):
                return Hit(box, bool(diagram.is_more[box]))
        return None

    def _repaint(self) -> None:
        self.viewport().update()

    def _restyle(self) -> None:
        self.viewport().update()
        self.restyled.emit()

    def _click(self, pixel: QPointF) -> None:
        hit = self.hit_at(pixel)
        self._handle_just_clicked = hit is not None and hit.is_handle
        if hit is None or self.diagram is None:
            self.dismissed.emit()
        elif hit.is_handle:
            self.handle_clicked.emit(hit.box)
        else:
            self.node_clicked.emit(self.diagram.node.item(hit.box))

    def _hover(self) -> None:
        if self.dragging:
            return
        hit = None if self._pointer is None else self.hit_at(self._pointer)
        if hit is None:
            self.viewport().unsetCursor()
        else:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        hovered = None if hit is None else hit.box
        if hovered != self.highlights.hovered:
            self.highlights = replace(self.highlights, hovered=hovered)
            self.viewport().update()
            diagram = self.diagram
            self.hovered.emit(
                None if diagram is None or hovered is None else diagram.node.item(hovered)
            )

    def _tip(self, hit: Hit) -> str:
        diagram, box = self.diagram, hit.box
        assert diagram is not None
        if box in diagram.ghosts:
            return diagram.ghosts[box].description
        if not hit.is_handle:
            return diagram.cards.description(diagram.node.item(box))
        if diagram.is_more[box]:
            return "Branches with fewer rows. Click to show them."
        return "Click to unfold." if diagram.is_folded(box) else "Click to fold."

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """A line for the tree to slide under, where it would seem cut off by nothing."""
        if self.item is not None and self.in_sight().top() > self.bounds.top():
            painter.resetTransform()
            painter.fillRect(0, 0, self.viewport().width(), 1, self.tree_colours.scheme.border)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mouseMoveEvent(event)
        self._hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit, diagram = self.hit_at(event.position()), self.diagram
        if event.button() != Qt.MouseButton.LeftButton or self._handle_just_clicked:
            return
        if hit is None or self.detail is Detail.BLOCK:
            self.zoom_to(max(self.zoom * 1.6, 0.8), event.position())
        elif diagram is not None and diagram.is_question(hit.box):
            self.handle_clicked.emit(hit.box)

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
            box = self.highlights.selected
            pixel = self.middle() if box is None else self.to_pixel(self.diagram.rect(box).center())
        else:
            pixel = QPointF(event.pos())
            hit = self.hit_at(pixel)
            box = None if hit is None else hit.box
        node = None if box is None else self.diagram.node.item(box)
        self.menu_wanted.emit(node, self.viewport().mapToGlobal(pixel.toPoint()))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._hover()
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            hit = self.hit_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(self._tip(hit)) if hit else "", self)
            return True
        return super().viewportEvent(event)
