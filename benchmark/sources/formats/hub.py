"""A data set of the Hugging Face hub."""

from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError, first_line
from benchmark.sources import table
from benchmark.sources.source import Example, Reading

NAME = "Hugging Face hub"


def read(name: str, reading: Reading) -> Iterator[Example]:
    """The examples of `owner/name`, or of `owner/name:configuration`."""
    import datasets

    reading.formats.append(NAME)
    loaded = _load(name)
    splits = reading.by_part(loaded, name)
    if "train" not in splits:
        raise InputError(f"{name} has no train split, only {', '.join(loaded)}")
    for part, split in splits.items():
        columns = loaded[split].to_dict()
        for column, feature in loaded[split].features.items():
            if isinstance(feature, datasets.ClassLabel):
                names = dict(enumerate(feature.names))
                columns[column] = [names.get(number) for number in columns[column]]
        for example in table.from_lists(columns, f"{name} ({split})", reading):
            # A lone split may have a column that parts it.
            yield example if part == "train" else example._replace(part=part)


def _load(name: str) -> Any:
    import datasets

    had_bars = not datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    repository, _, configuration = name.partition(":")
    try:
        try:
            return datasets.load_dataset(repository, configuration or None)
        except ValueError:
            choices = datasets.get_dataset_config_names(repository)
            if configuration in choices or (len(choices) < 2 and not configuration):
                raise
    except Exception as error:  # the hub's client has no common base for its errors
        raise InputError(f"the data set {name!r} can't be loaded: {first_line(error)}") from None
    finally:
        if had_bars:
            datasets.enable_progress_bars()
    raise InputError(
        f"{name}: choose a configuration, as in hf://{repository}:{choices[0]}. "
        f"Choices: {', '.join(choices)}"
    )
