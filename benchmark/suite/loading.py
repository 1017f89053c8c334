"""From a YAML file to validated cells and tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from benchmark.core import paths, yamlfile
from benchmark.core.errors import InputError, unknown
from benchmark.core.references import TEXTOIR
from benchmark.core.spec import OneOrMore, PlacedError, Spec, as_list, located
from benchmark.data import frames
from benchmark.data.aliases import distinctly_named
from benchmark.data.catalogue import catalogue
from benchmark.data.dataset import DEMO, Dataset
from benchmark.results.entries import Entry, narrow
from benchmark.results.manifest import Manifest, default_name
from benchmark.results.tables import Name, Table
from benchmark.suite import overrides
from benchmark.suite.auto_model import model_note
from benchmark.suite.cells import Cell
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


@dataclass(frozen=True)
class Suite:
    """A validated suite: its cells, and what the store will know of it."""

    manifest: Manifest
    cells: tuple[Cell, ...]
    calibration: Literal["split", "cross"]
    model_notes: tuple[str, ...] = ()
    """What `model: auto` came to, for each data set."""

    def only(self, filters: Sequence[str]) -> list[Cell]:
        entries = narrow([cell.entry for cell in self.cells], filters)
        chosen = set(map(id, entries))
        return [cell for cell in self.cells if id(cell.entry) in chosen]


def shipped() -> dict[str, Path]:
    """The package's own suites, by name."""
    return {path.stem: path for path in sorted(paths.SUITES.rglob("*.yaml"))}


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
    path = locate(suite)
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
            file = SuiteFile.model_validate({"name": default_name(path)} | content)
            return _resolve(file, data, settings, seeds or 0, needs_ood_rows)
    except PlacedError as error:
        line = f", line {yamlfile.Lines(text).of(error.place)}" if error.place else ""
        raise InputError(f"{path}{line}: {error}") from None


def _resolve(
    file: SuiteFile, data: Dataset | None, settings: Sequence[str], count: int, needs_ood_rows: bool
) -> Suite:
    grids, listed = list(file.cells), dict.fromkeys(file.seeds)
    if data:
        grids = [grid.model_copy(update={"dataset": (data,)}) for grid in grids]
    for setting in settings:
        grids = overrides.apply(grids, setting)
    seeds = max(len(listed), count)
    if (size := seeds * sum(grid.least_size for grid in grids)) > MAX_CELLS:
        raise InputError(f"this is {size:,} cells over all seeds, and the limit is {MAX_CELLS:,}")
    further = range(max(listed) + 1, max(listed) + 1 + count - len(listed))

    grids = _with_distinct_data(grids)
    cells = _cells(grids, file.timed, MAX_CELLS // seeds, needs_ood_rows)
    entries = tuple(cell.entry for cell in cells)
    given = data.model_dump(exclude_none=True) if data else {}
    of_data = (frames.without_folder(f"data.{option}={value}") for option, value in given.items())
    changes = (*of_data, *settings)
    manifest = Manifest(
        name=file.name,
        changes=changes,
        title=file.title or file.name,
        notes=_notes(cells),
        references=_references(cells, file.tables),
        seeds=(*listed, *further),
        timed=file.timed,
        tables=_tables(file.tables, entries, lenient=bool(changes)),
        entries=entries,
    )
    picking = {own: None for grid in grids if grid.picks_its_model for own in grid.dataset}
    return Suite(manifest, cells, file.calibration, tuple(map(model_note, picking)))


def _cells(
    grids: Sequence[CellGrid], timed: bool, most: int, needs_ood_rows: bool
) -> tuple[Cell, ...]:
    """A cell that two grids list counts once, with the probes of both."""
    cells: dict[tuple[str, str, str], Cell] = {}
    for number, grid in enumerate(grids):
        with located("cells", number):
            for count, cell in enumerate(grid.expand(timed), len(cells)):
                if count >= most:
                    raise InputError(f"its sweeps pass the limit of {MAX_CELLS:,} cells in all")
                if needs_ood_rows:
                    cell.recipe.task.check_can_be_tested()
                key = (cell.entry.recipe, cell.entry.scorer, cell.entry.rule)
                if (first := cells.setdefault(key, cell)).probes != cell.probes:
                    cells[key] = replace(first, probes=(*first.probes, *cell.probes))
    return tuple(cells.values())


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


def _references(cells: Sequence[Cell], tables: Sequence[Table]) -> tuple[str, ...]:
    """The papers behind these cells' data and methods."""
    beside = {table.published.paper for table in tables if table.published}
    papers: list[str | None] = [TEXTOIR] if "textoir" in beside else []
    for recipe in {cell.recipe.key: cell.recipe for cell in cells}.values():
        if recipe.task.dataset.is_public:
            papers.append(catalogue()[str(recipe.task.dataset)].paper)
        papers += [member.paper for loss in recipe.losses for member in loss.members()]
    for scorer in {cell.entry.scorer: cell.scorer for cell in cells}.values():
        papers += [member.paper for member in scorer.members()]
    return tuple(sorted(set(filter(None, papers))))


def _tables(tables: Sequence[Table], entries: Sequence[Entry], lenient: bool) -> tuple[Table, ...]:
    """The tables that fit the cells. With `lenient`, one that does not is dropped, not refused."""
    fitting = []
    for number, table in enumerate(tables):
        try:
            with located("tables", number):
                table.check(entries)
            fitting.append(table)
        except InputError:
            if not lenient:
                raise
    if not fitting:
        Table().arrange(entries)
    return tuple(fitting) or (Table(),)


def _notes(cells: Sequence[Cell]) -> tuple[str, ...]:
    """What a reader must know about the data and encoders, whoever wrote the suite."""
    notes: list[str | None] = []
    for recipe in {cell.recipe.key: cell.recipe for cell in cells}.values():
        task = recipe.task
        if task.dataset.name == DEMO:
            notes.append("The demo set is model-written and model-labelled.")
        if task.stands_in:
            summary = task.dataset.summary()
            count = "too few" if summary.ood_rows else "no"
            notes.append(
                f"{task.dataset} has {count} out-of-scope rows, so each seed "
                f"keeps {task.n_known} of its {task.n_intents} intents and holds the rest out to "
                "stand in for them: the OOD figures measure the rejection of those unseen intents."
            )
        notes.append(recipe.encoder.note)
    return tuple(dict.fromkeys(filter(None, notes)))
