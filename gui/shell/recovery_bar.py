"""The offer to bring back work that a crash left unsaved."""

from PySide6.QtWidgets import QFrame

from gui.controls import questions
from gui.controls.buttons import push_button
from gui.controls.layouts import hbox
from gui.controls.widgets import ElidedLabel, with_role
from gui.shell.recovery import Recovery


class RecoveryBar(QFrame):
    def __init__(self, recovery: Recovery) -> None:
        super().__init__()
        with_role(self, "banner")
        self._recovery = recovery
        self.message = ElidedLabel()
        self.recover_button = push_button("Recover", recovery.accept_offer, "primary")
        self.discard_button = push_button("Discard…", self._discard)
        buttons = self.recover_button, self.discard_button
        hbox((self.message, 1), *buttons, parent=self, margins=(14, 6, 10, 6))
        recovery.offer_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if not self._recovery.offered:
            self.hide()
            return
        copy = self._recovery.offered[0]
        kept = copy.saved_at()
        self.message.setText(
            f"Gainwood closed before your work on “{copy.name}” was saved. "
            f"A copy was kept on {kept.day} {kept:%B at %H:%M}."
        )

    def _discard(self) -> None:
        question = f"Delete the unsaved work on “{self._recovery.offered[0].name}”?"
        if questions.ask(self, question, "This cannot be undone.", ["Delete"], "Delete"):
            self._recovery.decline_offer()
