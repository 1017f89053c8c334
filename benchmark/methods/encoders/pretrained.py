"""A model and its tokenizer from the hub or a folder. The only user of `transformers`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from benchmark.core.errors import InputError, first_line
from benchmark.core.progress import announced
from benchmark.methods.encoders.base import warn_if_cut
from benchmark.methods.encoders.pooling import Pooling, pool_padded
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

    def follow(self, pooling: Pooling) -> None:
        """Read texts with the prompt, length and case of `pooling`. The user's prefix wins."""
        from tokenizers.normalizers import Lowercase, Sequence

        self.prefix = self.prefix or pooling.prompt
        self.max_length = min(self.max_length, pooling.max_length or self.max_length)
        if pooling.lower_case:
            backend = self.tokenizer.backend_tokenizer
            backend.normalizer = Sequence([Lowercase(), *filter(None, [backend.normalizer])])

    @property
    def encoder(self) -> Any:
        return self.model.get_encoder() if self.config.is_encoder_decoder else self.model

    @property
    def usual_pooling(self) -> str:
        """The mode that suits the architecture. In a decoder, only the last token sees them all."""
        from transformers.models.auto import modeling_auto as kinds

        if self.config.is_encoder_decoder:
            return "mean"
        causal = self.config.model_type in kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        masked = self.config.model_type in kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES
        is_decoder = (causal and not masked) or getattr(self.config, "is_decoder", False)
        return "last" if is_decoder else "cls"

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        texts = [self.prefix + text for text in texts]
        ids = self.tokenizer(texts, truncation=True, max_length=self.max_length)["input_ids"]
        full = [text for text, row in zip(texts, ids, strict=True) if len(row) == self.max_length]
        whole = (self.tokenizer(text, verbose=False)["input_ids"] for text in full)
        warn_if_cut(sum(len(row) > self.max_length for row in whole), self.max_length)
        return Tokens.from_ids([row or [0] for row in ids])

    def knows(self, text: str) -> bool:
        return any(map(str.isalnum, self._round_trip(text)))

    def unread_share(self, texts: Sequence[str]) -> float:
        """The share of letters that are lost on the way to tokens and back."""
        given = sum(map(_letters, texts))
        kept = sum(min(_letters(self._round_trip(text)), _letters(text)) for text in texts)
        return 1 - kept / given if given else 0.0

    def _round_trip(self, text: str) -> str:
        ids = self.tokenizer(text, verbose=False)["input_ids"]
        return str(self.tokenizer.decode(ids, skip_special_tokens=True))

    def embed(self, ids: Tokens) -> Tokens:
        return ids.with_values(self.model.get_input_embeddings()(ids.values))

    def forward(self, vectors: Tokens, every_layer: bool = False) -> Any:
        """Run the model on embedded tokens. The hidden states in its output are padded."""
        return self.encoder(
            inputs_embeds=vectors.pad(vectors.values),
            attention_mask=vectors.mask.long(),
            output_hidden_states=every_layer,
        )

    def pooled(self, texts: Sequence[str], mode: str) -> Tensor:
        """One vector a text, from the whole frozen model."""
        vectors = torch.empty(len(texts), self.config.hidden_size)
        for rows, mask, output in self._frozen_pass(self.tokenize(texts), every_layer=False):
            vectors[rows] = pool_padded(output.last_hidden_state, mask, mode).float().cpu()
        return vectors

    def layers(self, texts: Sequence[str]) -> Tensor:
        """Texts by layers by width: the mean over the tokens of each layer's output."""
        found = torch.empty(len(texts), self.config.num_hidden_layers, self.config.hidden_size)
        if not texts:
            return found
        for rows, mask, output in self._frozen_pass(self.tokenize(texts), every_layer=True):
            means = [pool_padded(layer, mask, "mean") for layer in output.hidden_states[1:]]
            found[rows] = torch.stack(means, dim=1).float().cpu()
        return found

    def states(self, texts: Sequence[str], layer: int, dtype: torch.dtype) -> Tokens:
        """One vector a token, from the frozen layers below `layer`."""
        ids = self.tokenize(texts)
        states = torch.empty(len(ids.values), self.config.hidden_size, dtype=dtype)
        for rows, mask, output in self._frozen_pass(ids, every_layer=True):
            states[ids.positions(rows)] = output.hidden_states[layer][mask].to("cpu", dtype)
        return ids.with_values(states)

    def pieces(self, lengths: Tensor) -> list[Tensor]:
        """Group texts of these lengths into pieces of whole batches, some seconds of work each."""
        batches, weights = list(_by_length(lengths)), sum(w.numel() for w in self.parameters())
        size = max(1, PIECE // (weights * TOKENS_AT_ONCE))
        return [torch.cat(batches[at : at + size]) for at in range(0, len(batches), size)]

    def save(self, folder: Path) -> None:
        with _quietly():
            self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @torch.no_grad()
    def _frozen_pass(self, ids: Tokens, every_layer: bool) -> Iterator[tuple[Tensor, Tensor, Any]]:
        """Yield each batch's rows, its mask and the model's output, with dropout off."""
        self.eval()
        title = f"{self.config.name_or_path}: frozen layers over {len(ids.lengths):,} texts"
        for rows in announced(list(_by_length(ids.lengths)), title):
            vectors = self.embed(ids.take(rows, self.model.device))
            yield rows, vectors.mask, self(vectors, every_layer)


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
