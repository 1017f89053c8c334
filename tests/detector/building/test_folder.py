"""A detector's folder is whole and unchanged, or it is refused."""

import errno
import itertools
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import demo_rows, suite_file, write, write_rows, zero_a_part

import benchmark
from benchmark import Detector
from benchmark.core.files import content_hash
from benchmark.detector.card import listing

TFIDF = {"encoder": "tfidf", "loss": None}
FILES = ["README.txt", "calibration.json", "detector.safetensors", "encoder/grams.json"]


def edit(path):
    write(path, Path(path).read_bytes().replace(b"1", b"2", 1))


@pytest.mark.parametrize("name", [*FILES, "sentences.json", "detector.json"])
@pytest.mark.parametrize("damage", [zero_a_part, edit, os.remove])
def test_a_damaged_file_is_named(cli, exported, name, damage):
    shutil.copytree(exported, "detector")
    damage(f"detector/{name}")
    cli("predict", "detector", "hi").refuses(name)


def test_a_file_of_another_detector_is_named(cli, exported):
    cli("export", suite_file(**TFIDF), "--out", "detector")
    shutil.copy(exported / "sentences.json", "detector")
    cli("predict", "detector", "hi").refuses("sentences.json")


@pytest.mark.parametrize(
    ("card", "cause"),
    [('{"format": 99}', "format 99"), ("[" * 200_000, "no detector"), ("9" * 5000, "no detector")],
    ids=["newer", "nested", "long number"],
)
def test_a_newer_or_unreadable_card_is_refused(cli, card, cause):
    write("detector/detector.json", card)
    cli("predict", "detector", "hi").refuses(cause)


class Killed(BaseException):
    pass


def test_an_export_that_is_killed_at_any_step_leaves_the_old_or_the_new_one(
    cli, exported, monkeypatch
):
    """After the kill no step works, so that no clean-up can help."""
    command = ["calibrate", exported, "--max-false-rejects", "0.2", "--out", "detector"]
    cli("export", suite_file(**TFIDF), "--out", "old")
    write("old/encoder/.keep", "mine")
    budgets = []
    for steps in range(99):
        shutil.rmtree("detector", ignore_errors=True)
        shutil.copytree("old", "detector")
        left = [steps]

        def dying(step, left=left):
            def call(*arguments, **options):
                left[0] -= 1
                if left[0] < 0:
                    raise Killed
                return step(*arguments, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "unlink", "rmdir"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                cli(*command)
                break
            except Killed:
                pass
        budgets.append(Detector.load("detector").card.max_false_rejects)
        assert cli(*command).code == 0
        assert listing(Path("detector")) == listing(exported)
        assert not list(Path("detector").glob(".exporting*"))
        assert Path("detector/encoder/.keep").read_text() == "mine"
    assert budgets == sorted(budgets)
    assert set(budgets) == {0.05, 0.2}


def test_a_full_disk_leaves_the_old_one_whole(cli, exported, monkeypatch):
    cli("export", suite_file(**TFIDF), "--out", "detector")
    before, copy = content_hash(Path("detector")), shutil.copyfile
    for room in itertools.count():
        left = iter(range(room))

        def copy_until_full(source, target, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            return copy(source, target)

        monkeypatch.setattr(shutil, "copyfile", copy_until_full)
        if cli("calibrate", exported, "--out", "detector").code == 0:
            break
        assert content_hash(Path("detector")) == before
        assert not list(Path("detector").glob(".exporting*"))
    assert room > len(FILES)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no lock on a folder")
def test_readers_and_two_writers_share_one_folder(exported):
    def replace_often(budget):
        for _ in range(8):
            benchmark.calibrate(exported, "detector", max_false_rejects=budget)

    benchmark.calibrate(exported, "detector")
    budgets = set()
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(replace_often, budget) for budget in (0.1, 0.2)]
        while not all(writer.done() for writer in writers):
            budgets.add(Detector.load("detector").card.max_false_rejects)
    assert [writer.exception() for writer in writers] == [None, None]
    assert budgets & {0.1, 0.2}


@pytest.mark.parametrize("name", ["encoder", "README.txt", "detector.json", ".exporting-copies"])
def test_a_link_inside_the_folder_is_not_followed(cli, exported, name):
    shutil.copytree(exported, "detector")
    link = Path("detector", name)
    if not link.exists():
        write(link / "README.txt", "mine")
    link.symlink_to(link.rename("target").absolute())
    before = content_hash(Path("target"))
    cli("calibrate", exported, "--max-false-rejects", 0.2, "--out", "detector").refuses(
        name, "link"
    )
    assert content_hash(Path("target")) == before


def test_no_sentence_of_a_killed_export_outlives_one_without_sentences(cli):
    write("detector/.exporting-x1/sentences.json", json.dumps(demo_rows()))
    assert cli("export", suite_file(**TFIDF), "--out", "detector", "--no-sentences").code == 0
    assert not list(Path("detector").rglob("sentences.json"))


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o077, 0o600)])
def test_the_umask_decides_who_may_read(cli, tiny_model, umask, mode):
    path = suite_file(encoder={"name": "transformer", "model": tiny_model()}, loss="ce(epochs=1)")
    before = os.umask(umask)
    try:
        cli("export", path, "--out", "detector")
    finally:
        os.umask(before)
    written = [*Path("detector").rglob("*.*"), *Path("cache").rglob("*.safetensors")]
    assert {path.stat().st_mode & 0o777 for path in written} == {mode}


def test_features_that_are_mostly_zeros_are_stored_sparse_and_once(cli):
    rows = [(f"{text} {n}", intent) for n in range(3) for text, intent in demo_rows()]
    cli("export", suite_file(**TFIDF), "--data", write_rows("d.csv", rows), "--out", "detector")
    dense_bytes = len(Detector.load("detector").sentences.rows) * 2048 * 4
    assert Path("detector/detector.safetensors").stat().st_size < dense_bytes / 10
