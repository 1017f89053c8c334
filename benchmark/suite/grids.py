"""An entry under a suite's `cells`: a grid whose lists multiply."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Annotated, Any, TypeVar

from pydantic import Field

from benchmark.core import spelling
from benchmark.core.errors import InputError
from benchmark.core.prefixes import prefixed
from benchmark.core.spec import OneOrMore, Registry, Spec, as_list, located
from benchmark.data.split import Task
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS
from benchmark.methods.thresholds import EVERY_RULE, RULES
from benchmark.results.entries import NO_LOSS, TASK_AXES
from benchmark.suite.auto_model import is_auto, with_model_for
from benchmark.suite.cells import Cell, Recipe
from benchmark.suite.probes import PROBES
from benchmark.suite.sweeps import Variant, combinations, variants

MAX_CELLS = 100_000
REGISTRIES: dict[str, Registry[Any]] = {
    "encoder": ENCODERS,
    "loss": LOSSES,
    "scorer": SCORERS,
    "threshold": RULES,
}
Choices = Annotated[OneOrMore[Any], Field(min_length=1)]
T = TypeVar("T")


class CellGrid(Spec):
    """A grid holds its lists as they were written, and `expand` checks their items."""

    dataset: Choices
    known_ratio: Choices = (1.0,)
    class_draw: Choices = ("uniform",)
    train_fraction: Choices = (1.0,)
    out_of_scope: Choices = (None,)
    shots: Choices = (None,)
    domain: Choices = (None,)
    calibration: Choices = ("split",)
    perturbation: Choices = ("none",)
    encoder: Choices
    loss: Choices = (None,)
    scorer: Choices
    threshold: Choices = ("ind_quantile",)
    probes: OneOrMore[Any] = ()
    timed: bool = False

    def expand(self, all_timed: bool, room: int) -> Iterator[Cell]:
        """Yield the grid's cells. Raise before the first if there are more than `room`."""
        encoders = self._each("encoder", partial(_parts, "encoder"))
        losses = self._each("loss", _schedules)
        with located("threshold"):
            grid_rules = _rules(self.threshold)
        scorings = self._each("scorer", partial(_scorings, grid_rules))
        probes = tuple(self._each("probes", lambda given: [PROBES.build(given)]))
        settings = [getattr(self, axis) for axis in TASK_AXES]
        recipes = math.prod(map(len, [*settings, encoders, losses]))
        if (size := recipes * sum(len(rules) for _, rules in scorings)) > room:
            raise InputError(
                f"with {size:,} more cell(s) for each seed, the suite is too large: over all seeds "
                f"the limit is {MAX_CELLS:,}"
            )
        timed = self.timed or all_timed
        for values in product(*settings):
            task = Task.model_validate(dict(zip(TASK_AXES, values, strict=True)))
            for encoder, loss in product(encoders, losses):
                with_model = with_model_for(task.dataset, encoder.value)
                recipe = Recipe(task=task, encoder=with_model, stages=loss.value, timed=timed)
                for scorer, rules in scorings:
                    for rule in rules:
                        swept = encoder.swept | loss.swept | scorer.swept | rule.swept
                        yield Cell(recipe, scorer.value, rule.value, probes, swept)

    @property
    def picks_its_model(self) -> bool:
        """Whether an encoder says `model: auto`."""
        return any(is_auto(part.value) for item in self.encoder for part in _parts("encoder", item))

    def _each(self, axis: str, build: Callable[[Any], list[T]]) -> list[T]:
        """Build every item of one of the grid's lists. An error is placed at its item."""
        built, items = [], getattr(self, axis)
        for number, item in enumerate(items):
            place = (axis, number) if len(items) > 1 else (axis,)
            with located(*place):
                built += build(item)
        return built


def listed_stages(given: Any) -> Sequence[Any]:
    """The stages of `kncl+ce`, of `{stages: [...]}`, or of a single loss."""
    if given is None or given == NO_LOSS:
        return []
    if isinstance(given, str) and given not in LOSSES:
        return spelling.split(given, "+")
    if isinstance(given, Mapping) and "stages" in given:
        if len(given) > 1:
            raise InputError("`stages` stands alone: put each option on its stage")
        return list(as_list(given["stages"]))
    return [given]


def listed_rules(given: Any) -> list[Any]:
    """The rules as a list, with `all` written out."""
    return [rule for item in as_list(given) for rule in (EVERY_RULE if item == "all" else [item])]


def _parts(axis: str, given: Any) -> list[Variant]:
    """Build an encoder, loss, scorer or rule, once for each combination of its swept options."""
    registry = REGISTRIES[axis]
    return [
        Variant(registry.build(variant.value), prefixed(axis, variant.swept))
        for variant in variants(given, registry)
    ]


def _schedules(given: Any) -> list[Variant]:
    return combinations([_parts("loss", stage) for stage in listed_stages(given)])


def _rules(given: Any) -> list[Variant]:
    return [variant for rule in listed_rules(given) for variant in _parts("threshold", rule)]


def _scorings(grid_rules: list[Variant], given: Any) -> list[tuple[Variant, list[Variant]]]:
    """Each variant of a scorer, with the rules that it names, or else with the grid's."""
    options = SCORERS.as_mapping(given)
    with located("threshold"):
        rules = _rules(named) if (named := options.pop("threshold", None)) else grid_rules
    return [(scorer, rules) for scorer in _parts("scorer", options)]
