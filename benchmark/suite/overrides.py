"""What the command line changes in a suite before it is validated."""

from collections.abc import Mapping, Sequence
from typing import Any

from benchmark.core import yamlfile
from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import as_list
from benchmark.data.dataset import Dataset
from benchmark.methods.losses import Loss
from benchmark.suite.grids import REGISTRIES, CellGrid, listed_rules, listed_stages
from benchmark.suite.sweeps import MEMBERS


def refuse_repeats(settings: Sequence[str], has_data: bool) -> None:
    """Refuse two values for one key, since the first would be dropped."""
    keys = [setting.partition("=")[0].strip() for setting in dict.fromkeys(settings)]
    if has_data and "dataset" in keys:
        raise InputError("--set dataset would replace --data: give one of the two")
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"--set gives {key} twice. For both values, give a list: {key}=[a, b]")


def on_dataset(settings: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """Return the options that `dataset.OPTION=VALUE` sets, and all other settings."""
    options, others = {}, []
    for setting in settings:
        key, equals, text = setting.partition("=")
        if equals and key.strip().startswith("dataset."):
            options[key.strip().removeprefix("dataset.")] = yamlfile.parse(text, f"--set {key}")
        else:
            others.append(setting)
    return options, others


def apply(grids: Sequence[CellGrid], setting: str) -> list[CellGrid]:
    """Apply `AXIS=VALUE`, `AXIS.OPTION=VALUE` or `AXIS.PART.OPTION=VALUE` to every grid."""
    key, equals, text = setting.partition("=")
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, such as loss.epochs=2, not {setting!r}")
    axis, *inner = key.strip().split(".")
    if axis not in CellGrid.model_fields:
        raise unknown("--set key", axis, CellGrid.model_fields)
    value = yamlfile.parse(text, f"--set {key}")
    setter = _Setter(axis, ".".join(inner[:-1]), inner[-1], value) if inner else None

    def change(items: Any) -> Any:
        return setter.on(items) if setter else value

    def scorer_with_changed_rules(scorer: Any) -> Any:
        if axis == "threshold" and isinstance(scorer, Mapping) and scorer.get("threshold"):
            return {**scorer, "threshold": change(scorer["threshold"])}
        return scorer

    changed = []
    for grid in grids:
        scorers = {"scorer": tuple(map(scorer_with_changed_rules, grid.scorer))}
        changed.append(
            CellGrid.model_validate(dict(grid) | scorers | {axis: change(getattr(grid, axis))})
        )
    if setter and setter.option not in setter.offered:
        raise unknown(f"option of {key.rpartition('.')[0]}", setter.option, setter.offered)
    return changed


class _Setter:
    """Sets one option on each part of an axis that has it."""

    def __init__(self, axis: str, part: str, option: str, value: Any) -> None:
        self.axis, self.part, self.option, self.value = axis, part, option, value
        self.offered: dict[str, Any] = {}
        """The options of the parts that it has met, so that a misspelled one can be refused."""

    def on(self, items: Sequence[Any]) -> tuple[Any, ...]:
        if self.axis == "loss":
            return tuple({"stages": list(map(self._set, listed_stages(item)))} for item in items)
        if self.axis == "threshold":
            items = listed_rules(items)
        return tuple(map(self._set, items))

    def _set(self, item: Any, is_member: bool = False) -> Any:
        if self.axis == "dataset":
            self.offered = Dataset.model_fields
            return {**dict(Dataset.model_validate(item)), self.option: self.value}
        if self.axis not in REGISTRIES:
            raise InputError(f"--set: {self.axis} has no options")
        options = REGISTRIES[self.axis].as_mapping(item)
        for listed in set(MEMBERS) & options.keys():
            options[listed] = [self._set(member, True) for member in as_list(options[listed])]
        if self.part not in ("", options["name"]):
            return options
        if is_member and self.axis == "loss" and self.option in Loss.model_fields:
            return options  # a member takes its epochs and rates from its stage
        fields = REGISTRIES[self.axis][options["name"]].model_fields
        self.offered |= fields
        return options | {self.option: self.value} if self.option in fields else options
