"""Which of a table's columns holds the label. Where two could, the user is asked."""

import shlex
from collections import Counter
from dataclasses import replace

from benchmark.sources.columns import CONFIDENCE, PREDICTED, Table, label_columns, text_columns
from benchmark.sources.labels import is_usually_ood, label_key
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import sample_of

ROWS_COMPARED = 5000


def by_name(table: Table) -> int:
    """The one column with a label's name, unless another may hold the true labels."""
    header, intents = table.header, table.reading.known_intents
    column, *others = label_columns(header, table.options)
    if not others and table.options.label_column:
        _refuse_column_of_corrections(table, column)
        return column
    if rivals := others or _other_columns_of_labels(table, column):
        raise table.error(
            f"the columns {table.names([column, *rivals])} could each be the label. Name the one "
            f"with the true intents, such as --label-column {shlex.quote(header[rivals[-1]])}"
        )
    if intents is not None and (scores := table.named(CONFIDENCE)):
        known = {*table.values(column), *intents}
        if not any(_mostly_among(table.values(other), known) for other in table.named(PREDICTED)):
            raise table.error(
                f"{header[column]!r} stands beside {header[scores[0]]!r}, so it may hold a "
                "bot's own answers, which measure nothing. If it holds the true intents, give "
                f"--label-column {shlex.quote(header[column])}"
            )
    return column


def by_content(table: Table, columns: list[int]) -> int | None:
    """Of two columns, the one with far fewer different values, or with no spaces. None in doubt."""
    if len(columns) != 2:
        return columns[0] if len(columns) == 1 else None
    values = {column: set(table.values(column)) - {""} for column in columns}
    fewer, more = sorted(columns, key=lambda column: len(values[column]))
    if 3 * len(values[fewer]) <= 2 * len(values[more]):
        return fewer
    one_word = [c for c in columns if not any(" " in value for value in values[c])]
    return one_word[0] if len(one_word) == 1 else None


def _other_columns_of_labels(table: Table, column: int) -> list[int]:
    """The columns, whatever their names, that use this column's labels but disagree with it."""
    rows = sample_of((tuple(cells) for _, cells in table.body), ROWS_COMPARED)
    sample = replace(table, body=list(enumerate(rows)))
    labels = list(map(label_key, sample.values(column)))
    known = {*labels, *(table.reading.known_intents or ())}
    passed_over = {column, *text_columns(table.header, table.options), *table.named(PREDICTED)}
    rivals = []
    for other in sorted({*range(len(table.header))} - passed_over):
        values = zip(sample.values(other), labels, strict=True)
        pairs = [(label_key(value), label) for value, label in values if value]
        mostly_labels = len(pairs) > 1 and _mostly_among([value for value, _ in pairs], known)
        agreeing = sum(value == label for value, label in pairs)
        # Any column of small numbers looks like numbered labels, so those must mostly agree.
        is_telling = 2 * agreeing > len(pairs) or not all(value.isdecimal() for value, _ in pairs)
        if mostly_labels and agreeing < len(pairs) and is_telling:
            rivals.append(other)
    return rivals


def _refuse_column_of_corrections(table: Table, column: int) -> None:
    """A column that is filled only where another is wrong is no column of labels."""
    header, labels = table.header, table.values(column)
    if all(labels):
        return
    for other in {*label_columns(header, ReadOptions()), *table.named(PREDICTED)} - {column}:
        answers = table.values(other)
        if all(answers) and _mostly_among(labels, set(answers)):
            raise table.error(
                f"{header[column]!r} has empty cells. If it holds only corrections, copy "
                f"{header[other]!r} into them"
            )


def _mostly_among(values: list[str], labels: set[str]) -> bool:
    """Whether most of the filled values are among the labels, or usual names of OOD rows."""
    keys, counts = set(map(label_key, labels)), Counter(filter(None, values))
    among = (n for value, n in counts.items() if label_key(value) in keys or is_usually_ood(value))
    return 2 * sum(among) > counts.total()
