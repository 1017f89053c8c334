"""The `.lu` files of LUIS and the Bot Framework: a list of utterances under each `# intent`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from benchmark.core.errors import InputError
from benchmark.sources.formats import _lu_references, _luis_patterns
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._slots import SlotValues, words_in
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import DataFile, Example, some
from benchmark.sources.values import Node

_LABEL = re.compile(r"(?<!\\)\{\s*@?(?P<entity>[^{}:=]+)(?::[^{}=]*)?=(?P<words>[^{}]*)\}")
_SETTING = re.compile(r">\s*!#\s*@(enableSections|enableMergeIntents)\s*=\s*(\w+)")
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
_EXPECTED = "`# intent`, `- utterance` under one, an entity after `@`, or a comment after `>`"
_DEEPEST = 10


@dataclass
class _Section:
    """A line that starts with `#`, `@` or `$`, and the numbered items of its list."""

    number: int
    heading: str
    items: list[tuple[int, str]] = field(default_factory=list)
    links: list[tuple[int, str]] = field(default_factory=list)
    """Where the items lead that stand for another file's utterances."""
    intent: str = ""

    @property
    def is_question(self) -> bool:
        return self.heading.startswith("#") and self.heading.lstrip("# \t").startswith("?")

    def takes(self, item: str) -> bool:
        """Whether an item may stand here. An entity with no list takes only child entities."""
        return item.startswith("@") or not _WITHOUT_LIST.match(self.heading)


@dataclass
class _File:
    """A file's sections, and where the links lead that bring whole files in."""

    source: DataFile
    sections: list[_Section] = field(default_factory=list)
    imports: list[tuple[int, str]] = field(default_factory=list)

    @property
    def intents(self) -> list[_Section]:
        return [section for section in self.sections if section.intent]


_Parser = Callable[[DataFile], _File]


def read(source: DataFile) -> Iterator[Example]:
    parsed = cache(_parsed)
    files = _with_imports(source, parsed)
    values: SlotValues = {}
    for file in files:
        _add_lists(file.sections, file.source, values)
    found = []
    for file in files:
        # An import that the project reads anyway gives only its entities here.
        is_wanted = file.source is source or not file.source.is_in_project
        if is_wanted and file.source is not source:
            source.reading.files.append(str(file.source))
        language = _language(file.source) or _language(source)
        for section in file.intents:
            lines = [
                Example(place, number, _unlabelled(text, values), section.intent, language=language)
                for place, number, text in _utterances(section, file.source, parsed)
            ]
            found += [(section.intent, lines)] if is_wanted else []
    # A pattern may take its values from a label further down.
    values = {entity: sorted(set(words)) for entity, words in values.items()}
    intents = [
        Intent(name, [row for line in lines for row in _phrases(line, values, source)], values)
        for name, lines in found
    ]
    return examples_of(intents, source)


def _with_imports(source: DataFile, parsed: _Parser) -> list[_File]:
    files, seen = [parsed(source)], {str(source)}
    for file in files:  # the list grows as imports are found
        for number, target in file.imports:
            for imported in _linked(target, number, file.source):
                if str(imported) not in seen:
                    seen.add(str(imported))
                    files.append(parsed(imported))
    return files


def _linked(path: str, number: int, source: DataFile) -> list[DataFile]:
    files = _lu_references.files_at(path, source)
    if not files:
        source.reading.notice(
            f"{source}, line {number}: {path[:100]!r} is not read, as it is no .lu file in the "
            "folder of the data"
        )
    return files


def _utterances(
    section: _Section, source: DataFile, parsed: _Parser
) -> Iterator[tuple[str, int, str]]:
    """An intent's own lines, then those of links such as `a.lu#greet` or `a.lu#*utterances*`."""
    yield from ((str(source), number, text) for number, text in section.items)
    for number, target in section.links:
        path, _, fragment = target.partition("#")
        intent, _, kinds = fragment.partition("*")
        files = _linked(path, number, source)
        sections = [
            (file, other)
            for file in files
            for other in parsed(file).intents
            if intent in ("", other.intent)
        ]
        if files and not sections:
            raise source.error(f"{path} has no intent {fragment!r}", number)
        for file, other in sections:
            for line, text in other.items:
                kind = "patterns" if _luis_patterns.is_pattern(text) else "utterances"
                if not kinds or kind in kinds.lower():
                    yield str(file), line, text


