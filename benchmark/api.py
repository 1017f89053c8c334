"""Every operation, once. The command line parses its arguments, calls one of these, and prints.

Each imports what it needs when it is called, so that serving a detector takes no torch or pandas.
Where one takes `data`, that is a path, a data set's name, `hf://owner/name`, a DataFrame, a mapping
such as a suite's `dataset`, or a list of those. A mapping also holds the options for reading it.
Bad input raises `InputError`.
"""

import logging
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from benchmark.core import paths, spelling, spreadsheet
from benchmark.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from benchmark.data.dataset import Dataset
    from benchmark.detector.building.export import Exported
    from benchmark.detector.detector import Detector
    from benchmark.engine.job import Job
    from benchmark.report.contents import Report
    from benchmark.results.source import Source
    from benchmark.sources.corpus import Rows

log = logging.getLogger(__name__)

OneSource: TypeAlias = "str | Path | Mapping[str, Any] | pd.DataFrame"
Data: TypeAlias = "OneSource | Sequence[OneSource]"
Paths = Sequence[str | Path]
SomeDetector: TypeAlias = "str | Path | Detector"


def plan(
    suite: str | Path,
    *,
    data: "Data | Dataset | None" = None,
    only: Sequence[str] = (),
    settings: Sequence[str] = (),
    plugins: Paths = (),
    needs_ood_rows: bool = True,
    **how: Any,
) -> "Job":
    """Validate a suite with all that is asked of it. `how` holds the other fields of `Request`."""
    from benchmark.engine.job import Job, Request
    from benchmark.suite import overrides

    reading = _pop_reading_options(how)
    overrides.refuse_repeats(_listed(settings), has_data=data is not None)
    request = Request(
        suite,
        data=None if data is None else _dataset(data, **reading),
        only=_listed(only),
        settings=_listed(settings),
        plugins=_listed(plugins),
        **how,
    )
    job = Job.of(request, needs_ood_rows)
    for note in job.suite.model_notes:
        log.info("%s", note)
    return job


def run_suite(
    suite: str | Path,
    *,
    data: "Data | None" = None,
    seeds: int | None = None,
    only: Sequence[str] = (),
    settings: Sequence[str] = (),
    plugins: Paths = (),
    jobs: int = 1,
    device: str = "auto",
    results: str | Path = paths.RESULTS,
    with_reference: bool = False,
) -> "pd.DataFrame":
    """Run what the store lacks of a suite, and return the suite's rows of `load_results`.

    The arguments are those of the `run` command, `settings` being its `--set`. If a training fails,
    the others are stored and `RuntimeError` is raised.
    """
    source, tally = plan(
        suite,
        data=data,
        seeds=seeds,
        only=only,
        settings=settings,
        plugins=plugins,
        jobs=jobs,
        device=device,
        results=results,
        with_reference=with_reference,
    ).run()
    if tally.failed:
        raise RuntimeError(f"{tally.failed} training(s) failed: see {source.store.failures}")
    return _frame([source])


def splits(suite: str | Path, out: str | Path, **cells: Any) -> Path:
    """Write every row of a suite's tasks and seeds to `out/rows.csv`, and return that path.

    `cells` takes `run_suite`'s `data`, `seeds`, `only`, `settings` and `plugins`.
    """
    from benchmark.submissions.splits import write_rows

    return write_rows(plan(suite, **cells), Path(out))


def submit(
    suite: str | Path,
    file: str | Path,
    *,
    name: str,
    higher_is: Literal["ood", "in-domain"] | None = None,
    decimal: Literal["point", "comma"] | None = None,
    results: str | Path = paths.RESULTS,
    **cells: Any,
) -> "pd.DataFrame":
    """Add a method's answers for the rows of `splits` to the suite's tables, under `name`.

    The CSV file has `id`, `intent`, and `score` or `rejected`. `higher_is` and `decimal` settle
    scores that look reversed or ambiguous. `cells` is as for `splits`. It returns the suite's rows
    of `load_results`.
    """
    from benchmark.submissions import storing

    job = plan(suite, results=results, **cells)
    return _frame([storing.submit(job, Path(file), name, higher_is, decimal)])


def load_results(*suites: str, results: str | Path | None = None) -> "pd.DataFrame":
    """One row for each finished cell and seed, with the columns of `cells.csv`.

    It reads the store `results`. By default that is yours, and the reference for other suites.
    """
    return _frame(_sources(suites, results))


