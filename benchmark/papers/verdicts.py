"""What the claims come to: a sentence for each, a table of its gains, and `claims.csv`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from benchmark.papers.claims import VIEWS, Finding
from benchmark.papers.reruns import tables_of
from benchmark.papers.statements import papers
from benchmark.report.pivot import Pivot
from benchmark.report.render.glossary import GLOSSARY
from benchmark.report.render.sheet import MISSING, Box, Link, Row, Sheet, bracketed, plain_columns
from benchmark.report.supplement import CLAIMS_FILE
from benchmark.results.source import Source
from benchmark.results.statistics import Paired

COLUMNS = ["claim", "reading", "metric", "gain", "low", "high", "n", "published", "outcome"]
CAPTION = (
    "A reading is one stored run under one view, and a gain is the mean over the claim's rows and "
    "settings. A reading holds if the gain's 95% interval lies above zero, both over the paper's "
    "runner-up and over our strongest rival, and is reversed if either lies below. IND accuracy "
    f"may lose a point. No interval is corrected for their number. {CLAIMS_FILE} has every gain."
)


def verdict_sheets(found: Sequence[Finding], pivots: Sequence[Pivot]) -> list[Sheet]:
    """A row for each claim that is covered, if any is."""
    rows = []
    for finding in found:
        outcomes, details = list(finding.outcomes.values()), gain_sheet(finding)
        counts = f"{outcomes.count('holds')} of {len(outcomes)}", str(outcomes.count("reversed"))
        boxes = list(map(Box, (_verdict(finding), *counts)))
        rows.append(Row(finding.name, boxes, Link(details.name, details.title, CLAIMS_FILE)))
    if ratios := _speed_ratios(pivots):
        speed = papers().speed_claim
        times = ", and ".join(f"{_times(ratio)} than {rival}" for rival, ratio in ratios.items())
        yours = runs_of_yours(pivot.source for pivot in tables_of(speed.suite, pivots))
        said = " ".join([f"{speed.fast} is {times}.", *yours])
        rows.append(Row.of(speed.text, [said, MISSING, MISSING]))
    columns = plain_columns("Finding", "Holds", "Reversed")
    note = f"{papers().runs_in_words} {GLOSSARY}"
    caption = f"{CAPTION} {note}"
    sheet = Sheet(
        "verdicts", "Verdicts", caption, "Claim", columns, rows, prose=True, footnote=note
    )
    return [sheet] if rows else []


def runs_of_yours(sources: Iterable[Source]) -> list[str]:
    """One sentence that names the user's runs among these sources, or none if there are none."""
    names = dict.fromkeys(
        f"{s.manifest.name} from {s.origin}" for s in sources if not s.is_reference
    )
    return [f"That counts {' and '.join(names)}."] if names else []


def _verdict(finding: Finding) -> str:
    """The sentence of `papers.yaml` while the reference bears it out, and else a generated one."""
    yours = runs_of_yours(finding.sources)
    if not yours and finding.spelled_outcomes == finding.claim.outcomes:
        return finding.claim.finding
    holding = [view for (_, view), outcome in finding.outcomes.items() if outcome == "holds"]
    if not any(gain.lead.has_interval for gain in finding.gains):
        said = "No reading has an interval yet."
    elif len(holding) == len(finding.outcomes):
        said = "It holds under every reading."
    elif holding:
        runs = Counter(view for _, view in finding.outcomes)
        views = [f"{view}, {count} of {runs[view]}" for view, count in Counter(holding).items()]
        said = f"It holds only under these views, in so many runs: {'; '.join(views)}."
    else:
        said = "It holds under no reading."
    return " ".join([said, *yours])


def gain_box(gain: Paired, published: float | None = None) -> Box:
    """A mean difference, with its 95% interval if it has one."""
    text = mean = f"{gain.mean:+.2f}"
    parts = {"difference": mean, "from": "", "to": "", "seeds": str(gain.n)}
    if gain.has_interval:
        low, high = gain.interval()
        text = f"{mean} {bracketed((low, high))}"
        parts |= {"from": f"{low:+.2f}", "to": f"{high:+.2f}"}
    in_paper = "" if published is None else f"{published:+.2f}"
    return Box(f"{text}, n = {gain.n}", published=in_paper, parts=parts)


def gain_sheet(finding: Finding) -> Sheet:
    """A column for each view, and a row for each run and rival."""
    views = [view for view in VIEWS if any(gain.view == view for gain in finding.gains)]
    by_row: dict[str, list[Box]] = {}
    for gain in finding.gains:
        box = gain_box(gain.lead, gain.published)
        if not gain.rival:
            outcome = finding.outcomes[gain.run, gain.view.name]
            parts = box.parts | {"outcome": outcome}
            box = replace(box, text=f"{box.text}: {outcome}", parts=parts)
        boxes = by_row.setdefault(gain.run + gain.against, [Box(MISSING)] * len(views))
        boxes[views.index(gain.view)] = box
    rows = [Row(name, boxes) for name, boxes in by_row.items()]
    said = _verdict(finding)
    caption = (
        f"{said} Each mean gain is in points, with its 95% interval over seeds. It is over the "
        "paper's runner-up, unless the row names our strongest rival. A reading holds if both "
        f"intervals lie above {finding.claim.needed:g}, and is reversed if either lies below."
    )
    name, title = f"claim_{finding.number}", f"Claim {finding.number}. {finding.name}"
    columns = plain_columns(*(view.name for view in views))
    return Sheet(name, title, caption, "Run", columns, rows, summary=said)


def lines(found: Sequence[Finding], pivots: Sequence[Pivot]) -> Iterator[dict[str, Any]]:
    """The lines of `claims.csv`. A reading's two gains have the same outcome."""
    for finding in found:
        for gain in finding.gains:
            low, high = gain.lead.interval() if gain.lead.has_interval else (None, None)
            figures = {
                "gain": gain.lead.mean,
                "low": low,
                "high": high,
                "published": gain.published,
            }
            yield {name: value and round(value, 4) for name, value in figures.items()} | {
                "claim": finding.name,
                "reading": f"{gain.run}, {gain.view.name}{gain.against}",
                "metric": gain.metric,
                "n": gain.lead.n,
                "outcome": finding.outcomes[gain.run, gain.view.name],
            }
    speed = papers().speed_claim
    for rival, ratio in _speed_ratios(pivots).items():
        seeds = len(tables_of(speed.suite, pivots)[0].source.manifest.seeds)
        line = {"claim": speed.text, "reading": f"against {rival}", "metric": "times_faster"}
        yield line | {"gain": round(ratio, 4), "n": seeds, "published": speed.factor}


def _speed_ratios(pivots: Sequence[Pivot]) -> dict[str, float]:
    """How many times faster the claim's scorer is than each of its rivals."""
    claim = papers().speed_claim
    seconds = {
        row: fmean(values.values())
        for pivot in tables_of(claim.suite, pivots)
        for row in pivot.grid.rows
        if (values := pivot.values(row, pivot.grid.columns[0], "score_seconds"))
    }
    if not {claim.fast, *claim.rivals} <= seconds.keys():
        return {}
    return {name: seconds[row] / seconds[claim.fast] for row, name in claim.rivals.items()}


def _times(ratio: float) -> str:
    return f"{ratio:.1f} times faster" if ratio >= 1 else f"{1 / ratio:.1f} times slower"
