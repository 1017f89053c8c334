"""How a user asks for a file to be read."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator

from benchmark.core.spec import Spec, as_list

NO_SEPARATOR = "none"
"""The value of `split_cells` which says that each cell is one text."""


def _names(given: Any) -> Any:
    """Turn numbers into names, and a list of one into its item, so equal options hash alike."""
    names = [str(name) if type(name) is int else name for name in as_list(given)]
    if len(names) > 1:
        return tuple(names)
    return names[0] if names else None


Name = Annotated[str | None, BeforeValidator(_names)]
Names = Annotated[str | tuple[str, ...] | None, BeforeValidator(_names)]


class ReadOptions(Spec):
    """The reading options of docs/formats.md. One that is not given is None."""

    text_column: Names = None
    label_column: Name = None
    ood_label: Names = None
    intent_label: Names = None
    encoding: str | None = None
    sheet: Names = None
    language: str | None = None
    no_header: bool | None = None
    fill_down: bool | None = None
    split_cells: str | None = None
    spread_texts: bool | None = None
    column_per_intent: bool | None = None
    all_sheets: bool | None = None
    keep_placeholders: bool | None = None
    skip_speaker: Names = None

    def overruled_by(self, other: "ReadOptions") -> "ReadOptions":
        """A copy in which each option that `other` sets has its value."""
        return self.model_copy(update=other.model_dump(exclude_none=True))


def listed(names: str | tuple[str, ...] | None) -> tuple[str, ...]:
    """The values of an option that may be given several times."""
    if not names:
        return ()
    return (names,) if isinstance(names, str) else names


def folded(name: str) -> str:
    """What the names `Training phrase` and `training-phrase` share. Labels have `label_key`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
