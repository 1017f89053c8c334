"""Write the stored figures into the README and the manual.

    python tools/update_docs.py

Run it after `update_reference.py`, or after `speed --out reports/speed.json`.
"""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from benchmark.core import paths
from benchmark.report.pivot import pivots
from benchmark.report.sources import gather
from benchmark.speed import measure

REPORTS = paths.REFERENCE.parent
ROOT = REPORTS.parent


def updated_pages() -> dict[Path, str]:
    """The text of each page that shows stored figures, with today's figures in it."""
    updates = {
        "README.md": with_findings,
        "docs/studies.md": with_seed_counts,
        "docs/performance.md": with_speed,
    }
    return {ROOT / name: update(read(ROOT / name)) for name, update in updates.items()}


def with_findings(readme: str) -> str:
    """The table of claims, and the sentences on how near the three main tables come."""
    header = ["Claim", "Finding", "Holds", "Paper", "Ours", "Range"]
    header_line, *lines = (f"| {' | '.join(row)} |" for row in [header, *claim_rows()])
    readme = with_table(readme, "Claim", "\n".join([header_line, "|---" * 6 + "|", *lines]))
    _, gaps, correlations, _ = zip(*reported_rows("Mean gap")[:3], strict=True)
    for opening, figures in {"off by": gaps, "correlations are": correlations}.items():
        three_figures = rf"{opening} \S+, \S+ and -?\d+\.\d+"
        readme = replaced(three_figures, "{} {}, {} and {}".format(opening, *figures), readme)
    return readme


def claim_rows() -> Iterator[list[str]]:
    readings: dict[str, list[dict[str, str]]] = {}
    for line in csv.DictReader(read(REPORTS / "claims.csv").splitlines()):
        readings.setdefault(line["claim"], []).append(line)
    for claim, (_, finding, holds, _) in zip(readings, reported_rows("Finding"), strict=True):
        main, figures = readings[claim][0], ["\N{EN DASH}"] * 3
        if main["low"]:
            paper, ours, low, high = (
                f"{float(main[name]):+.1f}" for name in ("published", "gain", "low", "high")
            )
            gains = [float(line["gain"]) for line in readings[claim]]
            figures = [
                paper,
                f"{ours} ({low} to {high})",
                f"{min(gains):+.1f} to {max(gains):+.1f}",
            ]
        yield [claim, finding, holds, *figures]


def with_seed_counts(studies: str) -> str:
    """In each suite's row, how many seeds the cells of its tables have."""
    for source in gather(results=paths.REFERENCE):
        shown = [entry for pivot in pivots([source]) for entry in pivot.grid.cells.values()]
        counts = [len(source.results(entry)) for entry in shown]
        finished = " to ".join(map(str, sorted({min(counts), max(counts)})))
        seeds = f"{finished} of {len(source.manifest.seeds)}"
        studies = replaced(
            rf"(\| `{source.manifest.name}` \|[^|]*\|)[^|]*", rf"\1 {seeds} ", studies
        )
    return studies


def with_speed(performance: str) -> str:
    return with_table(performance, "Part", measure.table(json.loads(read(REPORTS / "speed.json"))))


def reported_rows(heading: str) -> list[list[str]]:
    """The body of the first table in `reports/tables.md` that has this heading."""
    paragraphs = read(REPORTS / "tables.md").split("\n\n")
    table = next(text for text in paragraphs if re.match(rf".*\| +{heading} +\|", text))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def with_table(page: str, first_heading: str, table: str) -> str:
    return replaced(rf"\| {first_heading} +\|.*(\n\|.*)*", table.replace("\\", r"\\"), page)


def replaced(pattern: str, replacement: str, page: str) -> str:
    page, count = re.subn(pattern, replacement, page)
    if count != 1:
        raise ValueError(f"the page has {count} places for {pattern}, and needs one")
    return page


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


if __name__ == "__main__":
    for path, text in updated_pages().items():
        path.write_text(text, encoding="utf-8")
