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
from benchmark.results.grading import GradedRows
from benchmark.results.recommendation import METHOD, ranking
from benchmark.results.source import Source

log = logging.getLogger(__name__)

LISTED = 10
REJECTED = "(rejected)"


def mistakes(sources: Sequence[Source], only: Sequence[str]) -> dict[str, Any]:
    """Of the best two methods on validation, under the first seed that both have rows for."""
    source, entries = _cells_with_rows(sources, only)
    tasks = list(group(entries, TASK_AXES).values())
    if len(tasks) > 1:
        log.warning(
            "the cells are of %d tasks, and the first is shown: narrow with --only", len(tasks)
        )
    ranked = [candidate.entry for candidate in ranking(source, tasks[0])]
    methods = ranked or [own[0] for own in group(tasks[0], METHOD).values()]
    if len(methods) > 2:
        log.info(
            "Of %d methods, the best two on validation are shown. Pick with --only.", len(methods)
        )
    seed = _seeds_with_rows(source, methods[0])[0]
    shown = [entry for entry in methods[:2] if seed in _seeds_with_rows(source, entry)]
    frames = {_name(entry): _test_rows(source, entry, seed) for entry in shown}
    return {
        "dataset": shown[0].shown("dataset"),
        "seed": seed,
        "methods": {name: _own_mistakes(frame) for name, frame in frames.items()},
        "disagreements": _disagreements(frames) if len(frames) == 2 else None,
    }


def _cells_with_rows(sources: Sequence[Source], only: Sequence[str]) -> tuple[Source, list[Entry]]:
    for source, fitting in cells_that_fit(sources, only):
        if entries := [entry for entry in fitting if _seeds_with_rows(source, entry, most=1)]:
            return source, entries
    raise InputError(NO_ROWS)


def _seeds_with_rows(source: Source, entry: Entry, most: int | None = None) -> list[int]:
    seeds = []
    for seed, result in source.results(entry).items():
        if not result.skipped and result.rows():
            seeds.append(seed)
        if len(seeds) == most:
            break
    return seeds


def _name(entry: Entry) -> str:
    return f"{method_name(entry.on(METHOD))} under {entry.shown('threshold')}"


def _test_rows(source: Source, entry: Entry, seed: int) -> pd.DataFrame:
    result = source.results(entry)[seed]
    rows = result.rows()
    assert rows
    frame = lines_of(result, "test", rows["test"])
    frame["answer"] = frame.predicted.mask(frame.rejected, REJECTED)
    return frame


def _graded(frame: pd.DataFrame) -> GradedRows:
    is_right = frame.rejected.where(frame.is_ood, frame.answer == frame.label)
    return GradedRows(
        frame.score.to_numpy(), frame.rejected.to_numpy(bool), is_right.to_numpy(bool)
    )


def _own_mistakes(frame: pd.DataFrame) -> dict[str, Any]:
    accepted = frame.iloc[_graded(frame).wrongly_accepted()]
    taken_in = accepted[accepted.is_ood]
    return {
        "ood_rows": int(frame.is_ood.sum()),
        "ood_accepted": len(taken_in),
        "surest": _listed(taken_in.head(LISTED), "predicted", "score"),
        "attracting": taken_in.predicted.value_counts().head(LISTED).to_dict(),
    }


def _disagreements(frames: dict[str, pd.DataFrame]) -> dict[str, Any]:
    first, second = frames.values()
    both = first.assign(first=first.answer, second=second.answer)
    first_graded, second_graded = _graded(first), _graded(second)
    only_first = both.iloc[first_graded.right_unlike(second_graded)]
    only_second = both.iloc[second_graded.right_unlike(first_graded)]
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
    for name, own in found["methods"].items():
        yield f"{name} accepts {own['ood_accepted']} of {own['ood_rows']} OOD rows. Most surely:\n"
        yield _table(own["surest"])
        intents = ", ".join(f"{one_line(k, 40)} ({n})" for k, n in own["attracting"].items())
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
