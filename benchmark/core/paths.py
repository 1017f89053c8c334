"""Every location that the harness reads or writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folders below inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

SUITES = _SHIPPED / "suites"
DEFAULT_SUITE = SUITES / "detector.yaml"
DATA = _SHIPPED / "data"
REFERENCE = _SHIPPED / "reports" / "results"
RASA_COMPONENT = _SHIPPED / "integrations" / "rasa" / "ood_fallback.py"

RESULTS = Path("runs/results")
REPORT = Path("runs/report")
TRADE_OFF = Path("runs/trade_off.png")
DISCOVERED = Path("runs/discovered.csv")

_default_cache = ContextVar("default cache", default=Path("runs/cache"))


def cache() -> Path:
    """The folder of all that can be computed or downloaded again."""
    return Path(os.environ.get("BENCHMARK_CACHE") or _default_cache.get()).expanduser().absolute()


@contextmanager
def default_cache(folder: Path) -> Iterator[None]:
    """In this block and thread, the cache is this folder unless the user has named one."""
    before = _default_cache.set(folder)
    try:
        yield
    finally:
        _default_cache.reset(before)


def cached(kind: str, key: str) -> Path:
    """The cache's file for one key."""
    return cache() / kind / f"{key}.safetensors"


def data_mirror() -> Path | None:
    """The folder with a copy of the public data, if the user names one."""
    folder = os.environ.get("BENCHMARK_DATA")
    return Path(folder).expanduser() if folder else None
