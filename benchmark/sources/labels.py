"""What a label means. Training files, logs and flags are all compared here."""

import re
import shlex
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
import regex

from benchmark.core.errors import InputError, unknown
from benchmark.core.features import Array
from benchmark.sources.corpus import OOD
from benchmark.sources.options import ReadOptions, listed
from benchmark.sources.source import some

# These match a label's key.
_OUT_OF_DOMAIN = re.compile(
    "(default|nlu|intent|amazon)?"
    "(oos|ood|outof(scope|domain)|none|fallback|offtopic|irrelevant|unrelated|unhandled|unmatched"
    "|unrecogni[sz]ed|catchall|defaultnegative|no(intent|match|nodesdetected))"
    "(intent)?"
)
_DOUBTFUL = re.compile(
    "(default|intent|input)?"
    "(others?|misc|miscellaneous|unknown|unk|undefined|unclassified|uncategori[sz]ed|unlabell?ed"
    "|unsupported|garbage|default|null|nan|n/?a|noanswer|notunderstood|-1|[-?\N{EN DASH}]+"
    "|anythingelse|noneoftheabove|notinscope|(oos|ood).+"
    "|.*(fallback|outofscope|outofdomain).*)(intent)?"
)
_OUT_OF_DOMAIN_GROUP = re.compile("oos|ood|outof(scope|domain)")
_CLUSTER = re.compile(r"cluster\d{3,}")
"""What `discover` calls a group of queries."""
_WRAPPING = "<>[](){}_*#"
_INVISIBLE = regex.compile(r"\p{Cf}")
_WHOLE_NUMBER = re.compile(r"(-?)0*(\d+)(\.0+)?")
_BETWEEN_WORDS = regex.compile(r"(?<=[\p{L}\p{M}])[\s_.-]+(?=\w)|(?<=\d)[\s_.-]+(?=\p{L})")
_SEPARATORS = regex.compile(
    r"(?<=[\p{L}\p{M}])[\s_.-]+(?=\p{L})|(?<=\w)[\s_.]+(?=\d)(?<!\d\.)|(?<=\d)[\s_.-]+(?=\p{L})"
)
"""A dash before a number is left out, since it may be a sign."""
_HUMP = regex.compile(r"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_NEARLY_EQUAL = 0.88
_CLOSELY_COMPARED = 10


def label_key(label: str) -> str:
    """A loose key. `Pay Fine` and `payFine` share one, but so do `re-sign` and `resign`.

    A separator between two numbers counts, so that `1_12` is not `11_2`.
    """
    return re.sub(r"[\s_]+", "_", _BETWEEN_WORDS.sub("", _folded(label)))


def _wordings(label: str) -> set[str]:
    """Strict keys: labels that share one are merged. `PayFine` has `payfine` and `pay_fine`."""
    return {_SEPARATORS.sub("_", _folded(form)) for form in (label, _HUMP.sub(" ", label))}


def _folded(label: str) -> str:
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label)).casefold().strip()
    number = _WHOLE_NUMBER.fullmatch(folded)
    return number[1] + number[2] if number else folded


def intents_by_label(
    labels: Counter[str], marked: set[str], options: ReadOptions, known: Sequence[str] = ()
) -> dict[str, str]:
    """The intent that each label stands for, or `OOD`.

    A spelling of `known` or of `intent_label` is an intent of its own. Among others, the commonest
    names it. A label that one source's format has `marked` as out of domain is that in all.
    """
    fixed = {*known, *labels.keys() & listed(options.intent_label)}
    names = {wording: name for name in sorted(fixed) for wording in _wordings(name)}
    named_ood, marked_ood = _all_wordings(listed(options.ood_label)), _all_wordings(marked)
    found = {}
    for label in sorted(labels, key=lambda label: (-labels[label], label)):
        wordings = _wordings(label)
        name = next((names[wording] for wording in sorted(wordings) if wording in names), None)
        seems_ood = wordings & marked_ood or (name not in fixed and is_usually_ood(label))
        if _with_group(label) & named_ood or (seems_ood and not is_declared_intent(label, options)):
            found[label] = OOD
        else:
            found[label] = label if label in fixed else name or label
            for wording in wordings:
                names.setdefault(wording, found[label])
    return found


