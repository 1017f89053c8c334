"""What a label means. Training files, logs and flags are all compared here."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex

from benchmark.core.errors import InputError, unknown
from benchmark.core.features import Array
from benchmark.data.corpus import OOD
from benchmark.data.options import ReadOptions, listed

# Both match a label's key.
_OUT_OF_DOMAIN = re.compile(
    "(default|nlu|intent|amazon)?"
    "(oos|ood|outof(scope|domain)|none|fallback|offtopic|irrelevant|unrelated|unhandled|unmatched"
    "|unrecogni[sz]ed|catchall|defaultnegative|no(intent|match|nodesdetected)|noneoftheabove)"
    "(intent)?"
)
_DOUBTFUL = re.compile(
    "(default|intent|input)?"
    "(others?|misc|miscellaneous|unknown|unk|undefined|unclassified|uncategori[sz]ed|unlabell?ed"
    "|unsupported|garbage|default|null|nan|n/?a|noanswer|notunderstood|-1|[-?\N{EN DASH}]+"
    "|anythingelse|notinscope|(oos|ood).+"
    "|.*(fallback|outofscope|outofdomain).*)(intent)?"
)
_WRAPPING = "<>[](){}_*#"
_INVISIBLE = regex.compile(r"\p{Cf}")
_WHOLE_NUMBER = re.compile(r"(-?)0*(\d+)(\.0+)?")
_BETWEEN_WORDS = regex.compile(r"(?<=[\p{L}\p{M}])[\s_.-]+(?=\w)|(?<=\d)[\s_.-]+(?=\p{L})")
_NEARLY_EQUAL = 0.88
_CLOSELY_COMPARED = 10


def label_key(label: str) -> str:
    """What `Pay Fine`, `pay_fine` and `payFine` share, and `1.0` and `1`.

    A separator between two numbers counts, so that `1_12` is not `11_2`.
    """
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label)).casefold().strip()
    if number := _WHOLE_NUMBER.fullmatch(folded):
        return number[1] + number[2]
    return re.sub(r"[\s_]+", "_", _BETWEEN_WORDS.sub("", folded))


def intents_by_label(
    labels: Counter[str], marked: set[str], options: ReadOptions, known: Sequence[str] = ()
) -> dict[str, str]:
    """The intent that each label stands for, or `OOD`.

    Of an intent's spellings, that of `known` names it if there is one, and else the commonest.
    A label that one source's format has `marked` as out of domain is that in every source.
    """
    names = {label_key(intent): intent for intent in known}
    intents = _keys(listed(options.intent_label))
    named_ood = _keys(listed(options.ood_label))
    marked_keys = _keys(marked)
    found = {}
    for label, _ in labels.most_common():
        key, keys = label_key(label), _own_and_group_keys(label)
        is_intent = key in names or keys & intents
        is_marked = key in marked_keys and not keys & intents
        if keys & named_ood or is_marked or (is_usually_ood(label) and not is_intent):
            found[label] = OOD
        else:
            found[label] = label if label in known else names.setdefault(key, label)
    return found


def is_usually_ood(label: str) -> bool:
    """Whether a label is a usual name of out-of-domain rows, such as `oos` or `<none>`."""
    return any(map(_OUT_OF_DOMAIN.fullmatch, _own_and_group_keys(label.strip(_WRAPPING))))


def spelled_like(intents: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """Each intent's name among the others, or its own if they lack it."""
    names = {label_key(other): other for other in others}
    return {own: own if own in others else names.get(label_key(own), own) for own in intents}


def is_declared_intent(label: str, options: ReadOptions) -> bool:
    """Whether `intent_label` names a label, which overrules even a format's own mark."""
    return bool(_own_and_group_keys(label) & _keys(listed(options.intent_label)))


def check_flags(labels: Iterable[str], options: ReadOptions) -> None:
    """Refuse an `ood_label` that no row has, or that `intent_label` names too."""
    present = sorted(set(labels) - {""})
    keys = {key for label in present for key in _own_and_group_keys(label)}
    for wanted in listed(options.ood_label):
        if label_key(wanted) not in keys:
            raise unknown("OOD label", wanted, present)
        if label_key(wanted) in _keys(listed(options.intent_label)):
            raise InputError(f"{wanted!r} is given as both --ood-label and --intent-label")


def ask_about_catch_alls(intents: Sequence[str], options: ReadOptions) -> None:
    """Refuse to train on a label such as `other` until the user has said what it is."""
    doubtful = [
        intent
        for intent in intents
        if any(map(_DOUBTFUL.fullmatch, _own_and_group_keys(intent.strip(_WRAPPING))))
        if not is_declared_intent(intent, options)
    ]
    if doubtful:
        raise InputError(
            f"{', '.join(map(repr, doubtful))} could be an intent, or the label of rows that fit "
            f"none. If the rows are out of domain, give {flags('--ood-label', doubtful)}. If "
            f"they are an intent, give {flags('--intent-label', doubtful)}"
        )


def ask_about_near_misses(strangers: Iterable[str], intents: Sequence[str]) -> None:
    """A label that is no known intent counts as OOD, so refuse one that may be a slip for one."""
    for label, intent in near_misses(strangers, intents):
        raise InputError(
            f"the label {label!r} is no known intent, but nearly {intent!r}. Correct it or, if "
            f"its rows are out of domain, give {flags('--ood-label', [label])}"
        )


def near_misses(labels: Iterable[str], intents: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The pairs that differ in a letter or two, or in the order of their words, but in no number.

    Counting shared letters is quick, and leaves a few intents to compare a label with closely.
    """
    intents = sorted(intents)
    keys = [label_key(intent) for intent in intents]
    numbers = np.array([_numbers_in(key) for key in keys], object)
    letters = np.array([_letter_counts(key) for key in keys])
    lengths = np.array([len(key) for key in keys])
    for label in sorted(labels) if intents else ():
        key = label_key(label)
        shared = np.minimum(letters, _letter_counts(key)).sum(axis=1)
        likeness = 2 * shared / (lengths + len(key)) * (numbers == _numbers_in(key))
        for place in np.argsort(-likeness, kind="stable")[:_CLOSELY_COMPARED]:
            if likeness[place] < _NEARLY_EQUAL:
                break
            same_letters = sorted(key) == sorted(keys[place])
            if same_letters or SequenceMatcher(a=keys[place], b=key).ratio() >= _NEARLY_EQUAL:
                yield label, intents[place]


def _numbers_in(key: str) -> str:
    return " ".join(re.findall(r"\d+", key))


def _letter_counts(key: str) -> Array:
    """Letters share 64 bins, so two keys may seem to share more than they do, but never fewer."""
    return np.bincount(np.array([ord(letter) % 64 for letter in key], int), minlength=64)


def _keys(labels: Iterable[str]) -> set[str]:
    return set(map(label_key, labels))


def _own_and_group_keys(label: str) -> set[str]:
    """As in Rasa, `chitchat/weather` belongs to the group `chitchat`."""
    return _keys([label, label.partition("/")[0]])


def flags(flag: str, labels: Iterable[str]) -> str:
    """A flag for each label. One that starts with a dash needs `=`, or it is taken for a flag."""
    return " ".join(f"{flag}{'=' if name[0] == '-' else ' '}{shlex.quote(name)}" for name in labels)
