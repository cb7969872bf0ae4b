import csv
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from random import Random

import openpyxl
import pytest

import main
from core import __version__
from core.commands import train as train_command
from core.commands.arguments import parse
from core.commands.options import FOCUS
from core.commands.settings import chosen_settings
from core.export.formats import FORMATS
from core.files.reading import read_table
from core.files.writing import WRITABLE_SUFFIXES
from core.model.settings import Method, Pruning, Settings, Validation
from core.project import Project, load_project, save_project

ROOT = Path(__file__).parents[2]


def in_a_process(line, prelude="", **variables):
    code = f"import sys, main; {prelude}\nmain.run()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, "-c", code, *shlex.split(line)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_help_and_version(gainwood):
    assert gainwood("--version").out == f"Gainwood {__version__}\n"
    assert "gainwood predict PROJECT FILE -o OUT" in gainwood("--help").out


def test_a_file_alone_opens_the_window(gainwood, monkeypatch):
    opened = []
    monkeypatch.setattr("gui.shell.app.run_window", lambda path: opened.append(path) or 7)
    gainwood("loan.csv", status=7)
    gainwood("", status=7)
    assert opened == [Path("loan.csv"), None]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display_is_a_sentence(gainwood, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no display" in gainwood("", status=1).err


def test_inspect_gives_values_as_training_sees_them(gainwood):
    Path("t.csv").write_text("price,day,ok\n$1.50,2024-02-01,Yes\nNA,,yes\n3,2024-03-04 10:00,no\n")
    printed = gainwood("inspect t.csv --json --head 2")
    assert json.loads(printed.out) == {
        "rows": 3,
        "columns": [
            {"name": "price", "kind": "number", "role": "input", "missing": 1},
            {"name": "day", "kind": "date", "role": "input", "missing": 1},
            {"name": "ok", "kind": "category", "role": "target", "missing": 0},
        ],
        "notices": printed.err.splitlines(),
        "values": [[1.5, "2024-02-01", "Yes"], [None, None, "Yes"]],
    }
    assert "differ only in case" in printed.err


def test_options_settle_what_a_notice_leaves_open(gainwood):
    rows = (
        "notes\nn|day|zone|ok\n1,234|01/02/2024|1|Yes\n2,500|03/04/2024|2|yes\n7|05/06/2024|1|né\n"
    )
    Path("t.txt").write_text(rows, "cp850")
    reading = "--header-row 2 --separator '|' --encoding cp850"
    columns = "--decimal comma --date-order mdy --kind zone=category --keep-case ok"
    facts = json.loads(gainwood(f"inspect t.txt --json {reading} {columns}").out)
    assert facts["values"] == [
        [1.234, "2024-01-02", "1", "Yes"],
        [2.5, "2024-03-04", "2", "yes"],
        [7, "2024-05-06", "1", "né"],
    ]
    assert not [notice for notice in facts["notices"] if "ambiguous" in notice]


def test_a_total_row_can_be_kept(gainwood):
    Path("t.csv").write_text("shop,sold\nnorth,1\nsouth,2\neast,4\nTotal,7\n")
    for option, rows in (("", 3), ("--keep-all-rows", 4)):
        assert json.loads(gainwood(f"inspect t.csv --json {option}").out)["rows"] == rows


def test_a_cell_cannot_steer_the_terminal(gainwood):
    Path("t.csv").write_text('a,b\x1b[2J\n"x\x1b[31m\ny",1\n' + "z,2\n" * 80)
    for line in ("inspect t.csv", "train t.csv", "train t.csv --target c"):
        assert "\x1b" not in "".join(gainwood(line, status=int("--target" in line)))


@pytest.mark.parametrize(
    ("options", "roles"),
    [
        ("", "ignored input input input input target"),
        ("--target Age --use ID --ignore Credit", "input target input input ignored input"),
        ("--ignore Approved", "ignored input input input target ignored"),
    ],
)
def test_roles(gainwood, options, roles):
    columns = json.loads(gainwood(f"inspect loan.csv --json {options}").out)["columns"]
    assert [column["role"] for column in columns] == roles.split()


def test_train_sums_up_and_replaces_its_output(gainwood):
    Path("tree.json").write_text("old")
    summary = gainwood("train play_tennis.csv --folds 0 -o tree.json").out
    tree = json.loads(Path("tree.json").read_text())
    assert (tree["target"], tree["evaluation"], len(tree["nodes"])) == ("Play tennis", None, 8)
    assert "5 rules, depth 2, first asks Outlook" in summary
    assert "Day (looks like an id)" in summary
    assert "new rows" not in summary


def test_train_writes_every_format(gainwood, qapp):
    names = {f"OUT{format.suffix.upper()}" for format in FORMATS} | {"out.gainwood"}
    gainwood(f"train watermelon.csv {' '.join(f'-o {name}' for name in names)}")
    assert all(Path(name).stat().st_size > 100 for name in names)


def test_export_options_reach_the_exports(gainwood, qapp):
    from PySide6.QtGui import QImage

    gainwood("train loan.csv -o a.png --scale 1")
    options = "--scale 2 --transparent --dialect mysql --live-formulas"
    gainwood(f"train loan.csv -o b.png -o b.sql -o b.xlsx {options}")
    assert QImage("b.png").width() == pytest.approx(2 * QImage("a.png").width(), abs=2)
    assert QImage("b.png").pixelColor(0, 0).alpha() == 0
    assert "`Owns house`" in Path("b.sql").read_text("utf-8")
    sheets = openpyxl.load_workbook("b.xlsx")
    assert any(cell.data_type == "f" for sheet in sheets for row in sheet.rows for cell in row)


def test_every_setting_has_an_option():
    lines = [
        "--criterion gini --task number --seed 3 --folds 7 --branching grouped --charge",
        "--hold-out 0.3 --max-depth 2 --min-leaf-rows 2 --min-gain 0.1 --alpha 1 --weight <=5=2",
        "--pruning-share 0.4 --pruning-rows 1,3 --prune-on-ties",
        "--confidence 0.1 --tie-order b,a",
    ]
    chosen = [chosen_settings(parse(["train", "t", *line.split()]), Settings()) for line in lines]
    for field in fields(Settings):
        is_set = any(getattr(each, field.name) != field.default for each in chosen)
        assert is_set or field.name in {option.name for option in FOCUS} | {"where"}, field.name
    assert {settings.method for settings in chosen} == {Method.CUSTOM}
    assert (chosen[1].pruning, chosen[1].class_weights) == (Pruning.ERRORS, (("<=5", 2.0),))
    assert (chosen[2].pruning, chosen[2].pruning_rows) == (Pruning.REDUCED_ERROR, (0, 2))


def test_a_project_is_trained_again_with_its_own_settings(gainwood):
    gainwood("train penguins.csv --target sex --max-depth 1 --test-file penguins.csv -o a.gainwood")
    printed = gainwood("train a.gainwood --criterion gini -o b.gainwood")
    project = load_project(Path("b.gainwood"))
    assert (project.settings.max_depth, project.settings.criterion) == (1, "gini")
    assert project.settings.validation is Validation.TEST_FILE
    assert "11 rows with a blank “sex”" in printed.err


def test_max_rules_and_regression(gainwood):
    summary = gainwood("train penguins.csv --target body_mass_g --max-rules 2").out
    assert "2 rules" in summary
    assert "RMSE" in summary


def test_predict_adds_its_columns_to_the_rows_as_given(gainwood):
    gainwood("train loan.csv -o loan.gainwood")
    Path("new.csv").write_text("Owns house,Code,Has job\nyes,007,no\nno,010,no\n")
    assert "2 rows" in gainwood("predict loan.gainwood new.csv -o out.csv").out
    rows = rows_of("out.csv")
    added = ["prediction", "confidence", "rule", "probability(no)", "probability(yes)"]
    assert list(rows[0]) == ["Owns house", "Code", "Has job", *added]
    assert [(row["Code"], row["prediction"]) for row in rows] == [("007", "yes"), ("010", "no")]


def test_predict_spares_a_workbook_with_more_in_it(gainwood):
    gainwood("train loan.csv -o loan.gainwood")
    workbook = openpyxl.Workbook()
    workbook.create_sheet("Budget")
    workbook.save("out.xlsx")
    line = "predict loan.gainwood loan.csv -o out.xlsx"
    assert "2 sheets" in gainwood(line, status=1).err
    assert "Budget" in openpyxl.load_workbook("out.xlsx")
    gainwood(f"{line} --force")
    gainwood(line)
    assert read_table(Path("out.xlsx")).table.row_count == 15


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("tree.rtf", ".gainwood"),
        ("gone/tree.json", "folder does not exist"),
        ("loan.csv", "would replace the input"),
        ("folder.csv/../loan.csv", "would replace the input"),
        ("same.csv", "would replace the input"),
        ("sales.csv --test-file sales.csv", "would replace the input"),
        ("folder.csv", "a folder"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(gainwood, monkeypatch, folder, output, words):
    Path("folder.csv").mkdir()
    Path("same.csv").hardlink_to("loan.csv")
    before = sorted(folder.iterdir())
    monkeypatch.delattr(train_command, "open_source")
    assert words in gainwood(f"train loan.csv -o good.txt -o {output}", status=1).err
    assert sorted(folder.iterdir()) == before


def test_one_failed_export_does_not_cost_the_others():
    result = in_a_process("train loan.csv --scale 9999 -o huge.png -o rules.txt")
    assert (result.returncode, result.stdout.split()[-2:]) == (1, ["Wrote", "rules.txt"])
    assert (Path("huge.png").exists(), Path("rules.txt").exists()) == (False, True)


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("trian loan.csv", 2, "no command “trian”"),
        ("train", 2, "FILE"),
        ("train loan.csv --method chaid", 2, "auto, id3, c4.5, cart or custom"),
        ("train loan.csv --folds -1", 2, "whole number"),
        ("train loan.csv --alpha nan", 2, "not a number"),
        ("train loan.csv --kind Age", 2, "equals sign"),
        ("predict tree.gainwood loan.csv", 2, "-o"),
        ("train gone.csv", 1, "gone.csv"),
        ("inspect .", 1, "folder"),
        ("train header.csv", 1, "no rows"),
        ("train loan.csv --target Wealth", 1, "no column “Wealth”"),
        ("train loan.csv --target Age --ignore Age", 1, "both ignored and used"),
        ("train loan.csv --folds 1", 1, "at least 2 folds"),
        ("train loan.csv --method auto --min-gain 0.1", 1, "--max-rules"),
        ("train loan.csv --pruning none --alpha 1", 1, "--alpha goes with"),
        ("train loan.csv --weight maybe=2", 1, "“maybe”"),
        ("predict loan.csv sales.csv -o out.csv", 1, "not a Gainwood project"),
        ("predict bare.gainwood loan.csv -o out.csv", 1, "no tree"),
        ("predict tree.gainwood sales.csv -o out.csv", 1, "Owns house"),
        ("predict tree.gainwood loan.csv -o loan.csv", 1, "would replace the input"),
        ("predict tree.gainwood loan.csv -o out.json", 1, ".parquet"),
    ],
)
def test_a_mistake_is_one_sentence_that_names_the_cause(gainwood, line, status, words):
    Path("header.csv").write_text("a,b\n")
    save_project(Project(read_table(Path("loan.csv")).table), Path("bare.gainwood"))
    gainwood("train loan.csv --folds 0 -o tree.gainwood")
    printed = gainwood(line, status)
    assert words in printed.err.splitlines()[-1]
    assert not printed.out


