import logging
import warnings
from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import suite_options
from benchmark.detector.building.export import ExportFailedError
from benchmark.detector.detector import HoldsSentencesWarning

log = logging.getLogger(__name__)


def execute(arguments: Namespace) -> bool:
    warnings.simplefilter("ignore", HoldsSentencesWarning)  # the printed notice says so
    try:
        exported = api.export(
            arguments.suite,
            out=arguments.out,
            traffic=arguments.traffic,
            max_false_rejects=arguments.max_false_rejects,
            calibration=arguments.calibration,
            sentences=not arguments.no_sentences,
            onnx=arguments.onnx,
            int8=arguments.int8,
            **suite_options(arguments),
        )
    except ExportFailedError as error:
        log.warning("the export FAILED: %s", error)
        return False
    print(*exported.paragraphs, f"Saved in {arguments.out}", sep="\n\n")
    return not exported.failed
