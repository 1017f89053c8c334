"""What a data set holds, how it was read, and what is wrong with it, with row numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tabulate import tabulate

from benchmark.core.conformal import rows_needed
from benchmark.core.errors import InputError
from benchmark.core.text import canonical
from benchmark.data.confusion import hardest_pairs
from benchmark.data.dataset import Dataset
from benchmark.data.split import THIN, calibration_rows
from benchmark.sources.corpus import Corpus
from benchmark.sources.examples import Loaded
from benchmark.sources.source import distinct, some

SHOWN_OOD = "(out of scope)"
BUDGET = 0.05
_TITLES = {
    "too_small": "Too small to calibrate on",
    "duplicates": "Duplicates",
    "conflicts": "Conflicting labels",
    "overlap": "Overlap between splits",
    "case_only": "Spellings that are read as one intent",
    "not_in_train": "Labels not in train, which count as OOD",
}


class _Utterance(NamedTuple):
    part: str
    place: str
    """What a finding calls its file: the part, or the file's name if the part has several."""
    number: int
    text: str
    intent: str


def audit(dataset: Dataset) -> dict[str, Any]:
    """What `audit --json` prints. docs/formats.md describes each key."""
    loaded = dataset.loaded()
    corpus, reading, rows = loaded.corpus, loaded.reading, _utterances(loaded)
    counts = Counter(row.intent for row in rows)
    intents = {intent: counts[intent] for intent in corpus.intents}
    return {
        "rows": len(rows),
        "ood_rows": len(rows) - sum(intents.values()),
        "intents": intents,
        "parts": {
            part: dict(sorted(Counter(row.intent for row in own).items()))
            for part, own in _group(rows, lambda row: row.part).items()
        },
        "format": reading.format,
        "files": distinct(reading.files),
        "sheets": distinct(reading.sheets),
        "columns": {
            "text": distinct(reading.text_columns),
            "label": distinct(reading.label_columns),
        },
        "notices": distinct(reading.notices),
        "findings": _findings(loaded, rows),
        "hardest_pairs": hardest_pairs(corpus.train),
    }


def as_text(report: dict[str, Any]) -> Iterator[str]:
    """The lines of an audit for a person. Its notices are left out, since reading logged them."""
    yield _counts(report["parts"])
    for kind, found in report["findings"].items():
        yield f"\n{_TITLES[kind]}: {len(found) or 'none'}"
        yield from (f"  {line}" for line in found)
    if report["hardest_pairs"]:
        yield "\nHardest to tell apart by their wording:"
    for pair in report["hardest_pairs"]:
        yield (
            f"  {' and '.join(pair['intents'])}: {pair['confused']:g}% of their rows are nearer "
            f"to the other, and their similarity is {pair['similarity']:.2f}"
        )
        for intent, text in zip(pair["intents"], pair["examples"], strict=True):
            yield f"    {intent}: {text[:200]!r}"


def _utterances(loaded: Loaded) -> list[_Utterance]:
    parts, rows = loaded.corpus.parts, []
    for name, part in parts.items():
        places = loaded.places.get(name, [])
        if len(set(places)) < 2:
            places = [name if len(parts) > 1 else ""] * len(part)
        columns = zip(places, part.numbers, part.texts, part.intents, strict=True)
        rows += [
            _Utterance(name, place, number, text, intent or SHOWN_OOD)
            for place, number, text, intent in columns
        ]
    return rows


def _counts(parts: dict[str, dict[str, int]]) -> str:
    intents = sorted({intent for counts in parts.values() for intent in counts})
    table = [[intent, *(counts.get(intent, 0) for counts in parts.values())] for intent in intents]
    table.append(["(all)", *(sum(counts.values()) for counts in parts.values())])
    headers = list(parts) if len(parts) > 1 else ["rows"]
    return tabulate(table, ["intent", *headers], disable_numparse=[0])


def _findings(loaded: Loaded, rows: list[_Utterance]) -> dict[str, list[str]]:
    corpus = loaded.corpus
    by_intent = _group(rows, lambda row: row.intent)
    by_text = _group(rows, lambda row: canonical(row.text))
    repeated = [own for own in by_text.values() if len(own) > 1]
    trained = {*corpus.intents, SHOWN_OOD}

    def differ(own: list[_Utterance], field: str) -> bool:
        return len({getattr(row, field) for row in own}) > 1

    return {
        "too_small": [*_too_small(corpus, by_intent)],
        "duplicates": [
            f"{same[0].text!r}: {_places(same)}"
            for own in repeated
            for same in _group(own, lambda row: f"{row.part} {row.intent}").values()
            if len(same) > 1
        ],
        "conflicts": [
            f"{own[0].text!r}: {_by_label(own)}" for own in repeated if differ(own, "intent")
        ],
        "overlap": [f"{own[0].text!r}: {_places(own)}" for own in repeated if differ(own, "part")],
        "case_only": [f"{intent}: {some(own)}" for intent, own in loaded.spellings.items()],
        "not_in_train": [
            _by_label(own) for intent, own in by_intent.items() if intent not in trained
        ],
    }


def _too_small(corpus: Corpus, by_intent: dict[str, list[_Utterance]]) -> Iterator[str]:
    tested = set(corpus.intents if corpus.test is None else corpus.test.intents)
    for intent in corpus.intents:
        if len(own := by_intent[intent]) < THIN:
            yield f"{intent} has under {THIN} rows: {_places(own)}"
        elif intent not in tested:
            yield f"{intent} has no test rows: {_places(own)}"
    try:
        spare = len(calibration_rows(corpus))
    except InputError:  # too few rows to split at all
        spare = 0
    if spare < (needed := rows_needed(BUDGET)):
        yield f"the whole set: {spare} rows would calibrate, and a 5% budget needs {needed}"


def _group(
    rows: Iterable[_Utterance], key: Callable[[_Utterance], str]
) -> dict[str, list[_Utterance]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _by_label(rows: list[_Utterance]) -> str:
    groups = _group(rows, lambda row: row.intent)
    return "; ".join(f"{intent} at {_places(own)}" for intent, own in groups.items())


def _places(rows: list[_Utterance], most: int = 20) -> str:
    listed = []
    for place, own in _group(rows, lambda row: row.place).items():
        numbers = ", ".join(str(row.number) for row in own[:most])
        if len(own) > most:
            numbers += f" and {len(own) - most} more"
        listed.append(f"{place} {'rows' if len(own) > 1 else 'row'} {numbers}".strip())
    return ", ".join(listed)
