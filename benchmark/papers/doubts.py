"""What the lab's loss and the word vectors change in Table 1, as `uninl_doubts.yaml` plans it."""

from collections.abc import Sequence

from benchmark.papers.reruns import Cells, cells_of
from benchmark.papers.statements import Rerun
from benchmark.papers.verdicts import gain_box
from benchmark.report.pivot import Pivot
from benchmark.report.render.sheet import Row, Sheet, plain_columns
from benchmark.report.results import figure_box
from benchmark.results.metric_names import METRICS
from benchmark.results.statistics import BySeed, Paired, mean_by_seed

MAIN, LAB_LOSS, RANDOM = "Table 1", "The lab's loss", "Random vectors"
CAPTION = (
    "On CLINC-Small, as the mean over the four scorers, and over the seeds that both runs have. "
    "The difference has its 95% interval."
)


def doubt_sheets(pivots: Sequence[Pivot]) -> list[Sheet]:
    """Each variant's means beside the main run's, if the study has run."""
    cells = {
        name: cells_of(Rerun(text=name, suites=("uninl_doubts",), where={"encoder": name}), pivots)
        for name in (MAIN, LAB_LOSS, RANDOM)
    }
    measures = {
        f"{LAB_LOSS}: validation {METRICS[metric]} of SCL and KNCL": [
            _mean(cells[name], ("SCL", "KNCL"), metric, "validation") for name in (MAIN, LAB_LOSS)
        ]
        for metric in ("ood_f1", "auroc")
    }
    for metric in ("ood_f1", "ood_recall_at_5", "auroc"):
        means = {
            loss: [_mean(cells[name], (loss,), metric, "test") for name in (MAIN, RANDOM)]
            for loss in ("CE", "SCL", "KNCL")
        }
        measures[f"{RANDOM}: {METRICS[metric]} of CE"] = means["CE"]
        for rival in ("CE", "SCL"):
            pairs = zip(means["KNCL"], means[rival], strict=True)
            gains = [Paired.of(kncl, other).by_seed for kncl, other in pairs]
            measures[f"{RANDOM}: KNCL's gain over {rival} in {METRICS[metric]}"] = gains
    rows = [
        _row(name, main, variant)
        for name, (main, variant) in measures.items()
        if main.keys() & variant
    ]
    columns = plain_columns(MAIN, "The variant", "Difference")
    title = "Two doubts about UniNL's Table 1"
    return [Sheet("doubts", title, CAPTION, "Measure", columns, rows)] if rows else []


def _mean(cells: Cells, losses: Sequence[str], metric: str, part: str) -> BySeed:
    chosen = [cell for place, cell in cells.items() if place.row.split(" / ")[1] in losses]
    return mean_by_seed([Paired(cell.values(metric, part)) for cell in chosen]).by_seed


def _row(name: str, main: BySeed, variant: BySeed) -> Row:
    difference = Paired.of(variant, main)
    shared = [{seed: values[seed] for seed in difference.by_seed} for values in (main, variant)]
    return Row(name, [*map(figure_box, shared), gain_box(difference)])
