"""The README's two commands, and the slower checks. All install into the environment of nox."""

import sys
import tempfile

import nox

nox.options.default_venv_backend = "none"
nox.options.sessions = ["test"]
nox.options.error_on_missing_interpreters = True

INSTALL = "pip install --quiet --constraint constraints.txt --editable"


def python(session: nox.Session, command: str, *more: str, **env: str) -> None:
    session.run(sys.executable, "-m", *command.split(), *more, env=env, external=True)


@nox.session
def quickstart(session: nox.Session) -> None:
    """Install, run the quickstart suite, render the report, and end on the user's own result."""
    python(session, "pip install --quiet --constraint constraints.txt --editable .")
    python(session, "benchmark run suites/quickstart.yaml")
    python(session, "benchmark report --latex --csv --html --summary")


@nox.session
def test(session: nox.Session) -> None:
    """Install, then run ruff, mypy, the smoke suite through to LaTeX, and pytest."""
    python(session, INSTALL, ".[dev]")
    python(session, "ruff check")
    python(session, "ruff format --check")
    python(session, "mypy")
    with tempfile.TemporaryDirectory() as scratch:
        store = ["--results", f"{scratch}/results"]
        python(session, "benchmark run smoke", *store, BENCHMARK_CACHE=f"{scratch}/cache")
        python(session, "benchmark report --latex --no-figures", *store, "--out", scratch)
    python(session, "pytest --numprocesses auto -m", "not thorough and not rasa", *session.posargs)


@nox.session
def thorough(session: nox.Session) -> None:
    """Compare with textbook models on public data, and try the installs and the killed runs."""
    python(session, INSTALL, ".[dev]")
    python(session, "pytest --numprocesses auto -m thorough", *session.posargs)


@nox.session(python="3.10", venv_backend="virtualenv", reuse_venv=True)
def rasa(session: nox.Session) -> None:
    """Talk to a real Rasa bot. Rasa gets an environment of its own, from `python3.10` on PATH."""
    session.install("--quiet", "rasa==3.6.21")
    python(session, INSTALL, ".[dev]")
    python(session, "pytest tests/integrations", *session.posargs, RASA_BIN=session.bin)
