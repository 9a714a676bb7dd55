"""A LaTeX article for pdflatex, with its figures as PDF files beside it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from effectlab import files
from effectlab.report.document import Element, Heading, Illustration, Prose
from effectlab.report.export.picture import save_beside
from effectlab.report.model import Table
from effectlab.report.text import plain, spans

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[%sT1]{fontenc}
\usepackage{lmodern,textcomp,graphicx,booktabs,longtable,array}
\usepackage[margin=22mm]{geometry}
%s\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4pt}
\sloppy
\begin{document}
"""
_STYLES = {"plain": "%s", "italic": r"\textit{%s}", "subscript": r"\textsubscript{%s}"}
_SECTIONS = {1: "section", 2: "subsection", 3: "subsubsection"}
_MATHS = {
    "−": "-",
    "∞": r"\infty",
    "√": r"\surd",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "∗": "*",
    "→": r"\to",
    "′": "'",
    "⁻": "^-",
    "⁺": "^+",
}
_LETTERS = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{letter: rf"\ensuremath{{{command}}}" for letter, command in _MATHS.items()},
    **{letter: f"{{{letter}}}" for letter in "[]*-"},  # After \\ or one another they are syntax.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "\u202f": r"\,",
}
# Scripts that pdflatex sets in another font: their letters, and what goes around a run of them.
_SCRIPTS = {
    "[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]+": r"\begin{CJK}{UTF8}{min}%s\end{CJK}",
    "[\uac00-\ud7af]+": r"\begin{CJK}{UTF8}{mj}%s\end{CJK}",
    "[\u0400-\u045f]+": r"{\fontencoding{T2A}\fontfamily{cmr}\selectfont %s}",
}
_UNKNOWN_TO_PDFLATEX = re.compile("[^\x00-\u017e–—‘’“”…•€‰]")
_MOST_COLUMNS = 11
_WRAP_FROM = 34


def save(elements: Sequence[Element], path: Path) -> None:
    body = "\n\n".join(_element(item, path) for item in elements)
    unknown = set(_UNKNOWN_TO_PDFLATEX.findall(re.sub("|".join(_SCRIPTS), "", body)))
    # These print as their code points, so that the document compiles and the gap is seen.
    packages = [
        rf"\DeclareUnicodeCharacter{{{ord(x):04X}}}{{[U+{ord(x):04X}]}}" for x in sorted(unknown)
    ]
    if r"\begin{CJK}" in body:
        packages.append(r"\usepackage{CJKutf8}")
    preamble = _PREAMBLE % (
        ("T2A," if "{T2A}" in body else ""),
        "".join(f"{line}\n" for line in packages),
    )
    files.write(path, f"{preamble}\n{body}\n\n\\end{{document}}\n")


def _element(item: Element, path: Path) -> str:
    match item:
        case Heading():
            return rf"\{_SECTIONS[item.level]}*{{{_text(item.text)}}}"
        case Prose():
            return (rf"\textbf{{{_text(item.lead)}}} " if item.lead else "") + _text(item.text)
        case Table():
            return "\n\n".join(map(_table, item.in_parts(_MOST_COLUMNS)))
        case Illustration():
            image = rf"\includegraphics[width=\linewidth]{{{save_beside(path, item, 'pdf')}}}"
            return "\n".join(
                [
                    r"\begin{minipage}{\linewidth}",
                    image + r"\par",
                    _element(item.caption, path),
                    r"\end{minipage}",
                ]
            )


def _table(table: Table) -> str:
    titles = [column.title for column in table.columns]
    rows = list(map(table.written, table.rows))
    longest = [
        max(len(plain(text)) for text in column) for column in zip(titles, *rows, strict=True)
    ]
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{min(0.6, 1.3 / len(titles)):.2f}\linewidth}}"
    of_texts = ["l" if length < _WRAP_FROM else wrapped for length in longest]
    alignment = "".join("r" if table.is_numeric(i) else x for i, x in enumerate(of_texts))
    header, *lines = (" & ".join(map(_text, line)) + r" \\" for line in (titles, *rows))
    return "\n".join(
        [
            rf"\subsubsection*{{{_text(table.title)}}}",
            rf"{{\small\begin{{longtable}}[l]{{{alignment}}}",
            r"\toprule",
            header,
            r"\midrule\endhead",
            *lines,
            r"\bottomrule",
            r"\end{longtable}",
            _text(table.footnote) + r"\par}",
        ]
    )


def _text(text: str) -> str:
    written = "".join(_STYLES[style] % "".join(map(_letter, part)) for part, style in spans(text))
    return re.sub(
        "|".join(f"({letters})" for letters in _SCRIPTS),
        lambda run: list(_SCRIPTS.values())[(run.lastindex or 1) - 1] % run[0],
        written,
    )


def _letter(letter: str) -> str:
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        if greek[1] == "SMALL" and name != "omicron":
            return rf"\ensuremath{{\{name}}}"
        if letter in "ΓΔΘΛΞΠΣΥΦΨΩ":
            return rf"\ensuremath{{\{name.title()}}}"
    return _LETTERS.get(letter, letter)
