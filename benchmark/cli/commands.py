"""What each command prints. Its flags arrive as keywords, and most go straight to `api`.

Each function imports what only it needs. One that returns False makes the exit code 1.
"""

import json
import logging
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmark import api
from benchmark.cli import reading
from benchmark.core import paths
from benchmark.core.terminal import one_line

log = logging.getLogger(__name__)

CLUSTERS_SHOWN = 20


def run_command(dry_run: bool, **options: Any) -> bool:
    from benchmark.engine import runner
    from benchmark.report.ending import ending
    from benchmark.results.recommendation import advice

    job = api.plan(**options)
    if dry_run:
        print(*runner.describe(job.works, job.options.store()), sep="\n")
        return True
    source, tally = job.run()
    entries = [cell.entry for cell in job.cells]
    added = {entry.added_as for entry in entries if entry.added_as}
    print(*ending(source, added, advice(source, entries)), sep="\n")
    return not tally.failed


def report_command(suites: list[str], summary: bool, out: Path, **options: Any) -> None:
    from benchmark.report.render import latex, markdown
    from benchmark.report.render.screen import screen

    report = api.write_report(*suites, out=out, **options)
    if summary:
        written = {
            "report.html": options["html"],
            "tables.md": True,
            "tables/*.tex": options["latex"],
            "*.csv": options["csv"],
            "figures/": (out / "figures").is_dir(),
        }
        names, opening = ", ".join(name for name in written if written[name]), report.opening
        sentences = [*opening.sentences, f"The report is in {out}: {names}"]
        sheet = opening.sheet if opening.sheet and not opening.sheet.prose else None
        print(screen(sheet, sentences, shutil.get_terminal_size().columns), flush=True)
        return
    if report.supplement.summary and not options["latex"]:
        print(textwrap.fill(" ".join(report.supplement.summary), 100), end="\n\n")
    render = latex.table if options["latex"] else markdown.plain
    print(*map(render, report.tables), sep="\n", flush=True)
    log.info("The report is in %s", out)


def splits_command(**options: Any) -> None:
    print(f"Saved in {api.splits(**options)}")


def submit_command(file: Path, name: str, **options: Any) -> None:
    from benchmark.report.ending import ending
    from benchmark.submissions.storing import submit

    higher_is, decimal = options.pop("higher_is", None), options.pop("decimal", None)
    source = submit(api.plan(**options), file, name, higher_is, decimal)
    print(*ending(source, {name.strip()}), sep="\n")


def errors_command(**options: Any) -> None:
    from benchmark.report.mistakes import as_text

    print(*as_text(api.errors(**options)), sep="\n")


def list_command(**options: Any) -> None:
    from benchmark.cli.list_command import print_lists

    print_lists(**options)


def audit_command(as_json: bool, **options: Any) -> None:
    from benchmark.data.audit import as_text

    found = api.audit(**options)
    print(json.dumps(found, indent=2, ensure_ascii=False) if as_json else "\n".join(as_text(found)))


def export_command(**options: Any) -> bool:
    from benchmark.detector.building.export import ExportFailedError
    from benchmark.detector.detector import HoldsSentencesWarning

    warnings.simplefilter("ignore", HoldsSentencesWarning)  # the printed notice says so
    try:
        exported = api.export(**options)
    except ExportFailedError as error:
        log.warning("the export FAILED: %s", error)
        return False
    print(*exported.paragraphs, f"Saved in {options['out']}", sep="\n\n")
    return not exported.failed


def predict_command(detector: Path, texts: list[str], **options: Any) -> None:
    from benchmark.detector.detector import Detector

    loaded = Detector.load(detector, **options)
    for batch in [texts] if texts else _arriving_lines(sys.stdin.buffer):
        print(*map(json.dumps, loaded.predict(batch)), sep="\n", flush=True)


def _arriving_lines(stream: Any) -> Iterator[list[str]]:
    """Yield whole lines as they arrive: many at once from a file, and one by one from a person."""
    from benchmark.sources.limits import MAX_CHARACTERS

    most_bytes = 4 * (MAX_CHARACTERS + 1)  # one character more than a detector reads
    unfinished = b""
    while chunk := stream.read1():
        *lines, unfinished = (line[:most_bytes] for line in (unfinished + chunk).split(b"\n"))
        if lines:
            yield [line.decode("utf-8-sig", "replace") for line in lines]
    if unfinished:
        yield [unfinished.decode("utf-8-sig", "replace")]


def review_command(**options: Any) -> None:
    rows = api.review(**_with_log_as_files(options))
    print(
        f"{options['out']} has {len(rows)} queries, drawn at random. Work from the top, and give "
        "each its `intent`, or oos if it fits none. Then give the file to `export --traffic`."
    )


def evaluate_command(as_json: bool, **options: Any) -> bool:
    from benchmark.detector.building.assessment_views import as_text

    if not as_json and find_spec("matplotlib"):
        options.setdefault("plot", paths.TRADE_OFF)
    findings = api.evaluate(**options)
    print(json.dumps(findings, indent=2) if as_json else "\n".join(as_text(findings)))
    return bool(findings["passed"])


def calibrate_command(**options: Any) -> None:
    print(f"{api.calibrate(**options)}\n\nSaved in {options['out']}")


def discover_command(as_json: bool, **options: Any) -> None:
    found = api.discover(**_with_log_as_files(options))
    if as_json:
        print(json.dumps(found, indent=2))
        return
    clusters = found["clusters"]
    for cluster in clusters[:CLUSTERS_SHOWN]:
        words, nearest = ", ".join(cluster["key_words"]), one_line(cluster["nearest_intent"], 60)
        print(f"{cluster['name']}: {cluster['size']} queries, nearest to {nearest}")
        print(f"  key words: {one_line(words, 85)}")
        print(*(f"  - {one_line(text, 95)}" for text in cluster["examples"]), "", sep="\n")
    clustered = sum(cluster["size"] for cluster in clusters)
    print(
        f"Of {found['queries']} queries, {found['rejected']} are rejected, and {clustered} of "
        f"those form {len(clusters)} cluster(s)."
    )
    if clusters:
        print(f"All are in {options['out']}. Rename those that you want, and delete the others.")


def _with_log_as_files(options: dict[str, Any]) -> dict[str, Any]:
    """Make `--data` a data set, since `api` could take a list of names for the queries."""
    from benchmark.data.dataset import Dataset

    data = Dataset.described(options["data"], **reading.take_from(options))
    return options | {"data": data}


def serve_command(**options: Any) -> None:
    api.serve(**options)


def speed_command(parts: list[str], out: Path) -> None:
    from benchmark.speed.parts import run

    print(run(parts, out))
