"""Which classes are known, and which rows train, validate and test."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, field_validator, model_validator

from benchmark.core import spelling
from benchmark.core.errors import InputError, unknown
from benchmark.core.features import Array
from benchmark.core.spec import Spec, content_key
from benchmark.core.text import canonical
from benchmark.data import folds, given_rows, traffic
from benchmark.data.catalogue import catalogue, clinc_domains
from benchmark.data.dataset import Dataset
from benchmark.data.perturbations import Perturbation, perturbed
from benchmark.data.traffic import Traffic
from benchmark.sources.corpus import OOD, Corpus, Rows

VERSION = 1
STAND_IN_RATIO = 0.75
FEWEST_OOD_ROWS = 10
CARVED_SHARE = 0.2
THIN = 5
"""Fewer rows than this are too few to rely on, and get a warning."""
INTENTS_PER_DOMAIN = 15
ClassDraw = Literal["uniform", "weighted", "most_frequent"]
Domain = Literal[
    "banking", "credit_cards", "kitchen_and_dining", "home", "auto_and_commute",
    "travel", "utility", "work", "small_talk", "meta",
]  # fmt: skip


@dataclass(frozen=True)
class Split:
    """The known classes, and the rows of each part."""

    classes: tuple[str, ...]
    train: Rows
    validation: Rows
    test: Rows
    outside: Rows
    """The training rows of held-out classes, shuffled. Only N+1 classification sees them."""
    out_of_scope: Rows
    """The training rows that the data marks as such. Outlier exposure and exports see them."""
    ood_sets: tuple[str, ...] = ()
    """The labels of the named sets of OOD rows, which get metrics of their own."""
    given: Rows | None = None
    """The rows that overrule the model, as in an export. `out_of_scope` then corrects it too."""
    log: Rows | None = None
    """Labelled traffic. It trains as private text, and only its rows are cross-validated."""
    calibration: Literal["split", "cross", "traffic"] = "split"
    """What sets the threshold: rows that are set aside, folds of the training rows, or traffic."""
    is_private: bool = False
    """Whether the training rows are private too, as under `--no-sentences`."""

    @property
    def parts(self) -> tuple[Rows, Rows, Rows]:
        return self.train, self.validation, self.test

    def labels(self, rows: Rows) -> Array:
        """Each row's place among the known classes, or their count if it is out of domain."""
        places = {intent: place for place, intent in enumerate(self.classes)}
        return np.array([places.get(intent, len(places)) for intent in rows.intents], np.int64)

    def ood_rows(self, rows: Rows) -> int:
        return int((~rows.among(self.classes)).sum())

    def folds(self, seed: int) -> Iterator["Split"]:
        """One split for each fold, which has that fold as its test rows."""
        if self.log is None:
            for train, held in folds.cross_folds(self.train, seed):
                yield replace(self, train=train, test=held)
        else:
            for log, held in folds.log_folds(self.log, seed):
                yield replace(self, log=log, test=held)

    def corrected_by(self, given: Rows) -> "Split":
        """The same split, in which these rows overrule the model."""
        taught = given_rows.counterexamples_in(given)
        # They are encoded apart, so that they can't change even the rounding of other rows.
        taught = taught.compacted() if len(taught) else self.train.none()
        return replace(self, given=given, out_of_scope=taught)

    def with_traffic(self, log: Rows, trains: bool = True) -> "Split":
        """The same split, whose threshold comes from the new rows of a labelled log."""
        assert self.given is not None
        log = given_rows.new_rows(log, self.given)
        if trains:
            return replace(self, log=log.compacted(), calibration="traffic")
        return replace(self, validation=log, calibration="traffic")


