"""The commands that change the tree at the selected node, as buttons and for the Tree menu."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QToolButton, QWidget

from core.explanation.node import Explanation
from core.id3.candidates import Candidate
from gui.controls.action import make_action
from gui.controls.buttons import tool_button
from gui.controls.layouts import hbox, vbox
from gui.controls.widgets import with_role
from gui.document.document import Document
from gui.style.theme import follow_theme, font, scaled

_MARGIN, _SPACING = 8, 4


class SteeringBar(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._explanation: Explanation | None = None
        self._candidate: Candidate | None = None
        self._make_actions()
        self.menu_actions: list[QAction | None] = [
            *(self.start_steps, self.next_split, None),
            *(self.split, self.make_leaf, self.grow),
        ]

        self._buttons: dict[QAction, QToolButton] = {}
        by_hand = hbox(
            self._button(self.split, "Split on this"),
            self._button(self.make_leaf, "Make leaf"),
            self._button(self.grow, "Grow"),
        )
        by_step = hbox(
            self._button(self.start_steps, "Step by step"),
            self._button(self.next_split, "Next split", "primary"),
        )
        self._row = hbox(by_hand, by_step, margins=(_MARGIN, 7, _MARGIN, 7), spacing=_SPACING)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = with_role(QFrame(), "line")
        line.setFixedHeight(1)
        vbox(line, self._row, parent=self, spacing=0)
        for changed in document.table_changed, document.model_changed, document.presenting_changed:
            changed.connect(self._enable)
        follow_theme(self._fit_buttons)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_buttons()

    def _fit_buttons(self) -> None:
        """Take two rows where the font is too wide for one, and so never widen the panel."""
        for button in self._buttons.values():
            metrics = QFontMetrics(font(13, bold=button.property("role") == "primary"))
            button.setMinimumWidth(metrics.horizontalAdvance(button.text()) + scaled(20))
        widths = [b.minimumWidth() + _SPACING for b in self._buttons.values() if not b.isHidden()]
        fits = sum(widths) - _SPACING + 2 * _MARGIN <= self.width()
        way = QBoxLayout.Direction
        self._row.setDirection(way.LeftToRight if fits else way.TopToBottom)

    def _make_actions(self) -> None:
        document, command = self._document, self._node_command
        tip = "Start at the bare root and make one split per key press"
        self.start_steps = make_action(self, "Step &by Step", document.start_steps, "Shift+F8", tip)
        tip = "Make the next split, as the method would. In a presentation, first ask the class"
        self.next_split = make_action(self, "&Next Split", self._step, "F8", tip)
        tip = "Ask the question that is worked out in the panel, in place of all below this node"
        self.split = command("S&plit on This Candidate", self._split, "Ctrl+K", tip)
        tip = "Remove everything below this node"
        self.make_leaf = command("Make &Leaf", document.make_leaf, "Ctrl+L", tip)
        tip = "Grow the tree below this node automatically"
        self.grow = command("&Grow from Here", document.grow_from_here, "Ctrl+Shift+G", tip)

    def _node_command(self, text: str, run: Callable[[], None], shortcut: str, tip: str) -> QAction:
        """It does nothing while the panel still shows the node that was selected before."""

        def run_if_current() -> None:
            shown, document = self._explanation, self._document
            if shown and shown.is_about(document.model, document.selected_node):
                run()

        return make_action(self, text, run_if_current, shortcut, tip)

    def _button(self, action: QAction, text: str, role: str = "") -> QToolButton:
        button = self._buttons[action] = tool_button(text, action.trigger, role, action.toolTip())
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return button

    def offer(self, explanation: Explanation | None, candidate: Candidate | None) -> None:
        """Act on this node, and on the candidate that is worked out."""
        self._explanation, self._candidate = explanation, candidate
        self._enable()

    def _enable(self) -> None:
        model, shown, candidate = self._document.model, self._explanation, self._candidate
        stepping = model is not None and model.stepping
        self.start_steps.setEnabled(self._document.table is not None)
        self.next_split.setEnabled(stepping)
        self.split.setEnabled(candidate is not None and not candidate.chosen)
        self.make_leaf.setEnabled(shown is not None and shown.can_be_closed)
        self.grow.setEnabled(shown is not None and bool(shown.candidates))
        for action, button in self._buttons.items():
            button.setEnabled(action.isEnabled())
        start, step = self._buttons[self.start_steps], self._buttons[self.next_split]
        step.setVisible(stepping)
        lecturing = "Reveal" if self._node_to_ask_about() is None else "Ask next"
        step.setText(lecturing if self._document.presenting else "Next split")
        if stepping and start.hasFocus():
            step.setFocus()  # so that the space bar goes on
        start.setVisible(not stepping)
        self._fit_buttons()

    def _node_to_ask_about(self) -> int | None:
        """In a presentation, the node whose turn it is, unless the class has it before them."""
        document, model = self._document, self._document.model
        if not (document.presenting and model and model.stepping):
            return None
        from core.model.steering import next_waiting

        node = next_waiting(model)
        return None if node == document.selected_node else node

    def _step(self) -> None:
        """In a presentation, one press puts the question to the class and the next answers it."""
        if (node := self._node_to_ask_about()) is not None:
            self._document.select_node(node)
        elif not (self._document.presenting and self._document.training):
            self._document.step()  # a second press that waited its turn would give a winner away

    def _split(self) -> None:
        from core.model.steering import split_node

        if (shown := self._explanation) and (candidate := self._candidate):
            title, node = f"Split on {candidate.column.name}", shown.node
            self._document.steer(title, lambda model, _: split_node(model, node, candidate.split))
