"""Filling the placeholders of training phrases, such as `{city}` and `@drink`, with values."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import count

import regex

from benchmark.core.errors import InputError
from benchmark.sources import made_up_values
from benchmark.sources.languages import is_english
from benchmark.sources.limits import MAX_CHARACTERS, MAX_FILLED_CHARACTERS
from benchmark.sources.source import Example, Reading, distinct, some

FILLS = 8
"""How many rows a phrase with placeholders becomes, at most."""

_NAME = r"(?P<name>\p{L}(?:[\w.-]{0,60}\w)?)"
_SPACED_NAME = r"(?P<name>\p{L}(?:[\w. -]{0,60}\w)?)"
_PLACEHOLDER = regex.compile(
    "|".join(
        [
            r"\{\{ ?" + _SPACED_NAME + r" ?\}\}",
            r"[$@]?\{@?" + _SPACED_NAME + r"(?::(?P<type>[\w.@/-]{1,60}))?\}",
            r"(?<![\w.@/])@(?=sys[.-])" + _NAME + r"(?::[\w-]{1,60})?",
            # Ordinary text has these too, so they count only where the name has values.
            rf"(?P<doubtful>(?<![\w.@/])(?P<mention>@){_NAME}(?::[\w-]{{1,60}})?)",
            rf"(?P<doubtful><{_SPACED_NAME}>|\[{_SPACED_NAME}\]|%{_NAME}%|(?<!\w)\${_NAME})",
        ]
    )
)


def filled(examples: Iterable[Example], reading: Reading) -> Iterator[Example]:
    """The examples, with several rows for a training phrase, and one for any other.

    A reader must put a placeholder's values in `reading.slot_values` before it yields its phrase.
    """
    filler, last_pattern = _Filler(reading), None
    for example in examples:
        if example.part == "train" and not reading.is_log:
            yield from filler.rows(example)
            continue
        # A reader gives each way to say a pattern in a row. Outside training, the first is kept.
        pattern = (example.place, example.number, example.template) if example.template else None
        if pattern is None or pattern != last_pattern:
            yield example
        last_pattern = pattern
    filler.leave_notices()


class _Filler:
    """Fills phrases. A phrase's values depend on its text, so the order of rows has no effect."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.characters = 0
        self.from_the_file: set[str] = set()
        self.made_up: set[str] = set()
        self.spelled_out: set[str] = set()

    def rows(self, example: Example) -> list[Example]:
        text = example.text
        if self.reading.options.keep_placeholders or len(text) > MAX_CHARACTERS:
            return [example]
        values = [self._values(found, example) for found in _PLACEHOLDER.finditer(text)]
        if not values:
            return [example]
        start = zlib.crc32(" ".join(text.split()).encode(errors="replace"))
        texts = distinct(_fill(text, values, start + turn) for turn in range(FILLS))
        if texts == [text]:
            return [example]
        self.characters += sum(map(len, texts))
        if self.characters > MAX_FILLED_CHARACTERS:
            raise InputError(
                f"{example.place}: filled in, the phrases with placeholders come to over "
                f"{MAX_FILLED_CHARACTERS:,} characters, which is the limit. Shorten their values"
            )
        return [example._replace(text=fill, template=example.template or text) for fill in texts]

    def _values(self, placeholder: regex.Match[str], example: Example) -> list[str]:
        name, is_doubtful = placeholder["name"], bool(placeholder["doubtful"])
        if values := self.reading.slot_values.get(name):
            self.from_the_file.add(name)
            return values
        kind = made_up_values.kind_of(placeholder["type"] or "") or made_up_values.kind_of(name)
        if kind and placeholder["mention"] and name not in kind.endings:
            kind = None  # `@city` is a placeholder, but `@ManCity` and `@user` are accounts
        if kind is None and is_doubtful:
            return [placeholder[0]]
        if kind is not None:
            neutral = kind.in_any_language
            values = kind.values if neutral == kind.values or _is_english(example) else neutral
        (self.made_up if values else self.spelled_out).add(name)
        return values or [" ".join(made_up_values.words_of(name)) or name]

    def leave_notices(self) -> None:
        advice = "Real values do better. If they are no placeholders, give --keep-placeholders"
        for names, what in [
            (self.from_the_file, "are filled with the file's own values"),
            (self.made_up, f"are filled with made-up values that go by their names. {advice}"),
            (self.spelled_out, f"have no values, so their names stand in as words. {advice}"),
        ]:
            if names:
                self.reading.notice(f"the placeholders {some(sorted(names))} {what}")


def _fill(text: str, values: list[list[str]], start: int) -> str:
    """Each placeholder takes a later place in its list, so that two of one kind differ."""
    chosen = (choices[place % len(choices)] for place, choices in zip(count(start), values))
    return _PLACEHOLDER.sub(lambda _: next(chosen), text)


def _is_english(example: Example) -> bool:
    if example.language:
        return example.language.lower().startswith("en")
    return is_english(_PLACEHOLDER.sub("", example.text[:200]))
