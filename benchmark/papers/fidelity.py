"""How close our figures and counts come to the published ones."""

from statistics import fmean

from benchmark.data.catalogue import Counts, catalogue
from benchmark.papers.answers import Answers, mean_gap
from benchmark.papers.statements import DataTable, papers, title
from benchmark.report.published import published
from benchmark.report.render.sheet import MISSING, Box, Row, Sheet, plain_columns
from benchmark.results.metric_names import is_seconds
from benchmark.results.statistics import rank_correlation

COUNTS = {
    "vocabulary": "Vocabulary",
    "mean_length": "Words per text",
    "intents": "Intents",
    "train": "Training rows",
    "validation": "Validation rows",
    "test": "Test rows",
    "test_in_train": "Test texts also in train",
}


def fidelity_sheets(ours: Answers) -> list[Sheet]:
    """For each published table of percentages, our mean gap and the agreement in order."""
    rows = []
    for table in papers().tables:
        found = {f: a for f, a in ours.items() if f.is_in(table) and not is_seconds(f.metric)}
        if found:
            total = sum(figure.is_in(table) for figure in published())
            texts = [f"{mean_gap(found):.1f}", _rank_agreement(found), f"{len(found)} of {total}"]
            rows.append(Row.of(title(table), texts))
    caption = (
        "The gap is the mean absolute difference from the published figures, in points. The rank "
        "correlation is Spearman's, of the methods by OOD F1, averaged over the table's settings."
    )
    columns = plain_columns("Mean gap", "Rank correlation", "Figures")
    sheet = Sheet("fidelity", "Nearness to the published tables", caption, "Table", columns, rows)
    return [sheet] if rows else []


def _rank_agreement(answers: Answers) -> str:
    settings: dict[tuple[str, float], list[tuple[float, float]]] = {}
    for figure, answer in answers.items():
        if figure.metric == "ood_f1":
            pair = answer.mean, float(answer.printed)
            settings.setdefault((figure.dataset, figure.known_ratio), []).append(pair)
    found = [rank_correlation(*zip(*methods, strict=True)) for methods in settings.values()]
    defined = [value for value in found if value is not None]
    return f"{fmean(defined):z.2f}" if defined else MISSING


def data_sheet(table: DataTable) -> Sheet:
    """Our counts of the data beside a paper's."""
    entries = {name: catalogue()[name] for name in table.counts}
    ours = {name: _counts(entry.counts, table.with_out_of_scope) for name, entry in entries.items()}
    rows = [
        Row(
            label,
            [Box(f"{ours[n][key]:g}", published=str(table.counts[n].get(key, ""))) for n in ours],
        )
        for key, label in COUNTS.items()
    ]
    caption = (
        f"Our counts, {'with' if table.with_out_of_scope else 'without'} CLINC's out-of-scope "
        "rows, and the paper's in parentheses. Words are what white space parts in the in-domain "
        "training texts. ATIS is counted after its validation rows leave the training file."
    )
    columns = plain_columns(*(entry.title for entry in entries.values()))
    return Sheet(f"{table.paper}_data", f"{title(table)} (data)", caption, "Count", columns, rows)


def _counts(counts: Counts, with_out_of_scope: bool) -> dict[str, float]:
    found = counts.model_dump()
    for part, rows in zip(("train", "validation", "test"), counts.out_of_scope, strict=True):
        found[part] += rows if with_out_of_scope else 0
    return found
