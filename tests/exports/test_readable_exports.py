"""The formats that people and other programs read: text, Markdown, tables, JSON, DOT and HTML."""

import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt

from core.export import lines
from core.export.formats import FORMATS, ExportOptions, export, format_for, format_named
from core.export.readable import one_line
from core.files.reading import read_table
from core.id3.candidates import candidates
from core.model.training import train
from core.support import progress
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from core.tree.rules import RuleList, premise
from resources import EXAMPLES
from tests.exports.export_cases import CASES, HOSTILE, TEXTBOOK, exported, model_of, table_of

SHOWN = {one_line(text) for text in HOSTILE}


@pytest.fixture(scope="module")
def tennis():
    example = next(each for each in EXAMPLES if "tennis" in each.title.lower())
    return train(read_table(example.path).table)


def sketch(kind, **changes):
    return b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" width="2000"></svg>'


class Page(HTMLParser):
    """The tags of a page, and the text of each cell."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.cells, self.text, self._in_cell = set(), [], "", False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "td":
            self.cells.append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.cells[-1] += data


def test_text_gives_each_rule_with_its_figures(tennis, tmp_path):
    text = exported(tennis, "text", tmp_path).read_text("utf-8").lower()
    assert (
        "if outlook = overcast then play tennis = yes\n"
        "   4 rows (28.6%), confidence 100.0%, lift 1.56" in text
    )
    leaves, fallbacks = text.split("when a value is blank or new")
    assert (leaves.count(". if "), fallbacks.count(". if ")) == (5, 3)


def test_a_line_break_in_a_label_cannot_pass_for_a_rule(tmp_path):
    model = train(table_of({"x": ["a\n7. IF b", "c"], "t": ["y", "n"]}), TEXTBOOK)
    text = exported(model, "text", tmp_path).read_text("utf-8")
    assert re.findall(r"(?m)^\d+\.", text) == ["1.", "2.", "3."]


def test_markdown_shows_names_and_labels_as_they_are(tmp_path):
    more = ["**a**", "_b_", "[c](d)", "![e](f)", "~~g~~", "a_b", "<!-- h", "&lt;", "x<y", "# i #"]
    for model in (model_of("hostile"), train(table_of({"x": more, "t": more}), TEXTBOOK)):
        source = exported(model, "markdown", tmp_path).read_text("utf-8")
        page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(source))
        assert page.tags <= {
            "h1",
            "h2",
            "p",
            "ul",
            "li",
            "strong",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
        }
        for rule in RuleList(model.tree).each():
            assert one_line(premise(rule.conditions)).replace(" AND ", " and ") in page.cells
            assert one_line(rule.outcome) in page.cells


@pytest.mark.parametrize("key", ["csv", "xlsx"])
@pytest.mark.parametrize("merge", [False, True])
def test_the_tables_hold_every_rule_and_its_statistics(key, merge, tmp_path):
    model = model_of("hostile")
    table = read_table(exported(model, key, tmp_path, merge_siblings=merge)).table
    rules = list(RuleList(model.tree, merge, fallbacks=key == "csv").each())
    assert table.column("rule").text.to_pylist() == [rule.label for rule in rules]
    assert table.column("conditions").text.to_pylist() == [premise(r.conditions) for r in rules]
    assert table.column("prediction").text.to_pylist() == [rule.outcome for rule in rules]
    for name in ("rows", "coverage", "confidence", "lift"):
        assert table.column(name).values == pytest.approx([getattr(r, name) for r in rules], 1e-5)


def test_conditions_too_long_for_a_cell_go_on_in_further_columns(tmp_path):
    labels = [f"{n} {'long ' * 200}label" for n in range(40)]
    model = train(table_of({"x": labels, "t": ["a", "b"] * 20}), TEXTBOOK)
    *_, fallback = openpyxl.load_workbook(exported(model, "xlsx", tmp_path))["Fallbacks"].values
    assert fallback[1] + fallback[-1] == premise(RuleList(model.tree)[40].conditions)


def test_no_cell_of_the_tables_is_a_formula(tmp_path):
    model = model_of("hostile")
    assert not re.search(r'(?m)(^|,)"?=', exported(model, "csv", tmp_path).read_text("utf-8"))
    sheet = openpyxl.load_workbook(exported(model, "xlsx", tmp_path)).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


def test_json_has_the_promised_names(tennis, tmp_path):
    document = json.loads(exported(tennis, "json", tmp_path).read_text("utf-8"))
    assert document["target"] == tennis.tree.schema.target.name
    assert document["evaluation"]["accuracy"] == tennis.expected_score
    assert document["evaluation"]["baseline"] == pytest.approx(9 / 14)
    root = document["nodes"][0]
    assert (root["id"], root["parent"], root["condition"], root["rows"]) == (0, None, None, 14)
    assert {label.lower(): count for label, count in root["counts"].items()} == {"no": 5, "yes": 9}
    assert (root["column"].lower(), root["prediction"].lower()) == ("outlook", "yes")
    assert root["entropy"] == pytest.approx(0.940, abs=1e-3)
    assert root["candidates"][0] == {
        "column": root["column"],
        "gain": pytest.approx(0.247, abs=1e-3),
        "gain_ratio": pytest.approx(0.156, abs=1e-3),
        "gini": pytest.approx(0.343, abs=1e-3),
        "threshold": None,
    }


@pytest.mark.parametrize("case", ["messy", "regression", "hostile", "blank or not", "one leaf"])
def test_json_agrees_with_the_panel_at_every_node(case, tmp_path, monkeypatch):
    monkeypatch.setattr("core.export.json_tree._NODES_PER_BATCH", 7)
    model = model_of(case)
    text = exported(model, "json", tmp_path).read_text("utf-8")
    nodes = json.loads(text, parse_constant=pytest.fail)["nodes"]
    assert [node["parent"] for node in nodes[1:]] == model.tree.parent[1:].tolist()
    for node in nodes:
        gains = {each.column.name: each.gain for each in candidates(model.sample, node["id"])}
        assert {each["column"]: each["gain"] for each in node["candidates"]} == pytest.approx(gains)
        assert (node["column"] is None) == model.tree.is_leaf(node["id"])


def test_graphviz_draws_names_and_labels_as_they_are(graphviz, tmp_path):
    model = model_of("hostile")
    svg = subprocess.check_output([graphviz, "-Tsvg", exported(model, "dot", tmp_path)])
    drawing = ElementTree.fromstring(svg)
    assert {text.text for text in drawing.iterfind(".//{*}text")} >= SHOWN
    assert len(drawing.findall(".//{*}g[@class='node']")) == model.tree.node_count


def test_dot_shows_only_the_unfolded_nodes(tennis, tmp_path):
    text = exported(tennis, "dot", tmp_path, nodes=[0, 1, 2, 3]).read_text("utf-8")
    assert (text.count("->"), text.count("+2 nodes")) == (3, 2)


def test_the_report_has_every_part(tennis, tmp_path):
    text = exported(tennis, "report", tmp_path, draw=sketch).read_text("utf-8")
    page = Page(text)
    assert "svg" in page.tags
    assert "--least:1500px" in text
    assert text.count('class="split"') == 3
    for part in ("0.247 bits", "Confusion matrix", "5-fold", "Information gain"):
        assert part in page.text
    assert {premise(rule.conditions) for rule in RuleList(tennis.tree).each()} <= set(page.cells)
    assert not re.search(r'src=|href="[^#]|url\(|@import', text)


def test_the_report_keeps_names_and_labels_as_text(tmp_path):
    page = Page(exported(model_of("hostile"), "report", tmp_path, draw=sketch).read_text("utf-8"))
    assert "r" not in page.tags
    assert set(page.cells) >= SHOWN


def test_the_report_of_a_deep_tree_says_what_it_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setattr("core.export.report_splits._MOST_SPLITS", 4)
    asked = {}
    path = exported(
        model_of("deep"), "report", tmp_path, draw=lambda kind, **c: asked.update(c) or sketch(kind)
    )
    text = path.read_text("utf-8")
    assert f"The top {asked['depth']} levels of 1,099" in text
    assert "1,099 splits. These are the 4" in text


@pytest.mark.parametrize("case", sorted(set(CASES) - {"deep", "messy", "two-way"}))
def test_every_kind_of_tree_can_be_read_about(case, tmp_path):
    model = model_of(case)
    for key in ("text", "markdown", "csv", "report"):
        text = exported(model, key, tmp_path, draw=sketch).read_text("utf-8")
        assert not re.search(r"\b(nan|inf)\b", text)
        assert str(model.tree.leaf_count) in text


@pytest.mark.parametrize("format", FORMATS, ids=lambda f: f.key)
def test_a_cancelled_export_leaves_the_old_file_and_nothing_else(format, tennis, tmp_path):
    def cancel(share, phrase):
        raise Cancelled

    path = tmp_path / f"out{format.suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        export(tennis, path, ExportOptions(draw=sketch), cancel, format)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_failed_export_names_the_cause(tennis, tmp_path):
    with pytest.raises(GainwoodError, match="its folder does not exist"):
        export(tennis, tmp_path / "absent" / "rules.sql")
    with pytest.raises(GainwoodError, match=r"rules\.doc does not say which format.*\.sql"):
        export(tennis, tmp_path / "rules.doc")
    assert not list(tmp_path.iterdir())
    assert format_for(tmp_path / "RULES.XLSX").key == "xlsx"


@pytest.mark.parametrize("key", ["python", "sql", "pmml", "json", "text", "markdown", "csv", "dot"])
def test_a_remark_in_a_number_or_date_column_stays_private(key, tmp_path):
    cells = {
        "size": [*map(str, range(39)), "ring Ann on 555 0100"],
        "day": ["ask Ann at 9", *(f"2024-01-{day * 11 % 28 + 1:02}" for day in range(39))],
        "outcome": list("aaaab" * 4 + "b" * 20),
    }
    model = train(table_of(cells), TEXTBOOK)
    assert len(model.tree.used_inputs) == 2
    assert "Ann" not in exported(model, key, tmp_path).read_text("utf-8")


@pytest.mark.parametrize("key", ["text", "markdown", "python", "sql", "pmml", "report"])
def test_rules_reach_the_file_as_they_are_made(key, tennis, tmp_path, monkeypatch):
    """Gathered first, the rules of a huge tree would hold up the window and ignore Cancel."""
    monkeypatch.setattr(lines, "_BUFFER_BYTES", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0)
    sizes = set()

    def note(share, phrase):
        if phrase.startswith("Writing"):
            sizes.update(draft.stat().st_size for draft in tmp_path.iterdir())

    export(tennis, tmp_path / "out", ExportOptions(draw=sketch), note, format_named(key))
    assert len(sizes) >= tennis.tree.leaf_count
