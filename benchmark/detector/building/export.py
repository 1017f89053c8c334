"""From a suite and a user's data to a detector."""

import logging
from dataclasses import dataclass
from typing import Literal

from benchmark.core import paths
from benchmark.core.errors import InputError, first_line
from benchmark.data.dataset import Dataset
from benchmark.data.split import warn_of_thin_intents
from benchmark.detector.building import account
from benchmark.detector.building.builder import Builder
from benchmark.detector.building.choosing import (
    candidates,
    choose,
    default_recipe,
    one_recipe_for_each_encoder,
)
from benchmark.detector.building.onnx_export import Converter, check_size, is_convertible
from benchmark.detector.building.traffic import read_log
from benchmark.detector.detector import Detector
from benchmark.detector.notice import notice
from benchmark.detector.persistence import check_plugins_fit
from benchmark.engine.job import Job
from benchmark.engine.worker import hardware_for
from benchmark.estimator.calibration import DEFAULT_BUDGET
from benchmark.sources.corpus import OOD, Rows
from benchmark.suite.cells import Cell
from benchmark.suite.loading import locate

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

    max_false_rejects: float = DEFAULT_BUDGET
    calibration: Literal["split", "cross"] | None = None
    """By default it is the suite's."""
    sentences: bool = True
    onnx: bool = False
    int8: bool = False

    def run(self, job: Job, traffic: Dataset | None, is_default: bool) -> Exported:
        """Refuse what would fail at the end, then choose a method and train it."""
        check_plugins_fit(job.options.plugins)
        cells = candidates(job)
        if self.onnx:
            cells = _convertible(cells)
        if is_default:
            cells = [default_recipe(cells)]
        elif locate(job.request.suite) == paths.DEFAULT_SUITE:
            cells = one_recipe_for_each_encoder(cells)
        builder = self._builder(cells[0], job, self._rows_of(traffic, cells[0]))
        builder.check_rows()
        warn_of_thin_intents(builder.corpus)
        choice = choose(job, cells)
        if choice.cell is None:
            raise ExportFailedError("no candidate could be trained")
        if choice.cell is not builder.cell:
            builder = self._builder(choice.cell, job, builder.traffic)
        try:
            detector, held_out = builder.build()
        except (InputError, OSError):
            raise
        except Exception as error:  # a failed cell, as under `run`
            raise ExportFailedError(f"{type(error).__name__}: {first_line(error)}") from error
        said = ["\n".join(choice.reasons)] if choice.reasons else []
        said += [notice(detector.card), *account.what_it_catches(detector, builder)]
        if traffic is not None:
            said.append(account.what_the_log_gives(detector, held_out, builder))
        return Exported(detector, said, choice.failed)

    def _rows_of(self, traffic: Dataset | None, cell: Cell) -> Rows | None:
        if traffic is None:
            return None
        if self.calibration == "split":
            raise InputError("the folds of --traffic set the threshold: leave --calibration out")
        return read_log(traffic, cell.recipe.task.dataset.load())

    def _builder(self, cell: Cell, job: Job, traffic: Rows | None) -> Builder:
        calibration = self.calibration or job.suite.calibration
        train = cell.recipe.task.dataset.load().train
        texts = train.take(train.intents != OOD).texts
        return Builder(
            cell,
            job.seeds[0],
            hardware_for(cell.recipe, job.options),
            self.max_false_rejects,
            calibration if traffic is None else "cross",
            traffic,
            job.options.plugins,
            self.sentences,
            Converter(self.int8, texts) if self.onnx else None,
        )


def _convertible(cells: list[Cell]) -> list[Cell]:
    if not (kept := [cell for cell in cells if is_convertible(cell.recipe.encoder)]):
        raise InputError(
            f"--onnx can't export the encoder {cells[0].recipe.encoder.name}, which has no ONNX "
            "graph. It covers transformer and char_tfidf, alone or joined"
        )
    if len(kept) < len(cells):
        log.warning("--onnx leaves out the cells whose encoder is no transformer or char_tfidf")
    for member in dict.fromkeys(part for cell in kept for part in cell.recipe.encoder.members()):
        check_size(member)
    return kept
