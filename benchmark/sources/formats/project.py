"""A bot's project, or one of its folders: all the files that hold examples, as one set."""

from collections.abc import Callable, Iterator

from benchmark.sources.formats._slots import SlotValues
from benchmark.sources.source import FOLDER, DataFile, Example, Format, some

_SETTINGS = ("config", "credentials", "domain", "endpoints", "readme")
_LIBRARIES = ("venv", "node_modules")


def of(
    formats: dict[Format, bytes],
    skipped: tuple[str, ...],
    values_in: Callable[[DataFile], SlotValues] = lambda _: {},
) -> Format:
    """The format of one platform's projects. It has no name, since its files' formats have.

    Each of `formats` has a word that its files hold, so that other files need not be parsed.
    `skipped` names the folders that hold no training data. `values_in` gives the values that a
    file defines for the slots of all files.
    """

    def format_of(file: DataFile) -> Format | None:
        if file.name.partition(".")[0].lower() in _SETTINGS:
            return None
        for known, word in formats.items():
            if file.suffix in known.suffixes and file.mentions(word) and known.recognises(file):
                return known
        return None

    def read(folder: DataFile) -> Iterator[Example]:
        files, unread = {file: format_of(file) for file in _files(folder, skipped)}, []
        for file, known in files.items():
            file.is_in_project = known is not None
            folder.reading.slot_values.update(values := values_in(file))
            if not known and not values:
                unread.append(str(file))
        for file, known in files.items():
            yield from known.examples(file) if known else ()
        if unread:
            folder.notice(f"not read, as they are not this bot's training examples: {some(unread)}")

    return Format("", (FOLDER,), read, lambda folder: any(map(format_of, _files(folder, skipped))))


def _files(folder: DataFile, skipped: tuple[str, ...]) -> Iterator[DataFile]:
    """Every file under a folder. A subfolder that is not searched stands for its files."""
    names = {name.partition(".")[0].lower() for name in folder.children}
    only_data = folder.child("data") and "domain" in names
    for child in folder.children.values():
        name = child.name.lower()
        searched = name == "data" or not (only_data or name in skipped + _LIBRARIES)
        if child.suffix == FOLDER and searched and not child.is_link:
            yield from _files(child, skipped)
        else:
            yield child
