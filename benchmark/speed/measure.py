"""A measurement, and how whole commands are timed."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from benchmark.core import paths
from benchmark.core.errors import InputError


@dataclass(frozen=True)
class Measurement:
    """One row of the table, with the plain way's figure where there is one."""

    work: str
    ours: float
    unit: str = "s"
    baseline: float | None = None
    against: str = ""
    aim: str = ""


@dataclass(frozen=True)
class Usage:
    """What a command took."""

    seconds: float
    cpu_seconds: float
    gigabytes: float


def command(*arguments: str | Path, cache: Path | None = None) -> Usage:
    """The wall time and peak memory of `python -m benchmark` in a process of its own."""
    if sys.platform == "win32":
        raise InputError("this part of `speed` measures processes as Linux and macOS do")
    variables = os.environ | ({"BENCHMARK_CACHE": str(cache)} if cache else {})
    measured = [sys.executable, "-m", "benchmark", *arguments]
    done = subprocess.run(
        [sys.executable, "-m", "benchmark.speed.usage", *measured],
        env=variables,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"`{arguments[0]}` failed: {last_line}")
    return Usage(*json.loads(done.stdout))


def cache_without_trainings(scratch: Path) -> Path:
    """A cache that has the data and word vectors of the usual one, and nothing trained."""
    cache = Path(tempfile.mkdtemp(dir=scratch))
    for kind in ("data", "vectors"):
        (paths.cache() / kind).mkdir(parents=True, exist_ok=True)
        (cache / kind).symlink_to(paths.cache() / kind)
    return cache


def table(stored: Mapping[str, Any]) -> str:
    """The measurements of a results file, as Markdown."""
    rows = []
    for part, content in stored.items():
        for found in (Measurement(**fields) for fields in content["measurements"]):
            ours = f"{_rounded(found.ours)} {found.unit}".strip()
            rows.append([part, found.work, ours, _beside(found), found.aim])
    return tabulate(rows, ["Part", "Work", "Ours", "Beside", "Aim"], "github")


def _beside(found: Measurement) -> str:
    if not found.baseline:
        return ""
    ratio = found.baseline / found.ours
    change = f"{ratio:.1f} times faster" if ratio >= 1 else f"{1 / ratio:.1f} times the cost"
    return f"{_rounded(found.baseline)} {found.unit}, {found.against}: {change}"


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"
