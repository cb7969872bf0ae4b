"""What Reload found: how the file changed, and how the tree does on its new rows."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QScrollArea, QWidget

from core.project.keeping import keep
from core.project.project import ON_SHOW
from core.project.reloading import Reloaded
from core.support.errors import GainwoodError
from core.table.names import distinct_names
from gui.controls.layouts import Stretch, scrolling, vbox
from gui.document.document import Document
from gui.panels.compare.figures_view import FiguresView
from gui.panels.paragraph import Paragraph

_SIZE_WITH_RULES, _SIZE_WITHOUT = QSize(860, 560), QSize(560, 220)
_KEPT_NAME = "Before reloading"


class ReloadReport(QDialog):
    """Nothing is trained until the user says so."""

    def __init__(self, document: Document, reloaded: Reloaded, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, check = document, reloaded.check
        self.setWindowTitle(f"Reloaded {reloaded.reading.path and reloaded.reading.path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.changes, self.verdict = Paragraph(), Paragraph("strong")
        self.rules = FiguresView("The rules on the new rows", "If")
        self._page = QWidget()
        vbox(self.changes, Stretch(), parent=self._page)
        self._area = scrolling(QScrollArea(), self._page)

        buttons, role = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.train = buttons.addButton("Train Again", role.AcceptRole)
        self.keep_and_train = buttons.addButton("Keep This Tree and Train Again", role.AcceptRole)
        buttons.addButton("Close", role.RejectRole)
        self.train.clicked.connect(document.train)
        self.keep_and_train.clicked.connect(self._keep_and_train)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        has_rules = check is not None and len(check) > 0
        parts = self._area, self.verdict, (self.rules, 1), buttons
        vbox(*parts, parent=self, margins=(16, 14, 16, 12), spacing=10)

        self.changes.say("\n".join(reloaded.changes))
        self.verdict.say(check.summary if check is not None else "")
        self.rules.show_figures(check)
        self.rules.setVisible(has_rules)
        self.train.setVisible(document.model is not None)
        self.train.setDefault(True)
        self.keep_and_train.setVisible(
            document.model is not None and document.kept.shown_name == ON_SHOW
        )
        size = (_SIZE_WITH_RULES if has_rules else _SIZE_WITHOUT).boundedTo(parent.size() * 0.95)
        if has_rules:  # the sentences take what they need, up to a third of the room
            needed = self.changes.heightForWidth(size.width() - 60)
            self._area.setFixedHeight(min(needed + 4, size.height() // 3))
        self.resize(size)

    def _keep_and_train(self) -> None:
        document = self._document
        (name,) = distinct_names([_KEPT_NAME], [each.name for each in document.kept.trees])
        try:
            document.kept.record("Keep the tree", keep(document.as_it_stands(), name).kept)
        except GainwoodError as error:
            document.failed.emit(str(error))
        else:
            document.train()
