"""From a YAML file to validated cells and tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from benchmark.core import paths, yamlfile
from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import OneOrMore, PlacedError, Spec, as_list, located
from benchmark.data.aliases import distinctly_named
from benchmark.data.dataset import Dataset
from benchmark.results.entries import AXES, narrow
from benchmark.results.manifest import Manifest, default_name
from benchmark.results.metric_names import ood_sets_in
from benchmark.results.tables import Name, Table
from benchmark.sources import frames
from benchmark.suite import overrides
from benchmark.suite.auto_model import model_note
from benchmark.suite.cells import Cell
from benchmark.suite.credits import notes, references
from benchmark.suite.extension import (
    as_added,
    completed,
    inherited,
    renamed,
    under_extensions_title,
)
from benchmark.suite.grids import CellGrid

MAX_BYTES = 10**6
MAX_CELLS = 100_000


def _count_as_seeds(given: Any) -> Any:
    return list(range(min(given, MAX_CELLS + 1))) if type(given) is int else as_list(given)


class SuiteFile(Spec):
    """A suite as it is written."""

    name: Name
    title: str | None = None
    seeds: Annotated[
        tuple[Annotated[int, Field(ge=0, lt=2**32)], ...], BeforeValidator(_count_as_seeds)
    ] = Field((0, 1, 2, 3, 4), min_length=1)
    timed: bool = False
    calibration: Literal["split", "cross"] = "split"
    """How `export` sets the threshold of this suite's detector."""
    cells: OneOrMore[CellGrid] = Field(min_length=1)
    tables: OneOrMore[Table] = ()


class ExtensionFile(Spec):
    """A suite that adds its cells to another's tables. What a cell leaves out is inherited."""

    name: Name
    title: str | None = None
    extends: str
    cells: OneOrMore[dict[str, Any]] = Field(min_length=1)
    tables: OneOrMore[Table] = ()


@dataclass(frozen=True)
class Suite:
    """A validated suite: its cells, and what the store will know of it."""

    manifest: Manifest
    cells: tuple[Cell, ...]
    calibration: Literal["split", "cross"]
    model_notes: tuple[str, ...] = ()
    """What `model: auto` came to, for each data set but the public ones."""

    @property
    def task_keys(self) -> set[str]:
        return {cell.recipe.task.key for cell in self.cells}

    def only(self, filters: Sequence[str]) -> list[Cell]:
        """The cells to run. An extension runs its own alone, unless it is given other data."""
        added = [cell for cell in self.cells if cell.added_as]
        cells = added if added and not self.manifest.has_other_data else self.cells
        chosen = set(map(id, narrow([cell.entry for cell in cells], filters)))
        return [cell for cell in cells if id(cell.entry) in chosen]


def shipped() -> dict[str, Path]:
    """The package's own suites, by name."""
    return {path.stem: path for path in sorted(paths.SUITES.rglob("[!.]*.yaml"))}


def locate(suite: str | Path) -> Path:
    """A path, or else the name of a shipped suite, with or without `suites/` and `.yaml`."""
    path = Path(suite)
    if path.is_file():
        return path
    if path.parent.as_posix() not in (".", "suites", "suites/studies"):
        raise InputError(f"{path}: no such suite file")
    if path.stem not in shipped():
        raise unknown("suite", str(suite), shipped())
    return shipped()[path.stem]


def load(
    suite: str | Path,
    data: Dataset | None = None,
    settings: Sequence[str] = (),
    seeds: int | None = None,
    needs_ood_rows: bool = True,
) -> Suite:
    """Validate a whole suite. `seeds` lengthens its list of seeds to that count, if need be."""
    with _opened(locate(suite)) as content:
        if "extends" in content:
            extension = ExtensionFile.model_validate(content)
            return _extend(extension, data, settings, seeds or 0, needs_ood_rows)
        return _resolve(
            SuiteFile.model_validate(content), data, settings, seeds or 0, needs_ood_rows
        )


