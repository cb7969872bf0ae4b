"""The commands for columns, the same in the header, the column list and the Edit menu."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QMenu, QWidget

from core.support.wording import counted, shortened
from core.table.column import Column, Kind, Role
from core.table.derived import detached_style, unfit_source
from core.table.editing.column_edits import DropColumns, InsertBlankColumns, MoveColumn, SetStyles
from core.table.editing.deriving import Derive
from core.table.editing.edits import GiveRole, SetRoles, SetTarget
from core.tree.derivation import Derivation, Operation
from gui.controls.action import make_action
from gui.controls.widgets import no_mnemonic
from gui.document.document import FOCUS_HELP, Document, RowFilter
from gui.table.bin_dialog import BinDialog
from gui.table.column_words import KIND_HELP, ROLE_HELP
from gui.table.derive_dialog import OPERATION_TITLES, DeriveDialog, FormulaDialog, free_name
from gui.table.filter_dialog import FilterDialog
from gui.table.filters import narrow
from gui.table.label_dialogs import MOST_LABELS, GroupDialog, OrderDialog

_MOST_LISTED_CLASSES = 30  # the Evaluation tab lists any number


def set_role(document: Document, columns: Sequence[Column], role: Role) -> None:
    """Use or ignore columns. Among several, those with any other role keep it."""
    verb = "Use" if role is Role.INPUT else "Ignore"
    if len(columns) == 1:
        document.edit(GiveRole(f"{verb} {columns[0].name}", columns[0].name, role))
        return
    roles = {c.name: (role, "") for c in columns if c.role in (Role.INPUT, Role.IGNORED)}
    document.edit(SetRoles(f"{verb} {counted(len(roles), 'column')}", roles))


class ColumnCommands:
    """Fills a menu with the commands for some columns. Those that suit only one take the first."""

    def __init__(
        self, document: Document, columns: Sequence[Column], menu: QMenu, owner: QWidget
    ) -> None:
        assert document.table is not None
        self._document, self._table = document, document.table
        self._columns, self._first = columns, columns[0]
        self._menu, self._owner = menu, owner
        menu.setToolTipsVisible(True)

    def add_filters(self) -> None:
        first, menu = self._first, self._menu
        _add(menu, "&Filter…", self._filter, "Show only the rows with certain values.")
        if len(first.flagged):
            flagged = RowFilter(f"flagged in {first.name}", first.flagged)
            tip = f"Show only the rows whose cell is not a {first.kind}."
            _add(menu, "Show Fla&gged Cells", lambda: narrow(self._document, flagged), tip)
        menu.addSeparator()

    def add_roles_and_kinds(self) -> None:
        self._add_roles()
        self._menu.addSeparator()
        first = self._first
        if first.derivation is None:
            self._add_kinds(_submenu(self._menu, "&Kind"))
        if 1 < first.label_count <= MOST_LABELS:
            tip = "Put the labels on a scale, from lowest to highest."
            _add(self._menu, "Order the &Labels…", self._order, tip, first.is_ordered)
        if first.missing < len(first) and first.label_count <= MOST_LABELS:
            self._add_derivations(_submenu(self._menu, "Derive a &Column"))
        if first.derivation is not None:
            _add(self._menu, "Change How It Is D&erived…", self._change_derivation)
            keep = SetStyles(
                f"Keep the values of {first.name}", {first.name: detached_style(first)}
            )
            tip = "The cells stop following their sources, and can be typed in."
            _add(self._menu, "Keep the &Values Only", partial(self._document.edit, keep), tip)
        self._menu.addSeparator()

    def add_arranging(self, rename: Callable[[], object]) -> None:
        edit, first = self._document.edit, self._first
        at, width = self._table.columns.index(first), len(self._table.columns)
        _add(self._menu, "&Rename", rename)
        menu = _submenu(self._menu, "Insert or &Move")
        for text, position in (("Insert Column &Left", at), ("Insert Column &Right", at + 1)):
            _add(menu, text, partial(edit, InsertBlankColumns("Insert column", position)))
        for text, position in (("&Move Left", at - 1), ("Mo&ve Right", at + 1)):
            if 0 <= position < width:
                tip = "Of columns that tie, the tree asks about the leftmost."
                _add(menu, text, partial(edit, MoveColumn(first.name, position)), tip)
        names = [column.name for column in self._columns]
        text = "&Delete Column" if len(names) == 1 else f"&Delete {len(names):,} Columns"
        _add(self._menu, text, partial(self._delete, names))

    def _add_roles(self) -> None:
        document, columns, name, menu = self._document, self._columns, self._first.name, self._menu
        roles = {column.role for column in columns}
        for text, role in ("&Input", Role.INPUT), ("Ig&nored", Role.IGNORED):
            run = partial(set_role, document, columns, role)
            _add(menu, text, run, ROLE_HELP[role], roles == {role})
        if len(columns) > 1:
            return
        run = partial(document.edit, SetTarget(name))
        _add(menu, "&Target", run, ROLE_HELP[Role.TARGET], roles == {Role.TARGET})
        others = {"Gr&oup": Role.GROUP, "Time": Role.TIME}
        if self._first.kind is Kind.NUMBER or Role.WEIGHT in roles:
            others["&Weight"] = Role.WEIGHT
        for text, role in others.items():
            run = partial(document.edit, GiveRole(f"Make {name} the {role}", name, role))
            _add(menu, text, run, ROLE_HELP[role], roles == {role})
        if roles == {Role.TARGET}:
            self._add_focus()

    def _add_kinds(self, menu: QMenu) -> None:
        kinds = {column.kind for column in self._columns}
        titles = {Kind.CATEGORY: "&Category", Kind.NUMBER: "&Number", Kind.DATE: "&Date"}
        for kind, text in titles.items():
            run = partial(self._restyle, "Change kind", kind=kind)
            _add(menu, text, run, KIND_HELP[kind], kinds == {kind})
        if any(column.style.kind for column in self._columns):
            run = partial(self._restyle, "Change kind", kind=None)
            _add(menu, "Detect the &Kind", run, "Let the cells decide the kind again.")
        if labels := self._first.contents.labels:
            menu.addSeparator()
            relabel = partial(self._restyle, "Change how labels are read")
            run = partial(relabel, fold_case=not labels.folded)
            tip = "Read labels such as “Yes” and “yes” as one."
            _add(menu, "Ignore Case and S&pacing", run, tip, labels.folded)
            if labels.marks:
                are_blank = bool(labels.blank_marks)
                run = partial(relabel, marks_are_blank=not are_blank)
                _add(menu, "Read ? and - as &Blanks", run, "Otherwise they are labels.", are_blank)

    def _add_derivations(self, menu: QMenu) -> None:
        first = self._first
        alike = [c.name for c in (*self._columns, *self._table.columns) if c.kind is first.kind]
        names = tuple(dict.fromkeys(alike))
        for operation, title in OPERATION_TITLES.items():
            kinds = operation.source_kinds
            if kinds[0] is first.kind and len(kinds) <= len(names):
                derivation = Derivation(operation, names[: len(kinds)])
                _add(menu, title + "…" * (len(kinds) > 1), partial(self._compute, derivation))
        if first.kind is Kind.NUMBER:
            tip = "Turn the numbers into named ranges."
            _add(menu, "Bin into Ranges…", lambda: self._derive(BinDialog, first), tip)
        elif first.kind is Kind.CATEGORY:
            tip = "Give several labels one name."
            _add(menu, "Group the Labels…", lambda: self._derive(GroupDialog, first), tip)

    def _add_focus(self) -> None:
        document, target = self._document, self._first
        classes: Sequence[str] = ()
        if document.model and document.model.tree.schema.target.name == target.name:
            classes = document.model.tree.schema.classes
        elif not document.model and target.kind is Kind.CATEGORY:
            classes = target.labels if target.label_count <= _MOST_LISTED_CLASSES else ()
        if not 0 < len(classes) <= _MOST_LISTED_CLASSES:
            return
        menu = _submenu(self._menu, "Foc&us On")
        menu.menuAction().setToolTip(FOCUS_HELP)
        is_open = document.model is None and document.settings.focus is None  # training will choose
        for label in (*classes, None):
            text = no_mnemonic(shortened(label, 60)) if label else "No Class"
            checked = label == document.focus and not is_open
            _add(menu, text, partial(document.set_focus, label), checked=checked)
        menu.insertSeparator(menu.actions()[-1])

    def _restyle(self, title: str, **choices: Any) -> None:
        given = (column for column in self._columns if column.derivation is None)
        self._document.edit(SetStyles(title, {c.name: replace(c.style, **choices) for c in given}))

    def _delete(self, names: list[str]) -> None:
        self._document.edit(DropColumns(f"Delete {counted(len(names), 'column')}", names))
        for column in self._table.columns:
            if column.name not in names and any(each.name in names for each in column.sources):
                self._document.told.emit(f"“{column.name}” keeps its values, as a plain column.")

    def _filter(self) -> None:
        dialog = FilterDialog(self._first, self._owner)
        self._open(dialog, lambda: narrow(self._document, dialog.chosen))

    def _order(self) -> None:
        dialog, first = OrderDialog(self._first, self._owner), self._first

        def accepted() -> None:
            style = replace(first.style, order=dialog.order())
            self._document.edit(SetStyles(f"Order {first.name}", {first.name: style}))

        self._open(dialog, accepted)

    def _compute(self, derivation: Derivation) -> None:
        if len(derivation.sources) > 1:
            self._derive(FormulaDialog, derivation)
        else:  # a part of a date leaves nothing to ask
            self._document.edit(Derive(free_name(derivation, self._table.columns), derivation))

    def _change_derivation(self) -> None:
        first, derivation = self._first, self._first.derivation
        assert derivation is not None
        source = first.sources[0]
        if derivation.operation in OPERATION_TITLES:
            self._derive(FormulaDialog, derivation, first)
        elif unfit_source(derivation, first.sources) or source.missing == len(source):
            kind = derivation.operation.source_kinds[0]
            self._document.failed.emit(f"“{source.name}” has to hold a {kind} first.")
        else:
            is_binned = derivation.operation is Operation.RANGES
            self._derive(BinDialog if is_binned else GroupDialog, source, first)

    def _derive(
        self, make: Callable[..., DeriveDialog], start: object, former: Column | None = None
    ) -> None:
        dialog = make(self._table, start, former, self._owner)
        self._open(dialog, lambda: self._document.edit(dialog.edit()))

    def _open(self, dialog: QDialog, accepted: Callable[[], object]) -> None:
        dialog.accepted.connect(accepted)
        dialog.finished.connect(dialog.deleteLater)
        self._document.opened.connect(dialog.reject)  # its column is another table's now
        dialog.open()


def _add(
    menu: QMenu, text: str, run: Callable[..., object], tip: str = "", checked: bool | None = None
) -> None:
    menu.addAction(make_action(menu, text, lambda *_: run(), tip=tip, checked=checked))


def _submenu(menu: QMenu, title: str) -> QMenu:
    submenu = menu.addMenu(title)
    submenu.setToolTipsVisible(True)
    return submenu
