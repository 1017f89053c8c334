"""A detector's card, `detector.json`: what the detector is, and the hash of each of its files."""

import json
import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import Field, field_validator

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import Part, Spec, content_key, located
from benchmark.estimator.scores import Cutoffs, Rule
from benchmark.methods.plugins import Plugin
from benchmark.results.records import PartSettings

FORMAT = 4
CARD = "detector.json"
ARRAYS = "detector.safetensors"
SENTENCES = "sentences.json"
CALIBRATION = "calibration.json"
TIDIER = "tidier.json"
NOTICE = "README.txt"
ENCODER = "encoder"
PLUGINS = "plugins"
SCRATCH = ".exporting-"
INCOMING = f"{SCRATCH}whole"
"""The subfolder that holds a whole new detector while its files replace the old one's."""

Label = str | bool | int | float
Calibration = Literal["split", "cross", "traffic", "traffic folds"]
Runtime = Literal["torch", "onnx", "onnx int8"]


class Card(Spec):
    """A detector's settings. Format 1 lacks the fields that have defaults."""

    format: int
    intents: tuple[str, ...] = Field(min_length=1)
    labels: tuple[Label, ...] | None = None
    """What `fit` was given for each intent, if that is not its name."""
    method: str | None = None
    encoder: PartSettings
    classifier: PartSettings | None
    scorer: PartSettings
    versions: dict[str, int | str]
    plugins: dict[str, str]
    """The version of each plug-in that the detector needs, by file name."""
    read_files: dict[str, str] = Field(default_factory=dict)
    """The hash of each file outside the folder that a plug-in reads."""
    runtime: Runtime = "torch"
    threshold: float
    max_false_rejects: float
    calibration: Calibration = "split"
    calibration_rows: int
    rows_above: int = 0
    """How many of the calibration rows score above the threshold."""
    highest_threshold: float | None = None
    """The upper bound on a small bot's threshold: see `estimator/small_bots.py`."""
    self_check: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """For each kind of built-in off-topic text: how many it rejects, and how many there are."""
    paraphrases_held_out: bool = False
    """Whether cross-validation held a row out together with the rows like it."""
    traffic_rows: int = 0
    """How many rows of a labelled log it learned from."""
    has_ood_class: bool = False
    """Whether that log's out-of-scope rows form a class, whose log-odds are a part of the score."""
    counterexamples: int = 0
    """How many out-of-scope rows it learned from."""
    nearness_limit: float | None = None
    """A text is rejected if its nearness to those rows is above this."""
    near_calibration_rows: tuple[tuple[float, float], ...] = ()
    """The score and nearness of each calibration row that lies near them. They set the limit."""
    ruled_calibration_rows: dict[Rule, tuple[float, ...]] = Field(default_factory=dict)
    """The scores of the calibration rows that are rejected as refusals, or as questions."""
    rules_off: tuple[Rule, ...] = ()
    """The rules that would reject too many of those rows."""
    temperature: float | None = None
    """What a row's affinities are divided by before the softmax that ranks the intents."""
    unknown_words: Literal["rejected", "scored", "format 1"] = "format 1"
    """What becomes of a text in which the encoder knows no word."""
    contains_training_sentences: bool
    provenance: dict[str, Any]
    files: dict[str, str | None] = Field(default_factory=dict)
    """The SHA-256 of each other file. Format 1 lists their names alone."""

    @field_validator("files", mode="before")
    @classmethod
    def _names_lie_inside(cls, given: Any) -> Any:
        listed = dict.fromkeys(given) if isinstance(given, list) else given
        for path in map(PurePosixPath, listed if isinstance(listed, dict) else ()):
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(f"{path} lies outside the folder")
        return listed

    @property
    def cutoffs(self) -> Cutoffs:
        return Cutoffs(self.threshold, self.nearness_limit, self.rules_off)

    @property
    def method_name(self) -> str:
        return self.method or f"{self.encoder['name']} with {self.scorer['name']}"

    @property
    def models(self) -> list[str]:
        """The names of the pretrained models in its encoder."""
        members = self.encoder.get("of", [self.encoder])
        return list(dict.fromkeys(str(part["model"]) for part in members if "model" in part))

    def write(self, folder: Path) -> None:
        """Write the card last, with the hashes of the files that are there, and its own."""
        hashes = {name: files.content_hash(folder / name) for name in listing(folder)}
        content = self.model_dump(mode="json") | {"format": FORMAT, "files": hashes}
        files.write(folder / CARD, json.dumps(content | {"digest": content_key(content)}, indent=2))

    @classmethod
    def read(cls, folder: Path) -> "Card":
        path = folder / CARD
        try:
            content = json.loads(path.read_bytes())
            number = int(content["format"])
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise InputError(f"{folder} is no detector: it has no readable {CARD}") from None
        if number > FORMAT:
            raise InputError(f"{folder} has format {number}: upgrade benchmark to load it")
        digest = content.pop("digest", None)
        if (number > 1 or digest) and digest != content_key(content):
            raise InputError(f"{path} is damaged or edited. To move its threshold, use `calibrate`")
        with located(str(path)):
            return cls.model_validate(content)

    @classmethod
    def if_any(cls, folder: Path) -> "Card | None":
        """The folder's card, or None if it has none that can be read."""
        try:
            return cls.read(folder)
        except InputError:
            return None

    def check_files(self, folder: Path) -> None:
        for name, expected in self.files.items():
            path = folder / name
            if not path.is_file():
                if expected or name != NOTICE:  # format 1 did without its notice
                    raise InputError(f"the detector is damaged: {path} is missing")
            elif expected and files.content_hash(path) != expected:
                raise InputError(
                    f"the detector is damaged: {path} is not the file that {CARD} lists"
                )
        for name, expected in self.read_files.items():
            if Path(name).exists() and files.content_hash(Path(name)) != expected:
                raise InputError(
                    f"{name}, which a plug-in of {folder} reads, has changed since the export: "
                    "put it back, or export again"
                )

    def needed_plugins(self, folder: Path, given: Sequence[Plugin]) -> list[Plugin]:
        """The plug-ins that the detector was made with. Raise if one is not among the given."""
        by_version = {plugin.version_alone: plugin for plugin in given}
        by_version |= {plugin.version: plugin for plugin in given}
        for name, version in self.plugins.items():
            if version not in by_version:
                raise InputError(
                    f"{folder} needs the plug-in that it was made with. If you trust it, pass "
                    f"--plugin {folder / PLUGINS / name}"
                )
        return [by_version[version] for version in self.plugins.values()]

    def check_version(self, kind: str, part: Part) -> None:
        """Raise if a built-in method is older than the card's. `needed_plugins` checks plug-ins."""
        needed = self.versions.get(kind, 0)
        if isinstance(needed, int) and (isinstance(part.version, str) or needed > part.version):
            raise InputError(
                f"the detector needs version {needed} of {part.name}, not {part.version}"
            )


def current(folder: Path) -> Path:
    """Where to read a detector: its folder or, if an export was cut short, `INCOMING` in it."""
    return folder / INCOMING if (folder / INCOMING / CARD).is_file() else folder


def listing(folder: Path) -> list[str]:
    """The files and links under a folder, but for the card, hidden ones and Python's caches."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_visible, folders)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in filter(_is_visible, names + links)]
    return sorted({path.relative_to(folder).as_posix() for path in found} - {CARD})


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__pycache__"))


def block_folder(folder: Path, number: int, blocks: int) -> Path:
    """Where one of a pipeline's blocks keeps its files."""
    return folder / ENCODER if blocks == 1 else folder / ENCODER / str(number)


def block_prefix(number: int, blocks: int) -> str:
    """The prefix of the names of a block's trained weights."""
    return "model" if blocks == 1 else f"model{number}"
