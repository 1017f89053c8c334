"""An app exported from Wit.ai, or one of its files such as `utterances/utterances-1.json`."""

from collections.abc import Iterator

from benchmark.sources.source import FOLDER, DataFile, Example, some


def _files(source: DataFile) -> list[DataFile]:
    if source.suffix != FOLDER:
        return [source]
    return (source.child("utterances") or source).json_files()


def recognises(source: DataFile) -> bool:
    if source.child("app.json") and source.json_files("utterances"):
        return True
    return any(
        file.mentions(b'"traits"') and file.root["utterances"].any_has("traits")
        for file in _files(source)
    )


def read(source: DataFile) -> list[Example]:
    app, examples = source.child("app.json"), []
    language = app.root["lang"].text if app else ""
    for file in _files(source):
        if file is not source:
            source.reading.files.append(str(file))
        examples += [example._replace(language=language) for example in _examples(file)]
    if source.reading.labelled and all(example.ood for example in examples):
        raise source.error("no utterance has an `intent`")
    return examples


def _examples(file: DataFile) -> Iterator[Example]:
    rows = file.root["utterances"]
    if not isinstance(rows.value, list):
        raise rows.error("expected a list")
    for row in rows.objects():
        intent = row["intent"].text
        yield Example(str(file), row.number, row.utterance, intent, ood=not intent)
    if unlabelled := [row.number for row in rows if not row["intent"].text]:
        file.notice(f"row(s) {some(unlabelled)} have no intent, and count as OOD")
