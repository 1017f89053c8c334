"""JSON Lines: an object on each line."""

import re
from collections.abc import Iterator

from benchmark.core import jsonfile
from benchmark.data import table
from benchmark.data.source import DataFile, Example, Format, some

_SUFFIXES = (".jsonl", ".ndjson")
_OBJECT_THEN_ANOTHER = re.compile(r'\s*\{"[^\r\n]*\}[ \t]*[\r\n]\s*\{')
_START = 100_000


def _recognises(source: DataFile) -> bool:
    """Logs and the hub's exports hold JSON Lines under other suffixes."""
    if source.suffix in _SUFFIXES or _OBJECT_THEN_ANOTHER.match(source.text):
        return True
    if source.reading.labelled or source.suffix == ".json":
        return False
    lines = [line.strip() for line in source.text[:_START].splitlines() if line.strip()]
    return 0 < len(lines) <= 2 * sum(bool(_object_in(line)) for line in lines)


def _read(source: DataFile) -> Iterator[Example]:
    lines = source.lines() if source.reading.labelled else _without_chatter(source)
    rows = ((number, jsonfile.parse(line, source, number)) for number, line in lines)
    return table.from_objects(rows, str(source), source.reading)


def _object_in(line: str) -> str:
    """The object that a line ends in, or nothing."""
    _, opening, rest = line.partition('{"')
    return opening + rest if rest.endswith("}") else ""


def _without_chatter(source: DataFile) -> Iterator[tuple[int, str]]:
    """A server's log has other lines among its objects, and may have a time before each."""
    others = []
    for number, line in source.lines():
        if line[0] + line[-1] in ("{}", '""'):
            yield number, line
        elif found := _object_in(line):
            yield number, found
        else:
            others.append(number)
    if others:
        source.reading.notice(f"{source}: line(s) {some(others)} hold no JSON, and are not read")


FORMAT = Format("JSON Lines", (*_SUFFIXES, ".json", ".log", ".txt"), _read, _recognises)
