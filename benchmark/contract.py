"""What every scorer, loss and encoder must do, as one check for built-in methods and plug-ins."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from benchmark.core import arrayfile
from benchmark.core.deadline import OutOfTimeError
from benchmark.core.errors import InputError
from benchmark.core.features import Array, Examples, Head, Outputs, text_array
from benchmark.data.dataset import DEMO, Dataset
from benchmark.data.split import Task
from benchmark.detector.building.builder import Builder
from benchmark.detector.detector import Detector
from benchmark.detector.persistence import save
from benchmark.engine.training import Trainer
from benchmark.engine.worker import one_thread
from benchmark.methods.encoders import ENCODERS, Encoder
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import LOSSES, Loss, Objective
from benchmark.methods.scorers import SCORERS, FittedScorer, Scorer
from benchmark.methods.thresholds import IndQuantile
from benchmark.suite.cells import Cell, Recipe, Training

Method = Scorer | Objective | Encoder

SMALL_ENCODER = {"name": "bilstm", "vectors": "random", "hidden": 8}
QUERIES = ["hi", "can I renew my books online", "what is the weather on mars " * 12]
CLASSES, WIDTH, LAYERS = 4, 12, 3


def check_method(method: Method | type[Method]) -> None:
    """Raise `AssertionError`, naming the rule, unless a scorer, loss or encoder keeps them all.

    Its scores are finite. It answers the same alone and in a batch, and after saving and loading.
    It leaves its inputs unchanged. A stage that is resumed ends as an unbroken one does.

    Give the class, or an instance with options. It takes seconds, and needs no download.
    """
    part = method() if isinstance(method, type) else method
    with (
        tempfile.TemporaryDirectory() as scratch,
        _isolated(part, Path(scratch)),
        _refusals_as_failures(part),
    ):
        if isinstance(part, Scorer):
            _check_scorer(part, Path(scratch))
        else:
            _check_recipe(_recipe_around(part), Path(scratch))


@contextmanager
def _isolated(part: Method, scratch: Path) -> Iterator[None]:
    """Register the method, and give it a cache and a random state that end with the check."""
    with (
        patch.dict(part.registry, {part.name: type(part)}),
        patch.dict(os.environ, BENCHMARK_CACHE=str(scratch / "cache")),
        torch.random.fork_rng(),
        one_thread(),
    ):
        yield


@contextmanager
def _refusals_as_failures(part: Method) -> Iterator[None]:
    """Turn the harness's own refusals of a method into the check's failure."""
    try:
        yield
    except FloatingPointError as error:
        raise AssertionError(f"{part.name} is not finite: {error}") from error
    except InputError as error:
        raise AssertionError(str(error)) from error
    except ValueError as error:
        if "read-only" not in str(error):
            raise
        raise AssertionError(f"{part.name} changes its inputs") from error


def _check_scorer(scorer: Scorer, scratch: Path) -> None:
    train, validation, test = _parts()
    queries = test.unlabelled()
    fitted = FittedScorer.fit(scorer, train, validation)
    together = _answers(fitted, queries)
    if not all(map(_equal, (train, validation, test), _parts())):
        raise AssertionError(f"{scorer.name} changes its inputs")
    alone = np.hstack([_answers(fitted, queries.take(slice(n, n + 1))) for n in range(len(test))])
    _require_same(alone, together, f"{scorer.name} answers differently alone and in a batch")

    arrayfile.save(scratch / "state", fitted.arrays())
    rebuilt = SCORERS.build(scorer.settings())
    loaded = FittedScorer.from_arrays(rebuilt, arrayfile.read(scratch / "state")[0], False)
    # Fitting again on other rows shows up anything that is kept outside the state.
    FittedScorer.fit(scorer, validation, train)
    changes = f"{scorer.name} changes when saved and loaded"
    try:
        _require_same(_answers(loaded, queries), together, changes)
    except (AttributeError, TypeError) as error:  # it reads what `fit` left on the instance
        raise AssertionError(f"{changes}: keep all that `fit` learns in the state") from error


def _answers(fitted: FittedScorer, rows: Outputs) -> Array:
    return np.stack([fitted.scores(rows), fitted.classes(rows)])


def _parts() -> tuple[Examples, Examples, Examples]:
    return _examples(160, 0), _examples(60, 1), _examples(9, 2)


def _examples(count: int, seed: int) -> Examples:
    """Rows around their classes' centres, with all that a scorer may ask to read."""
    centres = np.random.default_rng(0).uniform(0, 3, (CLASSES, WIDTH)).astype(np.float32)
    random, labels = np.random.default_rng([1, seed]), np.arange(count) % CLASSES
    embeddings = np.abs(centres[labels] + random.standard_normal((count, WIDTH), np.float32))
    head = Head(centres / 4, 2 - (centres**2).sum(1) / 8)
    demo = Dataset(name=DEMO).load()
    texts = demo.train.texts
    return Examples(
        embeddings,
        logits=head.logits(Outputs(embeddings)),
        open_logits=random.standard_normal(count, np.float32),
        head=head,
        layers=embeddings[:, None] + random.standard_normal((count, LAYERS, WIDTH), np.float32),
        texts=text_array([texts[row] for row in random.permutation(len(texts))[:count]]),
        labels=labels,
        class_names=tuple(demo.intents[:CLASSES]),
    )


