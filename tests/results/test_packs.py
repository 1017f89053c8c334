import shutil
from pathlib import Path

import pytest
from helpers import ROOT, write

from benchmark import load_results
from benchmark.results import packs

SAMPLE = ROOT / "tests" / "stored" / "format1" / "results"
SIDE_FILE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        "
DAMAGE = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "without its last bytes": lambda content: content[:-5],
    "changed": lambda content: content[:200] + bytes(8) + content[208:],
    "a web page": lambda content: b"<html>Not found</html>",
    "an LFS pointer": lambda content: b"version https://git-lfs.github.com/spec/v1\nsize 9\n",
}


def packed_store(**further_members):
    for folder in ("records", "suites"):
        members = {path.name: path.read_bytes() for path in (SAMPLE / folder).iterdir()}
        packs.write(Path("store", folder, "all.tar.xz"), members | further_members)


@pytest.mark.parametrize("folder", ["records", "suites"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_pack_is_named(cli, folder, damage):
    packed_store()
    pack = Path("store", folder, "all.tar.xz")
    write(pack, DAMAGE[damage](pack.read_bytes()))
    cause = "git lfs pull" if "LFS" in damage else "damaged"
    cli("report", "--results", "store", "--no-figures").refuses(str(pack), cause)


def test_the_side_files_of_macos_are_skipped(caplog):
    packed_store(**{"._sample.json": SIDE_FILE, ".DS_Store": SIDE_FILE})
    shutil.copytree(SAMPLE, "store", dirs_exist_ok=True)
    for path in list(Path("store").glob("*/*")):
        write(path.with_name(f"._{path.name}"), SIDE_FILE)
    assert load_results(results="store").equals(load_results(results=SAMPLE))
    assert not caplog.records
