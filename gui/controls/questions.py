"""Message boxes. Their text is always plain, since it quotes the user's names and labels."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def ask(
    parent: QWidget | None,
    question: str,
    detail: str,
    answers: Sequence[str],
    destructive: str = "",
) -> str | None:
    """The answer that was chosen, or None for Cancel. The first answer is the default."""
    box = _box(parent, QMessageBox.Icon.NoIcon, question, detail)
    role = QMessageBox.ButtonRole
    buttons = [
        box.addButton(answer, role.DestructiveRole if answer == destructive else role.AcceptRole)
        for answer in answers
    ]
    refusal = box.addButton("Cancel", role.RejectRole)
    box.setEscapeButton(refusal)
    box.setDefaultButton(refusal if answers[0] == destructive else buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next(
        (text for text, button in zip(answers, buttons, strict=True) if button is clicked), None
    )


def show_problem(parent: QWidget | None, message: str) -> None:
    """Say what went wrong, without waiting for the user to read it."""
    box = _box(parent, QMessageBox.Icon.Warning, message, "")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Gainwood")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setInformativeText(detail)
    return box
