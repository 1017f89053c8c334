"""Cutting a text into words, in any script."""

import unicodedata

import regex

# Chinese and Japanese characters stand alone. English clitics are split off, as in GloVe.
_WORD = (
    r"[\p{Han}\p{Hiragana}]|\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b"
    r"|[^\W\p{Han}\p{Hiragana}]+"
)
_WORDS = regex.compile(_WORD)
_WORDS_AND_MARKS = regex.compile(rf"{_WORD}|[,.]")


def words(text: str, punctuation: bool = False) -> list[str]:
    """A text's words. With `punctuation`, commas and full stops count as words."""
    pattern = _WORDS_AND_MARKS if punctuation else _WORDS
    folded = unicodedata.normalize("NFKC", text).lower()
    return pattern.findall(folded.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
