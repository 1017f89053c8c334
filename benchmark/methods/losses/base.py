"""The base classes of losses."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from benchmark.core.spec import FILES, Part, Registry, content_key
from benchmark.methods.losses.batch import Batch, TrainingSet
from benchmark.methods.network import Model, Prepared

LOSSES: "Registry[Objective]" = Registry("loss")


class Objective(Part):
    """One stage of training: a `Loss`, which Adam minimises, or `logistic`, which has a solver."""

    registry: ClassVar["Registry[Objective]"] = LOSSES


class Loss(Objective):
    """What to minimise, and for how long. Most losses define `compute` alone.

    One with parameters of its own defines `build`. One with a head of its own defines `logits` too.
    """

    classifies: ClassVar[bool] = True
    """Whether the stage trains the classifier, so that its logits mean something."""
    open_class: ClassVar[bool] = False
    """Whether the classifier has one more class, the last, for rows that are out of domain."""
    takes_out_of_scope: ClassVar[bool] = False
    """Whether it reads `batch.train.out_of_scope`. Tables then mark it as having seen OOD rows."""
    cost: ClassVar[float] = 1.0
    """The rough time of one epoch, where cross-entropy's is 1. Estimates of work use it."""
    added_options: ClassVar[Mapping[str, object]] = {
        "weight_decay": 0.0,
        "optimiser": "fresh",
        "best_epoch": None,
        "keep_epoch": "best",
    }

    epochs: PositiveInt = 10
    lr: PositiveFloat | None = None
    batch_size: PositiveInt | None = None
    """The encoder chooses this, and `lr`, unless they are set."""
    patience: PositiveInt | None = None
    """Stop after this many epochs with no lower validation loss."""
    clip: PositiveFloat | None = None
    weight_decay: NonNegativeFloat = 0.0
    """This times each weight is added to its gradient, after clipping."""
    optimiser: Literal["fresh", "carried"] = "fresh"
    """Whether Adam starts anew, or goes on with the moments of the stage before."""
    best_epoch: Literal["f1"] | None = None
    """With `f1`, the best epoch is that of the best macro F1 on known-class validation rows.

    `patience` then watches that F1, and not the loss.
    """
    keep_epoch: Literal["best", "last"] = "best"
    """The epoch whose weights a stage ends with, if it watches validation rows."""

    def compute(self, batch: Batch) -> Tensor:
        """The batch's loss, as one number."""
        raise NotImplementedError

    def build(self, width: int, classes: Sequence[str]) -> nn.Module | None:
        """This loss's own module. Its parameters are trained, and its buffers kept with them."""
        return None

    def before_epoch(self, module: Any, train: TrainingSet) -> None:
        """Refresh the buffers of the module from `build`. Gradients are off."""

    def logits(self, module: Any, features: Tensor) -> Tensor | None:
        """The logits of this loss's own head, to take the place of the linear classifier's."""
        return None

    def constrain(self, model: Model) -> None:
        """Put weights back within their bounds after each step. Gradients are off."""

    @property
    def watched_digits(self) -> int:
        """The significant digits to which validation figures are compared between epochs."""
        return 5

    @property
    def watches_validation(self) -> bool:
        return bool(self.patience or self.best_epoch)

    @property
    def outside_rows(self) -> int:
        """How many training rows of held-out classes the stage takes, as one more class."""
        return 0

    @property
    def has_linear_head(self) -> bool:
        return type(self).logits is Loss.logits

    def members(self) -> tuple["Loss", ...]:
        """The losses that this stage computes."""
        return (self,)

    def classifier(self) -> "Loss | None":
        """The loss of this stage that trains the classifier."""
        return next((loss for loss in self.members() if loss.classifies), None)

    def attach(self, model: Model, classes: Sequence[str]) -> None:
        """Give the model each member's own module, unless an earlier stage has."""
        for loss in self.members():
            if loss.module_key not in model.owned:
                module = loss.build(model.network.width, classes)
                if module is not None:
                    model.owned[loss.module_key] = module.to(model.hardware.device)

    def own(self, model: Model) -> nn.Module | None:
        """The module that `build` made for this model."""
        return getattr(model.owned, self.module_key, None)

    @cached_property
    def module_key(self) -> str:
        """The name of this loss's own module. It leaves the schedule out, so stages share it."""
        options = {k: v for k, v in self.identity().items() if k not in (*Loss.model_fields, FILES)}
        return f"{self.name.replace('.', '_')}-{content_key(options | {'version': None})}"

    def criterion(self, model: Model, train: Prepared) -> nn.Module:
        """A module from a batch to its loss. Its weights are trained, and end with the stage."""
        return _Criterion(self)

    def read(self, model: Model, features: Tensor) -> dict[str, Tensor]:
        """The fields of `Outputs`, from a model whose classifier this loss trained."""
        logits = self.logits(self.own(model), features)
        if logits is None:
            return {"embeddings": features, "logits": model.head(features)}
        if self.open_class:
            return {"embeddings": features, "logits": logits[:, :-1], "open_logits": logits[:, -1]}
        return {"embeddings": features, "logits": logits}

    def linear_head(self, model: Model) -> tuple[Tensor, Tensor]:
        """The weight and bias that take `read`'s embeddings to its logits."""
        return model.head.weight, model.head.bias


class _Criterion(nn.Module):
    def __init__(self, loss: Loss) -> None:
        super().__init__()
        self.loss = loss

    def forward(self, batch: Batch) -> Tensor:
        batch.own = self.loss.own(batch.model)
        return self.loss.compute(batch)
