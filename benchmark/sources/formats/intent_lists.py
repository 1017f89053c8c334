"""A list of texts for each intent: `intents` with `tag` and `patterns`, or `{intent: [texts]}`."""

from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources import limits
from benchmark.sources.columns import as_cell, find_header, label_columns, text_columns
from benchmark.sources.formats._shapes import items, objects, text_of
from benchmark.sources.options import folded
from benchmark.sources.source import YAML_SUFFIXES, DataFile, Example, Format, part_of, some


def _intents(source: DataFile) -> Any:
    """What stands under `intents` in any letter case, or under the only key, or at the top."""
    content = source.content
    if not isinstance(content, dict):
        return content
    for key, value in content.items():
        if folded(str(key)) == "intents":
            return value
    only = next(iter(content.values())) if len(content) == 1 else None
    return only if _is_listed(only, source) else content


def _recognises(source: DataFile) -> bool:
    if isinstance(source.content, dict) and "train" in map(part_of, map(str, source.content)):
        return False
    intents = _intents(source)
    return _is_listed(intents, source) or _is_keyed(intents, source)


def _is_listed(intents: Any, source: DataFile) -> bool:
    """Objects that each hold a list of texts. Beside a lone text, such a list is a mere column."""
    if not isinstance(intents, list):
        return False
    holders = [intent for intent in intents[:20] if isinstance(intent, dict)]
    texts = [intent[key] for intent in holders for key in _text_keys(intent, source)]
    # At the top, a list under `text` is more often one text's tokens.
    if intents is source.content and any("text" in intent for intent in holders):
        return False
    with_list = sum(isinstance(value, list) for value in texts)
    return with_list > len(texts) - with_list


def _is_keyed(intents: Any, source: DataFile) -> bool:
    """Texts under each intent's name. Lists under a text's and a label's name are a table."""
    if not isinstance(intents, dict) or find_header([(0, list(map(str, intents)))], source.reading):
        return False
    values = list(intents.values())
    if values and all(isinstance(value, dict) for value in values):
        return _is_listed(values, source)
    if len(values) < 2 or not all(isinstance(value, list) for value in values):
        return False
    return all(isinstance(text, str) for value in values for text in value[:1])


def _read(source: DataFile) -> Iterator[Example]:
    intents, reading = _intents(source), source.reading
    if isinstance(intents, dict):
        named = [(str(name), intent) for name, intent in intents.items()]
    else:
        named = [(_name(intent, n, source), intent) for n, intent in objects(intents, source)]
    limits.check_rows(sum(_size(intent) for _, intent in named), source)
    unread: list[str] = []
    for name, intent in named:
        place, texts = f"{source} ({name})", intent
        if isinstance(intent, dict):
            key = _only(_text_keys(intent, source), "text", place)
            texts = intent.get(key)
            reading.text_columns.append(key)
            unread += [
                str(other)
                for other in intent
                if other != key and other not in reading.label_columns
            ]
        if isinstance(texts, str):
            texts = [texts]
        # A bot's fallback often has the one pattern "".
        found = [(number, item) for number, item in items(texts, place) if item != ""]
        if not found:
            reading.notice(f"{place} has no examples")
        yield from (Example(place, number, text_of(item), name) for number, item in found)
    if unread:
        reading.notice(f"{source}: the key(s) {some(unread)} are not read")
    if intents is not source.content and (others := _other_lists(source, intents)):
        reading.notice(f"{source}: the list(s) {some(others)} are not read")


def _size(intent: Any) -> int:
    """How many texts an intent has, at most."""
    lists = intent.values() if isinstance(intent, dict) else [intent]
    return max((len(texts) for texts in lists if isinstance(texts, list)), default=0)


def _other_lists(source: DataFile, intents: Any) -> list[str]:
    lists = {key: value for key, value in source.content.items() if isinstance(value, list)}
    return [key for key, value in lists.items() if value and value is not intents]


def _text_keys(intent: dict[str, Any], source: DataFile) -> list[str]:
    keys = list(intent)
    return [keys[column] for column in text_columns(list(map(str, keys)), source.options)]


def _name(intent: dict[str, Any], number: int, source: DataFile) -> str:
    keys = list(intent)
    found = [keys[column] for column in label_columns(list(map(str, keys)), source.options)]
    if not found and not source.options.label_column:
        found = [key for key in keys if key in ("name", "Name")]
    place = f"{source}, intent {number}"
    key = _only(found, "label", place)
    if isinstance(intent[key], list | dict) or not as_cell(intent[key]).strip():
        raise InputError(f"{place}: `{key}` must be the intent's name")
    if key not in source.reading.label_columns:
        source.reading.label_columns.append(key)
    return as_cell(intent[key])


def _only(keys: list[str], kind: str, place: str) -> str:
    if len(keys) != 1:
        problem = f"the keys {some(keys)} could each hold" if keys else "no key is known to hold"
        raise InputError(f"{place}: {problem} the {kind}. Name one with --{kind}-column")
    return keys[0]


FORMAT = Format("lists by intent", (".json", *YAML_SUFFIXES), _read, _recognises)
