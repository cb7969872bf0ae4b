"""The parts of a worked solution as LaTeX, in which users' text stays text."""

import re
import unicodedata

from core.explanation.formulas import to_latex
from core.explanation.parts import Grid, Heading, Strong, Sum, on_one_line

BEYOND_PDFLATEX = re.compile(r"[^\n -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț€–—‘’„•‰™]")
"""The characters that only XeLaTeX and LuaLaTeX can read."""
EAST_ASIAN = re.compile(
    "[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
)

_MATH_SIGNS = {
    **{sign: sign for sign in "<>|"},
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "−": "-", "×": r"\times"},
    **{"÷": r"\div", "·": r"\cdot", "→": r"\to", "∞": r"\infty", "₂": "_2", "α": r"\alpha"},
}
_COMMANDS = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "#$%&_{}"},
        **{sign: f"${command}$" for sign, command in _MATH_SIGNS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r'\texttt{"}',
        "…": r"\dots{}",
        "“": "{``}",
        "”": "{''}",
    }
)


def escaped(text: str) -> str:
    r"""A symbol that text fonts lack, such as an emoji, is shown by its number.

    >>> print(escaped("50% -- a_b ≤ ☂"))
    50\% -{}- a\_b $\le$ \fbox{\tiny U+2602}
    """
    code = unicodedata.normalize("NFC", on_one_line(text)).translate(_COMMANDS)
    code = re.sub(r"([-,])(?=\1)", r"\1{}", code)  # or the two would merge into another sign
    code = BEYOND_PDFLATEX.sub(lambda found: _letter_or_number(found[0]), code)
    return rf"\textbf{{{code}}}" if isinstance(text, Strong) else code


def _letter_or_number(character: str) -> str:
    if unicodedata.name(character, "").startswith(("VARIATION", "ZERO WIDTH")):
        return ""
    if unicodedata.category(character)[0] in "LM" or EAST_ASIAN.match(character):
        return character
    return rf"\fbox{{\tiny U+{ord(character):04X}}}"


def block(part: Heading | Sum | Grid | str) -> str:
    """A paragraph that needs only the amsmath package."""
    match part:
        case Heading(text, level):
            return rf"\{'sub' * level}section*{{{escaped(text)}}}"
        case Sum(formula, label):
            lead = f"{escaped(label)}: " if label else ""
            return rf"\noindent{{}}{lead}{math(formula)}\smallskip"
        case Grid():
            return rf"{tabular(part)}\medskip"
    return rf"\noindent{{}}{escaped(part)}\smallskip"


def math(formula: str) -> str:
    code = f"${to_latex(formula)}$"
    return rf"{{\bfseries\boldmath{code}}}" if isinstance(formula, Strong) else code


def tabular(grid: Grid, rules: tuple[str, str, str] = ("", r"\hline", "")) -> str:
    """`rules` stand above the header, below it, and at the end."""
    # Without the braces, a cell that starts with [ or * would be read as an option of the \\.
    header, *body = ("{}" + " & ".join(map(escaped, row)) + r" \\" for row in grid.rows)
    top, middle, bottom = rules
    lines = [rf"\begin{{tabular}}{{{grid.alignment}}}", top, header, middle, *body, bottom]
    return "\n".join([*filter(None, lines), r"\end{tabular}"])
