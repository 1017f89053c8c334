"""Two laws about files.

A command replaces only files that it or an earlier release wrote, and that nobody has changed.
Two stores, copied together or written at once, hold all that either held.
"""

import shutil
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, demo_rows, suite_file, write, write_rows
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

import benchmark
from benchmark.speed import parts
from benchmark.speed.measure import Measurement

STORED = ROOT / "tests" / "stored"
CHEAP = {"encoder": "tfidf", "loss": None, "known_ratio": 0.5}


def examples(count):
    return settings(
        max_examples=count,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=[HealthCheck.function_scoped_fixture],
    )


def new_folder():
    return Path(tempfile.mkdtemp(dir="."))


def visible_files(folder):
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path: path.read_bytes() for path in paths if not path.name.startswith(".")}


# Each command, with the place that it writes to. `{n}` changes what it writes.
COMMANDS = {
    "splits": "splits mine.yaml --seeds {n} --out {out}",
    "report": "report sample --results store{n} --csv --latex --no-figures --out {out}",
    "discover": "discover detector --data log.csv --min-size {n}0 --out {out}/found.csv",
    "plot": "evaluate detector --data traffic{n}.csv --plot {out}/plot.png",
    "vector plot": "evaluate detector --data traffic{n}.csv --plot {out}/plot.svg",
    "default plot": "evaluate detector --data traffic{n}.csv",
    "export": "export mine.yaml --max-false-rejects 0.{n} --out {out}",
    "calibrate": "calibrate detector --max-false-rejects 0.{n} --out {out}",
    "speed": "speed startup --out {out}/speed.json",
}
EDITS = {
    "add": lambda content: content + b"\nA note of mine\n",
    "cut": lambda content: content[: len(content) // 2],
    "change a digit": lambda content: content.replace(b"1", b"2", 1),
    "write anew": lambda content: b'{"mine": true}\n',
}


@pytest.fixture
def command(request, cli, exported, monkeypatch):
    """Runs one of the commands. It has run once, into the folder `runs`."""
    shutil.copytree(exported, "detector")
    shutil.copytree(STORED / "format1" / "results", "store1")
    shutil.copytree(STORED / "format2" / "results", "store2")
    write_rows("d.csv", [("=1+1 please", "pay_fine"), *demo_rows()])  # so that rows.jsonl is there
    suite_file(dataset={"path": "d.csv"}, **CHEAP)
    write_rows("log.csv", [(f"volcano {word} eruption", "") for word in "abcdefghijkl"])
    for n in (1, 2):
        rows = [("settle up the penalty", "pay_fine"), ("volcano", "oos"), ("xylophone", "oos")]
        write_rows(f"traffic{n}.csv", [*rows, ("zebra " * n, "pay_fine" if n == 1 else "oos")])
    monkeypatch.setitem(parts.PARTS, "startup", lambda scratch: [Measurement("Start", 1.0)])

    def run(n):
        line = COMMANDS[request.param].format(n=n, out="runs")
        return cli(*line.split(), *["--results", "elsewhere"] * line.startswith("export"))

    assert run(1).code == 0
    return run


def restore(folder, copy):
    shutil.rmtree(folder)
    shutil.copytree(copy, folder)


@pytest.mark.parametrize("command", COMMANDS, indirect=True)
def test_a_command_replaces_its_own_files_and_none_that_has_changed(command):
    out = Path("runs")
    first = shutil.copytree(out, "first")
    written = list(visible_files(out))

    @examples(6)
    @given(st.sampled_from(written), st.sampled_from(list(EDITS)), st.booleans())
    def check(path, edit, is_alone):
        restore(out, first)
        edited = EDITS[edit](path.read_bytes())
        if edited == path.read_bytes():
            return
        if is_alone and edit == "write anew":  # no command has ever written here
            shutil.rmtree(out)
        write(path, edited)
        before, said = visible_files(out), command(2)
        assert path.read_bytes() == edited
        if said.code:
            said.refuses("runs")
            assert visible_files(out) == before

    check()
    restore(out, first)
    assert command(2).code == 0


@pytest.mark.parametrize("command", ["splits", "plot", "default plot", "speed"], indirect=True)
def test_files_from_before_there_were_stamps_stay_replaceable(command, request):
    for stamp in Path("runs").glob(".*"):
        stamp.unlink()
    is_told_by_content = request.node.callspec.params["command"] == "splits"
    assert command(1 if is_told_by_content else 2).code == 0


@pytest.mark.parametrize(
    "card", sorted(STORED.glob("*/*/detector.json")), ids=lambda path: path.parent.as_posix()[-20:]
)
def test_a_stored_detector_is_replaceable_until_its_notice_or_plug_in_changes(cli, exported, card):
    folder = Path(shutil.copytree(card.parent, "old"))
    has_hashes = not card.parent.parent.name.startswith("format1")
    for path in [*folder.glob("plugins/*.py"), *[folder / "README.txt"] * has_hashes]:
        original = path.read_bytes()
        write(path, original + b"# Mine\n")
        cli("calibrate", exported, "--out", folder).refuses(path.name)
        write(path, original)
    assert cli("calibrate", exported, "--out", folder).code == 0


def run(store, scorer, seeds, settings):
    path = suite_file(scorer=scorer, **CHEAP)
    benchmark.run_suite(path, seeds=seeds, settings=settings, results=store)


def extend(store, scorer, seeds):
    suite_file("base", **CHEAP)
    path = write("wider.yaml", f"{{extends: base.yaml, cells: {{scorer: '{scorer}'}}}}")
    benchmark.run_suite(path, seeds=seeds, results=store)


def answers(seeds, quality):
    """A file for the suite `shared`, whose figures differ with `quality`."""
    folder = new_folder()
    rows = pd.read_csv(benchmark.splits(suite_file("shared", **CHEAP), folder, seeds=seeds))
    intents = rows.split.map(rows.query("part == 'train'").groupby("split").label.first())
    scores = rows.is_ood * quality + np.random.default_rng(0).normal(size=len(rows))
    rows[["id"]].assign(intent=intents, score=scores).to_csv(folder / "answers.csv")
    return folder / "answers.csv"


def submit(store, name, seeds, quality):
    benchmark.submit("shared.yaml", answers(seeds, quality), name=name, seeds=seeds, results=store)


def held(store):
    """Each figure that a store shows, with its suite, method and seed."""
    frame = benchmark.load_results(results=store)
    methods = frame.scorer.str.replace(r" \(\d+\)$", "", regex=True)  # two files of one name
    return set(zip(frame.suite, methods, frame.seed, frame.auroc, strict=True))


SEEDS, SCORERS = st.integers(1, 3), st.sampled_from(["knn(k=2)", "lof"])
STEPS = st.one_of(
    st.tuples(st.just(run), SCORERS, SEEDS, st.sampled_from([(), ("shots=9",)])),
    st.tuples(st.just(extend), SCORERS, SEEDS),
    st.tuples(st.just(submit), st.sampled_from(["Alice", "Bob"]), SEEDS, st.integers(1, 2)),
)
HISTORIES = st.lists(STEPS, min_size=1, max_size=2)


@examples(12)
@given(st.lists(STEPS, max_size=1), HISTORIES, HISTORIES)
@example([], [(submit, "Alice", 1, 1)], [(submit, "Bob", 1, 2)])
@example([], [(submit, "Alice", 1, 1)], [(submit, "Alice", 2, 2)])
@example([], [(run, "lof", 3, ())], [(run, "lof", 1, ())])
@example([], [(extend, "lof", 1)], [(extend, "knn(k=2)", 1)])
def test_two_stores_copied_together_hold_all_that_either_held(shared_past, ours, theirs):
    """But for what both once held, and one of them has replaced since."""

    def store_after(steps, start=None):
        store = Path(shutil.copytree(start or new_folder(), new_folder(), dirs_exist_ok=True))
        for step, *arguments in steps:
            step(store, *arguments)
        return store

    start = store_after(shared_past)
    first, second = store_after(ours, start), store_after(theirs, start)
    either = held(first) | held(second)
    replaced = held(start) - (held(first) & held(second)) if shared_past else set()
    for below, above in [(first, second), (second, first)]:
        together = store_after([], below)
        shutil.copytree(above, together, dirs_exist_ok=True)
        assert either - replaced <= held(together)


@examples(4)
@given(st.lists(SEEDS, min_size=4, max_size=4))
def test_a_store_written_at_once_holds_all_that_each_wrote(seeds):
    store, start = new_folder(), threading.Barrier(len(seeds))
    files = [answers(count, 1) for count in seeds]

    def submit_with_the_others(number):
        start.wait()
        how = {"name": f"Method {number}", "seeds": seeds[number], "results": store}
        benchmark.submit("shared.yaml", files[number], **how)

    with ThreadPoolExecutor(len(seeds)) as pool:
        list(pool.map(submit_with_the_others, range(len(seeds))))
    expected = {(f"Method {n}", seed) for n, count in enumerate(seeds) for seed in range(count)}
    assert {(method, seed) for _, method, seed, _ in held(store)} == expected
