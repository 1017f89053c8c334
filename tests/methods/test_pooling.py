"""Pretrained models that need more than `[CLS]`, or that are not whole."""

import json
import shutil

import huggingface_hub.constants
import numpy as np
import pytest
import torch
import transformers
from helpers import suite_file, write
from safetensors.torch import load_file, save_file

from benchmark import Detector, InputError
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.encoders import pooling as pooling_module

TEXTS = ["hi", "renew my books please"]


def frozen(model, **options):
    return {"name": "transformer", "model": str(model), "trainable_layers": 0} | options


def features(spec, texts=TEXTS):
    network = ENCODERS.build(spec).build([], np.arange(0)).eval()
    return network(network.prepare(texts))


def sentence_model(tiny_model, pooling, *more):
    shutil.copytree(tiny_model(), "model")
    kinds = ["Transformer", "Pooling", *more]
    modules = [{"type": f"sentence_transformers.models.{k}", "path": k} for k in kinds]
    write("model/modules.json", json.dumps(modules))
    write("model/Pooling/config.json", json.dumps(pooling))
    return "model"


@pytest.mark.parametrize(
    "pooling",
    [{"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, {"pooling_mode": "mean"}],
)
def test_auto_follows_the_models_modules_also_after_export(cli, tiny_model, pooling):
    model = sentence_model(tiny_model, pooling, "Normalize")
    expected = features(frozen(model, pooling="mean", normalize=True))
    torch.testing.assert_close(features(frozen(model, pooling="auto")), expected)
    cli("run", suite_file(encoder=frozen(model), loss=None)).refuses("mean pooling", "pooling: cls")
    assert not torch.allclose(features(frozen(model, pooling="cls")), expected)
    cli("export", suite_file(encoder=frozen(model, pooling="auto"), loss=None), "--out", "detector")
    shutil.rmtree(model)
    found = Detector.load("detector").judge(TEXTS).outputs.embeddings
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_auto_follows_the_models_prompt_length_and_case_also_after_export(cli, tiny_model):
    model = sentence_model(tiny_model, {"pooling_mode": "mean"})
    transformers.AutoTokenizer.from_pretrained(model, do_lower_case=False).save_pretrained(model)
    texts = ["HI", "Renew my books please"]
    plain = frozen(model, pooling="mean", prefix="ask ", max_length=9)
    expected = features(plain, [text.lower() for text in texts])
    assert not torch.allclose(features(plain, texts), expected)

    prompts = {"prompts": {"query": "ask ", "passage": "tell "}, "default_prompt_name": "query"}
    write("model/config_sentence_transformers.json", json.dumps(prompts))
    write("model/sentence_bert_config.json", '{"max_seq_length": 9, "do_lower_case": true}')
    torch.testing.assert_close(features(frozen(model, pooling="auto"), texts), expected)
    cli("export", suite_file(encoder=frozen(model, pooling="auto"), loss=None), "--out", "detector")
    found = Detector.load("detector").judge(texts).outputs.embeddings
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_offline_auto_knows_of_a_cached_model_that_it_has_no_modules(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    write("models--made--plain/refs/main", "a" * 40)
    write(f"models--made--plain/.no_exist/{'a' * 40}/modules.json", "")
    assert pooling_module._trained_pooling("made/plain", None) is None
    with pytest.raises(InputError, match="name a pooling"):
        pooling_module._trained_pooling("made/never-asked", None)


def test_a_model_is_loaded_without_kernels_from_the_hub(tiny_model, monkeypatch):
    asked, load = [], transformers.AutoModel.from_pretrained
    monkeypatch.setattr(
        transformers.AutoModel, "from_pretrained", lambda *a, **k: asked.append(k) or load(*a, **k)
    )
    features(frozen(tiny_model()))
    assert [options["use_kernels"] for options in asked] == [False]


def test_auto_refuses_a_module_that_it_cannot_follow(cli, tiny_model):
    model = sentence_model(tiny_model, {"pooling_mode": "mean"}, "Dense")
    cli("run", suite_file(encoder=frozen(model, pooling="auto"), loss=None)).refuses("Dense module")


def test_a_decoder_is_read_at_its_last_token(cli, tiny_model):
    shutil.copytree(tiny_model(), "model")
    config = transformers.GPT2Config(vocab_size=64, n_embd=16, n_layer=1, n_head=2)
    model = transformers.GPT2Model(config).eval()
    model.save_pretrained("model")
    tokenizer = transformers.AutoTokenizer.from_pretrained("model")
    ids = [torch.tensor([tokenizer(text)["input_ids"]]) for text in TEXTS]
    expected = torch.cat([model(row).last_hidden_state[:, -1] for row in ids])
    torch.testing.assert_close(features(frozen("model", pooling="auto")), expected)
    cli("run", suite_file(encoder=frozen("model"), loss=None)).refuses("decoder", "pooling: last")


def test_a_prefix_stands_before_every_text(tiny_model):
    expected = features(frozen(tiny_model()), [f"query: {text}" for text in TEXTS])
    torch.testing.assert_close(features(frozen(tiny_model(), prefix="query: ")), expected)


def test_a_checkpoint_that_lacks_weights_is_refused_but_for_its_pooler(cli, tiny_model):
    shutil.copytree(tiny_model(), "model")
    weights = load_file(f"{tiny_model()}/model.safetensors")
    path = suite_file(encoder=frozen("model"), loss=None)
    for dropped, code in [("pooler.", 0), ("encoder.layer.2.output.dense.", 2)]:
        kept = {name: weight for name, weight in weights.items() if not name.startswith(dropped)}
        save_file(kept, "model/model.safetensors", {"format": "pt"})
        said = cli("run", path)
        assert said.code == code
    said.refuses("lacks the weights encoder.layer.2.output.dense.bias")
