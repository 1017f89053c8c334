"""The bounds of `evaluate --require`, which make it a gate."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from benchmark.core.errors import InputError, unknown

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_BOUND = re.compile(r"\s*(\w+)\s*(>=|<=|>|<)\s*(-?\d+\.?\d*|-?\.\d+)\s*(%?)\s*")


@dataclass(frozen=True)
class Requirement:
    """Such as `ood_recall>=60%`. The bound is in percent."""

    metric: str
    comparison: str
    bound: float

    @classmethod
    def parse(cls, text: str, metrics: Collection[str]) -> "Requirement":
        if not (match := _BOUND.fullmatch(text)) or abs(float(match[3])) > 100:
            raise InputError(
                f"--require takes a bound in percent, such as 'ood_recall>=60%', not {text!r}"
            )
        metric, comparison, bound = match[1], match[2], float(match[3])
        if metric not in metrics:
            raise unknown("metric", metric, metrics)
        if 0 < abs(bound) <= 1 and not match[4]:
            as_share, as_percent = (f"'{metric}{comparison}{n:g}%'" for n in (100 * bound, bound))
            raise InputError(
                f"the bound of {text!r} could be a share or a percentage. Write "
                f"--require {as_share}, or --require {as_percent}"
            )
        return cls(metric, comparison, bound)

    def check(self, findings: Mapping[str, Any]) -> dict[str, Any]:
        """The worse of all rows and the new ones counts. A metric that they can't give fails."""
        values = [findings[self.metric], findings.get("new_rows", findings)[self.metric]]
        worse = min if self.comparison.startswith(">") else max
        value = None if None in values else worse(values)
        met = value is not None and _COMPARISONS[self.comparison](value, self.bound)
        return {
            "requirement": f"{self.metric}{self.comparison}{self.bound:g}",
            "value": value,
            "met": met,
        }
