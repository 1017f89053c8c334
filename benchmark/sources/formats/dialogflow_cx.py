"""A Dialogflow CX agent's JSON package: `intents/NAME/trainingPhrases/en.json`."""

from collections.abc import Iterator
from pathlib import PurePath

from benchmark.sources.formats._intents import Intent, examples_of, has_negative_priority
from benchmark.sources.formats._markup import joined_text
from benchmark.sources.source import DataFile, Example

_PHRASES = "trainingPhrases"


def _intent_folders(folder: DataFile) -> list[DataFile]:
    return (folder.child("intents") or folder).folders()


def recognises(folder: DataFile) -> bool:
    return any(intent.child(_PHRASES) for intent in _intent_folders(folder))


def read(folder: DataFile) -> Iterator[Example]:
    return examples_of(map(_intent, _intent_folders(folder)), folder)


def _intent(folder: DataFile) -> Intent:
    files = folder.json_files()
    # Some tools that unpack a zip spell a folder's name in another way than its file's.
    settings = (files[0] if len(files) == 1 else folder.needed(f"{folder.name}.json")).root
    name, ood = settings["displayName"].name, settings["isFallback"].value is True
    examples = []
    for file in folder.json_files(_PHRASES):
        if file.root.value != {} and _PHRASES not in file.root:
            raise file.error(f"expected an object with `{_PHRASES}`")
        folder.reading.files.append(str(file))
        language = PurePath(file.name).stem
        for phrase in file.root[_PHRASES].objects():
            text = joined_text(phrase["parts"])
            examples.append(Example(str(file), phrase.number, text, name, ood, language=language))
    return Intent(name, examples, switched_off=has_negative_priority(settings))
