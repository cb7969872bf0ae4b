"""Orders, derived columns, filters and weights, as keywords."""

import numpy as np
import pandas as pd
import pytest

import gainwood
from gainwood import GainwoodError, GainwoodWarning

pytestmark = pytest.mark.filterwarnings("ignore::gainwood.GainwoodWarning")


@pytest.fixture
def orders():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "price": random.integers(10, 500, 200) + 0.5,
            "area": random.integers(1, 30, 200),
            "sent": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(99, size=200), "D"),
            "cup": random.choice(["tall", "short", "venti, hot"], 200),
        }
    )
    is_dear = (frame.price / frame.area > 20) ^ (frame.sent.dt.day_of_week > 4)
    return frame.assign(dear=is_dear)


def with_derived(orders, **more):
    derive = {"rate": "ratio(price, area)", "day": "weekday(sent)"}
    ignore = ["price", "area", "cup"]
    return gainwood.fit(orders, "dear", derive=derive, ignore=ignore, time="sent", **more)


def test_new_rows_need_only_the_sources_of_a_derived_column(orders):
    model = with_derived(orders, method="id3", test_file=orders)
    assert model.scores()["expected"] == 1
    stale = orders.assign(rate=0, day="Monday")
    stale.to_csv("new.csv", index=False)
    for new in orders[["sent", "area", "price"]], stale, "new.csv":
        assert model.predict(new).tolist() == orders.dear.tolist()
    with pytest.raises(GainwoodError, match="lacks the column “area”"):
        model.predict(stale.drop(columns="area"))


def test_a_source_is_checked_as_an_input_is(orders):
    model, new = with_derived(orders, method="id3"), orders[:2]
    with pytest.raises(GainwoodError, match="“price”, “10%” is a percentage"):
        model.predict(new.assign(price=["10%", "20%"]))
    with pytest.warns(GainwoodWarning) as told:
        model.predict(new.assign(price=["1.5", "dear"]))
    assert any("“price” has 1 cell that cannot be read" in str(each.message) for each in told)


def test_a_derived_target_is_computed_for_a_test_file(orders):
    known = orders[["price", "area"]].assign(twin=orders.price)
    model = gainwood.fit(known, "band", derive="band=ranges(price,100)", test_file=known)
    assert (model.classes.tolist(), model.scores()["expected"]) == (["> 100", "≤ 100"], 1)
    assert model.columns().loc["price", "role"] == "ignored"


def test_a_derived_weight_is_computed_for_a_test_file(orders):
    keywords = {"derive": "w=product(price,area)", "row_weight": "w", "test_file": orders}
    total = gainwood.fit(orders, "dear", **keywords).confusion_matrix().sum(axis=None)
    assert total == pytest.approx((orders.price * orders.area).sum())


def test_an_order_is_given_or_taken_from_a_categorical(orders):
    sizes = ["short", "tall", "venti, hot"]
    plain = orders[["cup"]].assign(y=orders.cup == "tall")
    typed = plain.assign(cup=pd.Categorical(plain.cup, sizes, ordered=True))
    given, taken = gainwood.fit(plain, "y", order={"cup": sizes}), gainwood.fit(typed, "y")
    assert len(given.rules()) == 3 and str(given) == str(taken)
    assert taken.predict(plain).tolist() == given.predict(typed).tolist() == plain.y.tolist()
    assert len(gainwood.fit(typed, "y", order={"cup": []}).rules()) == 2


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ({"sex": ["male", None], "island": "Dream"}, "sex != 'female' and island == 'Dream'"),
        ({"flipper_length_mm": 190.0}, "flipper_length_mm == 190"),
        (["body_mass_g >= 4000", "sex!=male"], "body_mass_g >= 4000 and sex != 'male'"),
    ],
)
def test_where_keeps_the_rows_that_pandas_does(penguins, where, query):
    model = gainwood.fit(penguins, "species", where=where)
    assert model.rules()["rows"].sum() == len(penguins.query(query))


def test_a_mask_is_refused_for_where(penguins):
    with pytest.raises(GainwoodError, match="a dict by column"):
        gainwood.fit(penguins, "species", where=penguins.sex == "male")


def test_a_class_without_weight_keeps_its_column_of_probabilities():
    X, y = [[1], [2], [3]], ["b", "a", "c"]
    tree = gainwood.TreeClassifier().fit(X, y, sample_weight=[2, 0, 0.5])
    assert tree.predict_proba([[1], [3]]).tolist() == [[0, 1, 0], [0, 0, 1]]
    with pytest.raises(ValueError, match="negative"):
        tree.fit(X, y, sample_weight=[1, -1, 1])


def test_kept_trees_outlast_training_saving_and_reloading(penguins):
    old = penguins[::2].astype({"species": "category"})
    small = gainwood.fit(old, "species", max_rules=2).keep("small")
    gainwood.fit(small, method="id3").save("p.gainwood")
    model, report = gainwood.load("p.gainwood").reload(penguins)
    assert report.table["new rows"].sum() == 172 and "172 are new" in report.changes[0]
    model = gainwood.fit(model)
    assert model.compare().table.set_index("tree").loc["small", "verdict"] == "worse"
    assert model.differences("small") and model.discard("small").kept == []
    for kept in model.switch_to("small"), gainwood.load("p.gainwood", tree="small"):
        assert kept.predict(penguins).tolist() == small.predict(penguins).tolist()
    with pytest.raises(GainwoodError, match="force=True"):
        gainwood.fit(old, "species").save("p.gainwood")
