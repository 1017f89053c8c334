import numpy as np

from benchmark.detector.building.grading import GradedRows


def test_mistakes_come_surest_first():
    scores = np.array([0.3, 0.1, 0.2, 0.7, 0.9, 0.8])
    answers = GradedRows(scores, scores > 0.5, np.array([0, 0, 1, 0, 0, 1], bool))
    assert answers.wrongly_accepted().tolist() == [1, 0]
    assert answers.wrongly_rejected().tolist() == [4, 3]
    other = GradedRows(scores, scores > 0.5, np.array([1, 0, 0, 0, 0, 1], bool))
    assert (answers.right_unlike(other).tolist(), other.right_unlike(answers).tolist()) == (
        [2],
        [0],
    )
