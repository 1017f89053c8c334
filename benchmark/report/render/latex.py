"""Sheets as LaTeX floats, which need the package booktabs and are never scaled."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmark.report.render import latex_layout as layout
from benchmark.report.render.latex_layout import Panel
from benchmark.report.render.latex_text import escape, paragraph, width
from benchmark.report.render.marks import explanation
from benchmark.report.render.sheet import Box, Chapter, Row, Sheet
from benchmark.results.statistics import ALPHA

# Heights in points.
LINE, CAPTION_LINE, NOTE_LINE, ROW_SPACE, RULES = 11.0, 13.6, 9.5, 2.0, 30.0
CAPTION_SCALE = 1.2
"""How much larger a caption's type is than the table's."""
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
class _Block:
    """A piece of source, and about how high it is set."""

    source: str
    height: float


def table(sheet: Sheet) -> str:
    """One float with a short caption, or several where the sheet would outgrow a page."""
    return _flushed(_floats(sheet, sheet.short_caption))


def document(
    chapters: Sequence[Chapter],
    appendix: Sequence[Chapter],
    figures: Figures,
    leading: Figures = (),
) -> str:
    """Tables with their whole captions. The `leading` figures follow the first chapter."""
    parts = [PREAMBLE, *map(_chapter, chapters)]
    parts[2:2] = [f"{_picture(*figure)}\\clearpage\n" for figure in leading]
    if appendix:
        parts += ["\\clearpage\n\\appendix\n\\tableofcontents\n", *map(_chapter, appendix)]
    if figures:
        parts += ["\\section{Figures}\n", _flushed([_picture(*figure) for figure in figures])]
    return "".join([*parts, "\\end{document}\n"])


def rows_of(sheet: Sheet) -> list[str]:
    """The source of each row as `table` has it, panel after panel."""
    return [row.source for panel in layout.panels(sheet) for row in _rows(panel)]


def _chapter(chapter: Chapter) -> str:
    floats = []
    for sheet in chapter.sheets:
        first, *more = _floats(sheet, sheet.caption.replace(sheet.footnote, "").strip())
        listed = rf"\addcontentsline{{toc}}{{subsection}}{{{paragraph(sheet.title)}}}"
        floats += [first.replace(r"\label{", rf"{listed}\label{{", 1), *more]
    # In a page of one column, a float can stand right below its heading.
    floats = [tex.replace("{table*}", "{table}").replace("[!tp]", "[!htp]", 1) for tex in floats]
    words = "".join(f"{paragraph(sentence)}\n\n" for sentence in chapter.sentences)
    return f"\\section{{{paragraph(chapter.title)}}}\n{words}{_flushed(floats)}\\clearpage\n"


def _picture(file: str, caption: str) -> str:
    """A figure's float, which needs the package graphicx."""
    return (
        "\\begin{figure}[!htbp]\n\\centering\n"
        f"\\includegraphics[width=\\linewidth,height=0.86\\textheight,keepaspectratio]{{{file}}}\n"
        f"\\caption{{{paragraph(caption)}}}\n\\end{{figure}}\n"
    )


def _flushed(floats: Sequence[str]) -> str:
    """The floats, with a page break after every few: LaTeX can hold only so many unplaced ones."""
    starts = range(0, len(floats), FLOATS_IN_WAITING)
    return "\\clearpage\n".join("".join(floats[i : i + FLOATS_IN_WAITING]) for i in starts)


def _floats(sheet: Sheet, caption: str) -> list[str]:
    panels, note = layout.panels(sheet), _note(sheet, caption)
    is_wide = any(layout.span(panel.widths, panel.sheet) > layout.COLUMN_WIDTH for panel in panels)
    across = layout.PAGE_WIDTH if is_wide else layout.COLUMN_WIDTH
    caption = f"{sheet.title}. {caption}"
    words_height = CAPTION_LINE * _line_count(f"Table 10: {caption}", across / CAPTION_SCALE)
    words_height += NOTE_LINE * _line_count(note, across / layout.SMALL)
    room = max(layout.PAGE_HEIGHT - words_height, layout.PAGE_HEIGHT / 4)
    tabulars = [tabular for panel in panels for tabular in _tabulars(panel, room)]

    label = sheet.name.encode("ascii", "backslashreplace").decode().replace("\\", "")
    heading = rf"\caption{{{paragraph(caption)}}}\label{{tab:{label}}}"
    floats = []
    for stack in _stacks(tabulars, room):
        environment = "table*" if is_wide else "table"
        floats.append(_float(stack, heading, note, environment, layout.gap_in(panels[0].sheet)))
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


def _stacks(parts: Sequence[_Block], room: float) -> list[list[_Block]]:
    """The parts in their order, in stacks that are at most `room` high."""
    stacks: list[list[_Block]] = [[]]
    for part in parts:
        if stacks[-1] and sum(placed.height for placed in stacks[-1]) + part.height > room:
            stacks.append([])
        stacks[-1].append(part)
    return stacks


