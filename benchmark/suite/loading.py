"""From a YAML file to validated cells and tables."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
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
from benchmark.suite.extension import as_added, extended_tables, inherited
from benchmark.suite.grids import MAX_CELLS, CellGrid

MAX_BYTES = 10**6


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
    """Which model `model: auto` picked, for each data set that is not public."""

    @property
    def task_keys(self) -> set[str]:
        return {cell.recipe.task.key for cell in self.cells}

    def only(self, filters: Sequence[str]) -> list[Cell]:
        """The cells to run. An extension runs only those that it adds, unless its data changed."""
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
    loader = _Loader(data, settings, seeds or 0, needs_ood_rows)
    with _opened(locate(suite)) as content:
        if "extends" in content:
            return loader.extension(ExtensionFile.model_validate(content))
        return loader.plain(SuiteFile.model_validate(content))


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


@dataclass(frozen=True)
class _Loader:
    """Turns a suite's file into a `Suite`, with the changes that the command line asks for."""

    data: Dataset | None
    settings: Sequence[str]
    fewest_seeds: int
    needs_ood_rows: bool

    def plain(self, file: SuiteFile) -> Suite:
        grids, seeds = _with_distinct_data(self._changed(file.cells)), [*dict.fromkeys(file.seeds)]
        room = MAX_CELLS // max(len(seeds), self.fewest_seeds)
        cells = self._cells(enumerate(grids), file.timed, room)
        if self.settings:
            cells = _without_timed_twins(cells)
        seeds += range(max(seeds) + 1, max(seeds) + 1 + self.fewest_seeds - len(seeds))
        manifest = self._manifest(file, cells, file.tables, seeds, file.timed)
        datasets = [dataset for grid in grids if grid.picks_its_model for dataset in grid.dataset]
        picks = [model_note(data) for data in dict.fromkeys(datasets) if not data.is_public]
        return Suite(manifest, cells, file.calibration, tuple(picks))

    def extension(self, file: ExtensionFile) -> Suite:
        """`settings` change the added cells alone."""
        with located("extends"), _opened(locate(file.extends)) as content:
            if "extends" in content:
                raise InputError("it extends a suite itself: name that one")
            base_file = SuiteFile.model_validate(content)
            base = replace(self, settings=()).plain(base_file)
        grids, seeds = [], base.manifest.seeds
        for number, given in enumerate(file.cells):
            with located("cells", number):
                by_task = inherited(given, base_file.cells[0], base.cells, base.manifest.tables)
                grids += [(number, grid) for grid in self._changed(by_task)]
        room = MAX_CELLS // len(seeds) - len(base.cells)
        if not (added := as_added(self._cells(grids, base_file.timed, room), base.cells)):
            raise PlacedError(["cells"], f"{base.manifest.name} has all of these cells already")
        cells = (*base.cells, *added)
        tables = extended_tables(file.tables, base.manifest, file.name, bool(file.title))
        manifest = self._manifest(file, cells, tables, seeds, base_file.timed)
        changes = {"title": file.title or base.manifest.title, "with_reference": True}
        return replace(base, manifest=manifest.model_copy(update=changes), cells=cells)

    def _changed(self, grids: Sequence[CellGrid]) -> Sequence[CellGrid]:
        """The grids with `--data` and `--set` applied."""
        if self.data:
            grids = [grid.model_copy(update={"dataset": (self.data,)}) for grid in grids]
        return reduce(overrides.apply, self.settings, grids)

    def _cells(
        self, grids: Iterable[tuple[int, CellGrid]], timed: bool, room: int
    ) -> tuple[Cell, ...]:
        """Expand grids, each given with its number in the file, to at most `room` cells.

        A cell that two grids list counts once, with the probes of both.
        """
        cells: dict[tuple[str, str, str], Cell] = {}
        for number, grid in grids:
            with located("cells", number):
                for cell in grid.expand(timed, room - len(cells)):
                    if self.needs_ood_rows:
                        cell.recipe.task.check_can_be_tested()
                    if (first := cells.setdefault(cell.key, cell)).probes != cell.probes:
                        cells[cell.key] = replace(first, probes=(*first.probes, *cell.probes))
        return tuple(cells.values())

    def _manifest(
        self,
        file: SuiteFile | ExtensionFile,
        cells: Sequence[Cell],
        tables: Sequence[Table],
        seeds: Sequence[int],
        timed: bool,
    ) -> Manifest:
        given = self.data.model_dump(exclude_none=True) if self.data else {}
        of_data = (frames.without_folder(f"data.{key}={value}") for key, value in given.items())
        changes = (*of_data, *self.settings)
        return Manifest(
            name=file.name,
            changes=changes,
            title=file.title or file.name,
            notes=notes(cells),
            references=references(cells, tables),
            seeds=tuple(seeds),
            timed=timed,
            tables=fitting_tables(tables, cells, lenient=bool(changes)),
            entries=tuple(cell.entry for cell in cells),
        )


def _without_timed_twins(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """Drop the timed cells that `--set` named like untimed ones, since a table would mix them."""
    untimed = {cell.entry.on(AXES) for cell in cells if not cell.recipe.timed}
    return tuple(c for c in cells if not c.recipe.timed or c.entry.on(AXES) not in untimed)


def _with_distinct_data(grids: Sequence[CellGrid]) -> list[CellGrid]:
    """Give different files of one name different names, and let equal data sets be read once."""
    listed: list[Dataset] = []
    for number, grid in enumerate(grids):
        with located("cells", number, "dataset"):
            listed += map(Dataset.model_validate, grid.dataset)
    distinct = iter(distinctly_named(listed))
    return [
        grid.model_copy(update={"dataset": tuple(islice(distinct, len(grid.dataset)))})
        for grid in grids
    ]


def fitting_tables(
    tables: Sequence[Table], cells: Sequence[Cell], lenient: bool
) -> tuple[Table, ...]:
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
        Table().arrange(entries)  # raises if even the default table can't show these cells
    return tuple(fitting) or (Table(),)


def _check_ood_sets(table: Table, cells: Sequence[Cell]) -> None:
    for name in ood_sets_in(table.metrics):
        datasets = dict.fromkeys(cell.recipe.task.dataset for cell in cells)
        known = dict.fromkeys(ood_set for dataset in datasets for ood_set in dataset.ood_sets())
        if name not in known:
            raise unknown("OOD set", name, known)
