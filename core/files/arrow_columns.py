"""The former name of `as_text`, until the readers have moved to that."""

from core.table.text_arrays import as_text as text_of

__all__ = ["text_of"]
