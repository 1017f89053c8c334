"""How a transformer's token vectors become one vector a text."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from torch import Tensor

from benchmark.core import files
from benchmark.core.errors import InputError, first_line

FILE = "pooling.json"
MODES = ("cls", "mean", "last")
_OUR_NAMES = {"cls_token": "cls", "mean_tokens": "mean", "lasttoken": "last"}


@dataclass(frozen=True)
class Pooling:
    """One of `MODES`. Under `pooling: auto`, a model's own settings fill in the other fields."""

    mode: str
    normalize: bool = False
    prompt: str = ""
    max_length: int | None = None
    lower_case: bool = False

    def save(self, folder: Path) -> None:
        files.write(folder / FILE, json.dumps(asdict(self)))

    @classmethod
    def load(cls, folder: Path) -> "Pooling":
        return cls(**json.loads((folder / FILE).read_bytes()))


def pool_padded(hidden: Tensor, mask: Tensor, mode: str) -> Tensor:
    """Pool texts by positions by width. `mask` tells the tokens from the padding after them."""
    if mode == "cls":
        return hidden[:, 0]
    if mode == "last":
        mask = mask * (mask.cumsum(1) == mask.sum(1, keepdim=True))
    return (hidden * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)


def choose_pooling(asked: str | None, usual: str, model: str, revision: str | None) -> Pooling:
    """Return the pooling to use. `usual` is the mode that suits the model's architecture.

    `asked` is None if the user named none, which means `cls`. A model that was trained with another
    mode is then refused, since its vectors would be poor.
    """
    if asked == "auto":
        return _trained_pooling(model, revision) or Pooling(usual)
    mode, trained = asked or "cls", None
    if mode == "cls" and usual == "last":
        raise InputError(
            f"{model} is a decoder, whose first token sees no other, so `cls` pooling would give "
            "all texts one vector. Use `pooling: last`"
        )
    with suppress(InputError):
        trained = None if asked else _trained_pooling(model, revision)
    if trained and trained.mode != mode:
        raise InputError(
            f"{model} was trained with {trained.mode} pooling, and the default is {mode}. Give "
            f"`pooling: auto` to follow the model, or `pooling: {mode}` if you mean that"
        )
    return Pooling(mode)


def _trained_pooling(model: str, revision: str | None) -> Pooling | None:
    """Read the pooling of a sentence-transformers model. Any other model has none."""
    read = partial(_read_settings, model, revision)
    folders = {module["type"].rpartition(".")[2]: module["path"] for module in read("modules.json")}
    if "Pooling" not in folders:
        return None
    settings = read(f"{folders['Pooling']}/config.json")
    flags = [key for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    mode = settings.get("pooling_mode") or "+".join(f.removeprefix("pooling_mode_") for f in flags)
    mode = _OUR_NAMES.get(str(mode), str(mode))
    others = sorted(folders.keys() - {"Transformer", "Pooling", "Normalize"})
    if others or mode not in MODES:
        what = f"a {others[0]} module" if others else f"{mode or 'unknown'} pooling"
        raise InputError(f"{model} has {what}, which `pooling: auto` can't follow: name a pooling")
    general = read("config_sentence_transformers.json")
    prompt = str((general.get("prompts") or {}).get(general.get("default_prompt_name")) or "")
    if prompt and not settings.get("include_prompt", True):
        raise InputError(
            f"{model} leaves its prompt out of the pooling, which `pooling: auto` can't follow: "
            "name a pooling"
        )
    reading = read("sentence_bert_config.json")
    length, lower_case = reading.get("max_seq_length"), bool(reading.get("do_lower_case"))
    return Pooling(mode, "Normalize" in folders, prompt, length, lower_case)


def _read_settings(model: str, revision: str | None, name: str) -> Any:
    """Parse one of a model's JSON files. One that the model lacks counts as empty."""
    path = Path(model, name) if Path(model).is_dir() else _download(model, revision, name)
    try:
        return (json.loads(path.read_bytes()) or {}) if path and path.is_file() else {}
    except ValueError as error:
        raise InputError(f"{name} of {model} is not JSON: {first_line(error)}") from None


@cache
def _download(model: str, revision: str | None, name: str) -> Path | None:
    from huggingface_hub import _CACHED_NO_EXIST, errors, hf_hub_download, try_to_load_from_cache

    try:
        return Path(hf_hub_download(model, name, revision=revision))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub's client has no common base for its errors
        if try_to_load_from_cache(model, name, revision=revision) is _CACHED_NO_EXIST:
            return None
        raise InputError(
            f"`pooling: auto` needs to know whether {model} has a {name}, and that can't be "
            f"fetched ({first_line(error)}). Run once with a network, or name a pooling"
        ) from None
