import pandas as pd
import pytest

from resources import EXAMPLES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for example in EXAMPLES:
        (tmp_path / example.path.name).write_bytes(example.path.read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def tennis(folder):
    return pd.read_csv("play_tennis.csv").drop(columns="Day")


@pytest.fixture
def penguins(folder):
    return pd.read_csv("penguins.csv").drop(columns="year")
