"""The worked solution, and the tree as TikZ and as indented text."""

import shutil
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest

import gainwood
from core.explanation import latex as latex_text
from core.explanation.parts import Drawing, Grid, Heading, Strong, Sum
from core.explanation.solution import solution
from core.model.settings import Criterion, Method, Pruning, Requirement, Task
from core.model.training import train
from core.project.visible import bare_model
from core.table.column import Role
from tests.exports.export_cases import (
    HOSTILE,
    TEXTBOOK,
    drawn,
    exported,
    model_of,
    pdf_text,
    table_of,
)

WALKS = {
    "sky": ["sun", "sun", "sun", "sun", "fog", "fog"],
    "heat": ["10", "20", "30", "40", "15", "35"],
    "walk": ["no", "no", "yes", "yes", "yes", "yes"],
}
TEX_TRAPS = [
    *(r"\input{secret}", r"\end{document}", "50% & $5 #1", "a_b^c~d", "}{", "[2em]", "*", "^^5c"),
    *("a--b", "!`", "x<y>z|", "tab\there\x00\x1b", "€ ±é Łódź", "☂️ 😀", "≥ 3 → ∞", "]; \\\\"),
]


def lines(model):
    """The solution as plain lines."""
    for part in solution(model):
        match part:
            case Heading(text) | str(text):
                yield text
            case Sum(formula, label):
                yield f"{label}: {formula}" if label else formula
            case Grid(rows):
                yield from (" ".join(row).strip() for row in rows)


def test_it_has_the_table_every_step_and_the_thresholds():
    model = train(table_of(WALKS), TEXTBOOK)
    found = list(lines(model))
    expected = [
        "Row sky heat walk",
        "6 fog 35 yes",
        "Step 1: the root",
        "H = −2/6 log₂ 2/6 − 4/6 log₂ 4/6 = 0.918 bits",
        "Split on sky",
        "sun (4 rows): H = −2/4 log₂ 2/4 − 2/4 log₂ 2/4 = 1.000 bits",
        "Threshold 12.5 17.5 25 32.5 37.5",
        "Gain 0.317 0.044 0.459 0.252 0.109",
        "Gain = 0.918 − 0.459 = 0.459 bits",
        "• heat ≤ 25 [2 no, 1 yes]. See step 2.",
        "Step 2: heat ≤ 25",
        "3 rows: no 2 (67%), yes 1 (33%). They are rows 1, 2 and 5 of the table.",
        "The tree",
    ]
    assert [line for line in dict.fromkeys(found) if line in expected] == expected
    thresholds = [part for part in solution(model) if isinstance(part, Grid)][1]
    assert [cell for cell in thresholds.rows[0] if isinstance(cell, Strong)] == ["25"]


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"criterion": Criterion.GINI}, "Decrease 0.178 0.028 0.222 0.111 0.044"),
        ({"criterion": Criterion.GAIN_RATIO}, "Gain ratio 0.487 0.048 0.459 0.274 0.168"),
        ({"method": Method.CART}, "Gini = 1 − (2/6)² − (4/6)² = 0.444"),
        ({"method": Method.C45}, "Gain 0.317 0.044 0.459 0.252 0.109"),
    ],
)
def test_it_follows_the_criterion(changes, line):
    assert line in lines(train(table_of(WALKS), replace(TEXTBOOK, **changes)))


def test_it_works_out_what_pruning_decided():
    cells = {"sky": ["sun", "sun", "fog", "fog"] * 3, "wind": ["calm", "gale"] * 6}
    cells["walk"] = ["yes", "yes", "no", "no"] * 2 + ["yes", "no", "no", "no"]
    found = list(lines(train(table_of(cells), replace(TEXTBOOK, method=Method.C45))))
    assert found[found.index("Pruning") :].count("At sky = sun") == 1
    assert found[found.index("At sky = sun") + 2].startswith("As one leaf: 6 × 0.38")


def test_rows_held_out_for_pruning_have_their_own_table():
    changes = {"method": Method.CUSTOM, "pruning": Pruning.REDUCED_ERROR, "pruning_rows": (1, 5)}
    text = "\n".join(lines(train(table_of(WALKS), replace(TEXTBOOK, **changes))))
    assert "Held-out rows\nRow sky heat walk\n2 sun 20 no\n6 fog 35 yes\n" in text


def test_a_quantity_is_worked_in_variances():
    cells = {"size": ["1", "2", "3", "4"], "price": ["1", "1", "3", "3"]}
    found = list(lines(train(table_of(cells), replace(TEXTBOOK, task=Task.NUMBER))))
    assert "Variance = Σ(y − mean)² ÷ n = 4 ÷ 4 = 1" in found
    assert "Explains 33.3% 100.0% 33.3%" in found


def test_it_shows_the_weights_and_leaves_out_what_was_not_learnt_from():
    cells = {"secret": list("uvwxyz"), "share": ["0.5", "1", "2", "1", "1", "9"], **WALKS}
    table = table_of(cells).with_role("share", Role.WEIGHT).with_role("secret", Role.IGNORED)
    settings = replace(TEXTBOOK, where=(Requirement("sky", ("sun",)),))
    text = "\n".join(lines(train(table, settings)))
    assert "Row sky heat share walk\n1 sun 10 0.5 no" in text
    assert "H = −1.5/4.5 log₂ 1.5/4.5 − 3/4.5 log₂ 3/4.5 = 0.918 bits" in text
    assert "only on the rows where sky = sun" in text
    assert "secret" not in text
    assert "fog 15" not in text


