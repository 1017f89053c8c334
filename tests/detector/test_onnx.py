import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from helpers import ROOT, demo_rows, suite_file, uninstalled, write
from onnx import TensorProto, helper, numpy_helper

from benchmark import Detector
from benchmark.detector.building import onnx_export

TEXTS = [text for text, _ in demo_rows()[::12]] + ["", "volcano " * 300, "\N{THUMBS UP SIGN}"]


def hybrid(model):
    frozen = {"name": "transformer", "model": model, "trainable_layers": 0, "pooling": "mean"}
    encoder = {"name": "joined", "of": [frozen | {"projection": True}, "char_tfidf"]}
    return suite_file(encoder=encoder, loss="scl(epochs=1)+logistic", scorer="nnguide")


def fine_tuned(model):
    encoder = {"name": "transformer", "model": model, "prefix": "query: "}
    return suite_file(encoder=encoder, loss="lmcl(epochs=1)", scorer="sum(of=[energy,gda])")


@pytest.mark.slow
@pytest.mark.parametrize(("recipe", "kind"), [(hybrid, "bert"), (fine_tuned, "roberta")])
def test_an_onnx_detector_answers_as_torch_does_where_torch_cannot_be_imported(
    cli, tiny_model, recipe, kind
):
    path = recipe(tiny_model(kind))
    cli("export", path, "--out", "with_torch", "--precision", "fp32")
    said = cli("export", path, "--out", "served", "--precision", "fp32", "--onnx")
    assert "ONNX and torch decide alike" in said.err
    code = f"""import json, sys
{uninstalled("torch", "transformers", "sklearn", "pandas", "onnx")}
import benchmark
print(json.dumps(benchmark.Detector.load("served").predict({TEXTS})))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for ours, theirs in zip(
        json.loads(done.stdout), Detector.load("with_torch").predict(TEXTS), strict=True
    ):
        assert ours["score"] == pytest.approx(theirs["score"], rel=5e-3, abs=5e-3)
        assert (ours["ood"], ours["nearest_intent"]) == (theirs["ood"], theirs["nearest_intent"])
    assert not any(
        str(ROOT).encode() in file.read_bytes() for file in Path("served").rglob("*.onnx")
    )


@pytest.mark.slow
def test_under_int8_a_text_gets_the_same_answer_alone_and_in_a_batch(cli, tiny_model):
    assert cli("export", hybrid(tiny_model()), "--out", "detector", "--int8").code == 0
    detector = Detector.load("detector")
    alone = [detector.predict([text])[0]["score"] for text in TEXTS]
    assert [answer["score"] for answer in detector.predict(TEXTS)] == pytest.approx(alone, rel=1e-5)
    assert detector.card.runtime == "onnx int8"


def test_another_encoder_is_refused_with_the_reason(cli, epochs):
    cli("export", suite_file(), "--out", "detector", "--onnx").refuses("bilstm", "no ONNX graph")
    assert not epochs


def test_a_model_too_large_for_a_graph_is_refused_before_training(
    cli, tiny_model, epochs, monkeypatch
):
    monkeypatch.setattr(onnx_export, "MOST_BYTES", 1000)
    cli("export", fine_tuned(tiny_model()), "--out", "detector", "--onnx").refuses(
        "ONNX graph holds"
    )
    assert not epochs


def two_products(outlier):
    """A graph whose second, narrowing product has one input far larger than the rest."""
    random = np.random.default_rng(0)
    weights = {"table": (9, 8), "wide": (8, 64), "narrow": (64, 8)}
    weights = {
        name: random.normal(size=shape).astype(np.float32) for name, shape in weights.items()
    }
    weights["wide"][:, 0] *= outlier
    weights["narrow"][0] = 0
    nodes = [
        helper.make_node("Gather", ["table", "ids"], ["tokens"]),
        helper.make_node("MatMul", ["tokens", "wide"], ["inner"], name="widen"),
        helper.make_node("MatMul", ["inner", "narrow"], ["outer"], name="narrow it"),
        helper.make_node("ReduceMean", ["outer"], ["pooled"], axes=[1], keepdims=0),
    ]
    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, None]) for n in ("ids", "mask")
    ]
    output = helper.make_tensor_value_info("pooled", TensorProto.FLOAT, [1, 8])
    initial = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "two", inputs, [output], initial)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    return write("two.onnx", model.SerializeToString())


@pytest.mark.parametrize(("outlier", "full_products"), [(1, []), (1000, ["narrow it"])])
def test_a_product_that_8_bits_would_spoil_keeps_its_weights(outlier, full_products):
    path = two_products(outlier)
    onnx_export._quantise(path, [np.array([row, row // 2]) for row in range(9)])
    nodes = onnx.load(path).graph.node
    assert [node.name for node in nodes if node.op_type == "MatMul"] == full_products
