"""Any text as LaTeX, and about how wide it is set."""

import re
import unicodedata
from collections.abc import Iterator

# Points to the em, for Computer Modern in an 11-point paper. Times and its like are narrower.
FOOTNOTE_SIZE, BOLD_FOOTNOTE_SIZE, SCRIPT_SIZE, CAPTION_SIZE = 9.3, 10.7, 8.5, 11.0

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


_WIDTHS_IN_EM = {
    "ijl.,:;'![]|": 0.28,
    " -f": 0.34,
    "rstI()": 0.4,
    "cez": 0.45,
    "0123456789ago*/_\N{DAGGER}\N{EN DASH}": 0.5,
    "bdhknpquvxyJS?$": 0.56,
    "wABCDEFGHKLNOPQRTUVXYZ&+=<>@\N{PLUS-MINUS SIGN}": 0.78,
    "m%#": 0.84,
}
_WIDTHS = {sign: em for signs, em in _WIDTHS_IN_EM.items() for sign in signs}
_WIDEST = 1.03
_INTERVAL_OR_WORD = re.compile(r"\[[-+][\d.]+, [-+][\d.]+\]\S*|\S+")
_AFTER_PUNCTUATION = re.compile(r"(?<=[-_,/(=+])")


def escape(text: str) -> str:
    """LaTeX that prints the text, on one line."""
    escaped = "".join(map(_character, " ".join(text.split())))
    return escaped.replace("--", "-{}-").replace("--", "-{}-")


def paragraph(text: str) -> str:
    """Escaped, with leave to break inside a word that is wider than a paper's column."""
    return " ".join(
        r"\allowbreak{}".join(map(escape, _pieces(word, room=120))) for word in text.split()
    )


def width(text: str, size: float = FOOTNOTE_SIZE) -> float:
    """In points. It errs on the wide side."""
    return size * sum(map(_em, text))


def wrap(text: str, room: float, size: float = FOOTNOTE_SIZE) -> list[str]:
    """Lines of at most `room` points, not yet escaped."""
    lines: list[str] = []
    for word in _INTERVAL_OR_WORD.findall(text):
        gap = " "
        for piece in _pieces(word, room):
            if lines and width(lines[-1] + gap + piece, size) <= room + 0.01:
                lines[-1] += gap + piece
            else:
                lines.append(piece)
            gap = ""
    return lines


def _pieces(word: str, room: float) -> Iterator[str]:
    """A word that fits stays whole. Another parts at its punctuation, or else anywhere."""
    if width(word) <= room + 0.01:
        yield word
        return
    for part in filter(None, _AFTER_PUNCTUATION.split(word)):
        yield from [part] if width(part) <= room else part


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if _pdflatex_sets(character):
        return character
    # XeLaTeX and LuaLaTeX set any script. pdfLaTeX would stop, so it gets the code point.
    shown = character if character.isprintable() else ""
    return rf"\ifdefined\Umathchar {shown}\else{{{_code_point(character)}}}\fi{{}}"


def _pdflatex_sets(character: str) -> bool:
    base, *accents = list(unicodedata.normalize("NFD", character))
    latin = ord(character) < 0x180 and base.isascii() and set(accents) <= set(_PDFLATEX_ACCENTS)
    return character.isprintable() and (latin or character in _PDFLATEX_LETTERS)


def _code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def _em(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if character in _COMMANDS or _pdflatex_sets(character):
        return _WIDEST
    return sum(_WIDTHS[sign] for sign in _code_point(character))
