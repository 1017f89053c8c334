"""What a label means: its spellings, out-of-domain names, and which column holds it."""

import json
from itertools import product

import pytest
from helpers import write, write_rows
from reading_helpers import INPUTS, NINE, audit_of, rows_of

from benchmark.core.errors import InputError
from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.sources.corpus import OOD
from benchmark.sources.labels import label_key, near_misses

INTENTS = ("opening_hours", "rent_bike", "repair")


def log_labels(path, intents=INTENTS, **options):
    return list(logs.labelled_rows(Dataset.described(path, **options), intents).intents)


def table(header, rows):
    return write("d.csv", "\n".join([header, *(",".join(row) for row in rows)]))


@pytest.mark.parametrize(
    "spellings",
    [
        ["pay_fine", "Pay Fine", "payFine", "PAY-FINE", "pay  fine", "pay.fine", " pay\u200b_fine"],
        ["1", "1.0", "01", "\N{FULLWIDTH DIGIT ONE}"],
        ["step 2", "Step_2", "step2"],
    ],
)
def test_spellings_of_one_label_share_a_key(spellings):
    assert len(set(map(label_key, spellings))) == 1


def test_different_labels_keep_different_keys():
    labels = [
        "1",
        "-1",
        "1.1",
        "1.10",
        "11",
        "q_1_12",
        "q_11_2",
        "C",
        "C++",
        "C#",
        "a/b",
        "ab",
        "-",
    ]
    assert len(set(map(label_key, labels))) == len(labels)


def test_the_commonest_spelling_names_an_intent():
    path = write_rows("d.csv", [("hire one", "Rent  Bike"), ("rent one", "rent\u200b bike"), *NINE])
    report = audit_of(path)
    assert report["intents"] == {"opening_hours": 3, "rent_bike": 5, "repair": 3}
    assert report["findings"]["case_only"][0].startswith("rent_bike: 'rent_bike', 'Rent  Bike'")


def test_labels_that_only_look_alike_or_out_of_domain_are_asked_about(cli):
    path = INPUTS / "labels_that_differ.csv"
    doubtful = ["none_of_the_above", "unrecognised/transaction", "re-sign", "resign"]
    cli("audit", path).refuses(*(f"--intent-label {label}" for label in doubtful))
    assert len(audit_of(path, intent_label=doubtful)["intents"]) == 6


@pytest.mark.parametrize("pair", [("UTC-5", "UTC5"), ("UTC-5", "UTC_5"), ("a_part", "apart")])
def test_labels_whose_words_differ_are_never_merged(cli, pair):
    path = write_rows("d.csv", [("x", pair[0]), ("y", pair[1])])
    cli("audit", path).refuses("could be one intent")
    assert rows_of(path, intent_label=pair) == [("x", pair[0]), ("y", pair[1])]
    assert rows_of(path, ood_label=pair[1]) == [("x", pair[0]), ("y", OOD)]
    assert log_labels(path, pair) == list(pair)


def test_a_run_names_every_merge_and_every_label_that_it_takes_as_ood(cli):
    path = write_rows("d.csv", [*NINE, ("hire one", "RentBike"), ("eh", "Unmatched")])
    said = cli("run", "quickstart", "--data", path, "--dry-run").err
    assert "'RentBike' as 'rent_bike'" in said
    assert "'Unmatched' mark out-of-domain" in said


def test_a_cluster_is_refused_until_it_is_renamed(cli):
    path = write_rows("d.csv", [*NINE, ("gift cards", "cluster_006")])
    cli("audit", path).refuses("'cluster_006'", "Rename")


def test_a_slip_is_found_among_many_intents():
    words = ["".join(letters) for letters in product("bdfgk", "aeiou", "lmnp", "aeiou", "rst")]
    intents = [f"{word}_{word[::-1]}_request" for word in words]
    assert ("bamar_ramab_requst", "bamar_ramab_request") in near_misses(
        ["bamar_ramab_requst"], intents
    )


def test_a_test_file_may_spell_its_labels_otherwise():
    write_rows("d/train.csv", NINE)
    write_rows("d/test.csv", [("hire one", "Rent Bike")])
    assert rows_of("d", "test") == [("hire one", "rent_bike")]


def test_a_logs_labels_match_the_detectors():
    path = write_rows("d.csv", [("a", "Rent Bike"), ("b", "REPAIR"), ("c", "1.0"), ("d", "OOS")])
    assert log_labels(path, [*INTENTS, "1"]) == ["rent_bike", "repair", "1", OOD]


@pytest.mark.parametrize(
    "label",
    ["None", "fallback", "outofscope", "Out-Of-Scope", "Default Fallback Intent", "no_match",
     "AMAZON.FallbackIntent", "out_of_scope/weather", "NO_NODES_DETECTED"],
)  # fmt: skip
def test_a_usual_name_is_out_of_domain_unless_it_is_declared_an_intent(label):
    path = write_rows("d.csv", [*NINE, ("eh", label)])
    assert rows_of(path) == sorted([*NINE, ("eh", OOD)])
    assert ("eh", label) in rows_of(path, intent_label=label.upper())


