"""A skill exported from IBM's Watson Assistant. Its CSV is a table with no header."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmark.sources.columns import as_cell
from benchmark.sources.formats._shapes import any_has, items, name_in, objects, text_of
from benchmark.sources.formats._slots import SlotValues, spellings
from benchmark.sources.labels import label_key
from benchmark.sources.source import DataFile, Example, Format, some

_OWN_KEYS = ("counterexamples", "dialog_nodes", "workspace_id", "skill_id", "learning_opt_out")
_ASKING_FOR_A_PERSON = {"fallback_connect_to_agent": "connect_to_agent"}
"""Every action skill has this intent. Its action's title, Fallback, would make its rows OOD."""


def _workspace(source: DataFile) -> dict[str, Any]:
    """An action skill keeps under `workspace` what a dialog skill keeps at the top."""
    found = source.value("workspace") or source.content
    return found if isinstance(found, dict) else {}


def _recognises(source: DataFile) -> bool:
    workspace = _workspace(source)
    is_skill = source.value("workspace") or any(key in workspace for key in _OWN_KEYS)
    return bool(is_skill) and any_has(workspace.get("intents"), "examples")


def _read(source: DataFile) -> Iterator[Example]:
    workspace, untitled = _workspace(source), []
    titles = _titles(workspace, source)
    source.reading.slot_values.update(_values(workspace, source))
    for _, intent in objects(workspace["intents"], f"{source} (intents)"):
        name = as_cell(intent.get("intent"))
        place = f"{source} ({name or 'an intent with no name'})"
        if not intent.get("examples"):
            source.reading.notice(f"{place} has no examples")
        elif titles and name not in titles:
            untitled.append(name)
        for number, item in items(intent.get("examples"), place):
            yield Example(place, number, text_of(item), titles.get(name, name))
    if untitled:
        source.reading.notice(f"{source}: no action with a title starts at {some(untitled)}")
    place = f"{source} (counterexamples)"
    for number, item in items(workspace.get("counterexamples"), place):
        yield Example(place, number, text_of(item), "", ood=True)


def _titles(workspace: dict[str, Any], source: DataFile) -> dict[str, str]:
    """The title of the action that each intent starts. Namesakes keep the intent's own name too."""
    actions = objects(workspace.get("actions"), f"{source} (actions)")
    titles = {
        intent: name_in(action, "title", f"{source}, action {number}")
        for number, action in actions
        if action.get("title")
        for intent in _intents_in(action.get("condition"))
    }
    uses = Counter(map(label_key, titles.values()))
    for intent, title in titles.items():
        if uses[label_key(title)] > 1:
            titles[intent] = f"{title} ({intent})"
    return titles | _ASKING_FOR_A_PERSON if actions else {}


def _intents_in(condition: Any) -> Iterator[str]:
    """The intents that a condition asks for, alone or under `and` and `or`."""
    waiting = [condition]
    while waiting:
        clause = waiting.pop()
        if isinstance(clause, list):
            waiting += clause
        elif isinstance(clause, dict):
            waiting += [clause.get("and"), clause.get("or")]
            if isinstance(clause.get("intent"), str):
                yield clause["intent"]


def _values(workspace: dict[str, Any], source: DataFile) -> SlotValues:
    """Return the words of each entity. A value that has patterns only names them: it is no word."""
    values = {}
    for number, entity in objects(workspace.get("entities"), f"{source} (entities)"):
        name = name_in(entity, "entity", f"{source}, entity {number}")
        place = f"{source} (@{name})"
        listed = objects(entity.get("values"), place)
        worded = [value for _, value in listed if not value.get("patterns")]
        entries = [(value.get("value"), value.get("synonyms")) for value in worded]
        values[name] = spellings(entries, place)
    return values


FORMAT = Format("Watson", (".json",), _read, _recognises)
