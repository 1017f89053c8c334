"""Telling answers that are the wrong way round from those of a poor method."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmark.core.errors import InputError
from benchmark.results.rows import SCORED_PARTS
from benchmark.submissions.answers import Answered

STANDARD_ERRORS = 3
WIDEST_MARGIN = 0.1
"""However few the rows, an AUROC this far below a half counts as reversed."""


def refuse_reversed(answered: Sequence[Answered], path: Path) -> None:
    """Raise if one task's mean AUROC is further below a half than chance would put it.

    Validation rows decide. Test rows do only where those are missing, or all of one kind.
    """
    for part in SCORED_PARTS:
        aurocs, variances = [], []
        for draw, rows in answered:
            is_ood = rows[part].labels == len(draw.split.classes)
            if (ood := int(is_ood.sum())) and (known := len(is_ood) - ood):
                aurocs.append(roc_auc_score(is_ood, rows[part].scores))
                variances.append((ood + known + 1) / (12 * ood * known))  # of random scores
        if not aurocs:
            continue
        error = math.sqrt(sum(variances)) / len(variances)
        if fmean(aurocs) < 0.5 - min(STANDARD_ERRORS * error, WIDEST_MARGIN):
            raise InputError(
                f"{path} looks reversed: its {part} AUROC on {draw.task.dataset} is "
                f"{100 * fmean(aurocs):.0f}. If a higher score, or `true`, means in domain, give "
                "--higher-is in-domain. To store it as it is, give --higher-is ood"
            )
        return
