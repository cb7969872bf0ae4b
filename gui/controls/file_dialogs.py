"""File dialogs that remember the last folder."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.controls import questions
from gui.runtime.preferences import preferences, remember_folder_of


def ask_open_path(parent: QWidget | None, title: str, filter: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filter)
    return _remembered(Path(name)) if name else None


def ask_save_path(
    parent: QWidget | None, title: str, suggested_name: str, filter: str
) -> Path | None:
    """Where to write. The path always ends in one of the filter's suffixes."""
    suggestion = _folder() / suggested_name
    # Windows adds the suffix of the type that is selected, so the two must agree.
    own = next((each for each in filter.split(";;") if suggestion.suffix in _suffixes(each)), "")
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), filter, own)
    if not name:
        return None
    path = Path(name)
    allowed = _suffixes(filter)
    if allowed and path.suffix.lower() not in allowed:
        path = path.with_name(path.name + (_suffixes(chosen) or allowed)[0])
        # The dialog asked about the name as it was typed, not about this one.
        question = f"“{path.name}” already exists. Replace it?"
        if path.exists() and not questions.ask(parent, question, "", ["Replace"], "Replace"):
            return None
    return _remembered(path)


def _suffixes(filter: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", filter)


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(preferences().value("folder", documents)))
    return folder if folder.is_dir() else Path.home()


def _remembered(path: Path) -> Path:
    remember_folder_of(path)
    return path
