"""The one style sheet. A widget picks its look with the dynamic property "role"."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor

from gui.style.schemes import Colours

_RULES = Template("""
QToolTip { color: $text; background: $surface; border: 1px solid $edge; padding: 5px 7px; }

QLabel[role="headline"] { font-size: $text_30; font-weight: bold; }
QLabel[role="title"] { font-size: $text_17; font-weight: bold; }
*[role="section"] { font-size: $text_11; font-weight: bold; color: $muted; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="strong"] { font-weight: bold; }
QLabel[role="warning"] { color: $warning; }
QLabel[role="danger"] { color: $danger; }
*[role="notice"] { color: $warning; background: $warning_soft; border-radius: 6px; }
QLabel[role="notice"] { padding: 5px 9px; }
*[role="bar"] { background: $window; border-bottom: 1px solid $border; }
*[role="backdrop"] { background: $canvas; }
*[role="card"] { background: $surface; border: 1px solid $border; border-radius: 10px; }
*[role="drop"] { background: $surface; border: 1px dashed $faint; border-radius: 10px; }
*[role="drop-here"] { background: $accent_soft; border: 1px dashed $accent; border-radius: 10px; }
*[role="line"] { background: $border; border: none; }
*[role="banner"] { background: $warning_soft; }

QPushButton, QToolButton {
    color: $text; background: $surface; border: 1px solid $outline; border-radius: 6px;
    padding: 5px 14px; outline: none;
}
QToolButton { padding: 4px 8px; }
QToolButton[autoRaise="true"] { background: transparent; border-color: transparent; padding: 3px; }
QPushButton:hover, QToolButton:hover { background: $hover; }
QPushButton:pressed, QToolButton:pressed { background: $border; }
QPushButton:checked, QToolButton:checked { background: $accent_soft; color: $accent; }
QPushButton:focus, QToolButton:focus { border-color: $accent; }
QPushButton:disabled, QToolButton:disabled { color: $faint; }
QPushButton::menu-indicator, QToolButton::menu-indicator { image: none; width: 0; }
QAbstractButton[role="menu"] { padding-right: 26px; }
QAbstractButton[role="menu"]::menu-indicator {
    image: url(icons:down.svg); width: 12px; height: 12px;
    subcontrol-origin: padding; subcontrol-position: right center; right: 9px;
}
QAbstractButton[role="primary"], QDialogButtonBox QPushButton:default {
    color: $on_accent; background: $accent; border-color: $accent;
}
QAbstractButton[role="primary"] { font-weight: bold; }
QAbstractButton[role="primary"]:hover, QDialogButtonBox QPushButton:default:hover {
    background: $accent_hover;
}
QAbstractButton[role="primary"]:focus { border-color: $text; }
QAbstractButton[role="primary"]:disabled, QDialogButtonBox QPushButton:default:disabled {
    color: $faint; background: $border; border-color: $border;
}
QAbstractButton[role="link"] {
    color: $accent; background: transparent; border-color: transparent; font-weight: bold;
    padding: 2px 6px;
}
QAbstractButton[role="link"]:hover { background: $accent_soft; }
QAbstractButton[role="link"]:disabled { color: $faint; }
*[role="chip"] {
    color: $accent; background: $accent_soft; border: 1px solid $accent_soft;
    border-radius: 10px; padding: 3px 12px; font-size: $text_12;
}
QAbstractButton[role="chip"]:hover { background: $accent_soft; }
QAbstractButton[role="link"]:focus, QAbstractButton[role="chip"]:focus,
QAbstractButton[role="chip"]:hover { border-color: $accent; }
QPushButton[role="card"] { border-color: $border; border-radius: 10px; padding: 0; }
QPushButton[role="card"]:hover, QPushButton[role="card"]:focus {
    background: $surface; border-color: $accent;
}
QPushButton[role="row"] { background: transparent; border-color: transparent; padding: 0; }
QPushButton[role="row"]:hover { background: $accent_soft; }
QPushButton[role="row"]:focus { border-color: $accent; }

QLineEdit, QComboBox, QAbstractSpinBox, QPlainTextEdit {
    color: $text; background: $surface; border: 1px solid $outline; border-radius: 6px;
    padding: 4px 7px; selection-background-color: $accent; selection-color: $on_accent;
}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus {
    border-color: $accent;
}
QLineEdit:disabled, QComboBox:disabled, QAbstractSpinBox:disabled {
    color: $faint; background: $window; border-color: $border;
}
QAbstractItemView QLineEdit { border: 2px solid $accent; border-radius: 0; padding: 0 3px; }
QComboBox { padding: 5px 6px 5px 10px; combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 24px; }
QComboBox::down-arrow { image: url(icons:down.svg); width: 12px; height: 12px; }
QComboBox QAbstractItemView { border: 1px solid $outline; padding: 3px; outline: none; }
QComboBox QAbstractItemView::item { min-height: 24px; padding: 0 6px; }
QComboBox QAbstractItemView::item:selected { background: $accent_soft; color: $text; }
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 20px; }
QAbstractSpinBox::up-arrow { image: url(icons:up.svg); width: 10px; height: 10px; }
QAbstractSpinBox::down-arrow { image: url(icons:down.svg); width: 10px; height: 10px; }

