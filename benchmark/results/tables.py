"""How a suite lays out its tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from benchmark.core import spelling
from benchmark.core.errors import InputError, unknown
from benchmark.core.spec import OneOrMore, Spec
from benchmark.results.added_rows import added_rows
from benchmark.results.entries import AXES, TASK_AXES, Entry, distance, group, method_name
from benchmark.results.metric_names import METRICS


def _known_axis(name: str) -> str:
    if name not in AXES:
        raise unknown("axis", name, AXES)
    return name


def _known_metric(name: str) -> str:
    if name.partition("@")[0] not in METRICS:
        raise unknown("metric", name, METRICS)
    return name


def _as_text(given: Any) -> Any:
    return spelling.spell_value(given) if isinstance(given, int | float) else given


Name = Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")]
Axis = Annotated[str, AfterValidator(_known_axis)]
Metric = Annotated[str, AfterValidator(_known_metric)]
Text = Annotated[str, BeforeValidator(_as_text)]
Selector = dict[Axis, Text]
Column = tuple[str, ...]
Chooser = Callable[[Sequence[Entry]], Entry]


class Published(Spec):
    """A table of a paper."""

    paper: Literal["uninl", "gda", "textoir", "hint3"]
    table: int = 1


class RowNote(Spec):
    """A sentence that holds for some rows alone. It goes with them into every form of a table."""

    text: str
    cells: OneOrMore[Selector] = Field(min_length=1)

    def is_about(self, entry: Entry) -> bool:
        """Whether a selector fits the cell. No note is about a submitted cell."""
        fits = any(distance(entry, selector) is not None for selector in self.cells)
        return fits and not entry.submitted_for


@dataclass(frozen=True)
class Grid:
    """A table's cells, each in its place."""

    rows: list[str]
    columns: list[Column]
    cells: dict[tuple[str, Column], Entry]
    baselines: list[str]


