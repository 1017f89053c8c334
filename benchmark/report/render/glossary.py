"""The abbreviations and the names of threshold rules that a report uses."""

import re

TERMS = {
    "IND": "in domain",
    "OOD": "out of domain",
    "AUROC": "the area under the ROC curve",
    "CE": "cross-entropy",
    "SCL": "the supervised contrastive loss",
    "KNCL": "the contrastive loss over the K nearest neighbours",
    "LMCL": "the large-margin cosine loss",
    "MSP": "the top softmax probability",
    "DOC": "deep open classification, with a cut for each class",
    "LOF": "the local outlier factor",
    "GDA": "Gaussian discriminant analysis",
    "KNN": "the K nearest neighbours",
    "ADB": "adaptive decision boundaries",
    "N+1": "a classifier with one more class, trained on OOD rows",
    "ind_quantile": "the threshold that rejects a set share of in-domain validation rows",
    "by_intents": "the threshold that rejects fewer in-domain rows as the intents grow in number",
    "val_ind_f1": "the threshold with the best IND F1 on validation rows, OOD ones among them",
    "val_ood_f1": "the threshold with the best OOD F1 on validation rows",
}
GLOSSARY = " ".join(f"{term}: {meaning}." for term, meaning in TERMS.items())


def terms_in(text: str) -> dict[str, str]:
    """The terms that a text uses, in any letter case, with their meanings."""
    words = set(re.findall(r"n\+1|\w+", text.lower()))
    return {term: meaning for term, meaning in TERMS.items() if term.lower() in words}
