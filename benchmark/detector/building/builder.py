"""From a cell to a calibrated detector in memory."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmark.core.spec import Part
from benchmark.core.text import canonical
from benchmark.data.corpus import Corpus, Rows
from benchmark.data.split import Split, calibration_rows, carve, cross_folds, three_parts
from benchmark.detector.building.calibration import HeldOut, calibrated, check_budget
from benchmark.detector.building.onnx_export import Converter, check_agreement
from benchmark.detector.card import FORMAT, Calibration, Card
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import fingerprints
from benchmark.detector.sentences import Sentences
from benchmark.engine.fitting import TrainedPipeline, fit
from benchmark.engine.provenance import provenance
from benchmark.methods.bank import Bank
from benchmark.methods.hardware import Hardware
from benchmark.methods.plugins import Plugin
from benchmark.methods.scorers import FittedScorer
from benchmark.results.entries import method_name
from benchmark.results.recommendation import METHOD
from benchmark.suite.cells import Cell, Training

log = logging.getLogger(__name__)


def check_rows(corpus: Corpus, budget: float, how: Calibration) -> None:
    """Refuse a budget that this data can't promise, before anything trains."""
    check_budget(budget)
    if how == "split":
        check_budget(budget, len(calibration_rows(corpus)), "can be set aside")
    else:
        held_out = sum(len(held) for _, held in cross_folds(_all_training_rows(corpus), 0))
        check_budget(budget, held_out, "can be cross-validated")


@dataclass(frozen=True)
class Builder:
    """Trains one cell on all of its data's intents."""

    cell: Cell
    seed: int
    hardware: Hardware
    plugins: Sequence[Plugin] = ()
    converter: Converter | None = None
    keeps_sentences: bool = True

    @property
    def corpus(self) -> Corpus:
        return self.cell.recipe.task.dataset.load()

    def build(self, budget: float, how: Calibration) -> Detector:
        in_torch = self._final(*self._training_rows(how))
        detector = self._converted(in_torch)
        if how == "split":
            held_out = HeldOut.asked_of(detector, calibration_rows(self.corpus))
        else:
            held_out = self._cross_validated()
        card = calibrated(detector.card, held_out.scores, budget, how)
        card = card.model_copy(update={"temperature": held_out.temperature()})
        detector = replace(detector, card=card, calibration=np.sort(held_out.scores))
        if self.converter:
            check_agreement(detector, in_torch.pipeline, self.corpus.train.texts)
        return detector

    def _training_rows(self, how: Calibration) -> tuple[Rows, Rows]:
        """The rows that train the detector, and the rows that stop it early, if it needs any."""
        if how == "cross":
            return self._with_validation(_all_training_rows(self.corpus))
        corpus = self.corpus
        train, validation, _ = (
            r.take(r.among(corpus.intents)) for r in three_parts(corpus, self.seed)
        )
        if self.cell.needs_validation:
            return train, validation
        return train.joined(validation), validation.none()

    def _cross_validated(self) -> HeldOut:
        log.info("Calibrating by cross-validation.")
        folds = cross_folds(_all_training_rows(self.corpus), self.seed)
        parts = [self._held_out(train, held) for train, held in folds]
        return HeldOut.joined(parts)

    def _held_out(self, train: Rows, held: Rows) -> HeldOut:
        done, detector = self._fit(*self._with_validation(train), held)
        if self.converter and self.converter.int8:  # its scores differ, so it must give its own
            return HeldOut.asked_of(self._converted(detector), held)
        rows, fitted = done.features.test, detector.fitted
        return HeldOut(fitted.scores(rows.unlabelled()), fitted.affinities(rows), rows.labels)

    def _final(self, train: Rows, validation: Rows) -> Detector:
        done, detector = self._fit(train, validation, train.none())
        detector.fitted.arrays()  # so that a state which can't be saved is refused now
        trained = self.cell.recipe.task.thinned(train, self.seed)
        if not self.keeps_sentences:
            return replace(detector, fingerprints=fingerprints(map(canonical, trained.texts)))
        banks = [value for value in detector.fitted.state.values() if isinstance(value, Bank)]
        sentences = Sentences(
            list(zip(trained.texts, trained.intents, strict=True)),
            banks[0] if banks else Bank.of(done.features.train),
        )
        return replace(detector, sentences=sentences)

    def _fit(self, train: Rows, validation: Rows, test: Rows) -> tuple[TrainedPipeline, Detector]:
        recipe, scorer = self.cell.recipe, self.cell.scorer
        train, classes = recipe.task.thinned(train, self.seed), tuple(self.corpus.intents)
        split = Split(classes, train, validation, test, train.none())
        training = Training(recipe=recipe, seed=self.seed)
        done = fit(
            training,
            split,
            self.hardware,
            with_layers=scorer.reads_layers,
            private=not self.keeps_sentences,
        )
        fitted = FittedScorer.fit(scorer, done.features.train, done.features.known_validation)
        return done, Detector(self._card(classes, fitted), done.pipeline, fitted)

    def _converted(self, detector: Detector) -> Detector:
        if not self.converter:
            return detector
        runtime = "onnx int8" if self.converter.int8 else "onnx"
        card = detector.card.model_copy(update={"runtime": runtime})
        return replace(detector, card=card, pipeline=self.converter.convert(detector.pipeline))

    def _with_validation(self, rows: Rows) -> tuple[Rows, Rows]:
        return carve(rows, self.seed) if self.cell.needs_validation else (rows, rows.none())

    def _card(self, classes: tuple[str, ...], fitted: FittedScorer) -> Card:
        recipe, scorer = self.cell.recipe, self.cell.scorer
        parts: dict[str, Part] = {"encoder": recipe.encoder, "scorer": scorer}
        if recipe.classifier:
            parts["classifier"] = recipe.classifier
        used = {
            part.version for part in [*parts.values(), *recipe.encoder.members(), *scorer.members()]
        }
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
            threshold=0.0,
            max_false_rejects=0.0,
            calibration_rows=0,
            unknown_words="rejected" if fitted.rejects_unknown else "scored",
            contains_training_sentences=self.keeps_sentences,
            provenance=provenance(self.hardware).content()
            | {"seed": self.seed, "training": training, "private": not self.keeps_sentences},
        )


def _all_training_rows(corpus: Corpus) -> Rows:
    """Every in-domain row but those of a test file, which stay apart to measure the detector."""
    rows = corpus.train if corpus.validation is None else corpus.train.joined(corpus.validation)
    return rows.take(rows.among(corpus.intents))
