"""A project exported from Azure's conversational language understanding."""

from collections.abc import Iterator

from benchmark.sources.source import DataFile, Example, part_of


def recognises(source: DataFile) -> bool:
    return "utterances" in source.root["assets"]


def read(source: DataFile) -> Iterator[Example]:
    for row in source.root["assets"]["utterances"].objects():
        example = Example(str(source), row.number, row.utterance, row["intent"].text)
        part = part_of(row["dataset"].text) or "train"
        yield example._replace(part=part, language=row["language"].text)
