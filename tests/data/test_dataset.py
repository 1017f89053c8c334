import json

import pytest
from helpers import demo_rows, suite_file, write, write_rows
from reading_helpers import INPUTS, NINE, rows_of

from benchmark.core.errors import InputError
from benchmark.data import logs
from benchmark.data.aliases import distinctly_named
from benchmark.data.dataset import Dataset
from benchmark.engine import plan
from benchmark.sources.corpus import OOD
from benchmark.suite.loading import load


def test_a_data_set_keeps_the_rows_that_it_hashed_and_a_fresh_one_sees_the_new_file():
    first = Dataset.named_by(write_rows("d.csv", NINE))
    digest = first.summary().digest
    write_rows("d.csv", NINE[:5])
    assert (first.summary().digest, len(first.load().train)) == (digest, 9)
    fresh = Dataset.named_by("d.csv")
    assert len(fresh.load().train) == 5
    assert fresh == first
    assert fresh.summary().digest != digest


def test_a_worker_keeps_the_key_and_refuses_other_rows():
    suite = load(suite_file(), Dataset.named_by(write_rows("d.csv", demo_rows())))
    (work,) = plan.all_work(suite.cells, [0])
    sent = work.model_dump_json()
    assert len(plan.Work.model_validate_json(sent).training.recipe.task.dataset.load().train) > 100
    write_rows("d.csv", demo_rows()[1:])
    training = plan.Work.model_validate_json(sent).training
    assert training.key == work.training.key
    with pytest.raises(InputError, match=r"d\.csv has changed"):
        training.recipe.task.split(0)


def test_a_stored_records_data_set_sees_the_file_as_it_is():
    stored = Dataset.named_by(write_rows("d.csv", NINE)).model_dump(mode="json")
    write_rows("d.csv", NINE[:5])
    assert Dataset.model_validate(stored).summary().train_rows == 5


def test_the_options_that_name_a_stored_suite_are_those_given():
    dataset = Dataset.named_by(write_rows("d.csv", NINE), ood_label=["repair"], text_column="text")
    expected = [("text_column", "text"), ("ood_label", "repair"), ("path", "d.csv")]
    assert list(dataset.model_dump(exclude_none=True).items()) == expected


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ([{"path": "a/d.csv"}, {"path": "./a/d.csv"}, "demo"], ["d.csv", "d.csv", "demo"]),
        ([{"path": "a/d.csv"}, {"path": "b/d.csv"}], ["a/d.csv", "b/d.csv"]),
        ([{"path": "d.xlsx", "sheet": "A"}, {"path": "d.xlsx"}], ["d.xlsx(sheet=A)", "d.xlsx"]),
        ([{"path": "banking"}, "banking"], ["./banking", "banking"]),
    ],
)
def test_different_data_gets_different_names(given, names):
    named = distinctly_named(list(map(Dataset.model_validate, given)))
    assert [str(dataset) for dataset in named] == names


def test_a_parquet_file_gives_its_class_names():
    import datasets

    label = datasets.ClassLabel(names=["oos", "book"])
    features = datasets.Features({"text": datasets.Value("string"), "label": label})
    datasets.Dataset.from_dict({"text": ["a", "b"], "label": [1, 0]}, features).to_parquet(
        "d.parquet"
    )
    assert rows_of("d.parquet") == [("a", "book"), ("b", OOD)]


def test_a_hub_data_set_lists_its_configurations(cli, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    listed = [{"config_name": name, "data_files": f"{name}.csv"} for name in ("small", "plus")]
    write("copy/README.md", f"---\nconfigs: {json.dumps(listed)}\n---\n")
    for name in ("small", "plus"):
        write_rows(f"copy/{name}.csv", NINE)
    cli("audit", "hf://copy").refuses("hf://copy:small", "Choices: small, plus")
    cli("audit", "hf://copy:big").refuses("Choices: small, plus")
    assert rows_of("hf://copy:plus") == NINE


@pytest.mark.parametrize(("label", "intents"), [("greet", ["greet"]), ("oos", [])])
def test_a_log_of_one_class_loads_and_is_audited(cli, label, intents):
    path = write_rows("d.csv", [("hi", label), ("yo", label)])
    assert Dataset.named_by(path).load().intents == intents
    assert json.loads(cli("audit", path, "--json").out)["rows"] == 2


def read_texts(path, options=()):
    return logs.queries(Dataset.described(path, **dict(options)))


LOGS = {
    "plain.txt": "\ufeffhi, you\r\n\r\nquestion\r\nhi, you\r\n",
    "plain.log": "hi, you\nquestion\nhi, you",
    "table.txt": "time\tquery\n1\thi, you\n2\tquestion\n3\t\n4\thi, you\n",
    "column.csv": 'Text\n"hi, you"\nquestion\n"hi, you"\n',
    "some_labels.csv": "text;intent;tag\nhi, you;;\nquestion;ask;\nhi, you;;\n",
    "objects.log": '{"text": "hi, you", "intent": {}}\n{"text": "question"}\n{"text": "hi, you"}',
    "strings.json": '["hi, you", "question", "hi, you"]',
}


@pytest.mark.parametrize("name", LOGS)
def test_the_texts_of_a_log(name):
    assert read_texts(write(name, LOGS[name])) == ["hi, you", "question", "hi, you"]


def test_a_log_takes_the_reading_options_and_any_format(caplog):
    path = write("d.csv", f"when,said\n1,{'x' * 10_001}\n")
    with pytest.raises(InputError, match="--text-column"):
        read_texts(path)
    assert read_texts(path, {"text_column": "said"}) == ["x" * 10_000]
    assert "1 text(s) are cut" in caplog.text
    assert read_texts(write("d.csv", "a b\nc\n"), {"no_header": True}) == ["a b", "c"]
    assert len(read_texts(INPUTS / "rasa_project")) == 9
    with pytest.raises(InputError, match="no texts"):
        read_texts(write("d.txt", "\n"))
