"""`model: auto`: the language of the data picks the transformer."""

from benchmark.data.dataset import Dataset
from benchmark.methods.encoders import Encoder, Joined, Transformer
from benchmark.sources.languages import ENGLISH

AUTO = "auto"
FOR_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MEGABYTES = {FOR_ENGLISH: 90, MULTILINGUAL: 480}


def with_model_for(dataset: Dataset, encoder: Encoder) -> Encoder:
    """The encoder with a model's name wherever it says `auto`."""
    if isinstance(encoder, Joined):
        members = tuple(with_model_for(dataset, member) for member in encoder.of)
        return encoder.model_copy(update={"of": members})
    if is_auto(encoder):
        return encoder.model_copy(update={"model": _model_for(dataset)})
    return encoder


def is_auto(encoder: Encoder) -> bool:
    """Whether the data picks this encoder's model, or one of its members'."""
    return any(isinstance(part, Transformer) and part.model == AUTO for part in encoder.members())


def model_note(dataset: Dataset) -> str:
    """The sentence that says what `auto` stands for."""
    model, codes = _model_for(dataset), ", ".join(dataset.languages())
    found = "is in English" if model == FOR_ENGLISH else f"is not all in English (found: {codes})"
    return (
        f"The text of {dataset} {found}, so the model is {model}, a download of "
        f"{MEGABYTES[model]} MB. --set encoder.model=NAME takes another."
    )


def _model_for(dataset: Dataset) -> str:
    return FOR_ENGLISH if dataset.languages() == (ENGLISH,) else MULTILINGUAL
