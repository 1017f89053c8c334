"""Any hub or local transformer, with none, some or all of its layers trainable."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeInt
from torch import Tensor, nn

from benchmark.core import deadline, paths, tensorfile
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.core.files import content_hash
from benchmark.core.progress import announced
from benchmark.core.spec import content_key
from benchmark.methods.encoders import blocks
from benchmark.methods.encoders.base import Encoder, Rate
from benchmark.methods.encoders.pooling import Pooling, choose_pooling, pool_padded
from benchmark.methods.encoders.pretrained import Pretrained
from benchmark.methods.letters import has_plain_letters
from benchmark.methods.network import Network, Tokens, dropout

log = logging.getLogger(__name__)


class Transformer(Encoder):
    """A pretrained transformer. Its frozen layers run once per data set, and are cached."""

    name = "transformer"
    lr = 1e-4
    batch_size = 50
    has_layers = True
    added_options: ClassVar[Mapping[str, object]] = {"prefix": "", "dense": None}
    model: str = "google-bert/bert-base-uncased"
    revision: str | None = None
    pooling: Literal["cls", "mean", "last", "auto"] = "cls"
    """`auto` follows a sentence-transformers model's own modules."""
    prefix: str = ""
    """What the model expects before each text, such as E5's `query: `."""
    trainable_layers: NonNegativeInt | Literal["all"] = 1
    normalize: bool = False
    projection: bool = False
    dense: Literal["relu", "tanh", "linear"] | None = None
    """A trained layer after the pooling, with this activation, as TEXTOIR's methods have."""
    dropout: Rate = 0.1
    max_length: int = Field(128, ge=3)

    @property
    def trains(self) -> bool:
        return self.projection or self.dense is not None or self.trainable_layers != 0

    @property
    def cost(self) -> float:
        layers = 12 if self.trainable_layers == "all" else self.trainable_layers
        if layers == 1 and self.pooling == "cls":
            return 3.0  # only the first token passes through the top block
        return 0.3 + 20 * layers

    def identity(self) -> dict[str, Any]:
        local = Path(self.model).is_dir()
        return super().identity() | ({"model": content_hash(Path(self.model))} if local else {})

    def unread_share(self, texts: Sequence[str]) -> float:
        return self._pretrained(self.model, self.revision).unread_share(texts)

    def fetch(self) -> None:
        self.build([], np.arange(0))

    def build(self, pool: Sequence[str], train: Array) -> Network:
        pretrained = self._pretrained(self.model, self.revision)
        asked = self.pooling if "pooling" in self.model_fields_set else None
        pooling = choose_pooling(asked, pretrained.usual_pooling, self.model, self.revision)
        return self._network(pretrained, pooling)

    def weight_bytes(self) -> int:
        weights = self._pretrained(self.model, self.revision).encoder.parameters()
        return sum(weight.nbytes for weight in weights)

    def load(self, folder: Path) -> Network:
        pooling = Pooling.load(folder) if self.pooling == "auto" else Pooling(self.pooling)
        return self._network(self._pretrained(folder / "transformer", None), pooling)

    def _pretrained(self, name: str | Path, revision: str | None) -> Pretrained:
        return Pretrained(name, revision, self.max_length, self.prefix)

    def _network(self, pretrained: Pretrained, pooling: Pooling) -> Network:
        pretrained.follow(pooling)
        if self.trainable_layers == 0:
            return Frozen(self, pretrained, pooling)
        if self.trainable_layers != "all" and blocks.fits(pretrained.config):
            return TopBlocks(self, pretrained, pooling)
        return Plain(self, pretrained, pooling)


