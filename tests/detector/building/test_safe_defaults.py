"""A gate, a calibration or a private export is right under its defaults, or it is refused."""

import io
import json
import logging
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest
from helpers import ROOT, TINY, demo_rows, suite_file, write, write_rows

import benchmark
from benchmark import Detector
from benchmark.core import paths, yamlfile
from benchmark.core.errors import InputError
from benchmark.detector.building import discovery
from benchmark.detector.building.freshness import rows_to_calibrate_on
from benchmark.sources.corpus import Rows

TRAINING, FRESH = demo_rows()[::2], demo_rows()[1::2]
CHARACTERS = ["--only", "encoder=Characters"]


@pytest.fixture(params=[[], ["--no-sentences"]], ids=["with sentences", "without"])
def half_trained(cli, request):
    data = write_rows("train.csv", TRAINING)
    assert cli("export", "--data", data, *CHARACTERS, *request.param, "--out", "det").code == 0
    return "det"


@pytest.mark.parametrize("bound", ["ood_recall>=0.95", "false_rejects<=.05", "auroc>=1"])
def test_a_bound_that_could_be_a_share_is_refused(cli, exported, bound):
    log = write_rows("log.csv", [("renew it", "renew_loan"), ("zqx", "pay_fine"), ("vvk", "oos")])
    cli("evaluate", exported, "--data", log, "--require", bound).refuses("share or a percentage")
    said = cli("evaluate", exported, "--data", log, "--json", "--require", f"{bound}%")
    assert json.loads(said.out)["passed"] == (">=" in bound)


def test_training_rows_neither_calibrate_nor_measure_but_a_few_may_be_in_a_log(cli, half_trained):
    shouted = [(text.upper() + "!", intent) for text, intent in TRAINING]
    for data in ("train.csv", write_rows("mixed.csv", shouted + FRESH)):
        cli("calibrate", half_trained, "--data", data, "--out", "new").refuses("training rows")
        cli("evaluate", half_trained, "--data", data).refuses("training rows")
    assert not Path("new").exists()
    log = write_rows("log.csv", TRAINING[:15] * 9 + FRESH)
    assert cli("calibrate", half_trained, "--data", log, "--out", "new").code == 0
    cli("calibrate", "new", "--data", "train.csv", "--out", "newer").refuses("training rows")


def test_rows_that_trained_or_taught_do_not_set_the_threshold(cli, half_trained):
    taught = [row for row in TRAINING if row[1] == "oos"]
    fresh = [row for row in FRESH if row[1] != "oos"]
    for name, rows in {"fresh": fresh, "mixed": TRAINING[:30] + taught + fresh}.items():
        log = write_rows(f"{name}.csv", rows)
        assert cli("calibrate", half_trained, "--data", log, "--out", name).code == 0
    assert Detector.load("mixed").threshold == Detector.load("fresh").threshold


def test_mistakes_that_were_corrected_from_a_log_pass_no_gate_on_that_log(cli):
    train, log = write_rows("train.csv", TRAINING), write_rows("log.csv", FRESH)
    old = benchmark.export(data=train, only="encoder=Characters", out="old").detector
    in_scope = [row for row in FRESH if row[1] != "oos"]
    wrong = [
        (text, intent) for text, intent in in_scope if old.predict(text)[0]["intent"] != intent
    ]
    fixes = write_rows("fixes.csv", wrong[:20])
    benchmark.export(data=[train, fixes], only="encoder=Characters", out="new")
    found = benchmark.evaluate("new", log, against="old")
    rest = write_rows("rest.csv", [row for row in FRESH if row not in wrong[:20]])
    fresh = benchmark.evaluate("new", rest)["intent_accuracy"]
    assert found["new_rows"]["intent_accuracy"] == fresh < found["intent_accuracy"]
    said = cli("evaluate", "new", "--data", log, "--require", f"intent_accuracy>{fresh + 0.1}")
    assert said.code == 1
    assert f"{len(FRESH) - 20} rows that" in said.out


def test_the_older_detector_is_not_measured_on_the_rows_that_taught_it(cli, half_trained):
    in_scope = write_rows("in_scope.csv", [row for row in TRAINING if row[1] != "oos"])
    cli("export", "--data", in_scope, *CHARACTERS, "--out", "newer")
    taught = [row for row in TRAINING if row[1] == "oos"][:3]
    log = write_rows("log.csv", [row for row in FRESH if row[1] != "oos"] + taught)
    assert cli("evaluate", "newer", "--data", log, "--json").code == 0
    said = cli("evaluate", "newer", "--data", log, "--json", "--against", half_trained)
    said.refuses("det learned", "3 of the 3")


def test_an_export_says_that_it_replaces_a_calibration_on_traffic(cli, half_trained):
    log = write_rows("log.csv", FRESH)
    cli("calibrate", half_trained, "--data", log, "--max-false-rejects", "10%", "--out", "live")
    first, second = (
        cli("export", "--data", "train.csv", *CHARACTERS, "--out", "live") for _ in "12"
    )
    assert "calibrate live --data LOG --max-false-rejects 0.1" in first.err
    assert "calibrate" not in second.err


