"""Filling the placeholders of training phrases, such as `{city}` and `@drink`, with values."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import regex

from benchmark.core import paths, yamlfile
from benchmark.data.limits import MAX_CHARACTERS
from benchmark.data.source import Example, Reading, some

FILLS = 4
"""How many rows a phrase with placeholders becomes."""

_NAME = r"(?P<name>\p{L}(?:[\w.-]{0,60}\w)?)"
_SPACED_NAME = r"(?P<name>\p{L}(?:[\w. -]{0,60}\w)?)"
_PLACEHOLDER = regex.compile(
    "|".join(
        [
            r"\{\{ ?" + _SPACED_NAME + r" ?\}\}",
            r"[$@]?\{@?" + _SPACED_NAME + r"(?::[\w.@-]{1,60})?\}",
            r"(?<![\w.@/])@" + _NAME + r"(?::[\w-]{1,60})?",
            # Ordinary text has these too, so they count only where the name has values.
            rf"(?P<doubtful><{_SPACED_NAME}>|\[{_SPACED_NAME}\]|%{_NAME}%|(?<!\w)\${_NAME})",
        ]
    )
)
_WORD_OF_NAME = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+")


def filled(examples: Iterable[Example], reading: Reading) -> Iterator[Example]:
    """The examples, with `FILLS` rows for each that has a placeholder.

    A reader must put a placeholder's values in `reading.slot_values` before it yields its phrase.
    """
    filler = _Filler(reading)
    for example in examples:
        texts = dict.fromkeys(filler.fills(example.text))
        if texts.keys() == {example.text}:
            yield example
        else:
            template = example.template or example.text
            yield from (example._replace(text=text, template=template) for text in texts)
    filler.leave_notices()


class _Filler:
    """Deals each list of values out in turn, so that as many as possible are trained on."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.dealt: Counter[str] = Counter()
        self.from_the_file: list[str] = []
        self.made_up: list[str] = []

    def fills(self, text: str) -> list[str]:
        if len(text) > MAX_CHARACTERS or not _PLACEHOLDER.search(text):
            return [text]
        return [_PLACEHOLDER.sub(self._value, text) for _ in range(FILLS)]

    def _value(self, placeholder: regex.Match[str]) -> str:
        name = placeholder["name"]
        if own := self.reading.slot_values.get(name):
            self.from_the_file.append(name)
            return self._next(f"the file's {name}", own)
        words = [word.lower() for word in _WORD_OF_NAME.findall(name)]
        kind = next((kind for kind, own in _kinds().items() if {*words} & {*own["named"]}), None)
        if kind is None and placeholder["doubtful"]:
            return placeholder[0]
        self.made_up.append(name)
        if kind is not None:
            return self._next(kind, _kinds()[kind]["values"])
        # The name itself is the best hint of what will stand there, so it is every other value.
        if self._next(f"the turn of {name}", ["name", "anything"]) == "name":
            return " ".join(words) or name
        return self._next("anything", _kinds()["anything"]["values"])

    def _next(self, list_name: str, values: list[str]) -> str:
        self.dealt[list_name] += 1
        return values[(self.dealt[list_name] - 1) % len(values)]

    def leave_notices(self) -> None:
        if self.from_the_file:
            self.reading.notice(
                f"the placeholders {some(self.from_the_file)} are filled with the file's own values"
            )
        if self.made_up:
            self.reading.notice(
                f"the placeholders {some(self.made_up)} have no values, so they are filled with "
                "made-up ones that go by their names. Real values do better. If they are no "
                "placeholders, give --keep-placeholders"
            )


@cache
def _kinds() -> dict[str, dict[str, list[str]]]:
    kinds: dict[str, dict[str, list[str]]] = yamlfile.load(paths.DATA / "placeholders.yaml")
    return kinds
