import errno
import json
import os
import random
import re
import shutil
import signal
import time
from pathlib import Path

import pytest
from helpers import TINY, demo_rows, outcomes, records, suite_file, write, write_rows

import benchmark
from benchmark.core import files, progress
from benchmark.core.spec import content_key
from benchmark.engine import forecast, plan
from benchmark.methods.scorers.lof import Lof
from benchmark.results.records import Record
from benchmark.results.store import Store
from benchmark.suite import loading

TWO_LOSSES = {"loss": ["ce(epochs=2)", "kncl(epochs=2)+ce(epochs=2)"], "seeds": [0, 1]}


def forget_trainings():
    shutil.rmtree("cache")


def numbers(line):
    return list(map(int, re.findall(r"\d+", line)))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def checkpoints():
    return {
        path: path.stat().st_mtime_ns for path in Path("cache").glob("checkpoints/*.safetensors")
    }


def test_a_training_runs_once_for_all_its_cells_and_never_again(cli, epochs):
    said = cli("run", suite_file(scorer=["knn", "msp"], threshold="all"))
    assert (said.code, len(epochs), len(records()), len(outcomes())) == (0, 2, 1, 10)
    assert "Reject everything" in said.out
    forget_trainings()
    assert cli("run", suite_file(scorer=["msp", "knn"], threshold="all")).code == 0
    assert (len(epochs), len(records())) == (2, 1)


def test_an_added_scorer_reuses_the_features_and_adds_a_record(cli, epochs):
    cli("run", suite_file())
    (first,) = records()
    shutil.rmtree("cache/checkpoints")
    cli("run", suite_file(scorer=["lof", "knn"]))
    assert len(epochs) == 2
    (added,) = [record for record in records() if record != first]
    assert [evaluation["scorer"]["name"] for evaluation in added["evaluations"]] == ["lof"]


def test_a_record_says_what_made_it_and_holds_no_sentence(cli):
    cli("run", suite_file(probes=["similarity", "tsne", "overconfident"]))
    (record,) = records()
    assert record["settings"]["stages"][0]["lr"] == 0.001
    assert record["provenance"].keys() >= {"commit", "versions", "hardware", "precision", "threads"}
    assert sum(record["evaluations"][0]["histogram"]["ood"]) == record["rows"]["test_ood"] == 40
    cases = record["probes"][2]["cases"]
    assert {demo_rows()[case["row"] - 2][1] for case in cases} == {"oos"}
    assert not any(text in json.dumps(record) for text, _ in demo_rows())


def test_an_edited_data_row_or_vector_file_runs_the_cell_again(cli, epochs):
    rows, vectors = demo_rows(), "book 1 0\nroom 0 1\n"
    path = suite_file(dataset={"path": "d.csv"}, encoder=TINY | {"vectors": "v.txt"})
    edits = [(rows, vectors), (rows, vectors), ([("x", "oos"), *rows], vectors), (rows, "a 1 2")]
    for (data, text), trainings in zip(edits, [1, 1, 2, 3], strict=True):
        write_rows("d.csv", data)
        write("v.txt", text)
        cli("run", path)
        assert len(epochs) == 2 * trainings


def test_a_dry_run_prints_the_plan_and_does_nothing(cli, epochs):
    path = suite_file(**TWO_LOSSES, scorer=["knn", "lof"])
    assert numbers(cli("run", path, "--dry-run").out.splitlines()[-1]) == [8, 4, 0, 0]
    assert not epochs
    assert not Path("runs").exists()
    cli("run", path, "--seeds", 1, "--only", "loss=ce")
    lines = cli("run", path, "--dry-run").out.splitlines()
    assert lines[0].startswith("done   demo bilstm ce")
    assert (numbers(lines[0]), lines[1].strip()) == ([0, 2, 2], "knn: ind_quantile")
    assert numbers(lines[-1]) == [8, 4, 2, 1]


def test_work_goes_seed_by_seed_and_cheapest_first(cli, epochs):
    cli("run", suite_file(loss=["scl(epochs=1)+ce(epochs=1)", "sigmoid(epochs=1)"], seeds=[0, 1]))
    assert epochs == ["sigmoid", "scl", "ce"] * 2


def test_a_failed_cell_costs_no_other_shows_as_failed_and_runs_again(cli, monkeypatch):
    path = suite_file(scorer=["lof", "knn"])
    with monkeypatch.context() as patch:
        patch.setattr(Lof, "score", lambda *_: 1 / 0)
        said = cli("run", path)
    assert (said.code, len(outcomes())) == (1, 1)
    assert "FAILED in lof: ZeroDivisionError" in said.err
    assert ["lof", "failed"] in [line.split()[:2] for line in said.out.splitlines()]
    assert (cli("run", path).code, len(outcomes())) == (0, 2)
    assert not list(Path("runs/results/failures").iterdir())


