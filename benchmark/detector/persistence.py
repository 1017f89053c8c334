"""Saving a detector's folder, and loading it. Torch is imported only for a folder that needs it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmark.core import arrayfile, files
from benchmark.core.arrayfile import Arrays
from benchmark.core.errors import InputError, first_line
from benchmark.core.features import Array, Head
from benchmark.core.prefixes import prefixed
from benchmark.core.spec import located
from benchmark.detector.card import (
    ARRAYS,
    CALIBRATION,
    CARD,
    NOTICE,
    PLUGINS,
    SENTENCES,
    TIDIER,
    Card,
    block_folder,
    block_prefix,
    current,
)
from benchmark.detector.notice import notice
from benchmark.detector.sentences import Sentences
from benchmark.detector.upgrades import upgraded_arrays
from benchmark.estimator.estimator import Estimator
from benchmark.methods.pipeline import Block, Pipeline
from benchmark.methods.plugins import Plugin, install_all
from benchmark.methods.scorers import SCORERS, FittedScorer
from benchmark.methods.tidier import Tidier


@dataclass(frozen=True, repr=False)
class Contents:
    """All that a detector's folder holds."""

    card: Card
    pipeline: Pipeline
    estimator: Estimator
    sentences: Sentences | None = None
    calibration: Array | None = None
    """The sorted scores of the rows that set the threshold."""
    fingerprints: Array | None = None
    """The fingerprints of the training texts that the folder does not hold."""
    plugins: Sequence[Plugin] = ()


def check_plugins_fit(plugins: Sequence[Plugin]) -> None:
    """Raise if two of them have different files of one name, since their copies share a folder."""
    sources: dict[str, str] = {}
    for plugin in plugins:
        for name, source in plugin.sources.items():
            if sources.setdefault(name, source) != source:
                raise InputError(f"two plug-ins have different files called {name}: rename one")


def save(detector: Contents, folder: Path) -> None:
    """Write a detector into an empty folder, with a copy of each plug-in that it needs."""
    arrays, blocks = detector.estimator.arrays(), detector.pipeline.blocks
    for number, block in enumerate(blocks):
        block.save(block_folder(folder, number, len(blocks)))
        arrays |= prefixed(block_prefix(number, len(blocks)), block.weights())
    _check_graphs(detector.card, folder)
    if detector.pipeline.head:
        arrays |= prefixed("head", vars(detector.pipeline.head))
    if detector.estimator.tidier:
        detector.estimator.tidier.save(folder / TIDIER)
    if detector.sentences:
        files.write(folder / SENTENCES, json.dumps(detector.sentences.rows))
    if detector.fingerprints is not None:
        arrays["fingerprints"] = detector.fingerprints
    arrayfile.save(folder / ARRAYS, arrays)
    needed = set(detector.card.plugins.values())
    for plugin in detector.plugins:
        if needed & {plugin.version, plugin.version_alone}:
            for name, source in plugin.sources.items():
                files.write(folder / PLUGINS / name, source)
    save_calibrated(detector.card, detector.calibration, folder)


def _check_graphs(card: Card, folder: Path) -> None:
    """A loaded detector's ONNX graphs are copied from its old folder, which may have changed."""
    for name, expected in card.files.items():
        if name.endswith(".onnx") and files.content_hash(folder / name) != expected:
            raise InputError("the folder that this detector was loaded from has been replaced")


def save_calibrated(card: Card, scores: Array | None, folder: Path) -> None:
    """Write the files that depend on the threshold. Call it last: the card lists all the others."""
    if scores is not None:  # format 1 kept none
        files.write(folder / CALIBRATION, json.dumps(np.sort(scores).tolist()))
    files.write(folder / NOTICE, notice(card) + "\n")
    card.write(folder)


def load(path: Path, plugins: Sequence[str | Path], device: str) -> Contents:
    """Read a detector's folder. An export into it waits until that is done."""
    with files.read_lock(path):
        return _load(current(path), plugins, device)


def _load(folder: Path, plugins: Sequence[str | Path], device: str) -> Contents:
    """Check the card and every file, and only then read them."""
    card = Card.read(folder)
    card.check_files(folder)
    needed = card.needed_plugins(folder, install_all(plugins))
    for plugin in needed:
        plugin.install()  # once more, in case a later one has taken its methods' names
    with located(str(folder / CARD)):
        scorer = SCORERS.build(card.scorer)
    card.check_version("scorer", scorer)
    arrays = upgraded_arrays(arrayfile.read(folder / ARRAYS)[0], scorer)
    sentences = calibration = None
    try:
        blocks = _blocks(folder, card, arrays, scorer.reads_layers, device)
        if card.contains_training_sentences:
            sentences = Sentences(json.loads((folder / SENTENCES).read_bytes()))
    except (OSError, json.JSONDecodeError, KeyError) as error:  # format 1 has no hashes to check
        raise InputError(f"the detector in {folder} is damaged: {first_line(error)}") from None
    if CALIBRATION in card.files:
        calibration = np.array(json.loads((folder / CALIBRATION).read_bytes()))
    estimator = Estimator.from_arrays(
        arrays,
        FittedScorer.from_arrays(scorer, arrays, card.unknown_words == "rejected"),
        Tidier.load(folder / TIDIER) if TIDIER in card.files else None,
        is_private=not card.contains_training_sentences,
        rejects_unknown_words=card.unknown_words == "format 1",
    )
    pipeline = Pipeline(blocks, Head.stored_in(arrays))
    return Contents(
        card, pipeline, estimator, sentences, calibration, arrays.get("fingerprints"), needed
    )


def _blocks(
    folder: Path, card: Card, arrays: Arrays, with_layers: bool, device: str
) -> list[Block]:
    if card.runtime != "torch":
        from benchmark.detector import onnx_blocks

        if device != "cpu":
            raise InputError("an ONNX detector runs on the CPU: leave --device out")
        return onnx_blocks.load(folder)
    if not find_spec("torch"):
        raise InputError(f"{folder} needs torch: install it, or export the detector with --onnx")
    from benchmark.detector import torch_blocks

    return torch_blocks.load(folder, card, arrays, with_layers, device)
