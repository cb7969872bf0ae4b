"""The one kind of error that users see."""


class GainwoodError(Exception):
    """A problem that the user can fix. Its text is a plain sentence that names the cause."""
