"""Scorers: from a model's outputs to a score that is higher the more out of domain a row is."""

from benchmark.methods.scorers.adb import Adb
from benchmark.methods.scorers.as_the_lab import GdaLoop, LofKdTree
from benchmark.methods.scorers.base import SCORERS, Scorer, State
from benchmark.methods.scorers.combined import Sum
from benchmark.methods.scorers.fdbd import Fdbd
from benchmark.methods.scorers.fitted import FittedScorer
from benchmark.methods.scorers.gda import Gda
from benchmark.methods.scorers.kl_matching import KlMatching
from benchmark.methods.scorers.knn import Knn, NnGuide
from benchmark.methods.scorers.lof import Lof
from benchmark.methods.scorers.logits import Doc, Energy, Entropy, Gen, MaxLogit, Msp, OpenClass
from benchmark.methods.scorers.mdf import Mdf
from benchmark.methods.scorers.openmax import OpenMax
from benchmark.methods.scorers.relative_mahalanobis import RelativeMahalanobis
from benchmark.methods.scorers.shaping import Ash, React
from benchmark.methods.scorers.vim import Vim

SCORERS.add(Msp, Energy, MaxLogit, Entropy, Gen, KlMatching, Doc, OpenMax, OpenClass)
SCORERS.add(Lof, Gda, RelativeMahalanobis, Knn, Adb, Mdf)
SCORERS.add(NnGuide, Vim, React, Ash, Fdbd, Sum)
SCORERS.add(GdaLoop, LofKdTree)

__all__ = ["SCORERS", "FittedScorer", "Gda", "Scorer", "State"]
