"""Metrics in percent. A higher score means more out of domain, and class K is the open one."""

from dataclasses import dataclass

import numpy as np

from benchmark.core.features import Array

RECALL_TARGET = 0.95


@dataclass(frozen=True)
class Scored:
    """Some rows' scores and predicted classes, with their true labels."""

    scores: Array
    predicted: Array
    """Each row's class, should it be accepted."""
    labels: Array
    n_classes: int

    @property
    def is_ood(self) -> Array:
        return np.asarray(self.labels == self.n_classes)

    def decide(self, threshold: float) -> Array:
        return np.where(self.scores > threshold, self.n_classes, self.predicted)


def decision_metrics(labels: Array, decided: Array, n_classes: int) -> dict[str, float]:
    """What the (K+1)-class confusion matrix gives. A metric with no rows to count is left out."""
    hits, actual, claimed = (
        np.bincount(rows, minlength=n_classes + 1)
        for rows in (labels[labels == decided], labels, decided)
    )
    f1 = 2 * hits / np.maximum(actual + claimed, 1)
    shares = {"ind_f1": f1[:-1].mean(), "all_f1": f1.mean()}
    if len(labels):
        shares |= {"accuracy": hits.sum() / len(labels), "mcc": _mcc(hits, actual, claimed)}
    if ind_rows := actual[:-1].sum():
        shares["ind_acc"] = hits[:-1].sum() / ind_rows
        shares["false_rejects"] = (claimed[-1] - hits[-1]) / ind_rows
    if actual[-1]:
        shares |= {"ood_recall": hits[-1] / actual[-1], "ood_f1": f1[-1]}
    return _percent(shares)


def ranking_metrics(ind: Array, ood: Array) -> dict[str, float]:
    """How well scores part the two kinds of row, whatever the threshold."""
    if not len(ind) or not len(ood):
        return {}
    ind, ood = np.sort(ind), np.sort(ood)
    below, not_above = (np.searchsorted(ind, ood, side) for side in ("left", "right"))
    return _percent(
        {
            "auroc": (below + not_above).mean() / 2 / len(ind),
            "aupr_ood": _average_precision(-ood[::-1], -ind[::-1]),
            "aupr_ind": _average_precision(ind, ood),
            "fpr95_ood_accepted": _false_positives(ind, ood),
            "fpr95_ind_rejected": _false_positives(-ood[::-1], -ind[::-1]),
        }
    )


def threshold_at(ind: Array, false_rejects: float) -> float:
    """The lowest threshold that rejects at most this share of IND rows."""
    allowed = int(np.floor(round(false_rejects * len(ind), 6)))
    return float(np.sort(ind)[-allowed - 1]) if allowed < len(ind) else -np.inf


def recall_at(ind: Array, ood: Array, false_rejects: float) -> float:
    """The OOD recall of `threshold_at`."""
    return 100 * float(np.mean(ood > threshold_at(ind, false_rejects)))


def _mcc(hits: Array, actual: Array, claimed: Array) -> float:
    """Matthews's correlation over all K + 1 classes (Gorodkin, 2004). A constant answer has 0."""
    total = actual.sum()
    actual, claimed = actual / total, claimed / total
    spread = np.sqrt((1 - actual @ actual) * (1 - claimed @ claimed))
    return float((hits.sum() / total - actual @ claimed) / spread) if spread else 0.0


def _average_precision(positives: Array, negatives: Array) -> float:
    """Average precision, from two sorted arrays in which a low value means positive."""
    true, false = (np.searchsorted(rows, positives, "right") for rows in (positives, negatives))
    return float(np.mean(true / (true + false)))


def _false_positives(positives: Array, negatives: Array) -> float:
    """The share of negatives taken at the first cut that takes 95% of the sorted positives."""
    needed = int(np.ceil(round(RECALL_TARGET * len(positives), 9)))
    return float(np.mean(negatives <= positives[needed - 1]))


def _percent(shares: dict[str, float]) -> dict[str, float]:
    return {name: round(100 * float(share), 4) for name, share in shares.items()}
