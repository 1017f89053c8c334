"""The `.lu` files of LUIS and the Bot Framework: a list of utterances under each `# intent`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmark.core.errors import InputError
from benchmark.data.formats import _luis_patterns
from benchmark.data.formats._intents import Intent, examples_of
from benchmark.data.formats._slots import SlotValues, spellings
from benchmark.data.limits import MAX_CHARACTERS
from benchmark.data.source import DataFile, Example, Format, distinct, some

_LABEL = re.compile(r"(?<!\\)\{\s*@?(?P<entity>[^{}:=]+)(?::[^{}=]*)?=(?P<words>[^{}]*)\}")
_REFERENCE = re.compile(r"\[[^\[\]]*\]\([^()|]*(\.lu|\.qna|[/*#])[^()|]*\)", re.IGNORECASE)
_CULTURE = re.compile(r">\s*!#\s*@app\.culture\s*=\s*(\S+)")
_LOCALE_IN_PATH = re.compile(
    r"\b((?:ar|de|en|es|fr|gu|hi|it|ja|ko|mr|nl|pt|ta|te|tr|zh)-[a-z]{2})([/\\][^/\\]+)?\.lu$",
    re.IGNORECASE,
)
_NAME = r"""(?P<name>"[^"]+"|'[^']+'|[^\s=(]+)"""
_LIST = re.compile(rf"@\s*list\s+{_NAME}(?:\s+hasRoles?\b)?(?P<roles>[^=]*)", re.IGNORECASE)
_DEFINITION = re.compile(rf"@\s*{_NAME}\s*=")
_OLDER_LIST = re.compile(r"\$(?P<name>[^:]+):(?P<value>[^=]+)=")
_WITHOUT_LIST = re.compile(r"@\s*(ml|prebuilt|intent)\s", re.IGNORECASE)
_DEEPEST = 10


@dataclass
class _Section:
    """A line that starts with `#`, `@` or `$`, and the numbered items of its list."""

    number: int
    heading: str
    items: list[tuple[int, str]] = field(default_factory=list)

    @property
    def is_question(self) -> bool:
        return self.heading.startswith("#") and self.heading.lstrip("# \t").startswith("?")

    def takes(self, item: str) -> bool:
        """Under an entity that has no list, an item is its child or a misplaced utterance."""
        return item.startswith("@") or not _WITHOUT_LIST.match(self.heading)


def _read(source: DataFile) -> Iterator[Example]:
    sections, language = _sections(source), _language(source)
    values = _lists(sections, source)
    if questions := [section.number for section in sections if section.is_question]:
        source.reading.notice(f"{source}: the QnA pairs at line(s) {some(questions)} are not read")
    headed = [own for own in sections if own.heading.startswith("#") and not own.is_question]
    # A pattern may take its values from a label further down.
    unlabelled = [[(n, _unlabelled(text, values)) for n, text in own.items] for own in headed]
    values = {entity: distinct(words) for entity, words in values.items()}
    intents = []
    for section, items in zip(headed, unlabelled, strict=True):
        name = section.heading.lstrip("#").strip()
        if not name:
            raise InputError(f"{source}, line {section.number}: the intent has no name")
        lines = [Example(str(source), n, text, name, language=language) for n, text in items]
        examples = [example for line in lines for example in _phrases(line, values, source)]
        intents.append(Intent(name, examples, values))
    return examples_of(intents, source)


def _sections(source: DataFile) -> list[_Section]:
    sections: list[_Section] = []
    references, in_answer = [], False
    for number, line in source.lines():
        in_question = bool(sections) and sections[-1].is_question
        is_item = line.startswith(("-", "*", "+"))
        text = line[1:].strip() if is_item else line
        if in_question and (in_answer or line.startswith("```")):
            in_answer ^= line.count("```") % 2 == 1
        elif line.startswith(("#", "@", "$")):
            sections.append(_Section(number, line))
        elif line.startswith(">") or in_question or not text:
            continue
        elif len(text) <= MAX_CHARACTERS and _REFERENCE.fullmatch(text):
            references.append(number)
        elif is_item and sections and sections[-1].takes(text):
            sections[-1].items.append((number, text))
        else:
            raise InputError(
                f"{source}, line {number}: expected `# intent`, `- utterance` under one, an "
                "entity after `@`, or a comment after `>`"
            )
    if in_answer:
        raise InputError(f"{source}, line {sections[-1].number}: the answer's ``` is never closed")
    if references:
        source.reading.notice(
            f"{source}: the references at line(s) {some(references)} are not followed. To read "
            "other files too, give their folder or repeat --data"
        )
    return sections


def _language(source: DataFile) -> str:
    found = _CULTURE.search(source.text) or _LOCALE_IN_PATH.search(str(source))
    return found[1] if found else ""


def _lists(sections: list[_Section], source: DataFile) -> SlotValues:
    """The words of each list entity. Its roles share its list, as they do any later definition."""
    values: SlotValues = {}
    for section in sections:
        words = [word for _, item in section.items for word in item.rstrip(":").split(",")]
        if found := _LIST.match(section.heading):
            own = values.setdefault(found["name"].strip("\"'"), [])
            values |= dict.fromkeys(re.findall(r"[\w.-]+", found["roles"]), own)
        elif found := _OLDER_LIST.match(section.heading):
            own = values.setdefault(found["name"].strip(), [])
            words = [found["value"], *words]
        elif (found := _DEFINITION.match(section.heading)) and found["name"].strip("\"'") in values:
            own = values[found["name"].strip("\"'")]
        else:
            continue
        own += spellings([(None, words)], f"{source}, line {section.number}")
    return values


def _unlabelled(text: str, values: SlotValues) -> str:
    """A text with each label, such as `{colour=red}`, as its words. They join the `values`."""

    def words(label: re.Match[str]) -> str:
        if found := label["words"].strip():
            values.setdefault(label["entity"].strip(), []).append(found)
        return found

    for _ in range(_DEEPEST if len(text) <= 2 * MAX_CHARACTERS else 0):
        text = _LABEL.sub(words, text)
    return text


def _phrases(line: Example, values: SlotValues, source: DataFile) -> Iterator[Example]:
    braces = re.findall(r"(?<!\\)[{}]", line.text)
    if braces != ["{", "}"] * (len(braces) // 2):
        raise InputError(
            f"{source}, line {line.number}: a brace has no partner. Close it or, if it is part of "
            "the text, write a backslash before it"
        )
    if _luis_patterns.is_pattern(line.text):
        yield from _luis_patterns.phrases(line, values, source.reading)
    else:
        yield line._replace(text=_luis_patterns.unescaped(line.text))


FORMAT = Format("LUIS .lu", (".lu",), _read)
