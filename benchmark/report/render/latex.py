"""Sheets as LaTeX floats, which need the package booktabs and are never scaled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from benchmark.report.render import latex_layout as layout
from benchmark.report.render.latex_layout import Panel
from benchmark.report.render.latex_text import CAPTION_SIZE, SCRIPT_SIZE, escape, paragraph, wrap
from benchmark.report.render.marks import explanation
from benchmark.report.render.sheet import Box, Chapter, Row, Sheet
from benchmark.results.statistics import ALPHA

# Heights in points.
LINE, CAPTION_LINE, ROW_SPACE, RULES = 11.0, 13.6, 2.0, 30.0
FLOATS_IN_WAITING = 8
PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\sloppy
\begin{document}
\begin{center}\LARGE Out-of-domain intent detection\end{center}
"""

Figures = Sequence[tuple[str, str]]
"""Each one's file and caption."""


@dataclass(frozen=True)
class _Lines:
    """Some lines of source, and the height that they are set at."""

    source: Sequence[str]
    height: float


def table(sheet: Sheet, label_prefix: str = "") -> str:
    """One float with a short caption, or several where the sheet would outgrow a page."""
    return _flushed(_floats(sheet, sheet.short_caption, label_prefix))


def table_of_ours(sheet: Sheet) -> str:
    """The same layout without the published figures, under a label of its own."""
    return table(sheet.ours_alone(), label_prefix="ours/")


def document(
    chapters: Sequence[Chapter],
    appendix: Sequence[Chapter],
    figures: Figures,
    leading: Figures = (),
) -> str:
    """Tables with their whole captions. The `leading` figures follow the first chapter."""
    parts = [PREAMBLE, *map(_chapter, chapters)]
    parts[2:2] = [f"{picture(*figure)}\\clearpage\n" for figure in leading]
    if appendix:
        parts += ["\\clearpage\n\\appendix\n\\tableofcontents\n", *map(_chapter, appendix)]
    if figures:
        parts += ["\\section{Figures}\n", _flushed([picture(*figure) for figure in figures])]
    return "".join([*parts, "\\end{document}\n"])


def rows_of(sheet: Sheet) -> list[str]:
    """The source of each row as `table` has it, panel after panel."""
    return ["\n".join(row.source) for panel in layout.panels(sheet) for row in _rows(panel)]


def _chapter(chapter: Chapter) -> str:
    floats = []
    for sheet in chapter.sheets:
        first, *more = _floats(sheet, sheet.caption.replace(sheet.footnote, "").strip(), "")
        listed = rf"\addcontentsline{{toc}}{{subsection}}{{{paragraph(sheet.title)}}}"
        floats += [first.replace(r"\label{", rf"{listed}\label{{", 1), *more]
    # In a page of one column, a float can stand right below its heading.
    floats = [own.replace("{table*}", "{table}").replace("[!tp]", "[!htp]", 1) for own in floats]
    words = "".join(f"{paragraph(sentence)}\n\n" for sentence in chapter.sentences)
    return f"\\section{{{paragraph(chapter.title)}}}\n{words}{_flushed(floats)}\\clearpage\n"


def picture(file: str, caption: str) -> str:
    """A figure's float, which needs the package graphicx."""
    return (
        "\\begin{figure}[!htbp]\n\\centering\n"
        f"\\includegraphics[width=\\linewidth,height=0.86\\textheight,keepaspectratio]{{{file}}}\n"
        f"\\caption{{{paragraph(caption)}}}\n\\end{{figure}}\n"
    )


def _flushed(floats: Sequence[str]) -> str:
    """LaTeX can hold only so many floats that it has not yet placed."""
    starts = range(0, len(floats), FLOATS_IN_WAITING)
    return "\\clearpage\n".join("".join(floats[i : i + FLOATS_IN_WAITING]) for i in starts)


def _floats(sheet: Sheet, caption: str, label_prefix: str) -> list[str]:
    panels, note = layout.panels(sheet), _note(sheet, caption)
    is_wide = max(panel.width for panel in panels) > layout.COLUMN_WIDTH
    across = layout.PAGE_WIDTH if is_wide else layout.COLUMN_WIDTH
    caption = f"{sheet.title}. {caption}"
    words_height = CAPTION_LINE * len(wrap(f"Table 10: {caption}", across, CAPTION_SIZE))
    words_height += LINE * len(wrap(note, across, SCRIPT_SIZE))
    room = max(layout.PAGE_HEIGHT - words_height, layout.PAGE_HEIGHT / 4)
    tabulars = [tabular for panel in panels for tabular in _tabulars(panel, room)]

    label = label_prefix + sheet.name.encode("ascii", "backslashreplace").decode().replace("\\", "")
    heading = rf"\caption{{{paragraph(caption)}}}\label{{tab:{label}}}"
    floats = []
    for stack in _stacks(tabulars, room):
        environment = "table*" if is_wide else "table"
        floats.append(_float(stack, heading, note, environment, layout.gap_in(sheet)))
        heading = rf"\caption{{{paragraph(sheet.title)}, continued.}}"
    return floats


