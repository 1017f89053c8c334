"""Stored rows as one table: a line for each cell, seed and row."""

import logging
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.data.catalogue import catalogue
from benchmark.data.split import Split, Task
from benchmark.report.sources import cells_that_fit
from benchmark.report.spreadsheets import cell_keys
from benchmark.results.records import Record
from benchmark.results.rows import ScoredRows
from benchmark.results.source import Source
from benchmark.results.store import Result
from benchmark.sources.corpus import OOD, OUT_OF_SCOPE

log = logging.getLogger(__name__)

REMAKE = "`python -m benchmark run SUITE --results NEW_FOLDER` makes them again"
NO_ROWS = (
    "no rows are stored for these cells. Records of format 1 have none, nor has most of the "
    f"reference. {REMAKE}"
)


def row_frame(sources: Sequence[Source], only: Sequence[str]) -> pd.DataFrame:
    """What `load_rows` returns."""
    keys, frames, lacking = [], [], 0
    for source, entries in cells_that_fit(sources, only):
        for entry in entries:
            for seed, result in source.results(entry).items():
                if result.skipped:
                    continue
                rows = result.rows() or {}
                lacking += not rows
                for part, scored in rows.items():
                    keys.append(cell_keys(source, entry) | {"seed": seed, "part": part})
                    frames.append(lines_of(result, part, scored))
    if not frames:
        raise InputError(NO_ROWS)
    if lacking:
        log.warning("%d result(s) have no stored rows, and are left out. %s", lacking, REMAKE)
    # Categories keep a million lines from each holding their own copy of a cell's names.
    cells = pd.DataFrame(keys)
    cells = cells.astype(dict.fromkeys(cells.select_dtypes(exclude="number"), "category"))
    repeated = cells.loc[cells.index.repeat([len(frame) for frame in frames])]
    return repeated.reset_index(drop=True).join(pd.concat(frames, ignore_index=True))


def lines_of(result: Result, part: str, rows: ScoredRows) -> pd.DataFrame:
    """One result's rows of one part."""
    classes = np.array(result.record.classes, object)
    columns: dict[str, Array | list[str]] = {
        "row": rows.numbers,
        "label": np.where(rows.intents == OOD, OUT_OF_SCOPE, rows.intents),
        "predicted": classes[rows.predicted],
        "score": rows.scores,
        "is_ood": rows.labels == len(classes),
        "rejected": rows.scores > (result.decision.threshold or 0.0),
    }
    if split := _split_at_hand(result.record):
        source = getattr(split, part)
        if len(source) == len(rows.numbers):  # cross-validated rows are no part of the split
            columns["text"] = source.texts
    return pd.DataFrame(columns)


def _split_at_hand(record: Record) -> Split | None:
    """The split that a record was made on, if that takes no download and its data is unchanged."""
    try:
        task = Task.model_validate(record.settings.task)
    except ValueError:  # the user's file has gone, or can no longer be read
        return None
    dataset = task.dataset
    for member in dataset.members:
        if member.hub or (member.is_public and not catalogue()[str(member)].is_at_hand()):
            return None
    if dataset.summary().digest != record.data:
        return None
    return _split(task, record.seed, record.data)


@lru_cache(maxsize=32)
def _split(task: Task, seed: int, _digest: str) -> Split:
    """The digest keeps a changed file from being answered from the cache."""
    return task.split(seed)
