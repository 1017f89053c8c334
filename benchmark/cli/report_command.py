import logging
import shutil
import textwrap
from argparse import Namespace

from benchmark import api
from benchmark.report.contents import Report
from benchmark.report.render import latex
from benchmark.report.render.markdown import plain
from benchmark.report.render.screen import screen

log = logging.getLogger(__name__)


def execute(arguments: Namespace) -> None:
    """Write the report, and print its tables or its summary."""
    report = api.write_report(
        *arguments.suites,
        results=arguments.results,
        out=arguments.out,
        latex=arguments.latex,
        csv=arguments.csv,
        html=arguments.html,
        figures=not arguments.no_figures,
        all=arguments.all,
        baseline=arguments.baseline,
        rows=arguments.rows,
    )
    if arguments.summary:
        print(_summary(report, arguments), flush=True)
        return
    if report.supplement.summary and not arguments.latex:
        print(textwrap.fill(" ".join(report.supplement.summary), 100), end="\n\n")
    print(*map(latex.table if arguments.latex else plain, report.tables), sep="\n", flush=True)
    log.info("The report is in %s", arguments.out)


def _summary(report: Report, arguments: Namespace) -> str:
    opening = report.opening
    written = {
        "report.html": arguments.html,
        "tables.md": True,
        "tables/*.tex": arguments.latex,
        "*.csv": arguments.csv,
        "figures/": (arguments.out / "figures").is_dir(),
    }
    names = ", ".join(name for name, asked in written.items() if asked)
    sentences = [*opening.sentences, f"The report is in {arguments.out}: {names}"]
    sheet = opening.sheet if opening.sheet and not opening.sheet.prose else None
    return screen(sheet, sentences, shutil.get_terminal_size().columns)
