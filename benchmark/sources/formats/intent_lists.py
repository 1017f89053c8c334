"""A list of texts for each intent: `intents` with `tag` and `patterns`, or `{intent: [texts]}`."""

from collections.abc import Iterator
from itertools import islice

from benchmark.sources import limits
from benchmark.sources.columns import is_header, label_columns, text_columns
from benchmark.sources.options import folded
from benchmark.sources.source import DataFile, Example, part_of, some
from benchmark.sources.values import Node


def _intents(source: DataFile) -> Node:
    """What stands under `intents` in any letter case, or under the only key, or at the top."""
    root, keys = source.root, source.root.keys
    named = [key for key in keys if folded(key) == "intents"]
    if named or (len(keys) == 1 and _is_listed(root[keys[0]], source)):
        return root[(named or keys)[0]]
    return root


def recognises(source: DataFile) -> bool:
    if "train" in map(part_of, source.root.keys):
        return False
    intents = _intents(source)
    return _is_listed(intents, source) or _is_keyed(intents, source)


def _is_listed(intents: Node, source: DataFile) -> bool:
    """Whether this is a list of objects that each hold a list of texts."""
    first = list(islice(intents, 20)) if isinstance(intents.value, list) else []
    # At the top, a list under `text` is more often one text's tokens.
    if intents is source.root and any("text" in intent for intent in first):
        return False
    return _mostly_hold_lists(first, source)


def _is_keyed(intents: Node, source: DataFile) -> bool:
    """Whether texts stand under each intent's name. Under `text` and `label`, they are a table."""
    if not intents.keys or is_header(intents.keys, source.reading):
        return False
    values = list(intents.value.values())
    if all(isinstance(value, dict) for value in values):
        return _mostly_hold_lists(list(intents.members().values())[:20], source)
    if len(values) < 2 or not all(isinstance(value, list) for value in values):
        return False
    return all(isinstance(text, str) for value in values for text in value[:1])


def _mostly_hold_lists(intents: list[Node], source: DataFile) -> bool:
    """Beside a single text, a list such as `examples` is just another column of a row."""
    texts = [intent[key].value for intent in intents for key in _text_keys(intent, source)]
    return 2 * sum(isinstance(value, list) for value in texts) > len(texts)


def read(source: DataFile) -> Iterator[Example]:
    intents, reading = _intents(source), source.reading
    if intents.keys:
        named = list(intents.members().items())
    else:
        named = [(_name(intent, source), intent) for intent in intents.objects()]
    unread, lists = [], []
    for name, texts in named:
        if isinstance(texts.value, dict):
            key = _only(_text_keys(texts, source), "text", texts)
            reading.text_columns.append(key)
            unread += [k for k in texts.keys if k != key and k not in reading.label_columns]
            texts = texts[key]
        lists.append((name, texts))
    limits.check_rows(sum(len(t.value) for _, t in lists if isinstance(t.value, list)), source)
    for name, texts in lists:
        # A bot's fallback often has the one pattern "".
        place, found = f"{source} ({name})", [t for t in texts.one_or_many() if t.value != ""]
        if not found:
            reading.notice(f"{place} has no examples")
        yield from (Example(place, text.number, text.utterance, name) for text in found)
    if unread:
        source.notice(f"the key(s) {some(unread)} are not read")
    if intents.path and (others := [key for key in source.root.lists if (key,) != intents.path]):
        source.notice(f"the list(s) {some(others)} are not read")


def _text_keys(intent: Node, source: DataFile) -> list[str]:
    return [intent.keys[column] for column in text_columns(intent.keys, source.options)]


def _name(intent: Node, source: DataFile) -> str:
    found = [intent.keys[column] for column in label_columns(intent.keys, source.options)]
    if not found and not source.options.label_column:
        found = [key for key in intent.keys if key in ("name", "Name")]
    key = _only(found, "label", intent)
    if key not in source.reading.label_columns:
        source.reading.label_columns.append(key)
    return intent[key].name


def _only(keys: list[str], kind: str, intent: Node) -> str:
    if len(keys) != 1:
        problem = f"the keys {some(keys)} could each hold" if keys else "no key is known to hold"
        raise intent.error(f"{problem} the {kind}. Name one with --{kind}-column")
    return keys[0]
