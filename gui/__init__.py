"""The Qt window. Views read the Document and send it edits."""

import builtins

import PySide6  # noqa: F401

# PySide wraps `import` for `from __feature__ import ...`, which is not used here. The wrapper reads
# and keeps the source of every module imported after it, which comes to 55 MB.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
