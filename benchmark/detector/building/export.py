"""From a suite and a user's data to a detector's folder."""

import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmark.core.errors import InputError, first_line
from benchmark.data.corpus import Corpus
from benchmark.data.split import three_parts, warn_of_thin_intents
from benchmark.detector.building import folder
from benchmark.detector.building.builder import Builder, check_rows
from benchmark.detector.building.choosing import candidates, choose
from benchmark.detector.building.onnx_export import Converter, check_size, is_convertible
from benchmark.detector.card import Calibration
from benchmark.detector.detector import Detector
from benchmark.detector.notice import notice
from benchmark.detector.persistence import check_plugins_fit, save
from benchmark.engine.job import Job
from benchmark.engine.worker import hardware_for
from benchmark.suite.cells import Cell

log = logging.getLogger(__name__)


class ExportFailedError(RuntimeError):
    """Training failed, so no detector was saved."""


@dataclass(frozen=True)
class Exported:
    """What an export has to say, and how many trainings failed on the way."""

    paragraphs: list[str]
    failed: int = 0


@dataclass(frozen=True)
class Export:
    """What kind of detector to write, and where."""

    out: Path
    max_false_rejects: float = 0.05
    calibration: Calibration = "split"
    sentences: bool = True
    onnx: bool = False
    int8: bool = False

    def run(self, job: Job, is_default: bool) -> Exported:
        """Refuse what would fail at the end, then choose a method, train it and save it."""
        folder.check_replaceable(self.out)
        check_plugins_fit(job.options.plugins)
        cells = candidates(job)
        if self.onnx:
            cells = _convertible(cells)
        corpus = cells[0].recipe.task.dataset.load()
        check_rows(corpus, self.max_false_rejects, self.calibration)
        warn_of_thin_intents(corpus)
        hardware_for(cells[0].recipe, job.options)
        choice = choose(job, cells, is_default)
        if choice.cell is None:
            raise ExportFailedError("no candidate could be trained")
        try:
            said = self.write(choice.cell, job)
        except (InputError, OSError):
            raise
        except Exception as error:  # a failed cell, as under `run`
            raise ExportFailedError(f"{type(error).__name__}: {first_line(error)}") from error
        reasons = ["\n".join(choice.reasons)] if choice.reasons else []
        return Exported([*reasons, *said], choice.failed)

    def write(self, cell: Cell, job: Job) -> list[str]:
        hardware, plugins = hardware_for(cell.recipe, job.options), job.options.plugins
        with tempfile.TemporaryDirectory() as scratch:
            texts = cell.recipe.task.dataset.load().train.texts
            converter = Converter(Path(scratch), self.int8, texts) if self.onnx else None
            builder = Builder(cell, job.seeds[0], hardware, plugins, converter, self.sentences)
            detector = builder.build(self.max_false_rejects, self.calibration)
            with folder.replacing(self.out) as fresh:
                save(detector, fresh, plugins)
        return [notice(detector.card), *self._what_it_catches(detector, builder.corpus)]

    def _what_it_catches(self, detector: Detector, corpus: Corpus) -> list[str]:
        """A sentence on how many of the data's OOD rows it rejects. None of them trained it."""
        rows = corpus.test
        if rows is None:
            rows = three_parts(corpus, 0)[2] if self.calibration == "split" else corpus.train
        if not (texts := rows.take(~rows.among(corpus.intents)).texts):
            return []
        caught = fmean(answer["ood"] for answer in detector.predict(texts))
        return [f"It catches {caught:.0%} of {len(texts)} out-of-domain rows in {rows.source}."]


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
