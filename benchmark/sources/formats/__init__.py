"""One reader a file. The first of `FORMATS` that fits a source reads it.

A reader's `read` gives a source's examples. Where a suffix is not enough, its `recognises` says
whether the content is of its format. The hub has no file, so its reader is called directly.
"""

from benchmark.sources.formats import (
    alexa,
    autointent,
    botpress,
    clu,
    conll,
    delimited,
    dialogflow_cx,
    dialogflow_cx_csv,
    dialogflow_es,
    fasttext,
    intent_lists,
    json_lines,
    json_rows,
    lex,
    luis,
    luis_lu,
    nlpjs,
    parquet,
    plain_lines,
    project,
    rasa,
    rasa_json,
    rasa_markdown,
    seq_in,
    snips,
    snips_json,
    watson,
    wit,
    workbook,
)
from benchmark.sources.source import FOLDER, YAML_SUFFIXES, Format

_FOLDER, _JSON, _TABLES = (FOLDER,), (".json",), (".csv", ".tsv", ".txt", ".log")
_JSON_LINES = (*json_lines.SUFFIXES, ".json", ".log", ".txt")
_FASTTEXT = (".txt", ".tsv", ".csv", ".train", ".valid", ".test", ".ft")

_RASA = Format("Rasa YAML", YAML_SUFFIXES, rasa.read, rasa.recognises)
_RASA_JSON = Format("Rasa JSON", _JSON, rasa_json.read, rasa_json.recognises)
_RASA_MARKDOWN = Format("Rasa Markdown", (".md",), rasa_markdown.read, rasa_markdown.recognises)
_SNIPS = Format("Snips YAML", YAML_SUFFIXES, snips.read, snips.recognises)
_ALEXA = Format("Alexa", _JSON, alexa.read, alexa.recognises)
_LU = Format("LUIS .lu", (".lu",), luis_lu.read)
_NLPJS = Format("NLP.js", _JSON, nlpjs.read, nlpjs.recognises)

FORMATS = (
    # Folders
    Format("Dialogflow CX", _FOLDER, dialogflow_cx.read, dialogflow_cx.recognises),
    Format("Dialogflow ES", _FOLDER, dialogflow_es.read, dialogflow_es.recognises),
    Format("Lex V2", _FOLDER, lex.read, lex.recognises),
    Format("Botpress", _FOLDER, botpress.read, botpress.recognises),
    Format("seq.in and label", _FOLDER, seq_in.read, seq_in.recognises),
    # Projects. Only the first that fits is read, so two bots are never mixed
    project.of(
        {_RASA: b"nlu", _RASA_JSON: b"rasa_nlu_data", _RASA_MARKDOWN: b"intent"},
        skipped=("tests", "train_test_split", "results", "models"),
    ),
    project.of({_SNIPS: b"utterances"}, skipped=("tests",), values_in=snips.values_in),
    project.of({_ALEXA: b"languageModel"}, skipped=("tests", "test", "build")),
    project.of({_LU: b""}, skipped=("tests", "test", "generated", "bin", "obj")),
    project.of({_NLPJS: b'"utterances"'}, skipped=("tests", "test")),
    # Lines of text, and tables
    Format("CoNLL", (*conll.SUFFIXES, ".txt", ".tsv"), conll.read, conll.recognises),
    _LU,
    Format("JSON Lines", _JSON_LINES, json_lines.read, json_lines.recognises),
    Format("fastText", _FASTTEXT, fasttext.read, fasttext.recognises),
    Format("plain lines", (".txt", ".log"), plain_lines.read, plain_lines.recognises),
    Format("Dialogflow CX", _TABLES, dialogflow_cx_csv.read, dialogflow_cx_csv.recognises),
    Format("CSV", _TABLES, delimited.read),
    Format("Excel", (".xlsx", ".xlsm"), workbook.read),
    Format("Parquet", (".parquet",), parquet.read),
    # Documents, from the most particular to the most general
    _RASA,
    _RASA_JSON,
    _RASA_MARKDOWN,
    _SNIPS,
    Format("Snips JSON", _JSON, snips_json.read, snips_json.recognises),
    Format("AutoIntent", _JSON, autointent.read, autointent.recognises),
    _ALEXA,
    _NLPJS,
    Format("Wit.ai", _FOLDER + _JSON, wit.read, wit.recognises),
    Format("LUIS", _JSON, luis.read, luis.recognises),
    Format("CLU", _JSON, clu.read, clu.recognises),
    Format("Watson", _JSON, watson.read, watson.recognises),
    Format("lists by intent", _JSON + YAML_SUFFIXES, intent_lists.read, intent_lists.recognises),
    Format("JSON", _JSON, json_rows.read),
)
