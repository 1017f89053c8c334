"""From the examples that a reader found to checked rows, with a notice of whatever is doubtful."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from benchmark.core.errors import InputError, unknown
from benchmark.data import limits
from benchmark.data.columns import Nested
from benchmark.data.corpus import OOD, Corpus, Rows
from benchmark.data.options import folded, listed
from benchmark.data.source import Example, Reading, distinct, some

PARTS = ("train", "validation", "test")
_CATCH_ALL = re.compile(
    "(default|intent)?(none|null|na|nan|others?|misc|miscellaneous|unknown|unk|undefined|irrelevant"
    "|unrelated|unhandled|unmatched|unclassified|uncategori[sz]ed|unrecogni[sz]ed|offtopic|garbage"
    "|catchall|default|defaultnegative|no(answer|intent|match|nodesdetected)|noneoftheabove"
    "|oos|ood|outof(scope|domain)|.*fallback.*)(intent)?"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Loaded:
    """Some data in memory, and how it was read."""

    corpus: Corpus
    reading: Reading
    places: dict[str, list[str]]
    """By part, the file or sheet of each row. It is empty for a public set."""


def as_corpus(examples: Iterable[Example], name: str, reading: Reading) -> Loaded:
    """Tidy and check every example, and deal them out to their parts."""
    checked = [_checked(example, reading) for example in _wanted(examples, name, reading)]
    parts, places, is_ood = {}, {}, cache(reading.options.is_ood)
    for part in PARTS:
        own = [example for example in checked if example.part == part]
        if not own:
            continue
        places[part] = [example.place for example in own]
        parts[part] = Rows.of(
            [example.text for example in own],
            [OOD if example.ood or is_ood(example.label) else example.label for example in own],
            own[0].place if len(set(places[part])) == 1 else name,
            [example.number for example in own],
        )
    if "train" not in parts:
        raise InputError(f"{name} has no labelled rows{' under train' if parts else ''}")
    corpus = Corpus(**parts)
    _refuse_unused_ood_labels(checked, name, reading)
    _note_catch_alls(corpus, name, reading)
    if reading.text_columns and not reading.options.split_cells:
        _note_several_in_a_cell(corpus.train, name, reading)
    return Loaded(corpus, reading, places)


def as_texts(examples: Iterable[Example], name: str, reading: Reading) -> list[str]:
    """The texts of a log. Real traffic has empty and endless ones, so neither is a fault."""
    texts = [_tidy(example.text, example) for example in _wanted(examples, name, reading)]
    if not any(texts):
        raise InputError(f"{name} has no texts")
    if count := sum(len(text) > limits.MAX_CHARACTERS for text in texts):
        reading.notice(f"{name}: {count} text(s) are cut to {limits.MAX_CHARACTERS:,} characters")
    return [text[: limits.MAX_CHARACTERS] for text in texts if text]


def _wanted(examples: Iterable[Example], name: str, reading: Reading) -> Iterator[Example]:
    """The examples in the language that was asked for, within the limit on rows."""
    wanted, languages = reading.options.language, set()
    for count, example in enumerate(examples, 1):
        limits.check_rows(count, name)
        if example.language:
            languages.add(folded(example.language))
        if not wanted or not example.language or folded(example.language) == folded(wanted):
            yield example
    if wanted and folded(wanted) not in languages:
        raise InputError(f"{name}: {unknown('language', wanted, sorted(languages))}")
    if not wanted and len(languages) > 1:
        reading.notice(
            f"{name}: the languages {some(sorted(languages))} are all read. --language keeps one"
        )


def _checked(example: Example, reading: Reading) -> Example:
    text, label = _tidy(example.text, example), _tidy(example.label, example)
    advice = ""
    if reading.label_columns and not reading.options.fill_down:
        advice = ". If each intent is written once, above or beside its texts, give --fill-down"
    for kind, value in [("text", text), ("label", label)]:
        if len(value) > limits.MAX_CHARACTERS:
            size = f"the {kind} has {len(value):,} characters"
            raise _fault(example, f"{size}, and the limit is {limits.MAX_CHARACTERS:,}")
    if not text:
        raise _fault(example, f"the text is empty{advice if label else ''}")
    if not label and not example.ood:
        raise _fault(example, f"the label is empty{advice}")
    return example._replace(text=text, label=label)


def _tidy(cell: str, example: Example) -> str:
    if isinstance(cell, Nested):
        raise _fault(example, "the text or label holds several values")
    if _SURROGATE.search(cell):
        raise _fault(example, "the text or label holds half of a \\u escape pair")
    plain = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", plain).strip()


def _fault(example: Example, problem: str) -> InputError:
    return InputError(f"{example.place}, row {example.number}: {problem}")


def _refuse_unused_ood_labels(examples: list[Example], name: str, reading: Reading) -> None:
    labels = distinct(example.label for example in examples if example.label)
    # Rasa's `chitchat/weather` belongs to `chitchat`.
    groups = {example.label.partition("/")[0] for example in examples if example.ood}
    for wanted in listed(reading.options.ood_label):
        if folded(wanted) not in map(folded, [*labels, *groups]):
            raise InputError(f"{name}: {unknown('OOD label', wanted, sorted(labels))}")


def _note_catch_alls(corpus: Corpus, name: str, reading: Reading) -> None:
    has_ood_rows = any(OOD in rows.intents for rows in corpus.parts.values())
    for intent in corpus.intents:
        spellings = [re.sub(r"[\W_]", "", own.casefold()) for own in (intent, intent.split("/")[0])]
        if any(map(_CATCH_ALL.fullmatch, spellings)):
            quoted = intent if re.fullmatch(r"[\w./]+", intent) else repr(intent)
            notice = (
                f"{name}: {intent!r} looks like a catch-all, but is read as an intent. "
                f"If its rows are out of domain, give --ood-label {quoted}"
            )
            if has_ood_rows and not reading.options.ood_label:
                notice += ", and repeat the flag for the labels that count as OOD now"
            reading.notice(notice)


def _note_several_in_a_cell(rows: Rows, name: str, reading: Reading) -> None:
    """Where most intents have one row, a single separator is suspect. Else many cells need one."""
    sizes = Counter(rows.intents)
    one_row_each = 2 * sum(size == 1 for size in sizes.values()) > len(sizes)
    separators = {"|": "'|'", "\n": "newline", ";": "';'"}
    if one_row_each:
        separators |= {" / ": "' / '", ",": "','"}
    counts = {separator: sum(separator in text for text in rows.pool) for separator in separators}
    likeliest = max(counts, key=counts.__getitem__)
    if counts[likeliest] >= (1 if one_row_each else len(rows) / 4):
        reading.notice(
            f"{name}: {counts[likeliest]} of {len(rows)} cells could hold several texts, but each "
            f"is read as one. To part them, give --split-cells {separators[likeliest]}"
        )
