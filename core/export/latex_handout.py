"""The worked solution as a LaTeX document."""

from collections.abc import Iterator
from pathlib import Path

from core.explanation import latex
from core.explanation.parts import Drawing, Grid, Heading, Part, Sum
from core.explanation.solution import solution
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.export.tikz import picture
from core.model.model import Model
from core.support.progress import Progress

_LATIN_FONTS = r"""\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\fi"""
_OTHER_FONTS = r"""\RequireTUTeX % XeLaTeX or LuaLaTeX
\usepackage{fontspec}
\IfFontExistsTF{CMU Serif}{\setmainfont{CMU Serif}}{} % has Greek and Cyrillic
\tracinglostchars=3 % a missing letter is an error: name a font that has it in \setmainfont"""
_EAST_ASIAN_FONTS = r"""\usepackage[scheme=plain]{ctex}
\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{} % has rare letters too"""
_LAYOUT = r"""\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,booktabs,graphicx,tikz}
\raggedright
\raggedbottom
\setlength{\parskip}{4pt}
\setlength{\tabcolsep}{5pt}
% A branch and its sum, which start in two columns unless the branch's name is too long.
\newcommand{\branch}[2]{\par\hangindent=2em\sbox0{#1\quad}%
  \ifdim\wd0<0.3\linewidth\makebox[0.3\linewidth][l]{#1}\else#1\quad\fi#2\par}
% Shrinks a table or the tree if the page is too small for it.
\newcommand{\fitted}[1]{\sbox0{#1}%
  \ifdim\ht0>0.9\textheight\sbox0{\resizebox{!}{0.9\textheight}{#1}}\fi
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\box0}\else\leavevmode\box0\fi}"""
_RULES = r"\toprule", r"\midrule", r"\bottomrule"


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    body = "\n\n".join(_block(part, options) for part in solution(model, progress))
    write_lines(path, [*_preamble(body, options), r"\begin{document}", body, r"\end{document}"])


def _preamble(body: str, options: ExportOptions) -> Iterator[str]:
    is_latin = not latex.BEYOND_PDFLATEX.search(body)
    yield f"% !TeX program = {'pdflatex' if is_latin else 'xelatex'}"
    yield "% Written by Gainwood."
    yield rf"\documentclass[11pt,{options.paper.lower()}paper]{{article}}"
    yield r"\usepackage{iftex}"
    yield _LATIN_FONTS if is_latin else _OTHER_FONTS
    if latex.EAST_ASIAN.search(body):
        yield _EAST_ASIAN_FONTS
    yield _LAYOUT


def _block(part: Part, options: ExportOptions) -> str:
    match part:
        case Heading(text, 0):
            return rf"{{\LARGE\bfseries {latex.escaped(text)}\par}}\medskip"
        case Heading():
            return latex.block(part)
        case Sum(formula, label):
            line = latex.math(formula)
            line = rf"\branch{{{latex.escaped(label)}}}{{{line}}}" if label else rf"{line}\par"
            return line + r"\nopagebreak" * part.leads_on
        case Grid():
            return f"\\fitted{{\\small\n{latex.tabular(part, _RULES)}}}\\smallskip"
        case Drawing():
            drawn = "\n".join(picture(part, options.colours))
            return f"\\nopagebreak\\medskip{{\\centering\\fitted{{{drawn}}}\\par}}"
    return latex.escaped(part)
