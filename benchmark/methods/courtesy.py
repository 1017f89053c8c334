"""Dropping greetings, thanks and sign-offs from a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

MOST_DROPPED = 10
"""How many phrases one text can lose. It bounds the time that a long text takes."""
LONGEST_PHRASE = 120

_MARKS = ",.!?;:…¡¿،؟。，！？、"  # noqa: RUF001
_PAUSE = rf"(?:[{_MARKS}\n]|\s[-–—]\s)"  # noqa: RUF001
_EMOJI = r"[\p{So}\p{Sk}\ufe0f ]*"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD_START = rf"(?:(?<![\w'’-])|(?={_UNSPACED}))"  # noqa: RUF001
_WORD_END = rf"(?:(?![\w'’-])|(?<={_UNSPACED}))"  # noqa: RUF001
WORD = regex.compile(rf"{_UNSPACED}|\w+")


@dataclass(frozen=True)
class Courtesy:
    """Regular expressions for phrases that ask for nothing, by where they are dropped."""

    opening: Sequence[str]
    closing: Sequence[str]
    set_off: Sequence[str]
    """These are dropped at either end, but only where punctuation parts them from the rest."""
    anywhere: Sequence[str] = ()
    """These are dropped inside a sentence too. Only a stored detector of format 3 has any."""

    def dropped_from(self, text: str) -> str:
        """Drop courtesy and outer punctuation. A text that is nothing but courtesy is kept."""
        text = trimmed(text)
        for _ in range(MOST_DROPPED):
            if self.is_all_of(text):
                break
            shorter = next(filter(WORD.search, self._without_one(text)), None)
            if shorter is None:
                break
            text = trimmed(shorter)
        return text

    def is_all_of(self, text: str) -> bool:
        return bool(self._patterns["whole"].fullmatch(text))

    def _without_one(self, text: str) -> Iterator[str]:
        """The text without one phrase, for each place where one stands. The surest come first."""
        patterns, near_the_end = self._patterns, max(0, len(text) - LONGEST_PHRASE)
        if found := patterns["first clause"].match(text):
            yield text[found.end() :]
        for place in ("last clause", "last words"):
            if found := patterns[place].search(text, near_the_end):
                yield text[: found.start()]
        if found := patterns["first words"].match(text):
            rest = text[found.end() :]
            if len(WORD.findall(rest)) > 1:  # one word may be a name, as in "hello Max"
                yield rest
        if found := patterns["inner words"].search(text):
            yield f"{text[: found.start()].rstrip(', ')} {text[found.end() :].lstrip(', ')}"

    @cached_property
    def _patterns(self) -> dict[str, regex.Pattern[str]]:
        """A pattern for each place in a text. A clause is set off by punctuation."""
        any_phrase = one_of([*self.anywhere, *self.opening, *self.closing, *self.set_off])
        return {
            "whole": _compiled(rf"{any_phrase}\W*"),
            "first clause": _compiled(rf"{_EMOJI}{any_phrase} ?{_PAUSE}"),
            "last clause": _compiled(rf"{_PAUSE}\s*{any_phrase}\W*$"),
            "first words": _compiled(rf"{_EMOJI}{one_of(self.opening)}{_WORD_END}"),
            "last words": _compiled(rf"{_WORD_START}{one_of(self.closing)}\W*$"),
            "inner words": _compiled(rf"{_WORD_START}{one_of(self.anywhere)}{_WORD_END}"),
        }


def has_phrase(text: str, phrase: str) -> bool:
    """Whether this regular expression matches whole words of the text."""
    return bool(_compiled(rf"{_WORD_START}(?:{phrase}){_WORD_END}").search(text))


def one_of(patterns: Sequence[str]) -> str:
    """A regular expression that matches where any of these does. With none it never matches."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(*FAIL)"


def _compiled(pattern: str) -> regex.Pattern[str]:
    """Under POSIX's rules the longest phrase wins, and not the first that is listed."""
    return regex.compile(pattern, regex.IGNORECASE | regex.POSIX)


def trimmed(text: str) -> str:
    """The text without outer punctuation, unless that is all of it."""
    return text.strip(f"{_MARKS} \t\r\n") or text
