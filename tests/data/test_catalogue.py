import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from helpers import public_data, write

from benchmark.core import paths
from benchmark.core.errors import InputError
from benchmark.core.text import canonical
from benchmark.data.catalogue import catalogue, clinc_domains
from benchmark.data.split import draw_classes
from benchmark.sources.corpus import OOD

MASKS = ("5550000000", "name@example.com")
CLINC = json.dumps(
    {
        "train": [["sure", "yes"], ["nope", "no"]],
        "val": [["yep", "yes"]],
        "test": [["nah", "no"]],
        "oos_train": [["a fish", "oos"]],
        "oos_val": [],
        "oos_test": [["a bird", "oos"]],
    }
)


def entry(contents, like="clinc_full", address="http://127.0.0.1:1"):
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in contents.items()}
    return catalogue()[like].model_copy(update={"files": hashes, "address": address})


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("BENCHMARK_DATA", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_download_is_checked_and_kept(server):
    served, clinc = write("served/d.json", CLINC), entry({"d.json": CLINC}, address=server)
    assert clinc.load().intents == ["no", "yes"]
    served.unlink()
    assert clinc.load().test.intents.tolist() == ["no", ""]


def test_a_download_with_another_hash_is_refused_and_not_kept(server):
    write("served/d.json", CLINC + " ")
    with pytest.raises(InputError, match="SHA-256 differs"):
        entry({"d.json": CLINC}, address=server).load()
    assert not list(Path("cache/data/clinc").iterdir())


def test_a_damaged_copy_in_the_cache_is_fetched_again(server):
    write("served/d.json", CLINC)
    write("cache/data/clinc/d.json", CLINC[:20])
    assert entry({"d.json": CLINC}, address=server).load().intents == ["no", "yes"]


def test_a_file_out_of_reach_is_named_with_its_address_and_its_place(server, tmp_path):
    with pytest.raises(InputError) as refusal:
        entry({"d.json": CLINC}, address=server).load()
    for hint in (f"{server}/d.json", str(tmp_path / "cache/data/clinc/d.json"), "$BENCHMARK_DATA"):
        assert hint in str(refusal.value)


def test_a_local_folder_takes_the_place_of_the_download_and_is_checked_too(server, monkeypatch):
    monkeypatch.setenv("BENCHMARK_DATA", "mirror")
    write("mirror/clinc/d.json", CLINC)
    assert entry({"d.json": CLINC}, address=server).load().intents == ["no", "yes"]
    write("mirror/clinc/d.json", CLINC + " ")
    with pytest.raises(InputError, match=r"mirror.*SHA-256 differs"):
        entry({"d.json": CLINC}, address=server).load()


def test_atis_loses_one_copy_of_each_validation_row_and_warns_of_its_licence(server, caplog):
    contents = {
        "train.seq.in": 'to "boston\nfares\nfares\nmeals\n',
        "train.label": "flight\nfare\nfare\nmeal\n",
        "valid.seq.in": "fares\nmeals\n",
        "valid.label": "fare\nmeal\n",
        "test.seq.in": "fares\n",
        "test.label": "fare\n",
    }
    for name, text in contents.items():
        write(f"served/{name}", text)
    corpus = entry(contents, "atis", server).load()
    assert corpus.train.texts == ['to "boston', "fares"]
    assert corpus.test.texts == ["fares"]
    assert "LDC agreement" in caplog.text


@pytest.mark.parametrize("name", list(catalogue()))
def test_the_catalogues_counts_are_those_of_the_data(name):
    corpus, public = public_data(name), catalogue()[name]
    parts = {"train": corpus.train, "validation": corpus.train.none()} | corpus.parts
    inside = {part: rows.take(~rows.among([OOD, *public.ood_sets])) for part, rows in parts.items()}
    words = [word for text in inside["train"].texts for word in text.lower().split()]
    trained = set(map(canonical, inside["train"].texts))
    assert dict(public.counts) == {part: len(rows) for part, rows in inside.items()} | {
        "intents": len(corpus.intents),
        "out_of_scope": tuple(len(parts[part]) - len(rows) for part, rows in inside.items()),
        "vocabulary": len(set(words)),
        "mean_length": round(len(words) / len(inside["train"]), 1),
        "test_in_train": sum(canonical(text) in trained for text in inside["test"].texts),
    }


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("clinc_full", ("spelling", "jump_start", "date")),
        ("banking", ("pending_top_up", "why_verify_identity")),
        ("stackoverflow", ("visual-studio", "apache")),
    ],
)
def test_the_class_draw_is_textoirs(name, first):
    assert draw_classes(public_data(name), len(first), seed=0) == first


def test_hint3_gives_the_same_rows_from_a_download_and_from_a_masked_copy(server):
    train = "sentence,label\nhi,GREET\n"
    test = "sentence,label\nring {} or write to {},NO_NODES_DETECTED\n"
    real, masked = test.format("0123456789", "a.b@c.org"), test.format(*MASKS)
    hint3 = entry({"a.csv": train, "b.csv": real}, "curekart", server).model_copy(
        update={
            "masked_files": entry({"b.csv": masked}).files,
            "subfolders": {"a.csv": "train", "b.csv": "test"},
        }
    )
    write("served/train/a.csv", train)
    served = write("served/test/b.csv", real)
    downloaded = hint3.load()
    served.unlink()
    write("cache/data/hint3/b.csv", masked)
    assert (
        downloaded.test.texts
        == hint3.load().test.texts
        == ["ring {} or write to {}".format(*MASKS)]
    )
    assert downloaded.test.intents.tolist() == [""]
    assert downloaded.validation is None


def test_each_set_has_its_own_digest():
    assert len({public.digest for public in catalogue().values()}) == len(catalogue())


def test_clincs_domains_share_out_its_intents():
    intents = public_data("clinc_full").intents
    if not (paths.data_mirror() and (paths.data_mirror() / "clinc/domains.json").is_file()):
        pytest.skip("domains.json is not in $BENCHMARK_DATA")
    assert list(map(len, clinc_domains().values())) == [15] * 10
    assert sorted(intent for domain in clinc_domains().values() for intent in domain) == intents
