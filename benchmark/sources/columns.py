"""A table's cells, and which of its columns hold the text and the label."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from benchmark.sources.options import ReadOptions, folded, listed
from benchmark.sources.source import Reading

HEADER_WITHIN = 20
TEXT_NAMES = (
    "text", "utterance", "sentence", "query", "question", "example", "message", "phrase", "input",
)  # fmt: skip
LABEL_NAMES = ("intent", "label", "category", "class", "intent_name", "target", "tag")
SUGGESTED = "suggested"
"""The column in which `review` writes a detector's answers. It is never read as the label."""
VAGUE_NAMES = ("text", "message", "category", "class", "target", "tag")
"""Usual names that are also given to a bot's replies, or to groups of intents."""

# These match a header's letters and digits alone, so `userSays` and `User says:` are one name.
_TEXT = (
    "(user|customer|client|training|train|sample|example|test|input|trigger|intent){0,2}"
    "(text|utterance|utt|sentence|query|querie|question|example|message|phrase|input|pattern"
    "|sample|expression|say|request|prompt)s?(text|example|sample)?s?"
)
_OTHER_TEXT_NAME = re.compile(_TEXT)
_LABEL = (
    "(intent|intention|label|category|categorie|class|classe|tag|topic)s?"
    "(displayname|name|label|tag|class|category|title|text)?s?"
)
_TRUE = (
    "(true|truth|gold|golden|groundtruth|gt|expected|correct|corrected|actual|real|right|target"
    "|reference|annotated|labell?ed|human|manual|reviewed)"
)
_OTHER_LABEL_NAME = re.compile(f"(user|customer|{_TRUE})?{_LABEL}|{_LABEL}{_TRUE}")
_TRUE_LABEL_NAME = re.compile(f"{_TRUE}{_LABEL}|{_LABEL}{_TRUE}")
_PREDICTED_NAME = re.compile(
    rf"\w*(pred|detected|matched|guess|nearest|suggest)\w*|(bot|model|nlu)s?({_LABEL}|answer|output|said)?"
)
_CONFIDENCE_NAME = re.compile(r"\w*(confidence|probability)\w*|(intent|bot|model|nlu)?(score|prob)")
_SPLIT_NAME = re.compile("(data)?(split|partition|set|subset|part|fold)(name|type)?")
_SPEAKER_NAME = re.compile(
    "(message|msg|turn)?(role|speaker|sender|author|actor|participant|from|who|sentby|side|party"
    "|direction|inbound|incoming|event|(is|from|isfrom)(bot|user|agent|customer))(type|role|name)?"
)
_FURTHER_TEXT_NAME = re.compile(
    rf"({_TEXT}|q)(no)?\d+|(variation|variant|paraphrase|alternative|alternate|alt)s?({_TEXT})?\d*"
)
_ASIDE_NAME = re.compile(
    r"(bot)?(response|answer|reply|replie|note|remark|comment|description|id|index|language)s?\d*"
)

Line = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""


class Unreadable(str):
    """A cell that holds no text, as a sentence on why. It may stand in an unread column."""


def as_cell(value: object) -> str:
    """A value of any format as a cell. The label 1 is `1` even where it was stored as 1.0."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return Unreadable("the text or label holds several values")
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def cell_at(cells: Sequence[str], column: int) -> str:
    """A row's cell. A short row ends in empty ones."""
    return cells[column] if column < len(cells) else ""


def filled(cells: Sequence[str]) -> list[int]:
    """The columns in which a row holds something."""
    return [column for column, cell in enumerate(cells) if cell.strip()]


def without_empty(lines: Iterable[Line]) -> Iterator[Line]:
    """The rows that hold something."""
    return (line for line in lines if any(cell.strip() for cell in line[1]))


def find_header(lines: Iterable[Line], reading: Reading) -> Line | None:
    """The first row that names the columns needed. What stands above it is a title."""
    options = reading.options
    for line in islice(without_empty(lines), HEADER_WITHIN):
        texts, labels = text_columns(line[1], options), label_columns(line[1], options)
        if (texts or options.spread_texts) and (labels or not reading.labelled):
            return line
    return None


def text_columns(header: Sequence[str], options: ReadOptions) -> list[int]:
    """The columns that could hold the text."""
    if options.text_column:
        return _named(header, listed(options.text_column))
    return _candidates(header, TEXT_NAMES, _OTHER_TEXT_NAME)


def label_columns(header: Sequence[str], options: ReadOptions) -> list[int]:
    """The columns that could hold the label."""
    if options.label_column:
        return _named(header, [options.label_column])
    names = list(LABEL_NAMES)
    if _named(header, ["label_text"]):  # hub data sets often give `label` as a number too
        names[names.index("label")] = "label_text"
    candidates = _candidates(header, names, _OTHER_LABEL_NAME)
    return list(dict.fromkeys([*candidates, *_matching(header, _TRUE_LABEL_NAME)]))


def predicted_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Predicted intent`."""
    return _matching(header, _PREDICTED_NAME)


def confidence_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Confidence` or `Score`."""
    return _matching(header, _CONFIDENCE_NAME)


def split_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Split` or `Partition`."""
    return _matching(header, _SPLIT_NAME)


def speaker_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Role` or `Sender`."""
    return _matching(header, _SPEAKER_NAME)


def further_text_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Example 2` or `Variation`."""
    return _matching(header, _FURTHER_TEXT_NAME)


def aside_columns(header: Sequence[str]) -> list[int]:
    """The columns with names such as `Response`, `Notes` or `ID`."""
    return _matching(header, _ASIDE_NAME)


def _candidates(header: Sequence[str], names: Sequence[str], other: re.Pattern[str]) -> list[int]:
    """A usual name wins over another spelling, unless it is vague."""
    usual = _named(header, _with_plurals(names))
    if not usual or usual == _named(header, _with_plurals(set(names) & set(VAGUE_NAMES))):
        return sorted({*usual, *_matching(header, other)})
    return usual


def _with_plurals(names: Iterable[str]) -> list[str]:
    return [form for name in names for form in (name, f"{name}s")]


def _named(header: Sequence[str], names: Sequence[str]) -> list[int]:
    wanted = set(map(folded, names))
    return [column for column, cell in enumerate(header) if folded(cell) in wanted]


def _matching(header: Sequence[str], name: re.Pattern[str]) -> list[int]:
    letters = (re.sub(r"\([^()]*\)|[\W_]", "", cell.casefold()) for cell in header)
    return [column for column, cell in enumerate(letters) if name.fullmatch(cell)]
