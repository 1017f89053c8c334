"""What a label means. Training files, logs and flags are all compared here."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher

import regex

from benchmark.core.errors import InputError, unknown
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


def label_key(label: str) -> str:
    """What `Pay Fine`, `pay_fine` and `payFine` share, and `1.0` and `1`.

    A separator between two numbers counts, so that `1_12` is not `11_2`.
    """
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label)).casefold().strip()
    if number := _WHOLE_NUMBER.fullmatch(folded):
        return number[1] + number[2]
    return re.sub(r"[\s_]+", "_", _BETWEEN_WORDS.sub("", folded))


def intents_by_label(
    labels: Counter[str], options: ReadOptions, known: Sequence[str] = ()
) -> dict[str, str]:
    """The intent that each label stands for, or `OOD`.

    Of an intent's spellings, that of `known` names it if there is one, and else the commonest.
    """
    names = {label_key(intent): intent for intent in known}
    intents = _keys(listed(options.intent_label))
    named_ood = _keys(listed(options.ood_label))
    found = {}
    for label, _ in labels.most_common():
        key, keys = label_key(label), _own_and_group_keys(label)
        is_intent = key in names or keys & intents
        if keys & named_ood or (is_usually_ood(label) and not is_intent):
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
            f"none. If the rows are out of domain, give {_flags('--ood-label', doubtful)}. If "
            f"they are an intent, give {_flags('--intent-label', doubtful)}"
        )


def ask_about_near_misses(strangers: Iterable[str], intents: Sequence[str]) -> None:
    """A label that is no known intent counts as OOD, so refuse one that may be a slip for one."""
    keys = {intent: label_key(intent) for intent in intents}
    for label in sorted(strangers):
        if intent := _nearly_equal(label, keys):
            raise InputError(
                f"the label {label!r} is no known intent, but nearly {intent!r}. Correct it or, if "
                f"its rows are out of domain, give {_flags('--ood-label', [label])}"
            )


def _nearly_equal(label: str, keys: Mapping[str, str]) -> str | None:
    """An intent with a letter or two changed, or with its words in another order."""
    key = label_key(label)
    matcher = SequenceMatcher(b=key)
    for intent, other in keys.items():
        if re.findall(r"\d+", key) != re.findall(r"\d+", other):
            continue
        matcher.set_seq1(other)
        same_letters = matcher.quick_ratio()
        if same_letters == 1 or min(same_letters, matcher.ratio()) >= _NEARLY_EQUAL:
            return intent
    return None


def _keys(labels: Iterable[str]) -> set[str]:
    return set(map(label_key, labels))


def _own_and_group_keys(label: str) -> set[str]:
    """As in Rasa, `chitchat/weather` belongs to the group `chitchat`."""
    return _keys([label, label.partition("/")[0]])


def _flags(flag: str, labels: Iterable[str]) -> str:
    # After a space, a label that starts with a dash would be taken for a flag.
    return " ".join(f"{flag}{'=' if own[0] == '-' else ' '}{shlex.quote(own)}" for own in labels)
