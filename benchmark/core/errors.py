"""The one error that is the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches

from benchmark.core.terminal import inert


class InputError(ValueError):
    """A suite, file or option that can't be used. The message is one line and names the cause."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a misspelled name: it offers the nearest valid one, then lists them all."""
    valid = list(choices)
    by_folded = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    hint = f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else "."
    choices = inert(", ".join(valid))
    return InputError(f"unknown {kind} {name!r}{hint} Choices: {choices or 'none'}")


def first_line(error: BaseException) -> str:
    """The start of another library's error message, short enough to quote in ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
