"""How big an image will be, and what would fit in place of one that is too big."""

from dataclasses import replace

from core.support.progress import Progress, silent
from core.support.wording import counted
from core.tree.tree import Tree
from gui.canvas import bitmap, pages
from gui.canvas.picture import ImageOptions, Picture, TooBig

_CENTIMETRES_PER_POINT = 2.54 / 72


def size_in_words(picture: Picture, format: str) -> str:
    """Raises `TooBig` for a picture that the format cannot hold readably."""
    if format == "png":
        scale = bitmap.chosen_scale(picture.size, picture.options.scale)
        return bitmap.in_pixels(picture.size, scale)
    if format == "svg":
        return f"{bitmap.in_pixels(picture.size, 1)}, and sharp at any size"
    page, _, _, sheets = pages.paginate(picture, picture.options.paper)
    if picture.options.paper is not None:
        return counted(len(sheets), "sheet")
    width, height = page.width() * _CENTIMETRES_PER_POINT, page.height() * _CENTIMETRES_PER_POINT
    return f"One page of {width:,.0f} × {height:,.0f} cm"


def levels_that_fit(
    tree: Tree, format: str, options: ImageOptions, progress: Progress = silent
) -> int:
    """The most levels of questions that give a readable image; 0 if not even one does."""
    fitting, too_many = 0, int(tree.depth[-1]) + 1
    while fitting + 1 < too_many:
        # From the top, since shallow pictures are the quick ones to lay out.
        tried = min(fitting + 1 + fitting // 4, (fitting + too_many) // 2)
        try:
            size_in_words(
                Picture(tree, replace(options, folding=None, depth=tried), progress), format
            )
            fitting = tried
        except TooBig:
            too_many = tried
    return fitting
