"""How large data may be. A packed file is measured as it would unpack."""

from benchmark.core.errors import InputError

MAX_BYTES = 500 * 10**6
MAX_YAML_BYTES = 50 * 10**6
MAX_ROWS = 5_000_000
MAX_CELLS = 50_000_000
MAX_FILES = 50_000
MAX_FOLDER_DEPTH = 50
MAX_CHARACTERS = 10_000
"""The longest text. A longer training row is refused, and a longer query is cut."""
MAX_FILLED_CHARACTERS = 50_000_000
"""The most that one source's phrases with placeholders may come to, once they are filled."""


def check_bytes(size: int, place: object, limit: int = MAX_BYTES) -> None:
    """Refuse data of too many bytes."""
    if size > limit:
        raise InputError(
            f"{place}: the data comes to {size / 1e6:,.0f} MB, and the limit is {limit // 10**6} MB"
        )


def check_rows(count: int, place: object) -> None:
    """Refuse data of too many rows."""
    if count > MAX_ROWS:
        raise InputError(f"{place} has over {MAX_ROWS:,} rows, which is the limit")


def check_cells(count: int, place: object) -> None:
    """Refuse a table of too many cells, empty ones included."""
    if count > MAX_CELLS:
        raise InputError(f"{place} has over {MAX_CELLS:,} cells, which is the limit")
