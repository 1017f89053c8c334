"""Data from Python: lists, and DataFrames, which are copied to disk so workers can read them."""

import math
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import content_key
from benchmark.sources import limits
from benchmark.sources.source import Example

FILE = "DataFrame.jsonl"
LISTS = "the input"
"""What messages call the texts and labels that `fit` was given."""
_BEFORE_A_COPY = re.compile(rf"[^'=]*(?=[0-9a-f]{{16}}\W+{FILE})")


def is_frame(data: object) -> bool:
    """Whether this is a DataFrame. Its attributes tell, so that pandas need not be imported."""
    return hasattr(data, "to_json") and hasattr(data, "columns")


def as_list(given: Iterable[Any], name: str) -> list[Any]:
    """A list, column, array or tensor as a list of Python's own values, whatever its index."""
    if isinstance(given, str | bytes | Mapping | set) or is_frame(given):
        raise InputError(f"{name} must be a list or one column, not a {type(given).__name__}")
    return [value.tolist() if hasattr(value, "tolist") else value for value in given]


def examples_of(texts: Sequence[Any], labels: Sequence[Any]) -> Iterator[Example]:
    """The examples of two lists. Each label becomes a text, by `name_of`."""
    if len(texts) != len(labels):
        raise InputError(f"there are {len(texts)} texts and {len(labels)} labels")
    if not texts:
        raise InputError(f"{LISTS} has no rows")
    for number, (text, label) in enumerate(zip(texts, labels, strict=True), 1):
        is_nan = isinstance(label, float) and math.isnan(label)
        if not isinstance(label, str | int | float) or is_nan or not name_of(label):
            raise InputError(
                f"label {number} is {label!r:.40}. A label is a name or a number, and 'oos' marks "
                "a text that fits no intent"
            )
        if not isinstance(text, str):
            raise InputError(f"{LISTS}, row {number}: the text is {text!r:.40}, and not a string")
        yield Example(LISTS, number, text, name_of(label))


def frame_of_texts(texts: Sequence[str]) -> Any:
    """A DataFrame of texts with no labels."""
    import pandas as pd

    return pd.DataFrame({"text": texts}, dtype=object)


def name_of(label: str | float) -> str:
    """What a label is called once it has been read."""
    text = label if isinstance(label, str) else str(label)
    return unicodedata.normalize("NFC", text.replace("\N{NO-BREAK SPACE}", " ")).strip()


def saved(frame: Any) -> Path:
    """Write a copy that goes when this process ends, and return its path."""
    limits.check_rows(len(frame), "the DataFrame")
    if not len(frame):
        raise InputError("the DataFrame has no rows")
    if not frame.columns.is_unique:
        raise InputError("the DataFrame has two columns of one name")
    lines = frame.to_json(orient="records", lines=True, date_format="iso", default_handler=str)
    path = Path(_copies().name) / content_key(lines) / FILE
    files.write(path, lines)
    return path


def without_folder(text: str) -> str:
    """A text without the temporary folder of any copy it names, which differs by process."""
    return _BEFORE_A_COPY.sub("", text)


@cache
def _copies() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="benchmark-")
