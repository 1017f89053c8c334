"""A suite's exact rows, each with an id that names its task, seed and part."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmark.core import stamps
from benchmark.core.features import PARTS
from benchmark.core.spreadsheet import as_csv, opens_a_formula
from benchmark.data.split import Split, Task
from benchmark.engine.job import Job
from benchmark.results.entries import TASK_AXES, group
from benchmark.sources.corpus import OOD, OUT_OF_SCOPE
from benchmark.suite.cells import one_cell_of_each_task

log = logging.getLogger(__name__)

COLUMNS = ["id", "dataset", "known_ratio", "seed", "part", "text", "label", "is_ood"]


@dataclass(frozen=True)
class Draw:
    """One task under one seed. A method trains once on each."""

    task: Task
    seed: int
    split: Split

    @cached_property
    def name(self) -> str:
        """The start of its rows' ids. The `t` keeps a spreadsheet from reading a number."""
        return f"t{self.task.key[:8]}-s{self.seed}"

    def ids(self, part: str) -> list[str]:
        return [f"{self.name}-{part}{row}" for row in range(len(getattr(self.split, part)))]


def draws(job: Job) -> list[Draw]:
    """Each of a job's tasks under each of its seeds."""
    tasks = [cell.recipe.task for cell in one_cell_of_each_task(job.cells).values()]
    return [Draw(task, seed, task.split(seed)) for task in tasks for seed in job.seeds]


def write_rows(job: Job, folder: Path) -> Path:
    """Write `rows.csv`, and `rows.jsonl` too if CSV's guard against formulas changes any text."""
    entries = [cell.entry for cell in job.cells]
    settings = group(entries, ["dataset", "known_ratio"]).values()
    differing = [a for a in TASK_AXES if any(len(group(setting, [a])) > 1 for setting in settings)]
    columns = [*COLUMNS, "split", *differing]
    cells = one_cell_of_each_task(job.cells)
    lines = [
        {column: line[column] for column in columns}
        for draw in draws(job)
        for line in _lines(draw, cells[draw.task.key].entry.names)
    ]
    contents = {"rows.csv": as_csv(columns, lines).encode()}
    guarded = sum(any(map(opens_a_formula, line.values())) for line in lines)
    if guarded or (folder / "rows.jsonl").exists():  # an earlier one must not outlive its CSV file
        contents["rows.jsonl"] = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    stamps.write(folder, contents)
    if guarded:
        log.warning(
            "%d row(s) of rows.csv have an apostrophe before a text that a spreadsheet would run "
            "as a formula. %s has the same rows without it",
            *(guarded, folder / "rows.jsonl"),
        )
    return folder / "rows.csv"


def _lines(draw: Draw, names: dict[str, str]) -> Iterator[dict[str, Any]]:
    shared = names | {"known_ratio": draw.task.ratio, "seed": draw.seed, "split": draw.name}
    for part in PARTS:
        rows = getattr(draw.split, part)
        for row_id, text, intent in zip(draw.ids(part), rows.texts, rows.intents, strict=True):
            label = OUT_OF_SCOPE if intent == OOD else intent
            row = {"id": row_id, "part": part, "text": text, "label": label}
            yield shared | row | {"is_ood": intent not in draw.split.classes}
