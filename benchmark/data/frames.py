"""A DataFrame as data. It is read from a private copy on disk, which workers can open too."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import content_key
from benchmark.data import limits

FILE = "DataFrame.jsonl"
_BEFORE_A_COPY = re.compile(rf"[^'=]*(?=[0-9a-f]{{16}}\W+{FILE})")


def is_frame(data: object) -> bool:
    """Told by its members, so that pandas is imported only by those who use it."""
    return hasattr(data, "to_json") and hasattr(data, "columns")


def frame_of(texts: Iterable[str], labels: Iterable[Any]) -> Any:
    """Two lists as a DataFrame. They are paired by position, whatever index they have."""
    import pandas as pd

    for name, given in {"texts": texts, "labels": labels}.items():
        if isinstance(given, str | bytes | Mapping | set) or is_frame(given):
            raise InputError(f"{name} must be a list or one column, not a {type(given).__name__}")
    texts, labels = list(texts), list(labels)
    if len(texts) != len(labels):
        raise InputError(f"there are {len(texts)} texts and {len(labels)} labels")
    return pd.DataFrame({"text": texts, "intent": labels}, dtype=object)


def saved(frame: Any, folder: Path | None = None) -> Path:
    """The path of a copy in `folder`. By default it is one that goes when this process ends."""
    limits.check_rows(len(frame), "the DataFrame")
    if not len(frame):
        raise InputError("the DataFrame has no rows")
    if not frame.columns.is_unique:
        raise InputError("the DataFrame has two columns of one name")
    lines = frame.to_json(orient="records", lines=True, date_format="iso", default_handler=str)
    path = (folder or Path(_copies().name)) / content_key(lines) / FILE
    files.write(path, lines)
    return path


def without_folder(text: str) -> str:
    """A text that names a copy, as it reads in every process."""
    return _BEFORE_A_COPY.sub("", text)


@cache
def _copies() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="benchmark-")
