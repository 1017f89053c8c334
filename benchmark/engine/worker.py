"""Carrying out one task: train once, score many times, and store a record."""

import json
import math
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from benchmark.core import deadline, files, paths
from benchmark.core.errors import first_line
from benchmark.engine.estimating import Fitter
from benchmark.engine.evaluation import evaluate, row_counts
from benchmark.engine.extraction import trained_features
from benchmark.engine.plan import Work
from benchmark.engine.provenance import provenance
from benchmark.methods.hardware import Hardware, Precision
from benchmark.methods.plugins import Plugin
from benchmark.results.records import FORMAT, Probed, RecipeSettings, Record, now
from benchmark.results.rows import RowsByScorer
from benchmark.results.store import Store, sound_rows
from benchmark.suite.cells import Recipe


@dataclass(frozen=True)
class RunOptions:
    """How a run works. None of this changes a key."""

    results: Path
    device: str = "auto"
    precision: Precision = "auto"
    deadline: float = math.inf
    plugins: tuple[Plugin, ...] = ()
    with_reference: bool = False

    def store(self) -> Store:
        return Store(self.results, Store(paths.REFERENCE) if self.with_reference else None)


@dataclass
class Outcome:
    """What became of one training."""

    training: str
    records: list[tuple[Record, RowsByScorer]] = field(default_factory=list)
    """The new record and any that the worker's store already had, each with its rows."""
    out_of_time: bool = False
    errors: list[str] = field(default_factory=list)
    traces: list[str] = field(default_factory=list)

    @contextmanager
    def surviving(self, what: str) -> Iterator[None]:
        """Note an error and go on: a failed cell never costs the others."""
        try:
            yield
        except deadline.OutOfTimeError:
            self.out_of_time = True
        except Exception as error:
            self.errors.append(f"{what}: {type(error).__name__}: {first_line(error)}")
            self.traces.append(traceback.format_exc())


def perform(task: Sequence[Work], options: RunOptions) -> Iterator[Outcome]:
    """Carry out a task's trainings in turn, and yield an outcome for each, even if it fails."""
    for work in task:
        outcome = Outcome(work.training.key)
        with outcome.surviving("training"), one_thread(), deadline.at(options.deadline):
            _perform(work, options, outcome)
        yield outcome


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums depend on the thread count, so results agree only if it is always the same."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(before)


def hardware_for(recipe: Recipe, options: RunOptions) -> Hardware:
    """The device and precision asked for, but float32 where the encoder takes no bfloat16."""
    hardware = Hardware.choose(options.device, options.precision)
    takes_bf16 = all(member.bf16_on_gpu for member in recipe.encoder.members())
    return hardware if hardware.device == "cpu" or takes_bf16 else replace(hardware, bf16=False)


def _perform(planned: Work, options: RunOptions, outcome: Outcome) -> None:
    training = planned.training
    deadline.check()
    # Another run may be at the same training. Wait for it, then do only what it left.
    with files.lock(paths.cache() / "checkpoints" / training.family):
        store = options.store()
        if not training.recipe.timed:
            stored = store.records_of(training.key).items()
            outcome.records += [(record, sound_rows(path, record)) for path, record in stored]
        if work := planned.left(store):
            record, rows = _new_record(work, options, outcome)
            if record.evaluations or record.probes:
                store.add(record, rows)
                outcome.records.append((record, rows))


def _new_record(work: Work, options: RunOptions, outcome: Outcome) -> tuple[Record, RowsByScorer]:
    """Train, score and probe. A scorer or probe that fails is left out, and noted in `outcome`."""
    training = work.training
    hardware = hardware_for(training.recipe, options)
    split = training.recipe.split(training.seed)
    with_layers = any(scoring.scorer.reads_layers for scoring in work.scorings)
    fitter = Fitter(training, split, hardware, with_layers)
    features, notes = trained_features(fitter)
    with deadline.at(math.inf):  # no fold is cached, so one that stopped would be lost
        splits = fitter.folds if training.recipe.task.is_cross_validated else []
        folds = [fitter.trained_fold(fold) for fold in splits]
    evaluations, rows, probes = [], {}, []
    for scoring in work.scorings:
        with outcome.surviving(str(scoring.scorer)):
            evaluation, scored = evaluate(fitter, features, folds, scoring)
            evaluations.append(evaluation)
            rows[evaluation.key] = scored
    for probe in work.probes:
        with outcome.surviving(probe.name):
            found = probe.measure(features, split)
            json.dumps(found, allow_nan=False)  # so that this probe fails, and not its record
            probes.append(Probed(key=probe.key, probe=probe.model_dump(mode="json"), **found))
    record = Record(
        format=FORMAT,
        key=training.key,
        seed=training.seed,
        created=now(),
        settings=RecipeSettings.model_validate(training.recipe.settings()),
        data=training.recipe.task.dataset.summary().digest,
        classes=list(split.classes),
        rows=row_counts(split),
        training=notes,
        evaluations=evaluations,
        probes=probes,
        provenance=provenance(hardware),
    )
    return record, rows
