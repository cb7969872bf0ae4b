"""Finding the table in a file: headers, units, totals and notes, without losing a row of data."""

from itertools import zip_longest

import pytest

from core.support.errors import GainwoodError
from tests.core.reading_checks import contents, read_text, told

HEADER = "shop,area,sales,open\n"
BODY = "North,12,1.5,yes\nSouth,7,2.5,no\nEast,15,4,yes\nWest,6,3,no\n"
CLEAN = {
    "shop": ["North", "South", "East", "West"],
    "area": [12, 7, 15, 6],
    "sales": [1.5, 2.5, 4, 3],
    "open": ["yes", "no", "yes", "no"],
}
WORDS_BODY = "sun,high,no\nsun,low,yes\nrain,high,no\nrain,low,yes\nfog,low,yes\nfog,high,no\n" * 2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Shops\n" + HEADER + BODY, "Shops"),
        ("Shops,,,\n,,,\n" + HEADER + BODY, "Shops"),
        ("Shops, stalls, and kiosks\n" + HEADER + BODY, "Shops"),
        ("Report, May, 2024, final, v2\n\n" + HEADER + BODY, "Report"),
        ("Owner,Sales\nYear,2024\nRows,4\n\n" + HEADER + BODY, "Owner"),
        ("Owner:,Sales,Printed:,2024-01-05\n" + HEADER + BODY, "Owner"),
        ("# made by a script, on Monday, for you, twice\n" + HEADER + BODY, "script"),
        ("Where,Figures,,State\n" + HEADER + BODY, "Figures"),
        ("Where,Figures,Figures,State\n" + HEADER + BODY, "Figures"),
        (HEADER + ",m²,EUR,\n" + BODY, "units"),
        (HEADER + "-,(acres),[k€],-\n" + BODY, "units"),
        (HEADER + "name,m2,USD,yes/no\n" + BODY, "units"),
        (HEADER + ",-,-,\n" + BODY, "units"),
        (HEADER + ",furlongs,doubloons,\n" + BODY, "furlongs"),
        (HEADER + BODY + "Total,40,11,\n", "Total"),
        (HEADER + BODY + "\nGrand Total,40,2.75,\n", "Grand Total"),
        (HEADER + BODY + "合计,40,11,\n", "合计"),
        (HEADER + BODY + "Total,41,12,\n", "Total"),
        (HEADER + BODY + ",40,11,\n", "total"),
        (HEADER + BODY + "Total,40,11,\nAverage,10,2.75,\nMax,15,4,\n", "3 total rows"),
        (HEADER + BODY + "Mean,10,2.8,\n", "Mean"),
        (HEADER + "All shops total,40,11,\n" + BODY, "total"),
        (
            HEADER + BODY.replace("East", "Subtotal,19,4,\nEast") + "Subtotal,21,7,\nTotal,40,11,",
            "3 total rows",
        ),
        (HEADER + BODY + "Source: the till, May\n", "Source"),
        (HEADER + BODY + "Total,40,11,\n\n* not audited\nSee page 2\n", "audited"),
        (HEADER + BODY + "\nFigures are provisional,,,\n", "provisional"),
        (HEADER + BODY.replace("East", HEADER + "East"), "repeated header"),
        (HEADER + BODY.replace("East", f"\n2024\n{HEADER}East"), "repeated header"),
        (HEADER + BODY + "\nBy state\nstate,shops,mean\nyes,2,2.75\nno,2,2.75\n", "another table"),
        (HEADER + BODY + "Total,40,11,\n\nWord,Meaning\nyes,trading\n\nno,shut\n", "another table"),
        (HEADER + BODY + "\ncode,owner,since,by,at\nN,Ann,May,x,1\nS,Bo,June,y,2\n", "another"),
        ("```csv\n" + HEADER + BODY + "```\n", "```"),
        (HEADER + BODY.replace("East", "\n,,,\n  \nEast"), "3 blank rows"),
        (HEADER + ",,,\n" + BODY, "1 blank row"),
        ((HEADER + BODY).replace(",", ",,"), "3 blank columns"),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_told(tmp_path, text, word):
    reading = read_text(tmp_path, text)
    assert contents(reading) == CLEAN
    assert word in told(reading)
    assert contents(read_text(tmp_path, text, **vars(reading.options))) == CLEAN