def load_rows(
    suite: str | Path, only: Sequence[str] = (), results: str | Path | None = None
) -> "pd.DataFrame":
    """One line for each cell, seed and validation or test row of a stored suite.

    `only` takes filters such as `scorer=knn`, and `results` is as for `load_results`. Beside the
    cell's keys stand `seed`, `part`, `row`, `label`, `predicted`, `score`, `is_ood` and `rejected`,
    and `text` where the data is at hand. `predicted` is the class that a row gets if accepted.
    """
    from benchmark.report.row_frame import row_frame

    return row_frame(_sources([suite], results), _listed(only))


def errors(
    suite: str | Path, only: Sequence[str] = (), results: str | Path | None = None
) -> dict[str, Any]:
    """What the best two of these cells get wrong, and where they disagree, from stored rows."""
    from benchmark.report.mistakes import mistakes

    return mistakes(_sources([suite], results), _listed(only))


def write_report(
    *suites: str,
    results: str | Path | None = None,
    out: str | Path = paths.REPORT,
    latex: bool = False,
    csv: bool = False,
    html: bool = False,
    figures: bool = True,
    all: bool = False,
    baseline: str | None = None,
    rows: Sequence[str] = (),
) -> "Report":
    """Turn stored records into files under `out`: Markdown, and the other forms that are asked.

    With no suite named, it gives the papers' four tables and your own suites. `all` adds the
    studies. `baseline` names the row to test against, and `rows` those to show, in the tables of
    the named suites. It replaces or removes only files that a report wrote, and that nobody has
    edited.
    """
    from benchmark.papers.comparison import Comparison
    from benchmark.papers.statements import in_order
    from benchmark.report import sources, writer
    from benchmark.report.contents import Report
    from benchmark.report.pivot import pivots
    from benchmark.report.selection import selected

    if (baseline is not None or rows) and not suites:
        raise InputError("a baseline or rows can be chosen only for a suite that is named")
    stored = sources.stored_suites(Path(results) if results else None, beside_partial=True)
    chosen = in_order(sources.named(stored, list(map(str, suites))))
    tables, include_studies = pivots(chosen), all or bool(suites)
    shown = selected(tables, baseline, _listed(rows))
    supplement = Comparison(tables).supplement(not suites, include_studies)
    report = Report(chosen, shown, supplement, include_studies)
    writer.write(report, Path(out), stored, latex=latex, csv=csv, html=html, figures=figures)
    return report


def audit(data: Data, **reading: Any) -> dict[str, Any]:
    """What some data holds, how it was read, and what is wrong with it."""
    from benchmark.data import audit

    return dict(audit.audit(_dataset(data, **reading)))


def export(
    suite: str | Path | None = None,
    *,
    out: str | Path,
    data: "Data | None" = None,
    traffic: "Data | None" = None,
    max_false_rejects: float | str = 0.05,
    calibration: Literal["split", "cross"] | None = None,
    sentences: bool = True,
    onnx: bool = False,
    int8: bool = False,
    **how: Any,
) -> "Exported":
    """Choose among a suite's methods, train the best on all intents, and save it in `out`.

    With no suite, it fits the default recipe. `traffic` is a labelled, random sample of real
    queries, which trains too and sets the threshold. `calibration` overrules the suite's.
    `how` takes `run_suite`'s other arguments. The result has the `detector`, the printed
    `paragraphs`, and the number of trainings that `failed`. If no detector could be made,
    `RuntimeError` is raised.
    """
    from benchmark.detector.folder import check_replaceable

    if suite is None and data is None:
        raise InputError("export needs your intents: give --data, or name a suite")
    check_replaceable(Path(out))
    made = _built(suite, data, traffic, max_false_rejects, calibration, sentences, onnx, int8, how)
    made.detector.save(out)
    return made


def fit(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    traffic: "Data | None" = None,
    suite: str | Path | None = None,
    max_false_rejects: float | str = 0.05,
    calibration: Literal["split", "cross"] | None = None,
    sentences: bool = True,
    onnx: bool = False,
    int8: bool = False,
    **how: Any,
) -> "Detector":
    """The detector that `export` makes of these texts and their intents. `Detector.save` writes it.

    A label is a name or a number, and is answered as it was given. One such as `oos` marks an
    out-of-scope text. The other arguments are those of `export`. It logs what `export` prints, and
    leaves no file in the working folder.
    """
    from benchmark.data.dataset import Dataset
    from benchmark.sources import frames
    from benchmark.suite import overrides

    texts, labels = frames.as_list(texts, "texts"), frames.as_list(labels, "labels")
    on_data, how["settings"] = overrides.on_dataset(_listed(how.get("settings", ())))
    data = Dataset.of_lists(texts, labels, **(_pop_reading_options(how) | on_data))
    with tempfile.TemporaryDirectory() as name, paths.default_cache(scratch := Path(name)):
        # No worker could read the lists, so a comparison runs in this process.
        how = {"results": scratch / "results"} | how | {"jobs": 1, "scheduler": None}
        made = _built(
            suite, data, traffic, max_false_rejects, calibration, sentences, onnx, int8, how
        )
    log.info("%s", "\n\n".join(made.paragraphs))
    return made.detector.with_labels({frames.name_of(label): label for label in labels})


