import json
import re
import shlex

import pytest
from helpers import ROOT, read_csv

from benchmark.core import paths
from benchmark.report.pivot import pivots
from benchmark.report.sources import gather
from benchmark.speed.measure import table as speed_table

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def table_rows(text):
    lines = (line for line in text.splitlines() if line.startswith("| "))
    plain = (re.sub(r"\*\*|</?ins>|\\\*|†", "", line) for line in lines)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in plain]


def test_the_readmes_findings_and_their_figures_are_the_reports():
    tables = table_rows((ROOT / "reports" / "tables.md").read_text())
    section = README.split("\n## What reproduced")[1].partition("\n## ")[0]
    nearness = tables.index(["Table", "Mean gap", "Rank correlation", "Figures"])
    _, gaps, correlations, _ = zip(*tables[nearness + 1 : nearness + 4], strict=True)
    for figures in (gaps, correlations):
        assert "{}, {} and {}".format(*figures) in section

    lines = read_csv(ROOT / "reports" / "claims.csv")
    _, *claims = table_rows(section)
    assert [claim for claim, *_ in claims] == list(dict.fromkeys(line["claim"] for line in lines))
    for claim, finding, holds, *figures in claims:
        assert [finding, holds] in [rendered[1:3] for rendered in tables]
        first, *_ = gains = [line for line in lines if line["claim"] == claim]
        if first["low"]:
            names = ("published", "gain", "low", "high")
            paper, ours, low, high = (f"{float(first[name]):+.1f}" for name in names)
            least, *_, most = sorted(float(line["gain"]) for line in gains)
            assert figures == [paper, f"{ours} ({low} to {high})", f"{least:+.1f} to {most:+.1f}"]


def test_the_manual_counts_the_seeds_that_each_suites_tables_have():
    section = (ROOT / "docs" / "studies.md").read_text()
    stated = {name.strip("`"): seeds for name, _, seeds, _ in table_rows(section)}
    for source in gather(results=paths.REFERENCE):
        manifest = source.manifest
        shown = [entry for pivot in pivots([source]) for entry in pivot.grid.cells.values()]
        counts = [len(source.results(entry)) for entry in shown]
        finished = " to ".join(map(str, sorted({min(counts), max(counts)})))
        assert stated[manifest.name] == f"{finished} of {len(manifest.seeds)}", manifest.name


@pytest.mark.parametrize("path", sorted(ROOT.glob("reports/speed*.json")), ids=lambda p: p.name)
def test_the_manual_shows_the_stored_speed_figures(path):
    manual = (ROOT / "docs" / "performance.md").read_text()
    assert speed_table(json.loads(path.read_text())) in manual


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


def manual_commands(start):
    lines = (line for page in PAGES for line in page.read_text().splitlines())
    return sorted({line for line in lines if line.startswith(f"python -m benchmark {start}")})


@pytest.mark.parametrize("command", manual_commands("run smoke"))
def test_the_manuals_runs_of_smoke_are_valid_as_written(cli, command):
    arguments = [ROOT / word if word.endswith(".py") else word for word in shlex.split(command)[3:]]
    assert cli(*arguments, "--dry-run").code == 0