class Task(Spec):
    """A data set and a protocol. With a seed, they fix a split."""

    dataset: Dataset
    known_ratio: float = Field(1.0, gt=0, le=1)
    class_draw: ClassDraw = "uniform"
    train_fraction: float = Field(1.0, gt=0, le=1)
    out_of_scope: Literal["keep", "drop"] | None = None
    shots: PositiveInt | None = None
    """At most this many training rows of each class."""
    domain: Domain | None = None
    """Only the intents of this domain of CLINC, so that the held-out ones lie near the known."""
    calibration: str = "split"
    """Under `cross` and `traffic`, a cell is fitted as an export is, and validation rows train."""
    perturbation: Perturbation = "none"
    """How the test rows are changed. Training and validation rows stay as they are."""

    @field_validator("calibration", mode="before")
    @classmethod
    def _spelled(cls, given: Any) -> str:
        options = dict(given) if isinstance(given, dict) else spelling.parse(str(given))
        name = options.pop("name", "")
        if name == traffic.NAME:
            return str(Traffic.model_validate(options))
        if name not in ("split", "cross") or options:
            raise unknown("calibration", str(given), ["split", "cross", traffic.NAME])
        return str(name)

    @model_validator(mode="after")
    def _can_be_split(self) -> Self:
        public = catalogue().get(self.dataset.name or "")
        if self.domain and not (public and public.has_domains):
            raise ValueError(f"only CLINC has domains, and {self.dataset} has none")
        if not self.n_intents:
            raise ValueError(f"{self.dataset} has only out-of-scope rows, and no intent")
        if self.n_known < min(2, self.n_intents):
            raise ValueError(
                f"known_ratio {self.ratio:g} leaves {self.n_known} of the {self.n_intents} "
                f"intents of {self.dataset}, and training needs 2"
            )
        return self

    @property
    def traffic(self) -> Traffic | None:
        """How the test rows are parted into a log and a test, if they are."""
        options = spelling.parse(self.calibration)
        return Traffic.model_validate(options) if options.pop("name") == traffic.NAME else None

    @property
    def is_cross_validated(self) -> bool:
        """Whether the scores that set a threshold come from folds."""
        return self.traffic.trains if self.traffic else self.calibration == "cross"

    def check_can_be_tested(self) -> None:
        has_ood_rows = self.dataset.summary().ood_rows and self.keeps_out_of_scope
        if not has_ood_rows and self.n_known == self.n_intents:
            remedy = "lower known_ratio" if self.n_intents > 2 else "add some, or more intents"
            raise InputError(
                f"{self.dataset} would have no out-of-domain rows to test on: {remedy}"
            )

    @property
    def stands_in(self) -> bool:
        """Whether intents are held out only because the data has too few OOD rows of its own."""
        has_few = self.dataset.summary().ood_rows < FEWEST_OOD_ROWS
        return self.known_ratio == 1 and has_few and self.n_intents > 2

    @property
    def ratio(self) -> float:
        return STAND_IN_RATIO if self.stands_in else self.known_ratio

    @property
    def n_intents(self) -> int:
        return INTENTS_PER_DOMAIN if self.domain else self.dataset.summary().intents

    @property
    def n_known(self) -> int:
        return round(self.n_intents * self.ratio)

    @property
    def expected_rows(self) -> float:
        """Roughly how many rows train."""
        summary = self.dataset.summary()
        per_class = summary.train_rows / summary.intents * self.train_fraction
        return self.n_known * min(per_class, self.shots or per_class)

    @property
    def keeps_out_of_scope(self) -> bool:
        return self.out_of_scope == "keep" if self.out_of_scope else self.known_ratio == 1

    def identity(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "data": self.dataset.summary().digest,
            "known_ratio": self.ratio,
            "class_draw": self.class_draw,
            "train_fraction": self.train_fraction,
            "out_of_scope": self.keeps_out_of_scope,
            **self.later_options,
            **({"folds": folds.VERSION} if self.calibration != "split" else {}),
        }

    @property
    def key(self) -> str:
        return content_key(self.identity())

    @property
    def later_options(self) -> dict[str, Any]:
        """Options added later. They enter the key only when they are not the default."""
        later = {"shots", "domain", "calibration", "perturbation"}
        return self.model_dump(include=later, exclude_defaults=True)

    def split(self, seed: int) -> Split:
        corpus = self.dataset.load()
        if self.domain:
            kept = [*clinc_domains()[self.domain], OOD]
            parts = (rows.take(rows.among(kept)).compacted() for rows in corpus.parts.values())
            corpus = Corpus(*parts)
        classes = draw_classes(corpus, self.n_known, seed, self.class_draw)
        train, validation, test = three_parts(corpus, seed)
        if not self.keeps_out_of_scope:
            validation, test = (rows.take(rows.intents != OOD) for rows in (validation, test))
        if self.calibration != "split":
            train = given_rows.with_validation_rows(train, validation)
            validation = validation.none()
        if self.traffic:
            log, test = self.traffic.log_and_test(test, seed)
        known = train.among(classes)
        outside = np.flatnonzero(~known & (train.intents != OOD))
        split = Split(
            classes,
            self.thinned(train.take(known), seed),
            validation,
            perturbed(test, self.perturbation, seed),
            train.take(np.random.RandomState(seed).permutation(outside)),
            train.take(train.intents == OOD),
            corpus.ood_sets,
        )
        if self.calibration == "split":
            return split
        given = split.train.joined(split.out_of_scope)
        split = replace(split, calibration="cross").corrected_by(given)
        return split.with_traffic(log, self.traffic.trains) if self.traffic else split

    def split_for_export(
        self, seed: int, calibration: Literal["split", "cross"], needs_validation: bool
    ) -> Split:
        """All intents, and every row but those of a test file. It has no test rows.

        Under `split`, the `calibration_rows` do not train.
        """
        corpus = self.dataset.load()
        given = given_rows.with_validation_rows(corpus.train, corpus.validation)
        if calibration == "split":
            train, validation, _ = three_parts(corpus, seed)
            if not needs_validation:
                train, validation = train.joined(validation), validation.none()
        else:
            train = given.take(given.among(corpus.intents)).compacted()
            validation = train.none()
        train, validation = (rows.take(rows.among(corpus.intents)) for rows in (train, validation))
        train, none = self.thinned(train, seed), train.none()
        split = Split(tuple(corpus.intents), train, validation, none, none, none)
        return replace(split, calibration=calibration).corrected_by(given)

    def thinned(self, rows: Rows, seed: int) -> Rows:
        """Cut each class down to `train_fraction` and `shots`. Larger values only add rows."""
        random, kept = np.random.RandomState(seed), np.zeros(len(rows), bool)
        for members in rows.by_intent().values():
            count = max(1, round(self.train_fraction * len(members)))
            kept[random.permutation(members)[: min(count, self.shots or count)]] = True
        return rows.take(kept)


