"""A text file's bytes as UTF-8."""

import codecs
from functools import partial
from threading import current_thread, main_thread

from core.files.read_options import ENCODINGS
from core.support.child_processes import Child
from core.support.errors import GainwoodError
from core.support.progress import Progress, paced

_PHRASE = "Reading the file"
_BLOCK_BYTES = 1 << 20
"""Decoding a large file in one go would hold up the window."""
_MOST_BYTES_DETECTED_HERE = 16 << 20
"""chardet keeps the interpreter lock for up to 3 ms per megabyte."""


def as_utf8(data: bytes, encoding: str | None, progress: Progress) -> tuple[bytes, str, list[str]]:
    """The text without a byte order mark, the encoding that it was in, and any notice."""
    name = _codec_name(encoding or _detect(data, progress))
    if not encoding and name == "cp1252" and data.isascii():  # chardet's name for plain ASCII
        return data, "utf-8", []
    title = ENCODINGS.get(name, name)
    starts = range(0, len(data), _BLOCK_BYTES)
    blocks = (data[at : at + _BLOCK_BYTES] for at in paced(starts, len(starts), progress, _PHRASE))
    parts: list[bytes] = []
    try:
        parts.extend(text.encode() for text in codecs.iterdecode(blocks, name))
    except UnicodeError as error:
        read = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = 1 + sum(part.count(b"\n") for part in (*parts, read))
        raise GainwoodError(
            f"The text on line {line} is not valid in the encoding {title}. "
            "Choose another encoding, or save the file as UTF-8."
        ) from error
    text = b"".join(parts).removeprefix(codecs.BOM_UTF8)
    if encoding or name.startswith("utf"):
        return text, name, []
    return text, name, [f"The encoding is a guess: {title}. If letters look wrong, choose another."]


def _detect(data: bytes, progress: Progress) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    detect = partial(chardet.detect, max_bytes=len(data), encoding_era=era, prefer_superset=True)
    if len(data) > _MOST_BYTES_DETECTED_HERE and current_thread() is not main_thread():
        with Child(lambda: progress(0, _PHRASE)) as child:
            found = child.call(detect, data)
    else:
        found = detect(data)
    if found["encoding"] is None:
        raise GainwoodError(
            "The file is neither text nor a workbook: it is damaged, full of control characters, "
            "or of another format. Gainwood reads CSV, TSV, xlsx, xls, ods, ARFF and Parquet."
        )
    return found["encoding"]


def _codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # refuses codecs such as zip, which don't make text
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError) as error:
        raise GainwoodError(f"There is no encoding called “{encoding}”.") from error