def evaluate(
    detector: SomeDetector,
    data: Data,
    *,
    against: "SomeDetector | None" = None,
    require: Sequence[str] = (),
    plot: str | Path | None = None,
    plugins: Paths = (),
    **reading: Any,
) -> dict[str, Any]:
    """Measure a detector on labelled rows, in percent. It returns what `--json` prints.

    `against` is an older detector. `require` takes bounds such as `ood_recall>=60%`, and `passed`
    says whether all are met, on all rows and on those that no detector has learned. `plot` names a
    PNG, PDF or SVG file for the trade-off.
    """
    from benchmark.detector.building import assessment_views, freshness
    from benchmark.detector.building.assessment import METRICS, Assessment
    from benchmark.detector.building.requirements import Requirement

    requirements = [Requirement.parse(text, METRICS) for text in _listed(require)]
    loaded = _detector(detector, plugins)
    rows = _labelled_log(loaded, data, reading)
    is_new = freshness.new_rows_to_measure(loaded, rows, _name(detector))
    new, old = Assessment.of(loaded, rows), None
    findings = new.findings()
    if against is not None:
        older = _detector(against, plugins)
        is_new &= freshness.new_rows_to_measure(older, rows, _name(against, "the older detector"))
        old = Assessment.of(older, rows, loaded.card.intents)
        findings["against"] = new.changes_from(old)
    if not is_new.all():
        findings["new_rows"] = new.findings_on(is_new, old)
    if plot is not None:
        compared = {"This detector": new} | ({"The older one": old} if old else {})
        assessment_views.plot(compared, Path(plot))
    outcomes = [requirement.check(findings) for requirement in requirements]
    return findings | {"requirements": outcomes, "passed": all(bound["met"] for bound in outcomes)}


def calibrate(
    detector: SomeDetector,
    out: str | Path,
    *,
    data: "Data | None" = None,
    max_false_rejects: float | str | None = None,
    plugins: Paths = (),
    **reading: Any,
) -> str:
    """Copy a detector to `out` with another budget, or with a threshold set on labelled traffic.

    It trains nothing. The budget is by default the old one. It returns the new detector's notice,
    followed by the false rejects and OOD recall on that traffic, before and after.
    """
    from benchmark.detector import folder
    from benchmark.detector.building import freshness, recalibration
    from benchmark.detector.building.self_check import self_checked
    from benchmark.detector.notice import notice

    old, traffic = _detector(detector, plugins), None
    if isinstance(detector, str | Path):
        recalibration.check_apart(Path(detector), Path(out))
    folder.check_replaceable(Path(out))
    if data is not None:
        traffic = freshness.rows_to_calibrate_on(
            old, _labelled_log(old, data, reading), _name(detector)
        )
    budget = old.card.max_false_rejects if max_false_rejects is None else _share(max_false_rejects)
    new = self_checked(recalibration.recalibrated(old, budget, traffic))
    if isinstance(detector, str | Path):
        recalibration.save_as_copy(new, Path(out), Path(detector), old.card)
    else:
        new.save(out)
    if traffic is None:
        return notice(new.card)
    return f"{notice(new.card)}\n\n{recalibration.before_and_after(old, new, traffic)}"


def discover(
    detector: SomeDetector,
    data: "Data | Dataset | Iterable[str]",
    *,
    out: str | Path | None = None,
    min_size: int = 5,
    plugins: Paths = (),
    **reading: Any,
) -> dict[str, Any]:
    """Cluster the queries of an unlabelled log that a detector rejects, and list the clusters.

    `data` may also be the queries themselves. With `out`, it writes the clusters as a CSV file
    whose intents a person has only to rename.
    """
    from benchmark.detector.building import discovery

    queries = _queries(data, out, reading)
    found = discovery.discover(_detector(detector, plugins), queries, min_size)
    if out is not None:
        discovery.write(found["clusters"], Path(out))
    return found


def review(
    detector: SomeDetector,
    data: "Data | Dataset | Iterable[str]",
    *,
    out: str | Path | None = None,
    size: int = 300,
    plugins: Paths = (),
    **reading: Any,
) -> list[dict[str, str]]:
    """Draw a random sample of an unlabelled log, for a person to label.

    Each row has `text`, an empty `intent`, and the detector's answer as `suggested`. With `out`, it
    writes them as a CSV file. Filled in, that is a log for `traffic`, `evaluate` and `calibrate`.
    """
    from benchmark.detector.building import review

    queries = _queries(data, out, reading)
    rows = review.sample(_detector(detector, plugins), queries, size)
    if out is not None:
        spreadsheet.write(Path(out), review.COLUMNS, rows)
    return rows