def _float(
    tabulars: Sequence[_Block], caption: str, note: str, environment: str, gap: float
) -> str:
    lines = [
        rf"\begin{{{environment}}}[!tp]",
        rf"\centering\footnotesize\frenchspacing\setlength{{\tabcolsep}}{{{gap / 2:g}pt}}",
        caption,
    ]
    for tabular in tabulars:
        lines += [r"\par\medskip", tabular.source]
    if note:
        lines.append(rf"\par\smallskip{{\raggedright\scriptsize {paragraph(note)}\par}}")
    return "\n".join([*lines, rf"\end{{{environment}}}", ""])


def _tabulars(panel: Panel, room: float) -> Iterator[_Block]:
    """A panel's rows, under as many copies of its header as their height calls for."""
    header = _header(panel)
    rows = _rows(panel)
    for stack in _stacks(rows, room - header.height):
        source = [
            rf"\begin{{tabular}}{{@{{}}{_alignment(panel)}@{{}}}}",
            header.source,
            *(row.source for row in stack),
            r"\bottomrule",
            r"\end{tabular}",
        ]
        yield _Block("\n".join(source), header.height + sum(row.height for row in stack))


def _rows(panel: Panel) -> list[_Block]:
    rows = [_row(row, panel) for row in panel.sheet.rows]
    if all(row.height <= LINE for row in rows):
        return rows
    space = rf"\addlinespace[{ROW_SPACE:g}pt]"
    return [_Block(f"{row.source}\n{space}", row.height + ROW_SPACE) for row in rows]


def _alignment(panel: Panel) -> str:
    return "l" + ("l" if panel.sheet.prose else "c") * len(panel.sheet.columns)


def _header(panel: Panel) -> _Block:
    sheet, groups, rules, start = panel.sheet, [_Block("", 0)], [], 1
    for name, size in sheet.groups:
        cell = _text(name, layout.span(panel.widths[start : start + size], sheet), centred=True)
        groups.append(_Block(rf"\multicolumn{{{size}}}{{c}}{{{cell.source}}}", cell.height))
        if name:
            rules.append(rf"\cmidrule(lr){{{start + 1}-{start + size}}}")
        start += size
    headings = [_text(sheet.corner, panel.widths[0])]
    for (_, heading), room in zip(sheet.columns, panel.widths[1:], strict=True):
        headings.append(_text(heading, room, centred=not sheet.prose))
    above = _side_by_side(groups) if sheet.groups else _Block("", 0)
    below = _side_by_side(headings)
    source = [r"\toprule", above.source, *rules, below.source, r"\midrule"]
    return _Block("\n".join(filter(None, source)), RULES + above.height + below.height)


def _row(row: Row, panel: Panel) -> _Block:
    name = _text(row.name, panel.widths[0], raised=row.letters)
    remarks = [_small(escape(remark)) for remark in row.remarks]
    cells = [_one_below_another([name, *remarks], "l")]
    for box, room in zip(row.boxes, panel.widths[1:], strict=True):
        cells.append(_one_below_another(_box(box, room, panel.sheet), "c"))
    return _side_by_side(cells)


def _side_by_side(cells: Sequence[_Block]) -> _Block:
    line = " & ".join(cell.source for cell in cells)
    return _Block(rf"{line} \\", max(cell.height for cell in cells))


def _one_below_another(lines: Sequence[_Block], alignment: str) -> _Block:
    if len(lines) == 1:
        return lines[0]
    inner = r"\\".join(line.source for line in lines)
    source = rf"\begin{{tabular}}[t]{{@{{}}{alignment}@{{}}}}{inner}\end{{tabular}}"
    return _Block(source, sum(line.height for line in lines))


def _text(text: str, room: float, centred: bool = False, raised: str = "") -> _Block:
    """A text as it is, or in a box in which LaTeX wraps it."""
    after = raised and rf"\raisebox{{0.7ex}}{{\scriptsize {escape(raised)}}}"
    if (count := _line_count(text + raised, room)) == 1:
        return _Block(escape(text) + after, LINE)
    alignment = r"\centering" if centred else r"\raggedright"
    words = paragraph(text, room - width(raised)) + after
    return _Block(rf"\parbox[t]{{{room:.1f}pt}}{{{alignment} {words}\strut}}", LINE * count)


def _line_count(text: str, room: float) -> int:
    """About how many lines a text takes."""
    if width(text) <= room + 0.01:
        return 1
    characters_in_a_line = max(1, int(len(text) * room / width(text)))
    return max(2, len(textwrap.wrap(text, characters_in_a_line)))


def _small(source: str) -> _Block:
    return _Block(rf"{{\scriptsize {source}}}", LINE)


def _box(box: Box, room: float, sheet: Sheet) -> list[_Block]:
    """Its lines: the text or figure, its spread and seeds if stacked, and the published figure."""
    if box.value is None:
        lines = [_text(box.text, room, centred=not sheet.prose)]
    else:
        figure = escape(box.text)
        if box.rank:
            figure = rf"\textbf{{{figure}}}" if box.rank == 1 else rf"\underline{{{figure}}}"
        spread = box.spread and rf"{{\scriptsize$\pm${box.spread}}}"
        seeds = box.seeds and rf"{{\scriptsize\ [{box.seeds}]}}"
        mark = escape(box.mark)
        parts = (
            [figure + mark, spread, seeds] if sheet.stacked else [figure + spread + mark + seeds]
        )
        lines = [_Block(part, LINE) for part in parts if part]
    if box.published:
        lines.append(_small(f"({escape(box.marked_published)})"))
    return lines
