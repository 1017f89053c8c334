"""What a detector's budget promises, in words: `export` prints it, and the folder keeps it."""

import shlex
import textwrap
from pathlib import Path

from benchmark.detector.card import SENTENCES, Card
from benchmark.estimator.counterexamples import BEYOND_BUDGET, NEAR


def notice(card: Card) -> str:
    """What the detector is, how it did, what its budget promises, and what its folder holds."""
    models = f", on {' and '.join(card.models)}" if card.models else ""
    paragraphs = [
        f"A detector for {len(card.intents)} intent(s): {card.method_name}{models}. It rejects "
        f"scores above {card.threshold:.6g}.",
        _self_check(card),
        _small_bot(card) if card.threshold == card.highest_threshold else _budget(card),
        _cost_of_rules(card),
        _cost_of_counterexamples(card),
        _privacy(card),
        _traffic(card),
    ]
    wrapped = (textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs if text)
    return "\n\n".join(wrapped)


def lost_calibration(folder: Path, new: Card) -> str | None:
    """What is lost when a new detector replaces the one in this folder, and how to get it back."""
    if (old := Card.if_any(folder)) is None:
        return None
    if old.traffic_rows and not new.traffic_rows:
        return (
            f"{folder} held a detector that had learned from {old.traffic_rows} rows of traffic, "
            "and the new one has not. To keep that, export it again with --traffic LOG"
        )
    if old.calibration != "traffic" or new.calibration in ("traffic", "traffic folds"):
        return None
    return (
        f"{folder} held a detector that was calibrated on {old.calibration_rows} rows of traffic, "
        "and the new one's threshold comes from its training data. To set it on your traffic "
        f"again: calibrate {shlex.quote(str(folder))} --data LOG --max-false-rejects "
        f"{old.max_false_rejects:g} --out NEW_DIR"
    )


def _self_check(card: Card) -> str:
    if not card.self_check:
        return ""
    rejected, asked = map(sum, zip(*card.self_check.values(), strict=True))
    kinds = [f"{kind} {count / total:.0%}" for kind, (count, total) in card.self_check.items()]
    return (
        f"Checked: it rejects {rejected / asked:.0%} of {asked} built-in, model-written texts that "
        f"no bot is for ({', '.join(kinds)})."
    )


def _budget(card: Card) -> str:
    budget, count = card.max_false_rejects, card.calibration_rows
    standard_error = 100 * (budget * (1 - budget) / count) ** 0.5
    has_other_rejections = card.nearness_limit is not None or card.ruled_calibration_rows
    most = budget + BEYOND_BUDGET if has_other_rejections else budget
    measured = f"its threshold rejects at most {100 * budget:g}% of {count} {_measured_on(card)}"
    promise = (
        f"of new in-domain texts that are drawn like those rows, at most {100 * most:g}% are "
        f"rejected on average, give or take {standard_error:.1f} points for this one detector"
    )
    if card.calibration == "traffic folds":
        return (
            f"Measured: {measured}. The aim: {promise}. It is no guarantee, and real bots have "
            "passed it by some points: measure it on a later sample, or `calibrate` it on one."
        )
    if card.calibration == "cross":
        return (
            f"Measured: {measured}. The aim: {promise}. It is no strict guarantee, since those "
            "rows were scored by models with four fifths of the data."
        )
    return f"Measured: {measured}. The guarantee: {promise}."


def _small_bot(card: Card) -> str:
    return (
        f"Measured: its threshold rejects {card.rows_above} of {card.calibration_rows} "
        f"{_measured_on(card)}. With so few rows, a budget of {100 * card.max_false_rejects:g}% "
        "would let in texts that are like none of them, so the threshold is stricter and the "
        "budget is not promised. Add phrases, or give labelled queries with --traffic."
    )


def _measured_on(card: Card) -> str:
    if card.calibration == "traffic":
        return "in-domain rows of labelled traffic"
    if card.calibration == "traffic folds":
        return "in-domain rows of labelled traffic, each held out with its repeats"
    if card.calibration == "split":
        return "rows that took no part in training or in the choice of a method"
    how = "with its paraphrases" if card.paraphrases_held_out else "in turn"
    return f"training rows, each held out {how}"


def _cost_of_rules(card: Card) -> str:
    sentences = []
    for rule, scores in card.ruled_calibration_rows.items():
        count = sum(score <= card.threshold for score in scores)
        if rule in card.rules_off:
            sentences.append(f"The rule for {rule}s is off, since it would reject {count} more.")
        elif count:
            sentences.append(f"The rule for {rule}s rejects {count} more of those rows.")
    return " ".join(sentences)


def _cost_of_counterexamples(card: Card) -> str:
    if card.nearness_limit is None:
        return ""
    count = sum(
        score <= card.threshold and nearness > card.nearness_limit
        for score, nearness in card.near_calibration_rows
    )
    narrowed = " Their reach is narrowed, so that it costs no more."
    return (
        f"It also rejects what lies near its {card.counterexamples} out-of-scope row(s). That "
        f"costs {count} more of those rows, or {100 * count / card.calibration_rows:.1f} points of "
        f"false rejects.{narrowed if card.nearness_limit > NEAR else ''}"
    )


def _traffic(card: Card) -> str:
    if not card.traffic_rows:
        return ""
    as_a_class = ", and its out-of-scope rows form a class" if card.has_ood_class else ""
    return (
        f"It learned from {card.traffic_rows} rows of a log{as_a_class}. None of their texts or "
        "new words is stored or shown. Each leaves a fingerprint, and a vector from which its "
        "meaning can be guessed."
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
