"""Every part of the speed benchmark."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from benchmark.core import files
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
    possible = [name for name in PARTS if name != "gpu" or torch.cuda.is_available()]
    for name in parts or possible:
        hardware = Hardware.choose("cuda", "fp32") if name == "gpu" else Hardware.choose("cpu")
        with tempfile.TemporaryDirectory() as scratch:
            found = [asdict(measurement) for measurement in PARTS[name](Path(scratch))]
        kept = json.loads(out.read_bytes()) if out.exists() else {}
        kept[name] = {"measurements": found, "provenance": provenance(hardware).content()}
        kept = {part: kept[part] for part in PARTS if part in kept}
        files.write(out, json.dumps(kept, indent=1) + "\n")
    return table(kept)
