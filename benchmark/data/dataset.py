"""The `dataset` of a cell: a public set, the demo set, or the user's own."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, SerializationInfo, ValidationInfo, model_serializer, model_validator

from benchmark.core import files, paths
from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import content_key, located
from benchmark.data.catalogue import catalogue
from benchmark.sources import frames, limits, placeholders, readers
from benchmark.sources.corpus import OOD, Corpus
from benchmark.sources.examples import Loaded, as_corpus, in_language
from benchmark.sources.formats import hub
from benchmark.sources.languages import ENGLISH, languages_of
from benchmark.sources.options import ReadOptions, listed
from benchmark.sources.source import Example, Reading

DEMO = "demo"
HUB_PREFIX = "hf://"
_PLANNED = "planned"
_PUBLIC_SET = "public set"

Source = str | Path | Mapping[str, Any]
Data = Source | Sequence[Source]


@dataclass(frozen=True)
class Summary:
    """What planning needs to know. A public set's comes from the catalogue, with no download."""

    digest: str
    intents: int
    train_rows: int
    ood_rows: int


@dataclass(eq=False)
class _Memory:
    """What a `Dataset` has read. This is not a field, so two that name the same data stay equal."""

    summary: Summary | None = None
    loaded: Loaded | None = None
    languages: tuple[str, ...] = ()


