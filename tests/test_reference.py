"""The shipped records, and what is rendered from them."""

import shutil
from pathlib import Path

import pytest
from helpers import public_data
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmark import InputError, load_results, load_rows
from benchmark.core import paths
from benchmark.data.split import Task
from benchmark.results.packs import Folder
from benchmark.results.store import Store
from benchmark.suite import loading


def test_the_reference_holds_nothing_stale_and_stays_small():
    store = Store(paths.REFERENCE)
    manifests = store.manifests()
    assert manifests == [loading.load(manifest.name).manifest for manifest in manifests]
    wanted = {(e.training(s), e.scorer) for m in manifests for e in m.entries for s in m.seeds}
    stored = store.records()
    for path, record in stored.items():
        assert wanted & {(record.key, evaluation.key) for evaluation in record.evaluations}, path
    assert stored.keys() == Folder(paths.REFERENCE / "records").paths()
    assert not list(paths.REFERENCE.glob("*/*.json"))
    assert {record.provenance.device for record in stored.values()} == {"cpu"}
    assert sum(path.stat().st_size for path in paths.REFERENCE.rglob("*.*")) < 35e6


def test_scikit_learn_gives_table_1s_figures_from_the_shipped_rows():
    only = ["loss=kncl+ce", "scorer=knn", "threshold=val_ind_f1"]
    rows = load_rows("clinc_full", only, paths.REFERENCE).query("part == 'test'")
    stored = load_results("clinc_full", results=paths.REFERENCE)
    stored = stored.merge(rows[["loss", "scorer", "threshold", "seed"]].drop_duplicates())
    assert len(stored)
    for cell in stored.itertuples():
        of_seed = rows[rows.seed == cell.seed]
        shares = (
            roc_auc_score(of_seed.is_ood, of_seed.score),
            f1_score(of_seed.is_ood, of_seed.rejected),
        )
        assert (cell.auroc / 100, cell.ood_f1 / 100) == pytest.approx(shares, abs=1e-5)


def test_the_rendered_reference_matches_its_records_byte_for_byte(cli):
    cli("report", "--results", paths.REFERENCE, "--all", "--no-figures", "--csv")
    for name in (
        "tables.md",
        "claims.md",
        "gaps.md",
        "claims.csv",
        "comparison.csv",
        "operating_points.csv",
        "tests.csv",
    ):
        rendered, shipped = Path("runs/report", name), paths.REFERENCE.parent / name
        assert rendered.read_bytes() == shipped.read_bytes()


def test_without_any_rows_the_reference_gives_the_same_comparison(cli):
    shutil.copytree(paths.REFERENCE, "no_rows", ignore=shutil.ignore_patterns("*.npz"))
    cli("report", "clinc_full", "--results", "no_rows", "--no-figures", "--csv")
    lines = Path("runs/report/operating_points.csv").read_text().splitlines()
    shipped = (paths.REFERENCE.parent / "operating_points.csv").read_text().splitlines()
    table1 = [line for line in lines if line.startswith("uninl,1,clinc_full")]
    assert len(table1) == 12
    assert set(table1) <= set(shipped)
    with pytest.raises(InputError, match="--results NEW_FOLDER"):
        load_rows("clinc_full", results="no_rows")


@pytest.mark.parametrize("ratio", [0.5, 0.75])
def test_a_linear_svm_confirms_that_n_plus_one_lies_far_above_the_paper(ratio):
    public_data("clinc_full")
    split = Task(dataset="clinc_full", known_ratio=ratio).split(seed=0)
    train = split.train.joined(split.outside.take(slice(4000)))
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=0))
    predicted = model.fit(train.texts, split.labels(train)).predict(split.test.texts)
    f1 = 100 * f1_score(split.labels(split.test), predicted, average=None)

    stored = load_results("gda_supervised", results=paths.REFERENCE)
    ours = stored.set_index(["known_ratio", "loss", "threshold", "seed"]).sort_index()
    ours = ours.loc[ratio, "n_plus_one(ood_rows=4000)", "native", 0]
    assert (f1[:-1].mean(), f1[-1]) == pytest.approx((ours.ind_f1, ours.ood_f1), abs=3)
