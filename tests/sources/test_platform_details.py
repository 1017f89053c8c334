"""What is particular to one platform's export."""

import pytest
from helpers import write
from platform_exports import alexa, botpress, dialogflow_cx, dialogflow_es, lex, saved, wit
from reading_helpers import (
    BIKES,
    HIRE,
    INPUTS,
    NINE,
    notices_of,
    rows_of,
    write_book,
    write_json,
    write_zip,
)

from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.sources.corpus import OOD
from benchmark.sources.made_up_values import kind_of

LEX_INTENTS = "Bot/BotLocales/en_GB/Intents"


def texts_of(path, **options):
    return [text for text, _ in rows_of(path, **options)]


def test_what_dialogflow_leaves_out_is_named_and_can_be_kept():
    ignored, followups = INPUTS / "dialogflow_es_ignored_intent", INPUTS / "dialogflow_es_followups"
    assert "'old_offer' are left out" in notices_of(ignored)
    assert "old_offer" in dict(rows_of(ignored, intent_label="old_offer")).values()
    notices = notices_of(followups)
    assert all(f"'{name} - {reply}'" in notices for name in HIRE for reply in ("yes", "no"))
    assert ("sure", "hire_bike - yes") in rows_of(followups, intent_label="hire_bike - yes")


def test_an_intent_with_a_context_and_phrases_of_its_own_is_kept_and_named():
    files = dialogflow_es(BIKES)
    files["intents/repair.json"]["contexts"] = ["hired"]
    assert rows_of(saved(files)) == NINE
    assert "'repair' need a context" in notices_of("bot")


def test_lex_and_botpress_have_contexts_too():
    intents = BIKES | {"again": BIKES["repair"]}
    in_lex, in_botpress = lex(intents), botpress(intents)
    in_lex[f"{LEX_INTENTS}/again/Intent.json"]["inputContexts"] = [{"name": "hired"}]
    in_botpress["intents/again.json"]["contexts"] = ["hired"]
    for files in (in_lex, in_botpress):
        assert rows_of(saved(files)) == NINE
        assert "'again' are left out" in notices_of("bot")


def test_dialogflow_cx_marks_its_fallback_and_what_it_ignores():
    files = dialogflow_cx(BIKES | {"lost": ["eh"], "old": ["x"]})
    files["intents/lost/lost.json"]["isFallback"] = True
    files["intents/old/old.json"]["priority"] = -1
    assert rows_of(saved(files)) == sorted([*NINE, ("eh", OOD)])


CX_CSV = """Intent Display Name,Language,Phrase
Default Negative Intent,en,
hire,en,a (red)[@sys.color, colour] bike in (Soho)[@area, area]
,,"yes, a (blue)[@sys.color, colour] one"
dock,en,where is it
"""


def test_dialogflows_csv_is_read_as_it_is_exported_and_as_a_spreadsheet_saves_it():
    expected = [("a red bike in Soho", "hire"), ("where is it", "dock")]
    assert rows_of(write("d.csv", CX_CSV)) == [*expected, ("yes, a blue one", "hire")]
    cells = [line.split(",") for line in CX_CSV.splitlines() if '"' not in line]
    assert rows_of(write_book("d.xlsx", {"Intents": cells})) == expected
    assert "Language" not in notices_of("d.csv")


def test_any_other_unquoted_comma_in_dialogflows_csv_is_refused(cli):
    cli("audit", write("d.csv", CX_CSV + ",,yes, please\n")).refuses("row 6", "quotes")


def test_a_slot_has_the_type_that_its_own_intent_gives_it():
    files = lex({"go": ["go {s}"], "stay": ["stay {s}"]})
    files[f"{LEX_INTENTS}/stay/Slots/s/Slot.json"]["slotTypeName"] = "AMAZON.City"
    bot = saved({f"train/{path}": content for path, content in files.items()})
    assert texts_of(bot)[:2] == ["go en_GB", "go two"]
    assert {text.removeprefix("stay ") for text in texts_of(bot)[2:]} < {*kind_of("city").values}
    assert texts_of(bot, keep_placeholders=True) == ["go {s}", "stay {s}"]


@pytest.mark.parametrize("folder", ["Bot", "Bot/BotLocales", "Bot/BotLocales/en_GB"])
def test_an_inner_folder_of_lexs_export_is_read(folder):
    assert rows_of(f"{saved(lex(BIKES))}/{folder}", language="en-GB") == NINE


def test_two_lex_bots_or_a_missing_file_are_refused(cli):
    files = lex(BIKES)
    second = {path.replace("Bot/", "Other/"): content for path, content in files.items()}
    cli("audit", saved(files | second)).refuses("'Bot', 'Other'")
    del files[f"{LEX_INTENTS}/repair/Intent.json"]
    cli("audit", saved(files)).refuses("repair", "Intent.json is missing")


def test_alexas_fallback_literals_and_prompts():
    (content,) = alexa({"go": ["to {Rome|s}"], "AMAZON.FallbackIntent": ["eh"]}).values()
    model = content["interactionModel"]["languageModel"]
    model["intents"][0]["slots"] = [{"name": "s", "samples": ["it is {s}"]}]
    for form in (content, content["interactionModel"], model):
        assert rows_of(write_json("d.json", form)) == [("eh", OOD), ("to Rome", "go")]
        assert "answer a prompt" in notices_of("d.json")


