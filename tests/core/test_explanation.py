import math
import re
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from core.explanation.formulas import equation, score, to_latex
from core.explanation.handout import as_latex, as_text
from core.explanation.histogram import histogram
from core.explanation.node import explain
from core.explanation.trust import held_out_result, likely_range
from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.id3.candidates import Split
from core.model.settings import Criterion, Method, Settings, Task, Validation, Weighting
from core.model.steering import make_leaf, split_node, start_steps
from core.model.training import train
from core.table.table import Table


@pytest.fixture(scope="module")
def melons():
    return read_table(files("resources") / "examples" / "watermelon.csv").table


def custom(**changes):
    return Settings(method=Method.CUSTOM, validation=Validation.NONE, **changes)


def table_of(**columns):
    rows = [[str(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    return Table.from_rows(list(columns), rows)


def formulas(lines):
    return [line.formula for line in lines]


def test_the_books_three_way_tie(melons):
    found = explain(train(melons), 1)
    arithmetic = found.arithmetic
    assert found.title == "texture = clear"
    assert found.summary == "9 rows, 53% of the table · predicts yes"
    assert formulas(arithmetic.impurity_lines()) == [
        "H = −7/9 log₂ 7/9 − 2/9 log₂ 2/9 = 0.764 bits"
    ]
    tied = [(c.column.name, found.figures[0].text(c)) for c in found.candidates if c.tied]
    assert tied == [("root", "0.458"), ("navel", "0.458"), ("touch", "0.458")]
    assert found.verdict == "Three columns tie; the leftmost was taken."
    assert formulas(arithmetic.score_lines(found.chosen, spelt_out=True)) == [
        "Entropy after the split = 5/9 × 0.000 + 3/9 × 0.918 + 1/9 × 0.000 = 0.306",
        "Gain = 0.764 − 0.306 = 0.458 bits",
    ]
    assert found.fallback(found.chosen) == "A blank or a new value stops here and gets yes."
    assert found.classes[0].lift == pytest.approx((7 / 9) / (8 / 17))
    assert likely_range(found) == "45% to 94% yes"


def worked_by_hand(expression):
    code = re.sub(r"([\d./]+) log₂ ([\d./]+)", r"\1 * log2(\2)", expression)
    for sign, operator in {
        "−": "-",
        "×": "*",
        "÷": "/",
        "²": "**2",
        ",": "",
        "bits": "",
        "%": "/100",
    }.items():
        code = code.replace(sign, operator)
    return eval(code, {"log2": math.log2})


def half_a_digit(number):
    decimals = len(re.sub(r"\D", "", number.partition(".")[2])) + 2 * ("%" in number)
    return 0.5000001 * 10**-decimals


@pytest.mark.parametrize("criterion", Criterion)
@pytest.mark.parametrize("weighting", [Weighting.NONE, Weighting.BALANCED])
@pytest.mark.parametrize("target", ["class", "amount"])
def test_every_written_sum_holds_and_ends_in_the_score(criterion, weighting, target):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "kind": random.choice(["a", "b", "c", None], 60),
            "size": np.where(random.random(60) < 0.1, np.nan, random.integers(9, size=60)),
            "class": random.choice(["p", "q", "r"], 60, p=[0.6, 0.3, 0.1]),
            "amount": random.normal(size=60).round(2),
        }
    )
    table = table_from_frame(frame[["kind", "size", target]])
    model = train(table, custom(criterion=criterion, weighting=weighting, charge=True, max_depth=2))
    checked = 0
    for node in range(model.tree.node_count):
        found = explain(model, node)
        sums = formulas(found.arithmetic.impurity_lines())
        for candidate in found.candidates:
            sums += [found.arithmetic.branch_sum(branch).formula for branch in candidate.branches]
            sums += formulas(found.arithmetic.score_lines(candidate, spelt_out=True))
            result = re.split(" [=≈] ", sums[-1])[-1]
            unit = found.arithmetic.impurity if target == "amount" else 1
            assert worked_by_hand(result) == pytest.approx(candidate.score / unit, abs=1e-3)
        for formula in filter(None, sums):
            *_, expression, result = map(str, re.split(" [=≈] ", formula))
            error = worked_by_hand(expression.removeprefix("Explains")) - worked_by_hand(result)
            assert abs(error) <= half_a_digit(result), formula
            checked += 1
    assert checked > 30


def test_the_charge_is_shown_and_named_only_where_it_decided():
    target = ["p"] * 10 + ["q"] * 10
    table = table_of(many=list("aabbccddeeffgghhiijj"), two=["x"] * 9 + ["y"] * 11, target=target)
    decided = explain(train(table, custom(charge=True)), 0)
    assert decided.chosen.column.name == "two"
    assert decided.verdict.startswith("The charge decided. “many” has the highest gain, but pays")
    assert [figure.heading for figure in decided.figures] == ["Gain", "Charge", "Ratio", "Gini"]
    plain = explain(train(table, custom()), 0)
    assert plain.verdict == "“many” has the highest gain."
    assert [figure.heading for figure in plain.figures] == ["Gain", "Ratio", "Gini"]


def test_a_split_by_hand_is_not_credited_to_the_criterion(melons):
    model = split_node(train(melons), 0, Split(0))
    assert explain(model, 0).verdict == (
        "This split on “color” was chosen by hand. “texture” has the highest gain."
    )
    assert "not been grown further" in explain(model, 1).stop_reason


def test_zero_gain_is_explained():
    model = train(table_of(a=list("xxyy"), b=list("uvuv"), target=list("pqqp")))
    assert "gains nothing alone" in explain(model, 0).verdict


def test_each_leaf_says_why_it_stopped(melons):
    def reasons(model):
        return " ".join(explain(model, n).stop_reason for n in range(model.tree.node_count))

    model = train(melons)
    assert explain(model, 0).stop_reason == ""
    assert "All of its rows are no" in reasons(model)
    assert "It takes its parent's majority, yes." in reasons(model)
    assert "maximum depth of 1" in reasons(train(melons, custom(max_depth=1)))
    assert "at least 4 rows" in reasons(train(melons, custom(min_leaf_rows=4)))
    assert "the minimum, 0.9" in reasons(train(melons, custom(min_gain=0.9)))
    assert "a leaf by hand" in reasons(make_leaf(model, 0))
    assert "waiting" in reasons(start_steps(melons, Settings()))
    clash = reasons(train(table_of(a=list("xxyy"), target=list("pqpp"))))
    assert "No column varies" in clash
    assert "The classes tie" in clash


@pytest.mark.parametrize(
    ("cells", "sentence"),
    [
        ([1.5, 2.5, 3.5, 4.5], "A blank stops here and gets p."),
        ([1.5, "", 3.5, 4.5], "A blank joins the side that scores better."),
        (["a", "a", "", ""], "A blank has its own branch. A new value stops here and gets p."),
    ],
)
def test_what_a_blank_does(cells, sentence):
    found = explain(train(table_of(x=cells, target=list("ppqq"))), 0)
    assert found.fallback(found.chosen) == sentence


def test_held_out_rows_of_a_node(melons):
    test = melons.take(np.array([0, 1, 9]))
    model = train(melons, Settings(validation=Validation.TEST_FILE), test_table=test)
    assert held_out_result(model, 1) == "3 of 3 right (100%)"
    assert held_out_result(model, 2) == "none comes here"
    assert held_out_result(make_leaf(model, 1), 1) == "2 of 3 right (67%)"


@pytest.mark.parametrize("threshold", [-0.3, 0.0, 0.05, 2.0])
def test_no_bar_of_the_histogram_straddles_the_threshold(threshold):
    values = np.random.default_rng(0).normal(size=200).round(1)
    model = train(table_of(x=values, target=np.where(values > 0.5, "p", "q")), custom())
    spread = histogram(model.sample, 0, 0, threshold)
    assert spread.counts.sum(axis=1).tolist() == model.tree.counts[0].tolist()
    assert spread.counts[:, spread.edges[1:] <= threshold].sum() == (values <= threshold).sum()


def test_text_works_out_every_candidate(melons):
    text = as_text(explain(train(melons), 1))
    assert text.count("Split on ") == 5
    assert "slightly curled (3 rows): H = −2/3 log₂ 2/3 − 1/3 log₂ 1/3 = 0.918 bits" in text
    assert re.search(r"root +0\.458 +0\.339 +0\.148 +chosen, tied", text)


def test_latex_keeps_labels_as_text():
    table = table_of(**{"a_b%": ["\\input{x}", "$5 & up"] * 2, "target": ["#1", "~^"] * 2})
    latex = as_latex(explain(train(table), 0))
    assert r"\subsubsection*{Split on a\_b\%}" in latex
    assert r"\textbackslash{}input\{x\}" in latex
    assert r"\$5 \& up" in latex
    assert r"H = -\tfrac{2}{4} \log_2 \tfrac{2}{4} - \tfrac{2}{4}" in latex
    assert latex.isascii()


def test_rounding_noise_is_not_shown_as_variance():
    table = table_of(x=list("aabbcc"), y=[0.1, 0.1, 0.7, 0.7, 0.3, 0.3])
    found = explain(train(table, custom(task=Task.NUMBER)), 0)
    nearly = replace(found.chosen, gain=found.chosen.gain * (1 - 1e-15))
    assert found.arithmetic.score_lines(nearly)[0].formula == "Variance after the split = 0"


def test_numbers_are_written_truthfully():
    assert [score(0.0), score(0.00032), score(-0.25)] == ["0.000", "0.00032", "−0.250"]
    assert score(0.0625) == "0.063"
    assert equation(2.25549, "−", 1.76151, score) == "2.2555 − 1.7615 = 0.494"
    assert equation(0.02134, "−", 0.00062, score) == "0.0213 − 0.0006 ≈ 0.021"
    assert to_latex("Gain = 1.5e−07 ÷ 1,200") == r"\text{Gain} = 1.5 \cdot 10^{-7} \div 1{,}200"
