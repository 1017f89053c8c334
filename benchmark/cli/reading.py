"""The flags that say how to read data. Each sets the field of `ReadOptions` with its name."""

from argparse import ArgumentParser
from typing import Any

_SWITCH: dict[str, Any] = {"action": "store_true"}
_REPEATABLE: dict[str, Any] = {"action": "append", "metavar": "NAME"}
_OPTIONS: dict[str, tuple[dict[str, Any], str]] = {
    "text_column": (_REPEATABLE, "the column that holds the text; repeatable"),
    "label_column": ({"metavar": "NAME"}, "the column that holds the intent"),
    "ood_label": (_REPEATABLE, "a label of OOD rows, besides oos, None and the like; repeatable"),
    "intent_label": (_REPEATABLE, "a label such as other or None that is an intent; repeatable"),
    "encoding": ({"metavar": "NAME"}, "the file's encoding (default: UTF-8)"),
    "language": ({"metavar": "CODE"}, "keep one language of a bot's export"),
    "sheet": (_REPEATABLE, "the sheet of a workbook, if several hold data; repeatable"),
    "all_sheets": (_SWITCH, "read every sheet; one with no label column is an intent"),
    "no_header": (_SWITCH, "the table has no header, and columns are given by position from 1"),
    "fill_down": (_SWITCH, "an empty or merged label cell takes the label above it"),
    "split_cells": (
        {"metavar": "SEPARATOR"},
        "a cell holds several texts, such as '|' or newline; or none",
    ),
    "spread_texts": (_SWITCH, "a row has several texts, each in a column"),
    "column_per_intent": (_SWITCH, "each column holds the texts of the intent that heads it"),
    "keep_placeholders": (_SWITCH, "read {city} and @drink as plain text, and fill nothing in"),
    "skip_speaker": (_REPEATABLE, "a side of a log's conversations that is no user, or none"),
}


def add_flags(command: ArgumentParser) -> None:
    """Give a command the reading options."""
    group = command.add_argument_group("reading the data")
    for option, (kind, meaning) in _OPTIONS.items():
        group.add_argument(flag(option), help=meaning, **kind)


def take_from(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the reading options, and return those that are set. A list of one becomes its item."""
    taken = {name: options.pop(name) for name in _OPTIONS if name in options}
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in taken.items()
        if value
    }


def flag(option: str) -> str:
    """`--ood-label` for `ood_label`."""
    return f"--{option.replace('_', '-')}"
