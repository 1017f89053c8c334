"""Reference figures far from the GDA paper's, against a textbook model trained from scratch.

It shares the split, the words and their first vectors with the harness, and nothing else.
"""

import copy
import math

import numpy as np
import pytest
import torch
from helpers import public_data
from sklearn.covariance import EmpiricalCovariance
from sklearn.metrics import f1_score, pairwise_distances, precision_recall_curve
from torch import nn
from torch.nn.functional import cross_entropy, normalize, one_hot
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from benchmark import load_results
from benchmark.core import paths
from benchmark.data.split import Task
from benchmark.methods.encoders.vectors import open_vectors
from benchmark.methods.encoders.words import words

SEED = 1
PATIENCE = 5


class Textbook(nn.Module):
    def __init__(self, vocabulary, vectors, classes):
        super().__init__()
        self.ids = {word: row for row, word in enumerate(vocabulary)}
        self.embedding = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.lstm = nn.LSTM(vectors.shape[1], 128, bidirectional=True)
        self.dropout, self.head = nn.Dropout(0.5), nn.Linear(256, classes)

    def forward(self, texts):
        rows = [torch.tensor([self.ids[word] for word in words(text)]) for text in texts]
        ids = pack_padded_sequence(pad_sequence(rows), list(map(len, rows)), enforce_sorted=False)
        _, (states, _) = self.lstm(ids._replace(data=self.dropout(self.embedding(ids.data))))
        return self.dropout(torch.cat(tuple(states), dim=1))

    def softmax_loss(self, texts, labels):
        return cross_entropy(self.head(self(texts)), labels)

    def margin_loss(self, texts, labels):
        cosines = normalize(self(texts)) @ normalize(self.head.weight).T
        return cross_entropy(30 * (cosines - 0.35 * one_hot(labels, cosines.shape[1])), labels)


def trained(split, objective):
    torch.manual_seed(SEED)
    texts = split.train.texts + split.validation.texts + split.test.texts
    vocabulary = sorted({word for text in texts for word in words(text)})
    vectors = open_vectors("minilm").lookup(vocabulary)
    model = Textbook(vocabulary, vectors, len(split.classes))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.003)
    known = split.validation.take(split.validation.among(split.classes))

    def loss(rows):
        return objective(model, rows.texts, torch.tensor(split.labels(rows)))

    lowest, stale = math.inf, 0
    while stale < PATIENCE:
        model.train()
        for batch in torch.randperm(len(split.train)).split(256):
            optimiser.zero_grad()
            loss(split.train.take(batch.numpy())).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5)
            optimiser.step()
        model.eval()
        stale += 1
        if (watched := loss(known).item()) < lowest:
            lowest, stale, best = watched, 0, copy.deepcopy(model)
    return best.requires_grad_(False)


def gda_f1(split, model, metric):
    """OOD F1 by the distance to the nearest class mean, cut where validation's F1 is best."""
    train, labels = normalize(model(split.train.texts)).double().numpy(), split.labels(split.train)
    means = np.stack([train[labels == label].mean(0) for label in np.unique(labels)])
    precision = EmpiricalCovariance().fit(train - means[labels]).precision_
    options = {"VI": precision} if metric == "mahalanobis" else {}

    def truth_and_scores(rows):
        distances = pairwise_distances(normalize(model(rows.texts)), means, metric, **options)
        return ~rows.among(split.classes), distances.min(1)

    precisions, recalls, cuts = precision_recall_curve(*truth_and_scores(split.validation))
    cut = cuts[np.argmax(precisions * recalls / (precisions + recalls + 1e-12))]
    truth, scores = truth_and_scores(split.test)
    return 100 * f1_score(truth, scores >= cut)


@pytest.mark.thorough
def test_a_textbook_bilstm_confirms_that_msp_lies_far_above_the_paper():
    public_data("clinc_full")
    split = Task(dataset="clinc_full", known_ratio=0.25).split(SEED)
    model = trained(split, Textbook.softmax_loss)
    confidence = model.head(model(split.test.texts)).softmax(1).amax(1)
    textbook = 100 * f1_score(~split.test.among(split.classes), confidence < 0.5)

    ours = load_results("gda_table2", results=paths.REFERENCE).query(
        "dataset == 'clinc_full' and known_ratio == 0.25 and loss.str.startswith('ce') "
        "and scorer == 'msp' and threshold == 'native'"
    )
    # The paper has 0. The margin allows for seed noise, since no random number is shared.
    assert textbook == pytest.approx(ours.set_index("seed").ood_f1[SEED], abs=15)


@pytest.mark.thorough
def test_a_textbook_bilstm_confirms_both_gda_distances_on_snips():
    public_data("snips")
    splits = [Task(dataset="snips", known_ratio=0.25).split(seed) for seed in range(3)]
    models = [trained(split, Textbook.margin_loss) for split in splits]

    ours = load_results("gda_equation", results=paths.REFERENCE).query(
        "dataset == 'snips' and known_ratio == 0.25 and loss == 'The text' "
        "and threshold == 'val_ood_f1' and seed < 3"
    )
    for metric, scorer in {"mahalanobis": "gda", "euclidean": "gda(distance=euclidean)"}.items():
        textbook = np.mean([gda_f1(*pair, metric) for pair in zip(splits, models, strict=True)])
        # The paper's figures are over five points lower.
        assert textbook == pytest.approx(ours[ours.scorer == scorer].ood_f1.mean(), abs=3)
