"""The row of controls that leads from Open to Export."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from core.model.settings import METHOD_HELP, METHOD_TITLES, Method
from gui.controls.buttons import tool_button
from gui.controls.widgets import plain_label, with_role
from gui.document.document import Document
from gui.shell.window_commands import WindowCommands

_LIKELY_TARGETS = 3
_LEAST_TARGET_WIDTH = 80  # that box shrinks, so that Train and Export stay in sight


class Toolbar(QToolBar):
    def __init__(self, document: Document, commands: WindowCommands, export_menu: QMenu) -> None:
        super().__init__("Toolbar", movable=False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.setIconSize(QSize(14, 14))
        self.toggleViewAction().setVisible(False)
        self._document = document
        self._commands = commands
        self._column_names: list[str] = []

        self.target = QComboBox(placeholderText="Choose a column")
        self.target.setToolTip("The column whose value the tree learns to predict.")
        self.target.setMaxVisibleItems(20)
        policy = QComboBox.SizeAdjustPolicy
        self.target.setSizeAdjustPolicy(policy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(16)
        self.target.setMinimumWidth(_LEAST_TARGET_WIDTH)
        self.target.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.method = QComboBox(sizeAdjustPolicy=policy.AdjustToContents)
        self.method.setObjectName("method")
        self.method.setToolTip("How the tree is grown and pruned.")
        for index, (method, title) in enumerate(METHOD_TITLES.items()):
            self.method.addItem(title)
            self.method.setItemData(index, METHOD_HELP[method], Qt.ItemDataRole.ToolTipRole)

        self.addWidget(QWidget())  # a margin: the style sheet pads all four sides alike
        self._file_buttons = [self._add_button(commands.open), self._add_button(commands.save)]
        self._add_choice("Predict", self.target)
        self._add_choice("Method", self.method)
        self._add_button(commands.settings)
        self.train_button = with_role(
            self.widgetForAction(self._add_button(commands.train)), "primary"
        )
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        tip = "Save the tree as an image, as rules or as code."
        self.export_button = tool_button("Export", export_menu, "menu", tip)
        self.addWidget(self.export_button)
        self.export_button.setAutoRaise(False)
        tip = "End the presentation (F4)"
        self.end_button = tool_button("End", commands.present.trigger, "link", tip)
        self._end = self.addWidget(self.end_button)
        self.addWidget(QWidget())

        self.target.currentIndexChanged.connect(self._choose_target)
        self.method.currentIndexChanged.connect(self._choose_method)
        self.method.activated.connect(self._choose_custom_again)
        document.table_changed.connect(self._show_target)
        document.failed.connect(self._show_target)
        document.settings_changed.connect(self._show_method)
        document.model_changed.connect(self._offer_export)
        document.presenting_changed.connect(self._follow_presenting)
        self._offer_export()
        self._follow_presenting()

    def _add_button(self, command: QAction) -> QAction:
        """Returns its place, which can be hidden without hiding the command's menu item."""
        button = QToolButton()
        button.setDefaultAction(command)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        place = self.addWidget(button)
        button.setAutoRaise(False)
        return place

    def _add_choice(self, title: str, box: QComboBox) -> None:
        label = plain_label(title, "muted")
        label.setContentsMargins(8, 0, 0, 0)
        label.setBuddy(box)
        box.setAccessibleName(title)
        self.addWidget(label)
        self.addWidget(box)

    def _show_target(self) -> None:
        table = self._document.table
        names = [column.name for column in table.columns] if table is not None else []
        target = table.target if table is not None else None
        with QSignalBlocker(self.target):
            if names != self._column_names:
                self._column_names = names
                self.target.clear()
                self._list_targets()
            self.target.setCurrentIndex(-1 if target is None else self.target.findText(target.name))

    def _list_targets(self) -> None:
        """The likeliest few, then a line, then the other columns in the table's order."""
        if (table := self._document.table) is None:
            return
        from core.files.reading import ranked_targets  # the start page must not wait for NumPy
        from core.table.column import Role

        usable = [column for column in table.columns if column.role is not Role.IGNORED]
        ranked = ranked_targets(usable, self._document.reading)
        likely = [column.name for column in ranked[:_LIKELY_TARGETS]]
        others = [column.name for column in table.columns if column.name not in likely]
        self.target.addItems([*likely, *others])
        if likely and others:
            self.target.insertSeparator(len(likely))

    def _choose_target(self, index: int) -> None:
        from core.table.editing.edits import SetTarget

        if name := self.target.itemText(index):
            self._document.edit(SetTarget(name))

    def _show_method(self) -> None:
        with QSignalBlocker(self.method):
            self.method.setCurrentIndex(list(Method).index(self._document.settings.method))

    def _choose_method(self, index: int) -> None:
        method = list(Method)[index]
        if method is Method.CUSTOM:
            self._commands.show_settings(method).finished.connect(self._show_method)
        else:
            self._document.set_settings(self._document.with_method(self._document.settings, method))

    def _choose_custom_again(self) -> None:
        if self._document.settings.method is Method.CUSTOM:
            self._commands.show_settings()

    def _follow_presenting(self) -> None:
        self._end.setVisible(self._document.presenting)
        for button in self._file_buttons:
            button.setVisible(not self._document.presenting)

    def _offer_export(self) -> None:
        self.export_button.setEnabled(self._document.model is not None)
