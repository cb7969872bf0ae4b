"""Columns, what their text means, and edits."""
