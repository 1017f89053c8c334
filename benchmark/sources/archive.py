"""A zip as a folder. Nothing is unpacked to disk."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from benchmark.core.errors import InputError, first_line
from benchmark.sources import limits

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Member:
    """A file or folder in a zip, with the few methods of `Path` that readers need."""

    archive: ZipFile
    place: str
    name: str
    info: ZipInfo | None = None
    members: dict[str, "Member"] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.place

    @property
    def size(self) -> int:
        """How many bytes a file unpacks to."""
        return self.info.file_size if self.info else 0

    def is_dir(self) -> bool:
        """Whether this is a folder."""
        return self.info is None

    def iterdir(self) -> Iterator["Member"]:
        """What a folder holds."""
        return iter(self.members.values())

    def read_bytes(self) -> bytes:
        """A file's bytes, and never more than the zip declares for it."""
        try:
            with self.archive.open(self.info or self.name) as file:
                return file.read(self.size + 1)
        except _DAMAGE as error:
            raise InputError(f"{self} can't be unpacked: {first_line(error)}") from None


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that an operating system adds, or hides."""
    return name.startswith(".") or name.casefold() in ("__macosx", "thumbs.db", "desktop.ini")


def checked_zip(data: bytes, place: object, kind: str = "a zip") -> ZipFile:
    """Open a zip, or refuse it if its files would not unpack within the limits."""
    try:
        archive = ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise InputError(f"{place} can't be read as {kind}: {first_line(error)}") from None
    infos = archive.infolist()
    if len(infos) > limits.MAX_FILES:
        raise InputError(f"{place} has over {limits.MAX_FILES:,} files, which is the limit")
    if any(info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for info in infos):
        raise InputError(f"{place} is compressed in an unusual way. Zip it again with deflate")
    limits.check_bytes(sum(info.file_size for info in infos), place)
    return archive


def as_folder(data: bytes, place: object) -> Member:
    """The zip's top folder, or the folder within if it holds nothing else."""
    archive = checked_zip(data, place)
    root = Member(archive, str(place), "")
    for info in archive.infolist():
        names = [name for name in info.filename.replace("\\", "/").split("/") if name.strip(".")]
        if len(names) > limits.MAX_FOLDER_DEPTH:
            raise InputError(f"{place} has folders nested over {limits.MAX_FOLDER_DEPTH} deep")
        if any(map(is_hidden, names)) or not names or info.filename.endswith(("/", "\\")):
            continue
        member = root
        for name in names:
            member = member.members.setdefault(name, Member(archive, f"{member}/{name}", name))
        member.info = info
    while len(root.members) == 1 and (only := next(root.iterdir())).is_dir():
        root = only
    return root
