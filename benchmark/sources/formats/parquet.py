"""Parquet. A few kilobytes of it can unpack to gigabytes, so it is measured before it is read."""

import io
from collections.abc import Iterator
from typing import Any

from benchmark.core import jsonfile
from benchmark.core.errors import InputError, first_line
from benchmark.sources import limits, table
from benchmark.sources.source import DataFile, Example


def read(source: DataFile) -> Iterator[Example]:
    import pyarrow as pa

    try:
        columns = _columns(source)
    except InputError:
        raise
    except (pa.ArrowException, ValueError, OSError, OverflowError) as error:
        raise InputError(f"{source} can't be read as Parquet: {first_line(error)}") from None
    return table.from_lists(columns, str(source), source.reading)


def _columns(source: DataFile) -> dict[str, list[Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(io.BytesIO(source.data))
    schema = file.schema_arrow
    # A list or a struct can be neither the text nor the label, so it is never unpacked.
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    rows = _checked_rows(file.metadata, flat, source)
    values = file.read(flat, use_threads=False).to_pydict()
    for column, names in _class_names(schema.metadata or {}, source).items():
        if column in values:
            values[column] = [names.get(number) for number in values[column]]
    named = [name for name in schema.names if not name.startswith("__index_level_")]
    return {name: values[name] if name in values else [[]] * rows for name in named}


def _checked_rows(metadata: Any, flat: list[str], source: DataFile) -> int:
    """The number of rows, if the flat columns would unpack within the limits."""
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    rows: int = max(metadata.num_rows, sum(group.num_rows for group in groups))
    limits.check_rows(rows, source)
    limits.check_cells(rows * metadata.num_columns, source)
    size = 0
    for number, column in enumerate(metadata.schema):
        if column.path not in flat:
            continue
        chunks = [group.column(number) for group in groups]
        stored = sum(chunk.total_uncompressed_size for chunk in chunks)
        limits.check_bytes(size + stored, source)
        if column.physical_type != "BYTE_ARRAY":
            size += rows * max(column.length, 8)
            limits.check_bytes(size, source)
            continue
        shares_prefixes = any("DELTA_" in name for chunk in chunks for name in chunk.encodings)
        for batch_size in _text_sizes(source, column.path, stored, shares_prefixes):
            size += batch_size
            limits.check_bytes(size, source)
    return rows


def _text_sizes(source: DataFile, column: str, stored: int, shares_prefixes: bool) -> Iterator[int]:
    """The bytes that each batch of a column of texts would take. Repeats are not written out."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    if shares_prefixes:  # no text is longer than the column as stored, so a batch stays small
        batch_rows = max(1, min(limits.MAX_BYTES // 2 // max(stored, 1), 10_000))
        file = pq.ParquetFile(io.BytesIO(source.data))
        for batch in file.iter_batches(batch_rows, columns=[column], use_threads=False):
            yield batch.nbytes
        return
    file = pq.ParquetFile(io.BytesIO(source.data), read_dictionary=[column])
    for chunk in file.read([column], use_threads=False).column(0).chunks:
        if hasattr(chunk, "dictionary"):
            yield pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        else:
            yield chunk.nbytes


def _class_names(metadata: dict[bytes, bytes], source: DataFile) -> dict[str, dict[int, str]]:
    """By column, the names that the hub's library keeps for the numbers of a `ClassLabel`."""
    described = jsonfile.parse(metadata.get(b"huggingface", b"{}").decode(), source)
    try:
        return {
            column: dict(enumerate(feature["names"]))
            for column, feature in described.get("info", {}).get("features", {}).items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{source}: the names of its classes can't be read") from None
