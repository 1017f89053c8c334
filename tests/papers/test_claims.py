"""Each claim under each reading."""

from pathlib import Path

import pytest
from helpers import read_csv
from invented import invent
from scipy import stats

import benchmark
from benchmark.core import paths
from benchmark.papers.claims import findings
from benchmark.papers.statements import papers
from benchmark.report.pivot import pivots
from benchmark.report.render.sheet_csv import csv_lines
from benchmark.report.sources import gather

NOISE = [0, 0.2, -0.2, 0.1, -0.1]


@pytest.fixture(scope="module")
def reference_findings():
    return list(findings(pivots(gather(results=paths.REFERENCE))))


def report():
    """The supplement, and the lines of claims.csv by claim and reading."""
    made = benchmark.write_report(results="runs/results", figures=False, csv=True)
    lines = read_csv("runs/report/claims.csv")
    return made.supplement, {(line["claim"], line["reading"]): line for line in lines}


def figures(line):
    return [float(line[name]) for name in ("gain", "low", "high")]


def kncl_gains(gain):
    """KNCL is that much above CE, which is a point above SCL."""

    def figure(names, seed):
        lead = {"kncl": gain + NOISE[seed], "scl": -1}.get(names["loss"].partition("(")[0], 0)
        return 60 + seed + lead

    return figure


@pytest.mark.parametrize(
    ("gain", "words", "holds", "reverses"),
    [
        (3, "every reading", "10 of 10", "0"),
        (0, "no reading", "0 of 10", "0"),
        (-0.5, "no reading", "0 of 10", "10"),
    ],
)
def test_a_claim_must_hold_against_our_strongest_rival_too(gain, words, holds, reverses):
    invent("clinc_full", kncl_gains(gain))
    supplement, lines = report()
    said, *counts = (box.text for box in supplement.verdicts[0].rows[0].boxes)
    assert words in said
    assert counts == [holds, reverses]
    claim, reading = "UniNL: KNCL beats CE and SCL", "the main run, the paper's thresholds"
    over_scl, over_ce = lines[claim, reading], lines[claim, f"{reading}, against CE"]
    assert figures(over_scl) == pytest.approx([gain + 1, gain + 0.8037, gain + 1.1963], abs=1e-4)
    assert float(over_ce["gain"]) == gain
    assert over_scl["outcome"] == over_ce["outcome"]
    # Over the better of CE and SCL, the paper's four gains are 7.34, 4.50, 2.69 and 2.36.
    assert (over_scl["published"], over_ce["published"]) == ("4.2225", "")
    assert "claims.md#claim-1-uninl-kncl-beats" in Path("runs/report/tables.md").read_text()


def test_the_sentence_names_the_readings_that_a_claim_depends_on():
    def figure(names, seed):
        if names["scorer"].startswith("gda"):
            return 55 + NOISE[seed]
        return 50 if names["threshold"] == "native" else 60

    invent("gda_supervised", figure)
    supplement, lines = report()
    outcomes = [line["outcome"] for line in lines.values()]
    assert outcomes == ["holds", "reversed", "reversed", "holds", "holds"]
    said = supplement.verdicts[0].rows[0].boxes[0].text
    assert "thresholds, 1 of 1" in said
    assert "one rule" not in said
    _, first = (line.split(",") for line in csv_lines(supplement.claims[0]))
    assert first[1:6] == ["5.00", "4.50", "5.50", "3", "holds"]


def test_under_three_seeds_there_is_no_interval():
    invent("clinc_full", kncl_gains(3), seeds=2)
    _, lines = report()
    assert {(line["low"], line["n"], line["outcome"]) for line in lines.values()} == {
        ("", "2", "unclear")
    }


def test_the_doubts_are_measured_against_the_main_run():
    def figure(names, seed):
        is_random, is_labs = "random" in names["encoder"], "nt_xent" in names["loss"]
        is_kncl = names["loss"].startswith("kncl")
        return (
            60 + seed + is_labs * (2 + NOISE[seed]) - 10 * is_random + 3 * (is_random and is_kncl)
        )

    invent("uninl_doubts", figure)
    supplement, lines = report()
    differences = [row.boxes[2].parts for row in supplement.claims[-1].rows]
    assert differences[0] == {"difference": "+2.00", "from": "+1.80", "to": "+2.20", "seeds": "5"}
    assert [parts["difference"] for parts in differences[2:5]] == ["-10.00", "+3.00", "+3.00"]
    assert {reading.partition(",")[0] for _, reading in lines} == {"the lab's loss"}


def test_the_reference_gives_the_outcomes_that_each_sentence_was_written_for(reference_findings):
    found = {finding.claim.text: finding.spelled_outcomes for finding in reference_findings}
    assert found == {claim.text: claim.outcomes for claim in papers().claims}


def test_both_of_the_papers_rules_are_given_to_every_row(reference_findings):
    tuned = [gain for gain in reference_findings[0].gains if gain.run == "tuned CE"]
    outcomes = {gain.view.rule: gain.outcome for gain in tuned if gain.view.rule}
    assert outcomes == {"val_ind_f1": "reversed", "val_ood_f1": "holds"}


def test_pandas_and_scipy_give_a_gain_of_the_reference(reference_findings):
    cells = benchmark.load_results("gda_table2", results=paths.REFERENCE)
    by_seed = cells.query("threshold == 'val_ood_f1'").groupby(["loss", "scorer", "seed"]).ood_f1
    means = by_seed.mean().unstack()
    (gda,) = means.filter(regex="lmcl.*gda\\((?!distance)", axis=0).to_numpy()
    (msp,) = means.filter(regex="'ce\\(.*'msp'", axis=0).to_numpy()
    expected = [(gda - msp).mean(), *stats.ttest_rel(gda, msp).confidence_interval()]
    (finding,) = (f for f in reference_findings if f.claim.text == "GDA beats every baseline")
    wanted = "the main run", "val_ood_f1", "MSP"
    (lead,) = (
        gain.lead for gain in finding.gains if (gain.run, gain.view.rule, gain.rival) == wanted
    )
    assert [lead.mean, *lead.interval()] == pytest.approx(expected, abs=1e-3)
