"""What a reader is given, what it gives back, and its notes on what it read."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from benchmark.core import jsonfile, yamlfile
from benchmark.core.errors import InputError
from benchmark.sources import limits
from benchmark.sources.archive import Member, is_hidden
from benchmark.sources.options import ReadOptions
from benchmark.sources.values import Node

Item = TypeVar("Item", str, tuple[str, ...])
FOLDER = "/"
"""Stands for a folder's suffix."""
_ZIP_START = b"PK\x03\x04"
YAML_SUFFIXES = (".yml", ".yaml")
_PACKED_SUFFIXES = (".xlsx", ".xlsm", ".parquet")
PART_NAMES = {
    "train": "train", "training": "train", "test": "test", "testing": "test",
    "validation": "validation", "valid": "validation", "val": "validation", "dev": "validation",
    "development": "validation",
}  # fmt: skip


class Example(NamedTuple):
    """One utterance as a reader found it, not yet tidied or checked."""

    place: str
    """Its file, with the sheet or list if the file has several."""
    number: int
    text: str
    label: str
    ood: bool = False
    """Whether the format itself marks it as out of domain, whatever its label."""
    part: str = "train"
    language: str = ""
    template: str = ""
    """The phrase with placeholders that it was filled in from, if any."""
    source: int = 0
    """Which of several sources it comes from, counted in the order that they were given."""

    def error(self, problem: str) -> InputError:
        """An error that names its file and row."""
        return InputError(f"{self.place}, row {self.number}: {problem}")


@dataclass
class Reading:
    """One reading of some data: what was asked for, and what was read and passed over."""

    options: ReadOptions
    labelled: bool = True
    """False for a log, of which only the texts are wanted."""
    known_intents: Sequence[str] | None = None
    """Those of the detector that these rows will measure or calibrate, if they will."""
    formats: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    label_columns: list[str] = field(default_factory=list)
    unsplit_tables: list[str] = field(default_factory=list)
    """The places of the tables for which `split_cells` was not given."""
    notices: list[str] = field(default_factory=list)
    slot_values: dict[str, list[str]] = field(default_factory=dict)
    """The data's own values for each placeholder, by the name that stands in its phrases."""
    size: int = 0
    json_rows: int = 0
    """With `size` in bytes, how much has been read so far. The limits hold for all files."""

    @property
    def format(self) -> str:
        """The name of the format, or of each if the files have several."""
        return " and ".join(distinct(filter(None, self.formats)))

    @property
    def is_log(self) -> bool:
        """Whether the rows are asked of a detector, and train none."""
        return not self.labelled or self.known_intents is not None

    def under(self, options: ReadOptions) -> "Reading":
        """A copy for a source with options of its own. Its notices and files still count here."""
        return replace(self, options=self.options.overruled_by(options), slot_values={})

    def notice(self, sentence: str) -> None:
        """Keep something that the user must know. It is given without its full stop."""
        self.notices.append(f"{sentence}.")

    def by_part(self, names: Iterable[str], place: object) -> dict[str, str]:
        """Which of some files, lists or splits holds each part. The others get a notice."""
        found: dict[str, str] = {}
        for name in names:
            if not (part := part_of(name)):
                self.notice(f"{place}: {name} is not read: it is not train, validation or test")
            elif found.setdefault(part, name) != name:
                raise InputError(f"{place} has two {part} parts: {found[part]} and {name}")
        return found


