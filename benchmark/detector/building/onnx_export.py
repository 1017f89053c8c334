"""Turning a pipeline's transformers into ONNX graphs."""

import logging
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from benchmark.core import arrayfile, files
from benchmark.core.errors import InputError, first_line
from benchmark.core.features import Array, unit_length
from benchmark.detector.detector import Detector
from benchmark.detector.onnx_blocks import BACKBONE, SETTINGS, TOKENIZER, TOP, OnnxBlock, session
from benchmark.methods.encoders import Encoder
from benchmark.methods.encoders.pooling import pool_padded
from benchmark.methods.encoders.transformer import Plain, Transformer
from benchmark.methods.pipeline import Block, Pipeline
from benchmark.methods.torch_block import TorchBlock

log = logging.getLogger(__name__)

CHECKED_TEXTS = 150
LEAST_AGREEMENT = {"onnx": 0.995, "onnx int8": 0.95}
LEAST_COSINE = 0.98
"""The least mean cosine between a text's vectors under 8-bit weights and under the full ones."""
MOST_BYTES = 2**31 - 2**24
"""A graph is one protobuf message, which holds 2 GiB."""


def is_convertible(encoder: Encoder) -> bool:
    """Whether each member has an ONNX graph, or needs none."""
    return all(
        member.gives_sparse or isinstance(member, Transformer) for member in encoder.members()
    )


def check_size(encoder: Encoder) -> None:
    """Refuse a model that would not fit in a graph, before anything trains."""
    if isinstance(encoder, Transformer) and (size := encoder.weight_bytes()) > MOST_BYTES:
        raise InputError(
            f"{encoder.model} has {size / 1e9:.1f} GB of weights, and an ONNX graph holds "
            f"{MOST_BYTES / 1e9:.1f}: export without --onnx and --int8, or take a smaller model"
        )


