"""The links of a `.lu` file. They never lead out of the folder of the data."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmark.sources.source import FOLDER, DataFile

_INLINE = re.compile(r"\[[^\[\]]*\]\((?P<target>[^()|]*(\.lu|\.qna|[/*#])[^()|]*)\)", re.IGNORECASE)
_BY_NAME = re.compile(r"\[[^\[\]]*\]\[(?P<name>[^\[\]]+)\]")
DEFINITION = re.compile(r"\[(?P<name>[^\[\]]+)\]\s*:\s*(?P<target>.+)")
"""Says where the links of a name lead, as in `[1]: shared.lu`."""


def target_of(text: str, definitions: dict[str, str]) -> str | None:
    """Where a line leads, if it is a link."""
    if link := _INLINE.fullmatch(text):
        return link["target"].strip()
    link = _BY_NAME.fullmatch(text)
    return definitions.get(link["name"]) if link else None


def files_at(path: str, source: DataFile) -> list[DataFile]:
    """The .lu files at a path. It may end in `*` for a folder's, or in `**` for all under it."""
    *folders, last = re.split(r"[/\\]", path)
    folder = None if folders[:1] == [""] else _folder_of(source)
    for name in folders:
        if folder and name not in ("", "."):
            folder = folder.above if name == ".." else folder.child(name)
        if folder is None or folder.is_link:
            return []
    if folder is None:
        return []
    found = _files_in(folder, last == "**") if last in ("*", "**") else [folder.child(last)]
    return [file for file in found if file and file.suffix == ".lu" and not file.is_link]


def _folder_of(file: DataFile) -> DataFile | None:
    if file.above is None and isinstance(file.path, Path):
        file.above = DataFile(file.path.parent, file.reading)
    return file.above


def _files_in(folder: DataFile, at_any_depth: bool) -> Iterator[DataFile]:
    for child in folder.children.values():
        if child.suffix != FOLDER:
            yield child
        elif at_any_depth and not child.is_link:
            yield from _files_in(child, at_any_depth)
