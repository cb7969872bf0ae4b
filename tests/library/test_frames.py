"""What a pandas user expects of dtypes, labels and indexes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_series_equal

import gainwood
from gainwood import GainwoodError, GainwoodWarning

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*(are kept apart|is read as a label)")

PAIRS = {
    "int8": pd.Series([7, -1], dtype="int8"),
    "Int64": pd.Series([1, 0], dtype="Int64"),
    "float": pd.Series([0.5, 0.1]),
    "float32": pd.Series([0.5, 0.1], dtype="float32"),
    "bool": pd.Series([True, False]),
    "boolean": pd.Series([True, False], dtype="boolean"),
    "digits": pd.Series(["007", "7"], dtype="string"),
    "case": pd.Series(["a", "A"], dtype=object),
    "marks": pd.Series(["?", "NA"]),
    "padded": pd.Series([" >50K", " <=50K"]),
    "mixed": pd.Series([1, "many"]),
    "decimal": pd.Series([Decimal("1.10"), Decimal("0.20")]),
    "ordered": pd.Series(pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True)),
    "coded": pd.Series(pd.Categorical([20, 10])),
    "cut": pd.Series(pd.cut([1, 9], [0, 5, 10])),
    "arrow": pd.Series([3, 2], dtype="int32[pyarrow]"),
    "zoned": pd.Series(pd.to_datetime(["2024-03-01", "2024-01-01"]).tz_localize("Asia/Tokyo")),
    "duration": pd.Series(pd.to_timedelta(["1h", "2min"])),
}


def doubled(name):
    return PAIRS[name].take([0, 1, 1, 0]).set_axis(list("wxxz"))


@pytest.mark.parametrize("name", PAIRS)
def test_predictions_are_the_targets_own_values_on_the_frames_index(name):
    frame = doubled(name).to_frame("y").assign(x=[1.0, 2.0, 2.0, 1.0])
    model = gainwood.fit(frame, "y", folds=0)
    assert_series_equal(model.predict(frame), frame["y"])
    shares = model.predict_proba(frame)
    assert shares.index.equals(frame.index)
    assert shares.idxmax(axis=1).tolist() == frame["y"].tolist()
    assert model.rules()["prediction"].dtype == frame["y"].dtype


@pytest.mark.parametrize("name", PAIRS)
def test_any_dtype_is_an_input_also_after_saving(name):
    frame = doubled(name).to_frame("x").assign(y=[1, 0, 0, 1])
    gainwood.fit(frame, "y", folds=0).save("tree.gainwood")
    for model in (gainwood.fit(frame, "y", folds=0), gainwood.load("tree.gainwood")):
        assert model.predict(frame[::-1].head(2)).tolist() == [1, 0]


@pytest.mark.parametrize("name", ["int8", "float", "bool", "digits", "coded", "zoned"])
def test_a_loaded_tree_predicts_the_same_values(name):
    frame = doubled(name).to_frame("y").assign(x=[1.0, 2.0, 2.0, 1.0])
    gainwood.fit(frame, "y", folds=0).save("tree.gainwood")
    predicted = gainwood.load("tree.gainwood").predict(frame).tolist()
    assert predicted == frame["y"].tolist()
    assert type(predicted[0]) is type(frame["y"].tolist()[0])


def test_dtypes_decide_the_kinds_unless_one_is_given():
    frame = pd.DataFrame({"text": ["1", "2"], "day": ["2024-01-01", "2024-01-02"], "n": [1, 2]})
    frame = pd.concat([frame] * 2).assign(y=list("abab"))
    kinds = gainwood.fit(frame, "y").columns()["kind"]
    assert kinds.tolist() == ["category", "category", "number", "category"]
    kinds = gainwood.fit(frame, "y", kind={"day": "date", "n": "category"}).columns()["kind"]
    assert kinds.tolist() == ["category", "date", "category", "category"]


def test_classes_are_sorted_as_pandas_sorts_them():
    frame = doubled("ordered").to_frame("y")[::-1].assign(x=[1, 2, 2, 1])
    assert gainwood.fit(frame[1:], "y").classes.tolist() == ["low", "high"]
    assert gainwood.fit(frame.astype(str), "y").classes.tolist() == ["high", "low"]


def test_a_moment_is_the_same_in_any_zone():
    times = pd.Series(pd.date_range("2024-01-01", periods=4, freq="h", tz="Europe/Oslo"))
    model = gainwood.fit(pd.DataFrame({"at": times, "y": list("aabb")}), "y", use="at")
    elsewhere = times.dt.tz_convert("America/Lima").to_frame("at")
    assert model.predict(elsewhere).tolist() == list("aabb")


@pytest.mark.parametrize("labels", [[0, 1, 2], ["x", "X", ""], [("a", 1), ("a", 2), ("b", 1)]])
def test_any_labels_name_columns_in_any_order(labels):
    frame = pd.DataFrame([[0, 1, "p"], [0, 2, "q"], [1, 1, "p"], [1, 2, "q"]])
    frame.columns = pd.Index(labels)
    model = gainwood.fit(frame, labels[2], ignore=[labels[0]], folds=0)
    for places in ([1], [2, 1, 0]):
        assert model.predict(frame.iloc[:, places]).tolist() == list("pqpq")
    model.save("tree.gainwood")
    assert gainwood.load("tree.gainwood").predict(frame.iloc[:, ::-1]).tolist() == list("pqpq")


def test_a_repeated_label_is_refused():
    with pytest.raises(GainwoodError, match="more than one column “a”"):
        gainwood.fit(pd.DataFrame([[1, 2, 3]], columns=list("aab")), "b")


def test_the_frame_and_the_model_do_not_change_each_other():
    values = np.array([[1.0, 0], [2, 0], [3, 1], [4, 1]])
    frame = pd.DataFrame(values, columns=["x", "y"], copy=False)
    before = frame.copy()
    model = gainwood.fit(frame, "y", use="x")
    assert frame.equals(before)
    values[:] = 9
    assert model.predict(before).tolist() == [0, 0, 1, 1]
    assert model.candidates().loc["x", "threshold"] == 2.5


def test_a_guessed_role_is_told_and_can_be_overruled():
    frame = pd.read_csv("play_tennis.csv")
    with pytest.warns(
        GainwoodWarning, match='“Day” .ignored: looks like an id.*use="Day"'
    ) as caught:
        model = gainwood.fit(frame, "Play tennis")
    assert caught[0].filename == __file__
    assert model.notices == [str(caught[0].message)]
    assert model.columns().loc["Day", "reason"] == "looks like an id"
    assert gainwood.fit(frame, ignore="Day").notices == []
    assert gainwood.fit(frame, use="Day", folds=0).candidates().index[0] == "Day"


def test_blanks_and_new_values():
    frame = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"], "y": pd.array([1, 1, 0, None])})
    with pytest.warns(GainwoodWarning, match="1 row with a blank “y”"):
        model = gainwood.fit(frame, "y")
    new = pd.DataFrame({"sky": ["rain", "hail", None]})
    with pytest.warns(GainwoodWarning, match="2 rows stopped early") as caught:
        assert model.predict(new).tolist() == [0, 1, 1]
    assert caught[0].filename == __file__
    assert model.predict(new[:0]).dtype == "Int64"
    with pytest.raises(GainwoodError, match="lacks the column “sky”"):
        model.predict(frame[["y"]])


def test_a_single_leaf_needs_no_column():
    with pytest.warns(GainwoodWarning, match="nothing to ask"):
        model = gainwood.fit(pd.DataFrame({"x": [1, 1, 2], "y": ["a"] * 3}), "y")
    assert model.predict(pd.DataFrame(index=[5, 6])).to_dict() == {5: "a", 6: "a"}
    assert model.candidates().empty
    assert model.rules()["conditions"].tolist() == ["any row"]


def test_a_tree_from_a_frame_scores_that_frames_csv():
    frame = pd.DataFrame({"paid": [True, True, False, False], "code": pd.Categorical([1, 2] * 2)})
    model = gainwood.fit(frame.assign(y=list("abcd")), "y", folds=0)
    frame.to_csv("new.csv", index=False)
    assert model.predict("new.csv").tolist() == list("abcd")


def test_a_guessed_group_is_told_and_can_be_agreed_with():
    random = np.random.default_rng(0)
    clients = pd.DataFrame({"client_id": [f"C{n}" for n in range(60)], "height": random.random(60)})
    visits = pd.concat([clients.assign(y=random.random(60) < 0.5)] * 8)
    visits["wait"] = random.random(len(visits))
    with pytest.warns(GainwoodWarning) as caught:
        guessed = gainwood.fit(visits, "y", method="id3")
    assert 'agree with group="client_id"' in str(caught[0].message)
    agreed = gainwood.fit(visits, "y", method="id3", group="client_id")
    assert_series_equal(agreed.scores(), guessed.scores())
    assert agreed.scores()["low"] < 0.5 < agreed.scores()["high"]
    assert not agreed.estimate.beats_guessing