class Plain(Network):
    """Runs every batch through the whole model, as `transformers` does."""

    def __init__(self, spec: Transformer, pretrained: Pretrained, pooling: Pooling) -> None:
        super().__init__()
        self.spec, self.pretrained, self.pooling = spec, pretrained, pooling
        self.width = pretrained.config.hidden_size
        self.projection = nn.Linear(self.width, self.width, bias=False) if spec.projection else None
        if self.projection:
            nn.init.zeros_(self.projection.weight)
        self.dense: nn.Module = nn.Identity()
        if spec.dense:
            activation = {"relu": nn.ReLU, "tanh": nn.Tanh, "linear": nn.Identity}[spec.dense]
            self.dense = nn.Sequential(nn.Linear(self.width, self.width), activation())
        for module in self.trainable_modules():
            module.requires_grad_(True)

    def trainable_modules(self) -> list[nn.Module]:
        count, encoder = self.spec.trainable_layers, self.pretrained.encoder
        if count == "all":
            return [encoder]
        depth = self.pretrained.config.num_hidden_layers
        stacks = (m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
        layers = list(next(stacks, []))
        if count > len(layers):
            raise InputError(
                f"trainable_layers is {count}, and {self.spec.model} has {len(layers)}"
            )
        return layers[len(layers) - count :]

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        return self.pretrained.tokenize(texts)

    def embed(self, tokens: Tokens) -> Tokens:
        return self.pretrained.embed(tokens)

    def encode(self, vectors: Tokens) -> Tensor:
        return self.finish(self.pooled(vectors))

    def finish(self, pooled: Tensor) -> Tensor:
        """Turn pooled vectors into features."""
        if self.spec.normalize or self.pooling.normalize:
            pooled = nn.functional.normalize(pooled)
        features = dropout(self.dense(pooled), self.spec.dropout, self.training)
        if self.projection:
            features = features + self.projection(features)
        return features

    def pooled(self, vectors: Tokens) -> Tensor:
        hidden = self.pretrained(vectors).last_hidden_state
        return pool_padded(hidden, vectors.mask, self.pooling.mode)

    def layers(self, pool: Sequence[str], index: Tensor, *, cache: bool = False) -> Tensor:
        return self.pretrained.layers([pool[row] for row in index.tolist()])

    def knows(self, text: str) -> bool:
        return has_plain_letters(text) or self.pretrained.knows(text)

    def save(self, folder: Path) -> None:
        self.pretrained.save(folder / "transformer")
        if self.spec.pooling == "auto":
            self.pooling.save(folder)


class _Cached(Plain):
    """`prepare` runs the frozen layers, and training starts from their output."""

    @property
    def in_bf16(self) -> bool:
        return torch.is_autocast_enabled(self.pretrained.model.device.type)

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        if not cache:
            return self.frozen(texts, torch.float32)
        dtype = torch.bfloat16 if self.in_bf16 and self.spec.trainable_layers else torch.float32
        key = self.cache_key(texts, self.in_bf16)
        stored = tensorfile.cached("frozen", key, lambda: self._in_pieces(texts, dtype, key))
        for piece in paths.cached("frozen", key).parent.glob(f"{key}-*.safetensors"):
            piece.unlink(missing_ok=True)
        return Tokens(**stored)

    def _in_pieces(self, texts: Sequence[str], dtype: torch.dtype, key: str) -> tensorfile.Tensors:
        """Run `frozen` piece by piece, and save each piece, so that a stopped run can resume."""
        lengths = self.pretrained.tokenize(texts).lengths
        pieces = self.pretrained.pieces(lengths)
        if not self.spec.trainable_layers:  # only the pooled vector is kept
            lengths = torch.ones_like(lengths)
        whole = Tokens(torch.empty(int(lengths.sum()), self.width, dtype=dtype), lengths)
        title = f"Encoding {len(texts):,} texts with {self.spec.model}"
        if len(pieces) > 1:
            log.info("%s, once.", title)
        for number, rows in enumerate(announced(pieces, title)):
            path = paths.cached("frozen", f"{key}-{number}")
            if stored := tensorfile.load(path):
                values = stored[0]["values"]
            else:
                deadline.check()
                values = self.frozen([texts[row] for row in rows.tolist()], dtype).values
                tensorfile.save(path, {"values": values})
            whole.values[whole.positions(rows)] = values
        return {"values": whole.values, "lengths": lengths}

    def cache_key(self, texts: Sequence[str], variant: object) -> str:
        settings = self.spec.identity()
        weights = [settings[key] for key in ("version", "model", "revision", "trainable_layers")]
        reading = [self.pooling.mode, self.pooling.lower_case, self.pretrained.max_length]
        return content_key([weights, reading, variant, self.pretrained.prefix, list(texts)])

    def frozen(self, texts: Sequence[str], dtype: torch.dtype) -> Tokens:
        """The output of the frozen layers."""
        raise NotImplementedError

    def embed(self, tokens: Tokens) -> Tokens:
        return Network.embed(self, tokens)


class Frozen(_Cached):
    """No layer trains, so one vector a text is all that is cached."""

    def layers(self, pool: Sequence[str], index: Tensor, *, cache: bool = False) -> Tensor:
        if not cache:
            return super().layers(pool, index)
        key = self.cache_key(pool, ["layers", self.in_bf16])
        stored = tensorfile.cached("frozen", key, lambda: {"layers": self.pretrained.layers(pool)})
        return stored["layers"][index]

    def frozen(self, texts: Sequence[str], dtype: torch.dtype) -> Tokens:
        return Tokens.one_each(self.pretrained.pooled(texts, self.pooling.mode))

    def pooled(self, vectors: Tokens) -> Tensor:
        return vectors.values


class TopBlocks(_Cached):
    """Some layers train, on the cached output of those below them."""

    def __init__(self, spec: Transformer, pretrained: Pretrained, pooling: Pooling) -> None:
        super().__init__(spec, pretrained, pooling)
        self.blocks = [blocks.Layer.of(m, pretrained.config) for m in self.trainable_modules()]

    def frozen(self, texts: Sequence[str], dtype: torch.dtype) -> Tokens:
        first_trainable = self.pretrained.config.num_hidden_layers - len(self.blocks)
        return self.pretrained.states(texts, first_trainable, dtype)

    def pooled(self, vectors: Tokens) -> Tensor:
        bias = partial(blocks.position_bias, self.pretrained.model)
        *lower, top = self.blocks
        for block in lower:
            vectors = block.all_tokens(vectors, bias, self.training)
        if self.pooling.mode == "cls":
            return top.first_token(vectors, bias, self.training)
        hidden = top.all_tokens(vectors, bias, self.training)
        return pool_padded(hidden.pad(hidden.values), hidden.mask, self.pooling.mode)
