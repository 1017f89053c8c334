"""A Dialogflow CX agent's JSON package: `intents/NAME/trainingPhrases/en.json`."""

from collections.abc import Iterator
from pathlib import PurePath

from benchmark.core.errors import InputError
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import is_negative, joined_text, name_in, objects
from benchmark.sources.source import FOLDER, DataFile, Example, Format

_PHRASES = "trainingPhrases"


def _intent_folders(folder: DataFile) -> list[DataFile]:
    return (folder.child("intents") or folder).folders()


def _recognises(folder: DataFile) -> bool:
    return any(intent.child(_PHRASES) for intent in _intent_folders(folder))


def _read(folder: DataFile) -> Iterator[Example]:
    return examples_of(map(_intent, _intent_folders(folder)), folder)


def _intent(folder: DataFile) -> Intent:
    files = folder.json_files()
    # Some tools that unpack a zip spell a folder's name in another way than its file's.
    settings = files[0] if len(files) == 1 else folder.needed(f"{folder.name}.json")
    name, ood = name_in(settings.content, "displayName", settings), settings.value("isFallback")
    examples = []
    for file in folder.json_files(_PHRASES):
        if not isinstance(file.content, dict) or (file.content and _PHRASES not in file.content):
            raise InputError(f"{file}: expected an object with `{_PHRASES}`")
        folder.reading.files.append(str(file))
        language = PurePath(file.name).stem
        for number, phrase in objects(file.value(_PHRASES), file):
            text = joined_text(phrase.get("parts"), f"{file}, row {number}")
            examples.append(Example(str(file), number, text, name, ood is True, language=language))
    return Intent(name, examples, switched_off=is_negative(settings.value("priority")))


FORMAT = Format("Dialogflow CX", (FOLDER,), _read, _recognises)
