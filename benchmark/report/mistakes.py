"""What a method gets wrong on the test rows, and where two methods disagree."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from tabulate import tabulate

from benchmark.core.errors import InputError
from benchmark.core.terminal import one_line
from benchmark.report.row_frame import NO_ROWS, lines_of
from benchmark.report.sources import cells_that_fit
from benchmark.results.entries import TASK_AXES, Entry, group, method_name
from benchmark.results.recommendation import METHOD, ranking
from benchmark.results.source import Source

log = logging.getLogger(__name__)

LISTED = 10
REJECTED = "(rejected)"


def mistakes(sources: Sequence[Source], only: Sequence[str]) -> dict[str, Any]:
    """The mistakes of the best two methods on validation, under the first seed with stored rows."""
    source, entries = _cells_with_rows(sources, only)
    tasks = list(group(entries, TASK_AXES).values())
    if len(tasks) > 1:
        log.warning(
            "the cells are of %d tasks, and the first is shown: narrow with --only", len(tasks)
        )
    ranked = [candidate.entry for candidate in ranking(source, tasks[0])]
    methods = ranked or [cells[0] for cells in group(tasks[0], METHOD).values()]
    if len(methods) > 2:
        log.info(
            "Of %d methods, the best two on validation are shown. Pick with --only.", len(methods)
        )
    seed = next(_seeds_with_rows(source, methods[0]))
    shown = [entry for entry in methods[:2] if seed in _seeds_with_rows(source, entry)]
    frames = {_name(entry): _test_rows(source, entry, seed) for entry in shown}
    return {
        "dataset": shown[0].shown("dataset"),
        "seed": seed,
        "methods": {name: _accepted_ood(frame) for name, frame in frames.items()},
        "disagreements": _disagreements(frames) if len(frames) == 2 else None,
    }


def _cells_with_rows(sources: Sequence[Source], only: Sequence[str]) -> tuple[Source, list[Entry]]:
    for source, fitting in cells_that_fit(sources, only):
        if entries := [e for e in fitting if next(_seeds_with_rows(source, e), None) is not None]:
            return source, entries
    raise InputError(NO_ROWS)


def _seeds_with_rows(source: Source, entry: Entry) -> Iterator[int]:
    results = source.results(entry)
    return (seed for seed, result in results.items() if not result.skipped and result.rows())


def _name(entry: Entry) -> str:
    return f"{method_name(entry.on(METHOD))} under {entry.shown('threshold')}"


def _test_rows(source: Source, entry: Entry, seed: int) -> pd.DataFrame:
    result = source.results(entry)[seed]
    rows = result.rows()
    assert rows
    frame = lines_of(result, "test", rows["test"])
    frame["answer"] = frame.predicted.mask(frame.rejected, REJECTED)
    frame["is_right"] = frame.rejected.where(frame.is_ood, frame.answer == frame.label)
    return frame


def _accepted_ood(frame: pd.DataFrame) -> dict[str, Any]:
    accepted = frame[frame.is_ood & ~frame.rejected].sort_values("score", kind="stable")
    return {
        "ood_rows": int(frame.is_ood.sum()),
        "ood_accepted": len(accepted),
        "surest": _listed(accepted.head(LISTED), "predicted", "score"),
        "attracting": accepted.predicted.value_counts().head(LISTED).to_dict(),
    }


def _disagreements(frames: dict[str, pd.DataFrame]) -> dict[str, Any]:
    first, second = frames.values()
    both = first.assign(first=first.answer, second=second.answer)
    only_first = both[first.is_right & ~second.is_right]
    only_second = both[second.is_right & ~first.is_right]
    examples = pd.concat([only_first.head(LISTED // 2), only_second.head(LISTED // 2)])
    return {
        "rows": int((first.answer != second.answer).sum()),
        "only_first_right": len(only_first),
        "only_second_right": len(only_second),
        "examples": _listed(examples, "first", "second"),
    }


def _listed(frame: pd.DataFrame, *columns: str) -> list[dict[str, Any]]:
    wanted = [column for column in ("row", "text", "label", *columns) if column in frame]
    return list(frame[wanted].to_dict("records"))


def as_text(found: dict[str, Any]) -> Iterator[str]:
    """What `mistakes` found, for a terminal."""
    yield f"Test rows of {found['dataset']}, under seed {found['seed']}.\n"
    for name, method in found["methods"].items():
        counts = f"{method['ood_accepted']} of {method['ood_rows']}"
        yield f"{name} accepts {counts} OOD rows. Most surely:\n"
        yield _table(method["surest"])
        intents = ", ".join(f"{one_line(k, 40)} ({n})" for k, n in method["attracting"].items())
        yield f"Intents that attract them: {intents or 'none'}.\n"
    if split := found["disagreements"]:
        yield (
            f"The two disagree on {split['rows']} rows. The first alone is right on "
            f"{split['only_first_right']}, and the second alone on {split['only_second_right']}.\n"
        )
        yield _table(split["examples"])


def _table(lines: list[dict[str, Any]]) -> str:
    rows = [
        {
            key: f"{v:.4g}" if isinstance(v, float) else one_line(str(v), 50)
            for key, v in line.items()
        }
        for line in lines
    ]
    return tabulate(rows, "keys", disable_numparse=True) + "\n"
