"""A model and its tokenizer from the hub or a folder. The only user of `transformers`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from benchmark.core.errors import InputError, first_line
from benchmark.core.progress import announced
from benchmark.methods.encoders.base import warn_if_cut
from benchmark.methods.network import Tokens

TOKENS_AT_ONCE = 2048
PIECE = 5 * 10**11
"""Texts are encoded and saved in pieces of this much work, counted as tokens times weights."""


class Pretrained(nn.Module):
    """A frozen model with its tokenizer. Each text is read after `prefix`."""

    def __init__(
        self, name: str | Path, revision: str | None = None, max_length: int = 128, prefix: str = ""
    ) -> None:
        super().__init__()
        self.model, self.tokenizer = _load(str(name), revision)
        self.prefix = prefix
        self.model.eval().requires_grad_(False)
        self.config = self.model.config
        self.max_length = min(
            max_length,
            self.tokenizer.model_max_length,
            getattr(self.config, "max_position_embeddings", max_length + 2) - 2,
        )

    def fold_case(self) -> None:
        """Have the tokenizer lower the case of every text first."""
        from tokenizers.normalizers import Lowercase, Sequence

        backend = self.tokenizer.backend_tokenizer
        backend.normalizer = Sequence([Lowercase(), *filter(None, [backend.normalizer])])

    @property
    def encoder(self) -> Any:
        return self.model.get_encoder() if self.config.is_encoder_decoder else self.model

    @property
    def is_decoder(self) -> bool:
        """Whether a token sees only those before it, so that the first one sees nothing."""
        from transformers.models.auto import modeling_auto as kinds

        kind = self.config.model_type
        causal = kind in kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        masked = kind in kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES
        if self.config.is_encoder_decoder:
            return False
        return (causal and not masked) or bool(getattr(self.config, "is_decoder", False))

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        texts = [self.prefix + text for text in texts]
        ids = self.tokenizer(texts, truncation=True, max_length=self.max_length)["input_ids"]
        full = [text for text, row in zip(texts, ids, strict=True) if len(row) == self.max_length]
        whole = (self.tokenizer(text, verbose=False)["input_ids"] for text in full)
        warn_if_cut(sum(len(row) > self.max_length for row in whole), self.max_length)
        return Tokens.from_ids([row or [0] for row in ids])

    def knows(self, text: str) -> bool:
        return any(map(str.isalnum, self._as_read(text)))

    def unread_share(self, texts: Sequence[str]) -> float:
        """The share of letters that are lost on the way to tokens and back."""
        given = sum(map(_letters, texts))
        kept = sum(min(_letters(self._as_read(text)), _letters(text)) for text in texts)
        return 1 - kept / given if given else 0.0

    def _as_read(self, text: str) -> str:
        ids = self.tokenizer(text, verbose=False)["input_ids"]
        return str(self.tokenizer.decode(ids, skip_special_tokens=True))

    def embed(self, ids: Tokens) -> Tokens:
        return ids.with_values(self.model.get_input_embeddings()(ids.values))

    def forward(self, vectors: Tokens, layer: int | None = None) -> Tokens:
        """Each token's last hidden state, or the one that enters `layer`."""
        output = self._run(vectors, every_layer=layer is not None)
        hidden = output.last_hidden_state if layer is None else output.hidden_states[layer]
        return vectors.with_values(hidden[vectors.mask])

    def _run(self, vectors: Tokens, every_layer: bool) -> Any:
        return self.encoder(
            inputs_embeds=vectors.pad(vectors.values),
            attention_mask=vectors.mask.long(),
            output_hidden_states=every_layer,
        )

    def pooled(self, texts: Sequence[str], pool: Callable[[Tokens], Tensor]) -> Tensor:
        """One vector a text, from the whole frozen model."""
        vectors = torch.empty(len(texts), self.config.hidden_size)
        for rows, hidden in self._frozen_pass(self.tokenize(texts), None):
            vectors[rows] = pool(hidden).float().cpu()
        return vectors

    @torch.no_grad()
    def layers(self, texts: Sequence[str]) -> Tensor:
        """Texts by layers by width: the mean over the tokens of each layer's output."""
        found = torch.empty(len(texts), self.config.num_hidden_layers, self.config.hidden_size)
        if not texts:
            return found
        self.eval()
        ids = self.tokenize(texts)
        title = f"{self.config.name_or_path}: every layer over {len(texts):,} texts"
        for rows in announced(list(_by_length(ids.lengths)), title):
            vectors = self.embed(ids.take(rows, self.model.device))
            hidden = self._run(vectors, every_layer=True).hidden_states[1:]
            means = [mean_pool(vectors.with_values(layer[vectors.mask])) for layer in hidden]
            found[rows] = torch.stack(means, dim=1).float().cpu()
        return found

    def states(self, texts: Sequence[str], layer: int, dtype: torch.dtype) -> Tokens:
        """One vector a token, from the frozen layers below `layer`."""
        ids = self.tokenize(texts)
        states = torch.empty(len(ids.values), self.config.hidden_size, dtype=dtype)
        for rows, hidden in self._frozen_pass(ids, layer):
            states[ids.positions(rows)] = hidden.values.to("cpu", dtype)
        return ids.with_values(states)

    def pieces(self, lengths: Tensor) -> list[Tensor]:
        """Texts of these lengths, in runs of whole batches that take some seconds each."""
        batches, weights = list(_by_length(lengths)), sum(w.numel() for w in self.parameters())
        size = max(1, PIECE // (weights * TOKENS_AT_ONCE))
        return [torch.cat(batches[at : at + size]) for at in range(0, len(batches), size)]

    def save(self, folder: Path) -> None:
        with _quietly():
            self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def _frozen_pass(self, ids: Tokens, layer: int | None) -> Iterator[tuple[Tensor, Tokens]]:
        self.eval()
        title = f"{self.config.name_or_path}: frozen layers over {len(ids.lengths):,} texts"
        for rows in announced(list(_by_length(ids.lengths)), title):
            yield rows, self(self.embed(ids.take(rows, self.model.device)), layer)


def mean_pool(hidden: Tokens) -> Tensor:
    """The mean of each text's vectors."""
    return hidden.pad(hidden.values).sum(1) / hidden.mask.sum(1, keepdim=True)


def first_token(hidden: Tokens) -> Tensor:
    """Each text's first vector: `[CLS]`."""
    return hidden.values[hidden.starts]


def last_token(hidden: Tokens) -> Tensor:
    """Each text's last vector, the only one of a decoder that has seen all."""
    return hidden.values[hidden.starts + hidden.lengths - 1]


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _by_length(lengths: Tensor) -> Iterator[Tensor]:
    """Batches of texts of like length, so that little of the work is padding."""
    waiting = lengths.argsort(descending=True, stable=True)
    while len(waiting):
        size = max(1, TOKENS_AT_ONCE // int(lengths[waiting[0]]))
        yield waiting[:size]
        waiting = waiting[size:]


@contextmanager
def _quietly() -> Iterator[None]:
    """In this block, transformers logs only errors and draws no bar."""
    from transformers import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@_quietly()
def _load(name: str, revision: str | None) -> tuple[Any, Any]:
    import transformers

    options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        # Unused weights, such as a pooler's, are drawn at random. That must not move our seed.
        with torch.random.fork_rng(devices=[]):
            model, loading = transformers.AutoModel.from_pretrained(
                name,
                dtype=torch.float32,
                use_safetensors=True,
                use_kernels=False,  # or a GPU would fetch code from the hub, and run it
                output_loading_info=True,
                **options,
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    except Exception as error:  # the hub's client, the parsers and each model raise their own kinds
        raise InputError(f"the model {name!r} can't be loaded: {first_line(error)}") from None
    unused = ("pooler.", "decoder.") if model.config.is_encoder_decoder else ("pooler.",)
    if missing := sorted(key for key in loading["missing_keys"] if not key.startswith(unused)):
        more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
        raise InputError(f"the model {name!r} lacks the weights {', '.join(missing[:3])}{more}")
    return model, tokenizer
