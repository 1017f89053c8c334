"""Whole commands: how soon they answer, and what a second worker gains."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmark.core import paths
from benchmark.speed.measure import Measurement, cache_without_trainings, command

REPEATS = 3


def startup(scratch: Path) -> Iterator[Measurement]:
    """Commands that have little to do."""

    def seconds(*arguments: str | Path) -> float:
        return median(command(*arguments).seconds for _ in range(REPEATS))

    store = shutil.copytree(paths.REFERENCE, scratch / "finished")
    yield Measurement("--help", seconds("--help"), aim="1 s")
    finished = seconds("run", "clinc_full", "--seeds", "1", "--results", store)
    yield Measurement("run on a finished suite", finished, aim="3 s")
    report: list[str | Path] = ["report", "--out", scratch / "report", "--latex", "--csv"]
    shipped = seconds(*report, "--no-figures", "--results", paths.REFERENCE)
    yield Measurement("report on the reference, tables", shipped, aim="10 s")
    own = seconds(*report, "--no-figures", "--results", store)
    yield Measurement("report on as large a store of your own, tables", own, aim="10 s")
    whole = command(*report, "--html", "--results", store)
    yield Measurement("The same with figures and the page", whole.seconds)


def workers(scratch: Path) -> Iterator[Measurement]:
    """The same trainings on one worker and on two, and the most that two cores can gain here."""
    sample = ["dataset=clinc_imbalanced", "known_ratio=0.25", "loss=lmcl"]
    arguments = ["gda_table2", "--seeds", "4", *(x for only in sample for x in ("--only", only))]

    def seconds(jobs: str) -> float:
        cache = cache_without_trainings(scratch)
        return command("run", *arguments, "--jobs", jobs, "--results", cache, cache=cache).seconds

    one, two = seconds("1"), seconds("2")
    yield Measurement(
        "4 GDA trainings, two workers", two, "s", one, "one worker", "1.7 times faster"
    )
    with ThreadPoolExecutor(2) as pool:
        side_by_side = max(pool.map(seconds, ["1", "1"]))
    work = "Two plain processes that each do all 4: half their time"
    yield Measurement(work, side_by_side / 2, "s", one, "one worker")