def draw_classes(
    corpus: Corpus, count: int, seed: int, draw: ClassDraw = "uniform"
) -> tuple[str, ...]:
    """The known classes.

    The uniform draw is TEXTOIR's, and the weighted one favours frequent classes. `most_frequent`
    is what the code of Lin and Xu (2019) takes: the same for every seed, with ties going by name.
    """
    intents, random = corpus.intents, np.random.RandomState(seed)
    counted = Counter(corpus.train.intents)
    sizes = np.array([counted[intent] for intent in intents], float)
    if draw == "most_frequent":
        drawn = np.argsort(-sizes, kind="stable")[:count]
    elif draw == "weighted":
        drawn = random.choice(len(intents), count, replace=False, p=sizes / sizes.sum())
    else:
        drawn = random.permutation(len(intents))[:count]
    return tuple(intents[place] for place in drawn)


def three_parts(corpus: Corpus, seed: int) -> tuple[Rows, Rows, Rows]:
    """Train, validation and test. Test rows are the same for every seed, so none ever trains."""
    train, validation, test = corpus.train, corpus.validation, corpus.test
    if test is None:
        train, test = carve(train, 0, ood_share=0.5 if validation is None else 1.0)
    if validation is None:
        train, validation = carve(train, seed, ood_share=1.0)
    return train, validation, test


def calibration_rows(corpus: Corpus) -> Rows:
    """The in-domain test rows. Under no seed do they train, stop a training or pick a method.

    A text counts once, and not at all if it stands in training: a copy is no fresh evidence.
    """
    train, validation, test = three_parts(corpus, seed=0)
    test = test.take(test.among(corpus.intents))
    seen = set(map(canonical, train.texts + validation.texts))
    rows = {canonical(text): row for row, text in enumerate(test.texts)}
    return test.take(np.array([row for text, row in rows.items() if text not in seen], int))


def warn_of_thin_intents(corpus: Corpus) -> None:
    """Name the intents with very few rows."""
    sizes = Counter(corpus.train.intents)
    thin = [f"{intent!r} ({sizes[intent]})" for intent in corpus.intents if sizes[intent] < THIN]
    if thin:
        logging.getLogger(__name__).warning(
            "intents with under %d rows are kept, but thin: %s", THIN, ", ".join(thin)
        )


def carve(rows: Rows, seed: int, ood_share: float = 1.0) -> tuple[Rows, Rows]:
    """Return the rows that stay, and those taken out: a fifth of each intent, `ood_share` of OOD.

    Copies of a text stay together, and every intent keeps some rows.
    """
    groups = rows.copies()
    undecided, taken = np.ones(groups.max() + 1, bool), np.zeros(groups.max() + 1, bool)
    groups_by_intent = folds.shuffled_by_intent(rows, groups, seed)
    for intent, shuffled in groups_by_intent.items():
        if intent != OOD:
            undecided[shuffled[0]] = False
    for intent, shuffled in groups_by_intent.items():
        wanted = round(len(shuffled) * (ood_share if intent == OOD else CARVED_SHARE))
        taken[shuffled[undecided[shuffled]][:wanted]] = True
        undecided[shuffled] = False
    if not taken[groups[rows.intents != OOD]].any():
        raise InputError(f"{rows.source} has too few rows to split: give intents 4 or more each")
    return rows.take(~taken[groups]), rows.take(taken[groups])
