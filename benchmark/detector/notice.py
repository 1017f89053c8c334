"""What a detector's budget promises, in words: `export` prints it, and the folder keeps it."""

import textwrap

from benchmark.detector.card import SENTENCES, Card
from benchmark.detector.counterexamples import BEYOND_BUDGET

_TRAFFIC = (
    "No real traffic was measured. Yours may be rejected more often, and `calibrate` sets the "
    "threshold on it."
)


def notice(card: Card) -> str:
    """What the detector is, what its budget promises, and what its folder holds."""
    budget, count = card.max_false_rejects, card.calibration_rows
    wobble = 100 * (budget * (1 - budget) / count) ** 0.5
    models = f", on {' and '.join(card.models)}" if card.models else ""
    most = budget if card.nearness_limit is None else budget + BEYOND_BUDGET
    promise = (
        f"of new in-domain texts that are drawn like those rows, at most {100 * most:g}% are "
        "rejected on average."
    )
    if card.calibration == "cross":
        promise = (
            f"The aim: {promise} It is no strict guarantee, since the threshold comes from models "
            "with four fifths of the rows."
        )
    else:
        promise = f"The guarantee: {promise}"
    paragraphs = [
        f"A detector for {len(card.intents)} intents: {card.method_name}{models}. It rejects "
        f"scores above {card.threshold:.6g}.",
        f"Measured: that rejects at most {100 * budget:g}% of {count} {_measured_on(card)}.",
        *([] if card.nearness_limit is None else [_cost_of_counterexamples(card)]),
        f"{promise} This one detector's rate differs from that by chance, with a standard "
        f"deviation of about {wobble:.1f} points.",
        *([] if card.calibration == "traffic" else [_TRAFFIC]),
        "It says nothing about any one intent, about traffic that is unlike your data, or about "
        "how many out-of-domain texts are caught.",
        _privacy(card),
    ]
    return "\n\n".join(textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs)


def _measured_on(card: Card) -> str:
    if card.calibration == "traffic":
        return "in-domain rows of labelled traffic"
    if card.calibration == "split":
        return "rows that took no part in training or in the choice of a method"
    company = "with its paraphrases" if card.paraphrases_held_out else "in turn"
    return f"training rows, each held out {company}"


def _cost_of_counterexamples(card: Card) -> str:
    assert card.nearness_limit is not None
    count = sum(
        score <= card.threshold and nearness > card.nearness_limit
        for score, nearness in card.near_calibration_rows
    )
    return (
        f"It also rejects what lies near its {card.counterexamples} out-of-scope row(s). That "
        f"costs {count} more of those rows, or {100 * count / card.calibration_rows:.1f} points of "
        "false rejects. The total is held to one point past the budget."
    )


def _privacy(card: Card) -> str:
    if card.contains_training_sentences:
        return (
            f"This folder contains your training sentences, in {SENTENCES}. Export with "
            "--no-sentences to leave them out."
        )
    if not card.provenance.get("private"):
        return (
            "The training sentences are left out, but their words can be rebuilt from this "
            "folder, rare ones included. Export it again to leave those out."
        )
    return (
        "The training sentences are left out. Training saw no e-mail address and no word with "
        "three digits or more, and no vocabulary here has a word that stands in one sentence "
        "alone. What remains: the intents' names; the words that several sentences share, and "
        "which of them stand together; each sentence's vector, out-of-scope ones included, from "
        "which its meaning and some of its words can be guessed; and a fingerprint of each, which "
        "one in 128 of all other texts matches too. A row that the model alone would get wrong "
        "also leaves a hash, which confirms a right guess of its words."
    )
