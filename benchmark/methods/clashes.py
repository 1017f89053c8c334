"""Refusing a plug-in whose helper or option has a name that the harness uses."""

from inspect import get_annotations, signature
from itertools import takewhile

from benchmark.core.errors import InputError
from benchmark.core.spec import Part

HOOKS = ("build", "before_epoch", "logits", "constrain", "classify")


def misfit_hooks(part: Part, base: type[Part]) -> list[str]:
    """The hooks of `base` that this part overrides with another number of arguments."""

    def arguments(owner: type[Part], name: str) -> int | None:
        member = getattr(owner, name, None)
        return len(signature(member).parameters) if callable(member) else None

    hooks = [name for name in HOOKS if hasattr(base, name)]
    return [name for name in hooks if arguments(type(part), name) != arguments(base, name)]


def refuse_clashes(part: Part, base: type[Part]) -> None:
    """Raise if the harness would call a part's helper as a hook, or apply its option twice."""
    for name in misfit_hooks(part, base):
        expected = ", ".join(signature(getattr(base, name)).parameters)
        raise InputError(
            f"{part.name} has its own `{name}`, which the harness calls as `{name}({expected})`. "
            "Give it those arguments, or another name"
        )
    for subclass in takewhile(lambda ancestor: ancestor is not base, type(part).mro()):
        for option in base.added_options.keys() & get_annotations(subclass).keys():
            raise InputError(
                f"{part.name} declares `{option}`, which the harness already has, and applies. "
                "Rename it or, if that is what you want, delete it and set it in the suite"
            )
