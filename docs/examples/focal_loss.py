"""A loss: cross-entropy that cares less for rows that are already right (Lin et al., 2017)."""

from torch.nn.functional import cross_entropy

from benchmark import Loss


class Focal(Loss):
    name = "focal"
    gamma: float = 2.0

    def compute(self, batch):
        losses = cross_entropy(batch.logits, batch.labels, reduction="none")
        return ((1 - (-losses).exp()) ** self.gamma * losses).mean()
