"""Several sources as one training set, in which a later source corrects an earlier one."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from benchmark.core.text import copy_key
from benchmark.sources import labels
from benchmark.sources.corpus import OOD, OUT_OF_SCOPE
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import Example, Reading, some

_ENOUGH_ROWS = 5
"""A source with this many rows of each of two similar labels means them to be two intents."""
_MOST_CHANGES_SHOWN = 12


def applied(examples: list[Example], intents: Mapping[str, str], reading: Reading) -> list[Example]:
    """The examples without the training rows to whose text a later source gives another label."""
    training = [example for example in examples if example.part == "train"]
    if len({example.source for example in training}) < 2:
        return examples
    _ask_about_typos(training, intents, reading.options)
    overruled = _overruled(training, intents)
    if overruled:
        _report_corrections(overruled, intents, reading)
    left = {intents[example.label] for example in training if example not in overruled}
    if gone := {intents[example.label] for example in overruled} - left - {OOD}:
        reading.notice(f"the intent(s) {some(sorted(gone))} are gone, as every row was corrected")
    return [example for example in examples if example not in overruled]


def _overruled(training: list[Example], intents: Mapping[str, str]) -> dict[Example, Example]:
    """Each row that is corrected, with the row that corrects it."""
    by_source = defaultdict(list)
    for example in training:
        by_source[example.source].append(example)
    overruled = {}
    later_rows: dict[str, dict[str, Example]] = {}  # for each text, a row of each of its intents
    for source in sorted(by_source, reverse=True):
        rows: dict[str, dict[str, Example]] = defaultdict(dict)
        for example in by_source[source]:
            intent = intents[example.label]
            keys = [copy_key(text) for text in (example.text, example.template) if text]
            later = next((later_rows[key] for key in keys if key in later_rows), None)
            if later and intent not in later:
                overruled[example] = later[min(later)]
            else:
                for key in keys:
                    rows[key][intent] = example
        later_rows = rows | later_rows
    return overruled


def _report_corrections(
    overruled: dict[Example, Example], intents: Mapping[str, str], reading: Reading
) -> None:
    def name(example: Example) -> str:
        return repr(intents[example.label] or OUT_OF_SCOPE)

    changes = sorted(
        {f"{old.text[:100]!r} is {name(new)}, not {name(old)}" for old, new in overruled.items()}
    )
    if len(changes) > _MOST_CHANGES_SHOWN:
        changes[_MOST_CHANGES_SHOWN:] = [f"and {len(changes) - _MOST_CHANGES_SHOWN:,} more"]
    reading.notice(
        f"a later source corrects {len(overruled):,} training row(s): {'; '.join(changes)}"
    )


def _ask_about_typos(
    training: list[Example], intents: Mapping[str, str], options: ReadOptions
) -> None:
    """Refuse a label that may be a typo for a commoner intent of another source."""
    sources: dict[int, Counter[str]] = defaultdict(Counter)
    for example in training:
        sources[example.source][intents[example.label] or example.label] += 1
    totals = sum(sources.values(), Counter[str]())
    undeclared = [
        intent
        for intent in set(intents.values()).intersection(totals) - {OOD}
        if not labels.is_declared_intent(intent, options)
    ]
    typos = {
        (typo, intent)
        for rows in sources.values()
        for typo, intent in labels.near_misses(set(undeclared).difference(rows), list(rows))
        if (totals[typo], typo) < (rows[intent], intent)
        if not any(min(other[typo], other[intent]) >= _ENOUGH_ROWS for other in sources.values())
    }
    if typos:
        typo, intent = min(typos)
        first = next(example for example in training if intents[example.label] == typo)
        flags = labels.flags("--intent-label", sorted({typo for typo, _ in typos}))
        raise first.error(
            f"the label {typo!r} is nearly {intent!r} of another source. Correct it or, if it is "
            f"an intent of its own, give {flags}"
        )
