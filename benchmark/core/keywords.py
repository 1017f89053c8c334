"""Errors name a command's flags. A caller in Python gets the keywords that stand for them."""

import re
import shlex
from collections.abc import Callable
from functools import wraps
from typing import Any

from benchmark.core.errors import InputError

_SWITCHES = (
    "no-header fill-down spread-texts column-per-intent all-sheets keep-placeholders onnx int8"
)
_OPTIONS = (
    "text-column label-column ood-label intent-label encoding sheet language split-cells data out "
    "skip-speaker traffic size only seeds results calibration max-false-rejects require decimal "
    "higher-is"
)
KEYWORDS = {
    **{f"--{name}": f"{name.replace('-', '_')}=True" for name in _SWITCHES.split()},
    **{f"--{name}": f"{name.replace('-', '_')}=" for name in _OPTIONS.split()},
    "--no-sentences": "sentences=False",
    "--set": "settings=",
    "--plugin": "plugins=",
    "--allow-host": "allow_hosts=",
    "--open": "open=True",
}
_WITH_VALUES = "ood-label|intent-label|split-cells|only|set|decimal|higher-is|skip-speaker"
_VALUE = r"(?:(?:'[^']*'|\"'\")+|(?!(?:and|or)\b)[^\s']*[^\s'.,])"
"""One word of a shell, in quotes or up to the sentence's punctuation."""
_ADVICE = re.compile(
    r"`python -m benchmark [^`]*`"
    rf"|(--(?:{_WITH_VALUES}))[ =]{_VALUE}(?: \1[ =]{_VALUE})*"
    r"|(?<![\w'/-])--[a-z0-9-]+"
)
"""A whole command, a flag with its values, or a flag alone."""


def with_keywords(message: str) -> str:
    """`give --ood-label misc` becomes `give ood_label='misc'`. A whole command stays as it is."""
    return _ADVICE.sub(_in_python, message)


def _in_python(found: re.Match[str]) -> str:
    if not (flag := found[1]):
        return KEYWORDS.get(found[0], found[0])
    values = [word.removeprefix(f"{flag}=") for word in shlex.split(found[0]) if word != flag]
    return KEYWORDS[flag] + repr(values if len(values) > 1 else values[0])


def for_python(operation: Callable[..., Any]) -> Callable[..., Any]:
    """The same operation, whose errors name keywords."""

    @wraps(operation)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return operation(*arguments, **keywords)
        except InputError as error:
            error.args = (with_keywords(str(error)),)
            raise

    return call
