"""A bot's intents, and which of them can be trained without the bot's conversation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from benchmark.core.text import canonical
from benchmark.sources.formats._slots import SlotValues
from benchmark.sources.labels import is_declared_intent, is_usually_ood
from benchmark.sources.source import DataFile, Example, some

_SHARED_AT_MOST = 1 / 3


@dataclass(frozen=True)
class Intent:
    """One intent of a bot, in one language or in all."""

    name: str
    examples: list[Example]
    slot_values: SlotValues = field(default_factory=dict)
    contexts: frozenset[str] = frozenset()
    """Those that the bot needs before it matches this intent."""
    switched_off: bool = False


def examples_of(found: Iterable[Intent], source: DataFile) -> Iterator[Example]:
    """The examples of the intents that can be trained. A notice names each of the others."""
    intents, reading = list(found), source.reading

    def tell(names: Iterable[str], what: str) -> None:
        if listed := sorted(names):
            reading.notice(f"{source}: the intent(s) {some(listed, 50)} {what}")

    optional = [own for own in intents if not is_declared_intent(own.name, source.options)]
    off = {own.name for own in optional if own.switched_off}
    live = [own for own in intents if own.examples and own.name not in off]
    tied = _told_apart_by_context(live) & {own.name for own in optional}
    kept = [own for own in live if own.name not in tied]
    empty = {own.name for own in intents} - {own.name for own in live} - off
    tell((name for name in empty if not is_usually_ood(name)), "have no training phrases")
    tell(off, "are left out, as the bot ignores them. --intent-label keeps one")
    tell(
        tied,
        "are left out, as only a context tells them from others. Let the bot answer the turns in "
        "which it expects them. --intent-label keeps one",
    )
    tell({own.name for own in kept if own.contexts}, "need a context, and are read without it")
    for intent in kept:
        reading.slot_values = intent.slot_values
        yield from intent.examples


def _told_apart_by_context(intents: list[Intent]) -> set[str]:
    """The intents with a context that share many of their phrases with those of another context."""
    if not any(intent.contexts for intent in intents):
        return set()
    contexts_by_phrase = defaultdict(set)
    phrases_by_name = defaultdict(set)
    for intent in intents:
        for phrase in {canonical(example.text) for example in intent.examples}:
            contexts_by_phrase[phrase].add(intent.contexts)
            if intent.contexts:
                phrases_by_name[intent.name].add(phrase)
    return {
        name
        for name, phrases in phrases_by_name.items()
        if sum(len(contexts_by_phrase[own]) > 1 for own in phrases) > _SHARED_AT_MOST * len(phrases)
    }
