"""The language picks the model. All texts here are model-written."""

import pytest
from helpers import demo_rows, write_rows

from benchmark import api
from benchmark.sources.languages import languages_of
from benchmark.suite.auto_model import FOR_ENGLISH, MULTILINGUAL

ENGLISH = [text for text, _ in demo_rows()]
GERMAN = [
    f"{start} {end}"
    for start in ["ich möchte gerne", "kann ich bitte", "wie kann ich", "wo darf ich heute"]
    for end in ["ein Buch verlängern", "meine Gebühren bezahlen", "einen Ausweis beantragen"]
]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (ENGLISH, ("en",)),
        (["yes", "no", "ok", "hi", "menu", "info"], ("en",)),
        (["\N{THUMBS UP SIGN}", "12345", "?"], ("en",)),
        (GERMAN, ("de",)),
        ([text.upper() for text in GERMAN], ("de",)),
        (ENGLISH[:100] + GERMAN, ("en", "de")),
        ([*ENGLISH, GERMAN[0]], ("en",)),
    ],
)
def test_the_languages_of_some_texts(texts, expected):
    assert languages_of(texts) == expected


def models(**how):
    job = api.plan("detector", needs_ood_rows=False, **how)
    members = (member for cell in job.cells for member in cell.recipe.encoder.members())
    return {member.model for member in members if hasattr(member, "model")}


def test_auto_is_multilingual_for_anything_but_english_and_says_so(caplog):
    caplog.set_level("INFO", "benchmark")
    mixed = write_rows("d.csv", demo_rows()[:100] + [(text, "pay_fine") for text in GERMAN])
    assert models(data="demo") == {FOR_ENGLISH}
    assert models(data="xsid_zh") == models(data=mixed) == {MULTILINGUAL}
    assert all(fact in caplog.text for fact in ("en, de", MULTILINGUAL, "480 MB"))


def test_set_overrules_the_language(caplog):
    caplog.set_level("INFO", "benchmark")
    german = write_rows("d.csv", [(text, text[-4:]) for text in GERMAN])
    assert models(data=german, settings="encoder.model=some/other") == {"some/other"}
    assert "download" not in caplog.text
