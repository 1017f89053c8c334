"""A finished table, before it takes the form of Markdown, LaTeX or HTML."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby


@dataclass(frozen=True)
class Box:
    """One place in a table: a text, or a figure with all that is shown beside it."""

    text: str
    value: float | None = None
    """What to sort by."""
    spread: str = ""
    mark: str = ""
    rank: int | None = None
    """1 for a column's best figure, 2 for the second."""
    seeds: str = ""
    published: str = ""
    published_by: str = ""
    """The earlier work that has the same published figure, if there is one."""
    details: dict[str, str] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    """The pieces of a text that holds several figures, which CSV gives a column each."""

    @property
    def marked_published(self) -> str:
        return self.published + (SHARED if self.published_by else "")


@dataclass(frozen=True)
class Link:
    """Another sheet, and the Markdown file that holds it."""

    name: str
    title: str
    file: str


@dataclass(frozen=True)
class Row:
    """A name, and a box for each column."""

    name: str
    boxes: Sequence[Box]
    link: Link | None = None
    remarks: Sequence[str] = ()
    """Lines that LaTeX sets below the name, in small type."""
    letters: str = ""
    """The letters of its notes, which LaTeX raises after the name."""

    @classmethod
    def of(cls, name: str, texts: Iterable[object]) -> "Row":
        """A row of plain texts."""
        return cls(name, [Box(str(text)) for text in texts])


@dataclass(frozen=True)
class Sheet:
    """A table with its words. Every text in it is plain: each form escapes it for itself."""

    name: str
    title: str
    caption: str
    """The whole explanation."""
    corner: str
    columns: Sequence[tuple[str, str]]
    """Each column's group, which may be empty, and its heading."""
    rows: Sequence[Row]
    prose: bool = False
    """Whether the boxes hold sentences, which wrap, rather than figures."""
    stacked: bool = False
    """Whether LaTeX sets a figure's spread below it, so that more columns fit."""
    summary: str = ""
    """What the figures are, in a sentence or two."""
    footnote: str = ""
    """The part of the caption that must stay with the table where only the summary heads it."""
    rivals: str = ""
    """What a star or a dagger compares a row with."""
    remark_columns: int = 0
    """How many of the last columns are remarks on the row, which LaTeX sets below its name."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """The notes on rows, by letter. If there are any, the last column has each row's letters."""

    @property
    def short_caption(self) -> str:
        """The summary, or else the caption's first sentence."""
        first, stop, _ = self.caption.partition(". ")
        return self.summary or first + stop.strip()

    @property
    def boxes(self) -> list[Box]:
        """The boxes of all rows."""
        return [box for row in self.rows for box in row.boxes]

    @property
    def has_published(self) -> bool:
        """Whether it shows any published figure."""
        return any(box.published for box in self.boxes)

    def ours_alone(self) -> "Sheet":
        """Without the published figures, and without the rows that hold nothing else."""
        rows = [
            Row(row.name, [replace(box, published="", published_by="") for box in row.boxes])
            for row in self.rows
            if any(box.text for box in row.boxes)
        ]
        caption = self.caption if self.summary else ""
        return replace(self, name=f"ours/{self.name}", rows=rows, caption=caption)

    def with_columns(self, places: Sequence[int]) -> "Sheet":
        """The same rows, with the columns at these places alone."""
        rows = [replace(row, boxes=[row.boxes[place] for place in places]) for row in self.rows]
        return replace(self, columns=[self.columns[place] for place in places], rows=rows)

    def with_remarks_beside_names(self) -> "Sheet":
        """Without the columns of remarks and of notes, so that a wide table still fits a page."""
        end = len(self.columns) - bool(self.notes)
        kept = end - self.remark_columns
        rows = [
            replace(
                row,
                boxes=row.boxes[:kept],
                remarks=[box.text for box in row.boxes[kept:end]],
                letters=row.boxes[-1].text.replace(" ", "") if self.notes else "",
            )
            for row in self.rows
        ]
        return replace(self, columns=self.columns[:kept], rows=rows, remark_columns=0)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The column groups with their widths, or nothing if there are none."""
        spans = [(name, len(list(run))) for name, run in groupby(g for g, _ in self.columns)]
        return spans if any(name for name, _ in spans) else []


@dataclass(frozen=True)
class Chapter:
    """Sheets under a heading, after some sentences."""

    title: str
    sheets: Sequence[Sheet]
    sentences: Sequence[str] = ()


def plain_columns(*headings: str) -> list[tuple[str, str]]:
    """Columns that belong to no group."""
    return [("", heading) for heading in headings]


def known_share(ratio: float) -> str:
    """What follows a data set's name, as in `Banking-25%`. Nothing if every class is known."""
    return f"-{100 * ratio:g}%" if ratio < 1 else ""


def bracketed(interval: tuple[float, float]) -> str:
    """An interval of differences, as in `[-0.50, +1.25]`."""
    return "[{:+.2f}, {:+.2f}]".format(*interval)


MISSING = "\N{EN DASH}"
BETTER, WORSE, SHARED = "*", "\N{DAGGER}", "\N{DOUBLE DAGGER}"
