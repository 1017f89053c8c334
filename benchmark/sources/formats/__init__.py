"""One reader a file. Each gives a `Format`, and the first of `FORMATS` that fits a source reads it.

The hub has no file, so `readers` calls its reader directly.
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

FORMATS = (
    # Folders
    dialogflow_cx.FORMAT,
    dialogflow_es.FORMAT,
    lex.FORMAT,
    botpress.FORMAT,
    seq_in.FORMAT,
    project.FORMAT,
    # Lines of text, and tables
    conll.FORMAT,
    luis_lu.FORMAT,
    json_lines.FORMAT,
    fasttext.FORMAT,
    plain_lines.FORMAT,
    dialogflow_cx_csv.FORMAT,
    delimited.FORMAT,
    workbook.FORMAT,
    parquet.FORMAT,
    # Documents, from the most particular to the most general
    rasa.FORMAT,
    rasa_json.FORMAT,
    rasa_markdown.FORMAT,
    snips.FORMAT,
    snips_json.FORMAT,
    autointent.FORMAT,
    alexa.FORMAT,
    nlpjs.FORMAT,
    wit.FORMAT,  # its folder too
    luis.FORMAT,
    clu.FORMAT,
    watson.FORMAT,
    intent_lists.FORMAT,
    json_rows.FORMAT,
)
