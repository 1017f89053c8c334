import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from helpers import ROOT

NOT_SOURCE = shutil.ignore_patterns(".*", "runs", "build", "dist", "*.egg-info", "__pycache__")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.thorough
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
    found = run(
        sys.executable, "-c", "from benchmark.core import paths; print(paths.SUITES)", **where
    )
    assert found.startswith(str(tmp_path / "site"))
    assert "Smoke test" in run(*python, "run", "suites/smoke.yaml", "--seeds", "1", **where)
    printed = run(*python, "report", "--html", "--no-figures", **where)
    assert "Smoke test" in printed
    assert "CLINC-Small: the reference" in " ".join(printed.split())
    run(*python, "export", "--data", "demo", "--only", "encoder=Characters", "--out", "d", **where)
    assert "renew_loan" in run(*python, "predict", "d", "renew my books", **where)


@pytest.mark.thorough
def test_the_install_for_serving_has_no_torch_and_serves(cli, tiny_model, tmp_path):
    how = ["--only", "encoder=MiniLM + characters", "--set", f"encoder.model={tiny_model()}"]
    assert cli("export", "--data", "demo", *how, "--onnx", "--out", "detector").code == 0
    project = shutil.copytree(ROOT, tmp_path / "project", ignore=NOT_SOURCE)
    run(sys.executable, "-m", "venv", "serving")
    python, variables = str(tmp_path / "serving/bin/python"), os.environ | {"PYTHONPATH": ""}
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile"]
    run(*install, "-r", project / "requirements-serve.txt", "-c", project / "constraints.txt")
    run(*install, "--no-deps", project)
    assert "torch" not in run(python, "-m", "pip", "freeze", env=variables).lower().replace(
        str(tmp_path).lower(), ""
    )
    command = [python, "-m", "benchmark", "serve", "detector", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=variables) as server:
        try:
            client = HTTPConnection(
                "127.0.0.1", int(re.findall(r":(\d+)/", server.stderr.readline())[0])
            )
            client.request("POST", "/predict", '{"texts": ["renew my books"]}')
            assert b'"intent":"renew_loan"' in client.getresponse().read()
            client.request("GET", "/rasa/ood_fallback.py")
            assert b"class OodFallback" in client.getresponse().read()
        finally:
            server.terminate()
