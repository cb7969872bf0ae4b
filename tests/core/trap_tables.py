"""Tables that fool folds of single rows, each with truly new rows to score a tree on.

The target is `y`. Only `signal` says anything about it on new rows, and only if `strength` > 0.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.files.frames import table_from_frame
from core.model.datasets import read_outcomes, route_table
from core.model.estimate import score_of


class Trap(NamedTuple):
    known: pd.DataFrame
    new: pd.DataFrame
    strength: float

    @property
    def table(self):
        return table_from_frame(self.known).with_target("y")


def true_score(model, new):
    tree, table = model.tree, table_from_frame(new)
    errors = tree.errors(
        tree.prediction[route_table(tree, table)], read_outcomes(tree.schema, table)
    )
    return float(score_of(errors.mean(), tree.schema.is_regression))


def copies(seed, strength=0.0, regression=False):
    """Rows are there two to five times, or only some of them are."""
    random = np.random.default_rng([1, seed])
    count = random.choice([80, 150, 400, 1500])
    frame = _noise(random, count + 4000)
    frame["y"] = _outcome(strength * frame.signal + random.normal(size=len(frame)), regression)
    times = random.integers(1, 6, count) if random.random() < 0.5 else random.integers(2, 5)
    known = frame.loc[np.repeat(np.arange(count), times)]
    if random.random() < 0.3:
        known.insert(0, "id", np.arange(len(known)) + 1)
    return Trap(_in_some_order(known, random), frame[count:], strength)


def visits(seed, strength=0.0, regression=False):
    """Each person has several rows, constant traits, and a leaning of their own."""
    random = np.random.default_rng([2, seed])
    count, each = random.choice([40, 100, 250, 600]), random.choice([3, 8, 15])
    sizes = np.full(count, each) if random.random() < 0.5 else 1 + random.poisson(each - 1, count)
    person = np.repeat(np.arange(count + 2000), np.append(sizes, np.full(2000, 2)))

    def constant(values):
        return values[person]

    everyone = count + 2000
    name = random.choice(["customer_id", "Patient", "subj", "UserID", "Kundennummer", "ref", "who"])
    codes = random.permutation(90_000)[:everyone] + 10_000
    ids = [np.arange(everyone) + 1, codes, np.char.add("K", codes.astype(str))][random.integers(3)]
    frame = _noise(random, len(person))
    frame.insert(0, name, constant(ids))
    frame["age"] = constant(random.integers(18, 80, everyone))
    frame["height"] = constant(random.normal(170, 10, everyone).round(1))
    if random.random() < 0.5:
        frame["signal"] = constant(random.normal(size=everyone).round(2))
    own = random.choice([0, 0.3, 0.7]) * random.normal(size=len(person))
    leaning = constant(random.normal(size=everyone))
    frame["y"] = _outcome(strength * frame.signal + leaning + own, regression)
    return Trap(_in_some_order(frame[person < count], random), frame[person >= count], strength)


def drift(seed, strength=0.0, regression=False):
    """A series whose level wanders. The new rows are those that follow."""
    random = np.random.default_rng([3, seed])
    count = random.choice([200, 500, 1000, 3000])
    total = count + int(count * random.choice([0.25, 0.5, 1]))
    frame = _noise(random, total)
    memory = count * random.choice([0.01, 0.03, 0.1])
    level = pd.Series(random.normal(size=total + count)).ewm(com=memory).mean()[count:].to_numpy()
    level = level * np.sqrt(2 * memory + 1) + random.choice([0, 0.5]) * random.normal(size=total)
    days = (
        np.arange(total) if random.random() < 0.6 else np.sort(random.integers(total, size=total))
    )
    dates = pd.Timestamp("2012-03-05") + pd.to_timedelta(days, "D")
    if random.random() < 0.25:
        frame = frame.assign(year=dates.year, month=dates.month, day=dates.day)
    else:
        frame.insert(0, random.choice(["date", "Order Date", "timestamp", "Datum"]), dates)
    if random.random() < 0.3:
        frame["total_so_far"] = random.exponential(size=total).cumsum().round(1)
    frame["y"] = _outcome(strength * frame.signal + level, regression)
    return Trap(_in_some_order(frame[:count], random), frame[count:], strength)


def dated_visits(seed, strength=0.0, regression=False):
    """Both a Group and a Time: each visit has a date."""
    random = np.random.default_rng([4, seed])
    known, new, _ = visits(seed, strength, regression)
    days = pd.to_timedelta(random.integers(700, size=len(known)), "D")
    start = pd.Timestamp("2021-01-01")
    return Trap(known.assign(visit_date=start + days), new, strength)


def _noise(random, count):
    names = ["signal", *"abcd"[: random.integers(1, 5)]]
    frame = pd.DataFrame({name: random.normal(size=count).round(2) for name in names})
    frame["shade"] = random.choice(list("pqr"), count)
    return frame[random.permutation(frame.columns)]


def _outcome(amounts, regression):
    return amounts.round(3) if regression else np.where(amounts > 0, "yes", "no")


def _in_some_order(frame, random):
    order = [slice(None), slice(None, None, -1), random.permutation(len(frame))][random.integers(3)]
    return frame.iloc[order].reset_index(drop=True)
