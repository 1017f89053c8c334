"""Which method to ship: the best on validation. Test figures play no part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmark.results.entries import TASK_AXES, Entry, group, method_name
from benchmark.results.source import Source
from benchmark.results.statistics import BySeed, Paired, spread

METHOD = ("encoder", "loss", "scorer")
NAMED_INTENTS = 5
NEEDS_OOD_ROWS = (
    "a recommendation takes out-of-domain validation rows: add some, or hold intents out with "
    "--set known_ratio=0.75"
)


@dataclass(frozen=True)
class Candidate:
    """A method with its validation AUROC by seed."""

    entry: Entry
    auroc: BySeed

    @property
    def mean(self) -> float:
        return fmean(self.auroc.values())

    def __str__(self) -> str:
        return method_name(self.entry.on(METHOD))


def ranking(source: Source, entries: Sequence[Entry]) -> list[Candidate]:
    """One task's methods by mean validation AUROC, over the seeds that all of them have.

    AUROC needs no threshold, which suits a detector whose threshold is set afresh on export.
    """
    found = []
    entries = [entry for entry in entries if entry.recipe not in source.manifest.illegible]
    for rivals in group(entries, METHOD).values():
        entry = max(rivals, key=lambda entry: _likeness_to_export(source, entry))
        if values := source.values(entry, "auroc", "validation"):
            found.append(Candidate(entry, values))
    shared = [seed for seed in source.manifest.seeds if all(seed in c.auroc for c in found)]
    if shared:
        found = [Candidate(c.entry, {seed: c.auroc[seed] for seed in shared}) for c in found]
    return sorted(found, key=lambda candidate: -candidate.mean)


def advice(source: Source, entries: Sequence[Entry]) -> list[str]:
    """The lines that end a run: the recommendation, and where that method errs."""
    lines = list(recommendation(source, entries))
    if lines and (ranked := ranking(source, entries)) and not ranked[0].entry.is_oracle:
        lines += _weak_intents(source, ranked[0].entry)
    return lines


def recommendation(source: Source, entries: Sequence[Entry]) -> Iterator[str]:
    """Yield sentences on the method to ship and its lead. A suite of several tasks gets none."""
    entries = [entry for entry in entries if not entry.submitted_for]  # those can't be exported
    if len(group(entries, TASK_AXES)) > 1 or source.manifest.timed:
        return
    if not (ranked := ranking(source, entries)):
        if source.manifest.illegible:
            yield "No method is recommended, since no encoder here can read this data."
        elif any(map(source.results, entries)):
            yield f"No method is recommended, since {NEEDS_OOD_ROWS}."
        return
    best, deviation = ranked[0], spread(ranked[0].auroc)
    seeds = "one seed" if deviation is None else f"SD {deviation:.2f} over {len(best.auroc)} seeds"
    yield f"Recommended: {best}, with a validation AUROC of {best.mean:.2f} ({seeds})."
    if len(ranked) > 1:
        lead = Paired.of(best.auroc, ranked[1].auroc)
        form = " (95% interval {:+.2f} to {:+.2f})"
        interval = "" if lead.obstacle else form.format(*lead.interval())
        yield f"It leads {ranked[1]} by {best.mean - ranked[1].mean:.2f}{interval}."


def _weak_intents(source: Source, entry: Entry) -> Iterator[str]:
    titles = {
        "most_rejected": "Intents most often rejected",
        "most_attracting": "Intents that most attract OOD rows",
    }
    for field, title in titles.items():
        counts: Counter[str] = Counter()
        for result in source.results(entry).values():
            counts += {result.record.classes[k]: n for k, n in getattr(result.decision, field)}
        listed = ", ".join(f"{name} ({n})" for name, n in counts.most_common(NAMED_INTENTS))
        yield f"{title}, in validation rows over all seeds: {listed or 'none'}."


def _likeness_to_export(source: Source, entry: Entry) -> tuple[bool, bool, bool]:
    """Rank one method's rules. The one most like an exported detector's represents the method."""
    decided = any(not result.skipped for result in source.results(entry).values())
    return not entry.is_oracle, decided, entry.rule_reads == "in-domain rows"
