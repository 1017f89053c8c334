"""Research sets: the texts in `seq.in`, and on the same lines of `label` their intents."""

from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.sources.source import DataFile, Example

_TEXTS, _LABELS = "seq.in", "label"


def _prefixes(folder: DataFile) -> dict[str, str]:
    """What stands before `seq.in`, by the part's name: `train.` for `train`, or nothing."""
    prefixes = [name.removesuffix(_TEXTS) for name in folder.children if name.endswith(_TEXTS)]
    return {prefix.rstrip("._-") or "train": prefix for prefix in prefixes}


def recognises(folder: DataFile) -> bool:
    return bool(_prefixes(folder))


def read(folder: DataFile) -> Iterator[Example]:
    prefixes = _prefixes(folder)
    for part, name in folder.reading.by_part(prefixes, folder).items():
        text_file = folder.children[prefixes[name] + _TEXTS]
        label_file = folder.children.get(prefixes[name] + _LABELS)
        if label_file is None:
            raise InputError(f"{text_file} has no {prefixes[name]}{_LABELS} beside it")
        folder.reading.files += [str(text_file), str(label_file)]
        texts, labels = dict(text_file.lines()), dict(label_file.lines())
        if unpaired := texts.keys() ^ labels.keys():
            raise InputError(
                f"{text_file}, line {min(unpaired)}: only one of this file and {label_file.name} "
                f"has this line. They hold {len(texts)} texts and {len(labels)} labels"
            )
        for number, text in texts.items():
            yield Example(str(text_file), number, text, labels[number], part=part)
