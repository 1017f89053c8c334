import sys

import pytest
import torch
from helpers import suite_file
from torch.nn.utils.rnn import PackedSequence

from benchmark.speed import epochs, table1
from benchmark.speed.measure import Usage, command
from benchmark.suite import loading


@pytest.mark.parametrize(("value", "within"), [(7.8, True), (7.82, False), (-1.82, False)])
def test_the_spread_is_the_prediction_interval_of_one_more_seed(value, within):
    # 3 ± 2.776 √2.5 √1.2 = 3 ± 4.809
    assert table1.is_within_spread(value, [1, 2, 3, 4, 5]) == within


def test_table1_trains_the_shipped_suite_on_a_seed_that_the_reference_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(table1, "command", lambda *_, cache: Usage(90, 170, 1))
    assert next(table1.table1(tmp_path)).ours == 1.5
    written, shipped = loading.load(tmp_path / "one_seed.yaml"), loading.load("clinc_full")
    assert written.manifest.entries == shipped.manifest.entries
    assert written.manifest.seeds == (table1.SEED,)
    assert table1.SEED not in shipped.manifest.seeds


def test_the_recurrent_rows_stand_beside_torchs_packed_layer(tmp_path, monkeypatch):
    def packed_inputs(loss, model, rows):
        """Stands in for an epoch's seconds: one, and one more if torch's layer ran packed."""
        seen = []
        with model.network.layer.register_forward_pre_hook(lambda _, given: seen.extend(given)):
            model.network(rows.take(torch.arange(50), "cpu")[0])
        return 1 + sum(isinstance(given, PackedSequence) for given in seen)

    recipe = loading.load(suite_file()).cells[0].recipe
    monkeypatch.setattr(epochs, "_recipe", lambda *_: recipe)
    monkeypatch.setattr(epochs, "_epoch", packed_inputs)
    measured = list(epochs.bilstm(tmp_path))
    assert {(row.ours, row.baseline) for row in measured[::2]} == {(1, 2)}
    assert all(products.ours > 0 for products in measured[1::2])


@pytest.mark.skipif(sys.platform == "win32", reason="`speed` measures processes as Linux does")
def test_a_commands_peak_memory_is_its_own_and_not_its_parents():
    ballast = b"x" * 300_000_000
    assert command("--help").gigabytes < len(ballast) / 1e9
