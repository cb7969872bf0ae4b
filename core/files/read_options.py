"""The choices about how a file is read, and the values to offer for them."""

from dataclasses import dataclass

SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar",
    " ": "Space",
    "，": "Full-width comma",
}

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Simplified Chinese (GB18030, GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949)",
}
"""Keyed by Python's own name for each. Any other encoding that Python knows can be given too."""


@dataclass(frozen=True)
class ReadOptions:
    """None means detect. In a `Reading`, it means that the format has no such choice."""

    sheet: str | None = None
    header_row: int | None = None
    """Counted from 1, as in a spreadsheet. 0 means that there is no header."""
    separator: str | None = None
    encoding: str | None = None
    keep_all_rows: bool = False
    """Keeps what looks like units, totals, footnotes or a repeated header as rows of data."""
    needed_columns: tuple[str, ...] = ()
    """For scoring: the header is the row with these names, and any row that could be data stays."""
