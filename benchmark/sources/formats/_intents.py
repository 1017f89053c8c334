"""A bot's intents, and which of them can be trained without the bot's conversation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from benchmark.core.text import canonical
from benchmark.sources.formats._slots import SlotValues
from benchmark.sources.labels import is_declared_intent, is_usually_ood
from benchmark.sources.source import DataFile, Example, some
from benchmark.sources.values import Node

_SHARED_AT_MOST = 1 / 3


@dataclass(frozen=True)
class Intent:
    """One intent of a bot, in one language or in all."""

    name: str
    examples: list[Example]
    slot_values: SlotValues = field(default_factory=dict)
    contexts: frozenset[str] = frozenset()
    """The contexts that must be active for the bot to match this intent."""
    switched_off: bool = False


def has_negative_priority(intent: Node) -> bool:
    """Whether Dialogflow ignores an intent. The number may be written as a text."""
    return bool(re.fullmatch(r"-[1-9]\d*", intent["priority"].text))


def examples_of(found: Iterable[Intent], source: DataFile) -> Iterator[Example]:
    """The examples of the intents that can be trained. A notice names each of the others."""
    intents = list(found)

    def tell(names: Iterable[str], what: str) -> None:
        if listed := sorted(names):
            source.notice(f"the intent(s) {some(listed, 50)} {what}")

    undeclared = {i.name for i in intents if not is_declared_intent(i.name, source.options)}
    ignored = {intent.name for intent in intents if intent.switched_off} & undeclared
    live = [intent for intent in intents if intent.examples and intent.name not in ignored]
    follow_ups = _told_apart_by_context(live) & undeclared
    kept = [intent for intent in live if intent.name not in follow_ups]
    empty = {intent.name for intent in intents} - {intent.name for intent in live} - ignored
    tell((name for name in empty if not is_usually_ood(name)), "have no training phrases")
    tell(ignored, "are left out, as the bot ignores them. --intent-label keeps one")
    tell(
        follow_ups,
        "are left out, as only a context tells them from others. Let the bot answer the turns in "
        "which it expects them. --intent-label keeps one",
    )
    tell(
        {intent.name for intent in kept if intent.contexts},
        "need a context, and are read without it",
    )
    for intent in kept:
        source.reading.slot_values = intent.slot_values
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
        if sum(len(contexts_by_phrase[phrase]) > 1 for phrase in phrases)
        > _SHARED_AT_MOST * len(phrases)
    }