def _parsed(source: DataFile) -> _File:
    file, in_answer = _File(source), False
    sections, lines = file.sections, list(source.lines())
    defined = (_lu_references.DEFINITION.fullmatch(line) for _, line in lines)
    definitions = {found["name"]: found["target"].strip("\"'") for found in defined if found}
    for number, line in lines:
        in_question = bool(sections) and sections[-1].is_question
        is_item = line.startswith(("-", "*", "+"))
        text = line[1:].strip() if is_item else line
        if in_question and (in_answer or line.startswith("```")):
            in_answer ^= line.count("```") % 2 == 1
        elif line.startswith(("#", "@", "$")):
            sections.append(_Section(number, line))
        elif line.startswith(">") or in_question or not text:
            continue
        elif len(text) <= MAX_CHARACTERS and (link := _lu_references.target_of(text, definitions)):
            (sections[-1].links if is_item and sections else file.imports).append((number, link))
        elif _lu_references.DEFINITION.fullmatch(line):
            continue
        elif is_item and sections and sections[-1].takes(text):
            sections[-1].items.append((number, text))
        else:
            raise source.error(f"expected {_EXPECTED}", number)
    if in_answer:
        raise source.error("the answer's ``` is never closed", sections[-1].number)
    if questions := [section.number for section in sections if section.is_question]:
        source.notice(f"the QnA pairs at line(s) {some(questions)} are not read")
    _name_intents(sections, source)
    return file


def _name_intents(sections: list[_Section], source: DataFile) -> None:
    """With `@enableSections`, a `#` heading with no utterances groups the `##` ones under it."""
    settings = {name: value.lower() for name, value in _SETTING.findall(source.text)}
    parent = None
    for section in sections:
        if not section.heading.startswith("#") or section.is_question:
            continue
        name = section.intent = section.heading.lstrip("#").strip()
        if not name:
            raise source.error("the intent has no name", section.number)
        if not section.heading.startswith("##"):
            can_group = settings.get("enableSections") == "true"
            parent = section if can_group and not (section.items or section.links) else None
        elif parent:
            group, parent.intent = parent.heading.lstrip("#").strip(), ""
            is_merged = settings.get("enableMergeIntents") != "false"
            section.intent = group if is_merged else f"{group}.{name}"


def _language(source: DataFile) -> str:
    found = _CULTURE.search(source.text) or _LOCALE_IN_PATH.search(str(source))
    return found[1] if found else ""


def _add_lists(sections: list[_Section], source: DataFile, values: SlotValues) -> None:
    """The words of each list entity. Its roles share the list, and so get later words too."""
    for section in sections:
        words = [word for _, item in section.items for word in item.rstrip(":").split(",")]
        if found := _LIST.match(section.heading):
            known = values.setdefault(found["name"].strip("\"'"), [])
            values |= dict.fromkeys(re.findall(r"[\w.-]+", found["roles"]), known)
        elif found := _OLDER_LIST.match(section.heading):
            known = values.setdefault(found["name"].strip(), [])
            words = [found["value"], *words]
        elif (found := _DEFINITION.match(section.heading)) and found["name"].strip("\"'") in values:
            known = values[found["name"].strip("\"'")]
        else:
            continue
        known += words_in(Node(word, f"{source}, line {section.number}") for word in words)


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
            f"{line.place}, line {line.number}: a brace has no partner. Close it or, if it is "
            "part of the text, write a backslash before it"
        )
    if _luis_patterns.is_pattern(line.text):
        yield from _luis_patterns.phrases(line, values, source.reading)
    else:
        yield line._replace(text=_luis_patterns.unescaped(line.text))
