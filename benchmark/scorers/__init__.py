"""Scorers: from a model's outputs to a score that is higher the more out of domain a row is."""

from benchmark.scorers.adb import Adb
from benchmark.scorers.base import SCORERS, Scorer, State
from benchmark.scorers.combined import Sum
from benchmark.scorers.fitted import Fitted
from benchmark.scorers.gda import Gda
from benchmark.scorers.knn import Knn
from benchmark.scorers.lof import Lof
from benchmark.scorers.logits import Doc, Energy, Msp, OpenClass

SCORERS.add(Msp, Energy, Lof, Gda, Knn, Doc, Adb, OpenClass, Sum)

__all__ = ["SCORERS", "Fitted", "Gda", "Scorer", "State"]
