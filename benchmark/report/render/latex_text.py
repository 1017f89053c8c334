"""Any text as LaTeX, and about how wide it is set."""

import re
import unicodedata
from functools import cache

DIGIT_WIDTH = 4.7
"""In points, for a table in 9-point Computer Modern. Times and its like are narrower."""

_COMMANDS = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After a row's closing \\, a bracket or a star would be read as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\N{EN DASH}": r"\textendash{}",
    "\N{DAGGER}": r"$\dagger$",
    "\N{DOUBLE DAGGER}": r"$\ddagger$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
}
_PDFLATEX_LETTERS = "ßæÆøØœŒłŁ"
_PDFLATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u0327"
_AFTER_PUNCTUATION = re.compile(r"(?<=[-_,/(=+])")


def escape(text: str) -> str:
    """LaTeX that prints the text, on one line."""
    escaped = "".join(map(_character, " ".join(text.split())))
    return escaped.replace("--", "-{}-").replace("--", "-{}-")


def paragraph(text: str, room: float = 120) -> str:
    """Escaped text, in which a line may break inside a word that is wider than `room` points."""
    words = (_pieces(word, room) for word in text.split())
    return " ".join(r"\allowbreak{}".join(map(escape, pieces)) for pieces in words)


@cache
def width(text: str) -> float:
    """In points, and roughly: a character is as wide as a digit, or else wide or narrow."""
    printed = "".join(sign if _has_glyph(sign) else _code_point(sign) for sign in text)
    wide = sum(sign.isupper() or sign in "mw%+\N{PLUS-MINUS SIGN}" for sign in printed)
    narrow = sum(sign in "il .,[]" for sign in printed)
    return DIGIT_WIDTH * (len(printed) + 0.6 * wide - 0.4 * narrow)


def _pieces(word: str, room: float) -> list[str]:
    """A word that fits stays whole. A wider one breaks at its punctuation, or else anywhere."""
    if width(word) <= room:
        return [word]
    parts = filter(None, _AFTER_PUNCTUATION.split(word))
    return [piece for part in parts for piece in ([part] if width(part) <= room else part)]


def _character(character: str) -> str:
    if _has_glyph(character):
        return _COMMANDS.get(character, character)
    # XeLaTeX and LuaLaTeX set any script. pdfLaTeX would stop, so it gets the code point.
    shown = character if character.isprintable() else ""
    return rf"\ifdefined\Umathchar {shown}\else{{{_code_point(character)}}}\fi{{}}"


def _has_glyph(character: str) -> bool:
    """Whether pdfLaTeX can set it."""
    if character in _COMMANDS:
        return True
    base, *accents = list(unicodedata.normalize("NFD", character))
    latin = ord(character) < 0x180 and base.isascii() and set(accents) <= set(_PDFLATEX_ACCENTS)
    return character.isprintable() and (latin or character in _PDFLATEX_LETTERS)


def _code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"