class Dataset(ReadOptions):
    """Names some data and says how to read it.

    An instance keeps the rows that it first read, whatever becomes of the file. Sent to a worker
    as JSON, it takes their summary along, and there it refuses to load any other rows.
    """

    name: str | None = None
    path: str | None = None
    hub: str | None = None
    joined: "Annotated[tuple[Dataset, ...], Field(min_length=2)] | None" = None
    """Several sources, read as one. Each takes these options, but for those that it has itself."""
    label: str | None = None
    """What tables call it."""
    alias: str | None = None
    """What results call it, where another data set of the suite has the same file name."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping | Dataset) else {"name": given}

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if [self.name, self.path, self.hub, self.joined].count(None) != 3:
            raise ValueError("give a data set's name, or one of `path`, `hub` and `joined`")
        if self.name is not None and self.name not in (*catalogue(), *_shipped_files()):
            raise unknown("data set", self.name, names())
        return self

    @model_serializer(mode="wrap")
    def _with_plan(self, dump: Callable[[Self], Any], info: SerializationInfo) -> Any:
        if info.mode_is_json() and self.name is None and self._memory.summary:
            return dump(self) | {_PLANNED: asdict(self._memory.summary)}
        return dump(self)

    @model_validator(mode="wrap")
    @classmethod
    def _held_to_plan(cls, given: Any, build: Callable[[Any], Self], info: ValidationInfo) -> Self:
        """Only a worker, which gets JSON, keeps the summary. A stored record's is dropped."""
        if not isinstance(given, Mapping) or _PLANNED not in given:
            return build(given)
        dataset = build({key: value for key, value in given.items() if key != _PLANNED})
        if info.mode == "json":
            dataset._memory.summary = Summary(**given[_PLANNED])
        return dataset

    @classmethod
    def described(cls, data: Data, **options: Any) -> "Dataset":
        """What `--data` names: a file, folder, `hf://owner/name` or catalogued set, or several."""
        with located("data"):
            return cls.model_validate(_description(data) | options)

    @classmethod
    def named_by(cls, data: Data, **options: Any) -> "Dataset":
        """Like `described`, but it reads at once, so that no suite is blamed for faulty data."""
        dataset = cls.described(data, **options)
        dataset.summary()
        return dataset

    @classmethod
    def of_lists(cls, texts: Sequence[Any], labels: Sequence[Any], **options: Any) -> "Dataset":
        """Texts and their labels, which stay in this process's memory."""
        dataset = cls.described({"path": frames.LISTS}, **options)
        reading = Reading(dataset.options, formats=["texts and labels"])
        examples = placeholders.filled(frames.examples_of(texts, labels), reading)
        loaded, summary = _summarised(as_corpus(examples, frames.LISTS, reading))
        readers.announce(reading, frames.LISTS)
        dataset._memory.loaded, dataset._memory.summary = loaded, summary
        return dataset

    @property
    def members(self) -> tuple["Dataset", ...]:
        """The sources whose rows make up these."""
        if not self.joined:
            return (self,)
        return tuple(member for source in self.joined for member in source.members)

    @property
    def is_public(self) -> bool:
        """Whether it is a set of the catalogue."""
        return self.name in catalogue()

    @property
    def title(self) -> str:
        """Its name in a table."""
        return self.label or (catalogue()[str(self)].title if self.is_public else str(self))

    def __str__(self) -> str:
        if self.path is not None and not self.alias:
            return Path(self.path).absolute().name
        return self.name or self.alias or self.hub or " and ".join(map(str, self.members))

    @property
    def where(self) -> str:
        """What messages call it."""
        return " and ".join(source.path or source.hub or str(source) for source in self.members)

    @property
    def file(self) -> Path | None:
        """Its file or folder, unless it is a public set or one of the hub."""
        if self.name in _shipped_files():
            return _shipped_files()[self.name]
        return None if self.path is None else Path(self.path).expanduser()

    @property
    def options(self) -> ReadOptions:
        """The reading options alone. A label that one source marks is marked in all of them."""
        given = {option: getattr(self, option) for option in ReadOptions.model_fields}
        for option in ("ood_label", "intent_label") if self.joined else ():
            given[option] = [
                name for source in (self, *self.members) for name in listed(getattr(source, option))
            ]
        return ReadOptions(**given)

    def load(self) -> Corpus:
        """Its rows."""
        return self.loaded().corpus

    def loaded(self) -> Loaded:
        """Its rows, and how they were read, which the first call logs."""
        if self.is_public:
            return _read_public(str(self))
        memory = self._memory
        if memory.loaded is None:
            loaded, summary = self._read()
            if memory.summary and memory.summary != summary:
                raise InputError(
                    f"{self.where} has changed since this run began, or is another file "
                    "on this worker. Run again to use the new rows"
                )
            if memory.summary is None and self.name is None:
                readers.announce(loaded.reading, self.where)
            memory.loaded, memory.summary = loaded, summary
        return memory.loaded

    def summary(self) -> Summary:
        """Its digest and its sizes."""
        if self.is_public:
            public = catalogue()[str(self)]
            counts = public.counts
            return Summary(
                public.digest, counts.intents, counts.train, sum(counts.out_of_scope[1:])
            )
        if self._memory.summary is None:
            self.loaded()
        assert self._memory.summary is not None
        return self._memory.summary

    def ood_sets(self) -> tuple[str, ...]:
        """The names of its sets of OOD test rows."""
        return catalogue()[str(self)].ood_sets if self.is_public else self.load().ood_sets

    def languages(self) -> tuple[str, ...]:
        """The ISO 639 codes of the languages of its intents' training rows."""
        if self.name is not None:
            return (catalogue()[self.name].language if self.is_public else ENGLISH,)
        if not self._memory.languages:
            train = self.load().train
            self._memory.languages = languages_of(train.take(train.intents != OOD).texts)
        return self._memory.languages

    @cached_property
    def _memory(self) -> _Memory:
        return _Memory()

    def examples(self, reading: Reading) -> Iterator[Example]:
        """The rows as their reader finds them, not yet checked."""
        if self.joined:
            for source, member in enumerate(self.members):
                for example in member.examples_among_others(reading):
                    yield example._replace(source=source)
        elif self.is_public:
            reading.formats.append(_PUBLIC_SET)
            for part, rows in self.load().parts.items():
                for number, text, intent in zip(
                    rows.numbers, rows.texts, rows.intents, strict=True
                ):
                    yield Example(rows.source, number, text, intent, intent == OOD, part)
        elif self.file:
            yield from readers.examples_in(self.file, reading)
        else:
            yield from hub.read(str(self.hub), reading)

    def examples_among_others(self, reading: Reading) -> Iterator[Example]:
        """Its examples as one of several sources, whose own options overrule the shared ones."""
        reading = reading.under(self.options)
        try:
            if self.language:
                examples = in_language(self.examples(reading), self.where, reading)
                yield from (example._replace(language="") for example in examples)
            else:
                yield from self.examples(reading)
        except InputError as error:
            raise InputError(
                f"{str(error).rstrip('.')}. To give one source options that the others don't "
                "have, list the sources under `joined` in a suite"
            ) from None

    def _read(self) -> tuple[Loaded, Summary]:
        # A .lu file may bring others in, so its own bytes do not tell its rows.
        if self.file and self.file.is_file() and self.file.suffix.lower() != ".lu":
            limits.check_bytes(self.file.stat().st_size, self.file)
            return _read_once(self, files.content_hash(self.file))
        return _read_once(self, None) if self.hub else _read_anew(self)