class Table(Spec):
    """An entry under a suite's `tables`."""

    name: Name | None = None
    title: str | None = None
    note: str | None = None
    row_notes: OneOrMore[RowNote] = ()
    departures: str | None = None
    """How this run differs from the published one, in a line that stays under the table."""
    where: Selector = Field(default_factory=dict)
    rows: dict[Text, Selector] = Field(default_factory=dict)
    """Rows by name. Without them, there is one for each mix of `row_axes`."""
    row_axes: OneOrMore[Axis] | None = None
    columns: OneOrMore[Axis] = TASK_AXES
    metrics: OneOrMore[Metric] = Field(
        default=("ind_acc", "ind_f1", "ood_recall", "ood_f1", "auroc"), min_length=1
    )
    part: Literal["test", "validation"] = "test"
    baseline: OneOrMore[Text] | None = None
    published: Published | None = None
    published_rows: bool = False
    """Whether the published table's other methods get a row too."""
    published_hardware: str | None = None
    """What the published seconds were measured on."""
    equal_footing: Text | None = None
    """A threshold rule. A second table then shows every row under it."""
    best: OneOrMore[Axis] = ()
    """Where several cells differ only on these axes, the best on validation is shown."""
    best_by: Metric = "auroc"
    ranked: bool = False
    """Whether rows are sorted by their mean over all columns of the first metric."""
    set_by_extension: tuple[str, ...] = ()
    """The keys that an extension has given itself. A report does not overrule them."""

    @model_validator(mode="before")
    @classmethod
    def _rows_may_be_axes(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and isinstance(given.get("rows"), list | str):
            return {**given, "rows": {}, "row_axes": given["rows"]}
        return given

    @model_validator(mode="after")
    def _published_rows_need_a_paper(self) -> Self:
        if self.published_rows and not self.published:
            raise ValueError("published_rows needs `published`, which names the paper")
        return self

    def on_equal_footing(self) -> "Table":
        """The same rows, all under one threshold rule."""
        rule = {"threshold": self.equal_footing}
        rows = {name: selector | rule for name, selector in self.rows.items()}
        return self.model_copy(update={"rows": rows, "where": self.where | rule})

    def check(self, entries: Sequence[Entry]) -> None:
        """Raise if this table, or its `equal_footing` version, can't be made from these cells."""
        self.arrange(entries)
        if self.equal_footing:
            self.on_equal_footing().arrange(entries)

    def check_row_notes(self, entries: Sequence[Entry]) -> None:
        """Raise if a note is about no cell, since a misspelled selector would lose it unnoticed."""
        for note in self.row_notes:
            if not any(map(note.is_about, entries)):
                raise InputError(f"row_notes: no cell fits the note {note.text!r}")

    def arrange(self, entries: Sequence[Entry], choose: Chooser = itemgetter(0)) -> Grid:
        """Lay the cells out. Raise if a row has no cell, or if two cells fit one place."""
        cells = {place: choose(rivals) for place, rivals in self.candidates(entries).items()}
        used = {column for _, column in cells}
        in_order = group([*self._within(entries), *entries], self.columns)
        columns = [column for column in in_order if column in used]
        by_row = self._by_row(entries)
        return Grid(list(by_row), columns, cells, self._baselines(by_row))

    def candidates(self, entries: Sequence[Entry]) -> dict[tuple[str, Column], list[Entry]]:
        """Each place's cell or, under `best`, the cells among which validation chooses."""
        found = {}
        for row, members in self._by_row(entries).items():
            if not members:
                raise InputError(f"no cell fits the row {row!r}")
            for column, cells in self._by_column(row, members).items():
                found[row, column] = cells
        if not found:
            raise InputError("no cell fits the table's `where`")
        return found

    def _within(self, entries: Sequence[Entry]) -> list[Entry]:
        """The cells that fit `where`. An extension's cells count only if it has set `rows`."""
        if "rows" in self.set_by_extension:
            cells = (entry for entry in entries if not entry.submitted_for)
        else:
            cells = (entry for entry in entries if not entry.added_as)
        return [entry for entry in cells if distance(entry, self.where) is not None]

    def _by_row(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        within = self._within(entries)
        rows = self._rows_by_name(within) if self.rows else self._rows_by_axes(within)
        added = [entry for entry in entries if entry.added_as]
        # An added method fits no column of a table whose columns are methods' settings.
        if not added or not set(self.columns) <= set(TASK_AXES):
            return rows
        shown = {
            row: [entry for cells in self._by_column(row, members).values() for entry in cells]
            for row, members in rows.items()
        }
        if any(entry.added_as for members in shown.values() for entry in members):
            added = [entry for entry in added if entry.submitted_for]
        return rows | added_rows(added, shown, self.where)

    def _by_column(self, row: str, members: Sequence[Entry]) -> dict[Column, list[Entry]]:
        columns = group(members, self.columns)
        return {column: self._closest(row, rivals) for column, rivals in columns.items()}

    def _closest(self, row: str, rivals: Sequence[Entry]) -> list[Entry]:
        """Of the cells that fit one place, keep those that its selector names most exactly."""
        is_appended = rivals[0].added_as and row not in self.rows
        selector = {} if is_appended else self.where | self.rows.get(row, {})
        selector = {axis: wanted for axis, wanted in selector.items() if axis not in self.best}
        least = min(distance(entry, selector) or 0 for entry in rivals)
        closest = [entry for entry in rivals if distance(entry, selector) == least]
        differing = [a for a in AXES if a not in self.best and len(group(closest, [a])) > 1]
        if differing or (len(closest) > 1 and not self.best):
            axis = differing[0] if differing else "label"
            raise InputError(f"the row {row!r} fits cells that differ in {axis}: name one")
        return [entry for entry in closest if not entry.is_oracle] or closest

    def _rows_by_name(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        return {
            name: [entry for entry in entries if distance(entry, selector) is not None]
            for name, selector in self.rows.items()
        }

    def _rows_by_axes(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        taken = {*self.columns, *self.where, *self.best}
        varying = [axis for axis in AXES if axis not in taken and len(group(entries, [axis])) > 1]
        fallback = "encoder" if "scorer" in self.best else "scorer"
        groups = group(entries, self.row_axes or varying or [fallback])
        return {method_name(names): members for names, members in groups.items()}

    def _baselines(self, by_row: Mapping[str, list[Entry]]) -> list[str]:
        if self.baseline is None:
            ranked = [row for row, entries in by_row.items() if not entries[0].is_oracle]
            return ranked[:1]
        for name in self.baseline:
            if name not in by_row:
                raise unknown("baseline row", name, by_row)
        return list(self.baseline)
