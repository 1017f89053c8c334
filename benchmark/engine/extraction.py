"""From a training to its features, by way of the cache."""

from pathlib import Path
from typing import Any

from benchmark.core import arrayfile, paths
from benchmark.core.errors import InputError
from benchmark.core.features import PARTS, Examples, Features, Head, text_array
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.core.timing import repeated_seconds
from benchmark.data.split import Split
from benchmark.engine.estimating import Fitter
from benchmark.engine.fitting import TrainedPipeline
from benchmark.engine.provenance import provenance
from benchmark.methods.torch_block import TorchBlock
from benchmark.results.records import TrainingNotes

CACHE_VERSION = 3
_NOT_CACHED = ("head", "texts", "layers", "class_names")


def trained_features(fitter: Fitter) -> tuple[Features, TrainingNotes]:
    """Return a model's features, and how it was trained. Train only if the cache lacks them.

    A timed training never uses the cache. Layers and counterexamples are not cached, so a training
    that needs them computes its features again, from the last checkpoint.
    """
    recipe, split = fitter.training.recipe, fitter.tidied
    path = paths.cached("features", fitter.training.key)
    uses_cache = not recipe.timed and split.given is None
    if uses_cache and not fitter.with_layers and (cached := _load(path, split)):
        return cached
    done = fitter.train(split, resume=not recipe.timed)
    notes = TrainingNotes(stages=done.histories, provenance=provenance(fitter.hardware))
    if recipe.timed:
        notes = notes.with_timings(encode_seconds=repeated_seconds(lambda: _encode(done, split)))
    if uses_cache and recipe.stages:
        _save(path, done.features, notes)
    return done.features, notes


def _encode(done: TrainedPipeline, split: Split) -> None:
    for trainer in done.trainers:
        test = trainer.prepared(split.test)
        block = TorchBlock(trainer.model, trainer.training.recipe.classifier)
        block.outputs(test.tokens, test.index)


def _save(path: Path, features: Features, notes: TrainingNotes) -> None:
    head = features.train.head
    arrays = prefixed("head", vars(head)) if head else {}
    for part, examples in zip(PARTS, features.parts, strict=True):
        fields = {name: value for name, value in vars(examples).items() if name not in _NOT_CACHED}
        arrays |= prefixed(part, {name: v for name, v in fields.items() if v is not None})
    arrayfile.save(path, arrays, {"version": CACHE_VERSION, "training": notes.content()})


def _load(path: Path, split: Split) -> tuple[Features, TrainingNotes] | None:
    try:
        arrays, notes = arrayfile.read(path)
    except InputError:
        return None
    if notes.get("version") != CACHE_VERSION:
        return None
    head = Head.stored_in(arrays)
    parts = []
    for part in PARTS:
        fields: dict[str, Any] = unprefixed(part, arrays)
        texts = text_array(getattr(split, part).texts)
        parts.append(Examples(**fields, head=head, texts=texts, class_names=split.classes))
    return Features(split.classes, *parts), TrainingNotes.model_validate(notes["training"])
