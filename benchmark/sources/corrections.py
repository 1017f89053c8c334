"""Several sources as one training set, in which a later source corrects an earlier one."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from benchmark.core.errors import InputError
from benchmark.core.text import copy_key
from benchmark.sources import labels
from benchmark.sources.corpus import OOD, OUT_OF_SCOPE
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import Example, Reading, some

_ENOUGH_ROWS = 5
"""A source with this many rows of each of two like labels means them to be two intents."""
_MOST_CHANGES_SHOWN = 12


def applied(examples: list[Example], intents: Mapping[str, str], reading: Reading) -> list[Example]:
    """The examples without the training rows to whose text a later source gives another label."""
    training = [example for example in examples if example.part == "train"]
    if len({example.source for example in training}) < 2:
        return examples
    _ask_about_slips(training, intents, reading.options)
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
    last_word: dict[str, dict[str, Example]] = {}  # by text, a row for each intent that it has
    for source in sorted(by_source, reverse=True):
        said: dict[str, dict[str, Example]] = defaultdict(dict)
        for example in by_source[source]:
            intent = intents[example.label]
            keys = [copy_key(text) for text in (example.text, example.template) if text]
            later = next((last_word[key] for key in keys if key in last_word), None)
            if later and intent not in later:
                overruled[example] = later[min(later)]
            else:
                for key in keys:
                    said[key][intent] = example
        last_word = said | last_word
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


def _ask_about_slips(
    training: list[Example], intents: Mapping[str, str], options: ReadOptions
) -> None:
    """Refuse an intent that a source lacks, if that source has more rows of one spelled like it."""
    sources: dict[int, Counter[str]] = defaultdict(Counter)
    for example in training:
        sources[example.source][intents[example.label] or example.label] += 1
    totals = sum(sources.values(), Counter[str]())
    undeclared = [
        intent
        for intent in set(intents.values()).intersection(totals) - {OOD}
        if not labels.is_declared_intent(intent, options)
    ]
    slips = {
        (slip, intent)
        for rows in sources.values()
        for slip, intent in labels.near_misses(set(undeclared).difference(rows), list(rows))
        if (totals[slip], slip) < (rows[intent], intent)
        if not any(min(other[slip], other[intent]) >= _ENOUGH_ROWS for other in sources.values())
    }
    if slips:
        slip, intent = min(slips)
        first = next(example for example in training if intents[example.label] == slip)
        flags = labels.flags("--intent-label", sorted({slip for slip, _ in slips}))
        raise InputError(
            f"{first.place}, row {first.number}: the label {slip!r} is nearly {intent!r} of "
            f"another source. Correct it or, if it is an intent of its own, give {flags}"
        )
