"""An app exported from Microsoft's LUIS."""

from collections.abc import Iterator

from benchmark.data.columns import as_cell
from benchmark.data.formats._shapes import any_has, objects, text_of
from benchmark.data.source import DataFile, Example, Format


def _recognises(source: DataFile) -> bool:
    if source.value("luis_schema_version") is not None:
        return True
    return any_has(source.value("intents"), "name") and any_has(
        source.value("utterances"), "intent"
    )


def _read(source: DataFile) -> Iterator[Example]:
    for number, row in objects(source.value("utterances"), source):
        yield Example(str(source), number, text_of(row), as_cell(row.get("intent")))
    if source.value("patterns"):
        source.reading.notice(f"{source}: `patterns` are not read, as they are templates")


FORMAT = Format("LUIS", (".json",), _read, _recognises)
