"""From a suite and a user's data to a detector."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from benchmark.core.errors import InputError, first_line
from benchmark.data.split import warn_of_thin_intents
from benchmark.detector.building.builder import Builder, counterexamples_in
from benchmark.detector.building.choosing import candidates, choose
from benchmark.detector.building.onnx_export import Converter, check_size, is_convertible
from benchmark.detector.card import Calibration
from benchmark.detector.detector import Detector
from benchmark.detector.notice import notice
from benchmark.detector.persistence import check_plugins_fit
from benchmark.engine.job import Job
from benchmark.engine.worker import hardware_for
from benchmark.sources.corpus import OOD, Corpus
from benchmark.suite.cells import Cell

log = logging.getLogger(__name__)


class ExportFailedError(RuntimeError):
    """Training failed, so no detector was saved."""


@dataclass(frozen=True)
class Exported:
    """A new detector, what its export has to say, and how many trainings failed on the way."""

    detector: Detector
    paragraphs: list[str]
    failed: int = 0


@dataclass(frozen=True)
class Export:
    """What kind of detector to make."""

    max_false_rejects: float = 0.05
    calibration: Calibration = "split"
    sentences: bool = True
    onnx: bool = False
    int8: bool = False

    def run(self, job: Job, is_default: bool) -> Exported:
        """Refuse what would fail at the end, then choose a method and train it."""
        check_plugins_fit(job.options.plugins)
        cells = candidates(job)
        if self.onnx:
            cells = _convertible(cells)
        first = self._builder(cells[0], job)
        first.check_rows(self.max_false_rejects, self.calibration)
        warn_of_thin_intents(first.corpus)
        choice = choose(job, cells, is_default)
        if choice.cell is None:
            raise ExportFailedError("no candidate could be trained")
        try:
            builder = self._builder(choice.cell, job)
            detector = builder.build(self.max_false_rejects, self.calibration)
        except (InputError, OSError):
            raise
        except Exception as error:  # a failed cell, as under `run`
            raise ExportFailedError(f"{type(error).__name__}: {first_line(error)}") from error
        reasons = ["\n".join(choice.reasons)] if choice.reasons else []
        said = [*reasons, notice(detector.card), *_what_it_catches(detector, first.corpus)]
        return Exported(detector, said, choice.failed)

    def _builder(self, cell: Cell, job: Job) -> Builder:
        hardware, plugins = hardware_for(cell.recipe, job.options), job.options.plugins
        train = cell.recipe.task.dataset.load().train
        texts = train.take(train.intents != OOD).texts
        converter = Converter(self.int8, texts) if self.onnx else None
        return Builder(cell, job.seeds[0], hardware, plugins, self.sentences, converter)


def _what_it_catches(detector: Detector, corpus: Corpus) -> Iterator[str]:
    """A sentence on the out-of-scope rows that it learned from, and one on those of a test file."""
    if taught := counterexamples_in(corpus).texts:
        yield _on_counterexamples(detector, taught)
    if corpus.test and (texts := corpus.test.take(~corpus.test.among(corpus.intents)).texts):
        caught = fmean(answer["ood"] for answer in detector.predict(texts))
        yield f"It catches {caught:.0%} of {len(texts)} out-of-domain rows in {corpus.test.source}."


def _on_counterexamples(detector: Detector, texts: list[str]) -> str:
    taught, limit = detector.counterexamples, detector.card.nearness_limit
    assert taught is not None
    rejected = rejected_unseen = 0
    for judged in detector.judge_all(texts):
        near_another = taught.nearness(judged.outputs, k=2) > limit
        rejected += int((judged.scores > detector.threshold).sum())
        rejected_unseen += int(
            ((judged.uncorrected_scores > detector.threshold) | near_another).sum()
        )
    said = f"It learned from {len(texts)} out-of-scope row(s), and rejects {rejected} of them."
    if len(texts) > 1:
        said += f" With each left out in turn, it catches {rejected_unseen / len(texts):.0%}."
    return said


def _convertible(cells: list[Cell]) -> list[Cell]:
    if not (kept := [cell for cell in cells if is_convertible(cell.recipe.encoder)]):
        raise InputError(
            f"--onnx can't export the encoder {cells[0].recipe.encoder.name}, which has no ONNX "
            "graph. It covers transformer and char_tfidf, alone or joined"
        )
    if len(kept) < len(cells):
        log.warning("--onnx leaves out the cells whose encoder is no transformer or char_tfidf")
    for member in dict.fromkeys(own for cell in kept for own in cell.recipe.encoder.members()):
        check_size(member)
    return kept
