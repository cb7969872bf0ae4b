from collections import Counter
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.controls import action

# As Qt writes them: on macOS, Ctrl is Command and Meta is Control.
RESERVED = {
    "darwin": "Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+Alt+M Ctrl+Space Ctrl+Tab Ctrl+` Ctrl+Alt+D Ctrl+F5 "
    "Ctrl+Shift+Q Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Shift+/ F11 Shift+F11",
    "win32": "Ctrl+Shift+0 Ctrl+Esc Ctrl+Shift+Esc Alt+Tab Alt+Esc Alt+Space Alt+F4 F10 F12",
}


@pytest.fixture(params=RESERVED)
def platform(request, monkeypatch):
    monkeypatch.setattr(action, "sys", SimpleNamespace(platform=request.param))
    return request.param


def keys_of(commands):
    return [key.toString() for command in commands for key in command.shortcuts()]


def test_no_key_is_the_systems_or_has_two_meanings(platform, window):
    commands = window.findChildren(QAction)
    keys = keys_of(commands)
    assert len(keys) > 50
    assert set(keys) & set(RESERVED[platform].split()) == set()
    assert [key for key in keys if key.startswith("Ctrl+Alt+")] == []  # AltGr, which types letters

    everywhere = [c for c in commands if c.shortcutContext() == Qt.ShortcutContext.WindowShortcut]
    local = set(commands) - set(everywhere)
    for view in {command.parent() for command in local}:
        around = [c for c in local if c.parent() is view or c.parent().isAncestorOf(view)]
        counts = Counter(keys_of([*everywhere, *around]))
        assert [key for key, count in counts.items() if count > 1] == []


def test_no_two_items_of_a_menu_share_a_letter(window):
    for menu in window.menus.findChildren(QMenu):
        letters = [QKeySequence.mnemonic(item.text()).toString() for item in menu.actions()]
        assert [key for key, count in Counter(letters).items() if key and count > 1] == []
