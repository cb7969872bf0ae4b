"""Cards with a focus, uncut images, the one-page summary, and exports of charts and filters."""

import re
import shutil
import subprocess
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from pptx import Presentation
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QAction, QColor, QGuiApplication, QImage

import gainwood
import main
from core.drawing.layout import Direction
from core.export.options import Figure, ShownRules
from core.model.settings import NO_FOCUS, Method, Settings, Validation
from core.model.training import train
from core.tree.focus import Focus
from core.tree.rules import RuleList
from gui.canvas.card_factory import CardFactory
from gui.canvas.first_view import first_view
from gui.canvas.image_dialog import ImageDialog
from gui.canvas.images import ImageOptions, render_image
from gui.canvas.tree_colours import TreeColours
from gui.document.document import RowFilter
from gui.panels.chart import Chart
from gui.style.schemes import LIGHT
from tests.exports.export_cases import table_of
from tests.gui import canvas_trees
from tests.gui.test_canvas_cards import GROUPED, UNPRUNED, texts
from tests.gui.test_canvas_images import pixels, svg_texts

ID3 = Settings(method=Method.ID3)
SURVEY = "Overall, how satisfied were you with the service at your most recent visit to a branch"


def customers(name="member"):
    """Of 160 members 8 leave, and of 40 others 16."""
    answers, fates = ["yes"] * 160 + ["no"] * 40, ["yes"] * 8 + ["no"] * 176 + ["yes"] * 16
    return table_of({name: answers, "left": fates})


def squeezed(text):
    return re.sub(r"\s", "", text)


def slide_of(model):
    deck = Presentation(BytesIO(render_image(model, "slide")))
    (slide,) = deck.slides
    return deck, slide, [shape.text for shape in slide.shapes if shape.has_text_frame]


def poppler(program, contents, *arguments):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    run = subprocess.run([program, *arguments], input=contents, capture_output=True, check=True)
    return run.stdout.decode()


def test_cards_lead_with_the_rate_of_the_focus_and_are_shaded_by_it():
    tree = train(customers(), ID3).tree
    cards = CardFactory(tree)
    assert texts(cards, 0) == ["all rows", "12% yes", "200 rows · 1.0×", "member?"]
    assert texts(cards, 2) == ["member = no", "40% yes", "40 rows · 3.3×"]
    fills = TreeColours(LIGHT, ["#d55e00", "#0072b2"], tree.focus).fills
    members, everyone, others = (fills[cards.tones[node]].lightness() for node in (1, 0, 2))
    assert members > everyone > others
    assert svg_texts(train(customers(), ID3))[:3] == ["left", "0%", "40% yes"]


def test_a_small_tree_with_a_focus_folds_where_it_would_be_unreadable():
    tree = train(canvas_trees.noisy(), replace(UNPRUNED, max_depth=2)).tree
    tree = tree.pruned(tree.depth >= 2).focused(Focus(0, tree.schema.classes[0]))
    assert 2 < tree.child_count[0] + 1 < tree.node_count <= 18
    diagram = first_view(CardFactory(tree), Direction.TOP_DOWN, QSizeF(900, 150))
    assert len(diagram.shown_nodes()) < tree.node_count


def test_a_leaf_with_no_rows_claims_no_rate(open_example):
    tree = open_example("watermelon").model.tree
    cards = CardFactory(tree.focused(Focus(1, "no")))
    assert texts(cards, int(tree.rows.argmin()))[1:] == ["yes", "no rows"]


def test_a_tree_can_be_folded_to_fit_a_page():
    model = train(canvas_trees.noisy(), UNPRUNED)
    image = QImage.fromData(render_image(model, "png", ImageOptions(fit=(900, 700), scale=1)))
    assert 450 < image.width() <= 900 + 42  # with its margins
    assert image.height() <= 700 + 42


def test_an_answer_that_could_pass_for_a_prediction_names_its_column():
    cards = CardFactory(train(customers(), replace(ID3, focus=NO_FOCUS)).tree)
    assert texts(cards, 1)[:2] == ["member = yes", "no"]


def test_an_image_shows_the_chosen_figures(window, open_example):
    model = open_example("watermelon").model
    dialog = ImageDialog(window, model, "svg", window.workspace.canvas.arranger)
    dialog.figures[Figure.ENTROPY].click()
    dialog.figures[Figure.SHARE].click()
    chosen = svg_texts(model, figures=dialog.options().figures)
    dialog.reject()
    assert {"9 rows · 53% of all", "gain 0.381"} <= set(chosen)
    assert not any(re.search(r"\d", text) for text in svg_texts(model, figures=()))


@pytest.mark.parametrize(
    "name", [SURVEY * 3, "客户满意度😀" * 20, "days_since_the_last_visit_" * 4]
)
def test_an_image_never_cuts_a_name(name):
    assert squeezed(name) + "?" in squeezed("".join(svg_texts(train(customers(name), ID3))))


def test_a_shortened_group_has_a_key():
    model = train(canvas_trees.wide(classes=2), GROUPED)
    text = squeezed("".join(svg_texts(model)))
    assert "more[1]" in text
    assert "…" not in text
    key = text[text.index("[1]") : text.index("[2]")]
    assert all(squeezed(label) in key for label in model.tree.condition(1).labels)


