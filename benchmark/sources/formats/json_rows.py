"""Rows in JSON: a list of objects, that list under a key, or a list for each part as in CLINC."""

from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources import table
from benchmark.sources.columns import find_header
from benchmark.sources.formats._shapes import items
from benchmark.sources.source import DataFile, Example, Format, distinct, some


def _read(source: DataFile) -> Iterator[Example]:
    content, reading = source.content, source.reading
    if isinstance(content, list):
        return table.from_objects(_as_objects(content), str(source), reading)
    if not isinstance(content, dict):
        raise _no_rows(source)
    if "train" in map(str.lower, content):
        return _by_part(content, source)
    lists = {key: _as_list(value) for key, value in content.items()}
    holders = [key for key, value in content.items() if _holds_rows(value, source)]
    if not holders and all(lists.values()) and find_header([(0, list(content))], reading):
        return table.from_lists(lists, str(source), reading)
    return _under_one_key(content, holders, source)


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


def _holds_rows(value: Any, source: DataFile) -> bool:
    if not isinstance(value, list):
        return False
    keys = distinct(key for _, row in _as_objects(value) if isinstance(row, dict) for key in row)
    return find_header([(0, keys)], source.reading) is not None


def _by_part(content: dict[str, Any], source: DataFile) -> Iterator[Example]:
    names = distinct(key.removeprefix("oos_") for key in content)
    for part, name in source.reading.by_part(names, source).items():
        place = f"{source} ({name})"
        rows = [row for key in (name, f"oos_{name}") for _, row in items(content.get(key), place)]
        if rows:
            yield from (example._replace(part=part) for example in _examples(rows, place, source))


def _under_one_key(
    content: dict[str, Any], holders: list[str], source: DataFile
) -> Iterator[Example]:
    lists = [key for key, value in content.items() if value and isinstance(value, list)]
    if len(holders) > 1:
        raise InputError(
            f"{source}: the lists {some(holders)} all hold rows. Keep one, or call them train, "
            "validation and test"
        )
    if not holders and len(lists) != 1:
        raise _no_rows(source)
    key = (holders or lists)[0]
    if others := [other for other in lists if other != key]:
        source.reading.notice(f"{source}: only the list {key!r} is read, and not {some(others)}")
    return _examples(content[key], f"{source} ({key})", source)


def _examples(rows: list[Any], place: str, source: DataFile) -> Iterator[Example]:
    """An `utterance` with no label is out of domain, as AutoIntent has it."""
    reading, unlabelled = source.reading, []
    for example in table.from_objects(_as_objects(rows), place, reading):
        row = rows[example.number - 1]
        if reading.labelled and not example.label and isinstance(row, dict) and "utterance" in row:
            unlabelled.append(example.number)
            example = example._replace(ood=True)
        yield example
    if unlabelled:
        reading.notice(f"{place}: row(s) {some(unlabelled)} have no label, and count as OOD")


def _no_rows(source: DataFile) -> InputError:
    return InputError(
        f"{source}: expected a list of objects, at the top or under a key, or a bot's export"
    )


FORMAT = Format("JSON", (".json",), _read)
