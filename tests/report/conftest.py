from pathlib import Path

import pytest
from awkward import HOSTILE
from helpers import suite_file

from benchmark import run_suite, write_report


@pytest.fixture(scope="session")
def hostile_report(tmp_path_factory):
    """The folder of a real run's report in every form. No test may change it."""
    folder = tmp_path_factory.mktemp("hostile")
    scorers = [{"name": "knn", "k": k, "label": name} for k, name in enumerate(HOSTILE, 1)]
    grid = {"dataset": {"name": "demo", "label": "Banking"}, "known_ratio": 0.25, "probes": "tsne"}
    grid |= {"encoder": "tfidf", "loss": None, "scorer": scorers, "threshold": "val_ood_f1"}
    tables = [{"title": HOSTILE[1], "note": " ".join([*HOSTILE, "</script>"])}]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("BENCHMARK_CACHE", str(folder / "cache"))
        run_suite(suite_file(seeds=[0, 1], tables=tables, **grid))
        write_report("mine", latex=True, csv=True, html=True)
    return Path(folder, "runs/report")


@pytest.fixture(scope="session")
def reference_report(tmp_path_factory):
    """The folder of the shipped results' tables, as LaTeX and as a page."""
    folder = tmp_path_factory.mktemp("reference")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_report(latex=True, html=True, figures=False, all=True)
    return Path(folder, "runs/report")
