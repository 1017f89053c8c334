"""The metrics that a table may show."""

from collections.abc import Iterable

METRICS = {
    "ind_acc": "IND acc",
    "ind_f1": "IND F1",
    "ood_recall": "OOD recall",
    "ood_f1": "OOD F1",
    "all_f1": "All F1",
    "false_rejects": "False rejects",
    "auroc": "AUROC",
    "aupr_ood": "AUPR OOD",
    "aupr_ind": "AUPR IND",
    "fpr95_ood_accepted": "OOD accepted at 95% IND recall",
    "fpr95_ind_rejected": "IND rejected at 95% OOD recall",
    "epoch_seconds": "Epoch (s)",
    "encode_seconds": "Encode (s)",
    "fit_seconds": "Fit (s)",
    "score_seconds": "Score (s)",
    "ood_recall_at_5": "Recall at 5%",
    "mcc": "MCC",
    "accuracy": "Accuracy",
}


def on_ood_set(metric: str, ood_set: str) -> str:
    """The name of a metric that counts one named set's OOD rows alone, such as `auroc@near`."""
    return f"{metric}@{ood_set}"


def ood_sets_in(metrics: Iterable[str]) -> list[str]:
    """The OOD sets that these metrics name, such as `near` in `auroc@near`."""
    return list(dict.fromkeys(metric.partition("@")[2] for metric in metrics if "@" in metric))


def metric_title(metric: str) -> str:
    """What a table calls a metric."""
    base, _, ood_set = metric.partition("@")
    return f"{METRICS[base]}, {ood_set}" if ood_set else METRICS[base]


def with_derived(stored: dict[str, float]) -> dict[str, float]:
    """These metrics, and those that follow from them and so are not stored."""
    # The same point of the ROC curve, from the other side.
    return stored | {
        metric.replace("fpr95_ood_accepted", "ood_recall_at_5", 1): round(100 - value, 4)
        for metric, value in stored.items()
        if metric.startswith("fpr95_ood_accepted")
    }


def is_seconds(metric: str) -> bool:
    """Whether a metric is a time, and not a percentage."""
    return metric.endswith("_seconds")


def direction(metric: str) -> int:
    """1 where higher is better, and else -1."""
    return -1 if metric.startswith(("fpr95", "false")) or is_seconds(metric) else 1
