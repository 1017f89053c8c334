"""Cutting a text into words, in any script."""

import unicodedata

import regex

# Chinese and Japanese characters stand alone. English clitics are split off, as in GloVe.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}]|\w+(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b"
    r"|[^\W\p{Han}\p{Hiragana}]+"
)


def words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).lower()
    return _WORD.findall(folded.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