def test_botpress_reads_each_enabled_question_once():
    files = botpress(BIKES | {"__qna__a": ["price"], "__qna__b": ["old"]})
    for name, text in {"a": "price", "b": "old", "c": "where"}.items():
        entry = {"questions": {"en": [text, ""]}, "enabled": text != "old"}
        files[f"qna/{name}.json"] = {"id": name, "data": entry}
    files["intents/repair.json"]["utterances"] = BIKES["repair"]
    assert rows_of(saved(files)) == sorted([*NINE, ("price", "__qna__a"), ("where", "__qna__c")])
    assert "'__qna__b' are left out" in notices_of("bot")


def test_one_file_of_wit_is_read_and_its_rows_without_an_intent_are_named(cli):
    rows = [{"text": "x", "intent": "go", "traits": []}, {"text": "eh", "traits": []}]
    assert rows_of(write_json("d.json", {"utterances": rows})) == [("eh", OOD), ("x", "go")]
    assert "row(s) 2 have no intent" in notices_of("d.json")
    cli("audit", saved(wit({"": ["x", "y"]}))).refuses("no utterance has an `intent`")


def test_nlpjs_has_domains_and_tests():
    data = [{"intent": "go", "utterances": ["to %city%"], "tests": ["away"]}]
    corpus = {
        "domains": [{"name": "travel", "locale": "en-GB", "data": data}],
        "entities": {"city": {"options": {"rome": "Roma"}}},
    }
    path = write_json("d.json", corpus)
    assert (rows_of(path), rows_of(path, "test")) == ([("to Roma", "go")], [("away", "go")])


LU = r"""> !# @app.culture = en-gb
[shared](./other.lu)
## go
* from {@city:start = Rome} to {@trip={@city=Oslo} by {mode=bus}}
+ smile \[sic\] (really)
- [please] (walk|run) home[?]^
- via {@stop}
- by {mode}
- in {size}
- [more](other.lu#go)
@ intent go usesFeature words
@ phraselist words(interchangeable) =
    - stroll, amble
@ list place hasRoles stop
@ place =
    - Bath :
        - Spa, Aquae
$size:large=
- big
# ? What does it cost
- how much
```markdown
# Prices
- low
```
"""


def test_a_lu_file_has_labels_patterns_lists_and_things_that_are_not_read():
    path = write("d.lu", LU)
    assert texts_of(path, language="en-GB") == [
        *("by bus", "from Rome to Oslo by bus", "in big", "in large"),
        *("please run home?", "please walk home?", "run home", "smile [sic] (really)"),
        *("via Aquae", "via Bath", "via Spa", "walk home"),
    ]
    assert "line 2: './other.lu'" in notices_of(path)
    assert "QnA pairs at line(s) 20" in notices_of(path)


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("- x\n# a\n- y", ["line 1", "# intent"]),
        ("# a\n- x\n1. y", ["line 3", "- utterance"]),
        ("# a\n- x\n#\n- y", ["line 3", "no name"]),
        ("# a\n- x\n@ ml city\n- y", ["line 4", "- utterance"]),
        ("# a\n- to {city=Rome", ["line 2", "brace"]),
        ("# a\n- x\n# ? q\n```\n# b\n- y", ["line 3", "never closed"]),
    ],
)
def test_a_malformed_lu_file_is_refused_with_its_line(cli, text, causes):
    cli("audit", write("d.lu", text)).refuses("d.lu", *causes)


def test_sections_of_a_lu_file_are_read_as_microsofts_parser_reads_them():
    def intents(text):
        return sorted({intent for _, intent in rows_of(write("d.lu", text))})

    merged = (INPUTS / "lu_merged_sections.lu").read_text()
    assert intents(merged) == ["hire", "repair"]
    assert intents(merged.replace("> !# @enableMergeIntents = true", "")) == ["hire", "repair"]
    assert intents(merged.replace("Intents = true", "Intents = false")) == [
        *("hire.cancel", "hire.start", "repair.cancel", "repair.start")
    ]
    assert intents(merged.replace("Sections = true", "Sections = false")) == ["cancel", "start"]


def test_a_lu_files_imports_are_read_once_however_it_is_given():
    main = write("bot/main.lu", (INPUTS / "lu_reference_import.lu").read_text())
    rows = [("hire a bike", "hire"), ("my tyre is flat", "repair")]
    assert rows_of(main) == rows
    write("bot/shared.lu", "[back](main.lu)\n[all](./more/**)\n# greet\n- hello")
    write("bot/more/deep/bye.lu", "# bye\n- bye")
    rows = [("bye", "bye"), ("hello", "greet"), *rows]
    assert rows_of(main) == rows_of("bot") == rows_of(write_zip("bot.zip", "bot")) == rows


