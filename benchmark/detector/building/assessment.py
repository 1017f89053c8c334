"""How a detector does on labelled rows."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import binomtest

from benchmark.core.features import Array
from benchmark.detector.building.grading import GradedRows
from benchmark.detector.detector import Detector
from benchmark.methods.metrics import Scored, decision_metrics, ranking_metrics, recall_at
from benchmark.results.statistics import resamples
from benchmark.sources.corpus import Rows
from benchmark.sources.labels import spelled_like

log = logging.getLogger(__name__)

METRICS = {
    "intent_accuracy": "Intent accuracy",
    "false_rejects": "False rejects",
    "ood_recall": "OOD recall",
    "auroc": "AUROC",
    "mcc": "MCC",
}
OUT_OF_DOMAIN = "(out of domain)"
BUDGETS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3)
RESAMPLES = 400
LISTED = 10
EVERY_ROW = slice(None)

Findings = dict[str, Any]
Metrics = dict[str, float | None]


@dataclass(frozen=True)
class Assessment:
    """A detector's answers beside the truth."""

    detector: Detector
    rows: Rows
    scored: Scored
    classes: tuple[str, ...]

    @classmethod
    def of(cls, detector: Detector, rows: Rows, in_domain: Sequence[str] = ()) -> "Assessment":
        """Ask the detector each row. To compare it with another, give that one's intents."""
        intents = detector.card.intents
        in_domain = in_domain or intents
        respelled = spelled_like(intents, in_domain)
        if set(in_domain) != set(respelled.values()):
            log.warning("the detectors' intents differ: both are judged by those of the newer one")
        classes = tuple(dict.fromkeys([*in_domain, *respelled.values()]))
        places = {intent: place for place, intent in enumerate(classes)}
        new_places = np.array([places[respelled[intent]] for intent in intents])
        batches = [(batch.scores, batch.scored.classes) for batch in detector.judge_all(rows.texts)]
        scores, found = map(np.concatenate, zip(*batches, strict=True))
        predicted = new_places[found]
        truth = {intent: places[intent] for intent in in_domain}
        labels = np.array([truth.get(intent, len(places)) for intent in rows.intents])
        return cls(detector, rows, Scored(scores, predicted, labels, len(places)), classes)

    @cached_property
    def decided(self) -> Array:
        return self.scored.decide(self.detector.threshold)

    @cached_property
    def graded(self) -> GradedRows:
        rows = self.scored
        return GradedRows(rows.scores, self.decided == rows.n_classes, self.decided == rows.labels)

    def findings(self) -> Findings:
        return {
            "rows": len(self.rows),
            "ood_rows": int(self.scored.is_ood.sum()),
            **self.metrics(),
            "intervals": self._intervals(),
            "threshold": self.detector.threshold,
            "by_intent": list(self._by_intent()),
            "confusions": self._confusions(),
            "mistakes": self._worst_mistakes(),
            "trade_off": [self._recall_at(budget) for budget in BUDGETS if self.has_both_kinds],
        }

    def metrics(self, chosen: Array | slice = EVERY_ROW) -> Metrics:
        rows = self.scored
        scores, is_ood = rows.scores[chosen], rows.is_ood[chosen]
        found = decision_metrics(rows.labels[chosen], self.decided[chosen], rows.n_classes)
        found |= ranking_metrics(scores[~is_ood], scores[is_ood])
        return {
            name: found.get("ind_acc" if name == "intent_accuracy" else name) for name in METRICS
        }

    def findings_on(self, chosen: Array, old: "Assessment | None") -> Findings:
        """The metrics on the rows of a mask, and an older detector's."""
        rows = np.flatnonzero(chosen)
        if not len(rows):
            return {"rows": 0, **dict.fromkeys(METRICS)}
        before = {"before": old.metrics(rows)} if old else {}
        return {"rows": len(rows), **self.metrics(rows), **before}

    def changes_from(self, old: "Assessment") -> Findings:
        """The older detector's metrics, the change with its interval, and the rows that changed."""

        def change(chosen: Array | slice = EVERY_ROW) -> Metrics:
            before, after = old.metrics(chosen), self.metrics(chosen)
            return {name: _difference(after[name], before[name]) for name in METRICS}

        fixed = self.graded.right_unlike(old.graded)
        broken = old.graded.right_unlike(self.graded)
        examples = [
            self._example(row) | {"was": old._name(old.decided[row])}
            for row in [*broken[:LISTED], *fixed[:LISTED]]
        ]
        return {
            "before": old.metrics(),
            "change": change(),
            "intervals": _bootstrap(change, len(self.rows)),
            "fixed": len(fixed),
            "broken": len(broken),
            "examples": examples,
        }

    @property
    def has_both_kinds(self) -> bool:
        return bool(self.scored.is_ood.any() and not self.scored.is_ood.all())

    def _intervals(self) -> dict[str, list[float]]:
        """Bootstrap intervals. A share of rows gets Wilson's, which holds at 0 and 100 too."""
        found = _bootstrap(self.metrics, len(self.rows))
        metrics, ood_rows = self.metrics(), int(self.scored.is_ood.sum())
        counts = dict.fromkeys(("intent_accuracy", "false_rejects"), len(self.rows) - ood_rows)
        for name, count in (counts | {"ood_recall": ood_rows}).items():
            if (value := metrics[name]) is not None:
                found[name] = wilson_interval(value / 100, count)
        return found

    def _by_intent(self) -> Iterator[Findings]:
        labels, rejection = self.scored.labels, self.scored.n_classes
        for place, intent in enumerate(self.detector.card.intents):
            answers = self.decided[labels == place]
            accuracy = round(100 * float(np.mean(answers == place)), 4) if len(answers) else None
            yield {
                "intent": intent,
                "rows": len(answers),
                "accuracy": accuracy,
                "rejected": int((answers == rejection).sum()),
                "ood_taken_in": int((self.decided[self.scored.is_ood] == place).sum()),
            }

    def _confusions(self) -> list[Findings]:
        confused = ~(self.graded.is_right | self.graded.is_rejected | self.scored.is_ood)
        pairs = Counter(zip(self.scored.labels[confused], self.decided[confused], strict=True))
        return [
            {"intent": self._name(truth), "taken_for": self._name(answer), "rows": count}
            for (truth, answer), count in pairs.most_common(LISTED)
        ]

    def _worst_mistakes(self) -> list[Findings]:
        """The wrong answers given most surely, then the in-domain rows rejected most surely."""
        accepted, rejected = self.graded.wrongly_accepted(), self.graded.wrongly_rejected()
        return [self._example(row) for row in [*accepted[:LISTED], *rejected[: LISTED // 2]]]

    def _recall_at(self, budget: float) -> Findings:
        ind, ood = self.scored.scores[~self.scored.is_ood], self.scored.scores[self.scored.is_ood]
        return {
            "false_rejects": round(100 * budget),
            "ood_recall": round(recall_at(ind, ood, budget), 4),
        }

    def _example(self, row: int) -> Findings:
        return {
            "row": int(self.rows.numbers[row]),
            "text": self.rows.pool[self.rows.index[row]],
            "intent": self.rows.intents[row] or OUT_OF_DOMAIN,
            "answer": self._name(self.decided[row]),
            "score": float(self.scored.scores[row]),
        }

    def _name(self, place: int) -> str:
        return (*self.classes, OUT_OF_DOMAIN)[place]


def _difference(after: float | None, before: float | None) -> float | None:
    return None if after is None or before is None else round(after - before, 4)


def _bootstrap(measure: Callable[[Array], Metrics], rows: int) -> dict[str, list[float]]:
    """Each metric's 95% interval over resampled rows."""
    samples = list(map(measure, resamples([np.arange(rows)], RESAMPLES)))
    found: dict[str, Sequence[Any]] = {
        name: [sample[name] for sample in samples if sample[name] is not None] for name in METRICS
    }
    return {
        name: np.percentile(values, [2.5, 97.5]).round(4).tolist()
        for name, values in found.items()
        if values
    }


def wilson_interval(share: float, count: int) -> list[float]:
    """The 95% interval of a share of `count` rows, in percent."""
    interval = binomtest(round(share * count), count).proportion_ci(method="wilson")
    return [round(100 * float(end), 4) for end in interval]
