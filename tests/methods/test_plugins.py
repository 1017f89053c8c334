import sys

import pytest
from helpers import EXAMPLES, PLUGINS, demo_rows, outcomes, suite_file, write, write_rows

import benchmark
from benchmark import api
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS

ALL = [part for path in PLUGINS for part in ("--plugin", path)]


def test_the_three_examples_work_together_through_to_a_detector(cli):
    path = suite_file(encoder="char_ngrams", loss="focal(lr=0.1,epochs=30)", scorer="max_logit")
    assert cli("run", path, *ALL).code == 0
    ((_, decision),) = outcomes().values()
    assert decision["test"]["ind_acc"] > 50  # chance is 8
    assert cli("export", path, *ALL, "--out", "detector").code == 0
    cli("predict", "detector", "hi").refuses("needs the plug-in", "--plugin detector/plugins/")
    assert '"intent": "renew_loan"' in cli("predict", "detector", "renew my books", *ALL).out


def test_a_new_or_edited_scorer_runs_without_training(cli, epochs):
    cli("run", suite_file())
    source, path = (EXAMPLES / "max_logit.py").read_text(), suite_file(scorer=["knn", "max_logit"])
    for text, cells in [(source, 2), (source, 2), (source.replace("usual -", "2 * usual -"), 3)]:
        assert cli("run", path, "--plugin", write("mine.py", text)).code == 0
        assert (len(epochs), len(outcomes())) == (2, cells)


def test_a_scorer_sees_no_label_when_it_scores(cli):
    source = (EXAMPLES / "max_logit.py").read_text().replace("usual -", "rows.labels -")
    said = cli("run", suite_file(scorer="max_logit"), "--plugin", write("mine.py", source))
    assert said.code == 1
    assert "no attribute 'labels'" in said.err


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\n1 / 0", "mine.py, line 2: ZeroDivisionError"),
        ("def broken(:", "line 1"),
        ("x = 1", "defines no Scorer"),
    ],
)
def test_a_bad_plug_in_is_refused(cli, source, cause):
    cli("run", suite_file(), "--plugin", write("mine.py", source)).refuses(cause)


def test_a_plug_in_with_a_built_ins_name_takes_none_of_its_records():
    path = suite_file(scorer="knn")
    built_in = benchmark.run_suite(path).auroc.item()
    source = (EXAMPLES / "max_logit.py").read_text().replace('"max_logit"', '"knn"')
    assert benchmark.run_suite(path, plugins=write("mine.py", source)).auroc.item() != built_in


def test_a_scorer_cannot_change_the_features_that_others_read(cli):
    cli("run", suite_file(), "--results", "alone")
    vandal = "rows.embeddings[:] = 0\n        usual = state"
    source = (EXAMPLES / "max_logit.py").read_text().replace("usual = state", vandal)
    said = cli("run", suite_file(scorer=["max_logit", "knn"]), "--plugin", write("mine.py", source))
    assert "read-only" in said.err
    assert outcomes() == outcomes("alone")


def test_a_state_that_is_no_array_cannot_be_exported(cli):
    source = (EXAMPLES / "max_logit.py").read_text().replace('{"usual"', '{"model": self, "usual"')
    path, plugin = suite_file(scorer="max_logit"), write("mine.py", source)
    cli("export", path, "--plugin", plugin, "--out", "detector").refuses("'model' is no array")


HELPED = """import sys, pathlib
sys.path.insert(0, str(pathlib.Path(__file__).parent))
from benchmark import Scorer

class Helped(Scorer):
    name = "helped"

    def score(self, state, rows):
        from tools.measure import measure

        return measure(rows.embeddings)
"""


