"""Stored results stay valid: keys do not move, methods do not drift, and old formats still open.

If a method is changed on purpose, raise its `version` and run this file as a script, which
rewrites `stored/pins.json`. The other files under `stored/` are never rewritten.
"""

import json
import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import TINY, suite_file

from benchmark import Detector, load_results, load_rows
from benchmark.core.spec import content_key
from benchmark.engine.fitting import fit
from benchmark.methods.hardware import Hardware
from benchmark.methods.scorers import SCORERS, FittedScorer
from benchmark.suite import loading
from benchmark.suite.cells import Training

STORED = Path(__file__).resolve().parent / "stored"
LOSSES = ["ce", "scl", "kncl", "lmcl", "sigmoid", "n_plus_one", "knn_cl(queue=99)"]
LOSSES += ["seg", "k_plus_one", "arpl", "da_adb"]


def suite_keys():
    manifests = {name: loading.load(name).manifest for name in loading.shipped()}
    return {
        name: content_key(sorted([e.recipe, e.scorer, e.rule] for e in manifest.entries))
        for name, manifest in manifests.items()
    }


def features(**grid):
    path = suite_file(known_ratio=0.5, **grid)
    recipe = loading.load(path, settings=["loss.epochs=2"] * bool(grid["loss"])).cells[0].recipe
    return fit(Training(recipe=recipe, seed=0), recipe.task.split(0), Hardware()).features


def fingerprints():
    def mix(values):
        return float(values.ravel() @ np.cos(np.arange(values.size)))

    trained = {loss: features(encoder=TINY, loss=loss) for loss in LOSSES}
    trained["tfidf"] = features(encoder="tfidf", loss=None)
    found = {f"features of {name}": mix(done.test.embeddings) for name, done in trained.items()}
    model = trained["n_plus_one"]
    plain = [name for name, scorer in SCORERS.items() if name != "sum" and not scorer.needs_layers]
    for name in [*plain, "sum(of=[energy,knn])"]:
        fitted = FittedScorer.fit(SCORERS.build(name), model.train, model.known_validation)
        found[f"scores of {name}"] = mix(fitted.scores(model.test))
    return found


def pins():
    return json.loads((STORED / "pins.json").read_text())


def test_the_shipped_suites_keep_their_keys():
    assert suite_keys() == pins()["keys"]


def test_every_method_keeps_its_fingerprint():
    assert fingerprints() == pytest.approx(pins()["fingerprints"], rel=5e-3, abs=1e-3)


@pytest.mark.parametrize(
    "store", sorted(STORED.glob("*/results")), ids=lambda path: path.parent.name
)
def test_a_stored_store_opens_whole(cli, store):
    frame = load_results(results=store)
    expected = json.loads((store.parent / "expected.json").read_text())
    assert frame.ood_f1.tolist() == expected["ood_f1"]
    if "rows" in expected:
        assert len(load_rows("sample", results=store)) == expected["rows"]
    assert cli("report", "--results", store, "--latex", "--csv", "--html").code == 0


@pytest.mark.parametrize(
    "folder",
    sorted(card.parent for card in STORED.glob("*/*/detector.json")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_stored_detector_gives_the_same_answers(folder):
    expected = json.loads((folder.parent / "expected.json").read_text())[folder.name]
    detector = Detector.load(folder, plugins=list(folder.glob("plugins/*.py")))
    found = detector.predict([old["text"] for old in expected])
    for new, old in zip(found, expected, strict=True):
        assert new["score"] == pytest.approx(old["score"], rel=1e-3, abs=1e-4)
        assert (new["ood"], new["nearest_intent"]) == (old["ood"], old["nearest_intent"])


if __name__ == "__main__":
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        pinned = {"keys": suite_keys(), "fingerprints": fingerprints()}
    (STORED / "pins.json").write_text(json.dumps(pinned, indent=1) + "\n")