@contextmanager
def _opened(path: Path) -> Iterator[dict[str, Any]]:
    """A suite's content. An error in the block is placed on its line."""
    if (size := path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{path} has {size / 1e6:.1f} MB, and a suite's limit is 1 MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    content = yamlfile.parse(text, path)
    if not isinstance(content, dict):
        raise InputError(f"{path}: a suite is a mapping with a list of `cells`")
    try:
        with located():
            yield {"name": default_name(path)} | content
    except PlacedError as error:
        line = f", line {yamlfile.Lines(text).of(error.place)}" if error.place else ""
        raise InputError(f"{path}{line}: {error}") from None


def _extend(
    file: ExtensionFile,
    data: Dataset | None,
    settings: Sequence[str],
    count: int,
    needs_ood_rows: bool,
) -> Suite:
    """`settings` change the added cells alone."""
    with located("extends"), _opened(locate(file.extends)) as content:
        if "extends" in content:
            raise InputError("it extends a suite itself: name that one")
        base_file = SuiteFile.model_validate(content)
        base = _resolve(base_file, data, (), count, needs_ood_rows)
    cells: list[Cell] = []
    tables, most = base.manifest.tables, MAX_CELLS // len(base.manifest.seeds) - len(base.cells)
    for number, given in enumerate(file.cells):
        with located("cells", number):
            grids = _changed(
                inherited(given, base_file.cells[0], base.cells, tables), data, settings
            )
        places = [number] * len(grids)
        cells += _cells(grids, base_file.timed, most - len(cells), needs_ood_rows, places)
    if not (added := as_added(list({cell.key: cell for cell in cells}.values()), base.cells)):
        raise PlacedError(["cells"], f"{base.manifest.name} has all of these cells already")
    whole = (*base.cells, *added)
    if file.tables:
        tables = tuple(completed(table, tables) for table in file.tables)
    else:
        tables = renamed(tables, base.manifest.name, file.name)
    if file.title:
        tables = tuple(map(under_extensions_title, tables))
    changes = {
        "name": file.name,
        "changes": (*base.manifest.changes, *settings),
        "title": file.title or base.manifest.title,
        "notes": notes(whole),
        "references": references(whole, tables),
        "with_reference": True,
        "entries": tuple(cell.entry for cell in whole),
        "tables": _tables(tables, whole, lenient=bool(data or settings)),
    }
    return replace(base, manifest=base.manifest.model_copy(update=changes), cells=whole)


def _changed(
    grids: Sequence[CellGrid], data: Dataset | None, settings: Sequence[str]
) -> list[CellGrid]:
    """With `--data` and `--set` applied."""
    if data:
        grids = [grid.model_copy(update={"dataset": (data,)}) for grid in grids]
    for setting in settings:
        grids = overrides.apply(grids, setting)
    return list(grids)


def _resolve(
    file: SuiteFile, data: Dataset | None, settings: Sequence[str], count: int, needs_ood_rows: bool
) -> Suite:
    grids, listed = _changed(file.cells, data, settings), dict.fromkeys(file.seeds)
    seeds = max(len(listed), count)
    if (size := seeds * sum(grid.least_size for grid in grids)) > MAX_CELLS:
        raise InputError(f"this is {size:,} cells over all seeds, and the limit is {MAX_CELLS:,}")
    further = range(max(listed) + 1, max(listed) + 1 + count - len(listed))

    grids = _with_distinct_data(grids)
    cells = _cells(grids, file.timed, MAX_CELLS // seeds, needs_ood_rows, range(len(grids)))
    if settings:
        cells = _without_timed_twins(cells)
    entries = tuple(cell.entry for cell in cells)
    given = data.model_dump(exclude_none=True) if data else {}
    of_data = (frames.without_folder(f"data.{option}={value}") for option, value in given.items())
    changes = (*of_data, *settings)
    manifest = Manifest(
        name=file.name,
        changes=changes,
        title=file.title or file.name,
        notes=notes(cells),
        references=references(cells, file.tables),
        seeds=(*listed, *further),
        timed=file.timed,
        tables=_tables(file.tables, cells, lenient=bool(changes)),
        entries=entries,
    )
    picking = {dataset: None for grid in grids if grid.picks_its_model for dataset in grid.dataset}
    return Suite(
        manifest,
        cells,
        file.calibration,
        tuple(model_note(dataset) for dataset in picking if not dataset.is_public),
    )


def _cells(
    grids: Sequence[CellGrid], timed: bool, most: int, needs_ood_rows: bool, places: Sequence[int]
) -> tuple[Cell, ...]:
    """A cell that two grids list counts once, with the probes of both.

    `places` says where each grid stands in the file.
    """
    cells: dict[tuple[str, str, str], Cell] = {}
    for number, grid in zip(places, grids, strict=True):
        with located("cells", number):
            for count, cell in enumerate(grid.expand(timed), len(cells)):
                if count >= most:
                    raise InputError(f"its sweeps pass the limit of {MAX_CELLS:,} cells in all")
                if needs_ood_rows:
                    cell.recipe.task.check_can_be_tested()
                if (first := cells.setdefault(cell.key, cell)).probes != cell.probes:
                    cells[cell.key] = replace(first, probes=(*first.probes, *cell.probes))
    return tuple(cells.values())


def _without_timed_twins(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """`--set` can give a timed cell the names of an untimed one, and no table could part them."""
    untimed = {cell.entry.on(AXES) for cell in cells if not cell.recipe.timed}
    return tuple(c for c in cells if not c.recipe.timed or c.entry.on(AXES) not in untimed)


def _with_distinct_data(grids: Sequence[CellGrid]) -> list[CellGrid]:
    """Two files of one name become two data sets, and one file is read once."""
    listed: list[Dataset] = []
    for number, grid in enumerate(grids):
        with located("cells", number, "dataset"):
            listed += map(Dataset.model_validate, grid.dataset)
    distinct = iter(distinctly_named(listed))
    return [
        grid.model_copy(update={"dataset": tuple(islice(distinct, len(grid.dataset)))})
        for grid in grids
    ]


def _tables(tables: Sequence[Table], cells: Sequence[Cell], lenient: bool) -> tuple[Table, ...]:
    """The tables that fit the cells. With `lenient`, one that does not is dropped, not refused."""
    entries, fitting = [cell.entry for cell in cells], []
    for number, table in enumerate(tables):
        try:
            with located("tables", number):
                table.check(entries)
                _check_ood_sets(table, cells)
                if not lenient:
                    table.check_row_notes(entries)
            fitting.append(table)
        except InputError:
            if not lenient:
                raise
    if not fitting:
        Table().arrange(entries)
    return tuple(fitting) or (Table(),)


def _check_ood_sets(table: Table, cells: Sequence[Cell]) -> None:
    for name in ood_sets_in(table.metrics):
        datasets = dict.fromkeys(cell.recipe.task.dataset for cell in cells)
        known = dict.fromkeys(ood_set for dataset in datasets for ood_set in dataset.ood_sets())
        if name not in known:
            raise unknown("OOD set", name, known)
