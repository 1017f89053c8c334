import shutil
import sys

import pytest

from benchmark.core import paths
from benchmark.speed import table1
from benchmark.speed.measure import Usage, command
from benchmark.suite import loading


@pytest.mark.parametrize(("value", "within"), [(7.8, True), (7.82, False), (-1.82, False)])
def test_the_spread_is_the_prediction_interval_of_one_more_seed(value, within):
    # 3 ± 2.776 √2.5 √1.2 = 3 ± 4.809
    assert table1.is_within_spread(value, [1, 2, 3, 4, 5]) == within


def test_the_references_own_seed_lies_within_its_spread(tmp_path, monkeypatch):
    shutil.copytree(paths.REFERENCE, tmp_path / "results")
    monkeypatch.setattr(table1, "command", lambda *_, cache: Usage(90, 170, 1))
    monkeypatch.setattr(table1, "SEED", 2)
    minutes, _, _, within = table1.table1(tmp_path)
    assert (minutes.ours, within.ours) == (1.5, 15 * 5)
    written, shipped = loading.load(tmp_path / "one_seed.yaml"), loading.load("clinc_full")
    assert written.manifest.seeds == (2,)
    assert written.manifest.entries == shipped.manifest.entries


def test_the_seed_that_is_trained_anew_is_none_of_the_references():
    assert table1.SEED not in loading.load(table1.SUITE).manifest.seeds


@pytest.mark.skipif(sys.platform == "win32", reason="`speed` measures processes as Linux does")
def test_a_commands_peak_memory_is_its_own_and_not_its_parents():
    ballast = b"x" * 300_000_000
    assert command("--help").gigabytes < len(ballast) / 1e9
