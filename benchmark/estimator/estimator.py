"""A fitted scorer, with the steps that come before it and those that overrule it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.estimator.counterexamples import Counterexamples
from benchmark.estimator.ood_class import OodClass
from benchmark.estimator.phrases import NEW, REJECTED, Phrases
from benchmark.estimator.scores import ACCEPTED, Reason, Scores
from benchmark.methods.bank import Bank
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE, FittedScorer
from benchmark.methods.tidier import Tidier

NEIGHBOURS_SEARCHED = 16
"""A detector shows three neighbours, and passes over those that came from a log."""


@dataclass(frozen=True)
class Estimator:
    """Scores texts that an encoder has read. `engine/estimating.py` fits one."""

    fitted: FittedScorer
    tidier: Tidier | None = None
    training_rows: Bank | None = None
    """The training rows' features, if any step needs a text's neighbours among them."""
    negated_rows: Array | None = None
    """Each training row's class if its text is negated, and else -1. None if no row is negated."""
    commands: Array | None = None
    """Whether each intent is a command that changes something's state, if any is."""
    counterexamples: Counterexamples | None = None
    ood_class: OodClass | None = None
    phrases: Phrases | None = None
    rejects_unknown_words: bool = False
    """Whether a text with no known word is rejected although the scorer gives it a score."""

    def tidied(self, texts: Sequence[str]) -> Sequence[str]:
        """The texts as the encoder should read them."""
        return [self.tidier.tidied(text) for text in texts] if self.tidier else texts

    def score(self, texts: Sequence[str], outputs: Outputs) -> Scores:
        """Score texts as they were typed. `outputs` are the encoder's, for the tidied texts."""
        cosines, neighbours = self._search(outputs)
        values = self.fitted.scores(outputs, cosines)
        nearness = ood_odds = np.zeros(len(outputs))
        if self.counterexamples:
            nearness = self.counterexamples.nearness(outputs, cosines)
            values = values + self.counterexamples.penalty(nearness)
        if self.ood_class:
            ood_odds = self.ood_class.log_odds(outputs)
            values = values + self.ood_class.weight * ood_odds

        is_fragment, is_foreign = self._fragments_and_foreign_texts(outputs)
        values = np.where(is_fragment | is_foreign, UNKNOWN_SCORE, values)
        is_unreadable = values >= UNKNOWN_SCORE
        if self.rejects_unknown_words and outputs.unknown is not None:
            is_unreadable |= outputs.unknown
        given, classes = self._given_labels(texts, outputs), self.fitted.classes(outputs)
        causes: dict[Reason, Array] = {
            "blank": np.array([not text.strip() for text in texts], bool),
            "fragment": is_fragment,
            "unreadable": is_unreadable,
            "out_of_scope_row": given == REJECTED,
            "refusal": self._refusals(outputs, neighbours, classes),
            "question": self._questions_to_commands(outputs, classes),
        }
        is_given = (given != NEW) & (given != REJECTED)
        return Scores(
            values=values,
            classes=np.where(is_given, given, classes),
            affinities=self.fitted.affinities(outputs),
            is_given=is_given,
            sure_reasons=np.select(list(causes.values()), list(causes), ACCEPTED),
            nearness=nearness,
            ood_odds=ood_odds,
            neighbours=neighbours,
            cosines=cosines,
        )

    def arrays(self) -> Arrays:
        """What a detector stores of it, beside the tidier."""
        arrays = self.fitted.arrays()
        steps: dict[str, Bank | Counterexamples | OodClass | Phrases | None] = {
            "training": self.training_rows,
            "counterexamples": self.counterexamples,
            "ood_class": self.ood_class,
            "phrases": self.phrases,
        }
        for name, step in steps.items():
            if step is not None:
                arrays |= prefixed(name, step.arrays())
        by_wording = {"negated_rows": self.negated_rows, "commands": self.commands}
        return arrays | {name: array for name, array in by_wording.items() if array is not None}

    @classmethod
    def from_arrays(
        cls,
        arrays: Arrays,
        fitted: FittedScorer,
        tidier: Tidier | None,
        is_private: bool,
        rejects_unknown_words: bool,
    ) -> "Estimator":
        training, counterexamples, ood_class, phrases = (
            unprefixed(name, arrays)
            for name in ("training", "counterexamples", "ood_class", "phrases")
        )
        return cls(
            fitted,
            tidier,
            Bank.from_arrays(training) if training else None,
            arrays.get("negated_rows"),
            arrays.get("commands"),
            Counterexamples.from_arrays(counterexamples) if counterexamples else None,
            OodClass.from_arrays(ood_class) if ood_class else None,
            Phrases.from_arrays(phrases, is_private) if phrases else None,
            rejects_unknown_words,
        )

    def _search(self, outputs: Outputs) -> tuple[Array, Array]:
        if self.training_rows is None:
            return np.empty((len(outputs), 0)), np.empty((len(outputs), 0), int)
        return self.training_rows.search(outputs, NEIGHBOURS_SEARCHED)

    def _fragments_and_foreign_texts(self, outputs: Outputs) -> tuple[Array, Array]:
        """Flag lone function words or marks, and texts in signs that the model never saw."""
        is_fragment = is_foreign = np.zeros(len(outputs), bool)
        if self.tidier:
            is_fragment = self.tidier.are_fragments(_tidied_texts(outputs))
            if outputs.has_no_tokens is not None and outputs.has_no_tokens.any():
                is_foreign = outputs.has_no_tokens & self.tidier.are_foreign(_tidied_texts(outputs))
        return is_fragment, is_foreign

    def _refusals(self, outputs: Outputs, neighbours: Array, classes: Array) -> Array:
        """Flag refusals, unless the nearest training row is negated too and has the same intent."""
        if self.tidier is None:
            return np.zeros(len(outputs), bool)
        is_refusal = self.tidier.kinds.are_refusals(_tidied_texts(outputs))
        if self.negated_rows is None:
            return is_refusal
        return np.asarray(is_refusal & (self.negated_rows[neighbours[:, 0]] != classes))

    def _questions_to_commands(self, outputs: Outputs, classes: Array) -> Array:
        """Flag questions that would fire a command: `is the door unlocked` must not unlock it."""
        if self.tidier is None or self.commands is None:
            return np.zeros(len(outputs), bool)
        is_question = self.tidier.kinds.are_state_questions(_tidied_texts(outputs))
        return np.asarray(is_question & self.commands[classes])

    def _given_labels(self, texts: Sequence[str], outputs: Outputs) -> Array:
        """The label of the row that each text copies, as it was typed or as it was tidied."""
        if self.phrases is None:
            return np.full(len(texts), NEW)
        labels, tidied = self.phrases.labels_of(texts), _tidied_texts(outputs)
        changed = [
            row for row, text in enumerate(texts) if labels[row] == NEW and text != tidied[row]
        ]
        labels[changed] = self.phrases.labels_of([tidied[row] for row in changed])
        return labels


def _tidied_texts(outputs: Outputs) -> list[str]:
    assert outputs.texts is not None
    return list(outputs.texts)
