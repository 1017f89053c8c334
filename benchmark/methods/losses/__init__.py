"""Losses: each is one stage of training."""

from benchmark.methods.losses.arpl import Arpl
from benchmark.methods.losses.base import LOSSES, Loss, Objective
from benchmark.methods.losses.batch import Batch, TrainingSet
from benchmark.methods.losses.classification import CrossEntropy, NPlusOne, Sigmoid
from benchmark.methods.losses.contrastive import Kncl, Scl
from benchmark.methods.losses.da_adb import DaAdb
from benchmark.methods.losses.k_plus_one import KPlusOne
from benchmark.methods.losses.knn_cl import KnnCl
from benchmark.methods.losses.logistic import Logistic
from benchmark.methods.losses.margin import Lmcl, NPlusOneLmcl
from benchmark.methods.losses.multitask import Multitask
from benchmark.methods.losses.outlier_exposure import OutlierExposure
from benchmark.methods.losses.seg import Seg

LOSSES.add(CrossEntropy, Scl, Kncl, Lmcl, Sigmoid, NPlusOne, KnnCl, Multitask, Logistic)
LOSSES.add(Seg, KPlusOne, Arpl, DaAdb, NPlusOneLmcl, OutlierExposure)

__all__ = ["LOSSES", "Batch", "Logistic", "Loss", "Objective", "TrainingSet"]
