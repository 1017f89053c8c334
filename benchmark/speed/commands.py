"""How soon whole commands answer."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmark.core import paths
from benchmark.speed.measure import Measurement, command

REPEATS = 3


def startup(scratch: Path) -> Iterator[Measurement]:
    """Time commands that have little to do but start."""

    def seconds(*arguments: str | Path) -> float:
        return median(command(*arguments).seconds for _ in range(REPEATS))

    yield Measurement("--help", seconds("--help"), aim="1 s")
    store = shutil.copytree(paths.REFERENCE, scratch / "finished")
    finished = seconds("run", "clinc_full", "--seeds", "1", "--results", store)
    yield Measurement("run on a finished suite", finished, aim="1 s")
    report: list[str | Path] = ["report", "--latex", "--results", paths.REFERENCE]
    report += ["--out", scratch / "report"]
    yield Measurement("report --latex, the four tables", seconds(*report), aim="5 s")
    everything = seconds(*report, "--all", "--csv", "--no-figures")
    yield Measurement("report --all, without figures", everything, aim="10 s")
