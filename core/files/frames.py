"""A pandas DataFrame as a table."""

import pandas as pd

from core.files.arrow_columns import frame_grid
from core.files.readers.assembly import assemble
from core.table.table import Table


def table_from_frame(frame: pd.DataFrame) -> Table:
    """A table with guessed roles, and kinds that follow the frame's types."""
    return assemble(frame_grid(frame))
