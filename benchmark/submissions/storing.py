"""From a submitted file to records, and to rows in a suite's tables."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from benchmark.core import paths
from benchmark.core.errors import InputError
from benchmark.core.features import Array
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
from benchmark.submissions.answers import Answers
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


def submit(job: Job, path: Path, name: str) -> Source:
    """Check the whole file, then store it. It replaces that name's figures on its tasks."""
    if not _NAME.fullmatch(name := name.strip()):
        raise InputError("--name takes 1 to 100 characters on one line")
    if job.suite.manifest.timed:
        raise InputError(f"{job.suite.manifest.name} measures seconds, and a file has none")
    answers, drawn = Answers.read(path), draws(job)
    answers.check_ids(drawn)
    rows = {draw.name: answers.rows_of(draw) for draw in drawn}

    store, scorer, entries = Store(job.options.results), Submitted(method=name), []
    rules_by_task = shared_rules(job.suite.cells, job.suite.manifest.tables)
    for task, cell in one_cell_of_each_task(job.cells).items():
        own = [draw for draw in drawn if draw.task.key == task]
        rules = rules_by_task[task] if answers.has_scores else [AsAnswered()]
        content = [_content(draw, rows[draw.name]) for draw in own]
        recipe = content_key([task, name, answers.has_scores, content])
        for draw in own:
            record = _record(f"{recipe}-{draw.seed}", draw, scorer, rules, rows[draw.name])
            store.add(record, {scorer.key: rows[draw.name]})
        entries += [_entry(cell, recipe, scorer, rule) for rule in rules]
    source = _with_entries(job, store, entries)
    _warn_if_reversed(source, entries[0])
    if answers.has_scores and not all(len(draw.split.validation) for draw in drawn):
        log.warning(
            "under `calibration: cross` there are no validation rows to set a threshold on. For "
            "figures at your own threshold, submit a file with `rejected` under another name"
        )
    return source


def _content(draw: Draw, rows: RowsByPart) -> list[object]:
    answers: list[Array] = [own for part in rows.values() for own in (part.scores, part.predicted)]
    return [draw.seed, content_key([own.tolist() for own in answers])]


def _record(
    key: str, draw: Draw, scorer: Submitted, rules: Sequence[Rule], rows: RowsByPart
) -> Record:
    split = draw.split
    evaluation = measured(scorer, rules, rows, len(split.classes), None, split.ood_sets)
    if isinstance(rules[0], AsAnswered):  # two values give no ranking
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
    """Like a cell of the same task, with the method's name for its scorer."""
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


def _with_entries(job: Job, store: Store, entries: Sequence[Entry]) -> Source:
    """Save the suite with these entries. The reference fills the cells that have not run here."""
    manifest = job.suite.manifest
    changes = {"entries": (*manifest.entries, *entries), "with_reference": True}
    saved = store.save_manifest(manifest.model_copy(update=changes), job.suite.task_keys)
    return Source(saved, Store(store.root, Store(paths.REFERENCE)))


def _warn_if_reversed(source: Source, entry: Entry) -> None:
    if (aurocs := source.values(entry, "auroc", "validation")) and max(aurocs.values()) < 50:
        log.warning("the validation AUROC is under 50. A higher score must mean more out of domain")