class DataFile:
    """A file or folder, on disk or in a zip. Each form of its content is worked out once."""

    def __init__(
        self, path: Path | Member, reading: Reading, above: "DataFile | None" = None
    ) -> None:
        self.path, self.reading, self.options = path, reading, reading.options
        self.above = above
        """The folder that holds it, unless it is what the user gave."""
        self.is_in_project = False
        """Whether it is read as one of a project's files."""
        self.name = path.name
        self.suffix = FOLDER if path.is_dir() else PurePath(path.name).suffix.lower()

    def __str__(self) -> str:
        return str(self.path)

    def error(self, problem: str, line: int | None = None) -> InputError:
        """An error that names this file, and the line if one is given."""
        return InputError(f"{self}{f', line {line}' if line else ''}: {problem}")

    def notice(self, sentence: str) -> None:
        """Keep a notice that names this file."""
        self.reading.notice(f"{self}: {sentence}")

    @property
    def is_link(self) -> bool:
        """Whether this is a symbolic link, which may lead back to a folder above it."""
        return isinstance(self.path, Path) and self.path.is_symlink()

    @cached_property
    def children(self) -> dict[str, "DataFile"]:
        """What a folder shows, by name and in order. A file has none."""
        paths: list[Path | Member] = list(self.path.iterdir()) if self.suffix == FOLDER else []
        shown = [path for path in paths if not is_hidden(path.name)]
        shown.sort(key=lambda path: path.name)
        return {path.name: DataFile(path, self.reading, self) for path in shown}

    @cached_property
    def _children_in_any_case(self) -> dict[str, "DataFile"]:
        return {name.casefold(): child for name, child in self.children.items()}

    def child(self, name: str) -> "DataFile | None":
        """What a folder holds under a name, in any letter case."""
        return self.children.get(name) or self._children_in_any_case.get(name.casefold())

    def needed(self, name: str) -> "DataFile":
        """A file that this folder of an export must hold."""
        file = self.child(name)
        if file is None or file.suffix == FOLDER:
            raise self.error(f"its file {name} is missing")
        return file

    def folders(self, under: str = "") -> list["DataFile"]:
        """The folders in this one, or in its subfolder `under`."""
        return self._with_suffix(FOLDER, under)

    def json_files(self, under: str = "") -> list["DataFile"]:
        """The JSON files in this folder, or in its subfolder `under`."""
        return self._with_suffix(".json", under)

    def _with_suffix(self, suffix: str, under: str) -> list["DataFile"]:
        folder = self.child(under) if under else self
        children = folder.children.values() if folder else ()
        return [child for child in children if child.suffix == suffix]

    def mentions(self, word: bytes) -> bool:
        """Whether a file holds a word. In UTF-16, a zero byte stands between the letters."""
        return word in self.data.replace(b"\0", b"")

    @cached_property
    def data(self) -> bytes:
        """The bytes. Those of all files together count towards the limit."""
        size = self.path.stat().st_size if isinstance(self.path, Path) else self.path.size
        self.reading.size += size
        limits.check_bytes(self.reading.size, self)
        return self.path.read_bytes()

    @cached_property
    def text(self) -> str:
        """The text, without the byte-order marks that it and any file appended to it start with."""
        encoding, data = self.options.encoding, self.data
        if data.startswith(_ZIP_START):
            raise self.error("it is a workbook or a zip. Give it the suffix .xlsx or .zip")
        try:
            # Half of a surrogate pair is let through, to be mended in a log and refused elsewhere.
            text = data.decode(encoding or "utf-8", "surrogatepass")
            return text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        except LookupError:
            raise InputError(f"unknown encoding {encoding!r}") from None
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"{self}, line {line}: this is not {encoding or 'UTF-8'} text. Save the file "
                "as UTF-8, or name its encoding with --encoding (such as cp1252 or utf-16)"
            ) from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, stripped, with its number."""
        text = self.text.replace("\r\n", "\n").replace("\r", "\n")
        limits.check_rows(self.most_rows, self)
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield number, line.strip()

    @cached_property
    def documents(self) -> list[Node]:
        """The documents of a YAML file that are not empty."""
        limits.check_bytes(len(self.data), self, limits.MAX_YAML_BYTES)
        limits.check_rows(self.most_rows, self)
        found = yamlfile.documents(self.text, self)
        return [Node(content, str(self), (), lines) for content, lines in found if content]

    @cached_property
    def root(self) -> Node:
        """What a JSON file holds, or a YAML file of one document."""
        if self.suffix in YAML_SUFFIXES:
            return self.documents[0] if len(self.documents) == 1 else Node(None, str(self))
        self.reading.json_rows += self.most_rows
        limits.check_rows(self.reading.json_rows, self)
        content = jsonfile.parse(self.text, self)
        for value in content.values() if isinstance(content, dict) else [content]:
            if isinstance(value, list):
                limits.check_rows(len(value), self)
        return Node(content, str(self))

    @cached_property
    def most_rows(self) -> int:
        """A bound on its rows, found without parsing: JSON's objects and lists, or else lines."""
        if self.suffix == FOLDER or self.suffix in _PACKED_SUFFIXES:
            return 0
        if self.suffix == ".json":
            return self.data.count(b"{") + self.data.count(b"[")
        return max(self.data.count(b"\n"), self.data.count(b"\r"))


class Format(NamedTuple):
    """A reader. It gets the sources with one of its suffixes that it recognises."""

    name: str
    suffixes: tuple[str, ...]
    read: Callable[[DataFile], Iterable[Example]]
    recognises: Callable[[DataFile], bool] = lambda _: True

    def fits(self, source: DataFile) -> bool:
        """Whether this is the source's format."""
        return source.suffix in self.suffixes and self.recognises(source)

    def examples(self, source: DataFile) -> Iterable[Example]:
        """Read a source, and note it and its format among what was read."""
        source.reading.formats.append(self.name)
        if source.suffix != FOLDER:
            source.reading.files.append(str(source))
        return self.read(source)


def part_of(name: str) -> str | None:
    """`validation` for `dev.tsv`, and None for a name that is no part's."""
    return PART_NAMES.get(PurePath(name).stem.lower())


def distinct(names: Iterable[str]) -> list[str]:
    """Each name once, in order."""
    return list(dict.fromkeys(names))


def sample_of(items: Iterable[Item], most: int) -> list[Item]:
    """A random sample that is the same in whichever order the items come."""
    ordered = sorted(items)
    return random.Random(0).sample(ordered, min(most, len(ordered)))


def some(names: Sequence[object], most: int = 12) -> str:
    """Names for a message: the first few, and a count of the rest."""
    unique = list(dict.fromkeys(names))
    shown = ", ".join(repr(name)[:100] for name in unique[:most])
    return f"{shown} and {len(unique) - most:,} more" if len(unique) > most else shown