def test_the_notice_tells_a_working_detector_from_a_dead_one(cli, exported):
    texts = [
        text for kind in yamlfile.load(paths.DATA / "off_topic.yaml").values() for text in kind
    ]
    cli("calibrate", exported, "--max-false-rejects", "50%", "--out", "strict")
    shares = []
    for folder in (exported, Path("strict")):
        shares.append(fmean(answer["ood"] for answer in Detector.load(folder).predict(texts)))
        assert f"rejects {shares[-1]:.0%} of {len(texts)}" in (folder / "README.txt").read_text()
    assert shares[0] < shares[1]


def test_a_stored_detector_without_sentences_knows_its_training_rows_by_their_features(exported):
    loaded = Detector.load(exported)
    stored = replace(loaded, sentences=None, estimator=replace(loaded.estimator, phrases=None))
    with pytest.raises(InputError, match="300 of the 300"):
        rows_to_calibrate_on(stored, Rows.of(*zip(*demo_rows(), strict=True), "d.csv"), "it")


def test_calibrate_gives_both_rates_before_and_after(cli):
    cli("export", "--data", write_rows("train.csv", TRAINING), *CHARACTERS, "--out", "det")
    log = write_rows("log.csv", FRESH)
    said = cli("calibrate", "det", "--data", log, "--max-false-rejects", "20%", "--out", "new")
    before, after = (benchmark.evaluate(folder, log) for folder in ("det", "new"))
    for title, metric in [("False rejects", "false_rejects"), ("OOD recall", "ood_recall")]:
        line = next(line for line in said.out.splitlines() if line.startswith(f"{title}:"))
        assert re.findall(r"([\d.]+)%", line) == [f"{before[metric]:.1f}", f"{after[metric]:.1f}"]


def test_the_spelling_of_a_logs_labels_changes_no_figure(half_trained):
    titled = [(text, intent.replace("_", " ").title()) for text, intent in FRESH]
    plain, respelled = (
        benchmark.evaluate(half_trained, write_rows("log.csv", rows)) for rows in (FRESH, titled)
    )
    assert respelled == plain


@pytest.mark.parametrize(
    "recipe",
    [
        {"encoder": "char_tfidf", "loss": "logistic", "scorer": "nnguide"},
        {"encoder": "tfidf", "loss": None},
        {"encoder": TINY},
    ],
    ids=["grams", "terms", "words"],
)
def test_without_sentences_no_identifier_or_rare_word_is_left(cli, recipe):
    secrets = [
        ("send it to jzx.qwv@vvkq.com account 4485123499", "update_contact"),
        ("bill jzx.qwv@vvkq.com on account 4485123499", "pay_fine"),
        *[("my name is Zqxjyk", "lost_card"), ("My name is zqxjyk!", "lost_card")],
    ]
    data = write_rows("d.csv", demo_rows() + secrets)
    said = cli("export", suite_file(**recipe), "--data", data, "--no-sentences", "--out", "det")
    assert "What remains" in " ".join(said.out.split())
    (vocabulary,) = Path("det/encoder").iterdir()
    if vocabulary.suffix == ".json":
        stored = vocabulary.read_text()
    else:
        stored = " ".join(Detector.load("det").pipeline.blocks[0].model.network.ids)
    assert "card" in stored
    assert [
        piece for piece in ("jzx", "qwv", "vkq", "4485", "3499", "qxj") if piece in stored
    ] == []


def test_sentences_that_share_no_words_cannot_be_left_out(cli):
    data = ROOT / "tests" / "sources" / "inputs" / "thai.csv"
    said = cli("export", "--data", data, *CHARACTERS, "--no-sentences", "--out", "det")
    said.refuses("--no-sentences", "stand in one alone")


def test_a_label_cannot_command_the_terminal(cli):
    rows = [(text, intent.replace("pay_", "pay\x1b[2J\x9b")) for text, intent in demo_rows()]
    data = write_rows("d\x1b[2J.csv", [*rows, ("hi", "thin\x1b[2J")])
    commands = [
        ["audit", data],
        ["audit", data, "--ood-label", "typo"],
        ["run", suite_file(encoder="tfidf", loss=None), "--data", data],
        ["errors", "mine"],
    ]
    printed = "".join(said.out + said.err for said in (cli(*command) for command in commands))
    assert "pay\\u001b[2J" in printed
    assert not {"\x1b", "\x9b"} & set(printed)
    assert "pay\x1b[2J\x9bfine" in json.loads(cli("audit", data, "--json").out)["intents"]


def test_discover_writes_no_csv_under_another_suffix(cli, exported):
    cli("discover", exported, "--data", write("log.txt", "hi"), "--out", "x.xlsx").refuses("x.csv")


def test_discover_counts_the_rejected_queries_that_it_does_not_cluster(exported, monkeypatch):
    monkeypatch.setattr(discovery, "MOST_CLUSTERED", 10)
    log = write("log.txt", "\n".join(f"zqx{n} vvk" for n in range(300)))
    assert benchmark.discover(exported, log)["rejected"] == 300


def test_a_program_that_logs_warnings_alone_hears_of_no_epoch(monkeypatch):
    heard = io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(heard)])
    logging.getLogger("benchmark").setLevel(logging.NOTSET)
    benchmark.export(suite_file(scorer=["knn", "msp"]), out="det")
    assert heard.getvalue() == ""


def test_a_missing_module_gets_one_line_on_what_to_install(exported):
    shutil.copytree(exported, "det")
    code = """import sys
from benchmark.cli import main
sys.modules["tabulate"] = None
sys.exit(main(["evaluate", "det", "--data", "demo"]))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "tabulate" in line, "pip install ." in line) == (2, True, True)
