"""Puts the selected node's whole calculation on the clipboard."""

from functools import partial

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu, QPushButton

from core.explanation.handout import as_latex, as_text
from core.explanation.node import Explanation, explain
from core.id3.candidates import Candidate
from core.support.progress import Progress
from gui.controls.action import fill_menu, make_action
from gui.controls.widgets import with_role
from gui.document.document import Document


class CopyButton(QPushButton):
    def __init__(self, document: Document) -> None:
        super().__init__("Copy")
        self._document = document
        self._explanation: Explanation | None = None
        self._candidate: Candidate | None = None
        self.as_text = self._command("C&opy Calculation as Text", "Ctrl+Shift+T", latex=False)
        self.as_latex = self._command("Copy Calculation as LaTe&X", "Ctrl+Shift+X", latex=True)
        with_role(self, "link")
        self.setToolTip("Put this node's whole calculation on the clipboard, as text or LaTeX.")
        self.setMenu(fill_menu(QMenu(self), [self.as_text, self.as_latex]))

    def offer(self, explanation: Explanation | None, candidate: Candidate | None) -> None:
        self._explanation, self._candidate = explanation, candidate
        for action in self.as_text, self.as_latex:
            action.setEnabled(explanation is not None)

    def _command(self, text: str, shortcut: str, latex: bool) -> QAction:
        tip = f"Copy this node's whole calculation as {'LaTeX' if latex else 'plain text'}"
        return make_action(self, text, partial(self._copy, latex), shortcut, tip)

    def _copy(self, latex: bool) -> None:
        shown, candidate = self._explanation, self._candidate
        if shown is None:
            return

        def write(progress: Progress) -> str:
            # The panel may hold only the outline so far.
            whole = shown if shown.candidates else explain(shown.model, shown.node, progress)
            return (as_latex if latex else as_text)(whole, candidate, progress)

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._document.told.emit(f"Copied the calculation as {'LaTeX' if latex else 'text'}.")

        self._document.jobs.start("copy calculation", write, copy, "Working out the calculation")