def _equal(first: Examples, second: Examples) -> bool:
    names = [field.name for field in fields(Examples) if field.name != "head"]
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in names)


def _recipe_around(part: Objective | Encoder) -> Recipe:
    """A recipe that trains this loss or encoder on the demo set in seconds."""
    task = Task(dataset=Dataset(name=DEMO), known_ratio=0.75)
    if isinstance(part, Encoder):
        stages = [LOSSES.build("ce(epochs=2)")] if part.trains else []
        return Recipe(task=task, encoder=part, stages=tuple(stages))
    if isinstance(part, Loss):
        short = part.model_copy(update={"epochs": 2, "batch_size": 50})
        return Recipe(task=task, encoder=ENCODERS.build(SMALL_ENCODER), stages=(short,))
    return Recipe(task=task, encoder=ENCODERS.build("tfidf"), stages=(part,))


def _check_recipe(recipe: Recipe, scratch: Path) -> None:
    name = f"{recipe.encoder.name} with the loss {recipe.names['loss']}"
    for member in recipe.encoder.members():
        if recipe.of_member(member).losses:
            _check_resuming(Training(recipe=recipe.of_member(member), seed=0), name)
    if any(loss.outside_rows for loss in recipe.losses):
        return  # it trains on held-out intents, so it makes no detector
    cell = Cell(recipe, SCORERS.build("energy" if recipe.has_logits else "knn"), IndQuantile())
    made, _ = Builder(cell, 0, Hardware()).build()
    # A text of unknown words would get one fixed score, which could hide a fault.
    fitted = replace(made.estimator.fitted, rejects_unknown=False)
    made = replace(made, estimator=replace(made.estimator, fitted=fitted))
    made = replace(made, card=made.card.model_copy(update={"unknown_words": "scored"}))
    together = made.judge(QUERIES).scores
    alone = np.concatenate([made.judge([text]).scores for text in QUERIES])
    _require_same(alone, together, f"{name} answers differently alone and in a batch")
    save(made, scratch / "detector")
    loaded = Detector.load(scratch / "detector")
    _require_same(loaded.judge(QUERIES).scores, together, f"{name} changes when saved and loaded")


def _check_resuming(training: Training, name: str) -> None:
    split = training.recipe.split(0)
    split = replace(split, out_of_scope=split.outside)  # the demo set has no such training rows
    unbroken = Trainer(training, split, Hardware(), resume=False)
    rows = unbroken.prepared(split.train)
    before = rows.tokens.values.clone()
    unbroken.fit()
    if not torch.equal(before, rows.tokens.values):
        raise AssertionError(f"{name} changes its inputs")
    with suppress(OutOfTimeError):
        Trainer(training, split, Hardware()).fit(most_epochs=1)
    resumed = Trainer(training, split, Hardware())
    resumed.fit()
    weights = resumed.model.learned()
    if not all(
        torch.equal(weights[key], weight) for key, weight in unbroken.model.learned().items()
    ):
        raise AssertionError(f"{name} ends differently when its stage is resumed")


def _require_same(first: Array, second: Array, message: str) -> None:
    """Raise if two arrays differ by more than rounding, relative to each row's spread."""
    allowed = 1e-3 * second.std(-1, keepdims=True) + 1e-5 * np.abs(second)
    if (np.abs(first - second) > allowed).any():
        raise AssertionError(message)