@pytest.mark.parametrize(
    "last",
    [
        "Total,9,2,yes",
        "Total,90,20,yes",
        "Total,9,2,",
        "Total,900,200,",
        "Total,,,",
        "Total Recall,90,20,",
        "Max,15,4,",
        "Average,3,1,",
        "Centre,,,",
        "New Town,,,",
        "\nCentre,,,",
        "Note: shut,3,1,no",
        "Printed Goods,3,1,",
        ",9,2,",
    ],
)
def test_a_last_row_of_data_is_kept(tmp_path, last):
    assert read_text(tmp_path, HEADER + BODY + last).table.row_count == 5


@pytest.mark.parametrize(
    "first",
    [
        "Mid,NA,NA,yes",
        "Mid,,,",
        "Mid,unknown,unknown,no",
        "Mid,broken,2,no",
        "M,-,-,-",
        "Mid,m,,no",
    ],
)
def test_a_first_row_of_data_is_kept(tmp_path, first):
    table = read_text(tmp_path, f"{HEADER}{first}\n{BODY}").table
    assert [column.name for column in table.columns] == list(CLEAN)
    assert table.row_count == 5


@pytest.mark.parametrize(
    "rows",
    [
        "Orlen,20\nTotal,95\nEni,30\nOMV,15",
        "Orlen,20\nEni,30\nOMV,15\nTotal,95",
        "Orlen,20\nEni,30\nTotal,50\nOMV,15",
        "Ida,10\nJo,30\nKai,20\nMax,20",
        "Ida,10\nJo,30\nKai,20\nMax,30",
        "Ida,10\nJo,30\nKai,20\nMin,60",
    ],
)
def test_a_name_that_reads_like_a_summary_is_data(tmp_path, rows):
    reading = read_text(tmp_path, f"who,paid\n{rows}\n")
    assert (reading.table.row_count, reading.skipped) == (4, ())


def test_a_last_total_that_does_not_add_up_is_pointed_out(tmp_path):
    assert "line 4) is labelled as a total" in told(read_text(tmp_path, "a,n\nb,1\nc,2\nSum,9\n"))


def test_what_was_skipped_is_listed(tmp_path):
    assert read_text(tmp_path, f"{HEADER}\n{BODY}").skipped == ()
    reading = read_text(tmp_path, f"Shops\n{HEADER}{BODY}Total,40,11,\n")
    assert reading.skipped == ("1 row above the table", "1 total row")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Shops\n" + HEADER.upper() + BODY + "Total,40,11,\nSource: the till\n", 4),
        (HEADER + ",m²,EUR,\n" + BODY + HEADER + BODY, 8),
        (HEADER + ",unknown,late,\n" + BODY, 5),
        (HEADER + BODY + "Total,41,12,\n", 5),
        (HEADER + BODY + "# 9 Quay,3,1,\n", 5),
        (HEADER + BODY + "The Old Mill by the River,,,\n", 5),
        (HEADER + BODY + "\nMid,closed,unknown,\nTop,3,4,yes\n", 6),
        ("shop,area\nshop,area 1\nshop,area 2\n", 2),
    ],
)
def test_scoring_finds_the_header_by_its_names_and_keeps_doubtful_rows(tmp_path, text, rows):
    table = read_text(tmp_path, text, needed_columns=("shop", "area")).table
    assert (table.columns[1].name.lower(), table.row_count) == ("area", rows)


def test_scoring_expects_no_header_where_training_had_none(tmp_path):
    reading = read_text(tmp_path, "sun,low\nfog,high\n", needed_columns=("Column 2",))
    assert contents(reading)["Column 2"] == ["low", "high"]


def test_total_as_an_ordinary_label_is_kept(tmp_path):
    rows = [f"{'total' if n % 3 == 2 else 'partial'},{n % 4},{'ab'[n % 2]}" for n in range(60)]
    assert read_text(tmp_path, "\n".join(["loss,n,y", *rows])).table.row_count == 60


@pytest.mark.parametrize(
    "block",
    ["Mid,absent,absent,maybe\nTop,3,4,yes\n", "Mid,,,\nTop,,,\n", "Mid,n/a,?,shut\nTop,3,,shut\n"],
)
def test_rows_of_data_after_a_blank_row_are_kept(tmp_path, block):
    assert read_text(tmp_path, f"{HEADER}{BODY}\n{block}").table.row_count == 6