def test_a_module_beside_a_plug_in_is_part_of_it(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("mine/tools/measure.py", "from .factor import F\nmeasure = lambda rows: F * rows[:, 0]")
    arguments = [suite_file(scorer="helped"), "--plugin", write("mine/plugin.py", HELPED)]
    for factor, cells in [(1, 1), (1, 1), (-1, 2)]:
        write("mine/tools/factor.py", f"F = {factor}")
        assert (cli("run", *arguments).code, len(outcomes())) == (0, cells)
    cli("export", *arguments, "--out", "detector")
    asking = ["predict", "detector", "renew my books", "--plugin"]
    before = cli(*asking, "mine/plugin.py").out
    write("mine/tools/factor.py", "F = 5")
    cli(*asking, "mine/plugin.py").refuses("needs the plug-in")
    assert cli(*asking, "detector/plugins/plugin.py").out == before != ""


def test_each_of_two_detectors_is_scored_by_its_own_version_of_a_plug_in(cli):
    source, flags = (EXAMPLES / "max_logit.py").read_text(), []
    for name, text in {"old": source, "new": source.replace("usual -", "9 + usual -")}.items():
        cli(
            "export",
            suite_file(scorer="max_logit"),
            "--plugin",
            write("mine.py", text),
            "--out",
            name,
        )
        flags.insert(0, f"{name}/plugins/mine.py")
    log = write_rows("log.csv", [(f"so {text}", intent) for text, intent in demo_rows()])
    found = benchmark.evaluate("new", log, against="old", plugins=flags)
    assert found["against"]["change"]["ood_recall"] == 0


CLASHING = """from torch.nn.functional import cross_entropy
from benchmark import Loss, Scorer

class Mine(Loss):
    name = "mine"
    {loss}

    def compute(self, batch):
        return cross_entropy(batch.logits, batch.labels)

class Long(Scorer):
    name = "long"
    {scorer}

    def score(self, state, rows):
        return (rows.embeddings ** 2).sum(1)
"""


@pytest.mark.parametrize(
    ("loss", "scorer", "advice"),
    [
        ("weight_decay: float = 0.5", "", "declares `weight_decay`"),
        ("def logits(self, batch): ...", "", "logits(self, module, features)"),
        ("def constrain(self): ...", "", "constrain(self, model)"),
        ("", "def classify(self, row): ...", "classify(self, state, rows)"),
    ],
)
def test_a_plug_in_that_takes_a_name_of_the_harness_is_refused(cli, loss, scorer, advice):
    plugin = write("mine.py", CLASHING.format(loss=loss, scorer=scorer))
    cli("run", suite_file(loss="mine", scorer="long"), "--plugin", plugin).refuses(advice)


def test_an_encoder_that_takes_an_option_of_the_harness_is_refused(cli):
    source = "import benchmark\nclass Mine(benchmark.Encoder):\n name = 'mine'\n tidy: int = 1"
    plugin = write("mine.py", source)
    cli("run", suite_file(encoder="mine"), "--plugin", plugin).refuses("declares `tidy`")


def test_a_stored_detector_whose_plug_in_has_such_helpers_still_answers(cli, monkeypatch):
    plugin, texts = write("mine.py", CLASHING.format(loss="", scorer="")), ["hello", "book it"]
    path = suite_file(loss="mine(epochs=1)", scorer="long")
    assert cli("export", path, "--plugin", plugin, "--out", "d").code == 0
    expected = benchmark.Detector.load("d", plugins=[plugin]).predict(texts)
    monkeypatch.setattr(LOSSES["mine"], "logits", lambda self, batch: None)
    monkeypatch.setattr(SCORERS["long"], "classify", lambda self, row: None)
    assert benchmark.Detector.load("d", plugins=[plugin]).predict(texts) == expected


def test_a_file_beside_a_plug_in_hides_no_installed_package(cli):
    write("mine/sklearn.py", "1 / 0")
    plugin = write("mine/grams.py", (EXAMPLES / "char_ngrams.py").read_text())
    assert cli("run", suite_file(encoder="char_ngrams", loss=None), "--plugin", plugin).code == 0


WEIGHTED = """
from pathlib import Path
from benchmark import Scorer

class Weighted(Scorer):
    name = "weighted"
    {member}

    def score(self, state, rows):
        return rows.embeddings[:, :99].sum(1) * float(Path("weight.txt").read_text())
"""


@pytest.mark.parametrize(
    "member",
    [
        'def reads_files(self): return ["weight.txt"]',
        "file: Path = Path('weight.txt')\n    def reads_files(self): return ['other.txt']",
        "file: Path = Path('weight.txt')",
        'file: str = "weight.txt"\n    def reads_files(self): return [self.file]',
    ],
)
def test_a_key_covers_the_files_that_a_method_reads(cli, member):
    plugin = write("weighted.py", WEIGHTED.format(member=member))
    path, aurocs = suite_file(encoder="tfidf", loss=None, scorer="weighted"), []
    for weight in ("1", "-1"):
        write("weight.txt", weight)
        aurocs += list(benchmark.run_suite(path, plugins=plugin).auroc)
    assert aurocs[0] != aurocs[1] == pytest.approx(100 - aurocs[0])


def test_a_detector_is_refused_once_a_file_that_it_reads_has_changed(cli):
    plugin = write("weighted.py", WEIGHTED.format(member="file: Path = Path('weight.txt')"))
    write("weight.txt", "1")
    path = suite_file(encoder="tfidf", loss=None, scorer="weighted")
    cli("export", path, "--plugin", plugin, "--out", "detector")
    assert cli("predict", "detector", "hi", "--plugin", plugin).code == 0
    write("weight.txt", "-1")
    cli("predict", "detector", "hi", "--plugin", plugin).refuses("weight.txt", "has changed")


@pytest.mark.parametrize("scorer", ["weighted", "sum(of=[knn,weighted])"])
@pytest.mark.parametrize(
    "member",
    [
        'mode: str = "fast"',
        'modes: tuple[str, ...] = ("a", "fast")',
        'mode: str = "fast"\n    def reads_files(self): return ["weight.txt"]',
    ],
)
def test_a_text_option_that_names_a_file_is_refused(cli, member, scorer):
    plugin = write("weighted.py", WEIGHTED.format(member=member))
    path = suite_file(encoder="tfidf", loss=None, scorer=scorer)
    assert cli("run", path, "--plugin", plugin, "--dry-run").code == 0
    write("fast", "")
    cli("run", path, "--plugin", plugin, "--dry-run").refuses("mode", "reads_files", "Path")


@pytest.mark.parametrize(
    "member",
    ['mode: Literal["fast"] = "fast"', 'mode: str = "fast"\n    def reads_files(self): return []'],
)
def test_an_option_that_is_declared_no_file_has_one_key_in_any_folder(member):
    source = "from typing import Literal" + WEIGHTED.format(member=member)
    plugin = write("weighted.py", source)
    path = suite_file(encoder="tfidf", loss=None, scorer="weighted")
    before = api.plan(path, plugins=plugin).cells[0].key
    write("fast", "")
    assert api.plan(path, plugins=plugin).cells[0].key == before
