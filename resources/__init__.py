"""The example tables and the icon."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.support.progress import Progress, silent

if TYPE_CHECKING:
    from core.table.table import Table

_FOLDER = Path(__file__).parent


class Example(NamedTuple):
    title: str
    description: str
    credit: str
    path: Path
    is_featured: bool = False  # on the start page it has a card, and not just a link

    def read(self, progress: Progress = silent) -> Table:
        from core.files.reading import ReadOptions, read_table

        return read_table(self.path, ReadOptions(encoding="utf-8"), progress).table


ICON = _FOLDER / "icon.svg"

EXAMPLES = (
    Example(
        "Play tennis",
        "14 days of weather: the classic first ID3 tree.",
        "Tom Mitchell, Machine Learning (1997), table 3.2",
        _FOLDER / "examples" / "play_tennis.csv",
        is_featured=True,
    ),
    Example(
        "Watermelon",
        "17 melons, and a three-way tie: which are good?",
        "Zhou Zhihua, Machine Learning (2016), watermelon data set 2.0",
        _FOLDER / "examples" / "watermelon.csv",
        is_featured=True,
    ),
    Example(
        "Watermelon with numbers",
        "The same melons with their density and sugar: where to cut a number?",
        "Zhou Zhihua, Machine Learning (2016), watermelon data set 3.0",
        _FOLDER / "examples" / "watermelon_numbers.csv",
    ),
    Example(
        "Restaurant",
        "12 evenings: will we wait for a table?",
        "Stuart Russell and Peter Norvig, Artificial Intelligence: A Modern Approach",
        _FOLDER / "examples" / "restaurant.csv",
    ),
    Example(
        "Sales",
        "34 days: do weather, weekends or promotions sell?",
        "Zhang Liangjun, Python Data Analysis and Mining in Practice",
        _FOLDER / "examples" / "sales.csv",
    ),
    Example(
        "Loan",
        "15 applicants: two questions decide the loan.",
        "Li Hang, Statistical Learning Methods (2012)",
        _FOLDER / "examples" / "loan.csv",
    ),
    Example(
        "Iris",
        "150 flowers of three species, and four measurements of each.",
        "R. A. Fisher (1936), from Edgar Anderson's measurements",
        _FOLDER / "examples" / "iris.csv",
    ),
    Example(
        "Blood donors",
        "748 donors, of whom few give again. Whom to ask?",
        "I-Cheng Yeh (2008), doi:10.24432/C5GS39 (CC BY 4.0); renamed, without the volume",
        _FOLDER / "examples" / "blood_donors.csv",
        is_featured=True,
    ),
    Example(
        "Palmer penguins",
        "344 birds of three species, with numbers and blanks.",
        "Gorman and Palmer Station LTER, packaged by Horst, Hill and Gorman (CC0)",
        _FOLDER / "examples" / "penguins.csv",
        is_featured=True,
    ),
)
