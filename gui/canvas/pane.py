"""The middle of the window: the canvas, with its search, legend, buttons and notices."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QLayout, QMenu, QStackedLayout, QToolButton, QWidget

from core.tree.conditions import describe
from gui.canvas.arranger import Arranger
from gui.canvas.canvas_commands import CanvasCommands
from gui.canvas.compared_tree import ComparedTree
from gui.canvas.image_dialog import clipboard_options
from gui.canvas.images import render_bitmap
from gui.canvas.legend import Legend
from gui.canvas.minimap import Minimap
from gui.canvas.search import SearchField
from gui.canvas.selection_sync import SelectionSync
from gui.canvas.view import TreeView
from gui.controls.action import fill_menu
from gui.controls.buttons import push_button, tool_button
from gui.controls.layouts import Gap, hbox, vbox
from gui.controls.widgets import ElidedLabel, EmptyState, plain_label, with_role
from gui.document.document import Document


class CanvasPane(QWidget):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = document
        with_role(self, "backdrop")
        self.search = SearchField(document)
        self.view = TreeView()
        self.view.setObjectName("canvas")
        self.arranger = Arranger(document, self.view)
        self.minimap = Minimap(self.view)
        self.legend = Legend(document, self.arranger)
        selection = SelectionSync(document, self.arranger, self.search)
        self.commands = CanvasCommands(selection, self.minimap, self._copy_image)
        self.menu_actions = self.commands.menu_actions
        self.copy_image = self.commands.copy_image
        self.tally = plain_label(role="muted")
        self.empty = EmptyState("", "")
        self.subtree_label = ElidedLabel(role="muted")
        self.subtree_bar = self._subtree_bar()
        self.stale_notice = self._stale_notice()

        self._tree_page = QWidget()
        self.compared = ComparedTree(self.arranger)
        self.commands.fit.triggered.connect(lambda: self.compared.view.fit())
        own = vbox(self.compared.first_name, (self.view, 1), spacing=0)
        both = hbox((own, 1), (self.compared, 1), spacing=0)
        vbox(self._tool_row(), self.subtree_bar, (both, 1), parent=self._tree_page, spacing=0)
        # The canvas keeps its size behind the empty state, so that the first tree opens to fit it.
        pages = QStackedLayout(self)
        pages.setStackingMode(QStackedLayout.StackingMode.StackAll)
        pages.addWidget(with_role(self.empty, "backdrop"))
        pages.addWidget(self._tree_page)
        self.setFocusProxy(self.view)

        self.search.found_changed.connect(self._show_tally)
        self.search.left.connect(self.view.setFocus)
        self.arranger.arranged.connect(self._show_subtree)
        self.view.resized.connect(self._show_state)
        for changed in (self.arranger.arranged, document.stale_changed, document.jobs.changed):
            changed.connect(self._show_state)
        self._show_subtree()
        self._show_state()

    def shown_nodes(self) -> list[int] | None:
        """The unfolded nodes of the document's tree, once it is on show."""
        diagram = self.arranger.diagram
        return None if diagram is None else diagram.shown_nodes()

    def _tool_row(self) -> QLayout:
        commands = self.commands
        folding = fill_menu(QMenu(self), commands.folding)
        links = [
            _link("Style", fill_menu(QMenu(self), commands.styles), "Choose how the tree is drawn"),
            _link("Unfold", folding, "Choose how much of the tree is shown"),
            _link_to("−", commands.zoom_out),
            _link_to("+", commands.zoom_in),
            _link_to("Fit", commands.fit),
        ]
        finding = (self.search, 1), Gap(8), self.tally
        return hbox(*finding, (self.legend, 3), Gap(6), *links, margins=(14, 2, 8, 0), spacing=0)

    def _subtree_bar(self) -> QWidget:
        bar, back = QWidget(), _link_to("‹ Whole tree", self.commands.show_whole)
        hbox(back, (self.subtree_label, 1), parent=bar, margins=(8, 0, 8, 0))
        return bar

    def _stale_notice(self) -> QWidget:
        notice = with_role(QWidget(self.view), "notice")
        warning = plain_label("This tree is out of date.", "warning")
        train = push_button("Train again", self.document.train, "link")
        hbox(warning, train, parent=notice, margins=(10, 3, 4, 3))
        notice.move(14, 6)  # beside the root, where a tree leaves most room
        notice.setToolTip("The table or the settings changed after this tree was trained.")
        return notice

    def _show_tally(self) -> None:
        self.tally.setText(self.search.tally())

    def _show_subtree(self) -> None:
        diagram = self.view.diagram
        self.subtree_bar.setVisible(diagram is not None and diagram.folding.root != 0)
        if diagram is not None and diagram.folding.root != 0:
            conditions = diagram.tree.conditions(diagram.folding.root)
            self.subtree_label.setText(" and ".join(map(describe, conditions)))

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


def _link(text: str, run: Callable[[], object] | QMenu, tip: str) -> QToolButton:
    button = tool_button(text, run, "link", tip)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button


def _link_to(text: str, action: QAction) -> QToolButton:
    button = _link(text, action.trigger, action.toolTip())
    button.setAccessibleName(action.iconText())
    return button
