"""Rows in JSON: a list of objects, that list under a key, or a list for each part as in CLINC."""

from collections.abc import Iterator
from typing import Any

from benchmark.sources import table
from benchmark.sources.columns import is_header
from benchmark.sources.source import DataFile, Example, distinct, some


def read(source: DataFile) -> Iterator[Example]:
    root, reading = source.root, source.reading
    if isinstance(root.value, list):
        return table.from_objects(_as_objects(root.value), str(source), reading)
    if "train" in map(str.lower, root.keys):
        return _by_part(source)
    with_rows = [key for key in root.lists if is_header(_keys_in(root.value[key]), reading)]
    columns = {key: _as_list(root.value[key]) for key in root.keys}
    if not with_rows and all(columns.values()) and is_header(root.keys, reading):
        return table.from_lists(columns, str(source), reading)
    if len(with_rows) > 1:
        raise source.error(
            f"the lists {some(with_rows)} all hold rows. Keep one, or call them train, "
            "validation and test"
        )
    if not with_rows and len(root.lists) != 1:
        raise source.error(
            "expected a list of objects, at the top or under a key, or a bot's export"
        )
    key = (with_rows or root.lists)[0]
    if others := [other for other in root.lists if other != key]:
        source.notice(f"only the list {key!r} is read, and not {some(others)}")
    return _examples(root.value[key], key, source)


def _as_list(column: Any) -> list[Any]:
    """pandas writes a column as an object, with each value under its row's number."""
    if isinstance(column, dict):
        return list(column.values())
    return column if isinstance(column, list) else []


def _as_objects(rows: list[Any]) -> list[tuple[int, Any]]:
    """A row may be a pair of a text and a label."""
    return [
        (number, dict(zip(("text", "label"), row, strict=False)) if isinstance(row, list) else row)
        for number, row in enumerate(rows, 1)
    ]


def _keys_in(rows: list[Any]) -> list[str]:
    return distinct(key for _, row in _as_objects(rows) if isinstance(row, dict) for key in row)


def _by_part(source: DataFile) -> Iterator[Example]:
    names = distinct(key.removeprefix("oos_") for key in source.root.keys)
    for part, name in source.reading.by_part(names, source).items():
        if rows := [row.value for key in (name, f"oos_{name}") for row in source.root[key]]:
            yield from (example._replace(part=part) for example in _examples(rows, name, source))


def _examples(rows: list[Any], key: str, source: DataFile) -> Iterator[Example]:
    """An `utterance` with no label is out of domain, as AutoIntent has it."""
    reading, place, unlabelled = source.reading, f"{source} ({key})", []
    for example in table.from_objects(_as_objects(rows), place, reading):
        row = rows[example.number - 1]
        if reading.labelled and not example.label and isinstance(row, dict) and "utterance" in row:
            unlabelled.append(example.number)
            example = example._replace(ood=True)
        yield example
    if unlabelled:
        reading.notice(f"{place}: row(s) {some(unlabelled)} have no label, and count as OOD")
