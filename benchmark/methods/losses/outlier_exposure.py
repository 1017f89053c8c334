import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import cross_entropy

from benchmark.core.errors import InputError
from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch


class OutlierExposure(Loss):
    """Cross-entropy, plus `weight` times that of out-of-scope rows to the uniform distribution.

    Hendrycks et al. (2019). Each step draws `outliers` of the data's out-of-scope training rows.
    """

    name = "outlier_exposure"
    paper = "hendrycks2019exposure"
    takes_out_of_scope = True
    cost = 1.5
    weight: NonNegativeFloat = 1.0
    """The paper's value for text. For images it has 0.5."""
    outliers: PositiveInt = 64

    def compute(self, batch: Batch) -> Tensor:
        known = cross_entropy(batch.logits, batch.labels)
        if not batch.model.training:
            return known
        rows = batch.train.out_of_scope
        if not rows:
            raise InputError(f"{self.name} needs out-of-scope rows in a training file of their own")
        drawn = rows.take(torch.randint(len(rows), (self.outliers,)), batch.model.hardware.device)
        logits = Batch(batch.model, *drawn, batch.train).logits
        return known - self.weight * logits.log_softmax(1).mean()
