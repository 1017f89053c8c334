"""A table's cells, and which of its columns hold the text and the label."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from benchmark.core.errors import InputError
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
PREDICTED = re.compile(
    rf"\w*(pred|detected|matched|guess|nearest|suggest)\w*|(bot|model|nlu)s?({_LABEL}|answer|output|said)?"
)
CONFIDENCE = re.compile(r"\w*(confidence|probability)\w*|(intent|bot|model|nlu)?(score|prob)")
SPLIT = re.compile("(data)?(split|partition|set|subset|part|fold)(name|type)?")
SPEAKER = re.compile(
    "(message|msg|turn)?(role|speaker|sender|author|actor|participant|from|who|sentby|side|party"
    "|direction|inbound|incoming|event|(is|from|isfrom)(bot|user|agent|customer))(type|role|name)?"
)
FURTHER_TEXT = re.compile(
    rf"({_TEXT}|q)(no)?\d+|(variation|variant|paraphrase|alternative|alternate|alt)s?({_TEXT})?\d*"
)
"""Names such as `Example 2` or `Variation`."""
ASIDE = re.compile(
    r"(bot)?(response|answer|reply|replie|note|remark|comment|description|id|index|language)s?\d*"
)
"""Names such as `Response`, `Notes` or `ID`, which are neither texts nor labels."""

Line = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""


@dataclass
class Table:
    """A table's rows and, once `layouts` has found them, its header and what its columns hold."""

    place: str
    reading: Reading
    body: list[Line]
    title: list[Line] = field(default_factory=list)
    """The rows above the header, which are not read."""
    header: Sequence[str] = ()
    texts: list[int] = field(default_factory=list)
    label: int | None = None
    part: int | None = None
    """The column that says which rows train, validate and test."""

    @property
    def options(self) -> ReadOptions:
        """How the user asked for it to be read."""
        return self.reading.options

    def start_at(self, header: Line) -> None:
        """Take a row for the header. Its copies are dropped, and what is above it is the title."""
        start, self.header = header
        self.title = [line for line in self.body if line[0] < start]
        self.body = [line for line in self.body if line[0] > start and line[1] != self.header]

    def values(self, column: int) -> list[str]:
        """A column's cells, stripped."""
        return [cell_at(cells, column).strip() for _, cells in self.body]

    def used(self) -> list[int]:
        """The columns in which some row holds something."""
        return sorted({column for _, cells in self.body for column in filled(cells)})

    def unread(self, columns: Iterable[int]) -> list[int]:
        """Those of some columns that hold neither a text, the label nor the part."""
        read = {*self.texts, self.label, self.part}
        return [column for column in columns if column not in read]

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        """The columns with a kind of name, such as `SPEAKER`."""
        return matching(self.header, pattern)

    def name(self, column: int) -> str:
        """What messages call a column."""
        return cell_at(self.header, column).strip() or f"column {column + 1}"

    def names(self, columns: list[int]) -> str:
        """The first few names of some columns, for a message."""
        return " and ".join(repr(self.name(column)) for column in columns[:12])

    def error(self, problem: str, row: int | None = None) -> InputError:
        """An error that names the table, and the row if one is given."""
        return InputError(f"{self.place}{f', row {row}' if row else ''}: {problem}")

    def notice(self, sentence: str) -> None:
        """Keep a notice that names the table."""
        self.reading.notice(f"{self.place}: {sentence}")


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
    top = islice(without_empty(lines), HEADER_WITHIN)
    return next((line for line in top if is_header(line[1], reading)), None)


def is_header(cells: Sequence[str], reading: Reading) -> bool:
    """Whether a row, or an object's keys, names the columns needed."""
    options = reading.options
    has_text = text_columns(cells, options) or options.spread_texts
    return bool(cells and has_text and (label_columns(cells, options) or not reading.labelled))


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
    return list(dict.fromkeys([*candidates, *matching(header, _TRUE_LABEL_NAME)]))


def _candidates(header: Sequence[str], names: Sequence[str], other: re.Pattern[str]) -> list[int]:
    """A usual name wins over another spelling, unless it is vague."""
    usual = _named(header, _with_plurals(names))
    if not usual or usual == _named(header, _with_plurals(set(names) & set(VAGUE_NAMES))):
        return sorted({*usual, *matching(header, other)})
    return usual


def _with_plurals(names: Iterable[str]) -> list[str]:
    return [form for name in names for form in (name, f"{name}s")]


def _named(header: Sequence[str], names: Sequence[str]) -> list[int]:
    wanted = set(map(folded, names))
    return [column for column, cell in enumerate(header) if folded(cell) in wanted]


def matching(header: Sequence[str], name: re.Pattern[str]) -> list[int]:
    """The columns whose names match, leaving out what stands in brackets."""
    letters = (re.sub(r"\([^()]*\)|[\W_]", "", cell.casefold()) for cell in header)
    return [column for column, cell in enumerate(letters) if name.fullmatch(cell)]
