"""What comparing trees and reloading a table have to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from core.commands.projects import figures_text
from core.model.figures import Figures


@dataclass(frozen=True, repr=False)
class Report:
    """It prints as on the command line.

    Attributes
    ----------
    summary : str
        The finding, in a sentence or two.
    table : DataFrame
        The figures behind it, unrounded: a row for each tree, or for each rule.
    changes : list of str
        After a reload, how the new table differs from the old.
    """

    summary: str
    table: pd.DataFrame
    changes: list[str]
    _text: str

    @classmethod
    def of(cls, figures: Figures | None, changes: Sequence[str] = ()) -> Self:
        figures = Figures("", ()) if figures is None else figures
        return cls(figures.summary, figures.frame(), list(changes), figures_text(figures, changes))

    def __repr__(self) -> str:
        return self._text
