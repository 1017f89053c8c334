"""`evaluate`, `calibrate` and `discover`."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, demo_rows, read_csv, write, write_rows
from scipy.stats import binomtest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import benchmark
from benchmark import Detector
from benchmark.core.files import content_hash

OLD = ROOT / "tests" / "stored" / "format1" / "tfidf"
TRAFFIC = [(" ".join(text.split()[1:]) + " thanks", intent) for text, intent in demo_rows()]


@pytest.fixture
def log():
    return write_rows("log.csv", TRAFFIC)


def test_evaluate_agrees_with_scikit_learn_and_scipy(cli, exported, log):
    found = json.loads(cli("evaluate", exported, "--data", log, "--json").out)
    texts, truth = zip(*TRAFFIC, strict=True)
    answers = Detector.load(exported).predict(texts)
    decided = [answer["intent"] or "oos" for answer in answers]
    inside = [(label, said) for label, said in zip(truth, decided, strict=True) if label != "oos"]
    caught = sum(label == said == "oos" for label, said in zip(truth, decided, strict=True))
    shares = {
        "intent_accuracy": sum(label == said for label, said in inside) / 300,
        "false_rejects": sum(said == "oos" for _, said in inside) / 300,
        "ood_recall": caught / 80,
        "auroc": roc_auc_score([label == "oos" for label in truth], [a["score"] for a in answers]),
        "mcc": matthews_corrcoef(truth, decided),
    }
    assert (found["rows"], found["ood_rows"]) == (380, 80)
    assert {name: found[name] / 100 for name in shares} == pytest.approx(shares, abs=1e-5)
    wilson = binomtest(caught, 80).proportion_ci(method="wilson")
    assert found["intervals"]["ood_recall"] == pytest.approx(
        [100 * end for end in wilson], abs=0.01
    )
    assert sum(line["ood_taken_in"] for line in found["by_intent"]) == 80 - caught
    assert all(row["intent"] != row["answer"] for row in found["mistakes"])
    assert not Path("runs").exists()


def test_evaluate_shows_its_tables_and_draws_the_trade_off(cli, exported, log):
    said = cli("evaluate", exported, "--data", log, "--against", OLD)
    for heading in (
        "By intent",
        "Worst mistakes",
        "Changed answers",
        "other budgets",
        "95% interval",
    ):
        assert heading in said.out
    assert Path("runs/trade_off.png").read_bytes().startswith(b"\x89PNG")


def test_against_counts_the_rows_that_changed(exported, log):
    benchmark.calibrate(exported, "strict", max_false_rejects=0.97)
    loose = benchmark.evaluate(exported, log)
    strict = benchmark.evaluate("strict", log, against=exported)
    change = strict["against"]
    assert change["before"]["ood_recall"] == loose["ood_recall"]
    assert change["fixed"] == round(0.8 * (strict["ood_recall"] - loose["ood_recall"]))
    assert change["broken"] == round(3 * (loose["intent_accuracy"] - strict["intent_accuracy"])) > 0


@pytest.mark.parametrize(
    ("bounds", "code"),
    [
        (["auroc>=50"], 0),
        (["auroc>=50", "false_rejects > 99%"], 1),
        (["aurox>1"], 2),
        (["auroc"], 2),
    ],
)
def test_require_is_a_gate(cli, exported, log, bounds, code):
    flags = [part for bound in bounds for part in ("--require", bound)]
    assert cli("evaluate", exported, "--data", log, "--json", *flags).code == code


def test_a_log_with_no_ood_row_has_no_recall_and_meets_no_bound_on_it(cli, exported):
    data = write_rows("d.csv", TRAFFIC[:3])
    said = cli("evaluate", exported, "--data", data, "--require", "ood_recall>=0")
    assert (said.code, benchmark.evaluate(exported, data)["ood_recall"]) == (1, None)


def test_an_intent_that_the_detector_lacks_is_out_of_domain(cli, exported):
    data = write_rows("d.csv", [demo_rows()[0], ("hello", "greet")])
    said = cli("evaluate", exported, "--data", data, "--json")
    assert "count as OOD: 'greet'" in said.err
    assert json.loads(said.out)["ood_rows"] == 1


@pytest.mark.parametrize("source", ["new", "format 1"])
def test_calibrating_on_traffic_meets_the_budget_there_and_leaves_the_old_folder(
    cli, exported, log, epochs, source
):
    old = shutil.copytree(exported if source == "new" else OLD, "old")
    before, known = content_hash(Path(old)), Detector.load(old).intents
    assert (
        cli("calibrate", old, "--data", log, "--max-false-rejects", 0.1, "--out", "new").code == 0
    )
    inside = [text for text, intent in TRAFFIC if intent in known]
    answers = Detector.load("new").predict(inside)
    assert 0.08 < sum(answer["ood"] for answer in answers) / len(inside) <= 0.1
    assert all(answer["p_value"] <= 0.1 for answer in answers if answer["ood"])
    assert (content_hash(Path(old)), epochs) == (before, [])


def test_another_budget_needs_no_data(exported):
    benchmark.calibrate(exported, "new", max_false_rejects=0.2)
    new = Detector.load("new")
    assert (new.calibration > new.threshold).sum() == 300 - 241


def test_what_calibrate_refuses(cli, exported):
    shutil.copytree(exported, "old")
    for out in ("old", "old/inside", "."):
        cli("calibrate", "old", "--out", out).refuses("never touches")
    cli("calibrate", "old", "--out", "new", "--max-false-rejects", 0.001).refuses("999 rows")
    cli("calibrate", "old", "--out", "new", "--data", write_rows("d.csv", TRAFFIC[:5])).refuses(
        "19"
    )
    cli("calibrate", OLD, "--out", "new").refuses("format 1", "--data")
    assert not Path("new").exists()


def test_discover_finds_new_intents_and_export_reads_its_file(cli, exported):
    things = [
        "margherita",
        "pepperoni",
        "hawaiian",
        "veggie",
        "mushroom",
        "funghi",
        "diavola",
        "calzone",
    ]
    places = ["paris", "rome", "oslo", "lisbon", "madrid", "vienna", "prague", "dublin"]
    pizzas = [f"=order pizza delivery {thing}" for thing in things]
    flights = [f"cheap airline flights {place}" for place in places]
    write("log.txt", "\n".join(pizzas * 2 + flights + [text for text, _ in demo_rows(ood=False)]))
    found = json.loads(cli("discover", exported, "--data", "log.txt", "--json").out)
    first, second = found["clusters"]
    assert (first["size"], set(first["texts"]), set(second["texts"])) == (16, {*pizzas}, {*flights})
    assert "pizza" in first["key_words"]

    path = Path("runs/discovered.csv")
    assert read_csv(path)[0]["intent"] == "cluster_001"
    assert path.read_text().count("'=order") == 8
    assert "2 cluster(s)" in cli("discover", exported, "--data", "log.txt").out
    write(path, path.read_text().replace("cluster_001", "pizza").replace("cluster_002", "fly"))
    cli("discover", exported, "--data", "log.txt").refuses("left alone")
    benchmark.export(data=path, only="encoder=Characters", out="new", max_false_rejects=0.1)
    assert Detector.load("new").predict(["airline flights"])[0]["nearest_intent"] == "fly"


@pytest.mark.parametrize("queries", [["renew my books"], ["zebra quartz"]])
def test_a_log_with_nothing_to_cluster_says_so(cli, exported, queries):
    assert "0 cluster(s)" in cli("discover", exported, "--data", write("log.txt", queries[0])).out


def test_an_older_detector_with_fewer_intents_is_judged_by_the_newer_ones(exported, log):
    fewer = write_rows("d.csv", [row for row in demo_rows() if row[1] != "pay_fine"])
    benchmark.export(data=fewer, only="encoder=Characters", out="old", text_column="text")
    outside = [text for text, intent in TRAFFIC if intent == "oos"]
    caught = sum(answer["ood"] for answer in Detector.load("old").predict(outside))
    change = benchmark.evaluate(exported, log, against="old")["against"]
    assert change["before"]["ood_recall"] == pytest.approx(100 * caught / 80)
    assert all(row["was"] != row["answer"] for row in change["examples"])


def test_traffic_that_an_old_detector_cannot_read_sets_no_threshold(cli):
    intent = Detector.load(OLD).intents[0]
    data = write_rows("d.csv", [(f"qqq{n}", intent) for n in range(30)])
    cli("calibrate", OLD, "--data", data, "--out", "new").refuses("30 of 30", "no word")
