import json
from contextlib import suppress

import pytest
from helpers import suite_file, write
from hypothesis import given
from hypothesis import strategies as st

from benchmark.core.errors import InputError
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS
from benchmark.methods.scorers.knn import Knn
from benchmark.suite import loading

GOOD = """\
seeds: [0]
cells:
  - dataset: demo
    encoder: {name: bilstm, vectors: random}
    loss: ce
    scorer: knn
"""


def load(text, **options):
    return loading.load(write("s.yaml", text), **options)


def keys(text):
    return [(cell.recipe.key, cell.scorer.key) for cell in load(text).cells]


def spelled(cells, axis):
    return [cell.entry.names[axis] for cell in cells]


def test_lists_multiply_and_a_scorer_may_name_its_own_rule():
    scorers = ["knn", {"name": "lof", "threshold": "native"}]
    path = suite_file(
        loss=["ce", "kncl+ce"], scorer=scorers, threshold=["val_ind_f1", "val_ood_f1"]
    )
    cells = loading.load(path).cells
    assert spelled(cells, "threshold") == ["val_ind_f1", "val_ood_f1", "native"] * 2
    assert spelled(cells, "loss") == ["ce"] * 3 + ["kncl+ce"] * 3


@pytest.mark.parametrize(
    "same",
    [
        "{name: ce, lr: 1e-3}",
        "{name: ce, lr: 0.001, epochs: 10}",
        "ce(lr=1e-3)",
        "{stages: [ce]}",
        "{name: ce, label: mine}",
    ],
)
def test_one_setting_has_one_key_however_it_is_written(same):
    assert keys(GOOD.replace("loss: ce", f"loss: {same}")) == keys(GOOD)


def test_stage_keys_chain():
    alone, followed, other = loading.load(suite_file(loss=["kncl", "kncl+ce", "scl+ce"])).cells
    assert alone.recipe.key == followed.recipe.keys[1] != other.recipe.keys[1]


def test_an_added_option_stays_out_of_the_key_while_it_keeps_the_old_behaviour():
    class Later(Knn):
        added_options = {"power": 1}  # noqa: RUF012
        power: int = 1

    assert Later().key == Knn().key != Later(power=2).key


