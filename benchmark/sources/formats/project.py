"""A bot's project, or one of its folders: all the files that hold examples, as one set."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmark.sources.formats import alexa, luis_lu, nlpjs, rasa, rasa_json, rasa_markdown, snips
from benchmark.sources.source import FOLDER, DataFile, Example, Format, some

_SETTINGS = ("config", "credentials", "domain", "endpoints", "readme")
_LIBRARIES = ("venv", "node_modules")


class _Kind(NamedTuple):
    """The files that make up one platform's project."""

    formats: dict[Format, bytes]
    """Each format has a word that its files hold, so that other files need not be parsed."""
    other_folders: tuple[str, ...]


_KINDS = (
    _Kind(
        {rasa.FORMAT: b"nlu", rasa_json.FORMAT: b"rasa_nlu_data", rasa_markdown.FORMAT: b"intent"},
        ("tests", "train_test_split", "results", "models"),
    ),
    _Kind({snips.FORMAT: b"utterances"}, ("tests",)),
    _Kind({alexa.FORMAT: b"languageModel"}, ("tests", "test", "build")),
    _Kind({luis_lu.FORMAT: b""}, ("tests", "test", "generated", "bin", "obj")),
    _Kind({nlpjs.FORMAT: b'"utterances"'}, ("tests", "test")),
)
"""A folder is of the first kind that it has a file of, so that two bots are never mixed."""


def _kind_of(folder: DataFile) -> _Kind | None:
    for kind in _KINDS:
        if any(_format_of(file, kind) for file in _files(folder, kind)):
            return kind
    return None


def _recognises(folder: DataFile) -> bool:
    return _kind_of(folder) is not None


def _read(folder: DataFile) -> Iterator[Example]:
    reading, kind = folder.reading, _kind_of(folder)
    assert kind is not None
    reading.formats.pop()  # the files' own formats say more
    files = {file: _format_of(file, kind) for file in _files(folder, kind)}
    # Snips may keep an entity in another file than the intents that use it.
    with_values = [file for file in files if snips.FORMAT in kind.formats and snips.values_in(file)]
    for file in with_values:
        reading.slot_values.update(snips.values_in(file))
    unread = [file for file, known in files.items() if not known and file not in with_values]
    for file, known in files.items():
        file.is_in_project = known is not None
    for file, known in files.items():
        if known:
            reading.formats.append(known.name)
            reading.files.append(str(file))
            yield from known.read(file)
    if unread:
        names = some(list(map(str, unread)))
        reading.notice(f"{folder}: not read, as they are not this bot's training examples: {names}")


def _files(folder: DataFile, kind: _Kind) -> Iterator[DataFile]:
    """Every file under a folder. A subfolder that is not searched stands for its files."""
    names = {name.partition(".")[0].lower() for name in folder.children}
    only_data = folder.child("data") and "domain" in names
    for child in folder.children.values():
        name = child.name.lower()
        searched = name == "data" or not (only_data or name in kind.other_folders + _LIBRARIES)
        if child.suffix == FOLDER and searched and not child.is_link:
            yield from _files(child, kind)
        else:
            yield child


def _format_of(file: DataFile, kind: _Kind) -> Format | None:
    if file.name.partition(".")[0].lower() in _SETTINGS:
        return None
    for known, word in kind.formats.items():
        if file.suffix in known.suffixes and file.mentions(word) and known.recognises(file):
            return known
    return None


FORMAT = Format("project", (FOLDER,), _read, _recognises)
