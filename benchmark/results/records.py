"""A record: all that one run found out about one trained model."""

from datetime import UTC, datetime
from statistics import median
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue

FORMAT = 2
"""Format 2 has rows beside it, and each scorer's own threshold."""

Metrics = dict[str, float]
PartSettings = dict[str, Any]
"""A part's name and options, as its registry takes them."""


class Stored(BaseModel):
    """A piece of a stored file. Only the fields that were given are written."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False, defer_build=True)

    def content(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class Provenance(Stored):
    """What made a record or a detector. None of it is part of a key."""

    commit: str | None
    versions: dict[str, str]
    device: str
    hardware: str
    precision: str
    threads: int


class History(Stored):
    """A stage's mean loss and seconds, by epoch."""

    rows: int
    loss: list[float]
    seconds: list[float]
    watched: list[float]
    """Each epoch's value of the measure that chose the best epoch, if any. Lower is better."""
    best_epoch: int | None = None


class Timed(Stored):
    """A piece of a record to which a timed suite adds its timings."""

    repeats: dict[str, list[float]] = Field(default_factory=dict)
    """Each repeat's seconds, by the name of the field that holds their median."""

    def with_timings(self, **repeats: list[float]) -> Self:
        medians = {name: median(seconds) for name, seconds in repeats.items()}
        return self.model_copy(update={"repeats": repeats, **medians})


class TrainingNotes(Timed):
    """How and where the model was trained."""

    stages: list[History]
    provenance: Provenance
    encode_seconds: float | None = None


class RowCounts(Stored):
    """The size of each part. `validation` and `test` include their OOD rows."""

    train: int
    validation: int
    validation_ood: int
    test: int
    test_ood: int

    def ood_share(self, part: str) -> float:
        if part == "test":
            return self.test_ood / self.test
        return self.validation_ood / self.validation


class Histogram(Stored):
    """The test rows' scores, counted by bin for each kind of row."""

    edges: list[float]
    ind: list[int]
    ood: list[int]


class Measured(Stored):
    """Metrics on the validation rows and on the test rows."""

    validation: Metrics = Field(default_factory=dict)
    test: Metrics = Field(default_factory=dict)

    def on(self, part: str) -> Metrics:
        return self.test if part == "test" else self.validation


class Decision(Measured):
    """A threshold rule's threshold and metrics, or why it could not be calibrated."""

    key: str
    rule: PartSettings
    skipped: str | None = None
    threshold: float | None = None
    most_rejected: list[tuple[int, int]] = Field(default_factory=list)
    """Classes, by their index, with how many of their validation rows were rejected."""
    most_attracting: list[tuple[int, int]] = Field(default_factory=list)
    """Classes with how many OOD validation rows they took in."""


class Evaluation(Measured, Timed):
    """A scorer's metrics that need no threshold, and a decision for each rule."""

    key: str
    scorer: PartSettings
    version: int | str
    native_threshold: float | None = None
    histogram: Histogram
    decisions: list[Decision]
    fit_seconds: float | None = None
    score_seconds: float | None = None


class Probed(Stored):
    """A probe's settings, with what it found in further fields."""

    __pydantic_extra__: dict[str, JsonValue]
    key: str
    probe: PartSettings

    @property
    def findings(self) -> dict[str, Any]:
        return self.model_extra or {}


class RecipeSettings(Stored):
    """All options of a training, defaults included."""

    task: dict[str, Any]
    encoder: PartSettings
    stages: list[PartSettings]
    timed: bool


class Record(Stored):
    """One trained model, and what was measured on it."""

    format: int
    key: str
    seed: int
    created: str
    settings: RecipeSettings
    data: str
    """The hash of the data's rows."""
    classes: list[str]
    rows: RowCounts
    training: TrainingNotes
    evaluations: list[Evaluation]
    probes: list[Probed]
    provenance: Provenance


def now() -> str:
    """The time, in a form that sorts."""
    return datetime.now(UTC).isoformat(timespec="microseconds")
