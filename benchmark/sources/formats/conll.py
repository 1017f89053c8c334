"""CoNLL, as xSID writes it: comments with a sentence's text and intent, then a token a line."""

import re
from collections.abc import Iterator
from itertools import groupby

from benchmark.sources.source import DataFile, Example

SUFFIXES = (".conll", ".conllu")
_FIELD = re.compile(r"#\s*(?P<key>text|intent)\s*[=:](?P<value>.*)", re.IGNORECASE)
_INTENT_THEN_TOKEN = re.compile(r"^# ?intent ?[=:].*\n(#.*\n){0,9}1\t", re.I | re.MULTILINE)
_HASHTAG = re.compile(r"#\w+(?: [^=:]*)?$")
_SLOT_TAG = re.compile(r"O|_|NoLabel|[BIES]-.+")
_BLANK_LINES = "A blank line stands between two sentences, and nowhere else"

Sentence = list[tuple[int, str]]
"""The numbered lines between two blank ones."""


def recognises(source: DataFile) -> bool:
    return source.suffix in SUFFIXES or bool(_INTENT_THEN_TOKEN.search(source.text, 0, 10_000))


def read(source: DataFile) -> Iterator[Example]:
    # Blank lines are left out, so a line's number jumps ahead of its count between two sentences.
    for _, lines in groupby(enumerate(source.lines()), key=lambda pair: pair[1][0] - pair[0]):
        sentence = [line for _, line in lines]
        number = sentence[0][0]
        fields, tokens = _fields(sentence, source), _tokens(sentence, source)
        if not fields and not tokens:
            continue
        text = fields.get("text") or " ".join(map(_word, tokens))
        if not text:
            raise source.error("this sentence has neither `# text = ` nor tokens", number)
        intent = fields.get("intent") or _intent_column(tokens)
        if not intent and source.reading.labelled:
            raise source.error(
                "this sentence has no intent. Write `# intent = NAME` above it", number
            )
        yield Example(str(source), number, text, intent)


def _fields(sentence: Sentence, source: DataFile) -> dict[str, str]:
    """The text and the intent, as far as comments give them."""
    fields: dict[str, str] = {}
    for number, line in sentence:
        if field := _FIELD.match(line):
            key = field["key"].lower()
            if key in fields:
                raise source.error(f"a second `# {key}` in one sentence. {_BLANK_LINES}", number)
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
            raise source.error(f"token {columns[0]} is out of place. {_BLANK_LINES}", number)
        if not re.fullmatch(r"\d+[-.]\d+", columns[0]) or len(columns) < 3:  # CoNLL-U's spans
            tokens.append(columns)
    return tokens


def _columns(line: str) -> list[str]:
    return line.split("\t") if "\t" in line else line.split()


def _is_comment(line: str, widths: set[int]) -> bool:
    """A line that starts with `#` is a word, as `#love` is, if it has the other words' columns."""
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
