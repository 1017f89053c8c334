import csv
import re
import subprocess
from pathlib import Path

import pytest
from awkward import HOSTILE
from browser import Browser
from helpers import suite_file, write
from invented import invent

from benchmark import write_report
from benchmark.report.pivot import pivots
from benchmark.report.render.page import MOST_UNGROUPED, Opening, page
from benchmark.report.render.sheet import MISSING, Chapter, Row, Sheet, plain_columns
from benchmark.report.sources import gather
from benchmark.report.sweep_figures import sweep_figures

SCREENS = [(1366, 768), (390, 844)]


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    with Browser(program("chromium"), tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def long_page(browser, reference_report):
    """The browser on the reference's page, which is loaded only if another is open."""
    path = reference_report / "report.html"
    if browser.value("[location.href, innerWidth]") != [path.resolve().as_uri(), 1366]:
        browser.open(path)
    return browser


def shown(browser, sheets):
    """Opens a page of these sheets alone."""
    html = page(Opening("Results", [], None), [Chapter("Tables", sheets)], [])
    browser.open(write("page.html", html))


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_it_opens_on_your_result_and_the_recommendation(browser, hostile_report, width, height):
    browser.open(hostile_report / "report.html", width, height)
    assert browser.each(".finding")[0].startswith("Recommended: tfidf / ")
    assert browser.each("#opening tbody th") == [*HOSTILE, "Reject everything"]
    assert browser.each("#opening tbody tr", "e.getBoundingClientRect().bottom")[0] < height
    assert browser.value("document.documentElement.scrollWidth") <= width
    # Labels of 9 points at 130 dots an inch stay above 10 pixels.
    scales = browser.each("img", "e.width / e.naturalWidth")
    assert len(scales) == 3
    assert min(scales) * 9 * 130 / 72 > 10
    assert browser.requested() <= {"file", "data"}


def test_without_your_results_it_opens_on_what_reproduced(browser, reference_report):
    browser.open(reference_report / "report.html")
    assert browser.each("#opening h2, #opening h3") == ["What reproduced", "Verdicts"]
    assert "rank correlation" in browser.each(".finding")[0]
    assert sorted(browser.each("nav a", "e.hash.slice(1)")) == sorted(
        browser.each("section", "e.id")
    )


def test_published_figures_look_different_and_marks_are_explained(browser, reference_report):
    browser.open(reference_report / "report.html")
    look = "getComputedStyle(e).fontStyle + getComputedStyle(e).backgroundColor"
    theirs = browser.each("#table-clinc_small td .published", look)
    assert theirs
    assert not set(theirs) & set(browser.each("#table-clinc_small td", look))
    (key,) = browser.each("#table-clinc_small .key")
    for words in ("published figure", "Bold: our best", "Underlined", "significantly better than"):
        assert words in key


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_a_wide_table_keeps_its_row_names_in_view(browser, reference_report, width, height):
    browser.open(reference_report / "report.html", width, height)
    assert browser.value("document.documentElement.scrollWidth") <= width
    scrolled = browser.each("#table-uninl_bert .scroll", "(e.scrollLeft = 9999, e.scrollLeft)")
    assert scrolled[0] > 100
    for edge in ("left", "right"):
        places = browser.each("#table-uninl_bert tbody th", f"e.getBoundingClientRect().{edge}")
        assert 0 <= min(places) <= max(places) < width / 2
    assert min(browser.each("td small", "parseFloat(getComputedStyle(e).fontSize)")) >= 12


def test_the_keyboard_sorts_and_opens_a_figure(browser, hostile_report):
    browser.open(hostile_report / "report.html")
    browser.tab_to("#opening thead th:nth-child(6) button")
    browser.press("Enter")
    values = browser.each("#opening td:nth-child(6)[data-value]", "Number(e.dataset.value)")
    assert values == sorted(values, reverse=True)
    assert len(set(values)) > 1

    browser.tab_to("summary")
    browser.press("ArrowRight")
    browser.press("Enter")
    assert browser.each("details[open]", "e.parentElement.cellIndex") == [2]
    assert re.search(r"seed 0\d.*seed 1\d.*tfidf", browser.each("details[open] dl")[0])
    browser.tab_to(".tools button", most_presses=1)


@pytest.mark.parametrize("form", ["tex", "md", "csv"])
def test_a_sorted_table_is_saved_as_shown_until_its_order_is_back(browser, reference_report, form):
    def saved():
        browser.each(f"#table-gda_table2 [data-action=save][data-form={form}]", "e.click()")
        text = browser.downloaded(f"gda_table2.{form}")
        (browser.downloads / f"gda_table2.{form}").unlink()
        return text

    browser.open(reference_report / "report.html")
    texts = [saved()]
    for _ in range(3):
        browser.each("#table-gda_table2 th[scope=col]:nth-child(2) button", "e.click()")
        texts.append(saved())
    first, descending, _, back = texts
    assert descending != first == back
    assert sorted(descending.splitlines()) == sorted(first.splitlines())
    names = [
        line for line in descending.splitlines() if line.lstrip("| ").startswith(("MSP", "DOC"))
    ]
    assert "MSP" in names[2]


def test_the_keyboard_copies_and_saves_a_table_in_each_form(browser, hostile_report):
    browser.open(hostile_report / "report.html")
    copied = {}
    for form in ("tex", "md", "csv"):
        browser.tab_to(f"[data-action=copy][data-form={form}]")
        browser.press("Enter")
        copied[form] = browser.value("navigator.clipboard.readText()")
    for form, text in copied.items():
        browser.tab_to(f"[data-action=save][data-form={form}]")
        browser.press("Enter")
        assert browser.downloaded(f"mine.{form}") == text
    assert copied["tex"] == (hostile_report / "tables/mine.tex").read_text()
    assert (hostile_report / "tables.md").read_text() == f"# Tables\n\n{copied['md']}"
    assert "\n'=1+1," in copied["csv"]


def test_a_table_can_be_saved_with_our_figures_alone(browser, reference_report):
    browser.open(reference_report / "report.html")
    browser.each("#table-clinc_full input", "e.click()")
    browser.each("#table-clinc_full [data-action=save][data-form=tex]", "e.click()")
    ours = (reference_report / "tables/ours/clinc_full.tex").read_text()
    assert browser.downloaded("clinc_full_ours.tex") == ours


def details(browser, table, row, column):
    """Clicks a figure, and returns what it shows."""
    cell = f"#table-{table} tr[data-place='{row}'] td:nth-of-type({column})"
    browser.each(f"{cell} summary", "e.click()")
    return dict(browser.each(f"{cell} [open] dt", "[e.textContent, e.nextSibling.textContent]"))


def test_a_figure_shows_its_status_and_cause(long_page):
    missed = details(long_page, "uninl_table1", row=3, column=3)  # LOF / CE, OOD recall
    assert missed["status"].startswith("open: ")
    assert "The threshold" in missed["cause"]
    assert details(long_page, "clinc_full", row=3, column=3)["cause"] == missed["cause"]
    matched = details(long_page, "uninl_table1", row=0, column=1)
    assert matched["status"].startswith("matched: ")
    assert "cause" not in matched
    assert details(long_page, "uninl_table4", row=0, column=1)["cause"] == "Other hardware"
    first = "e.closest('details').querySelector('dt').textContent"
    assert set(long_page.each("#table-gda_table2_paper td .published", first)) == {"status"}


def test_each_verdict_agrees_with_the_table_that_it_links_to(long_page):
    cells = "[e.hash, ...[...e.closest('tr').cells].slice(1).map(cell => cell.innerText)]"
    verdicts = long_page.each("#table-verdicts tbody a", cells)
    assert len(verdicts) == 8
    for target, sentence, holds, reverses in verdicts:
        outcomes = re.findall(r"\d: (\w+)", " ".join(long_page.each(f"{target} td")))
        assert f"{outcomes.count('holds')} of {len(outcomes)}" == holds
        assert outcomes.count("reversed") == int(reverses)
        assert sentence in long_page.each(f"{target} .key")[0]
    assert "above -1" in long_page.each("#table-claim_3 > p")[0]


@pytest.mark.parametrize("table", ["uninl_table1", "uninl_bert"])
def test_the_headings_stay_while_a_table_scrolls(long_page, table):
    long_page.each(f"#table-{table} tbody tr:nth-child(3)", "e.scrollIntoView()")
    long_page.value("new Promise(requestAnimationFrame)")
    on_top = f"!!document.elementFromPoint(300, 5).closest('#table-{table} thead')"
    assert long_page.value(on_top)


def test_every_table_fits_the_width_of_a4(browser, reference_report):
    browser.open(reference_report / "report.html", width=718)
    browser.send("Emulation.setEmulatedMedia", media="print")
    too_wide = browser.each(".scroll", "e.scrollWidth > e.clientWidth && e.ariaLabel")
    browser.send("Emulation.setEmulatedMedia", media="")
    assert list(filter(None, too_wide)) == []


def test_the_gda_table_is_printed_with_all_its_columns(browser, reference_report, program):
    browser.open(reference_report / "report.html")
    figures = browser.each("#table-gda_table2_paper tbody tr:last-child .published")
    browser.value("document.body.replaceChildren(document.all['table-gda_table2_paper'])")
    command = [program("pdftotext"), write("page.pdf", browser.printed_on_a4()), "-"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    browser.visit("about:blank")
    assert len(figures) == 12
    assert [figure for figure in figures if figure.split()[1] not in printed] == []
    assert printed.count("saw") == 2


def test_intervals_sort_by_their_lower_ends(browser):
    descending = ["[+10.00, +12.00]", "[+9.00, +11.00]", "[-2.00, +1.00]", "[-10.00, -3.00]"]
    rows = [Row.of(f"row {text}", [text]) for text in (MISSING, *sorted(descending))]
    shown(browser, [Sheet("tests", "Tests", "", "Method", plain_columns("Interval"), rows)])
    browser.each("thead th:last-child button", "e.click()")
    assert browser.each("tbody td", "e.innerText") == [*descending, MISSING]


@pytest.mark.parametrize("seeds", [[0], [0, 1]])
def test_a_sweeps_caption_speaks_of_an_sd_only_with_several_seeds(seeds):
    invent(suite_file(seeds=seeds, scorer={"name": "knn", "k": [1, 5]}), lambda names, seed: 50)
    (picture,) = sweep_figures(*pivots(gather(results=Path("runs/results"))))
    assert ("SD" in picture.caption) == (len(seeds) > 1)


def test_a_saved_csv_says_which_figures_have_a_double_dagger(long_page):
    long_page.each("#table-gda_table2_paper [data-action=save][data-form=csv]", "e.click()")
    lines = csv.DictReader(long_page.downloaded("gda_table2_paper.csv").splitlines())
    works = [text for line in lines for name, text in line.items() if name.endswith("published by")]
    on_page = "".join(long_page.each("#table-gda_table2_paper td .published"))
    assert sum("Lin and Xu" in work for work in works) == on_page.count("\N{DOUBLE DAGGER}") == 28


def test_the_short_report_spells_out_each_term_once(browser):
    invent(suite_file(threshold="ind_quantile"), lambda names, seed: 50)
    write_report(html=True, figures=False)
    browser.open(Path("runs/report/report.html"))
    texts = browser.value("document.body.innerText"), Path("runs/report/tables.md").read_text()
    for term in ("IND", "CE", "SCL", "KNCL", "ind_quantile"):
        defined = rf"\b{term}: (in|the|cross)\b"
        assert [len(re.findall(defined, text.replace("\\", ""))) for text in texts] == [1, 1]


def test_a_page_defines_only_the_terms_that_it_uses(browser):
    rows = [Row.of("bilstm / ce / knn", ["1.0"])]
    shown(browser, [Sheet("mine", "Mine", "", "Method", plain_columns("IND F1"), rows)])
    assert browser.each("dfn") == ["IND", "CE", "KNN"]


def test_the_long_pages_links_are_grouped_with_the_leaderboard_first(long_page):
    assert max(long_page.each("nav ul", "e.children.length")) <= MOST_UNGROUPED
    assert "leaderboard" in long_page.each("nav h4")[0]
    assert long_page.each("nav h4 + ul a", "e.hash")[0] == "#table-leaderboard"
