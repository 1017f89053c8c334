"""Each bot's format: any rows survive it, and no damage to a file ends in a traceback."""

import csv
import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import (
    BIKES,
    INTENTS,
    NINE,
    QUICK,
    damaged,
    notices_of,
    pairs,
    rows_of,
    write_json,
    write_zip,
)

from benchmark.core.errors import InputError
from benchmark.data.dataset import Dataset
from benchmark.sources.corpus import OOD


def rasa_yaml(intents):
    blocks = (
        f"- intent: {name}\n  examples: |\n" + "".join(f"    - {text}\n" for text in texts)
        for name, texts in intents.items()
    )
    return "nlu:\n" + "".join(blocks)


def rasa_project(intents):
    for name, texts in intents.items():
        write(f"out/data/nlu/{name}.yml", rasa_yaml({name: texts}))
    write("out/domain.yml", "intents: [a, b]\n")
    write("out/endpoints.yml", "nlu:\n  url: ${NLU}\n")
    write("out/data/stories.yml", "stories:\n- story: a\n  steps:\n  - intent: nlu_fallback\n")
    write("out/tests/nlu.yml", rasa_yaml({"held_back": ["no"]}))
    return "out"


def rasa_markdown(intents):
    blocks = (f"## intent:{n}\n" + "".join(f"- {t}\n" for t in ts) for n, ts in intents.items())
    return write("out/nlu.md", "<!-- a\n- b -->\n" + "".join(blocks) + "## synonym:a\n- b\n")


def snips(intents):
    documents = [{"type": "intent", "name": n, "utterances": ts} for n, ts in intents.items()]
    documents.append({"type": "entity", "name": "city", "values": ["Oslo"]})
    return write("out/d.yaml", "".join(f"---\n{json.dumps(item)}\n" for item in documents))


def dialogflow_es(intents, language="en"):
    write_json("out/agent.json", {"language": "en"})
    for number, (name, texts) in enumerate(intents.items()):
        write_json(f"out/intents/{number}.json", {"name": name, "fallbackIntent": name == "Lost"})
        phrases = [{"data": [{"text": t[:2]}, {"text": t[2:], "meta": "@a"}]} for t in texts]
        write_json(f"out/intents/{number}_usersays_{language}.json", phrases)
    return "out"


def dialogflow_cx(intents):
    rows = [(name, "en", f"({text})[@sys.any, a]") for text, name in pairs(intents)]
    with write("out/d.csv", "").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("Intent Display Name", "Language", "Phrase"), *rows])
    return "out/d.csv"


def seq_in(intents, prefix="train/"):
    write(f"out/{prefix}seq.in", "".join(f"{text}\n" for text, _ in pairs(intents)))
    write(f"out/{prefix}label", "".join(f"{name}\r\n" for _, name in pairs(intents)))
    return "out"


def rows(intents):
    return [{"text": text, "intent": name} for text, name in pairs(intents)]


def watson(intents):
    listed = [{"intent": n, "examples": [{"text": t} for t in ts]} for n, ts in intents.items()]
    return {"intents": listed, "dialog_nodes": []}


def autointent(intents):
    names = list(intents)
    return {
        "train": [{"utterance": t, "label": names.index(name)} for t, name in pairs(intents)],
        "intents": [{"id": number, "name": name} for number, name in enumerate(names)],
    }


def snips_json(intents):
    said = {n: {"utterances": [{"data": [{"text": t}]} for t in ts]} for n, ts in intents.items()}
    return {"intents": said}


