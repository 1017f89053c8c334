"""When two texts count as the same."""

import unicodedata

import regex

_WORD = regex.compile(r"\w+")


def canonical(text: str) -> str:
    """What two texts share if they are the same but for letter case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_WORD.findall(folded) or folded.split())
