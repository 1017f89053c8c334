"""Writing a detector's files."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmark.core import arrayfile, files
from benchmark.core.errors import InputError
from benchmark.core.prefixes import prefixed
from benchmark.detector.building.calibration import save_calibrated
from benchmark.detector.card import ARRAYS, PLUGINS, SENTENCES, block_folder, block_prefix
from benchmark.detector.detector import Detector
from benchmark.methods.plugins import Plugin
from benchmark.methods.torch_block import TorchBlock


def check_plugins_fit(plugins: Sequence[Plugin]) -> None:
    """Raise if two of them have different files of one name, since their copies share a folder."""
    sources: dict[str, str] = {}
    for plugin in plugins:
        for name, source in plugin.sources.items():
            if sources.setdefault(name, source) != source:
                raise InputError(f"two plug-ins have different files called {name}: rename one")


def save(detector: Detector, folder: Path, plugins: Sequence[Plugin] = ()) -> None:
    """Into an empty folder, with a copy of each plug-in that it needs."""
    arrays, blocks = detector.fitted.arrays(), detector.pipeline.blocks
    for number, block in enumerate(blocks):
        block.save(block_folder(folder, number, len(blocks)))
        if isinstance(block, TorchBlock):
            arrays |= prefixed(block_prefix(number, len(blocks)), block.weights())
    if detector.pipeline.head:
        arrays |= prefixed("head", vars(detector.pipeline.head))
    if detector.sentences:
        arrays |= prefixed("sentences", detector.sentences.bank.arrays())
        files.write(folder / SENTENCES, json.dumps(detector.sentences.rows))
    if detector.fingerprints is not None:
        arrays["fingerprints"] = detector.fingerprints
    arrayfile.save(folder / ARRAYS, arrays)
    for plugin in plugins:
        if plugin.version in detector.card.plugins.values():
            for name, source in plugin.sources.items():
                files.write(folder / PLUGINS / name, source)
    assert detector.calibration is not None
    save_calibrated(detector.card, detector.calibration, folder)
