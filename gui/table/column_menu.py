"""The commands for columns, the same in the header, the column list and the Edit menu."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QMenu, QWidget

from core.support.wording import counted, shortened
from core.table.column import Column, Kind, Role
from core.table.editing.column_edits import DeleteColumns, InsertBlankColumns, MoveColumn, SetStyles
from core.table.editing.edits import SetRoles, SetTarget
from gui.controls.action import make_action
from gui.controls.widgets import no_mnemonic
from gui.document.document import FOCUS_HELP, Document, RowFilter
from gui.table.bin_dialog import BinDialog
from gui.table.column_words import KIND_HELP, ROLE_HELP
from gui.table.filter_dialog import FilterDialog
from gui.table.filters import narrow

_MOST_LISTED_CLASSES = 30  # the Evaluation tab lists any number


def set_role(document: Document, columns: Sequence[Column], role: Role) -> None:
    """Use or ignore columns. Among several, the Target, Group and Time keep their roles."""
    names = [c.name for c in columns if len(columns) == 1 or c.role in (Role.INPUT, Role.IGNORED)]
    what = names[0] if len(names) == 1 else counted(len(names), "column")
    title = f"{'Use' if role is Role.INPUT else 'Ignore'} {what}"
    document.edit(SetRoles(title, dict.fromkeys(names, (role, ""))))


class ColumnCommands:
    """Fills a menu with the commands for some columns. Those that suit only one take the first."""

    def __init__(
        self, document: Document, columns: Sequence[Column], menu: QMenu, owner: QWidget
    ) -> None:
        self._document, self._columns, self._first = document, columns, columns[0]
        self._menu, self._owner = menu, owner
        menu.setToolTipsVisible(True)

    def add_filters(self) -> None:
        first = self._first
        self._add("&Filter…", self._filter, "Show only the rows with certain values.")
        if len(first.flagged):
            self._add(
                "Show Fla&gged Cells",
                lambda: narrow(
                    self._document, RowFilter(f"flagged in {first.name}", first.flagged)
                ),
                f"Show only the rows whose cell is not a {first.kind}.",
            )
        self._menu.addSeparator()

    def add_roles_and_kinds(self) -> None:
        document, columns, first = self._document, self._columns, self._first
        roles = {column.role for column in columns}
        for text, role in ("&Input", Role.INPUT), ("Ig&nored", Role.IGNORED):
            run = partial(set_role, document, columns, role)
            self._add(text, run, ROLE_HELP[role], roles == {role})
        if len(columns) == 1:
            run = partial(document.edit, SetTarget(first.name))
            self._add("&Target", run, ROLE_HELP[Role.TARGET], roles == {Role.TARGET})
            for text, role in ("Gr&oup", Role.GROUP), ("Time", Role.TIME):
                self._add(text, partial(self._hold_out_by, role), ROLE_HELP[role], roles == {role})
        if roles == {Role.TARGET}:
            self._add_focus()
        self._menu.addSeparator()
        kinds = {column.kind for column in columns}
        for text, kind in (
            ("&Category", Kind.CATEGORY),
            ("N&umber", Kind.NUMBER),
            ("Dat&e", Kind.DATE),
        ):
            self._add(text, lambda k=kind: self._restyle(kind=k), KIND_HELP[kind], kinds == {kind})
        if any(column.style.kind for column in columns):
            tip = "Let the cells decide the kind again."
            self._add("Detect the &Kind", lambda: self._restyle(kind=None), tip)
        self._menu.addSeparator()
        if labels := first.contents.labels:
            self._add(
                "Ignore Case and S&pacing",
                lambda: self._restyle(fold_case=not labels.folded),
                "Read labels such as “Yes” and “yes” as one.",
                labels.folded,
            )
            if labels.marks:
                self._add(
                    "Read ? and - as Blanks",
                    lambda: self._restyle(marks_are_blank=not labels.blank_marks),
                    "Otherwise they are labels.",
                    bool(labels.blank_marks),
                )
        if first.kind is Kind.NUMBER and first.missing < len(first):
            self._add("&Bin into Ranges…", self._bin, "Turn the numbers into named ranges.")
        self._menu.addSeparator()

    def add_arranging(self, rename: Callable[[], object]) -> None:
        document, first = self._document, self._first
        assert document.table is not None
        at, width = document.table.columns.index(first), len(document.table.columns)
        self._add("&Rename", rename)
        for text, position in (("Insert Column &Left", at), ("Insert Column Rig&ht", at + 1)):
            self._add(
                text, lambda p=position: document.edit(InsertBlankColumns("Insert column", p))
            )
        for text, position in (("&Move Left", at - 1), ("Mo&ve Right", at + 1)):
            if 0 <= position < width:
                tip = "Of columns that tie, the tree asks about the leftmost."
                self._add(text, lambda p=position: document.edit(MoveColumn(first.name, p)), tip)
        names = [column.name for column in self._columns]
        self._add(
            "&Delete Column" if len(names) == 1 else f"&Delete {len(names):,} Columns",
            lambda: document.edit(DeleteColumns(f"Delete {counted(len(names), 'column')}", names)),
        )

    def _add(
        self, text: str, run: Callable[..., object], tip: str = "", checked: bool | None = None
    ) -> None:
        action = make_action(self._menu, text, lambda *_: run(), tip=tip, checked=checked)
        self._menu.addAction(action)

    def _add_focus(self) -> None:
        document, target = self._document, self._first
        classes: Sequence[str] = ()
        if document.model and document.model.tree.schema.target.name == target.name:
            classes = document.model.tree.schema.classes
        elif not document.model and target.kind is Kind.CATEGORY:
            classes = target.labels if target.label_count <= _MOST_LISTED_CLASSES else ()
        if not 0 < len(classes) <= _MOST_LISTED_CLASSES:
            return
        menu = self._menu.addMenu("Focu&s On")
        menu.menuAction().setToolTip(FOCUS_HELP)
        is_open = document.model is None and document.settings.focus is None  # training will choose
        for label in (*classes, None):
            text = no_mnemonic(shortened(label, 60)) if label else "No Class"
            checked = label == document.focus and not is_open
            menu.addAction(
                make_action(menu, text, lambda _, c=label: document.set_focus(c), checked=checked)
            )
        menu.insertSeparator(menu.actions()[-1])

    def _hold_out_by(self, role: Role) -> None:
        table, name = self._document.table, self._first.name
        if table is not None and self._first.role is not role:
            pairs = zip(table.columns, table.with_role(name, role).columns, strict=True)
            roles = {new.name: new.given_role for old, new in pairs if new is not old}
            self._document.edit(SetRoles(f"Make {name} the {role}", roles))

    def _restyle(self, **choices: Any) -> None:
        styles = {column.name: replace(column.style, **choices) for column in self._columns}
        title = "Change kind" if "kind" in choices else "Change how labels are read"
        self._document.edit(SetStyles(title, styles))

    def _filter(self) -> None:
        dialog = FilterDialog(self._first, self._owner)
        self._open(dialog, lambda: narrow(self._document, dialog.chosen))

    def _bin(self) -> None:
        dialog = BinDialog(self._first, self._owner)
        self._open(dialog, lambda: self._document.edit(dialog.edit()))

    def _open(self, dialog: QDialog, accepted: Callable[[], object]) -> None:
        dialog.accepted.connect(accepted)
        dialog.finished.connect(dialog.deleteLater)
        self._document.opened.connect(dialog.reject)  # its column is another table's now
        dialog.open()