def is_usually_ood(label: str) -> bool:
    """Whether a label is a usual name of out-of-domain rows, such as `<none>` or `oos/weather`."""
    key = label_key(label.strip(_WRAPPING))
    return bool(_OUT_OF_DOMAIN.fullmatch(key) or _OUT_OF_DOMAIN_GROUP.fullmatch(_group(key)))


def spelled_like(intents: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """How the others spell each intent. One that they lack keeps its spelling."""
    names = {label_key(other): other for other in others}
    return {name: name if name in others else names.get(label_key(name), name) for name in intents}


def is_declared_intent(label: str, options: ReadOptions) -> bool:
    """Whether `intent_label` names a label, which overrules even a format's own mark."""
    return bool(_with_group(label) & _all_wordings(listed(options.intent_label)))


def check_flags(labels: Iterable[str], options: ReadOptions) -> None:
    """Refuse an `ood_label` that no row has, or that `intent_label` names too."""
    present = sorted(set(labels) - {""})
    wordings = {wording for label in present for wording in _with_group(label)}
    for wanted in listed(options.ood_label):
        if not _wordings(wanted) & wordings:
            raise unknown("OOD label", wanted, present)
        if _wordings(wanted) & _all_wordings(listed(options.intent_label)):
            raise InputError(f"{wanted!r} is given as both --ood-label and --intent-label")


def ask_about_intents(intents: Sequence[str], options: ReadOptions) -> None:
    """Refuse to train on a doubtful label until the user has said what it is."""
    undeclared = [intent for intent in intents if not is_declared_intent(intent, options)]
    if unnamed := [intent for intent in undeclared if _CLUSTER.fullmatch(label_key(intent))]:
        raise InputError(
            f"{some(unnamed)} still has the name that `discover` gave it. Rename it to an intent "
            "or to oos, or delete its rows"
        )
    questions = []
    if doubtful := list(filter(_may_be_ood, undeclared)):
        questions.append(
            f"{', '.join(map(repr, doubtful))} could be an intent, or the label of rows that fit "
            f"none. If the rows are out of domain, give {flags('--ood-label', doubtful)}. If "
            f"they are an intent, give {flags('--intent-label', doubtful)}"
        )
    by_key = defaultdict(list)
    for intent in undeclared:
        by_key[label_key(intent)].append(intent)
    for alike in by_key.values():
        if len(alike) > 1:
            questions.append(
                f"{' and '.join(map(repr, alike))} could be one intent. Spell them alike or, if "
                f"they differ, give {flags('--intent-label', alike)}"
            )
    if questions:
        raise InputError(". ".join(questions))


def _may_be_ood(label: str) -> bool:
    key = label_key(label.strip(_WRAPPING))
    return any(
        pattern.fullmatch(name)
        for pattern in (_DOUBTFUL, _OUT_OF_DOMAIN)
        for name in (key, _group(key))
    )


def ask_about_near_misses(unknown_labels: Iterable[str], intents: Sequence[str]) -> None:
    """A label that is no known intent counts as OOD, so refuse one that may be a typo for one."""
    for label, intent in near_misses(unknown_labels, intents):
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


def _all_wordings(labels: Iterable[str]) -> set[str]:
    return {wording for label in labels for wording in _wordings(label)}


def _with_group(label: str) -> set[str]:
    return _all_wordings({label, _group(label)})


def _group(label: str) -> str:
    """As in Rasa, `chitchat/weather` belongs to the group `chitchat`."""
    return label.partition("/")[0]


def flags(flag: str, labels: Iterable[str]) -> str:
    """A flag for each label. One that starts with a dash needs `=`, or it is taken for a flag."""
    return " ".join(f"{flag}{'=' if name[0] == '-' else ' '}{shlex.quote(name)}" for name in labels)