AS_JSON = {
    "rasa": lambda bot: {"rasa_nlu_data": {"common_examples": rows(bot)}},
    "luis": lambda bot: {"intents": [{"name": name} for name in bot], "utterances": rows(bot)},
    "clu": lambda bot: {"assets": {"utterances": rows(bot)}},
    "watson": watson,
    "watson actions": lambda bot: {"workspace": watson(bot)},
    "autointent": autointent,
    "snips json": snips_json,
    "patterns": lambda bot: {"intents": [{"tag": n, "patterns": ts} for n, ts in bot.items()]},
    "bare patterns": lambda bot: [{"name": n, "Examples": ts} for n, ts in bot.items()],
    "keyed": lambda bot: bot,
    "keyed objects": lambda bot: {n: {"patterns": ts, "responses": []} for n, ts in bot.items()},
    "under a key": lambda bot: {"version": 1, "data": rows(bot), "authors": ["a"]},
    "by column": lambda bot: {key: [row[key] for row in rows(bot)] for key in ("text", "intent")},
}
WRITERS = {
    "rasa project": rasa_project,
    "rasa project zip": lambda bot: write_zip("d.zip", rasa_project(bot), "bot-main/"),
    "rasa markdown": rasa_markdown,
    "snips": snips,
    "dialogflow es": dialogflow_es,
    "dialogflow es zip": lambda bot: write_zip("d.zip", dialogflow_es(bot)),
    "dialogflow es intents": lambda bot: f"{dialogflow_es(bot)}/intents",
    "dialogflow cx": dialogflow_cx,
    "fasttext": lambda bot: write("d.txt", "".join(f"__label__{n} {t}\n" for t, n in pairs(bot))),
    "fasttext after": lambda bot: write(
        "d.train", "".join(f"{t}\t__label__{n}\r\n" for t, n in pairs(bot))
    ),
    "seq.in": seq_in,
    "seq.in alone": lambda bot: seq_in(bot, ""),
    "seq.in flat": lambda bot: seq_in(bot, "train."),
    "patterns in yaml": lambda bot: write_json("d.yml", AS_JSON["patterns"](bot)),
} | {
    name: lambda bot, shape=shape: write_json("d.json", shape(bot))
    for name, shape in AS_JSON.items()
}


@pytest.mark.parametrize("kind", WRITERS)
@QUICK
@given(intents=INTENTS)
def test_any_rows_survive(kind, intents):
    shutil.rmtree("out", ignore_errors=True)
    assert rows_of(WRITERS[kind](intents), split_cells="none") == sorted(pairs(intents))


DAMAGEABLE = {
    name: ("d.json", shape({"a": ["x"], "b": ["y"]})) for name, shape in AS_JSON.items()
} | {
    "rasa yaml": ("d.yml", {"nlu": [{"intent": "a", "examples": [{"text": "x"}]}]}),
    "yaml patterns": ("d.yml", {"intents": [{"tag": "a", "patterns": ["x"]}]}),
    "snips": (
        "d.yml",
        {"type": "intent", "name": "a", "slots": [{"name": "s"}], "utterances": ["x [s]"]},
    ),
    "es phrases": ("out/intents/0_usersays_en.json", [{"data": [{"text": "x"}]}]),
    "es intent": ("out/intents/0.json", {"name": "a", "userSays": [{"data": [{"text": "x"}]}]}),
    "luis patterns": (
        "d.json",
        {
            "luis_schema_version": "7",
            "utterances": [
                {"text": "x", "intent": "a", "entities": [{"startPos": 0, "endPos": 0}]}
            ],
            "patterns": [{"pattern": "x {s}", "intent": "a"}],
            "closedLists": [{"name": "s", "roles": ["r"], "subLists": [{"list": ["y"]}]}],
        },
    ),
    "watson titles": (
        "d.json",
        watson({"a": ["x @s"]})
        | {"actions": [{"title": "A", "condition": {"intent": "a"}}]}
        | {"entities": [{"entity": "s", "values": [{"value": "y", "synonyms": ["z"]}]}]},
    ),
    "clinc": ("d.json", {"train": [["x", "a"]], "oos_train": [["y", "oos"]]}),
}


@pytest.mark.parametrize("kind", DAMAGEABLE)
def test_a_wrong_value_anywhere_is_refused_with_its_file_or_leaves_clean_rows(kind):
    name, content = DAMAGEABLE[kind]
    data, refusals = name.partition("/")[0], []
    dialogflow_es({"a": ["x"]})
    for wrong in damaged(content):
        write_json(name, wrong)
        try:
            assert "[]" not in str(rows_of(data))
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert [refusal for refusal in refusals if not refusal.startswith(data)] == []


@pytest.mark.parametrize("kind", ["rasa markdown", "snips", "dialogflow es zip", "fasttext"])
@QUICK
@given(start=st.floats(0, 1), junk=st.binary(max_size=4))
def test_damaged_bytes_are_refused_or_read(kind, start, junk):
    path = Path(WRITERS[kind](BIKES))
    data = path.read_bytes()
    cut = int(start * len(data))
    path.write_bytes(data[:cut] + junk + data[cut + 4 :])
    with suppress(InputError):
        assert 0 < len(rows_of(path)) <= 10


STRAY = [("eh", OOD)]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("rasa project", "nlu_fallback"),
        ("rasa markdown", "out_of_scope/other"),
        ("rasa", "out_of_scope/other"),
        ("luis", "None"),
        ("clu", "None"),
        ("dialogflow es zip", "Lost"),
        ("dialogflow cx", "Default Negative Intent"),
    ],
)
def test_a_formats_own_catch_all_is_ood(kind, name):
    assert rows_of(WRITERS[kind](BIKES | {name: ["eh"]})) == sorted(NINE + STRAY)


