"""What is remembered between launches."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

MOST_RECENT_FILES = 8


def preferences() -> QSettings:
    path = platformdirs.user_config_path("gainwood", appauthor=False) / "window.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Newest first. They are not looked for, since a lost network drive would stall the launch."""
    stored = preferences().value("recent", [], list)
    return [Path(str(name)) for name in stored] if isinstance(stored, list) else []


def remember_file(path: Path) -> None:
    path = path.absolute()
    remember_folder_of(path)
    set_recent_files([path, *(other for other in recent_files() if other != path)])


def remember_folder_of(path: Path) -> None:
    """The next file dialog starts there."""
    preferences().setValue("folder", str(path.parent))


def set_recent_files(paths: list[Path]) -> None:
    preferences().setValue("recent", [str(path) for path in paths[:MOST_RECENT_FILES]])