QCheckBox { spacing: 8px; outline: none; }
QCheckBox:focus { color: $accent; }
QCheckBox:disabled, QLabel:disabled { color: $faint; }
QCheckBox::indicator, QAbstractItemView::indicator {
    width: 14px; height: 14px; background: $surface; border: 1px solid $faint; border-radius: 4px;
}
QCheckBox::indicator:hover { border-color: $accent; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {
    background: $accent; border-color: $accent; image: url(icons:$tick);
}
QCheckBox::indicator:disabled { border-color: $outline; }
QCheckBox::indicator:checked:disabled { background: $outline; }

QSlider:horizontal { min-height: 20px; }
QSlider::groove:horizontal { height: 4px; background: $outline; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::handle:horizontal {
    width: 10px; margin: -5px 0; background: $surface; border: 2px solid $accent;
    border-radius: 7px;
}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: $accent; }
QSlider::sub-page:horizontal:disabled { background: $outline; }
QSlider::handle:horizontal:disabled { border-color: $outline; }

QProgressBar { background: $border; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QScrollBar { background: transparent; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: $outline; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 32px; }
QScrollBar::handle:horizontal { min-width: 32px; }
QScrollBar::handle:hover, QScrollBar::handle:pressed { background: $faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QScrollArea, QGraphicsView { border: none; }

QAbstractItemView {
    border: none; gridline-color: $border;
    selection-background-color: $accent_soft; selection-color: $text;
}
QListView[role="views"] { outline: none; }
QListView[role="views"]::item {
    color: $muted; padding: 4px 6px; border-radius: 5px; border: 1px solid transparent;
}
QListView[role="views"]::item:selected { color: $accent; background: $accent_soft; }
QListView[role="views"]::item:focus { border-color: $accent; }
QDialog QAbstractItemView { border: 1px solid $border; }
QHeaderView, QDialog QHeaderView { background: $window; border: none; }
QHeaderView::section {
    color: $muted; background: $window; border: none; padding: 5px 8px; font-weight: bold;
}
QHeaderView::down-arrow { image: url(icons:down.svg); width: 10px; height: 10px; }
QHeaderView::up-arrow { image: url(icons:up.svg); width: 10px; height: 10px; }
QTableCornerButton::section { background: $window; border: none; }

QTabWidget::pane { border: none; }
QTabWidget::tab-bar { left: 7px; }
QTabBar { font-weight: bold; font-size: $text_12; outline: none; qproperty-drawBase: 0; }
QTabBar::tab {
    color: $muted; background: transparent; padding: 9px 6px 7px; margin: 0 3px;
    border-bottom: 2px solid transparent;
}
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar[role="folded"]::tab:selected { color: $muted; border-bottom-color: transparent; }
QTabBar::tab:selected:focus { background: $accent_soft; }

QSplitter::handle { background: $border; }
QSplitter::handle:hover, QSplitter::handle:pressed { background: $accent; }

QMenuBar { background: $surface; padding: 2px 6px 0; }
QMenuBar::item { padding: 3px 9px; border-radius: 4px; background: transparent; }
QMenuBar::item:selected { background: $hover; }
QMenu { background: $surface; border: 1px solid $outline; padding: 5px; }
QMenu::item { padding: 4px 22px 3px 10px; border-radius: 4px; }
QMenu::item:selected { background: $accent_soft; color: $text; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $border; margin: 3px 6px; }
QMenu::indicator { width: 14px; height: 14px; left: 6px; }
QMenu::indicator:checked { image: url(icons:tick-green.svg); }
QMenu::icon { left: 6px; }
QMenu::right-arrow { image: url(icons:right.svg); width: 12px; height: 12px; right: 6px; }

QToolBar {
    background: $surface; border: none; border-bottom: 1px solid $border;
    padding: 5px; spacing: 8px;
}
QToolBar > QToolButton { padding: 4px 11px; }
QToolBar > QToolButton[role="primary"] { padding: 4px 20px; }
QToolBar > QComboBox { padding: 4px 6px 4px 10px; }
QStatusBar { background: $window; border-top: 1px solid $border; }
QStatusBar::item { border: none; }
QStatusBar QLabel { font-size: $text_12; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QDialogButtonBox QPushButton { padding: 5px 20px; }
QMessageBox QLabel { padding: 6px 8px 6px 0; }
""")


def style_sheet(scheme: Colours, text_scale: float) -> str:
    # A search path keeps the install folder's name, whatever it holds, out of the sheet's syntax.
    QDir.setSearchPaths("icons", [str(files("resources") / "icons")])
    named = {name: value for name, value in vars(scheme).items() if isinstance(value, QColor)}
    named |= {
        "hover": blend(scheme.surface, scheme.text, 0.06),
        "outline": blend(scheme.border, scheme.edge, 0.55),
        "faint": blend(scheme.surface, scheme.muted, 0.62),
        "accent_hover": blend(scheme.accent, scheme.text, 0.18),
    }
    return _RULES.substitute(
        {name: colour.name() for name, colour in named.items()},
        **{f"text_{pixels}": f"{round(pixels * text_scale)}px" for pixels in (11, 12, 17, 30)},
        tick="tick-dark.svg" if scheme.is_dark else "tick-white.svg",
    )


def blend(base: QColor, other: QColor, share: float) -> QColor:
    """`base` with `share` of `other` mixed in."""
    return QColor.fromRgbF(
        base.redF() + (other.redF() - base.redF()) * share,
        base.greenF() + (other.greenF() - base.greenF()) * share,
        base.blueF() + (other.blueF() - base.blueF()) * share,
    )
