import re

import pytest
from awkward import HOSTILE
from browser import Browser

SCREENS = [(1366, 768), (390, 844)]


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    opened = Browser(program("chromium"), tmp_path_factory.mktemp("browser"))
    yield opened
    opened.close()


def each(browser, selector, expression="e.textContent"):
    return browser.value(f"[...document.querySelectorAll({selector!r})].map(e => {expression})")


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_it_opens_on_your_result_and_the_recommendation(browser, hostile_report, width, height):
    browser.open(hostile_report / "report.html", width, height)
    assert each(browser, ".finding")[0].startswith("Recommended: tfidf / ")
    assert each(browser, "#opening tbody th") == [*HOSTILE, "Reject everything"]
    assert each(browser, "#opening tbody tr", "e.getBoundingClientRect().bottom")[0] < height
    assert browser.value("document.documentElement.scrollWidth") <= width
    # Labels of 9 points at 130 dots an inch stay above 10 pixels.
    scales = each(browser, "img", "e.width / e.naturalWidth")
    assert len(scales) == 3
    assert min(scales) * 9 * 130 / 72 > 10
    assert browser.requested() <= {"file", "data"}


def test_without_your_results_it_opens_on_what_reproduced(browser, reference_report):
    browser.open(reference_report / "report.html")
    assert each(browser, "#opening h2, #opening h3") == ["What reproduced", "Verdicts"]
    assert "rank correlation" in each(browser, ".finding")[0]
    assert sorted(each(browser, "nav a", "e.hash.slice(1)")) == sorted(
        each(browser, "section", "e.id")
    )


def test_published_figures_look_different_and_marks_are_explained(browser, reference_report):
    browser.open(reference_report / "report.html")
    look = "getComputedStyle(e).fontStyle + getComputedStyle(e).backgroundColor"
    theirs = each(browser, "#table-clinc_small td .published", look)
    assert theirs
    assert not set(theirs) & set(each(browser, "#table-clinc_small td", look))
    (key,) = each(browser, "#table-clinc_small .key")
    for words in ("published figure", "Bold: our best", "Underlined", "significantly better than"):
        assert words in key


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_a_wide_table_keeps_its_row_names_in_view(browser, reference_report, width, height):
    browser.open(reference_report / "report.html", width, height)
    assert browser.value("document.documentElement.scrollWidth") <= width
    scrolled = each(browser, "#table-uninl_bert .scroll", "(e.scrollLeft = 9999, e.scrollLeft)")
    assert scrolled[0] > 100
    for edge in ("left", "right"):
        places = each(browser, "#table-uninl_bert tbody th", f"e.getBoundingClientRect().{edge}")
        assert 0 <= min(places) <= max(places) < width / 2
    assert min(each(browser, "td small", "parseFloat(getComputedStyle(e).fontSize)")) >= 12


def test_the_keyboard_sorts_and_opens_a_figure(browser, hostile_report):
    browser.open(hostile_report / "report.html")
    browser.tab_to("#opening thead th:nth-child(6) button")
    browser.press("Enter")
    values = each(browser, "#opening td:nth-child(6)[data-value]", "Number(e.dataset.value)")
    assert values == sorted(values, reverse=True)
    assert len(set(values)) > 1

    browser.tab_to("summary")
    browser.press("ArrowRight")
    browser.press("Enter")
    assert each(browser, "details[open]", "e.parentElement.cellIndex") == [2]
    assert re.search(r"seed 0\d.*seed 1\d.*tfidf", each(browser, "details[open] dl")[0])
    browser.tab_to(".tools button", most_presses=1)


@pytest.mark.parametrize("form", ["tex", "md", "csv"])
def test_a_sorted_table_is_saved_as_shown_until_its_order_is_back(browser, reference_report, form):
    def saved():
        each(browser, f"#table-gda_table2 [data-action=save][data-form={form}]", "e.click()")
        text = browser.downloaded(f"gda_table2.{form}")
        (browser.downloads / f"gda_table2.{form}").unlink()
        return text

    browser.open(reference_report / "report.html")
    texts = [saved()]
    for _ in range(3):
        each(browser, "#table-gda_table2 th[scope=col]:nth-child(2) button", "e.click()")
        texts.append(saved())
    first, descending, _, back = texts
    assert descending != first == back
    assert sorted(descending.splitlines()) == sorted(first.splitlines())
    names = [
        line for line in descending.splitlines() if line.lstrip("| ").startswith(("MSP", "DOC"))
    ]
    assert "MSP" in names[2]


def test_each_verdict_links_to_its_comparisons(browser, reference_report):
    browser.open(reference_report / "report.html")
    targets = each(browser, "#table-verdicts tbody a", "document.querySelector(e.hash)?.id")
    assert targets == [f"table-claim_{number}" for number in range(1, len(targets) + 1)] != []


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
    each(browser, "#table-clinc_full input", "e.click()")
    each(browser, "#table-clinc_full [data-action=save][data-form=tex]", "e.click()")
    ours = (reference_report / "tables/ours/clinc_full.tex").read_text()
    assert browser.downloaded("clinc_full_ours.tex") == ours
