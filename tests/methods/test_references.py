import re

from benchmark.cli.list_command import PAIRS
from benchmark.core import references
from benchmark.data.catalogue import catalogue
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS


def test_every_paper_has_an_entry_and_every_entry_a_use():
    parts = [*ENCODERS.values(), *LOSSES.values(), *SCORERS.values(), *catalogue().values()]
    cited = {part.paper for part in parts if part.paper}
    assert cited | {references.TEXTOIR} == set(references.entries())


def test_every_entry_is_whole():
    for key, entry in references.entries().items():
        assert entry.count("{") == entry.count("}")
        assert "booktitle = " in entry or "journal = " in entry
        surname, year = re.match(r"([a-z]+)(\d{4})", key).groups()
        citation = references.citation(key)
        assert citation.replace(" ", "").lower().startswith(surname)
        assert re.fullmatch(rf".*, {year}\. [^{{}}]+", citation)


def test_bibtex_gives_each_known_key_once_and_in_order():
    text = references.bibtex(iter(["wang2022vim", "mine2030", "liu2024fdbd", "wang2022vim"]))
    assert re.findall(r"@\w+\{(\w+),", text) == ["liu2024fdbd", "wang2022vim"]
    assert text.endswith("  year = {2022},\n}\n")
    assert references.bibtex(["mine2030"]) == ""


def test_a_citation_names_two_authors_or_the_first_of_more():
    assert references.citation("liu2024fdbd").startswith("Liu and Qin, 2024. Fast Decision")
    assert references.citation("wang2022vim").startswith("Wang et al., 2022. ViM: Out-of")
    assert references.citation("Me, 2030") == "Me, 2030"


def test_list_gives_papers_and_the_methods_that_are_pairs(cli):
    listed = cli("list").out
    assert f"Paper: {references.citation('bendale2016openmax')}" in listed
    assert re.search("DeepUnk +loss: lmcl, scorer: lof", listed)
    for _, pair in PAIRS:
        losses, scorer = re.fullmatch("loss: (.*), scorer: (.*)", pair).groups()
        assert set(losses.split("+")) <= LOSSES.keys()
        assert scorer in SCORERS
