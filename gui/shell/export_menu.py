"""The Export menu, and the way from a click in it to a file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from core.export.formats import DIALECT_TITLES, FORMATS, ExportOptions, Format, Group, export
from core.support.progress import Progress, portion
from gui.controls import file_dialogs, questions
from gui.controls.action import fill_menu, make_action
from gui.document.document import Document
from gui.document.overwriting import Then, write_unless_it_loses
from gui.runtime.jobs import EXPORT_JOB
from gui.shell.files import Files
from gui.shell.saving import TABLE_FILTER

if TYPE_CHECKING:
    from gui.canvas.pane import CanvasPane

# The word that ends a file's suggested name, by format or else by group.
_WHAT_IT_HOLDS: dict[str, str] = {
    **dict.fromkeys([Group.IMAGE, "indented"], "tree"),
    **{Group.REPORT: "summary", "report": "report", Group.HANDOUT: "solution"},
}


class ExportMenu(QMenu):
    def __init__(self, document: Document, files: Files, window: QWidget) -> None:
        super().__init__("&Export", window)
        self._document = document
        self._files = files
        self._window = window
        tip = "List only the rules that pass the filter of the Rules tab."
        self._only_filtered = make_action(
            self, "Only the Filtered Rules", lambda _: None, (), tip, "export-filtered", False
        )
        tip = "Save the rows that the table is filtered to."
        self.save_rows = make_action(
            self, "Save Filtered Rows As…", self._save_rows, tip=tip, name="export-rows"
        )
        self.aboutToShow.connect(self._refresh)
        document.model_changed.connect(self._refresh)
        document.filter_changed.connect(self._refresh)
        self._refresh()

    def fill(self, canvas: CanvasPane, merge: QAction) -> None:
        self._canvas, self._merge = canvas, merge
        for group, formats in groupby(FORMATS, lambda format: format.group):
            menu = self.addMenu(group)
            menu.addActions([action for format in formats for action in self._actions(format)])
            if group is Group.RULES:
                fill_menu(menu, [None, merge, self._only_filtered])
        fill_menu(self, [None, canvas.copy_image, self.save_rows])

    def _actions(self, format: Format) -> Iterator[QAction]:
        name = f"export-{format.key}"
        if format.key != "sql":
            run = partial(self._begin, format, ExportOptions())
            yield make_action(self, f"{format.title}…", run, name=name)
            return
        for dialect, title in DIALECT_TITLES.items():
            run = partial(self._begin, format, ExportOptions(dialect=dialect))
            yield make_action(self, f"SQL for {title}…", run, name=f"{name}-{dialect}")

    def _refresh(self) -> None:
        document = self._document
        self.menuAction().setEnabled(document.model is not None)
        self._only_filtered.setEnabled(document.shown_rules is not None)
        self.save_rows.setEnabled(document.row_filter is not None)

    def _begin(self, format: Format, options: ExportOptions) -> None:
        self._with_wanted_tree(lambda: self._export(format, options))

    def _with_wanted_tree(self, then: Callable[[], None]) -> None:
        """Never export an out-of-date tree unasked."""
        document = self._document

        def unless_it_failed() -> None:
            if document.model is not None and not document.stale:
                then()

        document.finish_typing.emit()
        if document.training or document.edits_pending:
            document.when_trained(lambda: self._with_wanted_tree(then))
            return
        if document.model is None:
            return
        train, anyway = "Train and Export", "Export the Old Tree"
        answer: str | None = anyway
        if document.stale:
            detail = "The table or the settings have changed since it was trained."
            question = "This tree is out of date."
            answer = questions.ask(self._window, question, detail, [train, anyway], anyway)
        if answer == anyway:
            then()
        elif answer == train:
            document.train()
            document.when_trained(unless_it_failed)

    def _export(self, format: Format, options: ExportOptions) -> None:
        from gui.canvas.image_dialog import ask_image_options
        from gui.canvas.images import ImageOptions, render_image
        from gui.canvas.summary_pdf import usual_paper

        document, model = self._document, self._document.model
        assert model is not None
        is_filtered = format.group is Group.RULES and self._only_filtered.isChecked()
        options = replace(
            options,
            colours=document.colour_by_label,
            merge_siblings=format.group is Group.RULES and self._merge.isChecked(),
            only=document.shown_rules if is_filtered else None,
            nodes=self._canvas.shown_nodes() if format.key in ("dot", "tikz") else None,
            direction=self._canvas.arranger.direction,
            paper=usual_paper(),
        )
        image: ImageOptions | None = ImageOptions(paper=options.paper, colours=options.colours)
        if format.drawn and format.group is Group.IMAGE:
            image = ask_image_options(self._window, model, format.key, self._canvas.arranger)
        if image is None:
            return
        holds = _WHAT_IT_HOLDS.get(format.key) or _WHAT_IT_HOLDS.get(format.group, "rules")
        name = f"{self._files.stem} {holds}{format.suffix}"
        filter = f"{format.title} (*{format.suffix})"

        def write(path: Path, progress: Progress) -> None:
            def draw(kind: str, **changes: Any) -> bytes:
                return render_image(
                    model, kind, replace(image, **changes), portion(progress, 0, 0.9)
                )

            export(model, path, replace(options, draw=draw), progress, format)

        self._ask_and_write(name, filter, write, partial(self._begin, format, options))

    def _save_rows(self) -> None:
        from core.files.writing import write_table

        document = self._document
        document.finish_typing.emit()
        if document.edits_pending:
            document.history.in_turn(self._save_rows)
            return
        table, row_filter, reading = document.table, document.row_filter, document.reading
        if table is None or row_filter is None:
            return

        def write(path: Path, progress: Progress) -> None:
            write_table(table.take(row_filter.rows), path, progress, reading=reading)

        self._ask_and_write(f"{self._files.stem} rows.csv", TABLE_FILTER, write, self._save_rows)

    def _ask_and_write(
        self, name: str, filter: str, write: Callable[[Path, Progress], None], again: Then
    ) -> None:
        document = self._document
        path = file_dialogs.ask_save_path(self._window, "Export", name, filter)
        if path is None:
            return
        source = document.reading and document.reading.path
        if source and path.resolve() == source.resolve():
            document.failed.emit(f"“{path.name}” holds your table. Export under another name.")
            return

        def start() -> None:
            title, told = f"Exporting {path.name}", f"Exported {path}"
            work = partial(write, path)
            document.jobs.start(EXPORT_JOB, work, lambda _: document.told.emit(told), title)

        in_turn = partial(document.jobs.after, EXPORT_JOB, start)
        write_unless_it_loses(document, self._window, EXPORT_JOB, path, in_turn, again)
