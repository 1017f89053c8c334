"""From a cell to a calibrated detector in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmark.core.features import Features
from benchmark.core.files import content_hash
from benchmark.core.progress import tracked
from benchmark.core.spec import Part, files_read_by
from benchmark.core.text import canonical, copy_key
from benchmark.data import privacy
from benchmark.data.split import Split, calibration_rows, carve, three_parts
from benchmark.data.wording import tidier_for
from benchmark.detector.building.calibration import (
    HeldOut,
    calibrated_on,
    check_budget,
    highest_threshold,
)
from benchmark.detector.building.onnx_export import Converter, check_agreement
from benchmark.detector.building.self_check import self_checked
from benchmark.detector.card import FORMAT, Calibration, Card
from benchmark.detector.counterexamples import Counterexamples
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import fingerprints
from benchmark.detector.phrases import REJECTED, Phrases
from benchmark.detector.sentences import Sentences
from benchmark.engine.fitting import fit
from benchmark.engine.provenance import provenance
from benchmark.methods.bank import Bank
from benchmark.methods.hardware import Hardware
from benchmark.methods.plugins import Plugin
from benchmark.methods.scorers import FittedScorer
from benchmark.methods.tidier import Tidier
from benchmark.results.entries import method_name
from benchmark.results.recommendation import METHOD
from benchmark.sources.corpus import OOD, Corpus, Rows
from benchmark.suite.cells import Cell, Training


@dataclass(frozen=True)
class Builder:
    """Trains one cell on all of its data's intents."""

    cell: Cell
    seed: int
    hardware: Hardware
    plugins: Sequence[Plugin] = ()
    keeps_sentences: bool = True
    converter: Converter | None = None

    @property
    def corpus(self) -> Corpus:
        return self.cell.recipe.task.dataset.load()

    def check_rows(self, budget: float, how: Calibration) -> None:
        """Refuse a budget that this data can't promise, before anything trains."""
        check_budget(budget)
        if how == "split":
            check_budget(budget, len(calibration_rows(self.corpus)), "can be set aside")
        else:
            split = self._split(how)
            folds = split.tidied_by(self._tidier(split)).folds(self.seed)
            check_budget(budget, sum(len(fold.test) for fold in folds), "can be cross-validated")

    def build(self, budget: float, how: Calibration) -> Detector:
        split = self._split(how)
        tidier, final = self._tidier(split), self._with_validation(split)
        features, in_torch = self._fit(final.tidied_by(tidier))
        in_torch.fitted.arrays()  # so that a state which can't be saved is refused now
        detector = self._converted(self._with_sentences(in_torch, final.train, features))
        if how == "split":
            held_out = HeldOut.asked_of(detector, calibration_rows(self.corpus))
        else:
            folds = tracked(
                list(split.tidied_by(tidier).folds(self.seed)), "Calibrating by cross-validation"
            )
            held_out = HeldOut.joined([self._held_out(fold) for fold in folds])
            bound = {"highest_threshold": highest_threshold(detector, features.train, held_out)}
            detector = replace(detector, card=detector.card.model_copy(update=bound))
        detector = calibrated_on(held_out, detector, budget, how)
        if self.converter:
            check_agreement(detector, in_torch.pipeline, final.train.texts)
        return self_checked(replace(detector, phrases=self._phrases(detector)))

    def _split(self, how: Calibration) -> Split:
        """The rows that train, any that stop training early, and the counterexamples."""
        corpus, task = self.corpus, self.cell.recipe.task
        if how == "cross":
            # In a pool of their own, so that no out-of-scope row can change even their rounding.
            train = _all_but_the_test_file(corpus)
            train = train.take(train.among(corpus.intents)).compacted()
            validation = train.none()
        else:
            train, validation, _ = three_parts(corpus, self.seed)
            if not self.cell.needs_validation:
                train, validation = train.joined(validation), validation.none()
        train, validation = (rows.take(rows.among(corpus.intents)) for rows in (train, validation))
        taught = counterexamples_in(corpus)
        taught = taught.compacted() if len(taught) else train.none()
        if not self.keeps_sentences:
            taught = privacy.without_identifiers(taught)
        train = task.thinned(train, self.seed)
        return Split(tuple(corpus.intents), train, validation, train.none(), train.none(), taught)

    def _tidier(self, split: Split) -> Tidier | None:
        return tidier_for(split.train) if self.cell.recipe.tidies else None

    def _with_validation(self, split: Split) -> Split:
        """With validation rows carved out of training, if the cell needs some and has none."""
        if not self.cell.needs_validation or len(split.validation):
            return split
        train, validation = carve(split.train, self.seed)
        return replace(split, train=train, validation=validation)

    def _fit(self, split: Split) -> tuple[Features, Detector]:
        # As OOD validation rows, the counterexamples get their features and train nothing.
        validation = split.out_of_scope
        if len(split.validation):
            validation = split.validation.joined(split.out_of_scope)
        done = fit(
            Training(recipe=self.cell.recipe, seed=self.seed),
            replace(split, validation=validation),
            self.hardware,
            with_layers=self.cell.scorer.reads_layers,
            private=not self.keeps_sentences,
        )
        features = done.features
        fitted = FittedScorer.fit(self.cell.scorer, features.train, features.known_validation)
        detector = Detector(self._card(split.classes, fitted), done.pipeline, fitted)
        taught = features.validation.take(features.is_ood(features.validation))
        if len(taught):
            counterexamples = Counterexamples.of(taught, _training_bank(fitted, features))
            detector = replace(detector, counterexamples=counterexamples)
        return features, replace(detector, plugins=self.plugins)

    def _held_out(self, fold: Split) -> HeldOut:
        features, detector = self._fit(self._with_validation(fold))
        if self.converter and self.converter.int8:  # its scores differ, so it must give its own
            return HeldOut.asked_of(self._converted(detector), fold.test)
        judged = detector.judge_outputs(features.test.unlabelled(), fold.test.texts)
        return HeldOut.of(detector, [judged], fold.test)

    def _phrases(self, detector: Detector) -> Phrases:
        """Every given row. Without sentences, only those that the detector would get wrong."""
        rows = _all_but_the_test_file(self.corpus)
        places = {intent: place for place, intent in enumerate(detector.card.intents)}
        labels = [places.get(intent, REJECTED) for intent in rows.intents]
        phrases = Phrases.of(rows.texts, labels, private=not self.keeps_sentences)
        if self.keeps_sentences:
            return phrases
        answers = zip(detector.predict(rows.texts), rows.intents, strict=True)
        wrong = [
            answer["text"] for answer, intent in answers if (answer["intent"] or OOD) != intent
        ]
        return phrases.among(wrong)

    def _with_sentences(self, detector: Detector, trained: Rows, features: Features) -> Detector:
        if not self.keeps_sentences:
            texts = [*trained.texts, *counterexamples_in(self.corpus).texts]
            return replace(detector, fingerprints=fingerprints(map(canonical, texts)))
        rows = list(zip(trained.texts, trained.intents, strict=True))
        bank = _training_bank(detector.fitted, features)
        return replace(detector, sentences=Sentences(rows, bank))

    def _converted(self, detector: Detector) -> Detector:
        if not self.converter:
            return detector
        runtime = "onnx int8" if self.converter.int8 else "onnx"
        card = detector.card.model_copy(update={"runtime": runtime})
        return replace(detector, card=card, pipeline=self.converter.convert(detector.pipeline))

    def _card(self, classes: tuple[str, ...], fitted: FittedScorer) -> Card:
        recipe, scorer = self.cell.recipe, self.cell.scorer
        parts: dict[str, Part] = {"encoder": recipe.encoder, "scorer": scorer}
        if recipe.classifier:
            parts["classifier"] = recipe.classifier
        members = [*parts.values(), *recipe.encoder.members(), *scorer.members()]
        used = {part.version for part in members}
        read = [path for part in members for path in files_read_by(part) if path.exists()]
        training = recipe.settings()
        training["task"] = {
            key: training["task"][key] for key in ("dataset", "train_fraction", "shots")
        }
        return Card(
            format=FORMAT,
            intents=classes,
            method=method_name(self.cell.entry.on(METHOD)),
            encoder=recipe.encoder.model_dump(mode="json"),
            classifier=recipe.classifier.model_dump(mode="json") if recipe.classifier else None,
            scorer=scorer.model_dump(mode="json"),
            versions={kind: part.version for kind, part in parts.items()},
            plugins={Path(p.file).name: p.version for p in self.plugins if p.version in used},
            read_files={str(path): content_hash(path) for path in read},
            threshold=0.0,
            max_false_rejects=0.0,
            calibration_rows=0,
            unknown_words="rejected" if fitted.rejects_unknown else "scored",
            contains_training_sentences=self.keeps_sentences,
            provenance=provenance(self.hardware).content()
            | {"seed": self.seed, "training": training, "private": not self.keeps_sentences},
        )


