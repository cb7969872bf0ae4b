"""Decision trees that you can read, from a pandas DataFrame or a file.

>>> import pandas as pd
>>> import gainwood
>>> days = pd.DataFrame({"sky": ["sun", "rain", "sun", "rain"], "play": [True, False, True, False]})
>>> model = gainwood.fit(days, target="play")
>>> model.predict(pd.DataFrame({"sky": ["rain", "sun"]})).tolist()
[False, True]

`TreeClassifier` and `TreeRegressor` are the same learner as scikit-learn estimators.
"""

from typing import TYPE_CHECKING

from core import __version__
from core.support.errors import GainwoodError
from gainwood.fitting import fit, load
from gainwood.model import Model
from gainwood.notices import GainwoodWarning
from gainwood.reports import Report

if TYPE_CHECKING:
    from gainwood.estimators import TreeClassifier as TreeClassifier
    from gainwood.estimators import TreeRegressor as TreeRegressor

# Without the estimators, so that `from gainwood import *` needs no scikit-learn.
__all__ = ["GainwoodError", "GainwoodWarning", "Model", "Report", "__version__", "fit", "load"]

_ESTIMATORS = ("TreeClassifier", "TreeRegressor")


def __getattr__(name: str) -> type:
    """Imports scikit-learn, which is optional and slow to load, only for the estimators."""
    if name not in _ESTIMATORS:
        raise AttributeError(f"module 'gainwood' has no attribute {name!r}")
    try:
        from gainwood.estimators import TreeClassifier, TreeRegressor
    except ImportError as error:
        raise ImportError(
            f'gainwood.{name} needs scikit-learn 1.6 or newer: pip install "scikit-learn>=1.6"'
        ) from error
    return TreeClassifier if name == "TreeClassifier" else TreeRegressor
