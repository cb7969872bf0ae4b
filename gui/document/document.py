"""The only holder of mutable state. Views read it and send it edits; they never call each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from core.model.settings import (
    AUTOMATIC_READS,
    FOCUS_FIELDS,
    NO_FOCUS,
    Method,
    Settings,
    Validation,
)
from core.project import Project
from core.project.origin import Origin
from core.support.progress import Progress
from gui.document import reworking, trainer
from gui.document.class_colours import ClassColours
from gui.document.following import SettingsFollower
from gui.document.history import History
from gui.document.kept_trees import KeptTrees
from gui.document.selection import Selection
from gui.document.snapshots import Fingerprint, RowFilter, TableState, Trained, Version
from gui.runtime.jobs import Jobs

if TYPE_CHECKING:
    from core.files.reading import Reading, ReadOptions
    from core.model.model import Model
    from core.table.editing.edits import Edit
    from core.table.table import Table

__all__ = ["FOCUS_HELP", "Document", "RowFilter"]

FOCUS_HELP = "The class that you want to find. Rules and rows are ranked by it."


class Document(Selection):
    """All of its state is up to date before any signal is sent."""

    opened = Signal()  # another file, or none
    table_changed = Signal()
    reading_changed = Signal()
    settings_changed = Signal()
    model_changed = Signal()
    stale_changed = Signal()
    colours_changed = Signal()
    changed = Signal()  # anything that is saved or can be undone
    finish_typing = Signal()  # a half-typed cell belongs in what is about to be trained or saved
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.history = History(self.jobs, self)
        self.stale = False
        self.chosen_colours: dict[str, str] = {}
        self.class_colours: tuple[str, ...] = ()
        # Asked (question, detail, button) before work is set aside. The window asks the user.
        self.confirm: Callable[[str, str, str], bool] = lambda question, detail, button: True
        self._trainer = trainer.Trainer(self.jobs, self.history, self)
        self.colour_by_label: dict[str, str] = {}
        self._colours, self._follower = ClassColours(), SettingsFollower()
        self.kept = KeptTrees(self, self.jobs, self.history)
        self.reworking = reworking.Reworking(
            self.jobs, self.history, self._trainer, self.kept, self.as_it_stands
        )

        self.jobs.failed.connect(self.failed)
        self.history.replaced.connect(self._table_replaced)
        self._trainer.replaced.connect(self._tree_replaced)
        self._trainer.configured.connect(self._follow_change)
        self._trainer.configured.connect(self.settings_changed)
        self._trainer.stepped.connect(self.select_node)
        self._trainer.told.connect(self.told)
        for signal in (
            self.table_changed,
            self.settings_changed,
            self.model_changed,
            self.colours_changed,
            self.history.changed,
            self.kept.changed,
        ):
            signal.connect(self.changed)

    @property
    def _state(self) -> TableState | None:
        return self.history.state

    @property
    def _trained(self) -> Trained | None:
        return self._trainer.trained

    @property
    def reading(self) -> Reading | None:
        return self._state.reading if self._state else None

    @property
    def origin(self) -> Origin | None:
        """The file that Reload reads."""
        return self._state.version.origin if self._state else None

    @property
    def settings(self) -> Settings:
        return self._trainer.settings

    @property
    def test_table(self) -> Table | None:
        return self._trainer.test_table

    @property
    def training(self) -> bool:
        """Whether another tree is on its way."""
        return self._trainer.busy

    @property
    def edits_pending(self) -> bool:
        return self.history.working

    @property
    def retrain_on_edit(self) -> bool:
        return self._trainer.retrains

    def load(self, table: Table | None, reading: Reading | None = None) -> None:
        """Start afresh with a table, or with none."""
        version = Version(origin=Origin.of(reading) if reading else None)
        self._start(TableState(table, reading, version) if table is not None else None, None)

    def load_project(self, project: Project) -> None:
        self._start(TableState(project.table, None, Version(origin=project.origin)), project)

    def as_project(self) -> Project:
        """Its table is its model's own exactly when the tree was trained on these cells."""
        assert self._state is not None
        table, model, trained = self._state.table, self.model, self._trained
        test_table = self.test_table if self.settings.validation is Validation.TEST_FILE else None
        if trained and trained.version.table is self._state.version.table:
            table = trained.model.table or table
        if (
            trained
            and trained.model.settings.validation is Validation.TEST_FILE
            and trained.test_table is not test_table
        ):
            model = replace(trained.model, folds=None)  # its score is from rows that are gone
        return Project(
            table,
            self.settings,
            model,
            test_table,
            self.chosen_colours,
            self.origin,
            self.kept.trees,
        )

    def as_it_stands(self) -> Project:
        """Like `as_project`, with the very model that is on show."""
        return replace(self.as_project(), model=self.model)

    def fingerprint(self) -> Fingerprint:
        if self._state is None:
            return Fingerprint()
        version, tree = self._state.version, self._trained and self._trained.token
        chosen = self.chosen_colours, self.kept.trees
        everything = version.table, version.origin, tree, self.settings, self.test_table, chosen
        return Fingerprint(
            version.work, (self._has_hand_made_splits() and tree, chosen), everything
        )

    def edit(self, edit: Edit) -> None:
        self.history.edit(edit)

    def reread(self, options: ReadOptions) -> None:
        """Read the file again in another way."""
        if self._state is None or self.reading is None or self.reading.path is None:
            return
        if self._state.version.work is not None and not self.confirm(
            "Read the file again without your edits?", "Undo brings them back.", "Read Again"
        ):
            self.reading_changed.emit()
            return
        from core.files.reading import read_table

        path, origin = self.reading.path, self.origin
        was_chosen = origin and origin.options.encoding
        is_chosen = was_chosen or options.encoding != self.reading.options.encoding
        encoding = options.encoding if is_chosen else None

        def done(new: Reading) -> None:
            state = TableState(new.table, new, Version(origin=Origin.of(new, encoding)))
            self.history.replace("Read the file again", state)

        self.jobs.start(
            reworking.JOB,
            lambda progress: read_table(path, options, progress),
            done,
            f"Reading {path.name}",
            stopped=self.reading_changed.emit,
        )

    def set_settings(self, settings: Settings, title: str = "") -> None:
        """With a `title`, it can be undone even before there is a tree."""
        if settings != self.settings:
            self._trainer.configure(settings, self.test_table, title)

    def with_method(self, settings: Settings, method: Method) -> Settings:
        """Custom starts from the method in use. Automatic takes no other method's limits."""
        if method is Method.CUSTOM:
            from core.model.methods import as_custom

            return as_custom(settings, self.model)
        if method is Method.AUTO and settings.method is not Method.AUTO:
            settings = replace(settings, **{n: getattr(Settings, n) for n in AUTOMATIC_READS})
        return replace(settings, method=method)

    def set_test_table(self, table: Table | None) -> None:
        if table is not self.test_table:
            self._trainer.configure(self.settings, table)

    @property
    def focus(self) -> str | None:
        """The class of interest: the tree's or, before there is a tree, the one chosen."""
        if self.model is None:
            return self.settings.focus or None
        return self.model.tree.focus.label if self.model.tree.focus else None

    def set_focus(self, label: str | None) -> None:
        """Choose the class of interest, or none. Any cut-off was for the last one, and goes."""
        if self.model is None or self.training or label != self.focus:
            changes = dict.fromkeys(FOCUS_FIELDS) | {"focus": label or NO_FOCUS}
            self._trainer.refocus("Change the focus", **changes)

    def set_cut_off(
        self,
        miss: float | None = None,
        false_alarm: float | None = None,
        share: float | None = None,
    ) -> None:
        """By two costs, or by a share of the rows. With neither, the likeliest class wins."""
        self._trainer.refocus(
            "Change the cut-off", miss_cost=miss, false_alarm_cost=false_alarm, act_share=share
        )

    def set_retrain_on_edit(self, on: bool) -> None:
        self._trainer.retrain_choice = on
        if self.stale and not self.training:
            self._follow_change()

    def train(self) -> None:
        if self.may_replace_tree("Train"):
            self.history.in_turn(self._trainer.train)

    def when_trained(self, then: Callable[[], object]) -> None:
        """Call `then` once the edits are made and the tree that is on its way, if any, is here."""
        self.history.in_turn(lambda: self.jobs.after(trainer.JOB, then))

    def steer(self, title: str, change: Callable[[Model, Progress], Model]) -> None:
        """Change the tree at the selected node."""
        self._trainer.steer(title, change, self.selected_node or 0)

    def make_leaf(self) -> None:
        from core.model.steering import make_leaf

        if (node := self.selected_node) is not None:
            self.steer("Make leaf", lambda model, _: make_leaf(model, node))

    def grow_from_here(self) -> None:
        from core.model.steering import grow_from

        if (node := self.selected_node) is not None:
            self.steer("Grow from here", lambda model, progress: grow_from(model, node, progress))

    def resize(self, most_rules: int) -> None:
        from core.model.training import resize

        self._trainer.steer(
            "Resize the tree", lambda model, _: resize(model, most_rules), merging=True
        )

    def start_steps(self) -> None:
        """Go back to the bare root, to grow the tree one split at a time."""
        if self.may_replace_tree("Start Again"):
            self.history.in_turn(self._trainer.start_steps)

    def step(self) -> None:
        self._trainer.step()

    def colour_of(self, label: str) -> str | None:
        return self.colour_by_label.get(label)

    def set_class_colour(self, label: str, colour: str) -> None:
        self.chosen_colours = {**self.chosen_colours, label: colour}
        self._choose_colours()
        self.colours_changed.emit()

    def _start(self, state: TableState | None, project: Project | None) -> None:
        self.jobs.cancel(reworking.JOB)
        self.history.restart(state)
        self._trainer.restart(project)
        self.stale = self._trainer.stale
        self.chosen_colours = dict(project.colours) if project else {}
        self._colours, self._follower = ClassColours(), SettingsFollower()
        self.kept.trees = project.kept if project else ()
        if state is not None:
            for kept in self.kept.trees:
                self.reworking.note_rows(kept.model, state.version)
        self._choose_colours()
        with self._selection_reset():
            for signal in (
                self.opened,
                self.table_changed,
                self.reading_changed,
                self.settings_changed,
                self.model_changed,
                self.colours_changed,
                self.stale_changed,
            ):
                signal.emit()

    def _table_replaced(self, before: TableState, edit: Edit | None) -> None:
        settings = self.settings
        if edit is not None and self._state is not None:
            self._trainer.settings = self._follower.after(settings, before, self._state, edit)
        with self._selection_following_rows(before):
            self._follow_change()
            self.table_changed.emit()
            if settings != self.settings:
                self.settings_changed.emit()
            if before.reading is not self.reading:
                self.reading_changed.emit()

    def _tree_replaced(self, before: Trained | None) -> None:
        old_colours, was_stale = self.colour_by_label, self.stale
        self.stale = self._trainer.stale
        self._choose_colours()
        if trained := self._trained:
            self.reworking.note_rows(trained.model, trained.version)
        with self._selection_following_tree(before):
            self.model_changed.emit()
            if list(old_colours.items()) != list(self.colour_by_label.items()):
                self.colours_changed.emit()
            if was_stale != self.stale:
                self.stale_changed.emit()
        self.kept.follow()

    def _follow_change(self) -> None:
        was_stale, self.stale = self.stale, self._trainer.stale
        self._trainer.follow_change()
        if was_stale != self.stale:
            self.stale_changed.emit()

    def _has_hand_made_splits(self) -> bool:
        return self.model is not None and self.model.hand_edited

    def may_replace_tree(self, button: str) -> bool:
        if self._state is None:
            return False
        self.finish_typing.emit()
        return not self._has_hand_made_splits() or self.confirm(
            "Replace the tree that you changed by hand?",
            "The new tree will not have your own splits. Undo brings them back.",
            button,
        )

    def _choose_colours(self) -> None:
        classes = self.model.tree.schema.classes if self.model else ()
        self.colour_by_label = self._colours.of(classes, self.chosen_colours, self.focus)
        self.class_colours = tuple(self.colour_by_label.values())