def test_the_slide_is_editable_text_and_connected_shapes():
    model = train(customers(), ID3)
    _, slide, words = slide_of(model)
    assert slide.shapes.title.text == "Where left is most often “yes”"
    assert any(each.startswith(model.estimate.ranking.headline) for each in words)
    assert "40% yes, 3.3× the average\nmember is no\n40 rows (20%) hold 67% of “yes”" in words
    cards = {each.shape_id: each.text for each in slide.shapes if each.has_text_frame}
    ends = [cards[int(id)] for id in slide.element.xpath(".//a:endCxn/@id")]
    assert ends == ["member = yes\n5% yes\n160 rows · 0.4×", "member = no\n40% yes\n40 rows · 3.3×"]
    assert not slide.element.xpath(".//p:pic")
    assert not any("Folded" in each for each in words)


CASES = {
    "focus": lambda: train(customers(), ID3),
    "long names": lambda: train(customers(SURVEY), ID3),
    "untested": lambda: train(customers(), replace(ID3, validation=Validation.NONE)),
    "large": lambda: train(canvas_trees.noisy(), UNPRUNED),
    "40 branches": lambda: train(canvas_trees.wide(), UNPRUNED),
    "long groups": lambda: train(canvas_trees.wide(classes=2), GROUPED),
    "hostile": lambda: train(canvas_trees.hostile(), UNPRUNED),
    "regression": lambda: train(canvas_trees.prices()),
    "one leaf": lambda: train(canvas_trees.one_leaf(), UNPRUNED),
}


@pytest.mark.parametrize("case", CASES)
def test_any_summary_is_one_readable_page_and_the_pdf_says_what_the_slide_does(case):
    model = CASES[case]()
    deck, slide, words = slide_of(model)
    page = QRectF(0, 0, deck.slide_width, deck.slide_height)
    places = {s.shape_id: QRectF(s.left, s.top, s.width, s.height) for s in slide.shapes}
    assert all(page.contains(place) for place in places.values() if not place.isEmpty())
    cards = [int(id) for id in slide.element.xpath(".//a:endCxn/@id")]
    assert not any(places[a].intersects(places[b]) for a, b in combinations(cards, 2))
    assert min(map(int, slide.element.xpath(".//a:rPr/@sz"))) >= 700
    assert any("Folded to fit" in each for each in words) == (
        len(cards) + 1 < model.tree.node_count
    )

    pdf = render_image(model, "summary", ImageOptions(paper="A4"))
    assert re.search(r"Pages: +1\n.*842 x 595 pts", poppler("pdfinfo", pdf, "-"), re.S)
    printed = squeezed(poppler("pdftotext", pdf, "-raw", "-", "-"))
    always = [slide.shapes.title, *(s for s in slide.shapes if s.shape_id in cards)]
    assert all(squeezed(shape.text) in printed for shape in always)


def test_the_command_line_and_the_library_write_the_summary(tmp_path):
    source = tmp_path / "customers.csv"
    customers().to_frame().to_csv(source, index=False)
    outputs = ["-o", str(tmp_path / "a.pptx"), "-o", str(tmp_path / "a.pdf")]
    options = ["--summary", "--paper", "letter", "--figures", "share"]
    assert main.main(["train", str(source), "--target", "left", *outputs, *options]) == 0
    assert Presentation(tmp_path / "a.pptx").slides[0].shapes.title.text.startswith("Where left")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert "792 x 612" in poppler("pdfinfo", pdf, "-")
    assert "20% of all" in poppler("pdftotext", pdf, "-", "-")
    gainwood.fit(source, target="left").export(tmp_path / "b.svg", figures=["rows", "counts"])
    assert "40 rows · 16 yes, 24 no" in (tmp_path / "b.svg").read_text("utf-8")


def test_a_tree_without_its_table_has_the_same_summary():
    model = train(customers(), ID3)
    alone = replace(model, source=None, folds=None, saved_estimate=model.estimate)
    assert slide_of(alone)[2] == slide_of(model)[2]


def test_exports_can_follow_the_filters(window, open_example, chosen_files, settle, tmp_path):
    document = open_example("tennis")
    rules = RuleList(document.model.tree)
    document.set_row_filter(RowFilter("two rows", np.array([2, 6])))
    settle(document)
    document.shown_rules = ShownRules("one rule", rules, np.array([1]))
    window.export_menu.aboutToShow.emit()
    chosen_files.extend(tmp_path / name for name in ("all.csv", "some.csv", "rows.csv"))
    for name in "export-csv", "export-filtered", "export-csv", "export-rows":
        window.findChild(QAction, name).trigger()
        settle(document)
    lines = {path.stem: path.read_text("utf-8").splitlines() for path in tmp_path.glob("*.csv")}
    assert len(lines["all"]) == 1 + len(rules)
    assert lines["some"] == [lines["all"][0], lines["all"][2]]
    assert ["overcast" in line.lower() for line in lines["rows"]] == [False, True, True]


def test_a_chart_can_be_copied_and_saved(qtbot, chosen_files, problems, tmp_path):
    chart = Chart("Slope", "A line.")
    qtbot.addWidget(chart)
    copy, save = chart.actions()
    assert not copy.isEnabled()
    chart.draw(lambda chart: chart.line(np.arange(2.0), np.arange(2.0), "#aa00cc"))
    chart.resize(300, 200)
    chart.show()
    copy.trigger()
    chosen_files.extend([tmp_path / "chart.png", tmp_path / "absent" / "chart.png"])
    save.trigger()
    save.trigger()
    for image in QGuiApplication.clipboard().image(), QImage(str(tmp_path / "chart.png")):
        assert (pixels(image) == QColor("#aa00cc").rgba()).sum() > 500
    assert problems == ["Could not write chart.png: its folder does not exist."]
