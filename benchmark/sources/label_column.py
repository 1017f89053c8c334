"""Which of a table's columns holds the label. Where two could, the user is asked."""

import shlex
from collections import Counter
from collections.abc import Sequence

from benchmark.core.errors import InputError
from benchmark.sources.columns import (
    Line,
    cell_at,
    confidence_columns,
    label_columns,
    predicted_columns,
    text_columns,
)
from benchmark.sources.labels import is_usually_ood, label_key
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import Reading, sample_of

ROWS_COMPARED = 5000


def by_name(header: Sequence[str], body: list[Line], place: str, reading: Reading) -> int:
    """The one column with a label's name, unless another may hold the true labels."""
    column, *others = label_columns(header, reading.options)
    if not others and reading.options.label_column:
        _refuse_bare_corrections(column, header, body, place)
        return column
    if rivals := others or _holding_labels_too(column, header, body, reading):
        names = " and ".join(repr(header[rival]) for rival in [column, *rivals][:12])
        raise InputError(
            f"{place}: the columns {names} could each be the label. Name the one with the true "
            f"intents, such as --label-column {shlex.quote(header[rivals[-1]])}"
        )
    is_log = reading.known_intents is not None
    known = {*_values(body, column), *(reading.known_intents or ())}
    has_answers = any(
        _mostly_among(_values(body, other), known) for other in predicted_columns(header)
    )
    if is_log and (scores := confidence_columns(header)) and not has_answers:
        raise InputError(
            f"{place}: {header[column]!r} stands beside {header[scores[0]]!r}, so it may hold a "
            "bot's own answers, which measure nothing. If it holds the true intents, give "
            f"--label-column {shlex.quote(header[column])}"
        )
    return column


def by_content(body: list[Line], columns: list[int]) -> int | None:
    """Of two columns, the one with far fewer different values, or with no spaces. None in doubt."""
    if len(columns) != 2:
        return columns[0] if len(columns) == 1 else None
    values = {column: set(_values(body, column)) - {""} for column in columns}
    fewer, more = sorted(columns, key=lambda column: len(values[column]))
    if 3 * len(values[fewer]) <= 2 * len(values[more]):
        return fewer
    one_word = [c for c in columns if not any(" " in value for value in values[c])]
    return one_word[0] if len(one_word) == 1 else None


def mostly_repeats(body: list[Line], column: int) -> bool:
    """Whether a column has at most half as many different values as rows, as labels do."""
    values = list(filter(None, _values(body, column)))
    return len(values) > 5 and 2 * len(set(values)) <= len(values)


def _holding_labels_too(
    column: int, header: Sequence[str], body: list[Line], reading: Reading
) -> list[int]:
    """The columns, whatever their names, that hold mostly these labels but for other rows."""
    rows = sample_of((tuple(cells) for _, cells in body), ROWS_COMPARED)
    sample: list[Line] = list(enumerate(rows))
    labels = list(map(label_key, _values(sample, column)))
    known = {*labels, *(reading.known_intents or ())}
    passed_over = {column, *text_columns(header, reading.options), *predicted_columns(header)}
    rivals = []
    for other in sorted({*range(len(header))} - passed_over):
        values = zip(_values(sample, other), labels, strict=True)
        pairs = [(label_key(value), label) for value, label in values if value]
        mostly_labels = len(pairs) > 1 and _mostly_among([value for value, _ in pairs], known)
        # Any column of small numbers looks like numbered labels, unless it mostly agrees.
        agrees = 2 * sum(value == label for value, label in pairs) > len(pairs)
        are_numbers = all(value.isdecimal() for value, _ in pairs)
        differs = any(value != label for value, label in pairs)
        if mostly_labels and differs and (agrees or not are_numbers):
            rivals.append(other)
    return rivals


def _refuse_bare_corrections(
    column: int, header: Sequence[str], body: list[Line], place: str
) -> None:
    """A column that is filled only where another is wrong is no column of labels."""
    labels = _values(body, column)
    if all(labels):
        return
    for other in {*label_columns(header, ReadOptions()), *predicted_columns(header)} - {column}:
        answers = _values(body, other)
        if all(answers) and _mostly_among(labels, set(answers)):
            raise InputError(
                f"{place}: {header[column]!r} has empty cells. If it holds only corrections, copy "
                f"{header[other]!r} into them"
            )


def _mostly_among(values: list[str], labels: set[str]) -> bool:
    """Whether most of the filled values are among the labels, or usual names of OOD rows."""
    keys, counts = set(map(label_key, labels)), Counter(filter(None, values))
    among = (n for value, n in counts.items() if label_key(value) in keys or is_usually_ood(value))
    return 2 * sum(among) > counts.total()


def _values(body: list[Line], column: int) -> list[str]:
    return [cell_at(cells, column).strip() for _, cells in body]
