"""Italics and subscripts in a plain string.

Styles are switched by control characters, which are removed from every label that is read. So a
user's text can go into an f-string as it is, and no exporter can mistake it for markup.
"""

import re
from collections.abc import Iterator
from typing import Literal

Style = Literal["plain", "italic", "subscript"]

_ITALIC, _SUBSCRIPT, _END = "\x01", "\x02", "\x03"
_STYLED = re.compile(f"([{_ITALIC}{_SUBSCRIPT}])([^{_END}]*){_END}")


def marked(own_text: str) -> str:
    """Turn `*d*_{z}` into styled text. For the product's own strings only."""
    italics = re.sub(r"\*([^*]+)\*", rf"{_ITALIC}\1{_END}", own_text)
    return re.sub(r"_\{([^}]+)\}", rf"{_SUBSCRIPT}\1{_END}", italics)


def spans(text: str) -> Iterator[tuple[str, Style]]:
    start = 0
    for match in _STYLED.finditer(text):
        yield text[start : match.start()], "plain"
        yield match[2], "italic" if match[1] == _ITALIC else "subscript"
        start = match.end()
    yield text[start:], "plain"


def plain(text: str) -> str:
    return "".join(part for part, _ in spans(text))


D, F, M, N, P, R, T, V, Z = (marked(f"*{letter}*") for letter in "dFMNprtVz")
DF, SD, SMALL_N = marked("*df*"), marked("*SD*"), marked("*n*")
