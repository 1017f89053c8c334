"""From a cell to a calibrated detector in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from benchmark.core.conformal import DEFAULT_BUDGET, rows_needed
from benchmark.core.errors import InputError
from benchmark.core.files import content_hash
from benchmark.core.progress import tracked
from benchmark.core.spec import Part, files_read_by
from benchmark.core.text import canonical
from benchmark.data.split import Split, calibration_rows
from benchmark.detector.building.onnx_export import Converter, check_agreement
from benchmark.detector.building.recalibration import held_out_of, with_threshold
from benchmark.detector.building.traffic import check_log_size
from benchmark.detector.card import FORMAT, Card, Runtime
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import fingerprints
from benchmark.detector.sentences import Sentences
from benchmark.engine.estimating import Fitter, training_bank
from benchmark.engine.fitting import TrainedPipeline
from benchmark.engine.provenance import provenance
from benchmark.estimator.calibration import HeldOut, check_budget
from benchmark.estimator.counterexamples import NEAR
from benchmark.estimator.estimator import Estimator
from benchmark.methods.hardware import Hardware
from benchmark.methods.plugins import Plugin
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
    budget: float = DEFAULT_BUDGET
    calibration: Literal["split", "cross"] = "split"
    traffic: Rows | None = None
    """A labelled log. Its folds then set the threshold."""
    plugins: Sequence[Plugin] = ()
    keeps_sentences: bool = True
    runtime: Runtime = "torch"

    @property
    def corpus(self) -> Corpus:
        return self.cell.recipe.task.dataset.load()

    @cached_property
    def split(self) -> Split:
        task, needs_validation = self.cell.recipe.task, self.cell.needs_validation
        split = task.split_for_export(self.seed, self.calibration, needs_validation)
        split = replace(split, is_private=not self.keeps_sentences)
        return split if self.traffic is None else split.with_traffic(self.traffic)

    @cached_property
    def fitter(self) -> Fitter:
        training = Training(recipe=self.cell.recipe, seed=self.seed)
        with_layers = self.cell.scorer.reads_layers
        return Fitter(training, self.split, self.hardware, with_layers, self.cell.needs_validation)

    @cached_property
    def converter(self) -> Converter | None:
        if self.runtime == "torch":
            return None
        train = self.corpus.train
        return Converter(self.runtime == "onnx int8", train.take(train.intents != OOD).texts)

    def check_rows(self) -> None:
        """Refuse a budget that this data can't promise, before anything trains."""
        check_budget(self.budget)
        if self.traffic is not None:
            check_log_size(self.traffic, self.split, self.budget)
        elif _has_one_phrase_an_intent(self.corpus):
            raise InputError(
                "each intent has one phrase, so nothing shows how far a paraphrase may lie from "
                f"it. Write a second phrase for each, {rows_needed(self.budget)} in all at least, "
                "or give labelled queries with --traffic"
            )
        elif self.calibration == "split":
            check_budget(self.budget, len(calibration_rows(self.corpus)), "can be set aside")
        else:
            held_out = sum(len(fold.test) for fold in self.fitter.folds)
            check_budget(self.budget, held_out, "can be cross-validated")

    def build(self) -> tuple[Detector, HeldOut]:
        """Return the detector, and the rows that set its threshold."""
        trained = self.fitter.train(self.fitter.tidied)
        estimator = self.fitter.estimator(self.cell.scorer, trained.features)
        estimator.fitted.arrays()  # so that a state which can't be saved is refused now
        detector = self._detector(trained, estimator)
        estimator, held_out, calibrator = self.fitter.calibrate(
            detector.estimator, trained.features.train, self._held_out(detector)
        )
        detector = replace(detector, estimator=estimator)
        detector = detector.with_card(has_ood_class=bool(estimator.ood_class))
        detector = with_threshold(detector, calibrator, self.budget, held_out)
        if self.converter:
            check_agreement(detector, trained.pipeline, self.split.train.texts)
        return detector if self.keeps_sentences else self._with_fewer_hashes(detector), held_out

    def _detector(self, trained: TrainedPipeline, estimator: Estimator) -> Detector:
        """The detector before it has a threshold."""
        pipeline = self.converter.convert(trained.pipeline) if self.converter else trained.pipeline
        private = [] if self.split.log is None else self.split.log.texts
        sentences = None
        if self.keeps_sentences:
            as_written = replace(trained.split.train, pool=self.split.train.pool)
            sentences = Sentences(list(zip(as_written.texts, as_written.intents, strict=True)))
            bank = estimator.training_rows or training_bank(
                estimator.fitted, trained.features.train
            )
            estimator = replace(estimator, training_rows=bank)
        else:
            private += self.split.train.texts + self.split.out_of_scope.texts
        return Detector(
            self._card(estimator),
            pipeline,
            estimator,
            sentences,
            fingerprints=fingerprints(map(canonical, private)) if private else None,
            plugins=self.plugins,
        )

    def _held_out(self, detector: Detector) -> HeldOut:
        if self.split.calibration == "split":
            return held_out_of(detector, calibration_rows(self.corpus))
        # 8-bit weights move the scores, so each fold's own must set the threshold.
        convert = self.converter.convert if self.converter and self.converter.int8 else None
        folds = tracked(self.fitter.folds, "Calibrating by cross-validation")
        trained = (self.fitter.trained_fold(fold, convert) for fold in folds)
        return self.fitter.held_out(self.cell.scorer, trained)

    def _with_fewer_hashes(self, detector: Detector) -> Detector:
        """Keep the hashes of only those given rows that the model alone would get wrong."""
        rows, phrases = self.split.given, detector.estimator.phrases
        assert rows is not None
        assert phrases is not None
        alone = replace(detector, estimator=replace(detector.estimator, phrases=None))
        answers = zip(alone.predict(rows.texts), rows.intents, strict=True)
        wrong = [
            answer["text"] for answer, intent in answers if (answer["intent"] or OOD) != intent
        ]
        return replace(alone, estimator=replace(alone.estimator, phrases=phrases.among(wrong)))

    def _card(self, estimator: Estimator) -> Card:
        recipe, scorer, log = self.cell.recipe, self.cell.scorer, self.split.log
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
            intents=self.split.classes,
            method=method_name(self.cell.entry.on(METHOD)),
            encoder=recipe.encoder.model_dump(mode="json"),
            classifier=recipe.classifier.model_dump(mode="json") if recipe.classifier else None,
            scorer=scorer.model_dump(mode="json"),
            versions={kind: part.version for kind, part in parts.items()},
            plugins={Path(p.file).name: p.version for p in self.plugins if p.version in used},
            read_files={str(path): content_hash(path) for path in read},
            runtime=self.runtime,
            threshold=0.0,
            max_false_rejects=0.0,
            calibration=self.calibration if log is None else "traffic folds",
            calibration_rows=0,
            paraphrases_held_out=self.split.calibration == "cross",
            traffic_rows=0 if log is None else len(log),
            counterexamples=len(estimator.counterexamples.bank) if estimator.counterexamples else 0,
            nearness_limit=NEAR if estimator.counterexamples else None,
            unknown_words="rejected" if estimator.fitted.rejects_unknown else "scored",
            contains_training_sentences=self.keeps_sentences,
            provenance=provenance(self.hardware).content()
            | {"seed": self.seed, "training": training, "private": not self.keeps_sentences},
        )


def _has_one_phrase_an_intent(corpus: Corpus) -> bool:
    phrases = corpus.train.take(corpus.train.intents != OOD).distinct()
    return corpus.validation is None and corpus.test is None and len(phrases) == len(corpus.intents)
