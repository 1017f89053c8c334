"""What a data set holds, how it was read, and what is wrong with it, with row numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tabulate import tabulate

from benchmark.core.conformal import DEFAULT_BUDGET, rows_needed
from benchmark.core.errors import InputError
from benchmark.core.text import canonical
from benchmark.data.confusion import hardest_pairs
from benchmark.data.dataset import Dataset
from benchmark.data.split import THIN, calibration_rows
from benchmark.sources.corpus import Corpus
from benchmark.sources.examples import Loaded
from benchmark.sources.source import distinct, some

SHOWN_OOD = "(out of scope)"
SHOWN_NUMBERS = 20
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
            part: dict(sorted(Counter(row.intent for row in members).items()))
            for part, members in _group(rows, lambda row: row.part).items()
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
    repeated = [copies for copies in by_text.values() if len(copies) > 1]
    trained = {*corpus.intents, SHOWN_OOD}
    return {
        "too_small": [*_too_small(corpus, by_intent)],
        "duplicates": [
            f"{same[0].text!r}: {_places(same)}"
            for copies in repeated
            for same in _group(copies, lambda row: f"{row.part} {row.intent}").values()
            if len(same) > 1
        ],
        "conflicts": [
            f"{copies[0].text!r}: {_by_label(copies)}"
            for copies in repeated
            if len({row.intent for row in copies}) > 1
        ],
        "overlap": [
            f"{copies[0].text!r}: {_places(copies)}"
            for copies in repeated
            if len({row.part for row in copies}) > 1
        ],
        "case_only": [f"{intent}: {some(labels)}" for intent, labels in loaded.spellings.items()],
        "not_in_train": [
            _by_label(by_intent[label]) for label in by_intent if label not in trained
        ],
    }


def _too_small(corpus: Corpus, by_intent: dict[str, list[_Utterance]]) -> Iterator[str]:
    tested = set(corpus.intents if corpus.test is None else corpus.test.intents)
    for intent in corpus.intents:
        if len(members := by_intent[intent]) < THIN:
            yield f"{intent} has under {THIN} rows: {_places(members)}"
        elif intent not in tested:
            yield f"{intent} has no test rows: {_places(members)}"
    try:
        spare = len(calibration_rows(corpus))
    except InputError:  # too few rows to split at all
        spare = 0
    if spare < (needed := rows_needed(DEFAULT_BUDGET)):
        budget = f"a {DEFAULT_BUDGET:.0%} budget"
        yield f"the whole set: {spare} rows would calibrate, and {budget} needs {needed}"


def _group(
    rows: Iterable[_Utterance], key: Callable[[_Utterance], str]
) -> dict[str, list[_Utterance]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _by_label(rows: list[_Utterance]) -> str:
    groups = _group(rows, lambda row: row.intent)
    return "; ".join(f"{intent} at {_places(members)}" for intent, members in groups.items())


def _places(rows: list[_Utterance]) -> str:
    listed = []
    for place, members in _group(rows, lambda row: row.place).items():
        numbers = ", ".join(str(row.number) for row in members[:SHOWN_NUMBERS])
        if len(members) > SHOWN_NUMBERS:
            numbers += f" and {len(members) - SHOWN_NUMBERS} more"
        listed.append(f"{place} {'rows' if len(members) > 1 else 'row'} {numbers}".strip())
    return ", ".join(listed)
