"""Cells by their names and keys alone, and how a selector picks among them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field, field_validator

from benchmark.core import spelling
from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import Spec

ALL = "all"
TASK_AXES = (
    "dataset", "known_ratio", "class_draw", "train_fraction", "out_of_scope", "shots", "domain",
    "calibration", "perturbation",
)  # fmt: skip
METHOD_AXES = ("encoder", "loss", "scorer", "threshold")
AXES = TASK_AXES + METHOD_AXES
NO_LOSS = "none"
SUBMITTED = "submitted"
YES_OR_NO = "as_answered"
"""The threshold rule of a submitted method that gives no scores."""

RuleReads = Literal["nothing", "in-domain rows", "OOD rows", "test rows"]
"""The most that a threshold rule looks at. The middle two are rows of the validation part."""


class Entry(Spec):
    """One cell, for every seed."""

    names: dict[str, str]
    """The cell's value on each axis, as `spelling` writes it."""
    labels: dict[str, str] = Field(default_factory=dict)
    """What tables show in place of some of those values."""
    recipe: str
    """This and the next two are the keys under which a store finds the cell's results."""
    scorer: str
    rule: str
    rule_reads: RuleReads
    trains_on_out_of_scope: bool = False
    swept: dict[str, str] = Field(default_factory=dict)
    """The options that the suite gave a list for, such as `scorer.k`, with this cell's values."""
    added_as: str | None = None
    """The name of its row, if `submit` or `extends` adds it to the tables."""
    submitted_for: str | None = None
    """The key of its task, if its figures come from a submitted file."""

    @field_validator("names")
    @classmethod
    def _has_every_axis(cls, names: dict[str, str]) -> dict[str, str]:
        if missing := [axis for axis in AXES if axis not in names]:
            raise ValueError(f"{missing[0]} is missing")
        for share in ("known_ratio", "train_fraction"):
            float(names[share])
        return names

    @property
    def key(self) -> tuple[str, str, str]:
        return self.recipe, self.scorer, self.rule

    @property
    def is_oracle(self) -> bool:
        """Whether the threshold is chosen on test, which makes the figures an upper bound."""
        return self.rule_reads == "test rows"

    @property
    def has_scores(self) -> bool:
        return self.names["threshold"] != YES_OR_NO

    def training(self, seed: int) -> str:
        return f"{self.recipe}-{seed}"

    def shown(self, axis: str) -> str:
        return self.labels.get(axis, self.names[axis])

    def on(self, axes: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(self.shown, axes))


def method_name(parts: Sequence[str]) -> str:
    """Such as `bilstm / ce / knn`."""
    return " / ".join(part for part in parts if part not in (NO_LOSS, SUBMITTED)) or NO_LOSS


def distance(entry: Entry, selector: Mapping[str, str]) -> int | None:
    """How many options a cell has that the selector leaves open; None if it does not fit."""
    total = 0
    for axis, wanted in selector.items():
        if wanted != entry.shown(axis):
            if entry.submitted_for and axis == "scorer":  # its name is free text
                return None
            extra = spelling.extra_options(wanted, entry.names[axis])
            if extra is None:
                return None
            total += extra
    return total


def select(entries: Sequence[Entry], selector: Mapping[str, str]) -> list[Entry]:
    """The cells that fit: `knn` means plain `knn` where there is one, and else any `knn(...)`."""
    distances = [distance(entry, selector) for entry in entries]
    exact = [entry for entry, d in zip(entries, distances, strict=True) if d == 0]
    return exact or [entry for entry, d in zip(entries, distances, strict=True) if d is not None]


def narrow(entries: Sequence[Entry], filters: Sequence[str]) -> Sequence[Entry]:
    """The cells that fit `AXIS=VALUE` filters. Two values of one axis mean either."""
    wanted: dict[str, list[str]] = {}
    for text in filters:
        axis, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"--only takes KEY=VALUE, such as scorer=knn, not {text!r}")
        if axis not in AXES:
            raise unknown("--only key", axis, AXES)
        wanted.setdefault(axis, []).append(value)
    for axis in sorted(wanted, key=AXES.index):
        kept: list[Entry] = []
        for value in wanted[axis]:
            by_task = group(entries, TASK_AXES).values()
            found = [entry for task in by_task for entry in select(task, {axis: value})]
            if not found:
                raise unknown(axis, value, dict.fromkeys(e.shown(axis) for e in entries))
            kept += found
        entries = kept
    return entries


def group(entries: Sequence[Entry], axes: Sequence[str]) -> dict[tuple[str, ...], list[Entry]]:
    """The cells by what they show on some axes, in their order."""
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.on(axes), []).append(entry)
    return groups