def test_camel_case_and_rasas_own_spelling_are_out_of_domain():
    assert audit_of(INPUTS / "ood_label_camel_case.tsv")["ood_rows"] == 2
    path = write("nlu.yml", "nlu:\n- intent: outofscope\n  examples: |\n    - eh\n")
    assert rows_of(path) == [("eh", OOD)]


@pytest.mark.parametrize("label", ["other", "Unknown", "N/A", "-1", "fallback to human", "misc/x"])
def test_a_doubtful_name_is_asked_about_and_either_answer_works(cli, label):
    path = write_rows("d.csv", [*NINE, ("eh", label), ("hm", "other_accounts"), ("no", "oos")])
    said = cli("audit", path)
    said.refuses(repr(label))
    for flag, ood_rows in [("--ood-label", 2), ("--intent-label", 1)]:
        report = json.loads(cli("audit", path, "--json", *said.advice(flag)).out)
        assert report["ood_rows"] == ood_rows


def test_in_a_log_the_detector_settles_a_doubtful_name():
    path = write_rows("d.csv", [*NINE[:1], ("eh", "Other")])
    assert log_labels(path, [*INTENTS, "other"])[1] == "other"
    assert log_labels(path)[1] not in INTENTS


@pytest.mark.parametrize("slip", ["opening_huors", "rent_bikes", "bike_rent"])
def test_a_slip_for_an_intent_is_not_counted_as_out_of_domain(slip):
    path = write_rows("d.csv", [*NINE, ("eh", slip)])
    with pytest.raises(InputError, match=f"nearly .* --ood-label {slip}"):
        log_labels(path)
    assert log_labels(path, ood_label=slip)[-1] == OOD


def test_a_log_with_none_of_the_intents_is_refused():
    with pytest.raises(InputError, match="known intent"):
        log_labels(write_rows("d.csv", [("a", "0"), ("b", "1")]))


@pytest.mark.parametrize("name", ["true_intent", "Gold label", "intent_correct", "should be"])
def test_a_second_column_of_labels_is_asked_about(cli, name):
    path = table(f"text,intent,{name}", [(text, "repair", intent) for text, intent in NINE[:2]]
                 + [(text, intent, intent) for text, intent in NINE[2:]])  # fmt: skip
    said = cli("audit", path)
    said.refuses("could each be the label")
    assert said.advice("--label-column") == ["--label-column", name]
    assert rows_of(path, label_column=name) == NINE


def test_a_column_of_predictions_is_no_rival():
    rows = [(text, intent, "repair", "0.9") for text, intent in NINE]
    path = table("text,intent,predicted_intent,confidence", rows)
    assert log_labels(path) == [intent for _, intent in NINE]


def test_a_bots_own_answers_are_not_taken_for_a_logs_labels():
    path = table("text,intent,confidence", [(text, intent, "0.9") for text, intent in NINE])
    with pytest.raises(InputError, match=r"own answers.*--label-column intent"):
        log_labels(path)
    assert len(log_labels(path, label_column="intent")) == 9


@pytest.mark.parametrize("label", ["<none>", "[None]", "(none)", "_none_", "__oos__"])
def test_a_usual_ood_label_in_brackets_is_ood(label):
    assert audit_of(write_rows("d.csv", [*NINE, ("sing", label)]))["ood_rows"] == 1


@pytest.mark.parametrize("label", ["oos_weather", "input.unknown", "anything_else", "<unk>", "?"])
def test_a_label_that_may_be_ood_is_asked_about(cli, label):
    cli("audit", write_rows("d.csv", [*NINE, ("sing", label)])).refuses("--ood-label")


def log_with(header, *more):
    lines = [",".join([*row, *rest]) for row, *rest in zip(NINE, *more, strict=True)]
    return write("log.csv", "\n".join([f"text,intent,{header}", *lines]))


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("confidence,bot_response", [["0.9"] * 9, ["Hello"] * 9]),
        ("confidence,prediction_time", [["0.9"] * 9, ["12ms"] * 9]),
        ("nlu_confidence", [["0.9"] * 9]),
        ("bot_should_say", [["repair"] * 9]),
        ("should_be", [["oos", "", ""] * 3]),
    ],
)
def test_a_log_whose_intent_may_be_the_bot_s_answer_is_asked_about(header, columns):
    with pytest.raises(InputError, match="--label-column"):
        logs.labelled_rows(Dataset.described(log_with(header, *columns)), INTENTS)


@pytest.mark.parametrize("more", [[], ["--fill-down"]])
def test_a_column_of_corrections_is_not_filled_down(cli, more):
    path = log_with("correction", ["repair", "", ""] * 3)
    cli("audit", path, "--label-column", "correction", *more).refuses("copy 'intent'")
