"""Commands, made in one line each."""

import sys
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Shortcut = str | QKeySequence.StandardKey

# Keys that are usual elsewhere but that macOS keeps for itself, and what takes their place there.
ON_MACOS = {"Ctrl+H": "Ctrl+Shift+H", "F11": "Ctrl+T", "Shift+F11": "Ctrl+Shift+J"}


def make_action(
    parent: QObject,
    text: str,
    run: Callable[..., object],
    shortcut: Shortcut | Sequence[Shortcut] = (),
    tip: str = "",
    name: str = "",
    checked: bool | None = None,
    local: bool = False,
) -> QAction:
    """A command that calls `run()`, or `run(on)` if `checked` makes it a switch.

    The shortcut of a `local` command works only while the focus is inside `parent`.
    """
    action = QAction(text, parent)
    action.setObjectName(name)
    keys = [shortcut] if isinstance(shortcut, str | QKeySequence.StandardKey) else shortcut
    bindings = [binding for key in keys for binding in _bindings(key)]
    # A key that is listed twice would be ambiguous, and do nothing.
    action.setShortcuts(list({binding.toString(): binding for binding in bindings}.values()))
    if tip:
        native = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({native})" if native else tip)
        action.setStatusTip(tip)
    if checked is None:
        action.triggered.connect(lambda: run())
    else:
        action.setCheckable(True)
        action.setChecked(checked)
        action.triggered.connect(lambda: run(action.isChecked()))
    if local:
        assert isinstance(parent, QWidget)
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        parent.addAction(action)
    return action


def fill_menu(menu: QMenu, actions: Iterable[QAction | None]) -> QMenu:
    """Add commands to a menu. None is a separator."""
    for action in actions:
        if action is None:
            menu.addSeparator()
        else:
            menu.addAction(action)
    return menu


def pop_up(menu: QMenu, place: QPoint) -> None:
    """Show a menu once, at a place on the screen."""
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(place)


def _bindings(key: Shortcut) -> list[QKeySequence]:
    if not isinstance(key, str):
        return QKeySequence.keyBindings(key)
    if sys.platform == "darwin":
        key = ON_MACOS.get(key, key)
    return [QKeySequence(key)] if key else []
