"""The detector among scikit-learn's tools."""

import pickle

import numpy as np
import pytest
from helpers import demo_rows
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

from benchmark import InputError, IntentClassifier

TEXTS, LABELS = map(np.array, zip(*demo_rows()[::2], strict=True))
NEW_TEXTS, NEW_LABELS = map(np.array, zip(*demo_rows()[1::2], strict=True))


def quick(**parameters):
    return IntentClassifier(only="encoder=Characters", **parameters)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
    ],
)
def test_it_passes_the_checks_of_scikit_learn_that_need_no_numeric_rows(check):
    getattr(estimator_checks, check)("IntentClassifier", IntentClassifier())


def test_it_answers_as_its_detector_and_so_does_its_pickle():
    classifier = quick().fit(TEXTS, LABELS)
    expected = [answer["intent"] or "oos" for answer in classifier.detector_.predict(NEW_TEXTS)]
    assert list(classifier.predict(NEW_TEXTS)) == expected
    assert list(pickle.loads(pickle.dumps(classifier)).predict(NEW_TEXTS)) == expected
    assert list(classifier.classes_) == sorted(set(LABELS))
    assert roc_auc_score(NEW_LABELS != "oos", classifier.score_samples(NEW_TEXTS)) > 0.8
    with pytest.raises(NotFittedError):
        clone(classifier).predict(NEW_TEXTS)


def test_it_is_cross_validated_and_searched_in_a_pipeline():
    assert cross_val_score(quick(), TEXTS, LABELS, cv=2).min() > 0.4
    pipeline = make_pipeline(FunctionTransformer(np.char.lower), quick())
    budgets = {"intentclassifier__max_false_rejects": [0.9, 0.1]}
    search = GridSearchCV(pipeline, budgets, cv=2, refit=False).fit(TEXTS, LABELS)
    assert search.best_params_ == {"intentclassifier__max_false_rejects": 0.1}


def test_numbers_need_a_number_for_what_is_rejected():
    numbers = np.where(LABELS == "oos", -1, np.unique(LABELS, return_inverse=True)[1])
    with pytest.raises(InputError, match="ood_label=-1"):
        quick().fit(TEXTS, numbers)
    predicted = quick(ood_label=-1).fit(TEXTS, numbers).predict(TEXTS)
    assert predicted.dtype == numbers.dtype
    assert list(predicted) == list(numbers)


def test_no_other_label_is_taken_for_out_of_scope():
    names = {"pay_fine": "other", "renew_loan": "None"}
    labels = [names.get(label, label) for label in LABELS]
    classifier = quick(ood_label="rejected").fit(TEXTS, labels)
    assert set(classifier.classes_) == {*labels, "rejected"}
    assert list(classifier.predict([*TEXTS, "?"])) == [*labels, "rejected"]
