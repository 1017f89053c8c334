"""From a recipe and a split to a trained pipeline, and its outputs on that split."""

from dataclasses import dataclass, replace

import torch

from benchmark.core.features import Examples, Features, Outputs
from benchmark.data import privacy
from benchmark.data.split import Split
from benchmark.engine.training import Trainer, reseed
from benchmark.methods.encoders import CharTfidf
from benchmark.methods.hardware import Hardware
from benchmark.methods.pipeline import Block, Pipeline
from benchmark.methods.torch_block import TorchBlock
from benchmark.results.records import History
from benchmark.sources.corpus import Rows
from benchmark.suite.cells import Training


@dataclass(frozen=True)
class TrainedPipeline:
    """A trained pipeline, with its outputs on the split and what trained it."""

    split: Split
    pipeline: Pipeline
    features: Features
    histories: list[History]
    trainers: list[Trainer]


def fit(
    training: Training,
    split: Split,
    hardware: Hardware,
    *,
    resume: bool = False,
    with_layers: bool = False,
) -> TrainedPipeline:
    """Train each member of the encoder alone, then the solver's classifier on all of them."""
    recipe = training.recipe
    blocks: list[Block] = []
    by_block: list[list[Outputs]] = []
    histories, trainers, noisy = [], [], None
    for member in recipe.encoder.members():
        seen = privacy.as_learned(split, member.stores_words)
        if isinstance(member, CharTfidf):
            blocks.append(member.fit(seen.train.texts))
            by_block.append([blocks[-1].read(rows.texts) for rows in _parts_to_read(seen)])
            continue
        alone = Training(recipe=recipe.of_member(member), seed=training.seed)
        trainer = Trainer(alone, seen, hardware, resume)
        histories += trainer.fit()
        block = TorchBlock(trainer.model, recipe.classifier, with_layers)
        by_block.append([_outputs(block, trainer, rows) for rows in _parts_to_read(seen)])
        if recipe.losses and member is recipe.encoder:
            reseed(training.seed, 0, 0)
            train = trainer.prepared(seen.train)
            noisy = block.outputs(train.tokens, train.index, dropout=True).embeddings
        blocks.append(block)
        trainers.append(trainer)

    pipeline, examples = Pipeline(blocks), []
    for rows, *outputs in zip(_parts_to_read(privacy.as_learned(split)), *by_block, strict=True):
        combined = pipeline.combine(outputs, rows.texts)
        labels = split.labels(rows)
        examples.append(Examples(**vars(combined), labels=labels, class_names=split.classes))
    examples[0] = replace(examples[0], noisy=noisy)
    if recipe.solver:
        head = recipe.solver.solve(examples[0])
        pipeline = replace(pipeline, head=head)
        examples = [rows.classified_by(head) for rows in examples]
    return TrainedPipeline(split, pipeline, Features(split.classes, *examples), histories, trainers)


def _parts_to_read(split: Split) -> tuple[Rows, ...]:
    """The parts of `Features`, in their order."""
    has_counterexamples = split.given is not None and len(split.out_of_scope)
    return (*split.parts, split.out_of_scope) if has_counterexamples else split.parts


def _outputs(block: TorchBlock, trainer: Trainer, rows: Rows) -> Outputs:
    """A block's outputs for these rows, from the tokens that training has already prepared."""
    prepared = trainer.prepared(rows)
    outputs = block.outputs(prepared.tokens, prepared.index)
    if block.with_layers:
        with trainer.model.hardware.autocast():
            layers = trainer.model.network.layers(rows.pool, torch.tensor(rows.index), cache=True)
        outputs = replace(outputs, layers=layers.numpy())
    return replace(outputs, unknown=block.unknown(rows.texts))
