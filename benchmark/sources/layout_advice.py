"""What to tell a user whose table names no columns."""

import shlex
from collections.abc import Sequence

from benchmark.core.errors import InputError
from benchmark.sources import label_column
from benchmark.sources.columns import (
    LABEL_NAMES,
    TEXT_NAMES,
    Line,
    filled,
    label_columns,
    text_columns,
)
from benchmark.sources.options import listed
from benchmark.sources.source import Reading, some


def naming_flags(header: Sequence[str], body: list[Line]) -> str:
    """The flags that name a header's columns, with their values where the rows tell them."""
    named = filled(header)
    if len(named) != 2 or (label := label_column.by_content(body, named)) is None:
        return "--text-column and --label-column"
    (text,) = {*named} - {label}
    text_name, label_name = (shlex.quote(header[column].strip()) for column in (text, label))
    return f"--text-column {text_name} --label-column {label_name}"


def no_header_error(top: list[Line], place: str, reading: Reading) -> InputError:
    """The refusal of a table whose columns aren't named. It asks which layout the table has."""
    options = reading.options

    def likeness_to_header(line: Line) -> tuple[bool, bool]:
        names_one = text_columns(line[1], options) or label_columns(line[1], options)
        return bool(names_one), len(filled(line[1])) > 1

    number, cells = max(top, key=likeness_to_header)
    wanted = f"a text column ({', '.join(listed(options.text_column) or TEXT_NAMES)})"
    if reading.labelled:
        label = options.label_column or ", ".join(LABEL_NAMES)
        wanted = f"both {wanted} and a label column ({label})"
    below = [line for line in top if line[0] > number]
    advice = "Name it with --text-column, or read by position with --no-header."
    if reading.labelled:
        advice = (
            f"If that is a header, name its columns: {naming_flags(cells, below)}. "
            "If there is no header, as in Watson's CSV, give --no-header. "
            "If each column holds one intent's texts, give --column-per-intent. "
            "If each row has an intent and several texts, give --spread-texts."
        )
    return InputError(
        f"{place}: no header row names {wanted}. Row {number} has {some(cells)}. {advice}"
    )
