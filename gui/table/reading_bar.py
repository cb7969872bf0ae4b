"""One line that says how the file was read and what was noticed. Each part can be changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QSizePolicy, QToolButton, QWidget

from core.files.read_options import ENCODINGS, SEPARATORS
from core.support.progress import Progress
from core.table.column import Notice
from core.table.limits import MOST_ROWS
from core.table.notices import table_notices
from gui.controls.action import make_action
from gui.controls.buttons import tool_button
from gui.controls.layouts import Gap, Stretch, hbox
from gui.controls.widgets import ElidedLabel, no_mnemonic, plain_label, plain_tip, with_role
from gui.document.document import Document
from gui.style.theme import colours, scaled, theme
from gui.table.notices import NoticeList, choice_buttons

_HEIGHT, _ROOMY, _WIDEST_VALUE, _LISTED_HEADER_ROWS = 33, 1100, 150, 8
_OPTIONS = {
    "sheet": ("Sheet", "The sheet of the workbook that holds the table."),
    "header_row": ("Header", "The row of the file that holds the columns' names."),
    "separator": ("Separator", "The character between the cells of a row."),
    "encoding": (
        "Encoding",
        "How the file's bytes stand for letters. Change it if they look wrong.",
    ),
}


class ReadingBar(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self.notices: list[Notice] = []
        self.buttons = {option: self._option_button(option) for option in _OPTIONS}
        self.notice = ElidedLabel(role="warning")
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "Everything that was skipped, merged or guessed."
        self.all_notices = tool_button("Notices", self._list_notices, tip=tip)
        self.all_notices.setAutoRaise(True)
        self.all_notices.setIcon(QIcon("icons:down.svg"))
        self.all_notices.setIconSize(QSize(12, 12))
        self.all_notices.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.all_notices.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow last
        self._choice_buttons = QWidget()
        self._choices = hbox(parent=self._choice_buttons)
        self._banner = with_role(QWidget(), "notice")
        parts = (self.notice, 1), self._choice_buttons, self.all_notices
        hbox(*parts, parent=self._banner, margins=(10, 0, 2, 0), spacing=2)

        self._lead = plain_label("Read with", "muted")
        options, banner = (self._lead, *self.buttons.values()), (self._banner, 1)
        with_role(self, "bar")
        hbox(*options, Gap(6), banner, Stretch(), parent=self, margins=(14, 3, 10, 4), spacing=4)

        document.opened.connect(lambda: self._show_notices([]))
        document.reading_changed.connect(self._show_options)
        theme().changed.connect(self._show_options)
        document.table_changed.connect(self._gather_notices)
        self._show_notices([])
        self._gather_notices()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._show_options()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, colours().border)

    def _option_button(self, option: str) -> QToolButton:
        menu = QMenu(self)
        menu.aboutToShow.connect(lambda: self._fill_menu(menu, option))
        button = tool_button("", menu, "menu", plain_tip(_OPTIONS[option][1]))
        button.setAutoRaise(True)
        return button

    def _value(self, option: str) -> Any:
        reading = self._document.reading
        return getattr(reading.options, option) if reading and reading.path else None

    def _titles(self, option: str) -> Mapping[Any, str]:
        """What the option can be, the present value included."""
        assert self._document.reading is not None
        value = self._value(option)
        if option == "sheet":
            return {sheet: sheet for sheet in self._document.reading.sheets}
        if option == "header_row":
            rows = sorted({*range(1, _LISTED_HEADER_ROWS + 1), value} - {0})
            return {0: "None"} | {row: f"Row {row:,}" for row in rows}
        known: Mapping[str, str] = SEPARATORS if option == "separator" else ENCODINGS
        return {**known, value: known.get(value, value)}

    def _show_options(self) -> None:
        # In a narrow window a notice needs the room: its choices are in the list as well.
        any_shown, is_tight = False, bool(self.notices) and self.width() < scaled(_ROOMY)
        self._choice_buttons.setVisible(not is_tight)
        for option, button in self.buttons.items():
            value = self._value(option)
            button.setVisible(value is not None)
            if value is not None:
                any_shown = True
                name, title = _OPTIONS[option][0], self._titles(option).get(value, str(value))
                code = title.rstrip(")").rpartition("(")[2] if option == "encoding" else title
                short = self.fontMetrics().elidedText(
                    code, Qt.TextElideMode.ElideRight, _WIDEST_VALUE
                )
                button.setText(no_mnemonic(short if is_tight else f"{name}: {short}"))
                button.setAccessibleName(f"{name}: {title}")
        self._lead.setVisible(any_shown)
        # Not `setVisible`: showing a bar that has no parent yet would open it as a window.
        self.setFixedHeight(scaled(_HEIGHT) if any_shown or self.notices else 0)

    def _fill_menu(self, menu: QMenu, option: str) -> None:
        menu.clear()
        for value, title in self._titles(option).items():
            action = make_action(
                menu,
                no_mnemonic(title),
                lambda _, value=value: self._reread(option, value),
                checked=value == self._value(option),
            )
            menu.addAction(action)
        if option == "header_row":
            menu.addAction(make_action(menu, "Another Row…", self._ask_header_row))
            menu.addSeparator()
            keep_rows = make_action(
                menu,
                "Keep What Was Skipped",
                lambda on: self._reread("keep_all_rows", on),
                checked=self._value("keep_all_rows"),
            )
            menu.addAction(keep_rows)

    def _ask_header_row(self) -> None:
        row, chosen = QInputDialog.getInt(
            self, "Header Row", "The names are in row", self._value("header_row") or 1, 1, MOST_ROWS
        )
        if chosen:
            self._reread("header_row", row)

    def _reread(self, option: str, value: Any) -> None:
        reading = self._document.reading
        if reading is not None and value != self._value(option):
            # Another sheet or separator makes another grid, whose header is looked for afresh.
            changes: dict[str, Any] = {option: value}
            if option in ("sheet", "separator"):
                changes["header_row"] = None
            self._document.reread(replace(reading.options, **changes))

    def _gather_notices(self) -> None:
        table, reading = self._document.table, self._document.reading
        about_file = [n for n in reading.notices if n.column is None] if reading else []

        def gather(progress: Progress) -> list[Notice]:
            about_columns = table_notices(table, progress) if table else []
            return sorted([*about_file, *about_columns], key=lambda notice: not notice.choices)

        cells = (table.row_count + 100) * len(table.columns) if table else 0
        self._document.jobs.run_by_size("notices", cells, gather, self._show_notices)

    def _show_notices(self, notices: list[Notice]) -> None:
        changed, self.notices = notices != self.notices, notices
        self._banner.setVisible(bool(notices))
        self._show_options()
        if not changed or not notices:
            return
        while (item := self._choices.takeAt(0)) and (button := item.widget()):
            button.hide()
            button.deleteLater()
        self.notice.setText(notices[0].text)
        for button in choice_buttons(self._document, notices[0]):
            self._choices.addWidget(button)
        self.all_notices.setText(f"Notices ({len(notices):,})")

    def _list_notices(self) -> None:
        NoticeList(self._document, self.notices, self).open_under(self._banner)
