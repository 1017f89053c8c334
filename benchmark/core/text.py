"""When two texts count as the same."""

import unicodedata

import regex

_WORD = regex.compile(r"\w+")
_WORD_OR_SYMBOL = regex.compile(r"\w+|[\p{S}#]")


def canonical(text: str) -> str:
    """What two texts share if they are the same but for letter case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_WORD.findall(folded) or folded.split())


def copy_key(text: str) -> str:
    """Like `canonical`, but symbols and emoji count, so that `learn C++` is not `learn C#`."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_WORD_OR_SYMBOL.findall(folded) or folded.split())