def names() -> list[str]:
    """The names of the data sets that need no path."""
    return [*catalogue(), DEMO]


@cache
def _shipped_files() -> dict[str, Path]:
    """The model-written files that the package holds: the demo set, and those of one study."""
    behaviour = {f"behaviour/{path.stem}": path for path in paths.DATA.glob("behaviour/*.csv")}
    return {DEMO: paths.DATA / "demo.csv", **behaviour}


def _description(data: Data) -> dict[str, Any]:
    if isinstance(data, list | tuple) and data:
        members = list(map(_description, data))
        return {"joined": members} if len(members) > 1 else members[0]
    if frames.is_frame(data):
        data = frames.saved(data)
    if isinstance(data, str | Path):
        data = _source(str(data))
    if not isinstance(data, Mapping):
        raise InputError(
            f"data is a path, a name, a DataFrame, a mapping or a list of them, not {data!r:.40}"
        )
    if "path" not in data:
        return {**data}
    path = frames.saved(data["path"]) if frames.is_frame(data["path"]) else data["path"]
    if not isinstance(path, str | Path):
        raise InputError(f"`path` is a path or a DataFrame, not {path!r:.40}")
    return {**data, "path": shortest_path(str(path))}


def _source(text: str) -> dict[str, str]:
    if text.startswith(HUB_PREFIX):
        return {"hub": text.removeprefix(HUB_PREFIX)}
    return {"name" if text in names() and not Path(text).exists() else "path": text}


def shortest_path(path: str) -> str:
    """One spelling for each file, so that its runs are stored as one suite."""
    full = Path(os.path.normpath(Path(path).expanduser().absolute()))
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


@lru_cache(maxsize=8)
def _read_public(name: str) -> Loaded:
    return Loaded(catalogue()[name].load(), Reading(ReadOptions(), formats=[_PUBLIC_SET]), {})


@lru_cache(maxsize=8)
def _read_once(dataset: Dataset, _content_hash: str | None) -> tuple[Loaded, Summary]:
    """A worker gets a new `Dataset` for each training, and need not read the same file again."""
    return _read_anew(dataset)


def _read_anew(dataset: Dataset) -> tuple[Loaded, Summary]:
    reading = Reading(dataset.options)
    return _summarised(as_corpus(dataset.examples(reading), dataset.where, reading))


def _summarised(loaded: Loaded) -> tuple[Loaded, Summary]:
    """The digest is of the rows, so one table saved in two formats is one data set."""
    corpus = loaded.corpus
    rows = {name: [part.texts, list(part.intents)] for name, part in corpus.parts.items()}
    return loaded, Summary(
        content_key(rows), len(corpus.intents), len(corpus.train), corpus.ood_rows
    )