def test_a_truncated_record_shows_as_a_missing_seed_and_runs_again(cli):
    path = suite_file(encoder=[TINY, "tfidf"], seeds=range(5))
    cli("run", path)
    whole, victim = outcomes(), next(Path("runs/results/records").glob("*.json"))
    write(victim, victim.read_bytes()[:200])
    assert "[4 of 5 seeds]" in cli("report", "--no-figures").out
    assert "4 of 5" not in cli("run", path).out
    assert outcomes() == whole


def test_stores_merge_by_copying_and_the_earliest_record_counts(cli):
    cli("run", suite_file())
    (first,) = records()
    later = json.loads(json.dumps(first)) | {"created": "2999"}
    later["evaluations"][0]["test"]["auroc"] = 100.0
    Store(Path("other")).add(Record.model_validate(later))
    shutil.copytree("other", "runs/results", dirs_exist_ok=True)
    assert len(records()) == 2
    assert benchmark.load_results("mine").auroc.tolist() == [
        first["evaluations"][0]["test"]["auroc"]
    ]


def test_timings_run_again_every_time_and_the_newest_count(cli, epochs):
    content = json.loads(suite_file(tables=[{"metrics": ["epoch_seconds"]}]).read_text())
    path = write("mine.yaml", json.dumps(content | {"timed": True}))
    assert [cli("run", path).code for _ in "ab"] == [0, 0]
    newest = max(records(), key=lambda record: record["created"])
    (row,) = benchmark.load_results("mine").itertuples()
    assert len(epochs) == 4
    assert row.score_seconds == newest["evaluations"][0]["score_seconds"] > 0
    assert row.score_seconds == sorted(newest["evaluations"][0]["repeats"]["score_seconds"])[2]
    assert row.epoch_seconds == newest["training"]["stages"][0]["seconds"][1]


def test_a_record_of_a_newer_format_is_refused_not_ignored(cli):
    cli("run", suite_file())
    newer = records()[0] | {"format": 99}
    write(f"runs/results/records/{newer['key']}-{content_key(newer)[:8]}.json", json.dumps(newer))
    cli("report").refuses("format 99", "upgrade")


def test_the_time_limit_stops_between_epochs_and_loses_none(cli, epochs, monkeypatch):
    path, now = suite_file(loss="ce(epochs=5)"), time.time()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now + 40 * len(epochs))
        said = cli("run", path, "--time-limit", "1m")
    assert (said.code, len(epochs), records()) == (0, 2, [])
    assert "1 training(s) left" in said.err
    assert (cli("run", path).code, len(epochs), len(records())) == (0, 5, 1)


def test_progress_is_plain_lines_off_a_terminal_and_bars_on_one(cli, monkeypatch):
    monkeypatch.setattr(progress, "PLAIN_EVERY_SECONDS", 0)
    plain = cli("run", suite_file()).err
    assert "ce epoch 2" in plain
    assert "0 of 1 trainings" in plain
    assert "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in cli("run", suite_file(seeds=[1])).err


def test_the_time_left_counts_a_shared_stage_once():
    def total(*losses):
        works = plan.all_work(loading.load(suite_file(loss=losses)).cells, [0, 1])
        return sum(cost for c in forecast.courses(works).values() for *_, cost in c.stages)

    assert total("kncl", "kncl+ce") == total("kncl+ce") == total("kncl", "ce")


@pytest.mark.parametrize("slow_start", [[30], [5, 600]])
def test_the_time_left_forgets_a_slow_start(monkeypatch, slow_start):
    clock = [0]
    monkeypatch.setattr(time, "monotonic", lambda: sum(clock))
    pace = progress.Pace()
    assert pace.seconds_for(100) is None
    for seconds in (*slow_start, 10, 30):
        clock.append(seconds)
        pace.add(cost=2)
    assert pace.seconds_for(100) == 1000


def test_no_time_left_is_given_once_a_stage_outlasts_its_guess(monkeypatch):
    clock, said = [0], []
    monkeypatch.setattr(time, "monotonic", lambda: sum(clock))
    with progress.Progress({"key": progress.Course("title", [("ce", 3, 9000)])}) as shown:
        for epoch in (1, 2, 3, 4):
            clock.append(10)
            progress.advance("key", 0, epoch)
            said.append(shown.summary)
    assert said[1].endswith("0:00:10 left")
    assert said[3] == "0 of 1 trainings"


