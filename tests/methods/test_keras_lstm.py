"""Keras's LSTM, against its equations written out for one sentence at a time."""

import pytest
import torch

from benchmark.methods.encoders import keras_lstm
from benchmark.methods.encoders.keras_lstm import KerasLstm


def one_direction(layer, direction, words):
    state = cell = torch.zeros(layer.hidden)
    state_weights = layer.state_weights[direction].chunk(4, dim=1)
    gates = list(
        zip(layer.input_weights[direction], state_weights, layer.bias[direction], strict=True)
    )
    for word in words:
        *openings, candidate = (word @ w + state @ u + b for w, u, b in gates)
        enter, keep, emit = ((0.2 * opening + 0.5).clamp(0, 1) for opening in openings)
        cell = keep * cell + enter * candidate.tanh()
        state = emit * cell.tanh()
    return state


def by_the_equations(layer, vectors, lengths):
    return torch.stack(
        [
            torch.cat([one_direction(layer, 0, words), one_direction(layer, 1, words.flip(0))])
            for words in vectors.split(lengths.tolist())
        ]
    )


def states_and_gradients(function, lengths):
    torch.manual_seed(0)
    layer = KerasLstm(12, 8, rate=0.5).eval()
    vectors = 3 * torch.randn(sum(lengths), 12, requires_grad=True)
    states = function(layer, vectors, torch.tensor(lengths))
    loss = (states * torch.randn_like(states)).sum()
    return states, *torch.autograd.grad(loss, [vectors, *layer.parameters()])


@pytest.mark.parametrize("lengths", [[1], [1, 1], [3, 7, 1, 7, 2], [8] * 8, [60, 1, 5]])
def test_states_and_gradients_follow_the_equations(lengths):
    expected = states_and_gradients(by_the_equations, lengths)
    found = states_and_gradients(KerasLstm.forward, lengths)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_bfloat16_gives_nearly_the_same_states():
    layer, vectors, lengths = (
        KerasLstm(12, 8, 0.5).eval(),
        torch.randn(20, 12),
        torch.tensor([3, 17]),
    )
    with torch.autocast("cpu"):
        found = layer(vectors, lengths)
    torch.testing.assert_close(found, layer(vectors, lengths), atol=0.03, rtol=0)


def test_one_step_has_its_worked_answer():
    layer = KerasLstm(1, 1, rate=0.0)
    layer.input_weights.data.fill_(1)
    # Every gate gets 1.5: the input and output gates are 0.8, and the cell is 0.8 tanh(1.5).
    found = layer(torch.tensor([[1.5]]), torch.tensor([1]))
    assert found.tolist() == [pytest.approx([0.49556, 0.49556], abs=1e-4)]


def test_it_starts_as_keras_does():
    layer = KerasLstm(300, 128, rate=0.5)
    assert layer.input_weights.abs().max().item() == pytest.approx((6 / 812) ** 0.5, rel=1e-3)
    for weights in layer.state_weights:
        torch.testing.assert_close(weights @ weights.T, torch.eye(128), atol=1e-5, rtol=0)
    assert layer.bias.mean(2).tolist() == [[0, 1, 0, 0]] * 2


def test_each_gate_of_each_direction_keeps_one_mask_for_a_sentence(monkeypatch):
    drawn, draw = [], keras_lstm.dropout
    monkeypatch.setattr(
        keras_lstm, "dropout", lambda *given: drawn.append(draw(*given)) or drawn[-1]
    )
    torch.manual_seed(0)
    layer, vectors, lengths = KerasLstm(40, 8, 0.5), torch.randn(12, 40), torch.tensor([2, 7, 3])
    found, masks = layer(vectors, lengths), torch.stack(drawn)
    assert len(masks.flatten(0, 2).unique(dim=0)) == 2 * 4 * 3
    assert masks.unique().tolist() == [0, 2]

    weights = layer.input_weights.data
    for sentence, words in enumerate(vectors.split(lengths.tolist())):
        layer.input_weights.data = weights * masks[:, :, sentence, :, None]
        (expected,) = by_the_equations(layer, words, lengths[[sentence]])
        torch.testing.assert_close(found[sentence], expected)
