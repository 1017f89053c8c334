import re
import runpy
import shlex

import pytest
from helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_pages_have_the_figures_that_update_docs_writes():
    pages = runpy.run_path(ROOT / "tools" / "update_docs.py")["updated_pages"]()
    assert pages == {path: path.read_text() for path in pages}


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
