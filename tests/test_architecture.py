import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from helpers import ROOT, suite_file, uninstalled
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# A module imports from its own package and from the rows above its own.
LAYERS = """
core
sources results
methods
estimator data
suite
report engine
detector papers submissions
api contract
speed classifier
cli
__init__ __main__
"""
ROW = {name: row for row, line in enumerate(LAYERS.split("\n")) for name in line.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(library):
    paths = (ROOT / "benchmark").rglob("*.py")
    return {path.stem for path in paths if any(n.split(".")[0] == library for n in imports(path))}


def test_imports_point_one_way():
    for path in (ROOT / "benchmark").rglob("*.py"):
        home = path.relative_to(ROOT / "benchmark").parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("benchmark.")}
        assert [name for name in used - {home, "__version__"} if ROW[name] >= ROW[home]] == [], path


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    paths = (ROOT / "benchmark").rglob("*.py")
    used = {name.split(".")[0] for path in paths for name in imports(path)}
    providers = packages_distributions()
    for library in used - {"benchmark", *sys.stdlib_module_names}:
        assert declared & set(map(canonicalize_name, providers[library])), library


def test_a_detector_imports_nothing_of_what_builds_it():
    builders = ("benchmark.detector.building", "benchmark.engine", "benchmark.suite")
    for path in (ROOT / "benchmark" / "detector").glob("*.py"):
        assert not [name for name in imports(path) if name.startswith(builders)], path


def test_building_a_detector_imports_no_report():
    for path in (ROOT / "benchmark" / "detector" / "building").glob("*.py"):
        used = [name for name in imports(path) if name.startswith("benchmark.report")]
        assert all(name.startswith("benchmark.report.render") for name in used), path


def test_serving_imports_no_torch():
    code = (
        "import sys, benchmark.detector.persistence, benchmark.detector.server; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sklearn", "pandas", "transformers"} & set(loaded)


def test_dask_has_one_user_and_pickle_has_none():
    assert importers("distributed") == {"cluster"}
    assert not importers("pickle")


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], ["torch", "numpy", "pydantic"]),
        (["report", "--latex", "--csv", "--html", "--no-figures"], ["torch", "sklearn", "pooch"]),
        (["run", "mine.yaml"], ["datasets", "dask", "distributed", "transformers"]),
    ],
)
def test_a_command_works_without_the_libraries_that_it_should_not_need(arguments, absent):
    suite_file()
    code = f"""import runpy, sys
{uninstalled(*absent)}
sys.argv[1:] = {arguments}
runpy.run_module("benchmark", run_name="__main__")"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
