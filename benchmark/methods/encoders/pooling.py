"""How a transformer's token vectors become one, and how the model's makers meant them to."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from torch import Tensor

from benchmark.core import files
from benchmark.core.errors import InputError, first_line
from benchmark.methods.encoders.pretrained import Pretrained, first_token, last_token, mean_pool
from benchmark.methods.network import Tokens

FILE = "pooling.json"
POOLS = {"cls": first_token, "mean": mean_pool, "last": last_token}
_OUR_NAMES = {"cls_token": "cls", "mean_tokens": "mean", "lasttoken": "last"}


@dataclass(frozen=True)
class Pooling:
    """How a text becomes one vector. Only `auto` sets more than the mode."""

    mode: str
    """A key of `POOLS`."""
    normalize: bool = False
    prompt: str = ""
    max_length: int | None = None
    lower_case: bool = False

    def apply_to(self, pretrained: Pretrained) -> None:
        """Have the model read texts as its makers did. A `prefix` that the user gave stands."""
        pretrained.prefix = pretrained.prefix or self.prompt
        pretrained.max_length = min(pretrained.max_length, self.max_length or pretrained.max_length)
        if self.lower_case:
            pretrained.fold_case()

    def pool(self, hidden: Tokens) -> Tensor:
        return POOLS[self.mode](hidden)

    def save(self, folder: Path) -> None:
        files.write(
            folder / FILE, json.dumps({key: value for key, value in asdict(self).items() if value})
        )

    @classmethod
    def load(cls, folder: Path) -> "Pooling":
        return cls(**json.loads((folder / FILE).read_bytes()))


def pool_padded(hidden: Tensor, mask: Tensor, mode: str) -> Tensor:
    """What `POOLS[mode]` gives, for texts that are padded to one length, as ONNX takes them."""
    if mode == "cls":
        return hidden[:, 0]
    if mode == "last":
        mask = mask * (mask.cumsum(1) == mask.sum(1, keepdim=True))
    weights = mask[:, :, None].to(hidden.dtype)
    return (hidden * weights).sum(1) / weights.sum(1)


def choose_pooling(asked: str, model: str, revision: str | None, loaded: Pretrained) -> Pooling:
    """The pooling that was asked for or, for `auto`, the model's own."""
    if asked == "auto":
        return _trained_pooling(model, revision) or Pooling(_usual_mode(loaded))
    if asked == "cls" and loaded.is_decoder:
        raise InputError(
            f"{model} is a decoder, whose first token sees no other, so `cls` pooling would give "
            "all texts one vector. Use `pooling: last`"
        )
    return Pooling(asked)


def _usual_mode(model: Pretrained) -> str:
    if model.is_decoder:
        return "last"
    return "mean" if model.config.is_encoder_decoder else "cls"


def refuse_other_pooling(assumed: str, model: str, revision: str | None) -> None:
    """Raise if the model was trained with another pooling, since its vectors would be poor."""
    trained = None
    with suppress(InputError):
        trained = _trained_pooling(model, revision)
    if trained and trained.mode != assumed:
        raise InputError(
            f"{model} was trained with {trained.mode} pooling, and the default is {assumed}. Give "
            f"`pooling: auto` to follow the model, or `pooling: {assumed}` if you mean that"
        )


def _trained_pooling(model: str, revision: str | None) -> Pooling | None:
    """The pooling of a sentence-transformers model, from its list of modules."""
    if not (modules := _settings(model, revision, "modules.json")):
        return None
    folders = {module["type"].rpartition(".")[2]: module["path"] for module in modules}
    if "Pooling" not in folders:
        return None
    settings = _settings(model, revision, f"{folders['Pooling']}/config.json") or {}
    flags = [key for key, on in settings.items() if key.startswith("pooling_mode_") and on]
    mode = settings.get("pooling_mode") or "+".join(f.removeprefix("pooling_mode_") for f in flags)
    mode = _OUR_NAMES.get(str(mode), str(mode))
    others = sorted(folders.keys() - {"Transformer", "Pooling", "Normalize"})
    if others or mode not in POOLS:
        what = f"a {others[0]} module" if others else f"{mode or 'unknown'} pooling"
        raise InputError(f"{model} has {what}, which `pooling: auto` can't follow: name a pooling")
    prompt = _default_prompt(model, revision)
    if prompt and not settings.get("include_prompt", True):
        raise InputError(
            f"{model} leaves its prompt out of the pooling, which `pooling: auto` can't follow: "
            "name a pooling"
        )
    reading = _settings(model, revision, "sentence_bert_config.json") or {}
    length, lower_case = reading.get("max_seq_length"), bool(reading.get("do_lower_case"))
    return Pooling(mode, "Normalize" in folders, prompt, length, lower_case)


def _default_prompt(model: str, revision: str | None) -> str:
    settings = _settings(model, revision, "config_sentence_transformers.json") or {}
    return str((settings.get("prompts") or {}).get(settings.get("default_prompt_name")) or "")


def _settings(model: str, revision: str | None, name: str) -> Any:
    path = Path(model, name) if Path(model).is_dir() else _download(model, revision, name)
    try:
        return json.loads(path.read_bytes()) if path and path.is_file() else None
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
