import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

NOT_SOURCE = shutil.ignore_patterns(".*", "runs", "build", "dist", "*.egg-info", "__pycache__")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_and_reports_in_an_empty_folder(source, tmp_path):
    project = shutil.copytree(ROOT, tmp_path / "project", ignore=NOT_SOURCE)
    pip = [sys.executable, "-m", "pip"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]
    if source == "wheel":
        run(*pip, "wheel", *offline, project)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
            run(*git, *step)
        package = f"git+{project.as_uri()}"
    run(*pip, "install", *offline, "--target", "site", package)
    shutil.rmtree(project)

    Path("empty").mkdir()
    where = {"cwd": "empty", "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    python = [sys.executable, "-m", "benchmark"]
    found = run(sys.executable, "-c", "from benchmark import paths; print(paths.SUITES)", **where)
    assert found.startswith(str(tmp_path / "site"))
    assert "Smoke test" in run(*python, "run", "suites/smoke.yaml", "--seeds", "1", **where)
    printed = run(*python, "report", "--html", "--no-figures", **where)
    assert "Smoke test" in printed
    assert "From the reference results" in printed