def test_a_large_one_says_what_it_leaves_out():
    choices = {f"x{n}": [str(value) for value in range(60)] for n in range(24)}
    model = train(table_of(drawn({**choices, "y": ["a", "b"]}, 300)), TEXTBOOK)
    text = "\n".join(lines(model))
    assert text.count("\nStep ") == 7
    for words in (
        "the first 12 of 300 rows",
        "20 of the 24 inputs",
        f"asks {np.count_nonzero(model.tree.column >= 0)} questions",
        "Of 24 columns that could split them",
        "thresholds to try, too many to list",
        f"Of its {model.tree.node_count} nodes",
    ):
        assert words in text


@pytest.mark.parametrize("case", ["one leaf", "blank or not", "regression", "decorated"])
def test_every_kind_of_tree_has_one_even_without_its_table(case):
    model = model_of(case)
    for each in model, bare_model(model, model.table):
        assert sum(isinstance(part, Drawing) for part in solution(each)) == 1
        assert not {"nan", "inf"} & {word for line in lines(each) for word in line.split()}


def trapped(labels):
    """A tree with these as its column's name, its branches and its classes."""
    return train(table_of({"".join(labels[:3]): labels, labels[-1]: labels[::-1]}), TEXTBOOK)


def test_latex_compiles_and_keeps_labels_as_text(latex, tmp_path):
    latin = [chr(code) for code in range(0xA1, 0x2200)]
    latin = "".join(each for each in latin if not latex_text.BEYOND_PDFLATEX.match(each))
    labels = [*TEX_TRAPS, *HOSTILE[:-1], *(latin[n : n + 30] for n in range(0, len(latin), 30))]
    path = exported(trapped(labels), "latex", tmp_path)
    assert path.read_text("utf-8").startswith("% !TeX program = pdflatex")
    text = latex(path)
    for label in r"\input{secret}", r"\end{document}", "50% & $5 #1", "[2em]", "a--b", "U+1F600":
        assert label in text


def test_latex_compiles_in_other_scripts(latex, tmp_path):
    labels = ["青绿", "烏黑（深）", "Привет", "Ωμέγα", "ひらがな", "Łódź 50%"]
    text = latex(exported(trapped(labels), "latex", tmp_path)).replace(" ", "")
    assert [label for label in labels if label.replace(" ", "") not in text] == []


def test_tikz_compiles_inside_any_document(latex, tmp_path):
    pictures = []
    chain = train(table_of({"size": list(map(str, range(60))), "y": ["a", "b"] * 30}), TEXTBOOK)
    for model in train(table_of(WALKS), TEXTBOOK), trapped(TEX_TRAPS), chain:
        pictures.append(exported(model, "tikz", tmp_path).read_text("utf-8"))
    assert "of the tree's 119 nodes" in pictures[-1]
    preamble = r"\documentclass{article}\usepackage{tikz}\begin{document}"
    path = tmp_path / "paper.tex"
    path.write_text("\n".join(["% pdflatex", preamble, *pictures, r"\end{document}"]), "utf-8")
    text = latex(path)
    assert "heat? [2 no, 4 yes]" in text
    assert "> 25" in text


def test_the_indented_tree(tmp_path):
    text = exported(train(table_of(WALKS), TEXTBOOK), "indented", tmp_path).read_text("utf-8")
    assert text.split("\n\n")[1].splitlines() == [
        "All rows [2 no, 4 yes]",
        "|   heat ≤ 25 [2 no, 1 yes]",
        "|   |   sky = sun: no [2 no, 0 yes]",
        "|   |   sky = fog: yes [0 no, 1 yes]",
        "|   heat > 25: yes [0 no, 3 yes]",
    ]


@pytest.fixture
def fitted(qapp):
    frame = pd.DataFrame(WALKS).astype({"heat": int})
    frame["sky"] = frame["sky"].map({"sun": "<b>&amp;\x07", "fog": "a {} b"})
    return gainwood.fit(frame, target="walk", use="heat", method="id3", folds=0)


def test_word_has_tables_equations_and_the_tree(fitted, tmp_path):
    fitted.export(tmp_path / "solution.docx", paper="Letter")
    document = docx.Document(str(tmp_path / "solution.docx"))
    assert [cell.text for cell in document.tables[0].rows[1].cells] == [
        "1",
        "<b>&amp; ",
        "10",
        "no",
    ]
    assert "Gain = 0.918 − 0.459 = 0.459 bits" in [each.text for each in document.paragraphs]
    assert document.element.xpath("//m:f//m:t/text()")[:4] == ["2", "6", "2", "6"]
    assert len(document.inline_shapes) == 1
    assert document.sections[0].page_width.inches == 8.5


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_the_pdf_has_every_step_on_numbered_pages(fitted, tmp_path):
    fitted.export(tmp_path / "solution.pdf", handout=True)
    text = pdf_text(tmp_path / "solution.pdf")
    for words in "1 <b>&amp; 10 no", "Step 2: heat ≤ 25", "Gain = 0.918 − 0.459", "2 of 2", "heat?":
        assert words in text