@pytest.mark.parametrize(
    ("fragment", "texts"),
    [("a", ["x", "x y"]), ("*utterances*", ["x", "z"]), ("a*patterns*", ["x y"])],
)
def test_a_link_among_utterances_brings_another_files_in(fragment, texts):
    write("other.lu", "# a\n- x\n- x {y}\n# b\n- z")
    path = write("d.lu", f"# go\n- [more](other.lu#{fragment})")
    assert rows_of(path) == [(text, "go") for text in texts]


@pytest.mark.parametrize("target", ["../out.lu", "{folder}/out.lu", "link.lu", "file:out.lu"])
def test_a_link_never_leaves_the_folder(target, tmp_path):
    write("out.lu", "# out\n- y")
    path = write("bot/d.lu", f"[x]({target.format(folder=tmp_path)})\n# go\n- x")
    (tmp_path / "bot/link.lu").symlink_to(tmp_path / "out.lu")
    assert rows_of(path) == [("x", "go")]
    assert "is not read" in notices_of(path)


def test_markup_gives_its_words():
    assert "hire a tandem please" in texts_of(INPUTS / "botpress_slot_space")
    assert texts_of(INPUTS / "nlpjs_choices.json") == [
        *("I need wheels", "hire a bike", "hire a cycle", "my tube is flat", "my tyre is flat"),
        *("rent a bike", "rent a cycle"),
    ]


def test_nlpjs_choices_multiply_within_bounds_and_never_in_a_test():
    data = [{"intent": "go", "utterances": ["[a|b|c] " * 40], "tests": ["[walk|run] home"]}]
    path = write_json("d.json", {"locale": "en", "data": data})
    assert len(rows_of(path)) == 3
    assert rows_of(path, "test") == [("walk home", "go")]


def test_luis_fills_its_patterns_from_its_lists_and_labels():
    label = {"entity": "city", "startPos": 3, "endPos": 6}
    app = {
        "luis_schema_version": "7.0.0",
        "utterances": [{"text": "to Rome now", "intent": "go", "entities": [label]}],
        "patterns": [{"pattern": "^{mode:first} to {city}[.]", "intent": "go"}],
        "closedLists": [{"name": "mode", "subLists": [{"canonicalForm": "bus", "list": []}]}],
    }
    assert texts_of(write_json("d.json", app)) == ["bus to Rome", "bus to Rome.", "to Rome now"]


def test_watsons_actions_name_their_intents():
    titles = dict(zip(HIRE, ["Hire a bike", "Report a fault", "Find a dock"], strict=True))
    expected = [(text, titles[name]) for name, texts in HIRE.items() for text in texts]
    assert rows_of(INPUTS / "watson_actions.json") == sorted(expected)


def test_watsons_namesakes_stay_apart_and_its_call_for_a_person_is_an_intent():
    person = "fallback_connect_to_agent"
    actions = [
        {"title": "Pay", "condition": {"intent": "a"}},
        {"title": "pay", "condition": {"and": [{"expression": "1"}, {"intent": "b"}]}},
        {"title": "Fallback", "condition": {"intent": person}},
        {"condition": {"intent": "c"}},
    ]
    intents = [{"intent": name, "examples": [{"text": name}]} for name in ("a", "b", "c", person)]
    path = write_json("d.json", {"workspace": {"actions": actions, "intents": intents}})
    assert [name for _, name in rows_of(path)] == ["Pay (a)", "pay (b)", "c", "connect_to_agent"]
    assert "starts at 'c'" in notices_of(path)


def test_watson_fills_from_its_entities_but_not_from_their_patterns():
    values = [{"value": "tea", "synonyms": ["chai"]}, {"value": "code", "patterns": ["T\\d"]}]
    skill = {
        "intents": [{"intent": "order", "examples": [{"text": "one @drink"}]}],
        "entities": [{"entity": "drink", "values": values}],
        "dialog_nodes": [],
    }
    assert texts_of(write_json("d.json", skill)) == ["one chai", "one tea"]


def test_snips_fills_from_an_entity_in_another_file_and_a_log_takes_one_value():
    files = {
        "go.yml": "type: intent\nname: go\nutterances:\n- to [to:city] [when](now)\n",
        "places.yml": "type: entity\nname: city\nvalues:\n- [Rome, Roma]\n- Oslo\n",
    }
    assert texts_of(saved(files)) == ["to Oslo now", "to Roma now", "to Rome now"]
    assert "not read" not in notices_of("bot")
    assert logs.queries(Dataset.described("bot")) == ["to Oslo now"]


def test_rasa_is_read_as_a_yaml_library_dumps_it():
    rows = rows_of(INPUTS / "rasa_dumped.yml")
    assert (len(rows), len({intent for _, intent in rows})) == (9, 3)
    assert ("hire a red bike", "hire_bike") in rows


def test_what_rasa_skips_is_skipped_with_a_notice():
    blocks = "- intent: a\n  examples: |\n    - x\n    y\n- intent: b\n- intent: c\n  examples: |\n"
    path = write("d.yml", f"nlu:\n{blocks}")
    assert rows_of(path) == [("x", "a")]
    told = ("not read: 'y'", "'b' has no examples", "'c' has no examples")
    assert all(sentence in notices_of(path) for sentence in told)
