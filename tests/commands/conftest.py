import shlex
import shutil

import pytest

import main
from resources import EXAMPLES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for example in EXAMPLES:
        shutil.copy(example.path, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def gainwood(capsys):
    """Runs a command line, checks its exit status, and gives what it printed."""

    def run(line, status=0):
        actual = main.main(shlex.split(line))
        printed = capsys.readouterr()
        assert actual == status, printed.err
        assert "has a fault" not in printed.err
        return printed

    return run
