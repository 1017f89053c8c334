"""An app exported from Wit.ai, or one of its files such as `utterances/utterances-1.json`."""

from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._shapes import any_has, objects, text_of
from benchmark.sources.source import FOLDER, DataFile, Example, Format, some


def _files(source: DataFile) -> list[DataFile]:
    if source.suffix != FOLDER:
        return [source]
    return (source.child("utterances") or source).json_files()


def _recognises(source: DataFile) -> bool:
    if source.child("app.json") and source.json_files("utterances"):
        return True
    return any(
        file.mentions(b'"traits"') and any_has(file.value("utterances"), "traits")
        for file in _files(source)
    )


def _read(source: DataFile) -> Iterator[Example]:
    app, examples = source.child("app.json"), []
    language = as_cell(app and app.value("lang"))
    for file in _files(source):
        if file is not source:
            source.reading.files.append(str(file))
        examples += _examples(file, language)
    if source.reading.labelled and all(example.ood for example in examples):
        raise InputError(f"{source}: no utterance has an `intent`")
    return iter(examples)


def _examples(file: DataFile, language: str) -> list[Example]:
    if file.value("utterances") is None:
        raise InputError(f"{file}: expected an object with `utterances`")
    examples = []
    for number, row in objects(file.value("utterances"), file):
        intent = as_cell(row.get("intent"))
        examples.append(
            Example(str(file), number, text_of(row), intent, ood=not intent, language=language)
        )
    if unlabelled := [example.number for example in examples if example.ood]:
        file.reading.notice(f"{file}: row(s) {some(unlabelled)} have no intent, and count as OOD")
    return examples


FORMAT = Format("Wit.ai", (FOLDER, ".json"), _read, _recognises)
