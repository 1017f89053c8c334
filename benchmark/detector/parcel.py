"""A detector's folder in memory, which is what a pickle or a copy of the detector is made from."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path

from benchmark.core import files
from benchmark.detector import persistence
from benchmark.detector.card import CARD, PLUGINS, Card, listing


def files_of(detector: persistence.Contents) -> dict[str, bytes]:
    """The content of each file that the detector's folder would hold."""
    with tempfile.TemporaryDirectory() as name:
        persistence.save(detector, folder := Path(name))
        return {file: (folder / file).read_bytes() for file in [*listing(folder), CARD]}


def opened(contents: Mapping[str, bytes]) -> persistence.Contents:
    """The detector of those files. Its plug-ins are run, since a pickle is trusted with code."""
    folder = Path(tempfile.mkdtemp())
    try:
        for file, content in contents.items():
            files.write(folder / file, content)
        plugins = [folder / PLUGINS / name for name in Card.read(folder).plugins]
        detector = persistence.load(folder, plugins, "cpu")
    except BaseException:
        shutil.rmtree(folder)
        raise
    # An encoder may read its files again for as long as it lives.
    weakref.finalize(detector.pipeline, shutil.rmtree, folder, ignore_errors=True)
    return detector