@pytest.mark.parametrize(
    ("raised", "status", "words"),
    [(KeyboardInterrupt, 130, "Stopped"), (MemoryError, 1, "memory"), (KeyError, 1, "a fault")],
)
def test_the_unexpected_has_no_traceback(monkeypatch, capsys, raised, status, words):
    def fail(*arguments):
        raise raised

    monkeypatch.setattr(train_command, "trained", fail)
    assert main.main(["train", "loan.csv"]) == status
    assert words in capsys.readouterr().err


def test_a_narrow_console_and_no_qt():
    Path("t.csv").write_text("纹理,好瓜\n清晰,是\n模糊,否\n", "utf-8")
    line = "train t.csv -o rules.sql -o t.gainwood -o tree.json -o tree.dot"
    result = in_a_process(line, "sys.modules['PySide6'] = None", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (0, "")
    assert "first asks \\u7eb9\\u7406" in result.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_disk_that_fills_up_leaves_every_old_file_whole(gainwood, folder):
    resource = pytest.importorskip("resource")
    gainwood("train penguins.csv -o tree.gainwood")
    lines = {
        f"out{suffix}": "predict tree.gainwood penguins.csv" for suffix in WRITABLE_SUFFIXES
    } | {"out.gainwood": "train penguins.csv"}
    for name in lines:
        Path(name).write_text("old")
    before, limits = sorted(folder.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    for name, line in lines.items():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
        try:
            printed = gainwood(f"{line} -o {name} --force", status=1)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert f"Could not write {name}: it would be larger" in printed.err
        assert Path(name).read_text() == "old"
    assert sorted(folder.iterdir()) == before


def test_the_manual_shows_what_its_commands_print(gainwood, qapp):
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", manual, re.DOTALL))
    commands = re.findall(r"^\$ gainwood (.*)\n((?:(?!\$).*\n)*)", sessions, re.MULTILINE)
    assert len(commands) == sessions.count("$ ") > 5
    for line, shown in commands:
        printed = gainwood(line)
        assert not shown or printed.err + printed.out == shown, line


@pytest.mark.parametrize("command", ["inspect", "train", "predict", "export", "reload", "keep"])
def test_the_manual_names_every_option(gainwood, command):
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z-]+\b", gainwood(f"{command} --help").out))
    assert options - set(re.findall(r"--[a-z-]+\b", manual)) == set()


def test_predict_names_what_it_had_to_guess_and_takes_an_answer(gainwood):
    Path("old.csv").write_text("day,sum,y\n2024-01-04,5.5,a\n2024-04-01,5.5,b\n2024-01-04,900,c\n")
    Path("new.csv").write_text("day;sum\n01/04/2024;1.750\n")
    gainwood("train old.csv -o old.gainwood")
    told = gainwood("predict old.gainwood new.csv -o out.csv").err
    assert "read as day first" in told
    assert "read with a decimal point" in told
    assert re.split("[,;]", Path("out.csv").read_text().splitlines()[1])[2] == "b"
    answers = "--date-order mdy --decimal comma"
    assert not gainwood(f"predict old.gainwood new.csv -o out.csv {answers}").err
    assert re.split("[,;]", Path("out.csv").read_text().splitlines()[1])[2] == "c"


@pytest.mark.parametrize(
    "options",
    ["--task number", "--balanced --target body_mass_g", "--criterion gini --target body_mass_g"],
)
def test_an_option_that_does_not_suit_the_target_is_named(gainwood, options):
    told = gainwood(f"train penguins.csv --folds 0 {options}").err
    assert re.search(f"{options.split()[0]}.* has no effect", told)


@pytest.mark.parametrize("cell", ["=1+1", "on a second sheet"])
def test_train_spares_a_workbook_with_more_in_it(gainwood, monkeypatch, cell):
    workbook = openpyxl.Workbook()
    (workbook.active if cell.startswith("=") else workbook.create_sheet("Budget"))["A1"] = cell
    workbook.save("out.xlsx")
    before, line = Path("out.xlsx").read_bytes(), "train loan.csv -o out.xlsx"
    with monkeypatch.context() as patch:
        patch.delattr(train_command, "trained")
        assert "--force" in gainwood(line, status=1).err
    assert Path("out.xlsx").read_bytes() == before
    gainwood(f"{line} --force")
    gainwood(line)  # a sheet of rules alone is replaced unasked
    assert openpyxl.load_workbook("out.xlsx").sheetnames == ["Rules", "Fallbacks"]


def test_the_test_file_is_read_for_scoring_and_with_the_same_options(gainwood):
    Path("old.csv").write_text("day,y\n2024-01-04,a\n2024-04-01,b\n")
    workbook = openpyxl.Workbook()
    for row in [("shop", "owner"), *[("north", "Ann"), ("south", "Bo")] * 5]:
        workbook.active.append(row)
    sheet = workbook.create_sheet("Later")
    for row in [("day", "y"), ("01/04/2024", "a"), ("04/01/2024", "b")]:
        sheet.append(row)
    workbook.save("new.xlsx")
    line = "train old.csv --test-file new.xlsx --date-order"
    assert " 100.0% expected" in gainwood(f"{line} mdy").out
    assert " 0.0% expected" in gainwood(f"{line} dmy").out


def test_marks_can_be_kept_as_labels(gainwood):
    Path("t.csv").write_text("job,y\nclerk,a\n?,b\nnurse,a\nclerk,b\n")
    for option, value in (("", None), ("--keep-marks job", "?")):
        assert json.loads(gainwood(f"inspect t.csv --json {option}").out)["values"][1][0] == value


@pytest.mark.parametrize(
    "line", ["predict t.gainwood new.csv -o out.csv", "train t.csv --test-file new.csv"]
)
def test_a_contradiction_names_the_option_that_settles_it(gainwood, line):
    Path("t.csv").write_text("share,y\n10%,low\n90%,high\n")
    Path("new.csv").write_text("share,y\n20,low\n80,high\n")
    gainwood("train t.csv -o t.gainwood")
    assert "Add --percent whole if" in gainwood(line, status=1).err
    printed = gainwood(f"{line} --percent whole").out
    assert "100.0% expected" in printed or rows_of("out.csv")[0]["prediction"] == "low"


@pytest.fixture
def visits():
    """Each client's own height and a coin flip, eight times over."""
    random = Random(0)
    clients = [(f"C{n}", random.random(), random.choice("ab")) for n in range(60)]
    rows = [f"{c},{h:.4f},{random.random():.4f},{y}" for c, h, y in clients for _ in range(8)]
    Path("visits.csv").write_text("\n".join(["client_id,height,wait,outcome", *rows]))


@pytest.mark.parametrize(
    ("options", "roles"),
    [
        ("", "group input input target"),
        ("--ignore client_id", "group input input target"),
        ("--use client_id", "input input input target"),
        ("--group height --ignore client_id --time wait", "ignored group time target"),
    ],
)
def test_group_and_time(gainwood, visits, options, roles):
    columns = json.loads(gainwood(f"inspect visits.csv --json {options}").out)["columns"]
    assert [column["role"] for column in columns] == roles.split()


def test_the_summary_of_grouped_rows_is_honest(gainwood, visits):
    summary = gainwood("train visits.csv --ignore client_id").out
    assert re.search(r"^Group +client_id", summary, re.MULTILINE)
    assert float(re.findall(r"([\d.]+)% expected", summary)[0]) < 70
    assert "No better than guessing" in summary
    for options in (
        "--group wait --time wait",
        "--target wait --time wait",
        "--group wait --use wait",
    ):
        assert "another role" in gainwood(f"train visits.csv {options}", status=1).err


def test_a_focus_and_its_cut_off_reach_the_summary_the_json_and_scored_rows(gainwood):
    line = "train penguins.csv --focus Chinstrap --act-share 0.2 -o p.gainwood -o p.json"
    assert re.search(r"riskiest 20% of rows hold \d+% of “Chinstrap”", gainwood(line).out)
    tree = json.loads(Path("p.json").read_text("utf-8"))
    ranking = tree["evaluation"]["ranking"]
    assert ranking["auc"] > 0.9 and ranking["gains"][-1]["capture"] == 1
    gainwood("predict p.gainwood penguins.csv -o out.csv")
    for row in rows_of("out.csv"):
        reaches = float(row["probability(Chinstrap)"]) >= tree["cut_off"] - 1e-6
        assert reaches == (row["prediction"] == "Chinstrap")
    assert "Focus" not in gainwood("train p.gainwood --focus none").out
    assert "“Adelie”" in gainwood("train penguins.csv --focus Emperor", 1).err
    assert "--focus" in gainwood("train penguins.csv --miss-cost 3", 1).err


@pytest.mark.parametrize(
    ("line", "method"),
    [
        ("--balanced", Method.AUTO),
        ("--method auto --max-depth 2 --weight a=2", Method.AUTO),
        ("--max-depth 2 --balanced", Method.CUSTOM),
        ("--method id3 --balanced", Method.CUSTOM),
    ],
)
def test_weights_alone_keep_automatic(line, method):
    assert chosen_settings(parse(["train", "t", *line.split()]), Settings()).method is method
