"""What holds for every platform's export, however it was saved or damaged."""

import pytest
from hypothesis import given
from platform_exports import EXPORTS, as_text, saved
from reading_helpers import (
    BIKES,
    HIRE,
    INPUTS,
    INTENTS,
    NINE,
    QUICK,
    audit_of,
    damaged,
    notices_of,
    pairs,
    rows_of,
    write_zip,
)

from benchmark.core.errors import InputError
from benchmark.sources.corpus import OOD

STRAYS = [("what is the tallest tree", OOD), ("order me a curry", OOD)]
FILLS = [
    ("hire a blue bike", "hire_bike"),
    ("i need a red bicycle", "hire_bike"),
    ("the tyre squeaks", "report_fault"),
    ("there is a hole in the brake", "report_fault"),
]
SAMPLES = {
    "dialogflow_cx_package": ("Dialogflow CX", STRAYS),
    "luis_bikes.lu": ("LUIS .lu", STRAYS),
    "wit_export.zip": ("Wit.ai", STRAYS),
    "lex_v2_export.zip": ("Lex V2", FILLS),
    "alexa_model.json": ("Alexa", FILLS),
    "nlpjs_corpus.json": ("NLP.js", []),
    "botpress_bot": ("Botpress", []),
    "dialogflow_es_ignored_intent": ("Dialogflow ES", []),
    "dialogflow_es_followups": ("Dialogflow ES", []),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gives_its_rows_with_no_option(name):
    kind, further_rows = SAMPLES[name]
    assert rows_of(INPUTS / name) == sorted(pairs(HIRE) + further_rows)
    assert audit_of(INPUTS / name)["format"] == kind


@pytest.mark.parametrize("kind", EXPORTS)
@QUICK
@given(intents=INTENTS)
def test_any_rows_survive(kind, intents):
    bot = saved(EXPORTS[kind](intents))
    assert rows_of(bot, keep_placeholders=True) == sorted(pairs(intents))


def as_windows_saves(content):
    return b"\xef\xbb\xbf" + as_text(content).replace("\n", "\r\n").encode()


WAYS = {
    "as exported": lambda files: files,
    "windows": lambda files: {path: as_windows_saves(file) for path, file in files.items()},
    "upper case": lambda files: {path.upper(): file for path, file in files.items()},
    "lower case": lambda files: {path.lower(): file for path, file in files.items()},
    "wrapped twice": lambda files: {f"a/b/{path}": file for path, file in files.items()},
    "beside a readme": lambda files: (
        {f"a/{path}": file for path, file in files.items()} | {"README.md": "Our bot"}
    ),
    "mac": lambda files: (
        {f"a/{path}": file for path, file in files.items()}
        | {f"__MACOSX/a/{path}": b"\0\5" for path in files}
        | {"a/.DS_Store": b"\0"}
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", EXPORTS)
def test_a_folder_and_its_zip_are_read_however_they_were_saved(kind, way):
    bot = saved(WAYS[way](EXPORTS[kind](BIKES)))
    assert rows_of(bot) == rows_of(write_zip("bot.zip", bot)) == NINE
    assert audit_of(bot)["format"] == kind


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_wrong_value_anywhere_is_refused_with_its_file_or_leaves_clean_rows(kind):
    files, refusals = EXPORTS[kind]({"a": ["x @kind:s {s}"]}), []
    for path, content in files.items():
        for wrong in damaged(content):
            try:
                rows = rows_of(saved(files | {path: wrong}))
            except InputError as error:
                refusals.append(str(error))
            else:
                assert "[" not in "".join(text + intent for text, intent in rows)
    assert refusals
    assert [refusal for refusal in refusals if not refusal.startswith("bot")] == []


@pytest.mark.parametrize("kind", sorted(EXPORTS.keys() - {"LUIS .lu"}))
def test_a_file_that_is_cut_short_is_refused_with_its_line(cli, kind):
    files = EXPORTS[kind](BIKES)
    path = next(path for path in files if "chain is broken" in as_text(files[path]))
    bot = saved(files | {path: as_text(files[path])[:-3]})
    cli("audit", bot).refuses(path.rpartition("/")[2] + ", line ")


SLOTS = {
    "Dialogflow ES": "@kind:s",
    "Lex V2": "{s}",
    "Alexa": "{s}",
    "LUIS .lu": "{kind}",
    "NLP.js": "@kind",
}


@pytest.mark.parametrize("kind", SLOTS)
def test_each_locale_fills_its_slots_from_its_own_values(kind):
    english = EXPORTS[kind]({"go": [f"to {SLOTS[kind]}"]}, "en-gb")
    bot = saved(english | EXPORTS[kind]({"go": [f"vers {SLOTS[kind]}"]}, "fr-fr"))
    french = [("vers fr-fr", "go"), ("vers two", "go")]
    assert rows_of(bot) == [("to en-gb", "go"), ("to two", "go"), *french]
    assert "'en_gb', 'fr_fr' are all read" in notices_of(bot)
    assert rows_of(bot, language="fr_FR") == french


@pytest.mark.parametrize("kind", ["Dialogflow CX", "Botpress"])
def test_one_language_can_be_kept(kind):
    bot = saved(EXPORTS[kind](BIKES) | EXPORTS[kind]({"go": ["vers"]}, "fr"))
    assert rows_of(bot) == sorted([*NINE, ("vers", "go")])
    assert "are all read" in notices_of(bot)
    assert rows_of(bot, language="en") == NINE


@pytest.mark.parametrize("kind", sorted(EXPORTS.keys() - {"Wit.ai"}))
def test_an_intent_with_no_phrases_is_named(kind):
    assert "'idle' have no training" in notices_of(saved(EXPORTS[kind](BIKES | {"idle": []})))


def test_two_platforms_in_one_folder_are_not_mixed():
    bot = saved(EXPORTS["Alexa"](BIKES) | EXPORTS["LUIS .lu"]({"other": ["x"]}))
    assert rows_of(bot) == NINE
    assert "bot.en-gb.lu" in notices_of(bot)


def test_an_export_inside_a_rasa_project_is_not_taken_for_the_project():
    rasa = {"nlu.yml": "nlu:\n- intent: go\n  examples: |\n    - x\n"}
    files = EXPORTS["Lex V2"](BIKES)
    del files["Manifest.json"]
    assert rows_of(saved(files | rasa)) == [("x", "go")]
    assert "Intent.json" in notices_of("bot")


def test_parts_stay_parts_in_a_wrapping_folder():
    bot = saved({"a/train.lu": "# go\n- x", "a/test.lu": "# go\n- y"})
    assert (rows_of(bot), rows_of(bot, "test")) == ([("x", "go")], [("y", "go")])


@pytest.mark.parametrize(("name", "cause"), [("a.tgz", "Unpack"), ("a.blob", "JSON package")])
def test_an_export_in_another_packing_is_told_what_to_do(cli, name, cause):
    cli("audit", f"{saved({name: b'1'})}/{name}").refuses(cause)