def _note(sheet: Sheet, caption: str) -> str:
    """What stands below the table, in small type."""
    sentences = [explanation(sheet)]
    if any(box.mark for box in sheet.boxes):
        sentences.append(f"By a t-test paired by seed, with Holm's correction, at p < {ALPHA}.")
    if sheet.footnote not in caption:
        sentences.append(sheet.footnote)
    return " ".join(sentences).strip()


def _stacks(parts: Sequence[_Lines], room: float) -> list[list[_Lines]]:
    """The parts in their order, in stacks that are at most `room` high."""
    stacks: list[list[_Lines]] = [[]]
    for part in parts:
        if stacks[-1] and sum(own.height for own in stacks[-1]) + part.height > room:
            stacks.append([])
        stacks[-1].append(part)
    return stacks


def _float(
    tabulars: Sequence[_Lines], caption: str, note: str, environment: str, gap: float
) -> str:
    lines = [
        rf"\begin{{{environment}}}[!tp]",
        rf"\centering\footnotesize\frenchspacing\setlength{{\tabcolsep}}{{{gap / 2:g}pt}}",
        caption,
    ]
    for tabular in tabulars:
        lines += [r"\par\medskip", *tabular.source]
    if note:
        lines.append(rf"\par\smallskip{{\scriptsize {paragraph(note)}\par}}")
    return "\n".join([*lines, rf"\end{{{environment}}}", ""])


def _tabulars(panel: Panel, room: float) -> Iterator[_Lines]:
    """A panel's rows, under as many copies of its header as their height calls for."""
    header = _header(panel)
    rows = _rows(panel)
    for stack in _stacks(rows, room - header.height):
        source = [
            rf"\begin{{tabular}}{{@{{}}{_alignment(panel)}@{{}}}}",
            *header.source,
            *(line for row in stack for line in row.source),
            r"\bottomrule",
            r"\end{tabular}",
        ]
        yield _Lines(source, header.height + sum(row.height for row in stack))


def _rows(panel: Panel) -> list[_Lines]:
    rows = [_row(row, panel.widths, panel.sheet.stacked) for row in panel.sheet.rows]
    if all(row.height <= LINE for row in rows):
        return rows
    space = rf"\addlinespace[{ROW_SPACE:g}pt]"
    return [_Lines([*row.source, space], row.height + ROW_SPACE) for row in rows]


def _alignment(panel: Panel) -> str:
    return "l" + ("l" if panel.sheet.prose else "c") * len(panel.sheet.columns)


def _header(panel: Panel) -> _Lines:
    sheet = panel.sheet
    groups: list[list[str]] = [[]]
    blanks, rules, start = [""], [], 1
    for name, size in sheet.groups:
        lines = wrap(name, layout.span(panel.widths[start : start + size], layout.gap_in(sheet)))
        groups.append([rf"\multicolumn{{{size}}}{{c}}{{{escape(line)}}}" for line in lines])
        blanks.append(rf"\multicolumn{{{size}}}{{c}}{{}}")
        if name:
            rules.append(rf"\cmidrule(lr){{{start + 1}-{start + size}}}")
        start += size
    texts = [sheet.corner, *(heading for _, heading in sheet.columns)]
    headings = [_wrapped(text, room) for text, room in zip(texts, panel.widths, strict=True)]
    above, below = _bottom_aligned(groups, blanks), _bottom_aligned(headings, [""] * len(texts))
    source = [r"\toprule", *above, *rules, *below, r"\midrule"]
    return _Lines(source, RULES + LINE * (len(above) + len(below)))


def _bottom_aligned(cells: Sequence[list[str]], blanks: Sequence[str]) -> list[str]:
    height = max(map(len, cells))
    padded = [[blank] * (height - len(own)) + own for own, blank in zip(cells, blanks, strict=True)]
    return _side_by_side(padded)


def _row(row: Row, widths: Sequence[float], stacked: bool) -> _Lines:
    boxes = [Box(row.name), *row.boxes]
    cells = [_box(box, room, stacked) for box, room in zip(boxes, widths, strict=True)]
    cells[0] += [rf"{{\scriptsize {escape(remark)}}}" for remark in row.remarks]
    lines = _side_by_side(cells)
    return _Lines(lines, LINE * len(lines))


def _side_by_side(cells: Sequence[list[str]]) -> list[str]:
    """Cells of several lines each, as lines of a tabular."""
    return [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]


def _wrapped(text: str, room: float) -> list[str]:
    return [escape(line) for line in wrap(text, room)]


def _box(box: Box, room: float, stacked: bool) -> list[str]:
    if box.value is None:
        lines = _wrapped(box.text, room)
    else:
        lines = list(map(_figure, layout.lines_of(box, stacked)))
    if box.published:
        lines.append(rf"{{\scriptsize({escape(box.marked_published)})}}")
    return lines


def _figure(box: Box) -> str:
    text = escape(box.text)
    if box.rank == 1:
        text = rf"\textbf{{{text}}}"
    if box.rank == 2:
        text = rf"\underline{{{text}}}"
    if box.spread:
        text += rf"{{\scriptsize$\pm${box.spread}}}"
    text += escape(box.mark)
    if box.seeds:
        text += rf"{{\scriptsize\ [{box.seeds}]}}"
    return text
