"""JSON Lines: an object on each line."""

import re
from collections.abc import Iterator
from typing import Any

from benchmark.core import jsonfile
from benchmark.core.errors import InputError
from benchmark.sources import table
from benchmark.sources.source import DataFile, Example, some

SUFFIXES = (".jsonl", ".ndjson")
_OBJECT_THEN_ANOTHER = re.compile(r'\s*\{"[^\r\n]*\}[ \t]*[\r\n]\s*\{')
_OPENING = re.compile(r'\{\s*"')
_LOG_LEVEL = re.compile(r"\b(DEBUG|INFO|WARNING|ERROR|CRITICAL)\b")
_START = 100_000


def recognises(source: DataFile) -> bool:
    """Logs and the hub's exports hold JSON Lines under other suffixes."""
    if source.suffix in SUFFIXES or _OBJECT_THEN_ANOTHER.match(source.text):
        return True
    if source.reading.labelled or source.suffix == ".json":
        return False
    lines = [line.strip() for line in source.text[:_START].splitlines() if line.strip()]
    others = [line for line in lines if not _object_in(line)]
    objects = len(lines) - len(others)
    return objects >= max(1, sum(not _LOG_LEVEL.search(line) for line in others))


def read(source: DataFile) -> Iterator[Example]:
    if source.reading.labelled:
        rows = [(number, jsonfile.parse(line, source, number)) for number, line in source.lines()]
    else:
        rows = list(_logged_objects(source))
    return table.from_objects(rows, str(source), source.reading)


def _object_in(line: str) -> str:
    """The object that a line ends in, or nothing."""
    opening = _OPENING.search(line)
    return line[opening.start() :] if opening and line.endswith("}") else ""


def _logged_objects(source: DataFile) -> Iterator[tuple[int, Any]]:
    """A server's log has other lines and cut ones among its objects, and a time before each."""
    others = []
    for number, line in source.lines():
        text = line if line[0] + line[-1] in ("{}", '""') else _object_in(line)
        try:
            yield number, jsonfile.parse(text, source, number)
        except InputError:
            others.append(number)
    if others:
        source.notice(f"line(s) {some(others)} hold no JSON, and are not read")
