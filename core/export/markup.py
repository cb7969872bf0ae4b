"""HTML for the report. Only what `tag` made counts as markup, so the user's text stays text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape

from core.export.readable import one_line


class Html(str):
    """Text that is already markup."""

    __slots__ = ()


def html(text: str) -> Html:
    return text if isinstance(text, Html) else Html(escape(one_line(text)))


def joined(parts: Iterable[str], between: str = "") -> Html:
    return Html(html(between).join(map(html, parts)))


def tag(name: str, *content: str, **attributes: str) -> Html:
    """`tag("p", "a < b", class_="muted")`. An empty attribute is left out."""
    given = "".join(f' {key.rstrip("_")}="{html(v)}"' for key, v in attributes.items() if v)
    return Html(f"<{name}{given}>{joined(content)}</{name}>")


def muted(text: str) -> Html:
    return tag("p", text, class_="muted") if text else Html()


def swatch(label: str, colour: str) -> Html:
    return joined([tag("span", class_="swatch", style=f"background:{colour}"), label])


def class_bar(counts: Iterable[float], colours: Sequence[str]) -> Html:
    stretches = (
        tag("span", style=f"flex:{count};background:{colour}")
        for count, colour in zip(counts, colours, strict=True)
        if count
    )
    return tag("div", *stretches, class_="bar")


def table(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    figures: Collection[int] = (),
    marked: Collection[int] = (),
    narrow: bool = False,
) -> Html:
    """`figures` are the columns to align right, and `marked` the rows to stand out."""
    return Html("\n".join(table_lines(headings, rows, figures, marked, narrow)))


def table_lines(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    figures: Collection[int] = (),
    marked: Collection[int] = (),
    narrow: bool = False,
) -> Iterator[Html]:
    """A `table` row by row, for one that is too long to hold."""
    classes = [' class="n"' * (place in figures) for place in range(len(headings))]

    def line(kind: str, cells: Sequence[str], stands_out: bool) -> str:
        inner = (
            f"<{kind}{c}>{html(cell)}</{kind}>" for c, cell in zip(classes, cells, strict=True)
        )
        return ('<tr class="marked">' if stands_out else "<tr>") + "".join(inner) + "</tr>"

    opening = '<table class="narrow">' if narrow else "<table>"
    yield Html(f'<div class="wide">{opening}<thead>{line("th", headings, False)}</thead><tbody>')
    yield from (Html(line("td", cells, row in marked)) for row, cells in enumerate(rows))
    yield Html("</tbody></table></div>")
