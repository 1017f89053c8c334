"""From a submitted file to records, and to rows in a suite's tables."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from benchmark.core import paths
from benchmark.core.errors import InputError
from benchmark.core.spec import content_key
from benchmark.engine.evaluation import measured, row_counts
from benchmark.engine.job import Job
from benchmark.methods.scorers import Scorer
from benchmark.methods.thresholds import Evidence, Rule
from benchmark.results.entries import NO_LOSS, SUBMITTED, YES_OR_NO, Entry
from benchmark.results.records import FORMAT, Provenance, RecipeSettings, Record, TrainingNotes, now
from benchmark.results.rows import RowsByPart
from benchmark.results.source import Source
from benchmark.results.store import Store
from benchmark.submissions.answers import Answered, Answers, DecimalMark, HigherIs
from benchmark.submissions.direction import refuse_reversed
from benchmark.submissions.splits import Draw, draws
from benchmark.suite.cells import Cell, one_cell_of_each_task
from benchmark.suite.shared_rules import shared_rules

log = logging.getLogger(__name__)

_NAME = re.compile(r"[^\x00-\x1f\x7f]{1,100}")
_ELSEWHERE = Provenance(
    commit=None, versions={}, device=SUBMITTED, hardware=SUBMITTED, precision=SUBMITTED, threads=0
)


class Submitted(Scorer):
    """Stands for the method behind a file."""

    name = SUBMITTED
    method: str


class AsAnswered(Rule):
    """Keeps a method's own yes or no."""

    name: ClassVar[str] = YES_OR_NO

    def choose(self, evidence: Evidence) -> float:
        return 0.5


def submit(
    job: Job,
    path: Path,
    name: str,
    higher_is: HigherIs | None = None,
    decimal: DecimalMark | None = None,
) -> Source:
    """Check the whole file, then store it. It replaces only the tasks and seeds that it covers."""
    if not _NAME.fullmatch(name := name.strip()):
        raise InputError("--name takes 1 to 100 characters on one line")
    manifest, cells = job.suite.manifest, one_cell_of_each_task(job.cells)
    if manifest.timed:
        raise InputError(f"{manifest.name} measures seconds, and a file has none")
    answers, drawn = Answers.read(path, higher_is, decimal), draws(job)
    answers.check_ids(drawn)
    by_task: dict[str, list[Answered]] = {task: [] for task in cells}
    for draw in drawn:
        by_task[draw.task.key].append(Answered(draw, answers.rows_of(draw)))
    if higher_is is None:
        for answered in by_task.values():
            refuse_reversed(answered, path)

    store, scorer, entries = Store(job.options.results), Submitted(method=name), []
    history = store.history(manifest.stem, to_write=True)
    earlier = [entry for entry in history.submitted(cells) if entry.added_as == name]
    for task, answered in by_task.items():
        if before := next((entry for entry in earlier if entry.submitted_for == task), None):
            answered += list(_other_seeds(store, before, answered, answers.has_scores))

    rules_by_task = shared_rules(job.suite.cells, manifest.tables)
    for task, answered in by_task.items():
        rules = rules_by_task[task] if answers.has_scores else [AsAnswered()]
        content = sorted(_seed_and_hash(draw, rows) for draw, rows in answered)
        recipe = content_key([task, name, answers.has_scores, content])
        for draw, rows in answered:
            record = _record(f"{recipe}-{draw.seed}", draw, scorer, rules, rows)
            store.add(record, {scorer.key: rows})
        entries += [_entry(cells[task], recipe, scorer, rule) for rule in rules]
    history.add_submission(entries)
    shown = store.add_suite(manifest, job.suite.task_keys)

    if earlier:
        kept = {draw.seed for answered in by_task.values() for draw, _ in answered} - {*job.seeds}
        rest = f" Seed(s) {sorted(kept)} stay as they were submitted before." if kept else ""
        log.info("This replaces the figures of %s on seed(s) %s.%s", name, [*job.seeds], rest)
    if answers.has_scores and not all(len(draw.split.validation) for draw in drawn):
        log.warning(
            "under `calibration: cross` there are no validation rows to set a threshold on. For "
            "figures at your own threshold, submit a file with `rejected` under another name"
        )
    return Source(shown, Store(store.root, Store(paths.REFERENCE)))


def _other_seeds(
    store: Store, earlier: Entry, answered: Sequence[Answered], has_scores: bool
) -> Iterator[Answered]:
    """An earlier file's answers on the seeds that the new one does not cover."""
    task, covered = answered[0].draw.task, {draw.seed for draw, _ in answered}
    for seed in sorted(set(store.seeds_of(earlier.recipe)) - covered):
        result = store.result(earlier, seed)
        if earlier.has_scores != has_scores or not result or not (rows := result.rows()):
            is_same_kind = earlier.has_scores == has_scores
            cause = "its rows are gone" if is_same_kind else "only one of the two files has scores"
            raise InputError(
                f"{earlier.added_as} also has seed {seed}, which can't stay beside this file, "
                f"since {cause}: submit all seeds, or give another --name"
            )
        yield Answered(Draw(task, seed, task.split(seed)), rows)


def _seed_and_hash(draw: Draw, rows: RowsByPart) -> tuple[int, str]:
    answers = [array.tolist() for part in rows.values() for array in (part.scores, part.predicted)]
    return draw.seed, content_key(answers)


def _record(
    key: str, draw: Draw, scorer: Submitted, rules: Sequence[Rule], rows: RowsByPart
) -> Record:
    split = draw.split
    evaluation = measured(scorer, rules, rows, len(split.classes), None, split.ood_sets)
    if isinstance(rules[0], AsAnswered):  # a yes or no has no AUROC or the like
        evaluation = evaluation.model_copy(update={"validation": {}, "test": {}})
    task = draw.task.model_dump(mode="json")
    return Record(
        format=FORMAT,
        key=key,
        seed=draw.seed,
        created=now(),
        settings=RecipeSettings(task=task, encoder={"name": SUBMITTED}, stages=[], timed=False),
        data=draw.task.dataset.summary().digest,
        classes=list(split.classes),
        rows=row_counts(split),
        training=TrainingNotes(stages=[], provenance=_ELSEWHERE),
        evaluations=[evaluation],
        probes=[],
        provenance=_ELSEWHERE,
    )


def _entry(of_task: Cell, recipe: str, scorer: Submitted, rule: Rule) -> Entry:
    """Describe a submission as a cell of its task, with the method's name as the scorer."""
    method = {"encoder": SUBMITTED, "loss": NO_LOSS, "scorer": scorer.method}
    labels = {"dataset": of_task.entry.labels.get("dataset"), "threshold": rule.label}
    return Entry(
        names=of_task.entry.names | method | {"threshold": str(rule)},
        labels={axis: label for axis, label in labels.items() if label},
        recipe=recipe,
        scorer=scorer.key,
        rule=rule.key,
        rule_reads=rule.reads,
        added_as=scorer.method,
        submitted_for=of_task.recipe.task.key,
    )
