"""Images, read back as a viewer would read them."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from core.drawing.folding import Folding
from core.drawing.layout import Direction
from core.model.settings import Settings
from core.model.training import train
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from gui.canvas import surface
from gui.canvas.image_dialog import ImageDialog
from gui.canvas.images import ImageOptions, render_image
from gui.canvas.pages import paginate
from gui.canvas.pane import CanvasPane
from gui.canvas.picture import Picture
from gui.canvas.text_metrics import has_font
from gui.style.theme import theme
from tests.gui import canvas_trees
from tests.gui.canvas_trees import UNPRUNED

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


@pytest.fixture(scope="module")
def big():
    return train(canvas_trees.noisy(2000), UNPRUNED)


@pytest.fixture
def melon(open_example):
    return open_example("watermelon").model


@pytest.fixture
def pane(document, qtbot):
    pane = CanvasPane(document)
    qtbot.addWidget(pane)
    pane.resize(860, 500)
    pane.show()
    return pane


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def blurred(image, block=10):
    """The two renderers smooth their letters differently."""
    rows, columns = np.array(image.shape) // block
    channels = image.view(np.uint8).reshape(*image.shape, 4)[: rows * block, : columns * block]
    return channels.reshape(rows, block, columns, block, 4).mean(axis=(1, 3))


def png(model, **options):
    return pixels(QImage.fromData(render_image(model, "png", ImageOptions(**options))))


def svg_texts(model, **options):
    root = ElementTree.fromstring(render_image(model, "svg", ImageOptions(**options)))
    assert {each.tag.split("}")[1] for each in root} <= {"title", "rect", "path", "text"}
    return [each.text for each in root.findall("{*}text")]


def pdf_pages(model, **options):
    contents = render_image(model, "pdf", ImageOptions(**options))
    text = subprocess.run(["pdftotext", "-", "-"], input=contents, capture_output=True, check=True)
    return text.stdout.decode().split("\f")[:-1]


def test_a_png_is_light_in_a_dark_theme_whole_and_at_the_chosen_scale(melon):
    theme().set_mode("dark")
    small, large = png(melon, scale=1), png(melon, scale=3)
    assert large.shape == (3 * small.shape[0], 3 * small.shape[1])
    border = np.concatenate([large[0], large[-1], large[:, 0], large[:, -1]])
    assert (border == 0xFFFFFFFF).all()
    assert (large == QColor("#0072b2").rgba()).sum() > 5000


def test_transparency_and_the_user_s_colours(melon):
    image = png(melon, transparent=True, colours={"yes": "#aa00cc"})
    assert image[0, 0] >> 24 == 0
    assert (image == 0xFFAA00CC).any()
    assert not (image == QColor("#0072b2").rgba()).any()


@pytest.mark.parametrize("direction", Direction)
def test_the_svg_looks_like_the_png(melon, direction):
    expected = png(melon, scale=1, direction=direction)
    image = QImage(*expected.shape[::-1], QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.black)
    svg = render_image(melon, "svg", ImageOptions(direction=direction))
    with QPainter(image) as painter:  # unlike a browser, Qt cannot read a list of fonts
        QSvgRenderer(svg.replace(b",Arial,sans-serif", b"")).render(painter)
    assert np.abs(blurred(pixels(image)) - blurred(expected)).max() < 40


def test_the_svg_has_real_text_for_the_chosen_part(melon):
    assert svg_texts(melon)[:5] == ["good", "yes", "no", "all rows", "texture?"]
    assert svg_texts(melon, legend=False)[0] == "all rows"
    assert [text for text in svg_texts(melon, depth=1) if "+" in text] == ["+8 nodes", "+2 nodes"]
    subtree = svg_texts(melon, folding=Folding.whole(melon.tree, 2))
    assert [text for text in subtree if "?" in text] == ["touch?"]


def test_awkward_labels_stay_text_in_an_svg():
    texts = svg_texts(train(canvas_trees.hostile(), UNPRUNED))
    for label in "<b>bold</b> & co", "two lines", "=SUM(A1)", "纹理清晰", "<i>&target":
        assert any(text.endswith(label) for text in texts)


@pytest.mark.parametrize("table", [canvas_trees.prices, canvas_trees.one_leaf, canvas_trees.wide])
def test_any_tree_draws_in_every_format_on_a_worker(table):
    model = train(table(), UNPRUNED)
    options = ImageOptions(depth=2, scale=1)
    with ThreadPoolExecutor(1) as pool:
        files = list(
            pool.map(lambda kind: render_image(model, kind, options), ["png", "svg", "pdf"])
        )
    assert [each[:4] for each in files] == [b"\x89PNG", b"<?xm", b"%PDF"]
    assert files[1] == render_image(model, "svg", options)


@needs_poppler
def test_a_one_page_pdf_holds_every_card_within_acrobat_s_limit(big):
    (page,) = pdf_pages(big)
    assert page.count("·") == np.count_nonzero(big.tree.rows)
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", render_image(big, "pdf"))
    assert float(box[1]) == 14_400


@needs_poppler
def test_tiles_cover_every_card_and_none_is_empty(big, melon):
    assert len(pdf_pages(melon, paper="A4")) == 1
    picture = Picture(big.tree, ImageOptions(depth=5))
    sheets = paginate(picture, "Letter").sheets
    assert len(pdf_pages(big, depth=5, paper="Letter")) == len(sheets) > 2
    for box in range(len(picture.diagram.node)):
        rect = picture.diagram.rect(box)
        for corner in (rect.topLeft(), rect.bottomRight()):
            assert any(sheet.area.contains(corner) for sheet in sheets)


def test_a_tree_too_big_for_a_bitmap_is_refused_with_a_depth_that_fits(big):
    with pytest.raises(GainwoodError, match=r"too big for a readable PNG.*SVG") as refusal:
        render_image(big, "png")
    depth = int(re.search(r"depth of (\d+)", str(refusal.value))[1])
    with pytest.raises(GainwoodError, match="too big"):
        render_image(big, "png", ImageOptions(depth=depth + 1))


@pytest.mark.parametrize(("scale", "words"), [(500, "or less"), (0.1, "unreadable")])
def test_an_impossible_scale_is_refused(melon, scale, words):
    with pytest.raises(GainwoodError, match=words):
        render_image(melon, "png", ImageOptions(scale=scale))


def test_letters_with_no_font_are_refused_and_not_drawn_as_boxes(monkeypatch):
    assert has_font("a")
    assert not has_font("\U000e0fff")
    monkeypatch.setattr(surface, "has_font", str.isascii)
    with pytest.raises(GainwoodError, match=r"No font .*纹理清晰”"):
        render_image(train(canvas_trees.hostile(), UNPRUNED), "pdf")


def test_drawing_can_be_cancelled(big):
    def cancel_half_way(share, phrase):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        render_image(big, "svg", progress=cancel_half_way)


@needs_poppler
def test_chinese_is_drawn_with_no_display(tmp_path):
    if not has_font("纹"):
        pytest.skip("needs a Chinese font")
    (tmp_path / "t.csv").write_text("纹理,结果\n" + "清晰,是\n模糊,否\n" * 3, encoding="utf-8")
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in screens}
    program = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, program, "train", "t.csv", "-o", "t.pdf"]
    subprocess.run(command, cwd=tmp_path, env=bare, check=True, capture_output=True)
    assert "清晰" in subprocess.check_output(["pdftotext", tmp_path / "t.pdf", "-"]).decode()


def test_the_dialog_offers_the_parts_on_the_canvas(pane, document, melon, settle):
    pane.commands.depths[1].trigger()
    document.select_node(2)
    dialog = ImageDialog(pane, melon, "svg", pane.arranger)
    sizes = []
    for index in range(3):
        dialog.part.setCurrentIndex(index)
        sizes.append(len(Picture(melon.tree, dialog.options()).diagram.node))
    settle(document)
    assert sizes == [14, 9, 3]
    assert "pixels" in dialog.verdict.text()


def test_the_dialog_lets_no_impossible_bitmap_through_and_offers_one_that_fits(pane, big, settle):
    dialog = ImageDialog(pane, big, "png", pane.arranger)
    dialog.show()
    dialog.ok.click()  # before it has measured
    settle(pane.document)
    assert dialog.isVisible()
    assert not dialog.ok.isEnabled()
    assert "too big" in dialog.verdict.text()
    dialog.fit_button.click()
    dialog.ok.click()
    settle(pane.document)
    assert dialog.result() == ImageDialog.DialogCode.Accepted
    assert dialog.options().depth > 3


def test_copying_puts_what_is_unfolded_on_the_clipboard(pane, document, melon, settle):
    pane.commands.depths[0].trigger()
    pane.copy_image.trigger()
    settle(document)
    copied = pixels(QGuiApplication.clipboard().image())
    QGuiApplication.clipboard().clear()
    assert (copied == png(melon, depth=1)).all()


def test_copying_an_out_of_date_tree_asks_first(pane, document, melon, settle):
    document.set_retrain_on_edit(False)
    document.set_settings(Settings(seed=5))
    asked = []
    document.confirm = lambda question, *_: asked.append(question)
    pane.copy_image.trigger()
    settle(document)
    assert asked == ["This tree is out of date."]
    assert QGuiApplication.clipboard().image().isNull()
