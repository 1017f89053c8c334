"""A log with a text on each line."""

from collections.abc import Iterator

from benchmark.sources import speakers
from benchmark.sources.columns import ASIDE, SPEAKER, find_header, label_columns, matching
from benchmark.sources.formats import delimited
from benchmark.sources.source import DataFile, Example


def recognises(source: DataFile) -> bool:
    return not (source.reading.labelled or source.options.text_column or _is_table(source))


def _is_table(source: DataFile) -> bool:
    """Whether the first line is a header, and not a query such as `hi, question`."""
    rows = delimited.top_rows(source)
    if not find_header(rows[:1], source.reading) or len(header := rows[0][1]) == 1:
        return False
    _, first_line = next(source.lines())
    is_unspaced = ", " not in first_line
    is_full = all(len(cells) >= len(header) for _, cells in rows)
    if (
        label_columns(header, source.options)
        or matching(header, ASIDE)
        or matching(header, SPEAKER)
    ):
        return is_unspaced or is_full
    return is_unspaced and is_full


def read(source: DataFile) -> Iterator[Example]:
    lines = speakers.users_lines(list(source.lines()), str(source), source.reading)
    return (Example(str(source), number, line, "") for number, line in lines)
