"""A benchmark harness for out-of-domain intent detection.

The names in `__all__` are the public surface. Each is imported on first use, because many of them
bring in torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from benchmark.core.keywords import for_python

if TYPE_CHECKING:
    from benchmark.api import (
        audit,
        calibrate,
        discover,
        errors,
        evaluate,
        export,
        fit,
        load_results,
        load_rows,
        review,
        run_suite,
        serve,
        splits,
        submit,
        write_report,
    )
    from benchmark.classifier import IntentClassifier
    from benchmark.contract import check_method
    from benchmark.core.errors import InputError
    from benchmark.detector.detector import Detector
    from benchmark.methods.encoders import Encoder
    from benchmark.methods.losses import Loss
    from benchmark.methods.scorers import Scorer

__version__ = "0.3.0"
__all__ = [
    "Detector",
    "Encoder",
    "InputError",
    "IntentClassifier",
    "Loss",
    "Scorer",
    "audit",
    "calibrate",
    "check_method",
    "discover",
    "errors",
    "evaluate",
    "export",
    "fit",
    "load_results",
    "load_rows",
    "review",
    "run_suite",
    "serve",
    "splits",
    "submit",
    "write_report",
]

_NOT_IN_API = {
    "Detector": "detector.detector",
    "Encoder": "methods.encoders",
    "InputError": "core.errors",
    "IntentClassifier": "classifier",
    "Loss": "methods.losses",
    "Scorer": "methods.scorers",
    "check_method": "contract",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in _NOT_IN_API:
        return getattr(import_module(f"{__name__}.{_NOT_IN_API[name]}"), name)
    return globals().setdefault(name, for_python(getattr(import_module(f"{__name__}.api"), name)))
