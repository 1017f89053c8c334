"""Which of a folder's files hold its training, validation and test rows."""

import re
from collections import defaultdict

from benchmark.core.errors import InputError
from benchmark.sources.source import FOLDER, PART_NAMES, DataFile, part_of, some

_PART_IN_NAME = re.compile(rf"(?<![^._ -])({'|'.join(PART_NAMES)})(?=[._ -])")


def find(folder: DataFile, suffixes: list[str]) -> dict[str, DataFile]:
    """Files such as `train.csv`, or else such folders, or else files such as `en.train.csv`."""
    for wanted in (suffixes, [FOLDER]):
        names = [name for name, child in folder.children.items() if child.suffix in wanted]
        if "train" not in map(part_of, names):
            continue
        for name, child in folder.children.items():
            if name not in names and name.lower().partition(".")[0] in PART_NAMES:
                folder.reading.notice(f"{child} is not read: it is not of the kind of the others")
        parts = folder.reading.by_part(names, folder)
        return {part: folder.children[name] for part, name in parts.items()}
    return _named_alike(folder, [f for f in folder.children.values() if f.suffix in suffixes])


def _named_alike(folder: DataFile, files: list[DataFile]) -> dict[str, DataFile]:
    """A training file and the files whose names differ from its own in the part alone."""
    families: dict[str, dict[str, DataFile]] = defaultdict(dict)
    for file in files:
        name = file.name.lower()
        for word in _PART_IN_NAME.finditer(name):
            family = families[f"{name[: word.start()]}*{name[word.end() :]}"]
            if (first := family.setdefault(PART_NAMES[word[0]], file)) is not file:
                raise InputError(f"{folder}: {first.name} and {file.name} are the same part")
    whole = sorted(name for name, parts in families.items() if "train" in parts and len(parts) > 1)
    if not whole:
        return {}
    if len(whole) > 1:
        raise InputError(
            f"{folder} holds several data sets: {some(whole)}. Give each a folder of its own"
        )
    parts = families[whole[0]]
    if others := [file.name for file in files if file not in parts.values()]:
        folder.reading.notice(f"{folder}: only {whole[0]} is read, and not {some(others)}")
    return parts
