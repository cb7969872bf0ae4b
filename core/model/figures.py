"""A small report: a sentence, and a table that the window, the terminal and pandas can all show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

BETTER, WORSE, WITHIN_NOISE, SAME = "better", "worse", "within noise", "the same"


@dataclass(frozen=True, eq=False)
class Series:
    """One column of the table."""

    heading: str
    values: Any  # by row. None and NaN are shown as nothing
    worded: Callable[[Any], str] = str
    help: str = ""
    is_text: bool = False
    is_note: bool = False  # not worth showing while all of it is empty
    is_verdict: bool = False  # a word on whether a difference is more than noise


@dataclass(frozen=True, eq=False)
class Figures:
    summary: str
    series: Sequence[Series]

    def __len__(self) -> int:
        return len(self.series[0].values) if self.series else 0

    @property
    def headings(self) -> list[str]:
        return [each.heading for each in self.series]

    def cells(self, row: int) -> list[str]:
        values = ((each, each.values[row]) for each in self.series)
        return [
            "" if value is None or value != value else each.worded(value) for each, value in values
        ]

    def frame(self) -> pd.DataFrame:
        """The values unrounded, with the headings in lower case."""
        import pandas as pd  # which the window must not wait for

        return pd.DataFrame({each.heading.lower(): list(each.values) for each in self.series})
