import numpy as np
import pandas as pd
import pytest

import gainwood


@pytest.mark.filterwarnings("ignore::gainwood.GainwoodWarning")
def test_a_model_ranks_by_its_focus_and_takes_a_cut_off_without_training():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"calls": random.poisson(2, 1500)})
    frame["left"] = random.random(1500) < 0.03 + 0.3 * (frame.calls > 3)
    model = gainwood.fit(frame, target="left")
    rules, chances = model.rules(), model.predict_proba(frame)[True]
    assert rules.rate.is_monotonic_decreasing and rules.focus_rows.sum() == frame.left.sum()
    assert model.gains().capture[0.2] > 0.5 and model.calibration().rows.sum() == 1500
    assert not model.predict(frame).any()
    assert model.refocus(focus=True, miss_cost=4).predict(frame).tolist() == list(chances >= 0.2)
    with pytest.raises(gainwood.GainwoodError, match="needs a focus"):
        model.refocus(focus="none").gains()
