"""Whole commands: how soon they answer, and what a second worker gains."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmark.core import files, paths, yamlfile
from benchmark.speed.measure import Measurement, cache_without_trainings, command

REPEATS = 3
GDA_SAMPLE = ("dataset=clinc_imbalanced", "known_ratio=0.25", "loss=lmcl")


def startup(scratch: Path) -> Iterator[Measurement]:
    """Commands that have little to do."""

    def seconds(*arguments: str | Path) -> float:
        return median(command(*arguments).seconds for _ in range(REPEATS))

    store = shutil.copytree(paths.REFERENCE, scratch / "finished")
    yield Measurement("--help", seconds("--help"), aim="1 s")
    finished = seconds("run", "clinc_full", "--seeds", "1", "--results", store)
    yield Measurement("run on a finished suite", finished, aim="3 s")
    report: list[str | Path] = ["report", "--out", scratch / "report", "--latex"]
    bare = seconds(*report, "--results", paths.REFERENCE)
    yield Measurement("report --latex, the four tables", bare, aim="5 s")
    report += ["--all", "--csv"]
    shipped = seconds(*report, "--no-figures", "--results", paths.REFERENCE)
    yield Measurement("report --all on the reference, tables", shipped, aim="10 s")
    own = seconds(*report, "--no-figures", "--results", store)
    yield Measurement("report --all on as large a store of your own, tables", own, aim="10 s")
    whole = command(*report, "--html", "--results", store)
    yield Measurement("The same with figures and the page", whole.seconds)


def workers(scratch: Path) -> Iterator[Measurement]:
    """The same trainings on one worker, on two, and shared out by hand to two plain processes."""

    def seconds(suite: str | Path, only: Sequence[str], *flags: str) -> float:
        cache = cache_without_trainings(scratch)
        filters = [f"--only={one}" for one in only]
        return command("run", suite, *filters, *flags, f"--results={cache}", cache=cache).seconds

    whole = _gda_suite(scratch, seeds=[0, 1, 2, 3])
    seconds(whole, GDA_SAMPLE, "--set=loss.epochs=1")  # so that no timed run makes word vectors
    one, two = seconds(whole, GDA_SAMPLE), seconds(whole, GDA_SAMPLE, "--jobs=2")
    work = "4 GDA trainings, two workers"
    yield Measurement(work, two, "s", one, "one worker", "1.7 times faster")

    halves = [_gda_suite(scratch, seeds=[0, 2]), _gda_suite(scratch, seeds=[1, 3])]
    with ThreadPoolExecutor(2) as pool:
        by_hand = max(pool.map(lambda half: seconds(half, GDA_SAMPLE), halves))
    yield Measurement("The same, in two plain processes", by_hand, "s", one, "one worker")

    tiny = ["loss=ce", "scorer=msp"]
    costs = [seconds("smoke", tiny, "--jobs=2") - seconds("smoke", tiny) for _ in range(REPEATS)]
    yield Measurement("Starting and closing two workers", median(costs))


def _gda_suite(scratch: Path, seeds: list[int]) -> Path:
    path = Path(tempfile.mkdtemp(dir=scratch)) / "gda_table2.yaml"
    files.write(path, json.dumps(yamlfile.load(paths.SUITES / path.name) | {"seeds": seeds}))
    return path
