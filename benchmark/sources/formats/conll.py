"""CoNLL, as xSID writes it: comments with a sentence's text and intent, then a token a line."""

import re
from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.sources.source import DataFile, Example, Format

_OWN_SUFFIXES = (".conll", ".conllu")
_FIELD = re.compile(r"#\s*(?P<key>text|intent)\s*[=:](?P<value>.*)", re.IGNORECASE)
_INTENT_THEN_TOKEN = re.compile(r"^# ?intent ?[=:].*\n(#.*\n){0,9}1\t", re.I | re.MULTILINE)
_HASHTAG = re.compile(r"#\w+(?: [^=:]*)?$")
_SLOT_TAG = re.compile(r"O|_|NoLabel|[BIES]-.+")

Sentence = list[tuple[int, str]]
"""The numbered lines between two blank ones."""


def _recognises(source: DataFile) -> bool:
    if source.suffix in _OWN_SUFFIXES:
        return True
    return bool(_INTENT_THEN_TOKEN.search(source.text, 0, 10_000))


def _read(source: DataFile) -> Iterator[Example]:
    for sentence in _sentences(source):
        number = sentence[0][0]
        fields, tokens = _fields(sentence, source), _tokens(sentence, source)
        if not fields and not tokens:
            continue
        place = f"{source}, line {number}"
        text = fields.get("text") or " ".join(map(_word, tokens))
        if not text:
            raise InputError(f"{place}: this sentence has neither `# text = ` nor tokens")
        intent = fields.get("intent") or _intent_column(tokens)
        if not intent and source.reading.labelled:
            raise InputError(
                f"{place}: this sentence has no intent. Write `# intent = NAME` above its tokens"
            )
        yield Example(str(source), number, text, intent)


def _sentences(source: DataFile) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in source.lines():
        if sentence and number > sentence[-1][0] + 1:
            yield sentence
            sentence = []
        sentence.append((number, line))
    if sentence:
        yield sentence


def _fields(sentence: Sentence, source: DataFile) -> dict[str, str]:
    """The text and the intent, as far as comments give them."""
    fields: dict[str, str] = {}
    for number, line in sentence:
        if field := _FIELD.match(line):
            key = field["key"].lower()
            if key in fields:
                raise InputError(
                    f"{source}, line {number}: a second `# {key}` in one sentence. A sentence "
                    "has one, and ends at a blank line"
                )
            fields[key] = field["value"].strip()
    return fields


def _tokens(sentence: Sentence, source: DataFile) -> list[list[str]]:
    """The columns of each token."""
    widths = {len(_columns(line)) for _, line in sentence if not line.startswith("#")}
    tokens: list[list[str]] = []
    for number, line in sentence:
        if line.startswith("-DOCSTART-") or _is_comment(line, widths):
            continue
        columns = _columns(line)
        if _is_numbered(columns) and (columns[0] == "1") == bool(tokens):
            raise InputError(
                f"{source}, line {number}: token {columns[0]} is out of place. A blank line stands "
                "between two sentences, and nowhere else"
            )
        if not re.fullmatch(r"\d+[-.]\d+", columns[0]) or len(columns) < 3:  # CoNLL-U's spans
            tokens.append(columns)
    return tokens


def _columns(line: str) -> list[str]:
    return line.split("\t") if "\t" in line else line.split()


def _is_comment(line: str, widths: set[int]) -> bool:
    """`#love` is a word, if its line has the columns of the sentence's other words."""
    if not line.startswith("#") or _FIELD.match(line):
        return line.startswith("#")
    columns = _columns(line)
    has_tag = len(columns) > 1 and _SLOT_TAG.fullmatch(columns[-1]) and "=" not in columns[1:]
    if len(columns) not in widths:
        return not has_tag or (bool(widths) and "\t" not in line)
    return not (has_tag or "\t" in line or _HASHTAG.match(line))


def _is_numbered(columns: list[str]) -> bool:
    return len(columns) > 2 and columns[0].isdecimal()


def _word(columns: list[str]) -> str:
    return columns[1] if _is_numbered(columns) else columns[0]


def _intent_column(tokens: list[list[str]]) -> str:
    """xSID repeats the intent in the third of four columns, before the slot's tag."""
    for columns in tokens:
        if len(columns) != 4 or not _is_numbered(columns) or not _SLOT_TAG.fullmatch(columns[3]):
            return ""
    intents = {columns[2] for columns in tokens} - {"_"}
    return intents.pop() if len(intents) == 1 else ""


FORMAT = Format("CoNLL", (*_OWN_SUFFIXES, ".txt", ".tsv"), _read, _recognises)