@pytest.mark.parametrize(
    ("registry", "text"),
    [
        (SCORERS, "knn"),
        (SCORERS, "gda(distance=euclidean,normalize=true)"),
        (SCORERS, "sum(of=[energy,knn(k=10)])"),
        (LOSSES, "lmcl(clip=none,scale=20)"),
        (LOSSES, "multitask(losses=[ce,kncl(k=3)],weights=[1,0.5])"),
        (ENCODERS, "transformer(model=a/b-c,trainable_layers=all)"),
    ],
)
def test_a_spelling_reads_back_as_the_same_part(registry, text):
    part = registry.build(text)
    assert str(part) == text
    assert registry.build(json.loads(part.model_dump_json())) == part


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("scorer: knn", "scorrer: knn", ["line 6", "cells[0].scorrer", "did you mean 'scorer'"]),
        ("scorer: knn", "scorer: kNN5", ["line 6", "cells[0].scorer", "did you mean 'knn'"]),
        ("scorer: knn", "scorer: knn\n    scorer: lof", ["line 7", 'duplicate key "scorer"']),
        ("scorer: knn", "scorer: [msp, {name: knn, kk: 3}]", ["scorer[1].kk", "did you mean 'k'"]),
        ("scorer: knn", "scorer: {name: knn, k: 0}", ["scorer.k", "greater than 0"]),
        ("scorer: knn", "scorer: []", ["cells[0].scorer", "at least 1"]),
        ("scorer: knn", "scorer: n_plus_one", ["needs the loss n_plus_one"]),
        ("scorer: knn", "scorer: knn\n    threshold: fixed", ["threshold.value", "required"]),
        ("scorer: knn", "scorer: knn\n    known_ratio: 25", ["line 7", "equal to 1"]),
        ("    scorer: knn\n", "", ["cells[0].scorer", "required"]),
        ("    loss: ce\n", "", ["needs a `loss`"]),
        ("loss: ce", "loss: kncl+cee", ["line 5", "did you mean 'ce'"]),
        ("loss: ce", "loss: n_plus_one", ["lower known_ratio"]),
        ("loss: ce", "loss: multitask(losses=[ce(lr=1),scl])", ["set lr", "multitask stage"]),
        ("loss: ce", "loss: {name: ce, lr: .nan}", ["loss.lr"]),
        ("loss: ce", "loss: !!python/object/apply:os.getcwd []", ["line 5", "tag"]),
        ("loss: ce\n    scorer: knn", "loss: kncl\n    scorer: msp", ["msp needs logits"]),
        ("vectors: random", "vectors: glov", ["did you mean 'glove'"]),
        ("demo", "clinc_ful", ["line 3", "did you mean 'clinc_full'"]),
        ("demo", "demo\n    out_of_scope: drop", ["no out-of-domain rows"]),
        ("seeds: [0]", "seeds: [-1]", ["line 1", "seeds[0]"]),
        ("seeds: [0]", "seeds: 200000", ["limit is 100,000"]),
        ("seeds: [0]", "name: ../elsewhere", ["name"]),
        ("seeds: [0]", "tables: {metrics: ood_f2}", ["did you mean 'ood_f1'"]),
        ("seeds: [0]", "tables: {rows: {A: {scorer: lof}}}", ["no cell fits", "'A'"]),
        ("seeds: [0]", "tables: {baseline: kn}", ["did you mean 'knn'"]),
        ("seeds: [0]", "# " + "x" * 10**6, ["limit is 1 MB"]),
        (GOOD, "- a list", ["a suite is a mapping"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_suite_exits_2_with_its_cause_before_any_training(cli, epochs, old, new, causes):
    said = cli("run", write("s.yaml", GOOD.replace(old, new)))
    said.refuses("s.yaml", *causes)
    assert len(said.err.splitlines()) == 1
    assert not epochs


@pytest.mark.parametrize("scorer", ["energy", "sum(of=[knn,msp])"])
def test_a_scorer_that_needs_logits_is_refused_on_tfidf(cli, scorer):
    cli("run", suite_file(encoder="tfidf", loss=None, scorer=scorer)).refuses("needs logits")


def test_a_huge_grid_is_refused_before_it_is_expanded(cli):
    wide = list(range(1, 1001))
    swept = {"encoder": {"name": "tfidf", "width": wide}, "scorer": {"name": "knn", "k": wide}}
    cli("run", suite_file(shots=wide, **swept)).refuses("1,000,000,000", "100,000")


def test_the_limit_counts_all_grids_and_seeds():
    two_grids = GOOD + GOOD.partition("cells:\n")[2].replace("knn", "lof")
    assert len(load(two_grids, seeds=50_000).cells) == 2
    with pytest.raises(InputError, match=r"cells\[1\].*100,000"):
        load(two_grids, seeds=50_001)


def test_a_row_that_fits_two_cells_is_refused(cli):
    tables = [{"rows": {"KNN": {"scorer": "knn"}}}]
    cli("run", suite_file(loss=["ce", "lmcl"], tables=tables)).refuses("differ in loss")


WORDS = st.sampled_from(
    [
        "name",
        "stages",
        "knn",
        "ce",
        "sum",
        "of",
        "all",
        "threshold",
        "k",
        "path",
        "rows",
        "kncl+ce",
        "ce(",
        "demo",
    ]
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats(-1, 2) | WORDS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize(
    "key", ["dataset", "known_ratio", "encoder", "loss", "scorer", "threshold", "probes", "tables"]
)
@given(value=ANYTHING)
def test_any_suite_is_either_valid_or_refused_in_one_line(key, value):
    with suppress(InputError):
        path = suite_file(tables=[value]) if key == "tables" else suite_file(**{key: value})
        assert loading.load(path).cells


def test_only_prefers_the_plain_part_and_takes_either_of_two_values():
    loaded = loading.load(suite_file(scorer=["knn", "knn(k=9)", "lof(k=9)", "msp"]))
    assert spelled(loaded.only(["scorer=knn"]), "scorer") == ["knn"]
    assert spelled(loaded.only(["scorer=lof", "scorer=knn(k=9)"]), "scorer") == [
        "knn(k=9)",
        "lof(k=9)",
    ]
    with pytest.raises(InputError, match="did you mean 'msp'"):
        loaded.only(["scorer=mps"])


@pytest.mark.parametrize(
    ("setting", "axis", "expected"),
    [
        ("loss.epochs=2", "loss", "kncl(epochs=2)+ce(epochs=2)"),
        ("loss.kncl.k=3", "loss", "kncl(k=3)+ce"),
        ("scorer=lof", "scorer", "lof"),
        ("threshold.alpha=0.1", "threshold", "ind_quantile(alpha=0.1)"),
        ("known_ratio=0.5", "known_ratio", "0.5"),
    ],
)
def test_set_changes_the_suite_and_stores_it_apart(setting, axis, expected):
    changed = load(GOOD.replace("loss: ce", "loss: kncl+ce"), settings=[setting])
    assert spelled(changed.cells, axis) == [expected]
    assert changed.manifest.stem != changed.manifest.name == "s"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "loss.epoch=2"], "did you mean 'epochs'"),
        (["--set", "epochs"], "KEY=VALUE"),
        (["--only", "scrorer=knn"], "did you mean 'scorer'"),
        (["--seeds", "0"], "from 1 up"),
        (["--time-limit", "90"], "such as 45s"),
        (["--device", "tpu"], "unknown device"),
        (["--encoding", "cp1252"], "goes with --data"),
    ],
)
def test_a_bad_flag_is_named(cli, arguments, cause):
    cli("run", suite_file(), *arguments).refuses(cause)


def test_a_shipped_suite_is_found_by_name_or_by_its_usual_path(cli):
    assert loading.locate("smoke") == loading.locate("suites/smoke.yaml")
    cli("run", "smok").refuses("did you mean 'smoke'")


def test_list_names_everything(cli):
    listed = {line.split()[0] for line in cli("list").out.splitlines() if line.strip()}
    assert listed >= {*loading.shipped(), "atis", "demo", *ENCODERS, *LOSSES, *SCORERS, "native"}


def test_set_reaches_the_rule_that_a_scorer_names_for_itself():
    path = suite_file(scorer=["msp", {"name": "knn", "threshold": "ind_quantile"}])
    for setting, rule in {
        "threshold.alpha=0.2": "ind_quantile(alpha=0.2)",
        "threshold=native": "native",
    }.items():
        assert spelled(loading.load(path, settings=[setting]).cells, "threshold") == [rule] * 2


def test_only_keeps_every_cell_that_fits_where_none_is_plain():
    cells = loading.load("quickstart").only(["encoder=transformer"])
    assert {cell.entry.shown("encoder") for cell in cells} == {"MiniLM", "MiniLM + projection"}
