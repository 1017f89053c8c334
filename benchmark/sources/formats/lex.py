"""A bot exported from Amazon Lex V2: `BotLocales/en_GB/Intents/NAME/Intent.json`, and its slots."""

from collections.abc import Iterator

from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._slots import SlotValues, with_types, words_in
from benchmark.sources.source import DataFile, Example, some
from benchmark.sources.values import Node


def _bots(folder: DataFile) -> list[DataFile]:
    """An export holds its bot's folder beside a manifest."""
    candidates = [folder, *folder.folders()] if folder.child("Manifest.json") else [folder]
    return [candidate for candidate in candidates if candidate.child("BotLocales")]


def _locales(folder: DataFile) -> list[DataFile]:
    """The locales in an export, a bot's folder, `BotLocales`, or one locale's folder."""
    if folder.name.casefold() == "botlocales":
        return folder.folders()
    if any(intent.child("Intent.json") for intent in folder.folders("Intents")):
        return [folder]
    return [locale for bot in _bots(folder) for locale in bot.folders("BotLocales")]


def recognises(folder: DataFile) -> bool:
    return bool(_locales(folder))


def read(folder: DataFile) -> Iterator[Example]:
    if len(bots := [bot.name for bot in _bots(folder)]) > 1:
        raise folder.error(f"it holds the bots {some(bots)}. Give the folder of one")
    intents = []
    for locale in _locales(folder):
        kinds = [kind.needed("SlotType.json").root for kind in locale.folders("SlotTypes")]
        types = {kind["name"].name: words_in(_values(kind)) for kind in kinds}
        settings = locale.child("BotLocale.json")
        language = (settings and settings.root["identifier"].text) or locale.name
        intents += [_intent(intent, types, language) for intent in locale.folders("Intents")]
    return examples_of(intents, folder)


def _values(slot_type: Node) -> Iterator[Node]:
    for entry in slot_type["slotTypeValues"].objects():
        yield from (word["value"] for word in (entry["sampleValue"], *entry["synonyms"].objects()))


def _intent(folder: DataFile, types: SlotValues, language: str) -> Intent:
    intent = folder.needed("Intent.json").root
    name = intent["name"].name
    slots = [slot.needed("Slot.json").root for slot in folder.folders("Slots")]
    slot_types = {slot["name"].name: slot["slotTypeName"].text for slot in slots}
    if any(slot["valueElicitationSetting"]["sampleUtterances"] for slot in slots):
        folder.notice("its slots' utterances answer a prompt, and are not read")
    ood = intent["parentIntentSignature"].value == "AMAZON.FallbackIntent"
    examples = []
    for sample in intent["sampleUtterances"].objects():
        text = with_types(sample["utterance"].text, slot_types, types, folder.reading)
        examples.append(Example(intent.file, sample.number, text, name, ood, language=language))
    folder.reading.files.append(intent.file)
    values = {slot: types.get(kind, []) for slot, kind in slot_types.items()}
    contexts = frozenset(context["name"].text for context in intent["inputContexts"].objects())
    return Intent(name, examples, values, contexts)