def test_a_full_disk_loses_nothing_that_was_finished(cli, monkeypatch):
    path, written, real = suite_file(**TWO_LOSSES), [], files.write
    cli("run", path, "--results", "whole")

    def fill_up(target, content):
        if len(written) == 5:  # the suite, then two records with their rows
            raise OSError(errno.ENOSPC, "No space left on device")
        written.append(real(target, content))

    with monkeypatch.context() as patch:
        patch.setattr(files, "write", fill_up)
        said = cli("run", path)
    assert (said.code, len(records())) == (1, 2)
    assert "No space left" in said.err
    assert cli("run", path).code == 0
    assert outcomes() == outcomes("whole")


def test_a_cell_scores_the_same_alone_and_last_in_a_suite(cli):
    cli("run", suite_file(**TWO_LOSSES, scorer=["lof", "knn"]))
    forget_trainings()
    cli("run", suite_file(loss=TWO_LOSSES["loss"][1], seeds=[1]), "--results", "alone")
    ((key, alone),) = outcomes("alone").items()
    assert outcomes()[key] == alone


def test_two_runs_at_once_under_other_hash_seeds_share_the_work_and_agree(cli, spawn):
    path = suite_file(**TWO_LOSSES, encoder=[TINY, TINY | {"hidden": 4}])
    cli("run", path, "--results", "whole")
    forget_trainings()
    runs = [spawn("run", path, PYTHONHASHSEED=seed) for seed in "12"]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    assert len(records()) == 8
    assert outcomes() == outcomes("whole")


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_ctrl_c_stops_cleanly(spawn, jobs):
    run = spawn("run", suite_file(loss="ce(epochs=100000)", seeds=[0, 1]), "--jobs", jobs)
    wait_for(checkpoints)
    os.killpg(run.pid, signal.SIGINT)  # as a terminal does
    _, said = run.communicate()
    assert run.returncode == 130
    assert "Traceback" not in said
    assert "resumes" in said


@pytest.mark.thorough
def test_smoke_killed_at_20_random_moments_ends_with_the_same_figures(cli, spawn):
    assert cli("run", "smoke", "--results", "whole").code == 0
    forget_trainings()
    chance, finished = random.Random(0), {}
    for _ in range(20):
        before, run = checkpoints(), spawn("run", "smoke")
        wait_for(lambda before=before, run=run: checkpoints() != before or run.poll() is not None)
        time.sleep(chance.uniform(0, 0.15))
        run.kill()
        run.wait()
        assert finished.items() <= outcomes().items()
        finished = outcomes()
    assert cli("run", "smoke").code == 0
    assert outcomes() == outcomes("whole")


def test_the_python_surface_runs_a_suite_and_loads_its_results():
    frame = benchmark.run_suite(suite_file(seeds=[0, 1, 2]), seeds=2, settings=["scorer=[knn,msp]"])
    assert frame[["scorer", "seed"]].to_numpy().tolist() == [
        ["knn", 0],
        ["knn", 1],
        ["msp", 0],
        ["msp", 1],
    ]
    assert benchmark.load_results("mine").equals(frame)
    with pytest.raises(benchmark.InputError, match="unknown suite"):
        benchmark.run_suite("nonesuch")


def test_the_python_surface_takes_read_options_and_lone_strings():
    text = write_rows("d.csv", demo_rows()).read_text()
    data = {
        "path": write("d.csv", text.replace("text", "User says", 1)),
        "text_column": "User says",
    }
    path = suite_file(encoder="tfidf", loss=None)
    frame = benchmark.run_suite(path, data=data, settings="scorer=[knn,lof]", only="scorer=lof")
    assert frame.scorer.tolist() == ["lof"]
    for bad in ({"seeds": -1}, {"jobs": 0}, {"data": frame}, {"data": {"pth": "d.csv"}}):
        with pytest.raises(benchmark.InputError, match=next(iter(bad))):
            benchmark.run_suite(path, **bad)


def test_a_data_file_counts_once_however_its_path_is_spelled(cli):
    data = write_rows("d.csv", demo_rows())
    for spelled in (data, "./d.csv", data.absolute()):
        assert cli("run", suite_file(encoder="tfidf", loss=None), "--data", spelled).code == 0
    assert len(benchmark.load_results("mine")) == 1


def test_seeds_that_a_longer_run_finished_stay_in_the_table(cli):
    cli("run", suite_file(), "--seeds", 3)
    assert "over 3 seeds" in cli("run", suite_file()).out
