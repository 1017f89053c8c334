"""The files, folders and zips that users bring: choosing a reader, and running it."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from benchmark.core.errors import InputError
from benchmark.sources import archive, limits, part_files, placeholders
from benchmark.sources.examples import Loaded, as_corpus
from benchmark.sources.formats import FORMATS
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import FOLDER, DataFile, Example, Reading, distinct, part_of, some

log = logging.getLogger(__name__)

SUFFIXES = sorted({suffix for known in FORMATS for suffix in known.suffixes} - {FOLDER})
_PART_SUFFIXES = [suffix for suffix in SUFFIXES if suffix not in (".md", ".log")]
"""In a folder, `train.log` and `test.md` are notes on the data."""
_NOTES = re.compile(r"(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE)
_OTHER_ARCHIVES = (".tgz", ".tar", ".gz", ".7z", ".rar")


def read(path: Path, options: ReadOptions) -> Loaded:
    """The labelled rows of a file, folder or zip."""
    reading = Reading(options)
    return as_corpus(examples_in(path, reading), str(path), reading)


def examples_in(path: Path, reading: Reading) -> Iterator[Example]:
    """The examples of a file, folder or zip, not yet checked."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    source = DataFile(path, reading)
    if source.suffix == ".zip":
        source = DataFile(archive.as_folder(source.data, source), reading)
        reading.size = 0  # its files count as they unpack
    return placeholders.filled(_examples(source), reading)


def announce(reading: Reading, name: object) -> None:
    """Log which format, files, sheets and columns were read, and each notice as a warning."""
    files = reading.files if len(reading.files) > 1 else []
    read = {"files": files, "sheets": reading.sheets}
    read |= {"text": reading.text_columns, "label": reading.label_columns}
    details = "".join(f"; {title}: {some(names)}" for title, names in read.items() if names)
    log.info("Read %s as %s%s.", name, reading.format, details)
    for notice in distinct(reading.notices):
        log.warning("%s", notice)


def _examples(source: DataFile) -> Iterator[Example]:
    source = _unwrapped(source)
    if source.suffix == FOLDER and (parts := part_files.find(source, _PART_SUFFIXES)):
        limits.check_rows(sum(child.most_rows for child in parts.values()), source)
        for part, child in parts.items():
            yield from _as_part(part, child)
    elif known := next((known for known in FORMATS if known.fits(source)), None):
        yield from known.examples(source)
    elif isinstance(source.path, archive.Member) and len(source.children) == 1:  # a zip of one file
        yield from _examples(*source.children.values())
    else:
        raise source.error(_why_unreadable(source))


def _unwrapped(source: DataFile) -> DataFile:
    """The folder that a folder holds, if it holds nothing else but notes. Else the source."""
    notes = [name for name in source.children if _NOTES.fullmatch(name)]
    inner = [child for name, child in source.children.items() if name not in notes]
    if len(inner) != 1 or inner[0].suffix != FOLDER or inner[0].is_link or part_of(inner[0].name):
        return source
    if notes:
        source.notice(f"the notes {some(notes)} are not read")
    return _unwrapped(inner[0])


def _as_part(part: str, source: DataFile) -> Iterator[Example]:
    """Yield a part's examples lazily, since a reader sets the values of placeholders as it goes."""
    is_empty = True
    for example in _examples(source):
        if example.part not in ("train", part):
            raise InputError(f"{source} holds a whole data set: name the file, not its folder")
        is_empty = False
        yield example._replace(part=part)
    if is_empty:
        raise InputError(f"{source} has no labelled rows")


def _why_unreadable(source: DataFile) -> str:
    if source.suffix == FOLDER:
        return (
            "it has no train file, such as train.csv, and is no bot's project or export, or "
            f"folder of seq.in and label. It holds {some([*source.children]) or 'nothing'}"
        )
    if source.suffix in _OTHER_ARCHIVES:
        return "only a zip is read in place. Unpack it, and give what it holds"
    if source.suffix == ".blob":
        return "export a Dialogflow CX agent as a JSON package, not as a blob"
    if names := [known.name for known in FORMATS if source.suffix in known.suffixes]:
        return f"expected one of these formats: {', '.join(names)}"
    return f"can't read this kind of file. Use {', '.join(SUFFIXES)} or .zip"
