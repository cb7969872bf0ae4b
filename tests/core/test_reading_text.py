"""Separators, quotes, encodings and broken lines, in small files and in large ones."""

import csv
import gzip
import io
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.files import reading
from core.files.readers import delimited
from core.files.reading import read_clipboard, read_table, split_clipboard
from core.support.errors import GainwoodError
from core.support.progress import Cancelled
from tests.core.reading_checks import contents, read_text, told

CLEAN = {"name": ["bolt", "nut"], "size": [1.5, 2]}


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Makes a small file take the paths of a large one."""
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 40)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 30)


@pytest.mark.parametrize(
    "text",
    [
        "name,size\rbolt,1.5\rnut,2",
        "name;size\r\nbolt;1,5\r\nnut;2\r\n",
        "name|size\nbolt|1.5\nnut|2\n",
        "sep=:\nname:size\nbolt:1.5\nnut:2\n",
        'name,size\nbolt,"1,5"\nnut,2\n',
        '"name", "size"\n"bolt", "1.5"\n"nut" , 2\n',
        "'name','size'\n'bolt',1.5\n'nut','2'\n",
        "name; size\n'bolt'; '1,5'\n'nut'; 2\n",
        "name，size\nbolt，1.5\nnut，2\n",
        "name，size\nbolt,1.5\nnut，2\n",
        "name   size\nbolt    1.5\nnut     2\n",
        "Parts, by size\nname;size\nbolt;1,5\nnut;2,0\n",
        "Parts; all\nname,size\nbolt,1.5\nnut,2\n",
        "name,size,,\nbolt,1.5,,\nnut,2,,\n" + ",,,\n" * 30 + "\x1a",
        "name,size" + "," * 16000 + "\nbolt,1.5" + "," * 16000 + "\nnut,2",
    ],
    ids=lambda text: text[:20],
)
def test_dialects(tmp_path, text):
    assert contents(read_text(tmp_path, text)) == CLEAN


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("x\n1,5\n2,25\n3\n", [1.5, 2.25, 3]),
        ("x\nred\nred, dark\nblue\ngreen\n", ["red", "red, dark", "blue", "green"]),
        ("x\n$1,200\n$950\n$13,000\n", [1200, 950, 13000]),
        ('x\n"a,b"\n"c,d"\n', ["a,b", "c,d"]),
        ('x\ty\n"Big" Jim\t1\n5" nail\t2\n', ['"Big" Jim', '5" nail']),
        ("x,y\n'=A,1\n'70s,2\n", ["=A", "'70s"]),
        ("x,y\n'a, b',1\n'O'Hara',2\n'it\\'s \"x\"',3\n", ["a, b", "O'Hara", 'it\'s "x"']),
        ("x,y\n'a',1\n'b',2\n'80s,3\n", ["'a'", "'b'", "'80s"]),
        ("x,y\n好，很好,1\n差，太差,2\n", ["好，很好", "差，太差"]),
        ("x\n" + "好，很好\n" * 9, ["好，很好"] * 9),
        ('x,y\n",",1\n"\n",2\n', [",", None]),
        ("x\ty\n1 200\t1\n3 400\t2\n", [1200, 3400]),
        ("x\ty\tz\n\t1\t2\n3\t\t4\n5\t6\t\n", [None, 3, 5]),
        ("x,y\na;b,1\nc;d,2\n", ["a;b", "c;d"]),
    ],
)
def test_marks_within_cells(tmp_path, text, cells):
    assert contents(read_text(tmp_path, text))["x"] == cells


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8-sig", "Köln Genève"),
        ("utf-16", "Köln Genève"),
        ("utf-16-be", "plain words"),
        ("cp1251", "солнечная погода сегодня дождь"),
        ("cp932", "晴れ くもり 天気 あめ"),
    ],
)
def test_encodings_are_detected(tmp_path, encoding, words):
    text = "word,n\n" + "".join(f"{word},{n}\n" for n, word in enumerate(words.split()))
    reading = read_text(tmp_path, text.encode(encoding))
    assert contents(reading)["word"] == words.split()
    assert ("encoding" in told(reading)) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "3 fields on line 3"),
        ('a,b\n"x\ny",2\n3,4,5\n6,7\n', {}, "line 4"),
        ("a,b,c\n1,0,5,x\n2,0,7,y\n", {}, "line 2"),
        ("a,b,c\nnut, hex,6,no\npin,2,yes\nrod,3,no\n", {}, "line 2"),
        ("a,b,\n1,2,\nx,y,3,\n4,5,\n", {}, "line 3"),
        ('a,b\n1,"x\n2,y\n3,"z"\n', {}, "quote opens on line 2"),
        ('a,b\n1,x\n2,"y', {}, "quote opens on line 3"),
        (" \n,,\n", {}, "empty"),
        (b"\xef\xbb\xbf", {}, "empty"),
        (b"a,b\n1,\xe9\n", {"encoding": "utf-8"}, "line 2"),
        ("a,b\n", {"encoding": "zip"}, "no encoding"),
        ("a,b\n", {"separator": ";;"}, "can't be a separator"),
        (bytes(range(256)) * 4, {}, "not text"),
        ("<html><table>", {}, "web page"),
        ('[{"a": 1}]', {}, "JSON"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_files_are_refused_with_the_cause(tmp_path, data, options, message):
    with pytest.raises(GainwoodError, match=message):
        read_text(tmp_path, data, **options)


@pytest.mark.parametrize("data", [b"a,b\nx,\x02\ny,z\n\x1a", "\ufeffa,b\nx,\0\1\2\3\ny,z".encode()])
def test_text_with_control_characters_opens(tmp_path, data):
    assert contents(read_text(tmp_path, data))["a"] == ["x", "y"]


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps([["plain words"] * 9, list(map(str, range(999)))]),
        gzip.compress(b"a,b\n1,2\n"),
        np.arange(500, dtype="<i2").tobytes(),
        b"DATA\1\2\3\4" + b" " * 9000,
    ],
    ids=["pickle", "gzip", "numbers", "padded"],
)
def test_a_binary_file_is_not_read_as_text(tmp_path, data):
    with pytest.raises(GainwoodError, match="not text"):
        read_text(tmp_path, data)


@pytest.mark.parametrize(
    ("language", "encoding", "word"),
    [
        ("C", "cp1252", "£4.20"),
        ("C", "cp1252", "Coruña"),
        ("C", "gbk", "广州市"),
        ("en_GB.UTF-8", "cp1251", "Саратов"),
        ("pl_PL.UTF-8", "cp1250", "Białołęka"),
        ("el_GR.UTF-8", "cp1253", "Θεσσαλονίκη"),
    ],
)
def test_one_late_word_is_decoded_by_the_region_and_shown(
    tmp_path, monkeypatch, language, encoding, word
):
    monkeypatch.setenv("LC_ALL", language)
    text = "place,kind\n" + "Leeds,town\nKent,county\n" * 2000 + f"{word},other\n"
    reading = read_text(tmp_path, text.encode(encoding))
    assert contents(reading)["place"][-1] == word
    assert f"“{word}”" in told(reading)


@pytest.mark.parametrize(
    "text",
    [
        "1.5\t2\t3\t4\ta\n5\t\t6\t7\t8\tb c\n9\t1\t2\t\t3\ta\n".replace("b c", '"b c"'),
        '1.5  2  3  4\t"a"\n5    6  7  8\t"b c"\n9    1  2  3\t"a"\n',
        'Trials\n1.5 2 3 4 a\n5 6 7 8 "b c"\n9 1 2 3 a\n',
    ],
)
def test_columns_lined_up_with_spaces_and_tabs(tmp_path, text):
    read = contents(read_text(tmp_path, text, "a.data"))
    assert (read["Column 2"], read["Column 5"]) == ([2, 6, 1], ["a", "b c", "a"])


@pytest.mark.parametrize("counts", ["4 3", "4 2 3 1"])
def test_a_first_line_of_counts_is_skipped(tmp_path, counts):
    reading = read_text(tmp_path, f"{counts}\n0\t5 6\n1  7 8\n0\t9 5\n1\t6 7\n", "a.txt")
    assert list(contents(reading).values()) == [[0, 1, 0, 1], [5, 7, 9, 6], [6, 8, 5, 7]]
    assert f"Skipped 1 row of counts: “{counts.replace(' ', ', ')}”" in told(reading)
    again = read_table(reading.path, reading.options)
    assert contents(again) == contents(reading)


def test_a_first_row_that_happens_to_hold_the_count_stays(tmp_path):
    assert contents(read_text(tmp_path, "3,5\n7,2\n4,4\n9,6\n"))["Column 1"] == [3, 7, 4, 9]


def test_two_words_a_line_are_columns_if_the_second_is_a_class(tmp_path):
    words = [first + second for first in "bcdf" for second in ("an", "el", "ip")]
    lines = [f"{word} {('noun', 'verb')[row % 2]}" for row, word in enumerate(words)]
    read = contents(read_text(tmp_path, "\n".join(["word part", *lines]), "a.txt"))
    assert read == {"word": words, "part": ["noun", "verb"] * 6}
    people = "\n".join(["full name", *(f"{word} {word}son" for word in words)])
    assert list(contents(read_text(tmp_path, people, "a.txt"))) == ["full name"]


def test_ditto_marks_take_the_value_above(tmp_path):
    reading = read_text(tmp_path, 'part,kind,n\n"nut, hex",a,1\n",",2\n",b,3\nrod,",4\n')
    assert contents(reading) == {
        "part": ["nut, hex"] * 3 + ["rod"],
        "kind": ["a", "a", "b", "b"],
        "n": [1, 2, 3, 4],
    }
    assert "4 ditto marks" in told(reading) and "line 3" in told(reading)
    assert "line 3 is read as a quote" in told(read_text(tmp_path, 'a,b,c\nx,1,p\n",2\n",3,q\n'))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(GainwoodError, match="does not exist"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(GainwoodError, match="folder"):
        read_table(tmp_path)


def test_short_rows_end_in_blanks(tmp_path):
    reading = read_text(tmp_path, "a,b,c\n1,2,x\n3,4\n5,6,y\n")
    assert contents(reading)["c"] == ["x", None, "y"]
    assert "line 3" in told(reading)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_late_fault_names_its_line(tmp_path, tiny_blocks, end):
    lines = ["a,b", *["1,x", "", f'2,"y{end}z"'] * 50, "3,4,5", "6,7"]
    with pytest.raises(GainwoodError, match="line 202,"):
        read_text(tmp_path, end.join(lines))


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.text('ab ,;"\n\ré', max_size=6), min_size=2, max_size=2), max_size=30),
    st.sampled_from(",;\t"),
)
def test_any_cells_come_back_exactly(tmp_path, tiny_blocks, rows, separator):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["n", "x", "y"], *rows])
    table = read_text(tmp_path, file.getvalue(), separator=separator, encoding="utf-8").table
    assert [
        [column.cell(row) for column in table.columns] for row in range(table.row_count)
    ] == rows


def test_progress_rises_and_cancels(tmp_path, tiny_blocks):
    path = read_text(tmp_path, "a,b\n" + "1,x\n" * 100).path
    shares = []
    read_table(path, progress=lambda share, phrase: shares.append(share))
    assert shares == sorted(shares) and len(set(shares)) > 10 and shares[-1] == 1

    def cancel(share, phrase):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, progress=cancel)


def test_clipboard():
    assert contents(read_clipboard("name\tsize\r\nbolt\t1.5\r\nnut\t2\r\n")) == CLEAN
    assert contents(read_clipboard("name,size\nbolt,1.5\nnut,2")) == CLEAN
    with pytest.raises(GainwoodError, match="clipboard is empty"):
        read_clipboard(" \n")
    copied = '"two\nlines"\t5" nail\t\n\n"open\t"say ""hi"""\n'
    columns = [cells.to_pylist() for cells in split_clipboard(copied)]
    assert [list(row) for row in zip(*columns, strict=True)] == [
        ["two\nlines", '5" nail', ""],
        ["", "", ""],
        ['"open', 'say "hi"', ""],
    ]


@pytest.mark.parametrize("read", [read_clipboard, split_clipboard])
def test_pasting_can_be_cancelled(read):
    def cancel(share, phrase):
        raise Cancelled

    with pytest.raises(Cancelled):
        read("a\tb\n1\t2\n", cancel)


def test_pasted_rows_of_any_width_line_up_across_batches(monkeypatch):
    monkeypatch.setattr(reading, "_PASTED_BATCH_CELLS", 2)
    columns = [cells.to_pylist() for cells in split_clipboard("a\rb\r\nc\td\te\n\nf\tg")]
    assert columns == [["a", "b", "c", "", "f"], ["", "", "d", "", "g"], ["", "", "e", "", ""]]
