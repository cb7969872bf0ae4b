"""Ordered categories: recognised scales, orders that a file states, and the user's own."""

import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from core.files.column_record import column_record, read_records
from core.files.frames import table_from_frame
from core.files.reading import read_table
from core.files.writing import write_table
from core.table.cells.scales import scale_order
from core.table.column import Column, ColumnStyle
from core.table.editing.ordering import sorted_rows
from core.table.features import feature_of, read_as
from core.table.table import Table

RANKS = ["cadet", "mate", "captain"]


@pytest.mark.parametrize(
    "scale",
    [
        "very low|LOW|Medium|high|Very_High",
        "No_Garage|Poor|Fair|Typical|Good|Excellent",
        "Strongly disagree|Disagree|Neither agree nor disagree|Somewhat agree|Agree",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "not at all useful|not very useful|slightly useful|very useful|extremely useful",
        "5 - Never|4 - Rarely|3 - Sometimes|2 - Often|1 - Always",
        "XS|S|M|L|XL",
        "低|中|高|非常高",
        "under 18|18-24|25 to 34|35–64|65 and over",
        "<$5,000|$5,000 - $9,999|$10k-20k|$20k+",
        "(-inf, -5]|(-5, 0]|(0,100]|(100,200]",
        "<=30|31...40|>40",
        "<0|0<=X<200|>=200",
        "none|1|2-3 times|4 or more times",
    ],
)
def test_a_scale_is_put_in_order(scale):
    labels = scale.split("|")
    assert scale_order(random.Random(0).sample(labels, len(labels))) == tuple(labels)


@pytest.mark.parametrize(
    "labels",
    [
        "low|high",
        "low|medium|high|other",
        "Agree|Neutral|Disagree|No opinion",
        "low|high|good",
        "low|medium|med|high",
        "1 - North|2 - South|3 - West",
        "01|02|03",
        "1-0|2-1|0-3",
        "0-10|5-20|30-40",
        "1-3 months|4-6 years|7-9 years",
        "A-1|A-2|A-3",
        "2024-01-01|2024-02-01|2024-03-01",
    ],
)
def test_other_labels_have_no_order(labels):
    assert scale_order(labels.split("|")) == ()


def test_codes_and_sorting_follow_the_order_unless_there_is_to_be_none():
    column = Column.from_text("risk", ["high", "Low", "", "medium", "low", "low"])
    assert (column.labels, column.values.tolist()) == (
        ("low", "medium", "high"),
        [2, 0, -1, 1, 0, 0],
    )
    assert sorted_rows(column).tolist() == [1, 4, 5, 3, 0, 2]
    assert read_as(feature_of(column), Column.from_text("", ["HIGH", "low"])).tolist() == [2, 0]
    plain = column.with_style(ColumnStyle(order=()))
    assert (plain.is_ordered, plain.labels) == (False, ("high", "low", "medium"))


def test_a_label_outside_the_given_order_comes_last_with_a_notice():
    column = Column.from_text("rank", ["cook", "captain", "cadet"], ColumnStyle(order=(*RANKS,)))
    assert column.labels == ("cadet", "captain", "cook")
    assert "“cook”, count as the highest" in column.notices[0].text
    assert "mate" not in json.dumps(column_record(column))  # which its owner cannot see


def test_a_record_from_before_there_were_orders_has_none():
    record = json.loads(json.dumps(column_record(Column.from_text("x", ["high", "low", "mid"]))))
    assert read_records([record])[0].style.order is None
    del record["style"]["order"]
    assert read_records([record])[0].style.order == ()


def test_an_ordered_categorical_keeps_its_order_through_edits_and_parquet(tmp_path):
    frame = pd.DataFrame({"rank": pd.Categorical(RANKS[::-1], RANKS, ordered=True)})
    frame.to_parquet(tmp_path / "in.parquet")
    for table in table_from_frame(frame), read_table(tmp_path / "in.parquet").table:
        edited = table.columns[0].with_rows(np.array([0]), ["mate"])
        assert edited.is_ordered and edited.labels == (*RANKS,)
    reversed_ = edited.with_style(replace(edited.style, order=(*RANKS[::-1],)))
    write_table(Table((reversed_,)), tmp_path / "out.parquet")
    saved = pd.read_parquet(tmp_path / "out.parquet")["rank"].cat
    assert saved.ordered and list(saved.categories) == RANKS[::-1]


def test_spss_gives_the_order_of_an_ordinal_variable_only(tmp_path):
    frame, labels = pd.DataFrame({"a": [3.0, 1, 2], "b": [3.0, 1, 2]}), dict(enumerate(RANKS, 1))
    pyreadstat.write_sav(
        frame,
        tmp_path / "crew.sav",
        variable_value_labels={"a": labels, "b": labels},
        variable_measure={"a": "ordinal", "b": "nominal"},
    )
    ordinal, nominal = read_table(tmp_path / "crew.sav").table.columns
    assert (ordinal.is_ordered, ordinal.labels) == (True, (*RANKS,))
    assert (nominal.is_ordered, nominal.labels) == (False, ("captain", "cadet", "mate"))
