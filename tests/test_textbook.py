"""The reference MSP, far above the GDA paper's, against a textbook model trained from scratch.

It shares the split, the words and their first vectors with the harness, and nothing else.
"""

import copy
import math

import pytest
import torch
from helpers import public_data
from sklearn.metrics import f1_score
from torch import nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from benchmark import load_results, paths
from benchmark.data.split import Task
from benchmark.encoders.vectors import open_vectors
from benchmark.encoders.words import words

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
        return self.head(self.dropout(torch.cat(tuple(states), dim=1)))


def trained(split):
    torch.manual_seed(SEED)
    texts = split.train.texts + split.validation.texts + split.test.texts
    vocabulary = sorted({word for text in texts for word in words(text)})
    vectors = open_vectors("minilm").lookup(vocabulary)
    model = Textbook(vocabulary, vectors, len(split.classes))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.003)
    known = split.validation.take(split.validation.among(split.classes))

    def loss(rows):
        return cross_entropy(model(rows.texts), torch.tensor(split.labels(rows)))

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
    return best


@pytest.mark.slow
def test_a_textbook_bilstm_confirms_that_msp_lies_far_above_the_paper():
    public_data("clinc_full")
    split = Task(dataset="clinc_full", known_ratio=0.25).split(SEED)
    confidence = trained(split)(split.test.texts).softmax(1).amax(1)
    textbook = 100 * f1_score(~split.test.among(split.classes), confidence < 0.5)

    ours = load_results("gda_table2", results=paths.REFERENCE).query(
        "dataset == 'clinc_full' and known_ratio == 0.25 and loss.str.startswith('ce') "
        "and scorer == 'msp' and threshold == 'native'"
    )
    # The paper has 0. The margin allows for seed noise, since no random number is shared.
    assert textbook == pytest.approx(ours.set_index("seed").ood_f1[SEED], abs=15)