def test_a_legend_is_told_from_more_rows_of_words(tmp_path):
    text = f"sky,damp,go\n{WORDS_BODY}\n"
    assert read_text(tmp_path, text + "word,meaning\nfog,no view\n").table.row_count == 12
    assert read_text(tmp_path, text + "snow,dry,maybe\nsnow,dry,maybe\n").table.row_count == 14


def test_a_small_table_above_gives_way_to_a_long_one(tmp_path):
    text = "state,shops,mean\nyes,2,2.75\nno,2,2.75\n\n" + HEADER + BODY * 3
    reading = read_text(tmp_path, text)
    assert contents(reading) == {name: cells * 3 for name, cells in CLEAN.items()}
    assert contents(read_text(tmp_path, text, **vars(reading.options))) == contents(reading)
    assert read_text(tmp_path, text, header_row=1).table.row_count == 2


@pytest.mark.parametrize(
    "beside",
    [
        ["key,meaning", "yes,trading", "no,shut"],
        [",", "Legend,", "key,meaning", "yes,trading"],
        [f"{n},{n % 2}" for n in range(16)],
    ],
)
@pytest.mark.parametrize("layout", ["{0},,{1}", "{1},,,{0}"])
def test_a_table_beside_the_table_is_skipped(tmp_path, beside, layout):
    rows = zip_longest((HEADER + BODY * 2).splitlines(), beside)
    text = "\n".join(layout.format(own or ",,,", other or ",") for own, other in rows)
    reading = read_text(tmp_path, text)
    assert contents(reading) == {name: cells * 2 for name, cells in CLEAN.items()}
    assert reading.skipped == ("2 columns of another table",)
    assert len(read_text(tmp_path, text, keep_all_rows=True).table.columns) == 6


def test_a_blank_column_between_equally_long_columns_is_spacing(tmp_path):
    text = "a,b,,c,d\n" + "1,2,,x,y\n3,4,,,\n5,6,,y,x\n" * 4
    assert list(contents(read_text(tmp_path, text))) == list("abcd")
    assert list(contents(read_text(tmp_path, text.replace("c,d", "a,b")))) == list("ab")


def test_a_name_that_is_also_a_label_is_pointed_out(tmp_path):
    reading = read_text(tmp_path, "sky,damp,yes\n" + WORDS_BODY * 2)
    assert list(contents(reading)) == ["sky", "damp", "yes"]
    assert "If it is data" in told(reading)


def test_questions_under_the_names_are_skipped(tmp_path):
    reading = read_text(tmp_path, HEADER + "Which shop?,How big?,How much?,Is it open?\n" + BODY)
    assert contents(reading) == CLEAN
    assert "descriptions" in told(reading)


@pytest.mark.parametrize(("name", "cells"), [("key", ["", "7.5"]), ("Remarks", ["seen", "seen"])])
def test_an_aside_is_not_the_target(tmp_path, name, cells):
    rows = [f"{row},{cells[at == 0]}" for at, row in enumerate(BODY.splitlines() * 2)]
    table = read_text(tmp_path, "\n".join([f"{HEADER.strip()},{name}", *rows])).table
    assert table.target.name == "open"


def test_skipped_rows_can_be_kept(tmp_path):
    text = HEADER + ",m²,EUR,\n" + BODY + "Total,40,11,\nSource: the till\n"
    assert read_text(tmp_path, text).table.row_count == 4
    assert read_text(tmp_path, text, keep_all_rows=True).table.row_count == 7


