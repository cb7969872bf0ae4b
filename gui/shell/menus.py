"""The menu bar."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gui.controls.action import fill_menu, make_action
from gui.controls.widgets import no_mnemonic
from gui.runtime.preferences import preferences, recent_files, set_recent_files
from gui.shell import help_dialogs
from gui.shell.export_menu import ExportMenu
from gui.shell.files import Files
from gui.shell.window_commands import WindowCommands
from gui.shell.workspace import Workspace
from gui.style.theme import MODES, theme
from resources import EXAMPLES


class Menus(QMenuBar):
    def __init__(
        self,
        commands: WindowCommands,
        files: Files,
        export: ExportMenu,
        cancel: QAction,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._files = files
        self._recent = QMenu("Open &Recent", self)
        self._recent.aboutToShow.connect(self._list_recent_files)
        examples = QMenu("Open E&xample", self)
        for example in EXAMPLES:
            run = partial(files.open_example, example)
            examples.addAction(make_action(self, example.title, run, tip=example.description))
        fill_menu(
            self.addMenu("&File"),
            [
                *(commands.new, commands.paste_table, commands.open),
                *(self._recent.menuAction(), examples.menuAction(), None),
                *(*files.reloading.menu_actions, None),
                *(commands.save, commands.save_as, commands.save_table, export.save_rows),
                *(export.menuAction(), None),
                *(commands.close, commands.quit),
            ],
        )
        self._edit = fill_menu(self.addMenu("&Edit"), [commands.undo, commands.redo])
        self._view = fill_menu(
            self.addMenu("&View"), [self._appearance_menu().menuAction(), commands.present]
        )
        self._tree = fill_menu(
            self.addMenu("&Tree"), [commands.train, cancel, commands.retrain, commands.settings]
        )
        shortcuts = partial(help_dialogs.show_shortcuts, window, self)
        about = make_action(self, "&About Gainwood", partial(help_dialogs.show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        fill_menu(
            self.addMenu("&Help"),
            [make_action(self, "&Keyboard Shortcuts", shortcuts, "F1"), about],
        )

    def add_commands_of(self, workspace: Workspace) -> None:
        fill_menu(self._edit, [None, *workspace.editor.menu_actions])
        fill_menu(self._tree, workspace.compare_tab.menu_actions)
        fill_menu(self._tree, [None, *workspace.node_panel.menu_actions])
        last = self._view.actions()
        tabs = fill_menu(QMenu("&Go to Tab", self), workspace.menu_actions).menuAction()
        panes = fill_menu(QMenu("La&yout", self), workspace.layout_actions).menuAction()
        fill_menu(self._view, [*workspace.canvas.menu_actions, None, tabs, panes, *last])

    def _appearance_menu(self) -> QMenu:
        menu = QMenu("&Appearance", self)
        group = QActionGroup(menu)
        for mode, title in zip(MODES, ("Follow the &System", "&Light", "&Dark"), strict=True):
            choose = partial(_choose_appearance, mode)
            menu.addAction(make_action(group, title, choose, checked=mode == theme().mode))
        return menu

    def _list_recent_files(self) -> None:
        menu = self._recent
        menu.clear()
        paths = recent_files()
        for path in paths:
            run = partial(self._files.open, path)
            menu.addAction(make_action(menu, no_mnemonic(path.name), run))
        menu.addSeparator()
        forget = make_action(menu, "&Clear the List", self._forget_recent_files)
        forget.setEnabled(bool(paths))
        menu.addAction(forget)

    def _forget_recent_files(self) -> None:
        set_recent_files([])
        self._files.changed.emit()


def _choose_appearance(mode: str, on: bool) -> None:
    preferences().setValue("appearance", mode)
    theme().set_mode(mode)