def check_agreement(detector: Detector, in_torch: Pipeline, texts: Sequence[str]) -> None:
    """Raise unless ONNX and torch decide alike on some training texts and on their halves."""
    whole = _sample(texts)
    asked = [*whole, *(text[len(text) // 2 :] for text in whole)]
    original = replace(detector, pipeline=in_torch)
    pairs = zip(detector.predict(asked), original.predict(asked), strict=True)
    same = sum(ours["intent"] == theirs["intent"] for ours, theirs in pairs)
    outcome = f"ONNX and torch decide alike on {same} of {len(asked)} texts"
    if same < LEAST_AGREEMENT[detector.card.runtime] * len(asked):
        raise InputError(f"{outcome}, which is too few: export without --int8, or without --onnx")
    log.info("%s.", outcome)


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: max(1, len(texts) // CHECKED_TEXTS)]


class _Scratch:
    """A temporary folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp())
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@dataclass
class Converter:
    """Writes graphs in temporary folders. A frozen model's graph is made only once."""

    int8: bool
    texts: Sequence[str]
    """The texts on which 8-bit weights are compared with the full ones."""
    _frozen: dict[str, _Scratch] = field(default_factory=dict)

    def convert(self, pipeline: Pipeline) -> Pipeline:
        return replace(pipeline, blocks=list(map(self._block, pipeline.blocks)))

    def _block(self, block: Block) -> Block:
        if not isinstance(block, TorchBlock):
            return block
        network, scratch = block.model.eval().network, _Scratch()
        assert isinstance(network, Plain), "is_convertible has seen to this"
        spec, pretrained, folder = network.spec, network.pretrained, scratch.path
        if spec.key in self._frozen:
            shutil.copyfile(self._frozen[spec.key].path / BACKBONE, folder / BACKBONE)
        else:
            self._write_backbone(network, block.with_layers, folder / BACKBONE)
            if spec.trainable_layers == 0:
                self._frozen[spec.key] = scratch

        pooled = torch.ones(2, network.width, device=block.model.hardware.device)
        names = list(block.fields(network.finish(pooled)))
        _export(_Top(block), {"pooled": pooled}, ["texts"], names, folder / TOP)
        files.write(folder / TOKENIZER, pretrained.tokenizer.backend_tokenizer.to_str())
        settings = {
            "max_length": pretrained.max_length,
            "prefix": pretrained.prefix,
            "int8": self.int8,
        }
        head = block.head()
        arrayfile.save(folder / SETTINGS, vars(head) if head else {}, settings)
        return OnnxBlock(folder, scratch)

    def _write_backbone(self, network: Plain, with_layers: bool, path: Path) -> None:
        ids = torch.ones(2, 3, dtype=torch.long, device=network.pretrained.model.device)
        inputs = {"ids": ids, "mask": ids.tril(1)}
        names = ["pooled", "layers"] if with_layers else ["pooled"]
        _export(_Backbone(network, with_layers), inputs, ["texts", "tokens"], names, path)
        if self.int8:
            tokens = network.pretrained.tokenize(_sample(self.texts))
            _quantise(path, [text.values.numpy() for text in tokens.split(1)])


class _Backbone(nn.Module):
    def __init__(self, network: Plain, with_layers: bool) -> None:
        super().__init__()
        self.encoder, self.mode = network.pretrained.encoder, network.pooling.mode
        self.with_layers = with_layers

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        output = self.encoder(
            inputs_embeds=self.encoder.get_input_embeddings()(ids),
            attention_mask=mask,
            output_hidden_states=self.with_layers,
            use_cache=False,
        )
        pooled = pool_padded(output.last_hidden_state, mask, self.mode)
        if not self.with_layers:
            return (pooled,)
        means = [pool_padded(layer, mask, "mean") for layer in output.hidden_states[1:]]
        return pooled, torch.stack(means, dim=1)


class _Top(nn.Module):
    def __init__(self, block: TorchBlock) -> None:
        super().__init__()
        self.model, self.block = block.model, block

    def forward(self, pooled: Tensor) -> tuple[Tensor, ...]:
        network: Any = self.model.network
        return tuple(field * 1 for field in self.block.fields(network.finish(pooled)).values())


def _export(
    module: nn.Module, inputs: dict[str, Tensor], axes: Sequence[str], names: list[str], path: Path
) -> None:
    try:
        with _quiet(), torch.no_grad():
            torch.onnx.export(
                module.eval(),
                tuple(inputs.values()),
                path,
                input_names=list(inputs),
                output_names=names,
                dynamic_shapes=[dict(enumerate(axes)) for _ in inputs],
                external_data=False,
                verbose=False,
            )
    except Exception as error:  # the tracer and the converter each have their own kinds
        cause = first_line(error.__cause__ or error)
        raise InputError(f"torch can't turn this model into ONNX: {cause}") from None
    _strip(path)


def _strip(path: Path) -> None:
    """Remove the exporter's notes on each node, which hold the paths of this machine's files."""
    import onnx

    model = onnx.load(path)
    graph = model.graph
    pieces: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for piece in pieces:
        piece.ClearField("metadata_props")
    graph.ClearField("value_info")
    onnx.save(model, path)


def _quantise(path: Path, texts: Sequence[Array]) -> None:
    """Give 8 bits to all products or, if that moves the vectors, to all but the narrowing ones.

    A few inputs of a block's last product can be so large, as in MPNet, that the rest vanish.
    """
    from onnxruntime.quantization import QuantType, quantize_dynamic

    full = path.replace(path.with_suffix(".full"))
    expected = _pooled(full, texts)
    for left_out in ([], _narrowing_products(full)):
        with _quiet():
            # Seven bits, since sums of eight overflow on processors without VNNI.
            quantize_dynamic(
                full,
                path,
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
                nodes_to_exclude=left_out,
            )
        cosine = float((_pooled(path, texts) * expected).sum(1).mean())
        if cosine >= LEAST_COSINE:
            full.unlink()
            log.info("With 8-bit weights, vectors have a cosine of %.3f to the full ones.", cosine)
            return
    raise InputError(
        f"with 8-bit weights this model's vectors have a cosine of only {cosine:.2f} to the full "
        "ones: export with --onnx in place of --int8"
    )


def _pooled(graph: Path, texts: Sequence[Array]) -> Array:
    """Each text's vector at unit length, from its token ids."""
    running = session(graph)
    inputs = ({"ids": ids[None], "mask": np.ones_like(ids)[None]} for ids in texts)
    return unit_length(np.vstack([running.run(["pooled"], feed)[0] for feed in inputs]))


def _narrowing_products(graph: Path) -> list[str]:
    """The nodes that multiply by a matrix of more rows than columns."""
    import onnx

    loaded = onnx.load(graph).graph
    narrowing = {w.name for w in loaded.initializer if len(w.dims) == 2 and w.dims[0] > w.dims[1]}
    products = (node for node in loaded.node if node.op_type == "MatMul")
    return [node.name for node in products if node.input[1] in narrowing]


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the libraries' warnings, which a user can do nothing about."""
    silent = logging.NullHandler()  # or the quantiser would give the root logger a handler
    logging.root.addHandler(silent)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
        logging.root.removeHandler(silent)
