"""The middle of the window: the canvas, with its search, legend, buttons and notices."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.canvas.arranger import Arranger
from gui.canvas.canvas_commands import CanvasCommands
from gui.canvas.legend import Legend
from gui.canvas.minimap import Minimap
from gui.canvas.search import SearchField
from gui.canvas.selection_sync import SelectionSync
from gui.canvas.view import TreeView
from gui.controls.action import fill_menu
from gui.controls.widgets import ElidedLabel, EmptyState, plain_label, with_role
from gui.document.document import Document


class CanvasPane(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        with_role(self, "backdrop")
        self.search = SearchField(document)
        self.view = TreeView()
        self.arranger = Arranger(document, self.view)
        self.minimap = Minimap(self.view)
        self.legend = Legend(document, self.arranger)
        selection = SelectionSync(document, self.arranger, self.search)
        self.commands = CanvasCommands(selection, self.minimap, self._copy_image)
        self.menu_actions = self.commands.menu_actions
        self.copy_image = self.commands.copy_image
        self.tally = plain_label(role="muted")
        self.empty = EmptyState("", "")
        self.focus_label = ElidedLabel(role="muted")
        self.focus_bar = self._focus_bar()
        self.stale_notice = self._stale_notice()

        self._tree_page = QWidget()
        column = QVBoxLayout(self._tree_page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._tool_row())
        column.addWidget(self.focus_bar)
        column.addWidget(self.view, 1)
        # The canvas keeps its size behind the empty state, so that the first tree opens to fit it.
        pages = QStackedLayout(self)
        pages.setStackingMode(QStackedLayout.StackingMode.StackAll)
        pages.addWidget(with_role(self.empty, "backdrop"))
        pages.addWidget(self._tree_page)
        self.setFocusProxy(self.view)

        self.search.found_changed.connect(self._show_tally)
        self.search.left.connect(self.view.setFocus)
        self.arranger.arranged.connect(self._show_focus)
        self.view.resized.connect(self._show_state)
        for changed in (self.arranger.arranged, document.stale_changed, document.jobs.changed):
            changed.connect(self._show_state)
        self._show_focus()
        self._show_state()

    def shown_nodes(self) -> list[int] | None:
        """The unfolded nodes of the document's tree, once it is on show."""
        diagram = self.arranger.diagram
        return None if diagram is None else diagram.shown_nodes()

    def _tool_row(self) -> QHBoxLayout:
        commands = self.commands
        self.search.setFixedSize(150, 26)
        folding = _link("Unfold", "Choose how much of the tree is shown")
        folding.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        folding.setMenu(
            fill_menu(QMenu(folding), [*commands.folding, None, commands.left_to_right])
        )
        row = QHBoxLayout()
        row.setContentsMargins(14, 2, 8, 0)
        row.setSpacing(0)
        row.addWidget(self.search)
        row.addSpacing(8)
        row.addWidget(self.tally)
        row.addWidget(self.legend, 1)
        row.addSpacing(12)
        row.addWidget(folding)
        for text, action in (
            ("−", commands.zoom_out),
            ("+", commands.zoom_in),
            ("Fit", commands.fit),
        ):
            row.addWidget(_link_to(text, action))
        return row

    def _focus_bar(self) -> QWidget:
        bar = QWidget()
        row = QHBoxLayout(bar)
        row.setContentsMargins(8, 0, 8, 0)
        row.addWidget(_link_to("‹ Whole tree", self.commands.unfocus))
        row.addWidget(self.focus_label, 1)
        return bar

    def _stale_notice(self) -> QWidget:
        notice = with_role(QWidget(self.view), "notice")
        train = with_role(QPushButton("Train again"), "link")
        train.clicked.connect(self.document.train)
        row = QHBoxLayout(notice)
        row.setContentsMargins(10, 3, 4, 3)
        row.addWidget(plain_label("This tree is out of date.", "warning"))
        row.addWidget(train)
        notice.setToolTip("The table or the settings changed after this tree was trained.")
        notice.move(14, 6)
        return notice

    def _show_tally(self) -> None:
        self.tally.setText(self.search.tally())

    def _show_focus(self) -> None:
        diagram = self.view.diagram
        self.focus_bar.setVisible(diagram is not None and diagram.folding.root != 0)
        if diagram is not None and diagram.folding.root != 0:
            from core.tree.conditions import describe

            conditions = diagram.tree.conditions(diagram.folding.root)
            self.focus_label.setText(" and ".join(map(describe, conditions)))

    def _show_state(self) -> None:
        document, has_tree = self.document, self.view.diagram is not None
        self._tree_page.setEnabled(has_tree)
        self.empty.setVisible(not has_tree)
        if document.training or document.model is not None:
            self.empty.set_text("Growing the tree…", "")
        else:
            self.empty.set_text("No tree yet", "Choose the column to predict, then click Train.")
        self.stale_notice.setVisible(document.stale and not document.training)
        self.stale_notice.adjustSize()

    def _copy_image(self) -> None:
        from gui.canvas.image_dialog import clipboard_options
        from gui.canvas.images import render_bitmap

        model = self.document.model
        if self.document.stale and not self.document.confirm(
            "This tree is out of date.",
            "The table or the settings have changed since it was trained.",
            "Copy the Old Tree",
        ):
            return
        if model is None or (options := clipboard_options(self, self.arranger, model)) is None:
            return
        self.document.jobs.start(
            "copy image",
            lambda progress: render_bitmap(model, options, progress),
            self._put_on_clipboard,
            "Copying the tree",
        )

    def _put_on_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.document.told.emit("Copied the tree as an image.")


def _link(text: str, tip: str) -> QToolButton:
    button = with_role(QToolButton(), "link")
    button.setText(text)
    button.setToolTip(tip)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button


def _link_to(text: str, action: QAction) -> QToolButton:
    button = _link(text, action.toolTip())
    button.setAccessibleName(action.iconText())
    button.clicked.connect(action.trigger)
    return button