def serve(
    detector: SomeDetector,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Sequence[str] = (),
    open: bool = False,
    log_texts: bool = False,
    plugins: Paths = (),
    device: str = "cpu",
) -> None:
    """Answer over HTTP until SIGTERM or Ctrl-C. Clients need `$BENCHMARK_TOKEN`, if it is set.

    Beyond loopback it takes that token, or `open`. `allow_hosts` names the proxies in front of it.
    """
    from benchmark.detector import server

    token = os.environ.get("BENCHMARK_TOKEN")
    hosts = server.allowed_hosts(host, _listed(allow_hosts), bool(token), open)
    loaded = _detector(detector, plugins, device)
    loaded.predict(["hello"])  # so that the first client does not wait for what loads lazily
    server.serve(server.application(loaded, token, log_texts, hosts), host, port)


def _built(
    suite: str | Path | None,
    data: "Data | Dataset | None",
    traffic: "Data | None",
    max_false_rejects: float | str,
    calibration: Literal["split", "cross"] | None,
    sentences: bool,
    onnx: bool,
    int8: bool,
    how: Mapping[str, Any],
) -> "Exported":
    """What `export` and `fit` share."""
    from benchmark.data.dataset import Dataset
    from benchmark.detector.building.export import export
    from benchmark.methods.hardware import settings_restored

    if calibration not in (None, "split", "cross"):
        raise InputError(f"calibration is split or cross, not {calibration!r}")
    with settings_restored():
        return export(
            plan(suite or paths.DEFAULT_SUITE, data=data, needs_ood_rows=False, **how),
            None if traffic is None else Dataset.described(traffic),
            is_default=suite is None,
            budget=_share(max_false_rejects),
            calibration=calibration,
            sentences=sentences,
            runtime="onnx int8" if int8 else "onnx" if onnx else "torch",
        )


def _pop_reading_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Remove the options for reading data from some keywords, and return them."""
    from benchmark.sources.options import ReadOptions

    return {name: keywords.pop(name) for name in ReadOptions.model_fields if name in keywords}


def _share(budget: float | str) -> float:
    """A budget as `--max-false-rejects` takes it: `0.05` or `5%`."""
    try:
        return spelling.share(str(budget).strip())
    except ValueError:
        raise InputError(f"max_false_rejects is a share such as 0.05, not {budget!r:.40}") from None


def _listed(given: Any) -> Any:
    """A lone string is one item, not a sequence of letters."""
    return [given] if isinstance(given, str | Path) else given


def _dataset(data: "Data | Dataset", **reading: Any) -> "Dataset":
    from benchmark.data.dataset import Dataset

    return data if isinstance(data, Dataset) else Dataset.named_by(data, **reading)


def _labelled_log(detector: "Detector", data: Data, reading: Mapping[str, Any]) -> "Rows":
    """A log's rows, with their labels spelled as the detector's intents are."""
    from benchmark.data import logs
    from benchmark.data.dataset import Dataset

    return logs.labelled_rows(Dataset.described(data, **reading), detector.card.intents)


def _queries(data: object, out: str | Path | None, reading: Mapping[str, Any]) -> list[str]:
    """An unlabelled log's texts. It first refuses an `out` that could not be written."""
    from benchmark.data import logs

    if out is not None:
        spreadsheet.check_replaceable(Path(out))
    return logs.queries(logs.unlabelled(data, **reading))


def _detector(detector: SomeDetector, plugins: Paths, device: str = "cpu") -> "Detector":
    from benchmark.detector.detector import Detector

    if isinstance(detector, Detector):
        return detector
    return Detector.load(detector, plugins=_listed(plugins), device=device)


def _name(detector: SomeDetector, otherwise: str = "the detector") -> str:
    """What a message calls a detector."""
    return str(detector) if isinstance(detector, str | Path) else otherwise


def _sources(suites: Paths, results: str | Path | None) -> "list[Source]":
    from benchmark.papers.statements import in_order
    from benchmark.report.sources import gather

    return in_order(gather(list(map(str, suites)), Path(results) if results else None))


def _frame(sources: "Sequence[Source]") -> "pd.DataFrame":
    import pandas as pd

    from benchmark.report import spreadsheets

    lines = list(spreadsheets.cell_lines(sources))
    return pd.DataFrame(lines, columns=spreadsheets.cell_columns(lines))
