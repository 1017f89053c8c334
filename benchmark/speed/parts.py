"""Every part of the speed benchmark."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from benchmark.core import stamps
from benchmark.core.errors import unknown
from benchmark.engine.provenance import provenance
from benchmark.methods.hardware import Hardware
from benchmark.speed import commands, epochs, logs, own_data, scoring, serving, table1
from benchmark.speed.measure import table

PARTS = {
    "table1": table1.table1,
    "bilstm": epochs.bilstm,
    "gpu": epochs.gpu,
    "transformer": epochs.transformer,
    "scoring": scoring.scoring,
    "startup": commands.startup,
    "export": own_data.export,
    "intents": own_data.intents,
    "scale": own_data.scale,
    "serving": serving.serving,
    "memory": serving.memory,
    "discover": logs.discover,
}


def run(parts: Sequence[str], out: Path) -> str:
    """Measure these parts, or all, into a file that keeps the others. Return all as a table."""
    for name in parts:
        if name not in PARTS:
            raise unknown("part", name, PARTS)
    stamps.check_replaceable(out, _holds_measurements)
    possible = [name for name in PARTS if name != "gpu" or torch.cuda.is_available()]
    for name in parts or possible:
        hardware = Hardware.choose("cuda", "fp32") if name == "gpu" else Hardware.choose("cpu")
        with tempfile.TemporaryDirectory() as scratch:
            found = [asdict(measurement) for measurement in PARTS[name](Path(scratch))]
        kept = json.loads(out.read_bytes()) if out.exists() else {}
        kept[name] = {"measurements": found, "provenance": provenance(hardware).content()}
        kept = {part: kept[part] for part in PARTS if part in kept}
        stamps.write(out.parent, {out.name: _as_file(kept)}, _holds_measurements)
    return table(kept)


def _as_file(kept: dict[str, Any]) -> bytes:
    return (json.dumps(kept, indent=1) + "\n").encode()


def _holds_measurements(content: bytes) -> bool:
    """Whether a file holds measurements and nothing else, laid out as `run` writes them."""
    try:
        kept = json.loads(content)
        return content == _as_file(kept) and all(
            name in PARTS and part.keys() == {"measurements", "provenance"}
            for name, part in kept.items()
        )
    except (ValueError, AttributeError):
        return False
