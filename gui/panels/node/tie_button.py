"""Lets the user say which of the tied columns wins, as a book may have chosen another."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QPushButton

from core.explanation.node import Explanation
from core.explanation.ties import with_winner
from core.model.model import Model
from core.support.progress import Progress
from core.support.wording import shortened
from gui.controls.action import make_action
from gui.controls.widgets import no_mnemonic, with_role
from gui.document.document import Document

_MOST_LISTED = 40


class TieButton(QPushButton):
    def __init__(self, document: Document) -> None:
        super().__init__("Choose the winner")
        self._document = document
        self._explanation: Explanation | None = None
        with_role(self, "link")
        self.setToolTip("Grow the tree again, with another of the tied columns winning.")
        self.choices = QMenu(self)
        self.setMenu(self.choices)
        self.hide()

    def offer(self, explanation: Explanation | None) -> None:
        """Not in a tree that was changed by hand: growing it again would lose those changes."""
        self._explanation = explanation
        self.choices.clear()
        tied = [c.column.name for c in explanation.candidates if c.tied] if explanation else []
        if explanation is None or explanation.model.hand_edited or not tied:
            self.hide()
            return
        order = explanation.model.settings.tie_order
        for name in tied[:_MOST_LISTED]:
            choose = partial(self._choose, with_winner(order, name, tied))
            text = no_mnemonic(shortened(name, 60))
            self.choices.addAction(make_action(self.choices, text, choose, checked=name == tied[0]))
        if order:
            self.choices.addSeparator()
            forget = partial(self._choose, ())
            self.choices.addAction(make_action(self.choices, "Leftmost, at Every Node", forget))
        self.show()

    def _choose(self, order: tuple[str, ...], _: bool = False) -> None:
        document, shown = self._document, self._explanation
        if shown is None or shown.model is not document.model:
            return
        if shown.model.stepping:
            document.steer("Choose the winner", partial(self._step_again, order, shown.node))
            return
        document.set_settings(replace(document.settings, tie_order=order), "Choose the winner")
        if document.stale and not document.training:
            document.train()

    def _step_again(
        self, order: tuple[str, ...], node: int, model: Model, progress: Progress
    ) -> Model:
        """The steps as far as the node, taken again with the new order."""
        from core.model.steering import next_step, start_steps

        assert model.table is not None
        ranks = model.tree.shape.preorder_rank
        questions = np.count_nonzero((model.tree.column >= 0) & (ranks <= ranks[node]))
        test_table = model.folds.test_table if model.folds else None
        again = start_steps(model.table, replace(model.settings, tie_order=order), test_table)
        while (asked := again.tree.node_count - again.tree.leaf_count) < questions:
            progress(asked / questions, "Taking the steps again")
            if (step := next_step(again)) is None:
                break
            again = step[0]
        return again
