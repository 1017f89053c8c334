"""AutoIntent's JSON: rows with a label's number, and `intents` with each number's name."""

import re
from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._shapes import any_has, objects
from benchmark.sources.source import DataFile, Example, Format, part_of


def _recognises(source: DataFile) -> bool:
    lists = [source.value(name) for name in ("train", "train_0", "utterances")]
    if any_has(source.value("intents"), "id") and any(any_has(rows, "label") for rows in lists):
        return True
    return any_has(source.value("train_0"), "utterance")


def _read(source: DataFile) -> Iterator[Example]:
    names = {
        as_cell(intent.get("id")): as_cell(intent.get("name") or intent.get("id"))
        for _, intent in objects(source.value("intents"), f"{source} (intents)")
    }
    for key, rows in source.content.items():
        split = re.sub(r"_\d+$", "", key)  # a split may come in halves: train_0 and train_1
        part = "train" if split in ("utterances", "oos") else part_of(split)
        place = f"{source} ({key})"
        if part:
            for number, row in objects(rows, place):
                text = as_cell(row.get("utterance", row.get("text")))
                label = _label(row.get("label"), names, f"{place}, row {number}")
                yield Example(place, number, text, label, ood=not label, part=part)
        elif key != "intents":
            source.reading.notice(
                f"{source}: {key} is not read: it is not train, validation or test"
            )


def _label(given: Any, names: dict[str, str], place: str) -> str:
    if isinstance(given, list | dict):
        raise InputError(f"{place}: the label holds several values, and a row may have one intent")
    label = as_cell(given)
    if label and names and label not in names and label not in names.values():
        raise InputError(f"{place}: no intent has the id {label}")
    return names.get(label, label)


FORMAT = Format("AutoIntent", (".json",), _read, _recognises)
