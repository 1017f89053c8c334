"""A bot exported from Amazon Lex V2: `BotLocales/en_GB/Intents/NAME/Intent.json`, and its slots."""

from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats import _amazon
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import name_in, objects
from benchmark.sources.formats._slots import SlotValues, spellings
from benchmark.sources.source import FOLDER, DataFile, Example, Format, at, some


def _bots(folder: DataFile) -> list[DataFile]:
    """An export holds its bot's folder beside a manifest."""
    candidates = [folder, *folder.folders()] if folder.child("Manifest.json") else [folder]
    return [candidate for candidate in candidates if candidate.child("BotLocales")]


def _locales(folder: DataFile) -> list[DataFile]:
    """Find the locales in an export, a bot's folder or `BotLocales`. A locale gives itself."""
    if folder.name.casefold() == "botlocales":
        return folder.folders()
    if _is_locale(folder):
        return [folder]
    return [locale for bot in _bots(folder) for locale in bot.folders("BotLocales")]


def _is_locale(folder: DataFile) -> bool:
    return any(intent.child("Intent.json") for intent in folder.folders("Intents"))


def _recognises(folder: DataFile) -> bool:
    return bool(_locales(folder))


def _read(folder: DataFile) -> Iterator[Example]:
    if len(bots := _bots(folder)) > 1:
        names = some([bot.name for bot in bots])
        raise InputError(f"{folder} holds the bots {names}. Give the folder of one")
    intents = []
    for locale in _locales(folder):
        types = dict(_type(slot_type) for slot_type in locale.folders("SlotTypes"))
        settings = locale.child("BotLocale.json")
        language = as_cell(settings and settings.value("identifier")) or locale.name
        intents += [_intent(intent, types, language) for intent in locale.folders("Intents")]
    return examples_of(intents, folder)


def _type(folder: DataFile) -> tuple[str, list[str]]:
    file, entries = folder.needed("SlotType.json"), []
    for number, value in objects(file.value("slotTypeValues"), file):
        synonyms = objects(value.get("synonyms"), f"{file}, row {number}")
        words = [synonym.get("value") for _, synonym in synonyms]
        entries.append((at(value, "sampleValue", "value"), words))
    return name_in(file.content, "name", file), spellings(entries, file)


def _intent(folder: DataFile, types: SlotValues, language: str) -> Intent:
    file, reading = folder.needed("Intent.json"), folder.reading
    name = name_in(file.content, "name", file)
    slots = [slot.needed("Slot.json") for slot in folder.folders("Slots")]
    slot_types = {
        name_in(slot.content, "name", slot): as_cell(slot.value("slotTypeName")) for slot in slots
    }
    if any(slot.value("valueElicitationSetting", "sampleUtterances") for slot in slots):
        reading.notice(f"{folder}: its slots' utterances answer a prompt, and are not read")
    ood = file.value("parentIntentSignature") == "AMAZON.FallbackIntent"
    examples = []
    for number, sample in objects(file.value("sampleUtterances"), file):
        text = _amazon.phrase(as_cell(sample.get("utterance")), slot_types, types, reading)
        examples.append(Example(str(file), number, text, name, ood, language=language))
    reading.files.append(str(file))
    contexts = objects(file.value("inputContexts"), f"{file} (inputContexts)")
    names = frozenset(as_cell(context.get("name")) for _, context in contexts)
    return Intent(name, examples, _amazon.slot_values(slot_types, types), names)


FORMAT = Format("Lex V2", (FOLDER,), _read, _recognises)
