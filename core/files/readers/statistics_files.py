"""The data files of SPSS, Stata and SAS as a grid of typed columns."""

from collections import Counter
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from core.files.read_options import ReadOptions
from core.files.readers.grid import Grid
from core.files.readers.library_calls import awaited, failure_as_damage
from core.support.progress import Progress, paced, portion
from core.support.wording import listed
from core.table.cells.column_notices import quoted
from core.table.limits import check_size
from core.table.text_arrays import as_text
from core.table.typed_cells import style_of

_READERS: dict[str, tuple[str, Any]] = {
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".por": ("SPSS", pyreadstat.read_por),
    ".dta": ("Stata", pyreadstat.read_dta),
    ".sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    ".xpt": ("SAS", pyreadstat.read_xport),
}


class _SharingFile(BytesIO):
    """pyreadstat keeps the interpreter lock, and only a read written in Python lets others run."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size)


def read_statistics(
    data: bytes, format: str, path: Path, encoding: str | None, progress: Progress
) -> Grid:
    """`format` is its usual suffix. Values that the file declares missing are blank."""
    program, read = _READERS[format]
    choices = {"encoding": encoding} if encoding and format != ".por" else {}
    with failure_as_damage(f"The {program} file"):
        _, facts = read(BytesIO(data), metadataonly=True, output_format="dict", **choices)
        check_size(facts.number_rows or 0, facts.number_columns)
        values, facts = awaited(
            lambda: read(_SharingFile(data), output_format="dict", **choices),
            progress,
            "Reading the file",
        )
        labels = facts.variable_value_labels
        if format == ".sas7bdat":
            labels = _catalog_labels(path, facts.variable_to_label)
        grid = Grid([], [name or "" for name in values], options=ReadOptions(encoding=encoding))
        for name in paced(list(values), len(values), portion(progress, 0.8, 1), "Reading the file"):
            cells = pa.array(values.pop(name))
            is_ordinal = facts.variable_measure.get(name) == "ordinal"
            grid.columns.append(_labelled(name, cells, labels.get(name), is_ordinal, grid.notices))
    grid.styles = [style_of(column.type) for column in grid.columns]
    return grid


def _catalog_labels(path: Path, formats: Mapping[str, str]) -> dict[str, Mapping[Any, str]]:
    """SAS keeps value labels in a catalog, which is looked for beside the file."""
    catalogs = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    catalog = next(filter(Path.is_file, catalogs), None)
    if catalog is None:
        return {}
    known = pyreadstat.read_sas7bcat(catalog, output_format="dict")[1].value_labels
    return {name: known.get(format, {}) for name, format in formats.items()}


def _labelled(
    name: str,
    values: pa.Array,
    labels: Mapping[Any, str] | None,
    is_ordinal: bool,
    notices: list[str],
) -> pa.Array:
    """Labels in place of codes, if most codes have one: on a scale, only the ends may."""
    if not labels:
        return values
    different = values.drop_null().unique().sort()
    codes, texts = different.to_pylist(), as_text(different).to_pylist()
    named = [labels.get(code) for code in codes]
    examples = [
        f"{text} is {quoted(label)}" for label, text in zip(named, texts, strict=True) if label
    ]
    if values.type != pa.string() and len(examples) * 2 <= len(codes):
        if examples:
            notices.append(
                f"{quoted(name)} is read as numbers, since only a few of its values have a label: "
                f"{listed(examples, most=2)}."
            )
        return values
    uses = Counter(named)
    shown = [
        text if not label else label if uses[label] == 1 else f"{label} ({text})"
        for label, text in zip(named, texts, strict=True)
    ]
    places, dictionary = pc.index_in(values, different), pa.array(shown, pa.string())
    return pa.DictionaryArray.from_arrays(places, dictionary, ordered=is_ordinal)
