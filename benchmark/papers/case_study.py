"""The GDA paper's Table 4. It quotes the data set, so it is only made where the data is at hand."""

from benchmark.data.catalogue import catalogue
from benchmark.report.render.sheet import Row, Sheet, plain_columns
from benchmark.results.source import Source

CREDIT = "The sentences are from SNIPS (Coucke et al., 2018)."


def case_study(source: Source | None) -> list[Sheet]:
    """The OOD rows that the softmax is surest of, with their texts."""
    result = source and source.first_result(dataset="snips", known_ratio="0.75", loss="ce")
    if not source or not result or not catalogue()["snips"].is_at_hand():
        return []
    test = catalogue()["snips"].load().parts["test"]
    texts = dict(zip(test.numbers, test.texts, strict=True))
    rows = []
    for probe in source.probes(result, "overconfident"):
        for case in probe.findings["cases"]:
            figures = f"{case['confidence']:.6f}", f"{case['ind_rows_nearer']:.0f}%"
            rows.append(Row.of(texts[case["row"]], [case["intent"], case["predicted"], *figures]))
    caption = (
        f"The OOD test rows of SNIPS-75% that the softmax is surest of, under seed "
        f"{result.record.seed}. The last column is the share of in-domain test rows with a "
        f"smaller Mahalanobis distance. {CREDIT}"
    )
    columns = plain_columns("True intent", "Taken for", "Softmax", "IND rows nearer")
    title = "GDA paper, Table 4"
    return [Sheet("case_study", title, caption, "Text", columns, rows, footnote=CREDIT)]
