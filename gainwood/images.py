"""Pictures of a tree: the only part of the library that needs Qt."""

from typing import Any

from core.model.model import Model


def render_image(model: Model, format: str, **options: Any) -> bytes:
    """The contents of a "png", "svg" or "pdf" file. The keywords are those of `ImageOptions`."""
    from gui.canvas import images

    return images.render_image(model, format, images.ImageOptions(**options))
