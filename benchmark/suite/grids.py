"""An entry under a suite's `cells`: a grid whose lists multiply."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, Any, TypeVar

from pydantic import Field

from benchmark.core import spelling
from benchmark.core.errors import InputError
from benchmark.core.prefixes import prefixed
from benchmark.core.spec import OneOrMore, Spec, as_list, located
from benchmark.data.split import Task
from benchmark.methods.encoders import ENCODERS, Encoder
from benchmark.methods.losses import LOSSES, Objective
from benchmark.methods.scorers import SCORERS, Scorer
from benchmark.methods.thresholds import EVERY_RULE, RULES, Rule
from benchmark.results.entries import NO_LOSS, TASK_AXES
from benchmark.suite.auto_model import is_auto, with_model_for
from benchmark.suite.cells import Cell, Recipe
from benchmark.suite.probes import PROBES
from benchmark.suite.sweeps import Variant, combinations, variants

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

    @property
    def least_size(self) -> int:
        """The number of cells if no option is swept. It is known before anything is built."""
        recipes = math.prod(len(getattr(self, axis)) for axis in (*TASK_AXES, "encoder", "loss"))
        return recipes * sum(len(listed_rules(self._rules_of(scorer))) for scorer in self.scorer)

    def expand(self, all_timed: bool) -> Iterator[Cell]:
        timed = self.timed or all_timed
        encoders, losses = self._each("encoder", _encoders), self._each("loss", _schedules)
        with located("threshold"):
            _rules(self.threshold)
        scorings = self._each("scorer", self._scorings)
        probes = tuple(self._each("probes", lambda given: [PROBES.build(given)]))
        for values in product(*(getattr(self, axis) for axis in TASK_AXES)):
            task = Task.model_validate(dict(zip(TASK_AXES, values, strict=True)))
            for encoder, loss in product(encoders, losses):
                with_model = with_model_for(task.dataset, encoder.value)
                recipe = Recipe(task=task, encoder=with_model, stages=loss.value, timed=timed)
                for scoring in scorings:
                    swept = encoder.swept | loss.swept | scoring.swept
                    scorer, rule = scoring.value
                    yield Cell(recipe, scorer, rule, probes, swept)

    @property
    def picks_its_model(self) -> bool:
        """Whether an encoder says `model: auto`."""
        return any(is_auto(encoder.value) for encoder in self._each("encoder", _encoders))

    def _each(self, axis: str, build: Callable[[Any], list[T]]) -> list[T]:
        built, items = [], getattr(self, axis)
        for number, item in enumerate(items):
            place = (axis, number) if len(items) > 1 else (axis,)
            with located(*place):
                built += build(item)
        return built

    def _rules_of(self, scorer: Any) -> Any:
        """The threshold rules that a scorer names for itself, or else the grid's."""
        scorers_rules = scorer.get("threshold") if isinstance(scorer, Mapping) else None
        return scorers_rules or self.threshold

    def _scorings(self, given: Any) -> list[Variant[tuple[Scorer, Rule]]]:
        options = SCORERS.as_mapping(given)
        with located("threshold"):
            rules = _rules(self._rules_of(options))
        options.pop("threshold", None)
        found = []
        for variant in variants(options, SCORERS):
            scorer, swept = SCORERS.build(variant.value), prefixed("scorer", variant.swept)
            found += [Variant((scorer, rule.value), swept | rule.swept) for rule in rules]
        return found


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


def _encoders(given: Any) -> list[Variant[Encoder]]:
    return [
        Variant(ENCODERS.build(variant.value), prefixed("encoder", variant.swept))
        for variant in variants(given, ENCODERS)
    ]


def _schedules(given: Any) -> list[Variant[tuple[Objective, ...]]]:
    return [
        Variant(tuple(map(LOSSES.build, stages.value)), prefixed("loss", stages.swept))
        for stages in combinations([variants(stage, LOSSES) for stage in listed_stages(given)])
    ]


def _rules(given: Any) -> list[Variant[Rule]]:
    return [
        Variant(RULES.build(variant.value), prefixed("threshold", variant.swept))
        for rule in listed_rules(given)
        for variant in variants(rule, RULES)
    ]
