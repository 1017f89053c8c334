"""A project exported from Azure's conversational language understanding."""

from collections.abc import Iterator

from benchmark.sources.columns import as_cell
from benchmark.sources.formats._shapes import objects, text_of
from benchmark.sources.source import DataFile, Example, Format, part_of


def _recognises(source: DataFile) -> bool:
    return source.value("assets", "utterances") is not None


def _read(source: DataFile) -> Iterator[Example]:
    for number, row in objects(source.value("assets", "utterances"), source):
        yield Example(
            str(source),
            number,
            text_of(row),
            as_cell(row.get("intent")),
            part=part_of(as_cell(row.get("dataset"))) or "train",
            language=as_cell(row.get("language")),
        )


FORMAT = Format("CLU", (".json",), _read, _recognises)
