"""From a suite and a user's data to a detector."""

import logging
from dataclasses import dataclass, replace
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
from benchmark.detector.building.onnx_export import check_size, is_convertible
from benchmark.detector.building.self_check import self_checked
from benchmark.detector.building.traffic import read_log
from benchmark.detector.card import Runtime
from benchmark.detector.detector import Detector
from benchmark.detector.notice import notice
from benchmark.detector.persistence import check_plugins_fit
from benchmark.engine.job import Job
from benchmark.engine.worker import hardware_for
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
    failed: int


def export(
    job: Job,
    traffic: Dataset | None,
    *,
    is_default: bool,
    budget: float,
    calibration: Literal["split", "cross"] | None,
    sentences: bool,
    runtime: Runtime,
) -> Exported:
    """Refuse what would fail at the end, then choose one of the job's methods and train it."""
    if traffic is not None and calibration == "split":
        raise InputError("the folds of --traffic set the threshold: leave --calibration out")
    check_plugins_fit(job.options.plugins)
    cells = candidates(job) if runtime == "torch" else _convertible(candidates(job))
    if is_default:
        cells = [default_recipe(cells)]
    elif locate(job.request.suite) == paths.DEFAULT_SUITE:
        cells = one_recipe_for_each_encoder(cells)
    recipe = cells[0].recipe
    builder = Builder(
        cells[0],
        job.seeds[0],
        hardware_for(recipe, job.options),
        budget,
        (calibration or job.suite.calibration) if traffic is None else "cross",
        None if traffic is None else read_log(traffic, recipe.task.dataset.load()),
        job.options.plugins,
        sentences,
        runtime,
    )
    builder.check_rows()
    warn_of_thin_intents(builder.corpus)
    best, reasons, failed = choose(job, cells)
    if best is None:
        raise ExportFailedError("no candidate could be trained")
    if best is not builder.cell:
        builder = replace(builder, cell=best, hardware=hardware_for(best.recipe, job.options))
    try:
        detector, held_out = builder.build()
        detector = self_checked(detector)
    except (InputError, OSError):
        raise
    except Exception as error:  # a failed cell, as under `run`
        raise ExportFailedError(f"{type(error).__name__}: {first_line(error)}") from error
    said = ["\n".join(reasons)] if reasons else []
    said += [notice(detector.card), *account.what_it_catches(detector, builder)]
    if traffic is not None:
        said.append(account.what_the_log_gives(detector, held_out, builder))
    return Exported(detector, said, failed)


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
