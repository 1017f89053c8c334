"""The top blocks of a BERT-like model, run on unpadded tokens with the model's own modules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from benchmark.methods.network import Tokens, dropout

Bias = Callable[[Tokens], Tensor]

TEXTS_PADDED_TOGETHER = 25

_BERT_FEED_FORWARD = (
    "intermediate.dense intermediate.intermediate_act_fn output.dense output.LayerNorm"
)
_BERT = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    f"attention.output.LayerNorm {_BERT_FEED_FORWARD}"
)
# Where each kind of model keeps the modules of a `Layer`, in the order of its fields.
LAYOUTS = {
    "bert": _BERT,
    "roberta": _BERT,
    "xlm-roberta": _BERT,
    "mpnet": (
        "attention.attn.q attention.attn.k attention.attn.v attention.attn.o "
        f"attention.LayerNorm {_BERT_FEED_FORWARD}"
    ),
    "distilbert": (
        "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm "
        "ffn.lin1 ffn.activation ffn.lin2 output_layer_norm"
    ),
}


def fits(config: Any) -> bool:
    """Whether a model's blocks are of a kind that `Layer` can run."""
    absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return config.model_type in LAYOUTS and absolute and not getattr(config, "is_decoder", False)


def position_bias(model: Any, tokens: Tokens) -> Tensor:
    """Return what is added to the attention scores. It broadcasts to their shape."""
    padding = torch.where(tokens.mask, 0.0, -torch.inf)[:, None, None, :]
    if model.config.model_type != "mpnet":
        return padding
    return padding + torch.as_tensor(model.encoder.compute_position_bias(tokens.mask[:1]))


@dataclass(frozen=True)
class Layer:
    """One block of a transformer: attention, then a feed-forward step."""

    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    merge: nn.Linear
    attention_norm: nn.Module
    widen: nn.Module
    activation: nn.Module
    narrow: nn.Module
    output_norm: nn.Module
    heads: int
    attention_dropout: float
    hidden_dropout: float

    @classmethod
    def of(cls, layer: nn.Module, config: Any) -> "Layer":
        modules: list[Any] = list(map(layer.get_submodule, LAYOUTS[config.model_type].split()))
        if config.model_type == "distilbert":
            rates = [config.attention_dropout, config.dropout]
        else:
            rates = [config.attention_probs_dropout_prob, config.hidden_dropout_prob]
        return cls(*[*modules, config.num_attention_heads, *rates])

    def all_tokens(self, tokens: Tokens, bias: Bias, training: bool) -> Tokens:
        query, key, value = (
            tokens.pad(project(tokens.values)).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        weights = self._attention(query @ key.mT, bias(tokens), training)
        attended = (weights @ value).transpose(1, 2).flatten(2)[tokens.mask]
        return tokens.with_values(self._finish(tokens.values, attended, training))

    def first_token(self, tokens: Tokens, bias: Bias, training: bool) -> Tensor:
        """The first token's output alone, with each matrix applied once a text, not once a token.

        A score q·(Wx + b) is (Wᵀq)·x plus a constant that the softmax ignores, and a weighted sum
        of values is the value matrix applied to the weighted sum of inputs.
        """
        order = tokens.lengths.argsort(stable=True)
        tokens = tokens.take(order, tokens.values.device)
        first = tokens.values.index_select(0, tokens.starts.to(tokens.values.device))
        query = self.query(first).unflatten(1, (self.heads, -1)).transpose(0, 1)
        probes = (query @ self.key.weight.unflatten(0, (self.heads, -1))).transpose(0, 1)

        mixed, totals = [], []
        groups = tokens.with_values(tokens.values.to(query.dtype)).split(TEXTS_PADDED_TOGETHER)
        for group, probe in zip(groups, probes.split(TEXTS_PADDED_TOGETHER), strict=True):
            inputs = group.pad(group.values)
            weights = self._attention(probe @ inputs.mT, bias(group)[:, :, 0], training)
            mixed.append(weights @ inputs)
            totals.append(weights.sum(2, keepdim=True))

        matrices = self.value.weight.unflatten(0, (self.heads, -1)).mT
        values = (torch.cat(mixed).transpose(0, 1) @ matrices).transpose(0, 1)
        attended = values + torch.cat(totals) * self.value.bias.view(self.heads, -1)
        return self._finish(first, attended.flatten(1), training)[order.argsort()]

    def _attention(self, scores: Tensor, bias: Tensor, training: bool) -> Tensor:
        scale = (self.query.out_features // self.heads) ** -0.5
        return dropout((scores * scale + bias).softmax(-1), self.attention_dropout, training)

    def _finish(self, inputs: Tensor, attended: Tensor, training: bool) -> Tensor:
        merged = dropout(self.merge(attended), self.hidden_dropout, training)
        hidden = self.attention_norm(inputs + merged)
        change = self.narrow(self.activation(self.widen(hidden)))
        output: Tensor = self.output_norm(hidden + dropout(change, self.hidden_dropout, training))
        return output
