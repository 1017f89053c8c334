"""From a detector's folder to a `Detector`. Torch is imported only for a folder that needs it."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmark.core import arrayfile, files
from benchmark.core.arrayfile import Arrays
from benchmark.core.errors import InputError, first_line
from benchmark.core.features import Head
from benchmark.core.prefixes import unprefixed
from benchmark.core.spec import located
from benchmark.detector.card import ARRAYS, CALIBRATION, CARD, SENTENCES, Card, current
from benchmark.detector.detector import Detector, Sentences
from benchmark.methods.bank import Bank
from benchmark.methods.pipeline import Block, Pipeline
from benchmark.methods.plugins import install_all
from benchmark.methods.scorers import SCORERS, Fitted


def load(path: Path, plugins: Sequence[str | Path], device: str) -> Detector:
    """An export into this folder waits until the detector has been read."""
    with files.held_still(path):
        return _load(current(path), plugins, device)


def _load(folder: Path, plugins: Sequence[str | Path], device: str) -> Detector:
    """Check the card and every file, and only then read them."""
    card = Card.read(folder)
    card.check_files(folder)
    for plugin in card.needed_plugins(folder, install_all(plugins)):
        plugin.install()  # once more, in case a later one has taken its methods' names
    with located(str(folder / CARD)):
        scorer = SCORERS.build(card.scorer)
    card.check_version("scorer", scorer)
    arrays, _ = arrayfile.read(folder / ARRAYS)
    try:
        blocks = _blocks(folder, card, arrays, scorer.reads_layers, device)
        sentences = _sentences(folder, arrays) if card.contains_training_sentences else None
    except (OSError, json.JSONDecodeError, KeyError) as error:  # format 1 has no hashes to tell by
        raise InputError(f"the detector in {folder} is damaged: {first_line(error)}") from None
    head = Head.stored_in(arrays)
    fitted = Fitted.from_arrays(scorer, arrays, rejects_unknown=card.unknown_words == "rejected")
    calibration = None
    if CALIBRATION in card.files:
        calibration = np.array(json.loads((folder / CALIBRATION).read_bytes()))
    return Detector(
        card, Pipeline(blocks, head), fitted, sentences, calibration, arrays.get("fingerprints")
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


def _sentences(folder: Path, arrays: Arrays) -> Sentences:
    rows = json.loads((folder / SENTENCES).read_bytes())
    if "sentences" in arrays:  # format 1
        return Sentences(rows, Bank(arrays["sentences"]))
    return Sentences(rows, Bank.from_arrays(unprefixed("sentences", arrays)))
