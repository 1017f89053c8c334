"""Small files that would unfold to huge ones."""

import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import write
from reading_helpers import NINE, notices_of, rows_of, write_book

from benchmark.sources import limits

TABLE = [["text", "intent"], *NINE]


@pytest.mark.parametrize("sheet", ["Rows", "Other"])
def test_a_workbook_with_one_far_cell_is_read(sheet):
    def stray(book):
        book[sheet]["XFD1048576"] = "x"

    assert rows_of(write_book("d.xlsx", {"Rows": TABLE, "Other": []}, stray)) == NINE
    assert ("1048576" if sheet == "Rows" else "Other") in notices_of("d.xlsx")


@pytest.mark.parametrize(
    "storage",
    [{}, {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}],
    ids=["dictionary", "shared prefixes"],
)
def test_parquet_is_measured_as_it_would_unpack(cli, monkeypatch, storage):
    table = pa.table({"text": ["x" * 5000] * 1000, "label": ["a"] * 1000})
    pq.write_table(table, "d.parquet", compression="zstd", **storage)
    monkeypatch.setattr(limits.check_bytes, "__defaults__", (10**6,))
    cli("audit", "d.parquet").refuses("d.parquet", "the limit is 1 MB")


def test_parquet_of_too_many_rows(cli):
    pq.write_table(pa.table({"text": pa.nulls(limits.MAX_ROWS + 1)}), "d.parquet")
    cli("audit", "d.parquet").refuses("5,000,000 rows")


@pytest.mark.parametrize("name", ["d.zip", "d.xlsx"])
def test_a_zip_is_measured_as_it_would_unpack(cli, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("intents/a_usersays_en.json", "[]")
        archive.infolist()[0].file_size = 600 * 10**6
    cli("audit", name).refuses(name, "600 MB", "500 MB")


BLOCK = "nlu:\n- &block\n  intent: a\n  examples: |\n    - hi\n"
UNFOLDING = {
    "deep.json": ("[" * 200_000, "nested too deeply"),
    "deep.jsonl": ('{"text": "a"}\n' + '{"a":' * 200_000, "line 2"),
    "digits.json": ('[\n{"text": "a", "label": ' + "1" * 5000 + "}]", "line 2: an integer"),
    "deep.yml": ("nlu:\n" + "- " * 2000, "nested over 100"),
    "aliases.yml": (BLOCK + "- *block\n" * 5000, "aliases"),
    "itself.yml": ("nlu: &all [*all]\n", "line 1: an alias"),
    "keys.jsonl": ("".join(f'{{"k{n}": 1}}\n' for n in range(8000)), "cells"),
}


@pytest.mark.parametrize("name", UNFOLDING)
def test_nesting_aliases_and_digits(cli, name):
    text, cause = UNFOLDING[name]
    cli("audit", write(name, text)).refuses(name, cause)


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
@pytest.mark.parametrize("name", ["pairs.json", "by_intent.json", "parts.zip"])
def test_too_many_rows_are_refused_before_they_fill_the_memory(name):
    half = limits.MAX_ROWS // 2 + 1
    if name == "pairs.json":
        write(name, "[" + '["a","b"],' * (2 * half) + '["a","b"]]')
    elif name == "by_intent.json":
        write(name, json.dumps({"a": ["x"] * half, "b": ["y"] * half}))
    else:
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part in ("train", "test"):
                archive.writestr(f"{part}.jsonl", '{"text":"a","label":"b"}\n' * half)
    command = f"ulimit -v 1500000; OMP_NUM_THREADS=1 {sys.executable} -m benchmark audit {name}"
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert (done.returncode, "over 5,000,000 rows" in done.stderr) == (2, True), done.stderr
