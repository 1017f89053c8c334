import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import TINY, suite_file, write

from benchmark.core.errors import InputError
from benchmark.methods.encoders import ENCODERS, recurrence, vectors
from benchmark.methods.encoders.words import words
from benchmark.methods.network import dropout, trainable

GLOVE = "play 1 0 0\nmusic 0 1 0\njazz 0.5 0.5 2\n"


def states_and_gradients(function, cell, lengths, bf16=False):
    torch.manual_seed(0)
    layer = cell(12, 8, bidirectional=True)
    inputs = torch.randn(sum(lengths), 12, requires_grad=True)
    with torch.autocast("cpu", enabled=bf16):
        states = function(layer, inputs, torch.tensor(lengths))
    loss = (states * torch.randn_like(states)).sum()
    torch.autograd.grad(loss, inputs, retain_graph=True)  # as an adversarial view does first
    return states, *torch.autograd.grad(loss, [inputs, *layer.parameters()])


@pytest.mark.parametrize("lengths", [[1], [1, 1], [3, 7, 1, 7, 2], [8] * 8, [60, 1, 5]])
@pytest.mark.parametrize(("bf16", "tolerance"), [(False, 1e-5), (True, 0.05)])
@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
def test_the_fast_path_equals_torchs_layer_in_outputs_and_gradients(cell, lengths, bf16, tolerance):
    expected = states_and_gradients(recurrence.torch_final_states, cell, lengths)
    found = states_and_gradients(recurrence.our_final_states, cell, lengths, bf16)
    torch.testing.assert_close(found, expected, atol=tolerance, rtol=tolerance)


def clipped_gradients(function, cell):
    torch.manual_seed(0)
    layer = cell(12, 8, bidirectional=True)
    function(layer, torch.randn(20, 12), torch.tensor([3, 7, 1, 7, 2])).sum().backward()
    assert torch.nn.utils.clip_grad_norm_(layer.parameters(), 0.25) > 1
    return [weights.grad for weights in layer.parameters()]


@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
def test_clipping_scales_each_gradient_once(cell):
    expected = clipped_gradients(recurrence.torch_final_states, cell)
    torch.testing.assert_close(clipped_gradients(recurrence.our_final_states, cell), expected)


@pytest.mark.parametrize(("texts", "path"), [(1, "torch"), (200, "our")])
def test_nn_lstm_takes_the_batches_on_which_it_is_faster(texts, path, monkeypatch):
    for name in ("torch", "our"):
        monkeypatch.setattr(recurrence, f"{name}_final_states", lambda *_, name=name: name)
    assert recurrence.final_states(None, torch.zeros(texts, 3), torch.ones(texts)) == path


def build(texts, **options):
    return ENCODERS.build(TINY | options).build(texts, np.arange(len(texts))).eval()


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_padding_never_reaches_the_features(cell):
    long = " ".join(f"w{n}" for n in range(60))
    network = build(["hi", long], cell=cell)
    alone, beside = (network(network.prepare(texts))[0] for texts in (["hi"], ["hi", *[long] * 40]))
    torch.testing.assert_close(alone, beside, atol=1e-5, rtol=0)


def test_a_very_long_or_empty_text_has_finite_features(caplog):
    network = build(["hi"])
    tokens = network.prepare(["hi " * 1500, "", "?!"])
    assert tokens.lengths.tolist() == [128, 1, 1]
    assert network(tokens).isfinite().all()
    assert "1 text(s) were cut" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What's up? I DON\u2019T know", "what 's up i do n't know"),
        ("Καλημέρα κόσμε", "καλημέρα κόσμε"),
        ("订机票 to 北京", "订 机 票 to 北 京"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_words_of_any_script_are_kept(text, expected):
    assert words(text) == expected.split()


def test_commas_and_full_stops_are_words_where_asked():
    assert words("Well, stop. Now!", punctuation=True) == ["well", ",", "stop", ".", "now"]
    network = build(["well, stop."], punctuation=True)
    assert network.prepare(["well, stop."]).lengths.tolist() == [4]
    assert not network.knows("...")


@pytest.mark.parametrize("cache", [False, True])
def test_only_the_training_vocabulary_trains_and_other_words_keep_their_vectors(cache):
    network = build(["play music"], vectors=str(write("v.txt", GLOVE)), train_vectors=True)
    assert trainable(network)["table"].shape == (2, 3)
    found = network.embed(network.prepare(["play jazz zzz"], cache=cache)).values
    assert found.tolist() == [[1, 0, 0], [0.5, 0.5, 2], [0, 0, 0]]
    assert [network.knows(text) for text in ("jazz", "zzz", " ")] == [True, False, False]


def test_pretrained_vectors_are_frozen_unless_asked():
    assert "table" not in trainable(build(["play"], vectors=str(write("v.txt", GLOVE))))


@pytest.mark.parametrize("line", ["rock 1 2", "rock 1 x 3"])
def test_a_bad_vector_file_is_refused_with_its_line(line):
    with pytest.raises(InputError, match=r"v\.txt, line 4"):
        vectors.open_vectors(str(write("v.txt", GLOVE + line)))


def test_glove_is_read_from_the_hubs_archive(monkeypatch):
    with zipfile.ZipFile("glove.zip", "w") as archive:
        archive.writestr("glove.6B.300d.txt", GLOVE)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: "glove.zip")
    assert vectors.open_vectors("glove").lookup(["music"]).tolist() == [[0, 1, 0]]


def test_glove_out_of_reach_is_an_error_that_names_it(cli, monkeypatch, epochs):
    def refuse(*_):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    cli("run", suite_file(encoder="bilstm(vectors=glove)")).refuses("glove.6B.zip", "no route")
    assert not epochs


def test_minilm_vectors_are_scaled_and_depend_on_no_other_word(tiny_model, monkeypatch):
    monkeypatch.setattr(vectors, "MINILM", tiny_model())
    monkeypatch.setattr(vectors, "WIDTH", 6)
    source = vectors.MiniLm()
    letters = source.lookup(list("abcdefghijklmnopqrstuvwxyz"))
    assert letters.std().item() == pytest.approx(0.38, abs=1e-4)
    torch.testing.assert_close(letters.mean(0), torch.zeros(6), atol=1e-4, rtol=0)
    source.save(Path("saved"))
    moved = vectors.MiniLm(Path("saved")).lookup(["antelope", "b", "\N{SNOWMAN}"])
    torch.testing.assert_close(moved[1], letters[1], atol=1e-4, rtol=0)
    assert not moved[2].any()


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(333, 301), 0.3, training=True)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.3, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