def test_counterexamples_and_rows_with_no_label_are_ood():
    utterances = [{"utterance": text, "label": label} for text, label in NINE]
    auto, keyed = autointent(BIKES), {"data": [*utterances, {"utterance": "eh"}]}
    auto["train"].append({"utterance": "eh"})
    for content in (watson(BIKES) | {"counterexamples": [{"text": "eh"}]}, auto, keyed):
        assert rows_of(write_json("d.json", content)) == sorted(NINE + STRAY)
    assert "row(s) 10 have no label" in notices_of("d.json")


def test_an_ood_label_takes_a_rasa_retrieval_intent_whole():
    path = write("d.yml", rasa_yaml(BIKES | {"chitchat/name": ["eh"]}))
    assert rows_of(path, ood_label="chitchat") == sorted(NINE + STRAY)


def test_an_intent_with_only_an_empty_pattern_is_named_and_passed_over():
    path = write_json("d.json", AS_JSON["patterns"](BIKES | {"noanswer": [""]}))
    assert rows_of(path) == NINE
    assert "(noanswer) has no examples" in notices_of(path)


def test_a_project_names_what_it_passes_over():
    notices = notices_of(rasa_project(BIKES))
    assert all(name in notices for name in ("stories.yml", "domain.yml", "tests"))


def test_parts_are_kept():
    clu = AS_JSON["clu"](BIKES)
    clu["assets"]["utterances"].append({"text": "eh", "intent": "None", "dataset": "Test"})
    assert rows_of(write_json("d.json", clu), "test") == STRAY
    auto = autointent(BIKES) | {"validation_0": [{"utterance": "eh"}]}
    assert rows_of(write_json("d.json", auto), "validation") == STRAY
    for prefix in ("train/", "valid/", "test/"):
        seq_in(BIKES, prefix)
    assert list(Dataset(path="out").load().parts) == ["train", "validation", "test"]


def test_languages_are_all_read_with_a_notice_or_one_is_kept(cli):
    dialogflow_es(BIKES)
    dialogflow_es({"rent_bike": ["un vélo"]}, "fr")
    assert "--language" in notices_of("out")
    assert len(rows_of("out")) == 10
    assert rows_of("out", language="EN") == NINE
    cli("audit", "out", "--language", "de").refuses("Choices: en, fr")
    cx = "Intent Display Name,Language,Phrase\na,en,one\n,,two\na,fr,un\n,,deux\n"
    assert rows_of(write("d.csv", cx), language="fr") == [
        ("deux", "a"),
        ("un", "a"),
    ]


def test_snips_slots_become_words():
    said = {"go": ["to [to:city](Rome) [when](now)", "from [from:city] in [colour]"]}
    *filled, annotated = rows_of(snips(said))
    assert annotated == ("to Rome now", "go")
    assert any(text.startswith("from Oslo in ") for text, _ in filled)


BAD = {
    "two labels": ({"d.txt": "__label__a x\n__label__a __label__b y\n"}, ["line 2", "not 2"]),
    "no label": ({"d.txt": "__label__a x\ny\n"}, ["line 2", "not 0"]),
    "a line short": ({"d/seq.in": "x\ny\n", "d/label": "a\n"}, ["seq.in, line 2"]),
    "no labels": ({"d/seq.in": "x\n"}, ["no label beside it"]),
    "no intent file": ({"d/intents/a_usersays_en.json": "[]"}, ["a.json is missing"]),
    "broken yaml": ({"d/data/nlu.yml": "nlu:\n- intent: [\n"}, ["nlu.yml, line 3"]),
    "not a zip": ({"d.zip": "text"}, ["as a zip"]),
    "a domain": ({"d.yml": "intents: [a, b]\n"}, ["expected one of", "Rasa YAML"]),
    "a key twice": ({"d.json": '{"a": ["x"], "b": ["y"], "a": ["z"]}'}, ["'a' twice"]),
    "half an emoji": ({"d.json": '[{"text": "\\ud83d", "label": "a"}]'}, ["row 1"]),
    "two lists": ({"d.json": json.dumps({"a": rows(BIKES), "b": rows(BIKES)})}, ["'a', 'b'"]),
}


@pytest.mark.parametrize("case", BAD)
def test_malformed_data_is_refused_with_its_place(cli, case):
    files, causes = BAD[case]
    for name, text in files.items():
        write(name, text)
    cli("audit", name.partition("/")[0]).refuses(*causes)