def counterexamples_in(corpus: Corpus) -> Rows:
    """The distinct out-of-scope rows that a detector learns from: those that no intent has too."""
    rows = _all_but_the_test_file(corpus)
    in_scope = set(map(copy_key, rows.take(rows.intents != OOD).texts))
    out_of_scope = rows.take(rows.intents == OOD)
    is_undisputed = [copy_key(text) not in in_scope for text in out_of_scope.texts]
    return out_of_scope.take(np.array(is_undisputed, bool)).distinct()


def _all_but_the_test_file(corpus: Corpus) -> Rows:
    """A test file stays apart, to measure the detector.

    A validation row stays out if training gives its text another label, as a correction does.
    """
    train, validation = corpus.train, corpus.validation
    if validation is None:
        return train
    labelled = set(zip(map(copy_key, train.texts), train.intents, strict=True))
    trained = {key for key, _ in labelled}
    pairs = zip(map(copy_key, validation.texts), validation.intents, strict=True)
    agrees = [key not in trained or (key, intent) in labelled for key, intent in pairs]
    return train.joined(validation.take(np.array(agrees, bool)))


def _training_bank(fitted: FittedScorer, features: Features) -> Bank:
    """The scorer's own, if it has one, so that the detector stores and indexes the rows once."""
    banks = [value for value in fitted.state.values() if isinstance(value, Bank)]
    return banks[0] if banks else Bank.of(features.train)