@pytest.mark.parametrize(
    "header",
    [
        "kind,Sepal,,Petal,\n,length,width,length,width\n",
        ",Sepal,,Petal,\nkind,length,width,length,width\n",
        "kind,Sepal,Sepal,Petal,Petal\nkind,length,width,length,width\n",
        "Flowers\n\n,Sepal,,Petal,\nkind,length,width,length,width\n,cm,cm,cm,cm\n",
    ],
)
def test_two_header_rows_are_joined(tmp_path, header):
    text = header + "a,5.1,3.5,1.4,0.2\nb,4.9,3,1.5,0.3\na,6,2.2,4,1\n"
    reading = read_text(tmp_path, text)
    names = ["kind", "Sepal length", "Sepal width", "Petal length", "Petal width"]
    assert list(contents(reading)) == names
    assert reading.table.row_count == 3
    assert "two rows" in told(reading)
    assert contents(read_text(tmp_path, text, **vars(reading.options))) == contents(reading)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("land,2022,2023\nPeru,1.5,2\nMali,3,4\n", ["land", "2022", "2023"], 2),
        ("land,2021,2022,2023\nPeru,1900,2000,2050\n", ["land", "2021", "2022", "2023"], 1),
        (
            "land,2024-01-01,2024-02-01\nPeru,1,2\nMali,3,4\n",
            ["land", "2024-01-01", "2024-02-01"],
            2,
        ),
        ("0,1,2\n5.1,3.5,a\n4.9,3,b\n", ["0", "1", "2"], 2),
        (",value\n0,1.5\n1,2.5\n2,4\n", ["Column 1", "value"], 3),
        (",a,b\n0,x,p\n1,y,q\n2,x,q\n", ["Column 1", "a", "b"], 3),
        ('"a","b"\n"1",5.1,"x"\n"2",4.9,"y"\n', ["Column 1", "a", "b"], 2),
        ("Weather\nsky,damp,go\n" + WORDS_BODY, ["sky", "damp", "go"], 12),
        ("Outside,,Plan\nsky,damp,go\n" + WORDS_BODY, ["sky", "damp", "go"], 12),
        ("Owner:,me\nYear:,2024\n\nname,n\na,1\nb,2\nc,3\n", ["name", "n"], 3),
        ("male,age\nmale,3\nfemale,4\nmale,5\n", ["male", "age"], 3),
        ("a,b\n", ["a", "b"], 0),
        ("#made, today\nx,y\n1,2\n3,5\n", ["x", "y"], 2),
        ("t,f,class\nt,f,yes\nf,t,no\nt,t,no\nf,f,yes\n", ["t", "f", "class"], 4),
        ("Sky,Wet,go\nsun,no,go\nfog,yes,stay\nsun,no,go\n", ["Sky", "Wet", "go"], 3),
        ("room type\nsuite 1\nsuite 2\nsuite 3\n", ["room type"], 3),
        ("| a | b |\n|---|---|\n| x | 1 |\n| y | 2 |\n", ["a", "b"], 2),
        ('"unit\nprice",b\n1,2\n', ["unit price", "b"], 1),
        ("a,A,a (2)\n1,2,3\n", ["a", "A (3)", "a (2)"], 1),
    ],
)
def test_header_is_recognised(tmp_path, text, names, rows):
    table = read_text(tmp_path, text).table
    assert ([column.name for column in table.columns], table.row_count) == (names, rows)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        WORDS_BODY,
        "1,2,3\n4,5,6\n7,8,9\n",
        "Ann,2001,1.5\nBob,1999,2\nCy,2004,3\n",
        "2024-01-01,5\n2024-01-02,6\n",
        "?,1.5,a\n3,2,b\n4,2,a\n",
        "1.5\n2.5\n3\n",
        "hail,dry,no\nsun,high,no\nsun,low,yes\nrain,high,no\nfog,low,yes\n",
        "Ann,rare,low\nBo,cat,low\nCy,cat,mid\nDi,dog,high\nEd,dog,low\n",
    ],
)
def test_no_row_is_lost_to_a_missing_header(tmp_path, text):
    reading = read_text(tmp_path, text)
    assert reading.table.row_count == text.count("\n")
    assert reading.options.header_row == 0
    assert "no header" in told(reading)


def test_header_row_can_be_chosen(tmp_path):
    assert list(contents(read_text(tmp_path, "x\n1;2\n3;4\n5;6\n", header_row=2))) == ["1", "2"]
    assert read_text(tmp_path, HEADER + BODY, header_row=0).table.row_count == 5
    with pytest.raises(GainwoodError, match="Row 9 is empty"):
        read_text(tmp_path, HEADER + BODY, header_row=9)


@pytest.mark.parametrize("spilling", [3, 25, 59])
def test_a_row_that_spills_into_spare_columns_does_not_start_the_table(tmp_path, spilling):
    rows = [f"{'junk' if row % 4 else 'wanted'},letter {'ab' * row},,," for row in range(60)]
    rows[spilling] = "junk,one,two,three,four"
    table = read_text(tmp_path, "\n".join(["sort,text,,,", *rows])).table
    assert table.row_count == 60
    assert table.target.name == "sort"
