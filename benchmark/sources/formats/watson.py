"""A skill exported from IBM's Watson Assistant. Its CSV is a table with no header."""

from collections import Counter
from collections.abc import Iterator

from benchmark.sources.formats._slots import with_synonyms
from benchmark.sources.labels import label_key
from benchmark.sources.source import DataFile, Example, some
from benchmark.sources.values import Node

_SKILL_KEYS = ("counterexamples", "dialog_nodes", "workspace_id", "skill_id", "learning_opt_out")
_ASKING_FOR_A_PERSON = {"fallback_connect_to_agent": "connect_to_agent"}
"""Every action skill has this intent. Its action's title, Fallback, would make its rows OOD."""


def recognises(source: DataFile) -> bool:
    """An action skill keeps under `workspace` what a dialog skill keeps at the top."""
    root = source.root
    is_skill = bool(root["workspace"]) or any(key in root for key in _SKILL_KEYS)
    return is_skill and (root["workspace"] or root)["intents"].any_has("examples")


def read(source: DataFile) -> Iterator[Example]:
    skill, untitled = source.root["workspace"] or source.root, []
    titles = _titles(skill["actions"])
    for entity in skill["entities"]:
        # A value that has patterns only names them, so nobody would say it.
        spoken = (value for value in entity["values"].objects() if not value["patterns"])
        source.reading.slot_values[entity["entity"].name] = with_synonyms(spoken)
    for intent in skill["intents"].objects():
        name = intent["intent"].text
        place = f"{source} ({name or 'an intent with no name'})"
        if not intent["examples"]:
            source.reading.notice(f"{place} has no examples")
        elif titles and name not in titles:
            untitled.append(name)
        for item in intent["examples"]:
            yield Example(place, item.number, item.utterance, titles.get(name, name))
    if untitled:
        source.notice(f"no action with a title starts at {some(untitled)}")
    for item in skill["counterexamples"]:
        yield Example(f"{source} (counterexamples)", item.number, item.utterance, "", ood=True)


def _titles(actions: Node) -> dict[str, str]:
    """The title of the action that each intent starts. A shared title gets the intent's name."""
    titles = {
        intent: action["title"].name
        for action in actions.objects()
        if action["title"]
        for intent in _intents_in(action["condition"].value)
    }
    uses = Counter(map(label_key, titles.values()))
    for intent, title in titles.items():
        if uses[label_key(title)] > 1:
            titles[intent] = f"{title} ({intent})"
    return titles | _ASKING_FOR_A_PERSON if actions else {}


def _intents_in(condition: object) -> Iterator[str]:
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
