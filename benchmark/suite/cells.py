"""Recipes and cells, and the keys under which their work is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from benchmark.core import spelling
from benchmark.core.errors import InputError
from benchmark.core.spec import Spec, content_key, refuse_undeclared_files
from benchmark.data.split import Split, Task
from benchmark.methods.clashes import refuse_clashes
from benchmark.methods.encoders import ENCODERS, Encoder
from benchmark.methods.losses import LOSSES, Logistic, Loss, Objective
from benchmark.methods.scorers import SCORERS, Scorer
from benchmark.methods.thresholds import RULES, Rule
from benchmark.results.entries import ALL, NO_LOSS, Entry
from benchmark.suite.probes import PROBES, Probe

AnyEncoder = Annotated[Encoder, BeforeValidator(ENCODERS.build)]
AnyObjective = Annotated[Objective, BeforeValidator(LOSSES.build)]
AnyScorer = Annotated[Scorer, BeforeValidator(SCORERS.build)]
AnyRule = Annotated[Rule, BeforeValidator(RULES.build)]
AnyProbe = Annotated[Probe, BeforeValidator(PROBES.build)]

TRAINING_VERSION = 1
FEW_ROWS = 0.1
"""If less than this share of a file trains, those rows are encoded without the rest."""


class Recipe(Spec):
    """How to make a model. With a seed, it is one training."""

    task: Task
    encoder: AnyEncoder
    stages: tuple[AnyObjective, ...] = ()
    timed: bool = False

    @model_validator(mode="after")
    def _can_be_trained(self) -> Self:
        encoder = self.encoder
        for method in (encoder, *self.stages):
            refuse_undeclared_files(method)
        for part in encoder.members():
            refuse_clashes(part, Encoder)
        if any(isinstance(stage, Logistic) for stage in self.stages[:-1]):
            raise ValueError("logistic fits the final features, so it must be the last stage")
        if encoder.trains and not self.losses:
            raise ValueError(f"the encoder {encoder} trains, so it needs a `loss` that trains it")
        for loss in self.losses:
            for member in loss.members():
                refuse_clashes(member, Loss)
            if not encoder.trains and not encoder.is_one_network:
                raise ValueError(f"{loss.name} can't train on {encoder.name}: use logistic")
            if not encoder.trains and not loss.classifier():
                raise ValueError(f"{loss.name} has nothing to train in the encoder {encoder}")
            if loss.best_epoch and not loss.classifier():
                raise ValueError(f"{loss.name} trains no classifier, so it has no best epoch by F1")
            if loss.outside_rows and self.task.n_known == self.task.n_intents:
                raise ValueError(f"{loss.name} trains on held-out intents: lower known_ratio")
        return self

    @cached_property
    def losses(self) -> tuple[Loss, ...]:
        """The stages that Adam runs. A missing learning rate or batch size is the encoder's."""
        members = self.encoder.members()
        trained = next((member for member in members if member.trains), self.encoder)
        return tuple(
            stage.model_copy(
                update={
                    "lr": stage.lr or trained.lr,
                    "batch_size": stage.batch_size or trained.batch_size,
                }
            )
            for stage in self.stages
            if isinstance(stage, Loss)
        )

    @property
    def solver(self) -> Logistic | None:
        return next((stage for stage in self.stages if isinstance(stage, Logistic)), None)

    @property
    def schedule(self) -> tuple[Objective, ...]:
        return (*self.losses, self.solver) if self.solver else self.losses

    @property
    def classifier(self) -> Loss | None:
        """The loss that gives the logits. None if `logistic` gives them, or if there are none."""
        if self.solver or not self.encoder.is_one_network:
            return None
        return next(filter(None, (loss.classifier() for loss in reversed(self.losses))), None)

    @property
    def has_logits(self) -> bool:
        return bool(self.solver or self.classifier)

    @property
    def takes_out_of_scope(self) -> bool:
        return any(part.takes_out_of_scope for loss in self.losses for part in loss.members())

    @property
    def is_sparse(self) -> bool:
        return any(member.gives_sparse for member in self.encoder.members())

    def of_member(self, member: Encoder) -> "Recipe":
        """How one of the encoder's members is trained."""
        is_trained = member.trains or member is self.encoder
        stages = tuple(stage for stage in self.stages if is_trained and isinstance(stage, Loss))
        alone = member.model_copy(update={"tidy": self.tidies})
        return Recipe(task=self.task, encoder=alone, stages=stages, timed=self.timed)

    @property
    def tidies(self) -> bool:
        """All members of an encoder read the same texts, so one's `tidy` holds for all."""
        return any(encoder.tidy for encoder in (self.encoder, *self.encoder.members()))

    def split(self, seed: int) -> Split:
        """The task's split. If few of a file's rows train, the others are not encoded with them."""
        split = self.task.split(seed)
        train, joins_outside_rows = split.train, any(loss.outside_rows for loss in self.losses)
        has_own_file = all(train.pool is not rows.pool for rows in (split.validation, split.test))
        if len(train) < FEW_ROWS * len(train.pool) and has_own_file and not joins_outside_rows:
            split = replace(split, train=train.compacted())
        return split

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The key before any stage, then after each. Recipes that start alike share keys."""
        start = [TRAINING_VERSION, self.task.identity(), self.encoder.identity(), self.timed]
        keys = [content_key(start)]
        for stage in self.schedule:
            keys.append(content_key([keys[-1], stage.identity()]))
        return tuple(keys)

    @property
    def key(self) -> str:
        return self.keys[-1]

    @cached_property
    def names(self) -> dict[str, str]:
        task = self.task
        return {
            "dataset": str(task.dataset),
            "known_ratio": str(task.ratio),
            "class_draw": task.class_draw,
            "train_fraction": str(task.train_fraction),
            "out_of_scope": "keep" if task.keeps_out_of_scope else "drop",
            "shots": str(task.shots or ALL),
            "domain": task.domain or ALL,
            "calibration": task.calibration,
            "perturbation": task.perturbation,
            "encoder": str(self.encoder),
            "loss": "+".join(map(str, self.stages)) or NO_LOSS,
        }

    @cached_property
    def labels(self) -> dict[str, str | None]:
        stages = "+".join(stage.label or str(stage) for stage in self.stages)
        return {"dataset": self.task.dataset.title, "encoder": self.encoder.label, "loss": stages}

    def settings(self) -> dict[str, Any]:
        return self.model_copy(update={"stages": self.schedule}).model_dump(mode="json")


class Training(Spec):
    """A recipe under one seed."""

    recipe: Recipe
    seed: int

    @property
    def key(self) -> str:
        return self.key_after(len(self.recipe.stages))

    @property
    def family(self) -> str:
        """The key that all trainings with the same first stage share."""
        return self.key_after(min(1, len(self.recipe.stages)))

    def key_after(self, stages: int) -> str:
        return f"{self.recipe.keys[stages]}-{self.seed}"

    def __str__(self) -> str:
        task, encoder = self.recipe.task, self.recipe.encoder
        shares = {"known_ratio": task.ratio, "train_fraction": task.train_fraction}
        changed: dict[str, object] = {name: share for name, share in shares.items() if share != 1}
        changed |= task.later_options
        loss = "+".join(stage.label or stage.name for stage in self.recipe.stages)
        words = [spelling.spell(str(task.dataset), changed), encoder.label or encoder.name, loss]
        return " ".join([*filter(None, words), f"seed {self.seed}"])


@dataclass(frozen=True)
class Cell:
    """One way to train, one scorer and one rule. It exists only if the three fit together."""

    recipe: Recipe
    scorer: Scorer
    rule: Rule
    probes: tuple[Probe, ...] = ()
    swept: dict[str, str] = field(default_factory=dict, compare=False)
    added_as: str | None = None
    """The name of its row in the tables of the suite that its own extends."""

    def __post_init__(self) -> None:
        if (calibration := self.recipe.task.calibration) != "split" and self.needs_validation:
            raise InputError(
                f"`calibration: {calibration}` leaves no validation rows, which this method needs"
            )
        refuse_undeclared_files(self.scorer)
        for scorer in self.scorer.members():
            refuse_clashes(scorer, Scorer)
            if lack := _lack(self.recipe, scorer):
                raise InputError(f"{scorer.name} {lack}")
        for probe in self.probes:
            for scorer in probe.scorers():
                if lack := _lack(self.recipe, scorer):
                    raise InputError(f"the probe {probe.name} {lack}")

    @property
    def needs_validation(self) -> bool:
        """Whether it stops early on validation rows, or fits its scorer on them."""
        stops_early = any(loss.watches_validation for loss in self.recipe.losses)
        return stops_early or any(scorer.needs_validation for scorer in self.scorer.members())

    @property
    def key(self) -> tuple[str, str, str]:
        return self.entry.key

    @cached_property
    def entry(self) -> Entry:
        names = self.recipe.names | {"scorer": str(self.scorer), "threshold": str(self.rule)}
        labels = self.recipe.labels | {"scorer": self.scorer.label, "threshold": self.rule.label}
        return Entry(
            names=names,
            labels={axis: text for axis, text in labels.items() if text and text != names[axis]},
            recipe=self.recipe.key,
            scorer=self.scorer.key,
            rule=self.rule.key,
            rule_reads=self.rule.reads,
            trains_on_out_of_scope=self.recipe.takes_out_of_scope,
            swept=self.swept,
            added_as=self.added_as,
        )


def one_cell_of_each_task(cells: Sequence[Cell]) -> dict[str, Cell]:
    """One cell for each task, by the task's key, in the order in which the tasks first occur."""
    return {cell.recipe.task.key: cell for cell in cells}


def _lack(recipe: Recipe, scorer: Scorer) -> str | None:
    """If the recipe can't supply what the scorer reads, the end of a sentence that says so."""
    encoder, classifier = recipe.encoder, recipe.classifier
    if scorer.reads_logits and not recipe.has_logits:
        example = "ce" if encoder.is_one_network else "logistic"
        return (
            f"needs logits, and {encoder.name} with the loss {recipe.names['loss']} has none: "
            f"add a loss such as {example}"
        )
    if scorer.needs_open_logits and not (classifier and classifier.open_class):
        return "needs the loss n_plus_one, or another that trains an open class"
    if scorer.needs_head and classifier and not classifier.has_linear_head:
        return f"needs a linear classifier's weights, and {classifier.name} has a head of its own"
    if scorer.needs_layers and not encoder.has_layers:
        return f"needs each layer's output, and {encoder.name} has no layers: use a transformer"
    has_dense = not all(member.gives_sparse for member in encoder.members())
    if recipe.is_sparse and not (scorer.takes_sparse or (scorer.skips_sparse and has_dense)):
        return "needs dense features, and those of char_tfidf are sparse"
    return None
