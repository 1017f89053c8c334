"""AutoIntent's JSON: rows with a label's number, and `intents` with each number's name."""

import re
from collections.abc import Iterator

from benchmark.sources.source import DataFile, Example, part_of


def recognises(source: DataFile) -> bool:
    root = source.root
    has_labels = any(root[key].any_has("label") for key in ("train", "train_0", "utterances"))
    return (root["intents"].any_has("id") and has_labels) or root["train_0"].any_has("utterance")


def read(source: DataFile) -> Iterator[Example]:
    intents = source.root["intents"].objects()
    names = {intent["id"].text: (intent["name"] or intent["id"]).text for intent in intents}
    for key, rows in source.root.members().items():
        split = re.sub(r"_\d+$", "", key)  # a split may come in halves: train_0 and train_1
        part = "train" if split in ("utterances", "oos") else part_of(split)
        if part is None:
            if key != "intents":
                source.notice(f"{key} is not read: it is not train, validation or test")
            continue
        for row in rows.objects():
            text, label = row["utterance" if "utterance" in row else "text"].text, row["label"].text
            if isinstance(row["label"].value, list | dict):
                raise row.error("the label holds several values, and a row may have one intent")
            if label and names and label not in names and label not in names.values():
                raise row.error(f"no intent has the id {label}")
            label = names.get(label, label)
            yield Example(f"{source} ({key})", row.number, text, label, ood=not label, part=part)
