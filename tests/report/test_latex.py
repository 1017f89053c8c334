import re
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from awkward import HOSTILE, LONG_NAME, leaderboard
from helpers import write
from invented import invent

from benchmark import write_report
from benchmark.report.render import latex
from benchmark.report.render.sheet import Box, Chapter, Row, Sheet, plain_columns

PAPER = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage{booktabs,graphicx}\pagestyle{empty}
\begin{document}
\typeout{Edges: \the\dimexpr1in+\oddsidemargin, \the\dimexpr1in+\oddsidemargin+\textwidth}
%s
\end{document}
"""
ZOOM = 3


@pytest.fixture
def pdflatex(program):
    def compile_cleanly(path, folder="."):
        options = ["-interaction=nonstopmode", "-halt-on-error", f"-output-directory={Path.cwd()}"]
        command = [program("pdflatex"), *options, path]
        log = subprocess.run(command, cwd=folder, capture_output=True, errors="replace").stdout
        assert "Output written on" in log, log[-2000:]
        assert not re.findall(r"Overfull.*|Float too large.*|.*multiply defined", log)
        return log

    return compile_cleanly


@pytest.fixture
def in_a_paper(pdflatex, program):
    """Sets tables in a two-column paper, measures the PDF, and returns its words."""

    def measure(sources):
        paths = [write(f"table{number}.tex", source) for number, source in enumerate(sources)]
        write("paper.tex", PAPER % "\n".join(rf"\input{{{path}}}\clearpage" for path in paths))
        edges = re.search(r"Edges: ([\d.]+)pt, ([\d.]+)pt", pdflatex("paper.tex")).groups()
        left, right = (float(edge) * 72 / 72.27 for edge in edges)
        command = [program("pdftohtml"), "-xml", "-stdout", "-zoom", str(ZOOM), "paper.pdf"]
        pdf = ElementTree.fromstring(subprocess.check_output(command))
        # A bitmap font, which TeX may take for a rare sign, has no name and no true size.
        fonts = [font for font in pdf.iter("fontspec") if "CM" in font.get("family")]
        assert min(float(font.get("size")) for font in fonts) / ZOOM >= 7
        texts = list(pdf.iter("text"))
        assert min(float(text.get("left")) for text in texts) / ZOOM >= left - 1
        assert max(float(t.get("left")) + float(t.get("width")) for t in texts) / ZOOM <= right + 1
        return " ".join("".join(text.itertext()) for text in texts)

    return measure


def test_every_reference_table_fits_a_two_column_paper(reference_report, in_a_paper):
    sources = [path.read_text() for path in sorted(reference_report.glob("tables/**/*.tex"))]
    assert "GDA+Mahalanobis" in in_a_paper(sources)
    for name in ("uninl_table1", "uninl_table2", "gda_table2_paper", "uninl_table4"):
        assert (reference_report / f"tables/{name}.tex").read_text().count(r"\toprule") == 1
    assert not [source for source in sources if "resizebox" in source or "scalebox" in source]


def test_a_leaderboard_is_split_and_loses_no_figure(in_a_paper):
    words = in_a_paper([latex.table(leaderboard())])
    assert [words.count(figure) for figure in ("88.88", "(77.77)", "(66.66)")] == [225, 225, 45]


def test_an_added_row_in_all_nine_settings_takes_one_tabular_with_its_notes(in_a_paper):
    path = write("mine.yaml", "extends: leaderboard\ncells: {scorer: knn(k=7)}")
    invent(path, lambda names, seed: 80.0 + seed if names["scorer"] == "knn(k=7)" else None)
    write_report("mine", latex=True, figures=False)
    source = Path("runs/report/tables/mine.tex").read_text()
    assert (source.count(r"\begin{table"), source.count(r"\toprule")) == (1, 1)
    assert "a,c}" in next(line for line in source.splitlines() if "sum (reference)" in line)
    assert "Note c: Designed with" in source
    assert in_a_paper([source]).count("82.00") == 2 * 10


def test_long_texts_anywhere_stay_inside_the_margins(in_a_paper):
    texts = [LONG_NAME, "m" * 90, "订票" * 12, "A sentence of plain words. " * 12, *HOSTILE]
    rows = [Row.of(text, texts[:4]) for text in texts]
    prose = Sheet("prose", "x" * 150, "", "Name", plain_columns(*texts[:4]), rows, prose=True)
    box = Box("1.00", 1, spread="0.10", seeds="2 of 5", mark="†", rank=2)
    columns = [(text, "Mean") for text in texts]
    groups = Sheet("groups", "Groups", "", "Name", columns, [Row("a", [box] * len(texts))])
    rows = [Row(f"k={k}", [box]) for k in range(120)]
    tall = Sheet("tall", LONG_NAME, "", "Name", plain_columns("F1"), rows, rivals=LONG_NAME)
    words = in_a_paper(map(latex.table, [prose, groups, tall]))
    assert "k=119" in words
    assert r"\begin{table*}" not in latex.table(tall)


def test_our_figures_alone_keep_the_layout_and_drop_what_is_published(reference_report):
    both, ours = (
        reference_report / folder / "clinc_full.tex" for folder in ("tables", "tables/ours")
    )
    assert "(76.53)" in both.read_text()
    assert "76.53)" not in ours.read_text()
    assert "published" not in ours.read_text()
    assert "Peer" not in latex.table(leaderboard().ours_alone())


def test_a_caption_is_short_and_the_whole_report_keeps_the_long_one():
    sheet = replace(leaderboard(), footnote="Threshold rule: native.")
    assert r"\caption{Board. F1.}\label{tab:board}" in latex.table(sheet)
    assert "Threshold rule: native." in latex.table(sheet)
    document = latex.document([Chapter("Results", [sheet])], [], [])
    assert r"\caption{Board. At length.}" in document


def test_the_whole_reports_compile(hostile_report, reference_report, pdflatex):
    for folder in (hostile_report, reference_report):
        assert "report.pdf" in pdflatex("report.tex", folder).replace("\n", "")


def test_the_short_report_has_the_claims_figure_and_at_most_five_pages(pdflatex):
    write_report(latex=True)
    log = pdflatex("report.tex", "runs/report").replace("\n", "")
    assert "claims.pdf" in log
    assert int(re.search(r"\((\d+) pages", log)[1]) <= 5


def test_latex_is_printed_unless_a_summary_is_asked_for(cli):
    printed = cli("report", "uninl_k", "--latex", "--no-figures").out
    assert printed == Path("runs/report/tables/uninl_k.tex").read_text() + "\n"
    assert "\\" not in cli("report", "uninl_k", "--latex", "--no-figures", "--summary").out
