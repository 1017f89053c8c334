"""From the examples that a reader found to checked rows, with a notice of whatever is doubtful."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import located
from benchmark.sources import corrections, labels, limits
from benchmark.sources.corpus import OOD, Corpus, Rows
from benchmark.sources.options import NO_SEPARATOR, folded
from benchmark.sources.source import Example, Reading, some
from benchmark.sources.values import Unreadable

PARTS = ("train", "validation", "test")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Loaded:
    """Some data in memory, and how it was read."""

    corpus: Corpus
    reading: Reading
    places: dict[str, list[str]]
    """By part, the file or sheet of each row. It is empty for a public set."""
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """The labels of each intent that the data writes in more than one way."""


def as_corpus(examples: Iterable[Example], name: str, reading: Reading) -> Loaded:
    """Tidy and check every example, and sort them into their parts."""
    checked = [_checked(example, reading) for example in in_language(examples, name, reading)]
    counts = Counter(example.label for example in checked)
    marked = {example.label for example in checked if example.ood}
    intents = labels.intents_by_label(counts, marked, reading.options, reading.known_intents or ())
    with located(name):
        labels.check_flags(intents, reading.options)
    checked = corrections.applied(checked, intents, reading)
    parts, places = {}, {}
    for part in PARTS:
        rows = [example for example in checked if example.part == part]
        if not rows:
            continue
        places[part] = [example.place for example in rows]
        parts[part] = Rows.of(
            [example.text for example in rows],
            [intents[example.label] for example in rows],
            rows[0].place if len(set(places[part])) == 1 else name,
            [example.number for example in rows],
            [example.template for example in rows],
        )
    if "train" not in parts:
        raise InputError(f"{name} has no labelled rows{' under train' if parts else ''}")
    corpus = Corpus(**parts)
    with located(name):
        _check_intents(corpus, reading)
        _check_one_text_a_cell(corpus.train, places["train"], name, reading)
    spellings = _spellings(intents)
    _report_labels(intents, spellings, reading)
    return Loaded(corpus, reading, places, spellings)


def _check_intents(corpus: Corpus, reading: Reading) -> None:
    known = reading.known_intents
    if known is None:
        known = corpus.intents
        labels.ask_about_intents(known, reading.options)
    found = {intent for rows in corpus.parts.values() for intent in rows.intents} - {OOD}
    untrained = found.difference(known)
    labels.ask_about_near_misses(untrained, known)
    if untrained and untrained == found:
        raise InputError(
            f"no row has a known intent. The labels are {some(sorted(found), 5)}, and the intents "
            f"{some(known, 5)}. Name the labels of out-of-domain rows with --ood-label"
        )
    if untrained:
        reading.notice(f"labels that are no known intent count as OOD: {some(sorted(untrained))}")


def _spellings(intents: dict[str, str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for label, intent in intents.items():
        if intent != OOD and label not in found.setdefault(intent, [intent]):
            found[intent].append(label)
    return {intent: found[intent] for intent in sorted(found) if len(found[intent]) > 1}


def _report_labels(
    intents: dict[str, str], spellings: dict[str, list[str]], reading: Reading
) -> None:
    """Name every label that does not come back as it was given."""
    if ood := sorted(label for label, intent in intents.items() if label and intent == OOD):
        reading.notice(
            f"the label(s) {some(ood, len(ood))} mark out-of-domain rows. --intent-label makes "
            "one an intent"
        )
    merges = [f"{some(others, len(others))} as {name!r}" for name, *others in spellings.values()]
    if merges:
        reading.notice(f"other spellings of an intent are read as it: {'; '.join(merges)}")


def as_texts(examples: Iterable[Example], name: str, reading: Reading) -> list[str]:
    """The texts of a log. Real traffic has empty, endless and broken ones, so none is a fault."""
    texts = [
        _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", _tidy(example.text, example))
        for example in in_language(examples, name, reading)
    ]
    if not any(texts):
        raise InputError(f"{name} has no texts")
    if count := sum(len(text) > limits.MAX_CHARACTERS for text in texts):
        reading.notice(f"{name}: {count} text(s) are cut to {limits.MAX_CHARACTERS:,} characters")
    return [text[: limits.MAX_CHARACTERS] for text in texts if text]


def in_language(examples: Iterable[Example], name: str, reading: Reading) -> Iterator[Example]:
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
        if _SURROGATE.search(value):
            raise example.error(f"the {kind} holds half of a \\u escape pair")
        if len(value) > limits.MAX_CHARACTERS:
            size = f"the {kind} has {len(value):,} characters"
            raise example.error(f"{size}, and the limit is {limits.MAX_CHARACTERS:,}")
    if not text:
        raise example.error(f"the text is empty{advice if label else ''}")
    if not label and not example.ood:
        raise example.error(f"the label is empty{advice}")
    return example._replace(text=text, label=label)


def _tidy(cell: str, example: Example) -> str:
    if isinstance(cell, Unreadable):
        raise example.error(cell)
    plain = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", plain).strip()


def _check_one_text_a_cell(rows: Rows, places: list[str], name: str, reading: Reading) -> None:
    """Ask whether cells hold several texts, if a quarter of them have a separator.

    Where most intents have only one row, one cell with a separator is enough.
    """
    unsplit = set(reading.unsplit_tables)
    cells = [text for text, place in zip(rows.texts, places, strict=True) if place in unsplit]
    sizes = Counter(rows.intents)
    one_row_each = 2 * sum(size == 1 for size in sizes.values()) > len(sizes)
    separators = {"|": "'|'", "\n": "newline", ";": "';'"}
    if one_row_each:
        separators |= {" / ": "' / '", ",": "','"}
    counts = {separator: sum(separator in text for text in cells) for separator in separators}
    likeliest = max(counts, key=counts.__getitem__)
    count = counts[likeliest]
    if count < (1 if one_row_each else len(rows) / 4):
        return
    doubt = (
        f"{count} of {len(rows)} cells could hold several texts. To split them, give "
        f"--split-cells {separators[likeliest]}"
    )
    # One text may well have a line break or a semicolon, but seldom a bar.
    is_likely = 2 * count > max(len(rows), 2) if one_row_each else likeliest == "|"
    if is_likely and reading.known_intents is None:
        raise InputError(f"{doubt}. If each is one text, give --split-cells {NO_SEPARATOR}")
    reading.notice(f"{name}: {doubt}")
