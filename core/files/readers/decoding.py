"""A text file's bytes as UTF-8."""

import codecs
import locale
import os
import re
from collections.abc import Iterator
from io import BytesIO

import chardet

from core.files.read_options import ENCODINGS
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from core.table.cells.column_notices import quoted

_BLOCK_BYTES = 1 << 20
"""Working on a large file in one go would hold up the window."""
_SAMPLE_BYTES = 1 << 14
"""chardet looks at no more bytes than this."""

_DISTINCT_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1254", "cp1255", "cp1256", "koi8-r"),
    *("gb18030", "big5hkscs", "cp932", "euc_jp", "cp949"),
)
_REGIONAL_ENCODINGS = {
    "cp1250": ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"),
    "cp1253": ("el",),
    "cp1257": ("et", "lt", "lv"),
    "cp1258": ("vi",),
    "cp874": ("th",),
}
"""Each is tried only in its own region, since a Western table with a £ or an ñ fits it too."""

_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_MOST_KINDS_OF_CONTROL = 3
_NON_ASCII_WORD = re.compile(r"\w{0,20}[^\0-\x7f\s][\w.]{0,20}")


def as_utf8(data: bytes, encoding: str | None, progress: Progress) -> tuple[bytes, str, list[str]]:
    """The text without a byte order mark, the encoding that it was in, and any notice."""
    if encoding:
        name = _codec_name(encoding)
        return _decoded(data, name, progress), name, []
    sample = _sample(data)
    found = chardet.detect(sample, include_encodings=_candidates())["encoding"]
    if found is None or _is_binary(data[:_SAMPLE_BYTES].decode(found, "replace"), found):
        raise GainwoodError(
            "The file is not text: it is damaged, or of another format. Gainwood reads CSV, TSV, "
            "xlsx, xls, ods, ARFF, Parquet, and the files of Orange, SPSS, Stata and SAS."
        )
    name, notices = _codec_name(found), []
    if not name.startswith("utf"):
        word = _NON_ASCII_WORD.search(sample.decode(name, "replace"))
        notices.append(
            f"If {quoted(word[0]) if word else 'a word'} looks wrong, choose another encoding: "
            f"{ENCODINGS.get(name, name)} is a guess."
        )
    return _decoded(data, name, progress), name, notices


def blocks_of_lines(data: bytes, progress: Progress = silent) -> Iterator[bytes]:
    file = BytesIO(data)
    while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
        progress(file.tell() / len(data), "Reading the file")
        yield block


def _sample(data: bytes) -> bytes:
    """The lines that say something about the encoding, however far down they are."""
    if b"\0" in data[:_SAMPLE_BYTES]:  # with two bytes to a letter, every line does
        return data[:_BLOCK_BYTES]
    lines: dict[bytes, None] = {}
    for block in blocks_of_lines(data):
        if not block.isascii():
            lines |= dict.fromkeys(line for line in block.splitlines() if not line.isascii())
            if sum(map(len, lines)) > _SAMPLE_BYTES:
                break
    return b" ".join(lines)


def _candidates() -> list[str]:
    """Spreadsheets save text in the code page of their computer's region."""
    language = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    regional = [
        encoding
        for encoding, languages in _REGIONAL_ENCODINGS.items()
        if language.partition("_")[0] in languages or encoding == locale.getencoding()  # Windows
    ]
    return [*_DISTINCT_ENCODINGS, *regional]


def _is_binary(head: str, encoding: str) -> bool:
    """Text may hold a control character or two, or any number after a byte order mark."""
    if encoding.endswith(("-le", "-be")) and not re.search("[\r\n]", head):
        return True  # nearly any two bytes spell a letter
    kinds = set(_CONTROL.findall(head))
    return len(kinds) > _MOST_KINDS_OF_CONTROL and encoding.lower() != "utf-8-sig"


def _decoded(data: bytes, name: str, progress: Progress) -> bytes:
    parts: list[bytes] = []
    try:
        texts = codecs.iterdecode(blocks_of_lines(data, progress), name)
        parts.extend(text.encode() for text in texts)
    except UnicodeError as error:
        read = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = 1 + sum(part.count(b"\n") for part in (*parts, read))
        raise GainwoodError(
            f"The text on line {line} is not valid in the encoding {ENCODINGS.get(name, name)}. "
            "Choose another encoding, or save the file as UTF-8."
        ) from error
    return b"".join(parts).removeprefix(codecs.BOM_UTF8)


def _codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # refuses codecs such as zip, which don't make text
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError) as error:
        raise GainwoodError(f"There is no encoding called “{encoding}”.") from error
